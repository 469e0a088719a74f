//! From a correction and the reply that it corrects to a case that this reply would fail.

use super::{Figure, Scrubber, judge::normalise};
use crate::domain::{
    SavedCase,
    text::{fold_words, has_any_phrase, shorten},
};

/// A model words a lesson in its own way, so a reply needs only one of this many key words.
const MAX_KEY_WORDS: usize = 4;
/// More figures than this are a list, of which a right reply may give only a part.
const MAX_FIGURES: usize = 3;
/// A shorter word is found inside too many others.
const MIN_LONE_WORD_CHARS: usize = 5;

const NEGATIONS: &str = "không chưa đừng khong ko no not never don't doesn't can't cannot";
/// Words that any reply may have.
const FILLERS: &str = "à ạ anh bạn bên bị các cái cần chị cho chỉ chúng có của cũng cửa dạ đã đang để đến đều đó được \
    em gì hàng hay hoặc khách khi là lại lúc mà mình một này nếu nha nhé những nhưng nữa ở ơi quán ra rất rồi sẽ shop \
    thì tôi trong từ và vào vẫn vâng về vì với vui lòng xin cảm ơn lỗi chào \
    a about all also an and any are as at be but by can could do does for from has have hello here i if in is it its \
    just may of on only or our please right so sorry thank thanks that the their there these they this to us we \
    which will with would yes you your";

/// What the owner has said the bot should have answered.
pub struct Correction<'a> {
    /// The question, as the owner worded it.
    pub question: &'a str,
    pub answer: &'a str,
    /// The customer's messages, as they were written. Without any, the case asks `question`.
    pub turns: Vec<String>,
    /// The bot's replies to all but the last of those.
    pub earlier_replies: String,
    pub wrong_reply: &'a str,
    pub was_passed_on: bool,
}

impl Correction<'_> {
    /// Makes a case without personal details. It has no checks if nothing tells the right answer from the wrong one.
    pub fn to_case(&self, scrubber: &Scrubber) -> SavedCase {
        let line = |text: &str| shorten(&scrubber.scrub(text), SavedCase::MAX_LINE_CHARS);
        let name = line(self.question);
        let mut say: Vec<_> = self.turns.iter().map(|turn| line(turn)).collect();
        if say.is_empty() {
            say.push(name.clone());
        }
        let answer = scrubber.blank_out(self.answer);
        let (right, wrong) = (Figure::all_in(&answer), Figure::all_in(self.wrong_reply));
        let new: Vec<_> = right.iter().copied().filter(|it| !wrong.contains(it)).collect();
        let has = match new.len() {
            1..=MAX_FIGURES => new.iter().map(Figure::to_string).collect(),
            _ => Vec::from_iter(self.key_words(&answer)),
        };
        let lacks = self.replaced(&right, &wrong, &new).iter().map(Figure::to_string).collect();
        let sends_to_staff = has_any_phrase(&fold_words(&answer), &["nhan vien", "staff"]);
        SavedCase { name, say, has, lacks, answers_alone: self.was_passed_on && !sends_to_staff }
    }

    /// The wrong reply's figures that new ones replace. Of two amounts or two times, code cannot tell which was wrong.
    fn replaced(&self, right: &[Figure], wrong: &[Figure], new: &[Figure]) -> Vec<Figure> {
        let context =
            Figure::all_in(&format!("{}\n{}", self.turns.join("\n"), self.earlier_replies));
        let dropped: Vec<_> = wrong.iter().copied().filter(|it| !right.contains(it)).collect();
        let is_replaced = |figure: &Figure| {
            let alike = |others: &[Figure]| others.iter().filter(|it| it.is_like(*figure)).count();
            alike(&dropped) == 1 && alike(new) > 0 && !context.contains(figure)
        };
        dropped.iter().copied().filter(is_replaced).collect()
    }

    /// Words and pairs of words that only the right answer has, as one check.
    fn key_words(&self, answer: &str) -> Option<String> {
        let asked = normalise(&format!("{}\n{}", self.question, self.turns.join("\n")));
        let (wrong, answer) = (normalise(self.wrong_reply), answer.to_lowercase());
        let is_in = |list: &str, word: &str| list.split_whitespace().any(|it| it == word);
        let mut found: Vec<String> = Vec::new();
        for clause in answer.split(|c: char| !c.is_alphanumeric() && !matches!(c, ' ' | '\'')) {
            let mut words = clause.split_whitespace().peekable();
            while let Some(word) = words.next() {
                let is_negation = is_in(NEGATIONS, word);
                if is_in(FILLERS, word) {
                    continue;
                }
                let is_new = |text: &String| {
                    let text = normalise(text);
                    !wrong.contains(&text) && !asked.contains(&text)
                };
                // A Vietnamese word is mostly two syllables, and one alone says little.
                let is_telling =
                    !is_negation && word.is_ascii() && word.len() >= MIN_LONE_WORD_CHARS;
                let alone = is_telling.then(|| word.to_owned()).filter(is_new);
                let next = words.peek().filter(|next| is_negation || !is_in(FILLERS, next));
                let pair = next.map(|next| format!("{word} {next}")).filter(is_new);
                if alone.is_none() && pair.is_some() {
                    words.next();
                }
                found.extend(alone.or(pair).filter(|text| !found.contains(text)));
            }
        }
        found.truncate(MAX_KEY_WORDS);
        (!found.is_empty()).then(|| found.join(" | "))
    }
}
