use proptest::{collection::vec, prelude::*, sample::select};
use shopbot::channel::plain_text;

use crate::seeded;

#[test]
fn marks_are_taken_out() {
    for (markdown, plain) in [
        ("## Menu ##\n\n**Cà phê** _sữa_ ***đá*** `1041`", "Menu\n\nCà phê sữa đá 1041"),
        ("Menu\n====\ntea", "Menu\ntea"),
        ("* tea\n  * **hot**\n* milk", "- tea\n  - hot\n- milk"),
        (
            "[map](https://a.example/x_y) <https://b.example>",
            "map (https://a.example/x_y) https://b.example",
        ),
        (
            "[https://a.example](https://a.example) ![](https://b.example)",
            "https://a.example https://b.example",
        ),
        ("a\n\n---\n\nb  \nc\\\nd", "a\n\nb\nc\nd"),
        ("Pay:\n```text\n0123 *456*\n```\nThanks", "Pay:\n0123 *456*\n\nThanks"),
        ("```STK 0123\nMộc\n```", "STK 0123\nMộc"),
        ("2\\*3 &amp; 4", "2*3 & 4"),
        (
            "Menu:\n\n| Item | Price |\n|---|--:|\n| **tea** | 25.000 |\n\nOk",
            "Menu:\n\nItem | Price\ntea | 25.000\n\nOk",
        ),
    ] {
        assert_eq!(plain_text(markdown), plain);
    }
}

#[test]
fn text_that_only_looks_like_markdown_stays() {
    for text in [
        "2*3 + 4*5 = 26, 2 * 3, 2**3 and 4**5",
        "25.000đ*2 và 15.000đ*3",
        "#1041 is ready, a_b_c too",
        "1041. ready\n1007. late",
        "+ 15.000đ ship\n\n> 5 km: no delivery",
        "<b>hi</b> and <tên của bạn>\n\n<div>\nblock\n</div>",
        "[Note]: closed",
        "~15 phút, ~20 phút nếu mưa",
        "one\ntwo\n\n- three\n- four",
        "https://a.example/?a=1&copy=2&b_c_d",
    ] {
        assert_eq!(plain_text(text), text);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_jumble_of_marks_loses_or_repeats_a_word(
        pieces in vec(select(vec![
            "ữ", "ữ", "ữ", " ", "\t", "\n", "\n\n", "\r\n", "*", "**", "_", "`", "\n```\n", "# ", "> ",
            "- ", "1. ", "[", "![", "]", "](u)", "<", ">", "\\", "---", "===", "&amp;", "|",
        ]), 0..24),
    ) {
        let markdown = pieces.concat();
        let words = |text: &str| text.matches('ữ').count();
        prop_assert_eq!(words(&plain_text(&markdown)), words(&markdown), "{:?}", markdown);
    }
}
