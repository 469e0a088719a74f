//! Reading what a reply says has happened to an order, or promises that a person will do.
//!
//! A reply is read clause by clause, against the patterns in `wordings`. Questions, offers, conditionals, denials
//! and what the customer is quoted as saying claim nothing.

mod pattern;
mod wordings;

use std::{collections::BTreeSet, sync::LazyLock};

use foldhash::HashMap;

use self::pattern::{Pattern, Span};
use super::text::{clean, fold};

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Claim {
    /// A person has been called, or will help.
    Person,
    Placed,
    Changed,
    Cancelled,
    Paid,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub claim: Claim,
    pub sentence: &'a str,
}

pub fn statements_in(reply: &str) -> Vec<Statement<'_>> {
    let grammar = Grammar::for_text(reply);
    let of_sentence = |sentence| {
        grammar.claims_in(sentence).into_iter().map(move |claim| Statement { claim, sentence })
    };
    sentences(reply).flat_map(of_sentence).collect()
}

/// The first sentence that promises a person.
pub fn promise_in(reply: &str) -> Option<&str> {
    statements_in(reply).iter().find(|it| it.claim == Claim::Person).map(|it| it.sentence.trim())
}

/// Whether a reply says that only a part has been paid.
pub fn speaks_of_a_balance(reply: &str) -> bool {
    Grammar::for_text(reply).balance.is_in(&words(&normalised(reply)))
}

/// The wordings, ready to match.
struct Grammar {
    claims: Vec<(Claim, Pattern)>,
    /// The places in `claims` of the patterns that can start with a word. No others need to be tried.
    by_first_word: HashMap<String, Vec<usize>>,
    hedge: Pattern,
    future: Pattern,
    about_the_shop: Pattern,
    condition: Pattern,
    trailing_condition: Pattern,
    question_tag: Pattern,
    question_ending: Pattern,
    rule_verb: Pattern,
    conjunction: Pattern,
    harmless: Pattern,
    courier: Pattern,
    balance: Pattern,
}

impl Grammar {
    /// Diacritics tell "đã đổi", changed, from "dạ đợi", please wait, so they count wherever a reply has them.
    fn for_text(text: &str) -> &'static Self {
        static AS_WRITTEN: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(str::to_owned));
        static FOLDED: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(fold));
        let is_vietnamese =
            |letter| matches!(letter, 'Ă'..='ư' | '\u{300}'..='\u{323}' | 'Ạ'..='ỹ');
        if text.contains(is_vietnamese) { &AS_WRITTEN } else { &FOLDED }
    }

    fn new(spell: fn(&str) -> String) -> Self {
        let pattern = |text: &str| Pattern::new(&spell(&wordings::expand(text)));
        let claims: Vec<_> =
            wordings::CLAIMS.iter().map(|(claim, text)| (*claim, pattern(text))).collect();
        let mut by_first_word = HashMap::<_, Vec<_>>::default();
        for (place, (_, pattern)) in claims.iter().enumerate() {
            for word in pattern.first_words() {
                by_first_word.entry(word.clone()).or_default().push(place);
            }
        }
        Self {
            claims,
            by_first_word,
            hedge: pattern(wordings::HEDGE),
            future: pattern(wordings::FUTURE),
            about_the_shop: pattern(wordings::ABOUT_THE_SHOP),
            condition: pattern(wordings::CONDITION),
            trailing_condition: pattern(wordings::TRAILING_CONDITION),
            question_tag: pattern(wordings::QUESTION_TAG),
            question_ending: pattern(wordings::QUESTION_ENDING),
            rule_verb: pattern(wordings::RULE_VERB),
            conjunction: pattern(wordings::CONJUNCTION),
            harmless: pattern(wordings::HARMLESS),
            courier: pattern(wordings::COURIER),
            balance: pattern(wordings::BALANCE),
        }
    }

    fn claims_in(&self, sentence: &str) -> Vec<Claim> {
        let text = normalised(sentence);
        let mut clauses: Vec<_> = clauses(&text).map(words).filter(|it| !it.is_empty()).collect();
        let Some(last) = clauses.last() else { return Vec::new() };
        if self.question_tag.ends(last) {
            return Vec::new();
        }
        if text.contains('?') {
            clauses.pop();
        }
        clauses.retain(|clause| !self.question_ending.ends(clause));
        let mut claims = Vec::new();
        for clause in &mut clauses {
            while let Some(span) = self.harmless.find(clause) {
                clause.drain(span);
            }
            let places = clause.iter().filter_map(|word| self.by_first_word.get(*word)).flatten();
            for (claim, pattern) in
                BTreeSet::from_iter(places).into_iter().map(|&at| &self.claims[at])
            {
                let is_made =
                    || pattern.find(clause).is_some_and(|at| self.is_stated(*claim, clause, at));
                if !claims.contains(claim) && is_made() {
                    claims.push(*claim);
                }
            }
            // What follows a condition depends on it.
            if self.condition.is_in(clause) && !self.trailing_condition.is_in(&clause[1..]) {
                break;
            }
        }
        claims
    }

    /// Whether the words at `span` are plainly said to be so.
    fn is_stated(&self, claim: Claim, clause: &[&str], span: Span) -> bool {
        let (up_to, after) = clause.split_at(span.end);
        if self.hedge.is_in(up_to) || self.condition.is_in(up_to) {
            return false;
        }
        let rest = &after[..self.conjunction.find(after).map_or(after.len(), |at| at.start)];
        let is_about_something_else = match claim {
            Claim::Person => self.courier.is_in(up_to),
            Claim::Changed if self.about_the_shop.is_in(clause) => true,
            // "Đơn đã thanh toán sẽ được hoàn tiền" is a rule about any such order.
            _ => self.future.is_in(up_to) || self.rule_verb.is_in(rest),
        };
        !is_about_something_else && !self.trailing_condition.is_in(rest)
    }
}

/// Each with its closing mark or emoji. A mark ends a sentence only before a space, since prices hold dots, and an
/// emoji only before a capital, since it also decorates the middle of one.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let is_emoji = |mark| matches!(mark, '☀'..='➿' | '\u{fe0f}' | '🌀'..='🫿');
    let (mut previous, mut rest) = (' ', text.chars());
    text.split_inclusive(move |character: char| {
        let before = std::mem::replace(&mut previous, character);
        rest.next();
        let is_before_capital = || rest.as_str().trim_start().starts_with(char::is_uppercase);
        let is_closed =
            || matches!(before, '.' | '!' | '?' | '…') || is_emoji(before) && is_before_capital();
        character == '\n' || character.is_whitespace() && is_closed()
    })
}

fn clauses(sentence: &str) -> impl Iterator<Item = &str> {
    let pieces = sentence.split([';', '–', '—', '(', ')']).flat_map(|it| it.split(", "));
    let pieces = pieces.flat_map(|it| it.split(" nhưng ")).flat_map(|it| it.split(" but "));
    pieces.flat_map(|it| it.split(" nên ")).flat_map(|it| it.split(" so "))
}

/// Lower case, with one spelling of "hủy" and English's contractions written out.
fn normalised(text: &str) -> String {
    const SPELLINGS: [(&str, &str); 13] = [
        ("’", "'"),
        ("huỷ", "hủy"),
        // An address, which would be read as "chỉ", only.
        ("địa chỉ", "address"),
        ("dia chi", "address"),
        // These end a clause, with or without a comma.
        (" ạ ", " ạ, "),
        (" nhé ", " nhé, "),
        ("canceled", "cancelled"),
        ("n't", " not"),
        ("'ll", " will"),
        ("'ve", " have"),
        ("'re", " are"),
        ("i'm", "i am"),
        ("'s", " is"),
    ];
    let mut text = clean(text).to_lowercase();
    for (from, to) in SPELLINGS {
        // The test is far quicker than a copy.
        if text.contains(from) {
            text = text.replace(from, to);
        }
    }
    text
}

/// A price or a code counts as one word.
fn words(clause: &str) -> Vec<&str> {
    let bare = clause.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    bare.filter(|word| !word.is_empty()).collect()
}
