//! Comparing and showing text that people typed.

use std::borrow::Cow;

use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use unicode_normalization::{
    UnicodeNormalization,
    char::{decompose_compatible, is_combining_mark},
    is_nfc,
};

/// Text as it looks: with composed letters, and without the invisible marks that come along when it is pasted.
/// Whatever a customer types and whatever an order source holds goes through this before it is read.
pub fn clean(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.contains(is_invisible) && is_nfc(text) {
        return text.into();
    }
    text.chars().filter(|&character| !is_invisible(character)).nfc().collect::<String>().into()
}

/// A file's text with plain line ends and spaces.
/// A no-break space comes along with text that is pasted from a web page, and cannot be seen.
pub fn plain_spacing(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

fn is_invisible(character: char) -> bool {
    // The plain test spares Vietnamese letters the lookup.
    !matches!(character, '\0'..='\u{ac}' | '\u{ae}'..='\u{2ff}' | '\u{1e00}'..='\u{1eff}')
        && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// A hyphen, or what a word processor puts in its place.
pub fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2010}'..='\u{2013}' | '\u{2212}')
}

/// Lower case without diacritics, so that "Bạc Xỉu" and "bac xiu" compare equal.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in text.chars() {
        if stands_for_words(character) {
            folded.push(character);
            continue;
        }
        decompose_compatible(character, |part| match part {
            _ if part.is_ascii() => folded.push(part.to_ascii_lowercase()),
            // đ is a letter of its own and does not decompose.
            'đ' | 'Đ' | 'ð' | 'Ð' => folded.push('d'),
            _ if is_combining_mark(part) => {}
            _ => folded.extend(part.to_lowercase()),
        });
    }
    folded
}

/// Japanese and Arabic signs that would unfold to as many as 18 letters, and multiply all later work.
fn stands_for_words(character: char) -> bool {
    matches!(character, '\u{3300}'..='\u{3357}' | '\u{fdf0}'..='\u{fdfc}')
}

/// The folded words of a text, joined by single spaces, without punctuation.
pub fn fold_words(text: &str) -> String {
    let folded = fold(text);
    folded.split(|c| !is_in_a_word(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn is_in_a_word(character: char) -> bool {
    // A Korean syllable folds to three of these, and the general test is slowest for them.
    matches!(character, '\u{1100}'..='\u{11ff}') || character.is_alphanumeric()
}

/// Whether `words`, from [`fold_words`], hold any of the folded `phrases` as whole words.
pub fn has_any_phrase(words: &str, phrases: &[&str]) -> bool {
    let starts_word = |at: usize| at == 0 || words[..at].ends_with(' ');
    let ends_word = |at: usize| at == words.len() || words[at..].starts_with(' ');
    phrases.iter().any(|phrase| {
        words.match_indices(phrase).any(|(at, _)| starts_word(at) && ends_word(at + phrase.len()))
    })
}

/// At most `most` characters, of which the last is an ellipsis if any were dropped.
pub fn shorten(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// Turns square brackets, and signs that look like them, into round ones. In what the model reads, square brackets
/// mark what the system says, so no text from outside may hold one.
pub fn without_brackets(text: &str) -> String {
    const OPENING: &str = "[［⁅⌈⌊⎡⎢⎣⟦❲⦋⦍⦏⦗⸢⸤【〔〖〘〚﹇﹝";
    const CLOSING: &str = "]］⁆⌉⌋⎤⎥⎦⟧❳⦌⦎⦐⦘⸣⸥】〕〗〙〛﹈﹞";
    let rounded = |character| match character {
        '\0'..='Z' | '^'..='\u{2000}' => character,
        _ if OPENING.contains(character) => '(',
        _ if CLOSING.contains(character) => ')',
        _ => character,
    };
    text.chars().map(rounded).collect()
}

/// Escapes what a terminal would obey: control codes, line breaks and direction overrides.
pub fn for_terminal(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control()
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Keeps a spreadsheet from running a cell as a formula.
pub fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) {
        return format!("'{text}").into();
    }
    text.into()
}
