//! An inverted index of entries, each a product or a passage, that also keeps their words in order.
//!
//! The inverted index scores every entry by single words. The word order is for a closer look at the
//! best few, which spares an index of word pairs.

use std::{collections::HashMap, ops::Range};

use super::{
    abbreviations,
    vocabulary::{Fit, Vocabulary, WordId},
    words,
};

/// What a text is to its entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    /// One of a product's names, or a passage's heading.
    Name,
    /// A product's category, or a passage's document.
    Group,
    Variant,
    Body,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Name, Self::Group, Self::Variant, Self::Body];

    pub fn weight(self) -> f32 {
        match self {
            Self::Name => 1.0,
            Self::Group => 0.55,
            Self::Variant => 0.5,
            Self::Body => 0.35,
        }
    }
}

#[derive(Debug, Default)]
pub struct Corpus {
    pub vocabulary: Vocabulary,
    /// For each entry, its places in `texts`.
    entries: Vec<Range<u32>>,
    /// For each text, its places in `words`.
    texts: Vec<(Field, Range<u32>)>,
    words: Vec<WordId>,
    /// For each word, the entries that have it.
    postings: Vec<Vec<Posting>>,
}

#[derive(Clone, Copy, Debug)]
struct Posting {
    entry: u32,
    /// The weight of the word's best place in the entry.
    weight: f32,
}

/// How much of a query an entry has.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub score: f32,
    /// How many of the query's words.
    pub words: u8,
    /// The last word that was counted, from 1, and what it added.
    last: u8,
    last_gain: f32,
}

impl Corpus {
    pub fn new<'a>(entries: impl Iterator<Item = Vec<(Field, &'a str)>>) -> Self {
        let mut corpus = Self::default();
        // Nearly all of a catalogue is a few thousand words, each of which is folded only once.
        let mut seen: HashMap<&str, (Vec<WordId>, Option<Vec<WordId>>)> = HashMap::new();
        let (mut written, mut spelled_out) = (Vec::new(), Vec::new());
        for texts in entries {
            let first = corpus.texts.len() as u32;
            for (field, text) in texts {
                for piece in text.split_ascii_whitespace() {
                    let (own, full) = seen.entry(piece).or_insert_with(|| corpus.learn(piece));
                    written.extend_from_slice(own);
                    spelled_out.extend_from_slice(full.as_ref().unwrap_or(own));
                }
                // The shop abbreviates too, and then is found either way.
                if spelled_out != written {
                    corpus.add_text(field, &spelled_out);
                }
                corpus.add_text(field, &written);
                written.clear();
                spelled_out.clear();
            }
            corpus.entries.push(first..corpus.texts.len() as u32);
        }
        drop(seen);
        corpus.words.shrink_to_fit();
        corpus.postings = corpus.invert();
        corpus
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn texts(&self, entry: usize) -> impl Iterator<Item = (Field, &[WordId])> {
        let texts = slice(&self.texts, &self.entries[entry]);
        texts.iter().map(|(field, words)| (*field, slice(&self.words, words)))
    }

    /// BM25's inverse document frequency, of a word's spellings together so that a rare one gains nothing.
    pub fn rarity(&self, fits: &[Fit]) -> f32 {
        let entries: usize = fits.iter().map(|fit| self.postings[fit.word as usize].len()).sum();
        let (all, having) = (self.len() as f32, entries.min(self.len()) as f32);
        // The floor keeps a word that every entry has from counting for nothing.
        0.5 + (1.0 + (all - having + 0.5) / (having + 0.5)).ln()
    }

    /// A tally for each entry. A query's word comes with its weight, and counts once, by its best fit.
    pub fn tally<'a>(&self, query: impl Iterator<Item = (&'a [Fit], f32)>) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.len()];
        for (number, (fits, weight)) in (1..=u8::MAX).zip(query) {
            for fit in fits {
                for posting in &self.postings[fit.word as usize] {
                    let gain = weight * fit.quality * posting.weight;
                    tallies[posting.entry as usize].add(number, gain);
                }
            }
        }
        tallies
    }

    /// The words of a piece of text and, if any is an abbreviation, the same spelled out.
    fn learn(&mut self, piece: &str) -> (Vec<WordId>, Option<Vec<WordId>>) {
        let written = words::split(piece);
        let full: Vec<_> = written.iter().flat_map(abbreviations::spell_out).cloned().collect();
        let is_abbreviated = full != written;
        let mut ids = |words: Vec<_>| words.into_iter().map(|it| self.vocabulary.add(it)).collect();
        (ids(written), is_abbreviated.then(|| ids(full)))
    }

    fn add_text(&mut self, field: Field, words: &[WordId]) {
        let start = self.words.len() as u32;
        self.words.extend_from_slice(words);
        self.texts.push((field, start..self.words.len() as u32));
    }

    fn invert(&self) -> Vec<Vec<Posting>> {
        // Lists that grew by doubling would take up to twice the memory.
        let mut counts = vec![0; self.vocabulary.len()];
        for &word in &self.words {
            counts[word as usize] += 1;
        }
        let room = |count: usize| Vec::<Posting>::with_capacity(count.min(self.len()));
        let mut postings: Vec<_> = counts.into_iter().map(room).collect();
        for entry in 0..self.len() as u32 {
            for (field, words) in self.texts(entry as usize) {
                // A word says more about a short text than about a long one.
                let weight = field.weight() / (1.0 + 0.02 * words.len().min(15) as f32);
                for &word in words {
                    let list = &mut postings[word as usize];
                    match list.last_mut() {
                        Some(last) if last.entry == entry => last.weight = last.weight.max(weight),
                        _ => list.push(Posting { entry, weight }),
                    }
                }
            }
        }
        postings.iter_mut().for_each(Vec::shrink_to_fit);
        postings
    }
}

impl Tally {
    fn add(&mut self, word: u8, gain: f32) {
        if self.last != word {
            (self.last, self.last_gain) = (word, 0.0);
            self.words += 1;
        }
        self.score += (gain - self.last_gain).max(0.0);
        self.last_gain = self.last_gain.max(gain);
    }
}

fn slice<'a, T>(all: &'a [T], places: &Range<u32>) -> &'a [T] {
    &all[places.start as usize..places.end as usize]
}
