//! Dividing a long reply into messages.

use unicode_segmentation::UnicodeSegmentation;

use crate::domain::Part;

/// The platforms allow 2,000 "characters" and do not say of what kind. Bytes satisfy every reading.
const MAX_BYTES: usize = 1999;

/// Only the white space at each cut is dropped.
pub fn split(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (part, after) = rest.split_at(first_part_length(rest));
        parts.push(Part { text: part.trim_end().to_owned(), ..Part::default() });
        rest = after.trim_start();
    }
    parts
}

fn first_part_length(text: &str) -> usize {
    if text.len() <= MAX_BYTES {
        return text.len();
    }
    let longest = (0..=MAX_BYTES).rfind(|&at| text.is_char_boundary(at)).unwrap_or_default();
    // One more character tells whether a grapheme ends at `longest`.
    let window = &text[..longest + text[longest..].chars().next().map_or(0, char::len_utf8)];
    let cuts: Vec<usize> = window.grapheme_indices(true).map(|(at, _)| at).skip(1).collect();
    let last_cut = |from: usize, suits: fn(&str, &str) -> bool| {
        cuts.iter().copied().rfind(|&at| at >= from && suits(&text[..at], &text[at..]))
    };
    // An early paragraph or sentence would make a stub of a message.
    let half = MAX_BYTES / 2;
    last_cut(half, |_, after| after.starts_with("\n\n") || after.starts_with("\r\n\r\n"))
        .or_else(|| last_cut(half, |_, after| after.starts_with(['\n', '\r'])))
        .or_else(|| last_cut(half, ends_sentence))
        .or_else(|| last_cut(0, |_, after| after.starts_with(char::is_whitespace)))
        .or(cuts.last().copied())
        .unwrap_or(longest)
}

fn ends_sentence(before: &str, after: &str) -> bool {
    before.ends_with(['。', '！', '？'])
        || before.ends_with(['.', '!', '?', '…']) && after.starts_with(char::is_whitespace)
}
