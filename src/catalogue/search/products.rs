//! Deciding which products a message is about.
//!
//! In a large catalogue nearly any word is in some product, so a good score is not enough:
//! a product also needs [`Evidence`] that it was meant.

use std::sync::Arc;

use super::{
    codes::Mention,
    corpus::{Corpus, Field},
    ranking::{Candidate, Overlap, Ranking, front_runners},
    roles::{Message, Role},
    terms::{Term, TermSet, set_of},
};
use crate::catalogue::Product;

const MAX_HITS: usize = 5;
/// A policy question that fits more products than this only names a kind, as in `áo có đổi được không`.
const MAX_HITS_BESIDE_A_POLICY: usize = 2;
/// The texts that say what a product is.
const TITLES: [Field; 2] = [Field::Name, Field::Group];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Evidence {
    None,
    /// It is the kind of thing that was asked for, or has most of the message's subjects.
    Kind,
    /// Its name has a brand from the message, or all of several subjects.
    Words,
    /// The message has its whole name, or two words of it together.
    Name,
}

pub struct Found {
    pub products: Vec<usize>,
    /// The terms that no product accounts for.
    pub rest: TermSet,
}

pub fn corpus(products: &[Arc<Product>]) -> Corpus {
    Corpus::new(products.iter().map(|product| {
        let names = [&product.name].into_iter().chain(&product.also);
        let mut texts: Vec<_> = names.map(|name| (Field::Name, name.as_str())).collect();
        texts.extend(product.category.as_deref().map(|category| (Field::Group, category)));
        texts.extend(product.description.as_deref().map(|description| (Field::Body, description)));
        let names = product.variants.iter().map(|variant| &variant.name);
        let mut values: Vec<_> = names.flat_map(|name| name.split(" / ")).collect();
        values.sort_unstable();
        values.dedup();
        values.retain(|value| !value.is_empty());
        texts.extend(values.into_iter().map(|value| (Field::Variant, value)));
        texts
    }))
}

/// A message may list several products, so the search is repeated without the words of each one found.
pub fn find(corpus: &Corpus, message: &Message, terms: &[Term], codes: Vec<Mention>) -> Found {
    let ranking = Ranking::new(corpus, terms, weight);
    let mut lists: Vec<_> = codes.into_iter().map(|code| code.products).collect();
    let mut rest = set_of(terms, |_| true);
    for round in 0..MAX_HITS.saturating_sub(lists.len()) {
        let clues = Clues::new(terms, rest);
        if round > 0 && clues.subjects == 0 {
            break;
        }
        let mut candidates = ranking.candidates(rest);
        let of_a_kind = candidates.iter().filter(|it| clues.evidence(it) >= Evidence::Kind).count();
        let is_a_policy_question =
            !message.topics.is_empty() && of_a_kind > MAX_HITS_BESIDE_A_POLICY;
        let needed = if !lists.is_empty() {
            Evidence::Name
        } else if message.is_about_an_order || is_a_policy_question {
            Evidence::Words
        } else {
            Evidence::Kind
        };
        candidates.retain(|candidate| clues.evidence(candidate) >= needed);
        let Some(best) = candidates.first() else { break };
        rest &= !accounted_for(best, terms);
        lists.push(front_runners(&candidates).collect());
    }
    // Each product that was named comes before the runners-up of any.
    let leaders = lists.iter().map(|list| list[0]);
    let products = super::distinct(leaders.chain(lists.iter().flatten().copied()));
    Found { products: products.take(MAX_HITS).collect(), rest }
}

fn weight(role: Role) -> f32 {
    match role {
        Role::Subject => 1.0,
        Role::Detail => 0.7,
        Role::Filler => 0.25,
        Role::Aside | Role::Topic => 0.15,
    }
}

/// The terms that name a product. In `trà đào và trà vải`, the second `trà` is left for the next one.
fn accounted_for(product: &Candidate, terms: &[Term]) -> TermSet {
    let names = product.overlaps.iter().filter(|overlap| overlap.field == Field::Name);
    let paired = names.fold(0, |all, name| all | name.pairs | name.pairs << 1);
    let repeats = set_of(terms, |term| set_of(terms, |it| it.word == term.word) & paired != 0);
    paired | product.terms_in(&[Field::Name, Field::Group, Field::Variant]) & !repeats
}

/// The terms that are still looked for, by what they can prove.
struct Clues {
    all: TermSet,
    subjects: TermSet,
    foreign: TermSet,
    asked_for: TermSet,
    /// All but set phrases, addresses and topics.
    free: TermSet,
    is_whole_message: bool,
}

impl Clues {
    fn new(terms: &[Term], all: TermSet) -> Self {
        let subjects = all & set_of(terms, |term| term.role == Role::Subject);
        Self {
            all,
            subjects,
            foreign: subjects
                & set_of(terms, |it| it.word.is_foreign() && it.word.plain.len() >= 4),
            // The first word of a message needs no `mua` before it.
            asked_for: subjects & (1 | set_of(terms, |term| term.is_asked_for)),
            free: all & set_of(terms, |term| term.role < Role::Aside),
            is_whole_message: all.count_ones() as usize == terms.len(),
        }
    }

    fn evidence(&self, product: &Candidate) -> Evidence {
        let in_titles = self.subjects & product.terms_in(&TITLES);
        let has_every_subject = in_titles == self.subjects && in_titles.count_ones() > 1;
        if titles(product).any(|title| self.is_name(title)) {
            Evidence::Name
        } else if has_every_subject || in_titles & self.foreign != 0 {
            Evidence::Words
        } else if self.is_of_the_kind(product) {
            Evidence::Kind
        } else {
            Evidence::None
        }
    }

    fn is_name(&self, title: &Overlap) -> bool {
        if title.has_pair(self.subjects, self.free) {
            return true;
        }
        if title.field != Field::Name || title.missing > 0 {
            return false;
        }
        let is_sure = title.terms.count_ones() as usize >= title.words;
        let is_in_order = title.words > 1 && title.pairs.count_ones() as usize + 1 >= title.words;
        // A name can be all chatter and details, as `đen đá` is. Then it has to be typed just so.
        is_sure && title.terms & self.subjects != 0
            || is_in_order && title.terms & self.free != 0
            || self.is_whole_message && title.terms == self.all
    }

    fn is_of_the_kind(&self, product: &Candidate) -> bool {
        let heads = self.subjects & titles(product).fold(0, |all, title| all | title.head);
        let found = self.subjects & product.terms_in(&Field::ALL);
        let has_pair = product.overlaps.iter().any(|it| it.has_pair(self.subjects, self.subjects));
        // One syllable in a description or in a variant's name says too little.
        let is_telling =
            found.count_ones() > 1 || found & (self.foreign | product.terms_in(&TITLES)) != 0;
        let has_half = 2 * found.count_ones() >= self.subjects.count_ones();
        let has_most = 2 * found.count_ones() > self.subjects.count_ones();
        heads & self.asked_for != 0
            || has_half && (heads != 0 || has_pair)
            || has_most && is_telling
    }
}

fn titles(product: &Candidate) -> impl Iterator<Item = &Overlap> {
    product.overlaps.iter().filter(|overlap| TITLES.contains(&overlap.field))
}
