//! Scoring a corpus against a query's terms, and reporting where the best entries have them.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    corpus::{Corpus, Field},
    roles::Role,
    terms::{Term, TermSet},
    vocabulary::{Fit, SURE, WordId},
};

/// How many entries get a closer look.
const SHORTLIST: usize = 60;
/// How many unknown words in one query get their spelling corrected.
const MAX_CORRECTIONS: usize = 8;
/// What two words in the query's order add, as a share of what they are worth apart.
const PAIR_BONUS: f32 = 0.5;
/// What a score gains if the query has every word of the entry's name.
const WHOLE_NAME_BONUS: f32 = 0.6;
/// An entry that scores under this share of the best is not worth its tokens.
const MIN_SHARE_OF_BEST: f32 = 0.4;

/// A query's terms, looked up in one corpus.
pub struct Ranking<'a> {
    corpus: &'a Corpus,
    terms: &'a [Term],
    lookups: Vec<Lookup>,
    /// Every term's fits with the term's place, sorted by word.
    fits: Vec<(Fit, usize)>,
}

struct Lookup {
    fits: Vec<Fit>,
    rarity: f32,
    /// How much the term counts, which its role decides.
    weight: f32,
}

pub struct Candidate {
    pub entry: usize,
    pub score: f32,
    /// One for each of its texts that has any of the terms.
    pub overlaps: Vec<Overlap>,
}

/// The terms that one text has.
pub struct Overlap {
    pub field: Field,
    /// Those that it has beyond doubt, or in a pair.
    pub terms: TermSet,
    /// The first of every two that it has next to each other, as the query does.
    pub pairs: TermSet,
    /// Those that it starts with. A Vietnamese name starts with what the thing is.
    pub head: TermSet,
    /// How many words the text has, and how many of them the query lacks.
    pub words: usize,
    pub missing: usize,
    /// The sum of how well each of its words is matched.
    quality: f32,
    pair_score: f32,
}

impl<'a> Ranking<'a> {
    pub fn new(corpus: &'a Corpus, terms: &'a [Term], weight: fn(Role) -> f32) -> Self {
        let mut corrections = 0;
        let look_up = |term: &Term| {
            let mut fits = corpus.vocabulary.spellings(&term.word);
            if fits.is_empty() && term.role == Role::Subject && corrections < MAX_CORRECTIONS {
                corrections += 1;
                fits = corpus.vocabulary.corrections(&term.word);
            }
            Lookup { rarity: corpus.rarity(&fits), weight: weight(term.role), fits }
        };
        let lookups: Vec<_> = terms.iter().map(look_up).collect();
        let with_places = lookups.iter().enumerate();
        let mut fits: Vec<_> =
            with_places.flat_map(|(at, it)| it.fits.iter().map(move |&fit| (fit, at))).collect();
        fits.sort_by_key(|(fit, _)| fit.word);
        Self { corpus, terms, lookups, fits }
    }

    /// The entries that best match the terms in `active`, best first.
    pub fn candidates(&self, active: TermSet) -> Vec<Candidate> {
        let shortlist = self.shortlist(active).into_iter();
        let mut candidates: Vec<_> =
            shortlist.map(|(entry, score)| self.look_closer(entry, score, active)).collect();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.entry.cmp(&b.entry)));
        candidates
    }

    fn shortlist(&self, active: TermSet) -> Vec<(usize, f32)> {
        let places = || (0..self.terms.len()).filter(|at| active & 1 << at != 0);
        let is_first = |&at: &usize| {
            let is_same = |it: usize| {
                self.terms[it].word == self.terms[at].word
                    && self.terms[it].role == self.terms[at].role
            };
            places().find(|&it| is_same(it)) == Some(at)
        };
        let lookups = places().filter(is_first).map(|at| &self.lookups[at]);
        let tallies = self.corpus.tally(lookups.map(|it| (&it.fits[..], it.rarity * it.weight)));
        // The worst is on top. Positive floats are in the order of their bits.
        let (mut best, mut least) = (BinaryHeap::new(), 0.0);
        for (entry, tally) in tallies.iter().enumerate() {
            if tally.score > least {
                best.push((Reverse(tally.score.to_bits()), entry));
                if best.len() > SHORTLIST {
                    least = best.pop().map_or(least, |(_, dropped)| tallies[dropped].score);
                }
            }
        }
        best.into_iter().map(|(_, entry)| (entry, tallies[entry].score)).collect()
    }

    fn look_closer(&self, entry: usize, word_score: f32, active: TermSet) -> Candidate {
        let texts = self.corpus.texts(entry);
        let all = texts.map(|(field, words)| self.overlap(field, words, active));
        let overlaps: Vec<_> = all.filter(|overlap| overlap.terms != 0).collect();
        let pairs = overlaps.iter().map(|it| it.pair_score * it.field.weight()).fold(0.0, f32::max);
        let names = overlaps.iter().filter(|overlap| overlap.field == Field::Name);
        let share = names.map(|name| name.quality / name.words as f32).fold(0.0, f32::max);
        let score = (word_score + PAIR_BONUS * pairs) * (1.0 + WHOLE_NAME_BONUS * share * share);
        Candidate { entry, score, overlaps }
    }

    fn overlap(&self, field: Field, words: &[WordId], active: TermSet) -> Overlap {
        let mut found = Overlap::empty(field, words.len());
        let is_active = |(_, at): &&(Fit, usize)| active & 1 << at != 0;
        let mut before: &[(Fit, usize)] = &[];
        for (place, &word) in words.iter().enumerate() {
            let here = self.fits_of(word);
            let mut best: f32 = 0.0;
            for &(fit, at) in here.iter().filter(is_active) {
                best = best.max(fit.quality);
                if fit.quality >= SURE {
                    found.terms |= 1 << at;
                    found.head |= TermSet::from(place == 0) << at;
                }
                let previous = before.iter().filter(is_active).find(|(_, it)| it + 1 == at);
                if let Some(&(previous, first)) = previous
                    && self.terms[at].follows
                    && previous.quality.max(fit.quality) >= SURE
                    && found.pairs & 1 << first == 0
                {
                    found.pairs |= 1 << first;
                    found.terms |= 0b11 << first;
                    found.pair_score +=
                        previous.quality * fit.quality * self.pair_worth(first, found.pairs);
                }
            }
            found.quality += best;
            found.missing += usize::from(best == 0.0);
            before = here;
        }
        found
    }

    /// A filler that stands beside a subject in the shop's own text is no filler: `bàn` in `ban an`.
    /// Nor is one that carries on the text's `pairs` so far: `có dây` in `tai nghe co day`.
    fn pair_worth(&self, first: usize, pairs: TermSet) -> f32 {
        let (a, b) = (&self.lookups[first], &self.lookups[first + 1]);
        let carries_on = pairs << 1 & 1 << first != 0;
        (a.rarity + b.rarity) * if carries_on { 1.0 } else { a.weight.max(b.weight) }
    }

    fn fits_of(&self, word: WordId) -> &[(Fit, usize)] {
        let from = &self.fits[self.fits.partition_point(|(fit, _)| fit.word < word)..];
        &from[..from.iter().take_while(|(fit, _)| fit.word == word).count()]
    }
}

impl Candidate {
    /// The terms that it has in any of `fields`.
    pub fn terms_in(&self, fields: &[Field]) -> TermSet {
        let overlaps = self.overlaps.iter().filter(|overlap| fields.contains(&overlap.field));
        overlaps.fold(0, |all, overlap| all | overlap.terms)
    }
}

impl Overlap {
    fn empty(field: Field, words: usize) -> Self {
        Self {
            field,
            terms: 0,
            pairs: 0,
            head: 0,
            words,
            missing: 0,
            quality: 0.0,
            pair_score: 0.0,
        }
    }

    /// Whether it has a pair of which one term is in `either`, and both are in `both`.
    pub fn has_pair(&self, either: TermSet, both: TermSet) -> bool {
        self.pairs & (either | either >> 1) & both & both >> 1 != 0
    }
}

/// The entries of the candidates, which come best first, that are not far behind the first.
pub fn front_runners(candidates: &[Candidate]) -> impl Iterator<Item = usize> {
    let least = candidates.first().map_or(0.0, |best| best.score * MIN_SHARE_OF_BEST);
    candidates.iter().take_while(move |it| it.score >= least).map(|it| it.entry)
}
