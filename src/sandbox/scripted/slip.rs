//! Reading an order out of a message such as "2 bac xiu it da, 45 Le Loi, 0901000001".

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Serialize;

use super::menu::Dish;
use crate::domain::text::{fold_words, has_any_phrase};

static PHONE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\+84|\b0)(?:[ .-]?\d){9,10}?\b").expect("a valid pattern"));
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(?:lúc|luc|at) (\d\d?(?::\d\d|h\d*| giờ| gio| ?[ap]m)(?: ?(?:[ap]m|sáng|sang|trưa|trua|chiều|chieu|tối))?)")
        .expect("a valid pattern")
});

#[rustfmt::skip]
const COUNTS: [(&str, i64); 11] = [("a", 1), ("an", 1), ("one", 1), ("two", 2), ("three", 3), ("four", 4), ("five", 5), ("mot", 1), ("hai", 2), ("ba", 3), ("bon", 4)];
const UNITS: &[&str] = &["x", "ly", "coc", "phan", "o", "cai", "cup", "cups", "of", "more"];
const ADD: &[&str] = &["add", "them"];
#[rustfmt::skip]
const PICK_UP: &[&str] = &["pick up", "pickup", "pick it up", "pick them up", "collect", "take away", "takeaway", "toi lay", "den lay", "ghe lay", "qua lay", "tu lay", "mang di", "lay tai quan"];
#[rustfmt::skip]
const BEFORE_AN_ADDRESS: &[&str] = &["giao toi", "giao den", "giao ve", "giao qua", "ship toi", "ship den", "ship ve", "ship qua", "dia chi", "dia chi la", "deliver to", "delivered to", "address", "address is"];
#[rustfmt::skip]
const IN_AN_ADDRESS: &[&str] = &["street", "st", "road", "ward", "district", "floor", "hem", "ngo", "pho", "phuong", "quan 1", "tang", "lau"];
#[rustfmt::skip]
const STARTS_A_NOTE: &[&str] = &["it", "nhieu", "khong", "ko", "nong", "da", "less", "no", "extra", "with", "without", "hot", "iced"];
/// These end a note or an address.
#[rustfmt::skip]
const ENDINGS: &[&str] = &["va", "and", "please", "if", "neu", "for", "nhe", "shop", "sdt", "dt", "so dien thoai", "phone", "my", "giao", "ship", "deliver"];
/// Before unknown words, a larger number is a house's and not a quantity.
const MAX_LIKELY_COUNT: i64 = 5;

#[derive(Default)]
pub struct Slip {
    pub items: Vec<Wanted>,
    pub phone: Option<String>,
    pub address: Option<String>,
    pub when: Option<String>,
    pub pick_up: bool,
    /// "Add" came before the items.
    pub adds: bool,
    /// An item of the menu came with a quantity.
    pub counted: bool,
}

#[derive(Serialize)]
pub struct Wanted {
    pub name: String,
    quantity: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

struct Word<'a> {
    typed: &'a str,
    folded: String,
}

impl Slip {
    pub fn read(message: &str, menu: &[Dish]) -> Self {
        let mut slip = Self {
            phone: PHONE.find(message).map(|phone| phone.as_str().to_owned()),
            when: TIME.captures(message).map(|time| time[1].to_owned()),
            pick_up: has_any_phrase(&fold_words(message), PICK_UP),
            ..Self::default()
        };
        let text = PHONE.replace_all(message, ",").replace(". ", ",");
        for clause in TIME.replace_all(&text, ",").split([',', ';', '\n', '+', '?', '!']) {
            slip.read_clause(&words_of(clause), menu);
        }
        slip
    }

    /// Takes in what a later message gives. Its items replace these, unless it adds them.
    pub fn amend(mut self, later: Self) -> Self {
        if !later.adds && !later.items.is_empty() {
            self.items.clear();
        }
        self.items.extend(later.items);
        self.phone = later.phone.or(self.phone);
        self.when = later.when.or(self.when);
        if later.pick_up || later.address.is_some() {
            (self.pick_up, self.address) = (later.pick_up, later.address);
        }
        self
    }

    pub fn is_blank(&self) -> bool {
        self.items.is_empty() && self.phone.is_none() && self.address.is_none() && !self.pick_up
    }

    fn read_clause(&mut self, mut words: &[Word], menu: &[Dish]) {
        if let Some(address) = &mut self.address
            && dish_at(words, menu).is_none()
            && count_at(words).is_none()
            && is_a_place(free_text(words, menu))
        {
            *address += &format!(", {}", typed(free_text(words, menu)));
            return;
        }
        while !words.is_empty() {
            words = &words[self.read_phrase(words, menu).max(1)..];
        }
    }

    /// Reads what `words` start with, and returns how many of them it took.
    fn read_phrase(&mut self, words: &[Word], menu: &[Dish]) -> usize {
        let (quantity, counter) = count_at(words).unwrap_or((1, 0));
        if let Some((dish, length)) = dish_at(&words[counter..], menu) {
            let after = words
                .get(counter + length)
                .and_then(|word| word.folded.strip_prefix('x')?.parse().ok());
            self.counted |= counter > 0 || after.is_some();
            self.items.push(Wanted {
                name: dish.name.to_owned(),
                quantity: after.unwrap_or(quantity),
                note: None,
            });
            return counter + length;
        }
        if let Some(marker) = phrase_at(words, BEFORE_AN_ADDRESS) {
            let place = free_text(&words[marker..], menu);
            if is_a_place(place) || place.first().is_some_and(Word::is_number) {
                self.address = Some(typed(place));
                return marker + place.len();
            }
        }
        let text = free_text(words, menu);
        if words[0].is_number() && text.len() > 1 {
            let is_counted = (1..text.len()).contains(&counter) && quantity <= MAX_LIKELY_COUNT;
            if is_counted && !is_a_place(text) {
                let name = typed(&text[counter..]);
                self.items.push(Wanted { name, quantity, note: None });
            } else if let Some(earlier) = self.address.replace(typed(text)) {
                // Of "2 Trà Đào, 45 Lê Lợi", the first only looked like an address.
                match count_at(&words_of(&earlier)).filter(|(count, _)| *count <= MAX_LIKELY_COUNT)
                {
                    Some((quantity, counter)) => {
                        let name = typed(&words_of(&earlier)[counter..]);
                        self.items.push(Wanted { name, quantity, note: None });
                    }
                    None => self.address = Some(format!("{earlier}, {}", typed(text))),
                }
            }
            return text.len();
        }
        // Alone, "it" is English and not "ít".
        let is_note = phrase_at(words, STARTS_A_NOTE).is_some()
            && (words[0].folded != "it"
                || phrase_at(words, &["it da", "it duong", "it ngot", "it sua"]).is_some());
        if let Some(item) = self.items.last_mut().filter(|_| is_note) {
            let length = 1 + text
                .iter()
                .skip(1)
                .take_while(|word| !word.is_number() && word.folded != "to")
                .count();
            let notes = item.note.take().into_iter().chain([typed(&words[..length])]);
            item.note = Some(notes.collect::<Vec<_>>().join(", "));
            return length;
        }
        self.adds |= self.items.is_empty() && phrase_at(words, ADD).is_some();
        1
    }
}

impl Word<'_> {
    fn is_number(&self) -> bool {
        self.typed.starts_with(|first: char| first.is_ascii_digit())
    }

    fn is_capitalised(&self) -> bool {
        self.typed.starts_with(char::is_uppercase)
    }
}

fn words_of(text: &str) -> Vec<Word<'_>> {
    text.split_whitespace().map(|typed| Word { typed, folded: fold_words(typed) }).collect()
}

/// The length of the longest of `phrases` that `words` start with.
fn phrase_at(words: &[Word], phrases: &[impl AsRef<str>]) -> Option<usize> {
    let length = |phrase: &str| {
        let parts: Vec<_> = phrase.split(' ').collect();
        let is_same = |(word, part): (&Word, &&str)| {
            word.folded == *part || word.folded.strip_suffix('s') == Some(part)
        };
        words.get(..parts.len())?.iter().zip(&parts).all(is_same).then_some(parts.len())
    };
    phrases.iter().filter_map(|phrase| length(phrase.as_ref())).max()
}

fn dish_at<'a>(words: &[Word], menu: &'a [Dish]) -> Option<(&'a Dish<'a>, usize)> {
    let found = menu.iter().filter_map(|dish| Some((dish, phrase_at(words, &dish.spellings)?)));
    found.max_by_key(|(_, length)| *length)
}

/// A quantity, and its length with any "cups of".
fn count_at(words: &[Word]) -> Option<(i64, usize)> {
    let (first, rest) = words.split_first()?;
    let spelt = COUNTS.iter().find(|(word, _)| *word == first.folded).map(|(_, count)| *count);
    let count = spelt.or_else(|| first.folded.trim_end_matches('x').parse().ok())?;
    Some((count, 1 + rest.iter().take_while(|word| UNITS.contains(&&*word.folded)).count()))
}

/// The words up to whatever starts something else.
fn free_text<'a>(words: &'a [Word<'a>], menu: &[Dish]) -> &'a [Word<'a>] {
    let ends = |at: &usize| {
        let rest = &words[*at..];
        let counter = count_at(rest).map_or(0, |(_, length)| length);
        [ENDINGS, PICK_UP, BEFORE_AN_ADDRESS]
            .iter()
            .any(|phrases| phrase_at(rest, phrases).is_some())
            || dish_at(&rest[counter..], menu).is_some()
    };
    &words[..(0..words.len()).find(ends).unwrap_or(words.len())]
}

fn is_a_place(words: &[Word]) -> bool {
    words.iter().skip(1).any(Word::is_capitalised)
        || words.first().is_some_and(Word::is_capitalised)
            && words.last().is_some_and(Word::is_number)
        || has_any_phrase(&fold_words(&typed(words)), IN_AN_ADDRESS)
}

fn typed(words: &[Word]) -> String {
    let text = words.iter().map(|word| word.typed).collect::<Vec<_>>().join(" ");
    text.trim_matches(['.', ':']).to_owned()
}

/// For the message after we asked for an address, when it has no house number or marker.
pub fn as_address(message: &str) -> Option<String> {
    let text = PHONE.replace_all(message, "");
    let words = words_of(&text);
    let is_likely =
        !text.contains('?') && (is_a_place(&words) || words.iter().any(Word::is_number));
    is_likely.then(|| typed(&words).trim_matches([',', ' ']).to_owned())
}
