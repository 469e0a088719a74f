//! Answers from what the system prompt and the notes say about the shop.

use super::{
    language::detect,
    menu::{self, Dish},
    request::{Turn, section},
};
use crate::domain::{
    Language,
    text::{fold_words, has_any_phrase},
};

pub struct Knowledge<'a> {
    sentences: Vec<&'a str>,
    pub menu: Vec<Dish<'a>>,
    pictures: Vec<&'a str>,
    /// Each question, folded, and the owner's answer.
    lessons: Vec<(String, &'a str)>,
    today: &'a str,
}

/// How customers ask about something, and how a shop writes about it.
struct Topic {
    asked: &'static [&'static str],
    told: &'static [&'static str],
}

#[rustfmt::skip]
const TOPICS: [Topic; 4] = [
    Topic {
        asked: &["open", "opening", "close", "closing", "closed", "hours", "mo cua", "dong cua", "gio mo", "may gio mo", "con mo", "co mo", "gio lam viec"],
        told: &["open", "opens", "opening", "close", "closes", "closed", "hours", "mo cua", "dong cua", "gio lam viec", "nghi"],
    },
    Topic {
        asked: &["you deliver", "delivery fee", "delivery cost", "delivery free", "free delivery", "is delivery", "for delivery", "does delivery", "shipping", "co ship", "phi ship", "tien ship", "ship khong", "ship ko", "freeship", "free ship", "phi giao", "co giao", "giao hang khong", "giao tan noi"],
        told: &["deliver", "delivers", "delivery", "shipping", "ship", "freeship", "giao hang", "phi giao", "giao tan noi"],
    },
    Topic {
        asked: &["pay", "payment", "cash", "card", "cards", "thanh toan", "tien mat", "chuyen khoan", "quet the"],
        told: &["pay", "payment", "cash", "thanh toan", "tien mat", "chuyen khoan"],
    },
    Topic {
        asked: &["address", "located", "where are you", "where is the shop", "dia chi", "quan o dau", "shop o dau", "tiem o dau"],
        told: &["address", "located", "street", "district", "city", "dia chi", "phuong"],
    },
];

#[rustfmt::skip]
const MENU_ASKED: &[&str] = &["menu", "prices", "what do you sell", "what do you have", "drinks", "thuc don", "bang gia", "mon gi", "ban gi", "co gi", "do uong"];

/// Words too common to show what a question is about.
const COMMON: &str = "a an and any are can could do does for from have how i in is it me much my of on or \
    please shop the there to we what when where which with you your anh ban bao ben chi cho co cua da dc \
    duoc em gi hoi k khong ko la minh nao nhe nhieu o oi quan tiem toi va vay voi hom nay today";

impl<'a> Knowledge<'a> {
    pub fn of(turn: &'a Turn) -> Self {
        let system = &turn.system;
        let sentences = section(system, "shop_information")
            .lines()
            .flat_map(|line| line.split_inclusive(". "))
            .map(str::trim)
            .filter(|sentence| !sentence.is_empty());
        let lessons = section(system, "answers").split("\nQ: ").filter_map(|lesson| {
            let (question, answer) = lesson.split_once("\nA: ")?;
            Some((fold_words(question), answer.trim()))
        });
        Self {
            sentences: sentences.collect(),
            menu: menu::read(turn),
            pictures: section(system, "pictures").trim().lines().collect(),
            lessons: lessons.collect(),
            today: turn.todays_note(),
        }
    }

    /// Today's note if it bears on the question, or else the answer to a question much like it.
    pub fn taught_by_owner(&self, words: &str) -> Option<&'a str> {
        let note = fold_words(self.today);
        let shares =
            |topic: &Topic| has_any_phrase(words, topic.asked) && has_any_phrase(&note, topic.told);
        if TOPICS.iter().any(shares) || holds_most(&note, words) {
            return Some(self.today);
        }
        let is_alike = |question: &str| {
            question == words || holds_most(question, words) && holds_most(words, question)
        };
        self.lessons.iter().find(|(question, _)| is_alike(question)).map(|(_, answer)| *answer)
    }

    /// The picture that is asked for by name, or the menu's.
    pub fn picture(&self, words: &str) -> Option<&'a str> {
        self.pictures.iter().copied().find(|name| {
            let name = fold_words(name);
            has_any_phrase(words, &[&name])
                || [words, &name].iter().all(|text| has_any_phrase(text, MENU_ASKED))
        })
    }

    pub fn language(&self) -> Option<Language> {
        self.sentences.iter().find_map(|sentence| detect(sentence))
    }

    /// What the shop says on each well-known topic that the question's `words` raise.
    pub fn on_topics(&self, words: &str, language: Language) -> Vec<String> {
        let mut told = Vec::new();
        for topic in TOPICS.iter().filter(|topic| has_any_phrase(words, topic.asked)) {
            for sentence in self.matching(language, |sentence| has_any_phrase(sentence, topic.told))
            {
                if !told.contains(&sentence) {
                    told.push(sentence);
                }
            }
        }
        told
    }

    /// The price of each item that is named, or else the whole menu if it is asked for.
    pub fn on_menu(&self, words: &str, language: Language) -> Option<String> {
        let words = words.replace("cafe", "ca phe").replace("cf", "ca phe");
        let prices = |chosen: &dyn Fn(&str) -> bool| {
            let dishes =
                self.menu.iter().filter(|dish| dish.spellings.iter().any(|name| chosen(name)));
            menu::price_list(dishes, language)
        };
        let asked = telling_words(&words).join(" ");
        let asked = asked.trim_start_matches("gia ").trim_start_matches("price ");
        prices(&|name| has_any_phrase(&words, &[name]))
            .or_else(|| prices(&|name| !asked.is_empty() && has_any_phrase(name, &[asked])))
            .or_else(|| prices(&|_| has_any_phrase(&words, MENU_ASKED)))
    }

    /// The first sentence that holds most of the question's telling words.
    pub fn closest(&self, words: &str, language: Language) -> Option<String> {
        self.matching(language, |sentence| holds_most(sentence, words)).into_iter().next()
    }

    /// The sentences whose folded words match: those in `language`, or failing that the others.
    fn matching(&self, language: Language, matches: impl Fn(&str) -> bool) -> Vec<String> {
        let found = self.sentences.iter().filter(|sentence| matches(&fold_words(sentence)));
        let (in_language, others): (Vec<_>, Vec<_>) = found
            .map(|&sentence| sentence.to_owned())
            .partition(|sentence| detect(sentence) == Some(language));
        if in_language.is_empty() { others } else { in_language }
    }
}

/// Whether `text` holds most of the telling words of `words`. Both are folded.
pub fn holds_most(text: &str, words: &str) -> bool {
    let telling = telling_words(words);
    2 * telling.iter().filter(|word| has_any_phrase(text, &[word])).count() > telling.len()
}

fn telling_words(words: &str) -> Vec<&str> {
    words
        .split_whitespace()
        .filter(|&word| COMMON.split(' ').all(|common| common != word))
        .collect()
}
