//! A text as words that remember where they stand.

use std::{ops::Range, sync::LazyLock};

use regex_lite::Regex;

use super::Figure;
use crate::domain::text::fold;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[0-3]?\d[/-][01]?\d(?:[/-]202\d|[/-]203\d)?$").expect("a valid pattern")
});

pub struct Word {
    pub span: Range<usize>,
    pub lower: String,
    pub folded: String,
    /// As a name is written: "Lan", but not "XL" or "I".
    pub is_capitalised: bool,
    /// Punctuation or a line break comes before it.
    pub follows_break: bool,
    pub starts_sentence: bool,
}

impl Word {
    /// Whether it is in this list, which has commas between its words.
    pub fn is(&self, list: &str) -> bool {
        starts(std::slice::from_ref(self), list).is_some()
    }

    pub fn has_digit(&self) -> bool {
        self.folded.contains(char::is_numeric)
    }

    /// Such as 25.000đ, 7h30-21h30 or 20/10.
    pub fn is_figure_or_date(&self) -> bool {
        self.lower.split('-').all(|part| part.parse::<Figure>().is_ok())
            || DATE.is_match(&self.lower)
    }

    fn matches(&self, wanted: &str) -> bool {
        self.lower == wanted
            || self.lower.is_ascii() && self.lower == fold(wanted)
            || wanted.is_ascii() && wanted.len() > 3 && self.folded == wanted
    }
}

/// A mark between two digits is inside a word, as in 12/3 and 25.000, and so is the dash of A-1001.
pub fn words(text: &str) -> Vec<Word> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        let (before, after) = (&text[..at], &text[end..]);
        let joins = after.starts_with(char::is_numeric)
            && match character {
                '.' | ':' | '/' => before.ends_with(char::is_numeric),
                ',' => before.ends_with(char::is_numeric) && after.starts_with("000"),
                '-' => before.ends_with(char::is_alphanumeric),
                _ => false,
            };
        if character.is_alphanumeric() || character == '%' || joins {
            match spans.last_mut() {
                Some(last) if last.end == at => last.end = end,
                _ => spans.push(at..end),
            }
        }
    }
    let mut last_end = 0;
    let word = |span: Range<usize>| {
        let (gap, typed, is_first) =
            (&text[last_end..span.start], &text[span.clone()], last_end == 0);
        last_end = span.end;
        Word {
            span,
            lower: typed.to_lowercase(),
            folded: fold(typed),
            is_capitalised: typed.starts_with(char::is_uppercase)
                && typed.contains(char::is_lowercase),
            follows_break: gap.contains(|c| !matches!(c, ' ' | '\'' | '’')),
            starts_sentence: is_first || gap.contains(['.', '?', '!', '\n']),
        }
    };
    spans.into_iter().map(word).collect()
}

/// Finds the first phrase in the comma-separated `list` that `words` start with, and gives its length in words.
pub fn starts(words: &[Word], list: &str) -> Option<usize> {
    list.split(',').find_map(|phrase| {
        let mut wanted = phrase.split(' ').enumerate();
        let fits =
            wanted.all(|(at, wanted)| words.get(at).is_some_and(|word| word.matches(wanted)));
        fits.then(|| phrase.split(' ').count())
    })
}

/// The bytes from the first of `words` to the last. Panics if there are none.
pub fn span(words: &[Word]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}
