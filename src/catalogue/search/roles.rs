//! Telling which words of a message may name a product, and which are chatter, an address or a policy.

use std::{collections::HashMap, ops::Range, sync::LazyLock};

use super::{
    phrases::{
        AMBIGUOUS_GOODS, AREAS, ASIDES, CODE_CUES, CUES, DETAILS, FILLERS, ORDER_TALK, STREETS,
        TOPICS,
    },
    words::{self, Word},
};

/// How many words a street's name and the like may have.
const MAX_STREET_WORDS: usize = 6;
/// How many words after `phường` or `12 Nguyễn` are taken for the rest of that name.
const PLACE_WORDS: usize = 2;

/// Where phrases overlap, the later role wins.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Role {
    /// In no list, so it may be what the customer wants.
    Subject,
    Filler,
    Detail,
    /// Part of a set phrase, an address, a phone number or talk of an order.
    Aside,
    /// Part of a question about a policy.
    Topic,
}

/// A word of a message.
#[derive(Clone)]
pub struct Token {
    pub word: Word,
    pub role: Role,
    /// It comes after a word such as `mua`.
    pub is_asked_for: bool,
    /// It comes after a word such as `mã`.
    pub is_called_a_code: bool,
}

pub struct Message {
    pub tokens: Vec<Token>,
    /// Places in [`TOPICS`].
    pub topics: Vec<usize>,
    /// It has an address or a phone number, or asks after an order.
    pub is_about_an_order: bool,
}

/// The list that a phrase is in.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Of(Role),
    Topic(usize),
    OrderTalk,
    Area,
    Street,
    Cue,
    CodeCue,
    AmbiguousGoods,
}

/// `None` stands for any number.
type Phrase = Vec<Option<Word>>;

/// By the plain letters of their first word, or `#`.
static PHRASES: LazyLock<HashMap<String, Vec<(Phrase, List)>>> = LazyLock::new(|| {
    let lists = [
        (FILLERS, List::Of(Role::Filler)),
        (DETAILS, List::Of(Role::Detail)),
        (ASIDES, List::Of(Role::Aside)),
        (ORDER_TALK, List::OrderTalk),
        (AREAS, List::Area),
        (STREETS, List::Street),
        (CUES, List::Cue),
        (CODE_CUES, List::CodeCue),
        (AMBIGUOUS_GOODS, List::AmbiguousGoods),
    ];
    let topics = TOPICS.iter().enumerate().map(|(at, topic)| (topic.asked, List::Topic(at)));
    let mut phrases: HashMap<_, Vec<_>> = HashMap::new();
    for (text, list) in lists.into_iter().chain(topics) {
        for phrase in text.split(',') {
            let phrase: Phrase =
                phrase.split_whitespace().map(|it| words::split(it).pop()).collect();
            let first = phrase[0].as_ref().map_or("#", key).to_owned();
            phrases.entry(first).or_default().push((phrase, list));
        }
    }
    phrases
});

impl Message {
    pub fn read(words: Vec<Word>) -> Self {
        let found: Vec<_> = (0..words.len()).flat_map(|at| phrases_at(&words, at)).collect();
        let token = |word| Token {
            word,
            role: Role::Subject,
            is_asked_for: false,
            is_called_a_code: false,
        };
        let tokens = words.into_iter().map(token).collect();
        let mut message = Self { tokens, topics: Vec::new(), is_about_an_order: false };
        for (span, list) in &found {
            message.note(span.clone(), *list);
        }
        for (span, _) in found.iter().filter(|(_, list)| *list == List::AmbiguousGoods) {
            message.settle_ambiguous(span.start);
        }
        message.note_phone_numbers();
        message
    }

    fn note(&mut self, span: Range<usize>, list: List) {
        match (list, self.tokens.get_mut(span.end)) {
            (List::Of(role), _) => self.mark(span, role),
            (List::Topic(topic), _) => {
                self.mark(span, Role::Topic);
                if !self.topics.contains(&topic) {
                    self.topics.push(topic);
                }
            }
            (List::OrderTalk, _) => self.mark_order_talk(span),
            (List::Area, _) => self.mark_order_talk(self.house_number(span.start)..span.end),
            (List::Street, _) => self.mark_order_talk(span.start..span.end + PLACE_WORDS),
            (List::Cue, Some(next)) => next.is_asked_for = true,
            (List::CodeCue, Some(next)) => next.is_called_a_code = true,
            _ => {}
        }
    }

    /// Where the address starts whose area is named at `area`.
    fn house_number(&self, area: usize) -> usize {
        let before = (area.saturating_sub(MAX_STREET_WORDS + 1)..area).rev();
        // In `2 trà sữa giao quận 1`, the number is not a house's.
        let leads_to_address = |at: usize| {
            matches!(&*self.tokens[at].word.plain, "giao" | "ship" | "ve" | "toi" | "o")
        };
        let mut street = before.take_while(|&at| !leads_to_address(at));
        street.find(|&at| self.tokens[at].word.is_number()).unwrap_or(area)
    }

    /// `vay` is a dress in `co vay ko` and in `vay trang`, and chatter in `vay thoi`.
    fn settle_ambiguous(&mut self, at: usize) {
        let is_described = self.tokens.get(at + 1).is_some_and(|next| {
            let starts_a_follow_up = matches!(&*next.word.plain, "size" | "sz" | "mau");
            next.role == Role::Detail && !next.word.is_number() && !starts_a_follow_up
        });
        let token = &mut self.tokens[at];
        if token.role == Role::Filler && (token.is_asked_for || is_described) {
            token.role = Role::Subject;
        }
    }

    /// Ten digits that start with 0, or eleven with 84, however they are grouped.
    fn note_phone_numbers(&mut self) {
        for start in 0..self.tokens.len() {
            let length = match self.tokens[start].word.plain.as_bytes() {
                [b'0', ..] => 10,
                [b'8', b'4', ..] => 11,
                _ => continue,
            };
            let groups = self.tokens[start..].iter().take_while(|token| token.word.is_number());
            let mut digits = 0;
            let last = groups.take(length).position(|token| {
                digits += token.word.plain.len();
                digits == length
            });
            if let Some(last) = last {
                self.mark_order_talk(start..start + last + 1);
            }
        }
    }

    fn mark_order_talk(&mut self, span: Range<usize>) {
        self.is_about_an_order = true;
        self.mark(span, Role::Aside);
    }

    fn mark(&mut self, span: Range<usize>, role: Role) {
        for token in self.tokens.iter_mut().take(span.end).skip(span.start) {
            if role > token.role {
                token.role = role;
            }
        }
    }
}

fn phrases_at(words: &[Word], at: usize) -> impl Iterator<Item = (Range<usize>, List)> {
    let is_there = move |phrase: &Phrase| {
        phrase.len() <= words.len() - at
            && phrase.iter().zip(&words[at..]).all(|(written, typed)| match written {
                Some(written) => typed.can_be(written),
                None => typed.is_number(),
            })
    };
    let phrases = PHRASES.get(key(&words[at])).into_iter().flatten();
    phrases.filter(move |(it, _)| is_there(it)).map(move |(it, list)| (at..at + it.len(), *list))
}

fn key(word: &Word) -> &str {
    if word.is_number() { "#" } else { &word.plain }
}
