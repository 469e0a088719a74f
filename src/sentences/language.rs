//! Telling Vietnamese from English.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::domain::{
    Language,
    text::{clean, fold_words, shorten},
};

type Words = LazyLock<HashSet<&'static str>>;

/// Common words, folded.
static VIETNAMESE: Words = Words::new(|| {
    set_of(
        "ah anh ban bao cam chao chi cho chua co cua cuu da dau dc dia don duoc em \
    gap gi gia giao gio giup hang hoi khach khong ko kiem la luc ma may minh mo mon muon nao nay nguoi \
    nhan nhe nhieu oi phi quan roi sao sdt thanh tien toi tra trong va vay voi xin dat huy lay ly phe",
    )
});
static ENGLISH: Words = Words::new(|| {
    set_of(
        "about and any are arrived can close cost day deliver delivered delivery do does \
    for from has have hello help hi hours how is it much my number of open order orders pay phone \
    please price status thank thanks the this to want was we what when where with you your \
    add cancel coffee left like pick yet",
    )
});
/// Those of `ENGLISH` that are also Vietnamese typed without diacritics.
static ALSO_VIETNAMESE: Words = Words::new(|| set_of("can day do hi it my the to"));

/// How much of a message is read for its language.
const MAX_CHARS: usize = 300;
/// Fewer known words say too little: Vietnamese customers also write "order" and "thanks".
const MIN_KNOWN_WORDS: usize = 3;

/// How many different words of a text are common Vietnamese, and how many common English.
pub fn count_known_words(text: &str) -> (usize, usize) {
    (count_in(&VIETNAMESE, &fold_words(text)), count_in(&ENGLISH, &unmarked_words(text)))
}

/// `None` unless a customer's message is clearly in one language.
pub fn language_of_message(text: &str) -> Option<Language> {
    let text = shorten(text, MAX_CHARS);
    let (vi, en) = count_known_words(&text);
    let only_english = en - count_in(&ALSO_VIETNAMESE, &unmarked_words(&text));
    if vi >= MIN_KNOWN_WORDS && vi > 2 * only_english {
        Some(Language::Vi)
    } else {
        (en >= MIN_KNOWN_WORDS && en > 2 * vi && only_english >= 2).then_some(Language::En)
    }
}

fn set_of(words: &str) -> HashSet<&str> {
    words.split(' ').collect()
}

fn count_in(known: &HashSet<&str>, words: &str) -> usize {
    HashSet::from_iter(words.split(' ').filter(|word| known.contains(word))).len()
}

/// The words that have no diacritics, folded. "Tô" and "đỏ" are not the English "to" and "do".
fn unmarked_words(text: &str) -> String {
    let text = clean(text);
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.is_ascii());
    // Typed without diacritics, "ít đá" would count as English.
    ["it da", "it duong", "it ngot"]
        .iter()
        .fold(fold_words(&words.collect::<Vec<_>>().join(" ")), |words, less| {
            words.replace(less, "da")
        })
}

/// The model writes Vietnamese with its diacritics, which most words then carry. A reply as short as "Ok!" is taken to
/// be in the shop's language, and any third language counts as English.
pub fn language_of_reply(reply: &str, of_shop: Language) -> Language {
    let is_marked =
        |word: &&str| word.chars().any(|letter| matches!(letter, 'À'..='ư' | 'Ạ'..='ỹ'));
    let words = reply.split_whitespace();
    let (all, marked) = (words.clone().count(), words.filter(is_marked).count());
    if 3 * marked >= all {
        return Language::Vi;
    }
    match count_known_words(&shorten(reply, MAX_CHARS)) {
        (vi, en) if marked > 0 && vi > en => Language::Vi,
        (vi, en) if all < MIN_KNOWN_WORDS && reply.is_ascii() && vi >= en => of_shop,
        _ => Language::En,
    }
}
