#!/bin/sh
# Puts llama.cpp's server, whisper.cpp's and a tiny model for each in target/models. What is there is left alone, so
# delete that folder after changing a version or convert.py.
set -eu
cd "$(dirname "$0")/../.."

MODELS=$PWD/target/models

say() { echo "tests/models/install: $*" >&2; }
fail() { say "$*"; exit 1; }

# Each gets an environment of its own, since llama.cpp and whisper.cpp cannot share one.
environment() {
    folder=$MODELS/$1
    shift
    [ -e "$folder/installed" ] && return
    command -v micromamba >/dev/null ||
        fail "micromamba is not on PATH; install it, then try again: https://mamba.readthedocs.io"
    say "installing $* from conda-forge"
    rm -rf "$folder"
    micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$@"
    touch "$folder/installed"
}

model() {
    [ -e "$MODELS/$2" ] && return
    environment python python=3.12 pip
    "$MODELS/python/bin/python" -m pip install -q --root-user-action ignore -r tests/models/requirements.txt
    say "downloading and converting $2"
    HF_HUB_CACHE=${HF_HUB_CACHE:-$MODELS/hub} "$MODELS/python/bin/python" tests/models/convert.py "$1" "$MODELS/$2"
}

ffmpeg -hide_banner -filters 2>/dev/null | grep -q flite ||
    fail "the voice notes are spoken by ffmpeg's flite filter; install an ffmpeg that has it, as Debian's does"

environment llama 'llama.cpp=9222=cpu*'
environment whisper whisper.cpp=1.8.3
model llama smollm2-135m.gguf
model whisper whisper-tiny.bin
