//! Dividing a long reply into messages.

use unicode_segmentation::UnicodeSegmentation;

use super::rules;
use crate::domain::{Channel, Part};

/// Parts that fit the channel.
pub fn split_for(channel: Channel, text: &str) -> Vec<Part> {
    split_within(text, rules(channel).max_text_bytes)
}

/// Parts of at most `max_bytes`. Only the white space at each cut is dropped.
pub fn split_within(text: &str, max_bytes: usize) -> Vec<Part> {
    assert!(max_bytes >= 4, "a part must have room for any character");
    let mut parts = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (part, after) = rest.split_at(first_part_length(rest, max_bytes));
        parts.push(Part { text: part.trim_end().to_owned(), ..Part::default() });
        rest = after.trim_start();
    }
    parts
}

fn first_part_length(text: &str, max_bytes: usize) -> usize {
    if text.len() <= max_bytes {
        return text.len();
    }
    let longest = (0..=max_bytes).rfind(|&at| text.is_char_boundary(at)).unwrap_or_default();
    // One more character tells whether a grapheme ends at `longest`.
    let window = &text[..longest + text[longest..].chars().next().map_or(0, char::len_utf8)];
    let cuts: Vec<usize> = window.grapheme_indices(true).map(|(at, _)| at).skip(1).collect();
    let last_cut = |from: usize, suits: fn(&str, &str) -> bool| {
        cuts.iter().copied().rfind(|&at| at >= from && suits(&text[..at], &text[at..]))
    };
    // An early paragraph or sentence would make a stub of a message.
    let half = max_bytes / 2;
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
