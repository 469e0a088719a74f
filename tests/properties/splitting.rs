use proptest::{collection::vec, prelude::*, sample::select};
use shopbot::{
    channel::{split_for, split_within},
    domain::Channel,
};
use unicode_segmentation::UnicodeSegmentation;

use crate::seeded;

fn parts(text: &str) -> Vec<String> {
    split_for(Channel::Messenger, text).into_iter().map(|part| part.text).collect()
}

/// Runs of one piece, so that some texts go on for a whole part without a space.
fn long_text() -> impl Strategy<Value = String> {
    let pieces =
        vec!["a", "sữa ", "e\u{302}\u{301}", "👨‍👩‍👧", "🇻🇳", "Ngon. ", " ", "\n", "\r\n\r\n", "好。"];
    vec((select(pieces), 1..400_usize), 0..8)
        .prop_map(|runs| runs.into_iter().map(|(piece, count)| piece.repeat(count)).collect())
}

fn visible(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true).filter(|grapheme| !grapheme.trim().is_empty())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn parts_fit_are_never_blank_and_keep_every_grapheme(text in long_text()) {
        let parts = parts(&text);
        prop_assert!(parts.iter().all(|part| part.len() < 2000 && !part.trim().is_empty()));
        prop_assert!(parts.iter().flat_map(|part| visible(part)).eq(visible(&text)));
    }

    #[test]
    fn parts_fit_any_limit(text in long_text(), limit in 100..3000_usize) {
        let parts = split_within(&text, limit);
        prop_assert!(parts.iter().all(|part| part.text.len() <= limit));
        prop_assert!(parts.iter().flat_map(|part| visible(&part.text)).eq(visible(&text)));
    }
}

#[test]
fn a_cut_prefers_a_paragraph_then_a_sentence_then_a_word() {
    let words = "giá 25.000 ".repeat(100) + "đồng";
    let sentence = format!("{words}.");
    let rest = format!("Ngon. {words}");
    assert_eq!(parts(&format!("{words}\n\n{rest}")), [&*words, &*rest]);
    assert_eq!(parts(&format!("{sentence} {words}")), [&*sentence, &*words]);
    let link = "x".repeat(1500);
    assert_eq!(parts(&format!("{words} {link}")), [words, link]);
}

#[test]
fn the_limit_is_1999_bytes() {
    assert_eq!(parts(&"a".repeat(1999)).len(), 1);
    assert_eq!(parts(&"a".repeat(2000)), ["a".repeat(1999), "a".into()]);
}

#[test]
fn a_grapheme_longer_than_a_part_is_still_sent() {
    let text = format!("a{}", "\u{301}".repeat(3000));
    assert!(parts(&text).iter().all(|part| part.len() < 2000));
    assert_eq!(parts(&text).concat(), text);
}
