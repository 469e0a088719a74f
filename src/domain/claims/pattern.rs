//! Patterns over whole words. A regular expression of this size would cost more than the rest of an answer.

use std::ops::Range;

use foldhash::HashMap;

/// Which of a clause's words a pattern matched.
pub type Span = Range<usize>;

/// Written as `a|b c ~2 d|e`: the phrase "a" or "b c", then at most two other words, then "d" or "e".
pub struct Pattern(Vec<Step>);

struct Step {
    max_skipped: usize,
    /// The rest of each phrase, by its first word.
    phrases: HashMap<String, Vec<Vec<String>>>,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let text = format!("0 {text}");
        let step = |text: &str| {
            let (count, choices) = text.split_once(' ').expect("a step starts with a count");
            let mut phrases = HashMap::<_, Vec<_>>::default();
            for phrase in choices.split('|') {
                let mut words = phrase.split_whitespace().map(str::to_owned);
                let first = words.next().expect("a phrase has words");
                phrases.entry(first).or_default().push(words.collect());
            }
            Step { max_skipped: count.parse().expect("a count follows ~"), phrases }
        };
        Self(text.split('~').map(step).collect())
    }

    pub fn find(&self, words: &[&str]) -> Option<Span> {
        (0..words.len()).find_map(|start| Some(start..end_of_match(&self.0, words, start)?))
    }

    /// The words that a match can start with.
    pub fn first_words(&self) -> impl Iterator<Item = &String> {
        self.0[0].phrases.keys()
    }

    pub fn is_in(&self, words: &[&str]) -> bool {
        self.find(words).is_some()
    }

    /// Whether only words of politeness follow a match.
    pub fn ends(&self, words: &[&str]) -> bool {
        const POLITE: [&str; 8] = ["ạ", "a", "bạn", "ban", "anh", "chị", "nhỉ", "vậy"];
        let length =
            words.iter().rposition(|word| !POLITE.contains(word)).map_or(0, |last| last + 1);
        (0..length).any(|start| end_of_match(&self.0, words, start) == Some(length))
    }
}

fn end_of_match(steps: &[Step], words: &[&str], at: usize) -> Option<usize> {
    let Some((step, later_steps)) = steps.split_first() else { return Some(at) };
    (at..=at + step.max_skipped).find_map(|start| {
        let endings = step.phrases.get(*words.get(start)?)?;
        endings.iter().find_map(|ending| {
            let end = start + 1 + ending.len();
            words.get(start + 1..end).filter(|found| found == ending)?;
            end_of_match(later_steps, words, end)
        })
    })
}
