"""Downloads a model from Hugging Face and writes it in the format that its server reads.

    convert.py llama|whisper OUTPUT

The servers' own converters take any model, and need PyTorch. This takes these two, and needs NumPy.
"""

import json
import struct
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

LLAMA = "HuggingFaceTB/SmolLM2-135M-Instruct"
WHISPER = "openai/whisper-tiny"

# From Hugging Face's names to whisper.cpp's, applied in this order.
WHISPER_NAMES = [
    ("model.", ""),
    ("layers.", "blocks."),
    ("embed_positions.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
    ("encoder.layer_norm", "encoder.ln_post"),
    ("decoder.layer_norm", "decoder.ln"),
    ("final_layer_norm", "mlp_ln"),
    ("_layer_norm", "_ln"),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
]


def download(repository, name):
    return Path(hf_hub_download(repository, name)).read_bytes()


def download_json(repository, name):
    return json.loads(download(repository, name))


def weights(repository):
    """Yields each tensor's name and its values as float32."""
    for name, tensor in safetensors.deserialize(download(repository, "model.safetensors")):
        if tensor["dtype"] == "BF16":
            # NumPy has no bfloat16, which is the upper half of a float32.
            values = (np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16).view("<f4")
        else:
            values = np.frombuffer(tensor["data"], {"F32": "<f4"}[tensor["dtype"]])
        yield name, values.reshape(tensor["shape"])


def write_llama(path):
    """Keeps float32, which is the fastest in a build of llama.cpp without AVX."""
    config = download_json(LLAMA, "config.json")
    layers = config["num_hidden_layers"]
    head_size = config["hidden_size"] // config["num_attention_heads"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_tokenizer(writer, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, values in weights(LLAMA):
        if "q_proj" in name or "k_proj" in name:
            # Hugging Face rotates the two halves of a head, and llama.cpp rotates neighbours.
            halves = values.reshape(-1, 2, head_size // 2, values.shape[1])
            values = halves.swapaxes(1, 2).reshape(values.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_tokenizer(writer, config):
    tokenizer = download_json(LLAMA, "tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(download_json(LLAMA, "tokenizer_config.json")["chat_template"])


def write_whisper(path):
    """Writes the sizes, the mel filters, the tokens and then the tensors."""
    config = download_json(WHISPER, "config.json")
    sizes = """vocab_size max_source_positions d_model encoder_attention_heads encoder_layers
        max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins""".split()
    filters = np.array(download_json(WHISPER, "preprocessor_config.json")["mel_filters"], "<f4")
    ids = download_json(WHISPER, "vocab.json")
    magic, is_float16 = 0x67676D6C, True
    with open(path, "wb") as file:
        file.write(integers(magic, *(config[size] for size in sizes), is_float16))
        file.write(integers(*filters.shape) + filters.tobytes())
        file.write(integers(len(ids)))
        for token in sorted(ids, key=ids.get):
            spelling = bytes(BYTE_OF[letter] for letter in token)
            file.write(integers(len(spelling)) + spelling)
        for name, values in weights(WHISPER):
            file.write(whisper_tensor(name, values))


def whisper_tensor(name, values):
    for old, new in WHISPER_NAMES:
        name = name.replace(old, new)
    is_float16 = values.ndim > 1 and "positional" not in name
    if "conv" in name and name.endswith("bias"):
        values = values.reshape(-1, 1)
    header = integers(values.ndim, len(name), is_float16, *reversed(values.shape))
    return header + name.encode() + values.astype("<f2" if is_float16 else "<f4").tobytes()


def integers(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


# A GPT-2 vocabulary spells a printable byte as itself, and the others as the letters from 256 on.
PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
OTHERS = [byte for byte in range(256) if byte not in PRINTABLE]
BYTE_OF = {chr(byte): byte for byte in PRINTABLE} | {chr(256 + n): byte for n, byte in enumerate(OTHERS)}

if __name__ == "__main__":
    kind, output = sys.argv[1:]
    # Renamed once whole, so that an interrupted run leaves nothing that looks finished.
    partial = Path(output + ".partial")
    {"llama": write_llama, "whisper": write_whisper}[kind](partial)
    partial.replace(output)
