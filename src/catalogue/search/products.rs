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
        let roles = Roles::new(terms, rest);
        if round > 0 && roles.subjects == 0 {
            break;
        }
        let mut candidates = ranking.candidates(rest);
        let of_a_kind = candidates.iter().filter(|it| roles.evidence(it) >= Evidence::Kind).count();
        let is_a_policy_question =
            !message.topics.is_empty() && of_a_kind > MAX_HITS_BESIDE_A_POLICY;
        let needed = match () {
            () if !lists.is_empty() => Evidence::Name,
            () if message.is_about_an_order || is_a_policy_question => Evidence::Words,
            () => Evidence::Kind,
        };
        candidates.retain(|candidate| roles.evidence(candidate) >= needed);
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
struct Roles {
    all: TermSet,
    subjects: TermSet,
    foreign: TermSet,
    asked_for: TermSet,
    /// All but set phrases, addresses and topics.
    free: TermSet,
    is_whole_message: bool,
}

impl Roles {
    fn new(terms: &[Term], all: TermSet) -> Self {
        let subjects = all & set_of(terms, |term| term.role == Role::Subject);
        Self {
            all,
            subjects,
            foreign: subjects
                & set_of(terms, |it| it.word.is_foreign() && it.word.plain.len() >= 4),
            // So is what a message starts with.
            asked_for: subjects & (1 | set_of(terms, |term| term.is_asked_for)),
            free: all & set_of(terms, |term| term.role < Role::Aside),
            is_whole_message: all.count_ones() as usize == terms.len(),
        }
    }

    fn evidence(&self, product: &Candidate) -> Evidence {
        let is_title = |overlap: &&Overlap| matches!(overlap.field, Field::Name | Field::Group);
        let titles = || product.overlaps.iter().filter(is_title);
        let in_titles = self.subjects & product.terms_in(&[Field::Name, Field::Group]);
        let anywhere = self.subjects & product.terms_in(&Field::ALL);
        let heads = self.subjects & titles().fold(0, |all, title| all | title.head);
        let (found, wanted) = (anywhere.count_ones(), self.subjects.count_ones());
        // One syllable in a description or in a variant's name says too little.
        let is_telling = in_titles != 0 || found > 1 || anywhere & self.foreign != 0;
        if titles().any(|title| self.is_named_by(title)) {
            Evidence::Name
        } else if in_titles & self.foreign != 0 || wanted > 1 && in_titles == self.subjects {
            Evidence::Words
        } else if heads & self.asked_for != 0
            || heads != 0 && 2 * found >= wanted
            || is_telling && 2 * found > wanted
            || product.overlaps.iter().any(|text| text.has_pair(self.subjects, self.subjects))
                && 2 * found >= wanted
        {
            Evidence::Kind
        } else {
            Evidence::None
        }
    }

    fn is_named_by(&self, title: &Overlap) -> bool {
        let is_whole = title.field == Field::Name && title.missing == 0;
        let is_in_order = title.words > 1 && title.pairs.count_ones() as usize + 1 >= title.words;
        title.has_pair(self.subjects, self.free)
            || is_whole && title.terms.count_ones() as usize >= title.words && title.terms & self.subjects != 0
            // A name can be all chatter and details, as `đen đá` is.
            || is_whole && is_in_order && title.terms & self.free != 0
            || is_whole && self.is_whole_message && title.terms == self.all
    }
}
