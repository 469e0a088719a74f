//! Taking personal details out of a customer's words.
//!
//! Phones, e-mails, links and numbers have a form. Names and addresses have none: they are found from what the
//! conversation's log knows, from the words before them and from capitals, so the owner is shown the result.

use std::{ops::Range, sync::LazyLock};

use regex_lite::Regex;

use super::{
    Figure,
    cues::*,
    vocabulary::Vocabulary,
    words::{Word, span, starts, words},
};
use crate::{
    config::Profile,
    domain::{
        Mentions, OrderNumber, Phone,
        audit::{Event, Record},
        phone_spans,
        text::fold,
        with_plain_digits,
    },
};

static LINK_OR_EMAIL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)(?P<email>[^\s@,;:(]+@[\w.-]*\w)|(?:https?://|www\.|@)\S+|\b[\w.-]+\.[a-z]{2,4}/\S+|-?\d{1,3}\.\d{4,}[, ]+-?\d{1,3}\.\d{4,}";
    Regex::new(pattern).expect("a valid pattern")
});

const MAX_NAME_WORDS: usize = 4;
const MAX_ADDRESS_WORDS: usize = 12;

/// A kind of personal detail. Where two overlap, both get the stand-in of the kind that is listed first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Email,
    Link,
    Phone,
    Address,
    Number,
    Name,
}

impl Detail {
    fn stand_in(self) -> &'static str {
        match self {
            Self::Email => "khach@example.com",
            Self::Link => "(link)",
            Self::Phone => "0900000000",
            Self::Address => "1 Đường Mẫu",
            Self::Number => "9999",
            Self::Name => "Khách",
        }
    }
}

type Found = Vec<(Range<usize>, Detail)>;

pub struct Scrubber<'a> {
    shops_phones: &'a [Phone],
    vocabulary: Vocabulary,
    /// What the conversation is known to hold, in lower case.
    known: Vec<(String, Detail)>,
}

impl<'a> Scrubber<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self::with_vocabulary(profile, Vocabulary::of(profile))
    }

    /// As [`Self::new`], but reads the catalogue beside the main thread.
    pub async fn load(profile: &'a std::sync::Arc<Profile>) -> Self {
        let shared = profile.clone();
        Self::with_vocabulary(profile, crate::blocking::run(move || Vocabulary::of(&shared)).await)
    }

    fn with_vocabulary(profile: &'a Profile, vocabulary: Vocabulary) -> Self {
        Self { shops_phones: profile.phones(), vocabulary, known: Vec::new() }
    }

    /// Spares the capitalised words of a text that the owner wrote for every customer, such as a town or a brand.
    pub fn keeping(mut self, owners_text: &str) -> Self {
        self.vocabulary.add_capitals(owners_text);
        self
    }

    /// Adds the customer's name, and the names, addresses and order numbers that the bot took from the conversation.
    pub fn knowing(mut self, name: Option<&str>, log: &[Record]) -> Self {
        let mut names = Vec::from_iter(name);
        let mut add = |text: &str, detail| {
            // Normalised like the text that is scrubbed: a name whose diacritics are separate characters
            // would otherwise fall into pieces that match nothing.
            let words = words(&with_plain_digits(text));
            let phrase = Vec::from_iter(words.into_iter().map(|word| word.lower)).join(" ");
            self.known.extend(Some((phrase, detail)).filter(|(phrase, _)| phrase.len() > 1));
        };
        for record in log {
            let Event::ToolCall(call) = &record.event else { continue };
            let input = |key: &str| call.input[key].as_str();
            names.extend(input("name"));
            let parts = input("address").into_iter().flat_map(|address| address.split(','));
            parts.for_each(|part| add(part, Detail::Address));
            input("order_id")
                .filter(|id| id.contains(char::is_numeric))
                .into_iter()
                .for_each(|id| add(id, Detail::Number));
        }
        for name in names {
            add(name, Detail::Name);
            // Alone, "Mai" or "Anh" may be an everyday word, and a product may share it.
            let is_own = |part: &&str| {
                let part = fold(part);
                !self.vocabulary.has(&part) && !EVERYDAY_NAMES.contains(&part.as_str())
            };
            name.split_whitespace().filter(is_own).for_each(|part| add(part, Detail::Name));
        }
        self
    }

    /// The text on one line, with a stand-in for each detail.
    pub fn scrub(&self, text: &str) -> String {
        let text = with_plain_digits(text);
        let mut found = self.certain_details(&text);
        found.extend(self.likely_details(&text));
        replace(&text, found, Detail::stand_in)
    }

    /// As [`Self::scrub`], but without guessing at names and addresses. It is for what the owner types, since
    /// she may be putting back a word that was taken for a name.
    pub fn scrub_certain(&self, text: &str) -> String {
        let text = with_plain_digits(text);
        replace(&text, self.certain_details(&text), Detail::stand_in)
    }

    /// Replaces each detail with a semicolon, so that no check is derived from it.
    pub(super) fn blank_out(&self, text: &str) -> String {
        let text = with_plain_digits(text).replace('\n', ". ");
        let (words, mut found) = (words(&text), self.certain_details(&text));
        found.extend((0..words.len()).filter_map(|at| self.name_after_cue(&words[at..])));
        replace(&text, found, |_| ";")
    }

    fn certain_details(&self, text: &str) -> Found {
        let mut found = Found::new();
        for link in LINK_OR_EMAIL.captures_iter(text) {
            let detail = if link.name("email").is_some() { Detail::Email } else { Detail::Link };
            found.extend(link.get(0).map(|whole| (whole.range(), detail)));
        }
        let (shops, others): (Vec<_>, Vec<_>) =
            phone_spans(text).into_iter().partition(|(_, phone)| self.shops_phones.contains(phone));
        found.extend(others.into_iter().map(|(span, _)| (span, Detail::Phone)));

        let (words, marked) = (words(text), Mentions::in_text(text).marked);
        let marked: Vec<OrderNumber> = marked.iter().flat_map(|number| number.parse()).collect();
        for (at, word) in words.iter().enumerate() {
            // An order's, a parcel's, an account's or a card's.
            let is_number = word.folded.chars().filter(char::is_ascii_digit).count() >= 4
                && !word.is_figure_or_date()
                && !self.vocabulary.has(&word.folded)
                && !shops.iter().any(|(span, _)| span.contains(&word.span.start));
            if is_number || word.folded.parse().is_ok_and(|number| marked.contains(&number)) {
                found.push((word.span.clone(), Detail::Number));
            }
            for (phrase, detail) in &self.known {
                found.extend(
                    starts(&words[at..], phrase).map(|n| (span(&words[at..at + n]), *detail)),
                );
            }
        }
        found
    }

    fn likely_details(&self, text: &str) -> Found {
        let (words, mut found) = (words(text), Found::new());
        let is_shouted = !text.contains(char::is_lowercase);
        for (at, word) in words.iter().enumerate() {
            let rest = &words[at..];
            found.extend(self.name_after_cue(rest));
            found.extend(self.address(words[..at].last(), rest));
            let next = rest.get(1).filter(|next| !next.follows_break);
            let is_name = word.is_capitalised
                && !is_shouted
                && (!word.starts_sentence || next.is_some_and(|next| next.is_capitalised))
                && !word.is(ENDINGS)
                && !self.vocabulary.explains_capital(&words, at);
            found.extend(is_name.then(|| (word.span.clone(), Detail::Name)));
        }
        found
    }

    fn name_after_cue(&self, words: &[Word]) -> Option<(Range<usize>, Detail)> {
        let name = match starts(words, BEFORE_A_NAME) {
            Some(cue) => take_phrase(&words[cue..], MAX_NAME_WORDS, |word| {
                !word.follows_break && !word.has_digit()
            }),
            None => {
                let rest = &words[starts(words, MAY_PRECEDE_A_NAME)?..];
                let is_name = |word: &Word| {
                    word.is_capitalised || word.is(COMMON_NAMES) || word.is(FAMILY_NAMES)
                };
                let first = rest.first().filter(|first| is_name(first) && !first.follows_break)?;
                if self.vocabulary.starts(rest) || starts(rest, PUBLIC_NAMES).is_some() {
                    return None;
                }
                take_phrase(rest, MAX_NAME_WORDS, |word| {
                    !word.follows_break && (first.is(FAMILY_NAMES) || is_name(word))
                })
            }
        };
        (!name.is_empty()).then(|| (span(name), Detail::Name))
    }

    fn address(&self, before: Option<&Word>, words: &[Word]) -> Option<(Range<usize>, Detail)> {
        let first = &words[0];
        let is_street = |next: &Word| {
            let is_sold = self.vocabulary.starts(&words[1..])
                || first.folded.len() == 1
                    && !next.is_capitalised
                    && self.vocabulary.has(&next.folded);
            let is_led_to = before.is_some_and(|it| it.is(BEFORE_A_HOUSE_NUMBER));
            let stands_apart = first.folded.len() > 1 && (first.follows_break || before.is_none());
            // "12 Lê Lợi" and "giao 12 le loi", but not "giao 2 ly" or "2 Bạc Xỉu".
            !next.follows_break
                && !next.has_digit()
                && (!next.is(UNITS) || starts(&words[1..], STREETS).is_some())
                && (next.is_capitalised || !next.is(ENDINGS))
                && !is_sold
                && (is_led_to || next.is_capitalised || stands_apart && words.len() > 2)
        };
        let is_house_number = first.folded.starts_with(char::is_numeric)
            && first.folded.len() <= 8
            && first.lower.parse::<Figure>().is_err()
            && words.get(1).is_some_and(is_street);
        let is_place = starts(words, PLACES).and_then(|cue| words.get(cue)).is_some_and(|next| {
            // "50% đường 30% đá" asks for sugar.
            !next.follows_break
                && !next.lower.ends_with('%')
                && (next.has_digit() || next.is_capitalised)
        });
        let skipped =
            if is_house_number || is_place { 0 } else { starts(words, BEFORE_AN_ADDRESS)? };
        // Past a comma it goes on only with a ward, a district or a city.
        let address = take_phrase(&words[skipped..], MAX_ADDRESS_WORDS, |word| {
            let goes_on = word.is_capitalised || word.is(PLACES) || word.is(DISTRICTS);
            !word.starts_sentence && (!word.follows_break || goes_on) && word.folded.len() < 9
        });
        (!address.is_empty()).then(|| (span(address), Detail::Address))
    }
}

/// The words up to an ending, or to the first after the start that does not go on.
fn take_phrase(words: &[Word], most: usize, goes_on: impl Fn(&Word) -> bool) -> &[Word] {
    let belongs = |(at, word): &(usize, &Word)| {
        (word.is_capitalised || !word.is(ENDINGS)) && (*at == 0 || goes_on(word))
    };
    &words[..words.iter().enumerate().take(most).take_while(belongs).count()]
}

fn replace(text: &str, mut found: Found, stand_in: fn(Detail) -> &'static str) -> String {
    found.sort_by_key(|(span, _)| span.start);
    let mut merged = Found::new();
    for (span, detail) in found {
        match merged.last_mut() {
            Some((last, kind))
                if span.start < last.end
                    || *kind == detail && text[last.end..span.start].trim().is_empty() =>
            {
                last.end = last.end.max(span.end);
                *kind = detail.min(*kind);
            }
            _ => merged.push((span, detail)),
        }
    }
    let mut text = text.to_owned();
    for (span, detail) in merged.into_iter().rev() {
        text.replace_range(span, stand_in(detail));
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
