//! From the words of a message to the terms that are looked up.

use std::ops::RangeInclusive;

use super::{
    abbreviations,
    codes::Mention,
    phrases::TOPICS,
    roles::{Message, Role, Token},
    vocabulary::Vocabulary,
    words::{self, Word},
};

/// The most terms that a message gives. This leaves room in a [`TermSet`] for those of its topics.
const MAX_TERMS: usize = 40;
/// How many words typed without spaces can be split apart. `sacduphong` is three.
const MAX_JOINED_WORDS: usize = 4;
/// The lengths of word that are tried as several joined ones. A shorter word would split by chance.
const JOINED_BYTES: RangeInclusive<usize> = 5..=20;

/// A bit for each term.
pub type TermSet = u64;

#[derive(Clone)]
pub struct Term {
    pub word: Word,
    pub role: Role,
    /// It came straight after the term before it.
    pub follows: bool,
    pub is_asked_for: bool,
}

/// The terms for which `test` holds.
pub fn set_of(terms: &[Term], test: impl Fn(&Term) -> bool) -> TermSet {
    terms.iter().enumerate().filter(|(_, term)| test(term)).map(|(at, _)| 1 << at).sum()
}

/// The message's words, spelled as the shop would. A long message loses its chatter first, then its end.
pub fn of_message(message: &Message, codes: &[Mention], vocabulary: &Vocabulary) -> Vec<Term> {
    let tokens = &message.tokens;
    let is_subject = |at: usize| tokens.get(at).is_some_and(|token| token.role == Role::Subject);
    let is_kept = |at: usize| {
        tokens.len() <= MAX_TERMS
            || tokens[at].role == Role::Topic
            || (at.saturating_sub(1)..=at + 1).any(is_subject)
    };
    let (mut terms, mut at) = (Vec::new(), 0);
    while at < tokens.len() && terms.len() < MAX_TERMS {
        let token = &tokens[at];
        let (words, taken) = match codes.iter().any(|code| code.span.contains(&at)) {
            _ if !is_kept(at) => (Vec::new(), 1),
            true => (vec![token.word.clone()], 1),
            false => respell(token, tokens.get(at + 1), vocabulary),
        };
        terms.extend(words.into_iter().enumerate().map(|(part, word)| Term {
            word,
            role: token.role,
            follows: part > 0 || at > 0 && is_kept(at - 1),
            is_asked_for: part == 0 && token.is_asked_for,
        }));
        at += taken;
    }
    terms.truncate(MAX_TERMS);
    terms
}

/// Adds the words in which documents write of the message's topics.
pub fn with_topics(mut terms: Vec<Term>, message: &Message) -> Vec<Term> {
    for phrase in message.topics.iter().flat_map(|&topic| TOPICS[topic].written.split(',')) {
        let words = words::split(phrase);
        if terms.len() + words.len() <= TermSet::BITS as usize {
            let term =
                |(at, word)| Term { word, role: Role::Topic, follows: at > 0, is_asked_for: false };
            terms.extend(words.into_iter().enumerate().map(term));
        }
    }
    terms
}

/// The words that a token stands for, and how many tokens they replace.
fn respell(token: &Token, next: Option<&Token>, vocabulary: &Vocabulary) -> (Vec<Word>, usize) {
    let word = &token.word;
    let spelled_out = abbreviations::spell_out(word);
    if token.role != Role::Subject || spelled_out[0] != *word {
        return (spelled_out.to_vec(), 1);
    }
    let is_known = vocabulary.has(&word.plain);
    // `air pods` for `AirPods`.
    if let Some(Token { word: next, .. }) = next
        && !(is_known && vocabulary.has(&next.plain))
        && let joined = unmarked(&format!("{}{}", word.plain, next.plain))
        && joined.is_foreign()
        && vocabulary.has(&joined.plain)
    {
        return (vec![joined], 2);
    }
    let may_be_joined = !is_known && word.is_foreign() && JOINED_BYTES.contains(&word.plain.len());
    let parts = may_be_joined.then(|| split_joined(&word.plain, MAX_JOINED_WORDS, vocabulary));
    match parts.flatten() {
        // A misspelled brand often splits into syllables by chance.
        Some(parts) if vocabulary.corrections(word).is_empty() => (parts, 1),
        _ => (vec![word.clone()], 1),
    }
}

/// Reads `trasua` as at most `most` known words, each as long as it can be.
fn split_joined(plain: &str, most: usize, vocabulary: &Vocabulary) -> Option<Vec<Word>> {
    if plain.is_empty() || most == 0 {
        return plain.is_empty().then(Vec::new);
    }
    (2..=plain.len()).rev().find_map(|end| {
        let (first, rest) = plain.split_at_checked(end).filter(|(it, _)| vocabulary.has(it))?;
        let mut words = split_joined(rest, most - 1, vocabulary)?;
        words.insert(0, unmarked(first));
        Some(words)
    })
}

fn unmarked(plain: &str) -> Word {
    Word { plain: plain.to_owned(), marks: 0 }
}
