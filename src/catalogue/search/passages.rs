//! Deciding which passages of the shop's documents answer a message.

use super::{
    corpus::{Corpus, Field},
    ranking::{Candidate, Ranking, front_runners},
    roles::{Message, Role},
    terms::{self, Term, TermSet, set_of},
};
use crate::catalogue::documents::Passage;

const MAX_HITS: usize = 3;

pub fn corpus(passages: &[Passage]) -> Corpus {
    Corpus::new(passages.iter().map(|passage| {
        let title = passage.document.rsplit_once('.').map_or(&*passage.document, |(it, _)| it);
        let mut texts = vec![(Field::Group, title), (Field::Body, passage.text.as_str())];
        texts.extend(passage.heading.as_deref().map(|heading| (Field::Name, heading)));
        texts
    }))
}

/// `rest` are the terms that name no product. The others only help to rank passages, so that a question
/// about a shirt does not bring every passage that mentions shirts.
pub fn find(corpus: &Corpus, message: &Message, terms: Vec<Term>, rest: TermSet) -> Vec<usize> {
    let terms = terms::with_topics(terms, message);
    let topics = set_of(&terms, |term| term.role == Role::Topic);
    let subjects = match message.is_about_an_order {
        true => 0,
        false => rest & set_of(&terms, |term| term.role == Role::Subject),
    };
    if topics | subjects == 0 {
        return Vec::new();
    }
    let beside_a_topic = (topics & set_of(&terms, |term| term.follows)) & topics << 1;
    // A topic such as `cod` is one word. `đổi` alone is not the topic `đổi trả`.
    let lone_topics = topics & !beside_a_topic & !(beside_a_topic >> 1);
    let foreign = set_of(&terms, |term| term.word.is_foreign());

    let answers = |passage: &Candidate| {
        let has = passage.terms_in(&Field::ALL);
        let found = has & subjects;
        let has_pair = |set| passage.overlaps.iter().any(|text| text.has_pair(set, set));
        // One syllable in the body of a passage says too little.
        let is_telling =
            found.count_ones() > 1 || found & (foreign | passage.terms_in(&[Field::Name])) != 0;
        // An English word is a whole idea, so one in a heading is enough: "what is your returns policy?".
        let is_heading = found & foreign & passage.terms_in(&[Field::Name]) != 0;
        has_pair(topics)
            || is_heading
            || has & lone_topics != 0
            || has_pair(subjects) && 3 * found.count_ones() >= subjects.count_ones()
            || is_telling && 2 * found.count_ones() > subjects.count_ones()
    };
    let mut candidates = Ranking::new(corpus, &terms, weight).candidates(TermSet::MAX);
    candidates.retain(answers);
    front_runners(&candidates).take(MAX_HITS).collect()
}

fn weight(role: Role) -> f32 {
    match role {
        Role::Subject | Role::Topic => 1.0,
        Role::Detail | Role::Aside => 0.4,
        Role::Filler => 0.1,
    }
}
