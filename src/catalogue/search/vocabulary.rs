//! The words that an index holds, and which of them a typed word may stand for.

use std::collections::BTreeMap;

use super::words::Word;

pub type WordId = u32;

// How well a typed word fits a word of the index.
const EXACT: f32 = 1.0;
/// One of the two has no diacritics.
const UNMARKED: f32 = 0.9;
/// The least fit that is taken at face value. A weaker one only counts beside another word.
pub const SURE: f32 = 0.8;
const GUESSED: f32 = 0.6;
/// `dứa` for `dừa`, when the index has both.
const OTHER_WORD: f32 = 0.3;

/// How many known words one misspelling may be taken for.
const MAX_GUESSES: usize = 12;
const MAX_MISSPELLED_BYTES: usize = 24;
/// First letters that are written for one another.
const SOUND_ALIKES: [&str; 5] = ["sx", "ckq", "ln", "drzg", "fp"];

#[derive(Debug, Default)]
pub struct Vocabulary(BTreeMap<Word, WordId>);

/// A word of the index, and how well a typed word fits it, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Fit {
    pub word: WordId,
    pub quality: f32,
}

impl Vocabulary {
    /// Returns the word's id, adding the word if it is new. Ids count from 0.
    pub fn add(&mut self, word: Word) -> WordId {
        let next = self.0.len() as WordId;
        *self.0.entry(word).or_insert(next)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, plain: &str) -> bool {
        self.starting_with(plain).next().is_some_and(|(word, _)| word.plain == plain)
    }

    /// The words with the same letters, whatever their diacritics.
    pub fn spellings(&self, typed: &Word) -> Vec<Fit> {
        // A spelling that the shop never uses is likelier a slip than another word.
        let other = if self.0.contains_key(typed) { OTHER_WORD } else { GUESSED };
        let fit = |(known, &word): (&Word, _)| match (typed.marks, known.marks) {
            (a, b) if a == b => Fit { word, quality: EXACT },
            (0, _) | (_, 0) => Fit { word, quality: UNMARKED },
            _ => Fit { word, quality: other },
        };
        let same = self.starting_with(&typed.plain).take_while(|(it, _)| it.plain == typed.plain);
        same.map(fit).collect()
    }

    /// Its spellings, and the longer words that it starts.
    pub fn completions(&self, typed: &Word) -> Vec<Fit> {
        let longer = self.starting_with(&typed.plain).filter(|(it, _)| it.plain != typed.plain);
        let longer = longer.map(|(known, &word)| {
            let has_the_marks = known.marks & typed.marks == typed.marks;
            Fit { word, quality: if has_the_marks { GUESSED } else { OTHER_WORD / 2.0 } }
        });
        self.spellings(typed).into_iter().chain(longer).collect()
    }

    /// What a word that is not in the index may have been meant for.
    pub fn corrections(&self, typed: &Word) -> Vec<Fit> {
        let plain = typed.plain.as_str();
        if typed.is_number()
            || !plain.is_ascii()
            || !(3..=MAX_MISSPELLED_BYTES).contains(&plain.len())
        {
            return Vec::new();
        }
        let retyped = self.spellings(&Word { plain: without_telex_keys(plain), marks: 0 });
        if typed.is_foreign() && !retyped.is_empty() {
            return retyped.into_iter().map(|fit| Fit { quality: SURE, ..fit }).collect();
        }
        // Any short word is one letter away from dozens of others.
        let quality = if typed.is_foreign() && plain.len() >= 5 { SURE } else { GUESSED };
        let mut near: Vec<_> = first_letters(plain)
            .into_iter()
            .flat_map(|letter| self.starting_with(letter))
            .filter_map(|(known, &word)| {
                Some((edits(typed, &known.plain)?, (known.marks ^ typed.marks).count_ones(), word))
            })
            .collect();
        near.sort_unstable();
        near.into_iter().take(MAX_GUESSES).map(|(.., word)| Fit { word, quality }).collect()
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = (&Word, &WordId)> {
        let from = Word { plain: start.to_owned(), marks: 0 };
        self.0.range(from..).take_while(move |(word, _)| word.plain.starts_with(start))
    }
}

/// How far `typed` is from `known`, if near enough to be meant for it. Two swapped letters are nearest.
fn edits(typed: &Word, known: &str) -> Option<usize> {
    let plain = typed.plain.as_str();
    if plain.len() >= 4 && known.starts_with(plain) && typed.is_foreign() {
        // Cut short, as `choco` is.
        return Some(1);
    }
    let most = if plain.len() >= 8 { 2 } else { 1 };
    let letters = |word: &str| word.bytes().fold(0_u32, |all, letter| all | 1 << (letter % 32));
    if plain.len().abs_diff(known.len()) > most {
        return None;
    }
    // An edit adds or removes at most two different letters, which is far quicker to test.
    let changed = (letters(plain) ^ letters(known)).count_ones() as usize;
    let distance = (changed <= 2 * most).then(|| strsim::osa_distance(plain, known))?;
    (distance <= most).then_some(distance - usize::from(changed == 0))
}

/// What the intended word may start with. Only those words are compared, which keeps a correction quick.
fn first_letters(plain: &str) -> Vec<&str> {
    let (first, second) = (&plain[..1], &plain[1..2]);
    let alike = SOUND_ALIKES.into_iter().find(|group| group.contains(first)).unwrap_or(first);
    let mut letters: Vec<_> = (0..alike.len()).map(|at| &alike[at..=at]).collect();
    letters.extend((!alike.contains(second)).then_some(second));
    letters
}

/// `suwax` is what `sữa` leaves when the keyboard's Telex input is switched off.
fn without_telex_keys(typed: &str) -> String {
    let mut plain = String::new();
    for letter in typed.chars() {
        let is_tone = "sfrxj".contains(letter) && plain.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let is_mark = letter == 'w' || "aeod".contains(letter) && plain.contains(letter);
        if !is_tone && !is_mark {
            plain.push(letter);
        }
    }
    plain
}
