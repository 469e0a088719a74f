//! Prices, fees and discounts in what staff teach the bot. Code prices orders, so such a text changes no total.

use std::collections::BTreeSet;

use super::{patterns, without_phones};
use crate::domain::text::{clean, fold};

patterns! {
    /// `256/3k`, and `35K Lê Lợi`, which only its place and its capital tell from an amount.
    HOUSE_NUMBER = concat!(
        r"\b\d+/[\d/]+[a-zA-Z]?\b",
        r"|(?:^|\n|(?:[,.:]|[Ss]ố|[Ởở]|[Tt]ại|chỉ|[Hh]ẻm|[Nn]gõ|và|\b[Aa]t) )\d{1,3}[A-Z]?,? [A-ZĐ]",
    );
    SENTENCE_END = r"[.!?;]\s|\n";
    NOT_MONEY = concat!(
        // Measures.
        r"\d[\d.,]* ?(?:ml|g|gr|gram|kg|mah|m|mm|cm|km|w|kcal|calo)\b",
        r"|\b(?:vang|quay|phim|video) \d+k|\d+k (?:gold|video)",
        // Hotlines, years and codes.
        r"|\b1[89]00[ .]?\d[\d .]{3,}",
        r"|\b(?:nam|since|in|ma|code|chinh|stk|khoan|account|khau|pass|password):? (?:la |is )?\d+000\b",
        // A rating, and streets.
        r"|\bdanh gia\b|\bdong (?:khoi|nai|den)\b",
        // How sweet or cold a drink is.
        r"|\d+ ?% (?:duong|da|ngot|sugar|ice)\b|\b(?:duong|da|ngot|sugar|ice) \d+ ?%",
    );
    AMOUNT = concat!(
        r"\b\d+(?:[.,]\d+)? ?(?:k|nghin|ngan|trieu|tr\d*)\b|\d00 ?(?:d|dong|vnd)\b|\d ?₫|\$\d",
        // Without a unit: a round number, or any after a word for a price.
        r"|\b\d{1,3}(?:[.,]\d{3})*[.,]\d00\b|\b[1-9]\d{0,4}000\b",
        r"|\b(?:gia|phi|price|fee|costs?):? (?:la |is )?\d",
    );
    PERCENT = r"\d ?(?:%|phan tram|percent)";
    OF_DISCOUNTS = r"\b(?:giam|bot \d|khuyen mai|uu dai|chiet khau|sale|discount|off|voucher|coupon|promo)";
    OFFER = r"\bmua \w+(?: \w+)? tang (?:\d|mot)|\bbuy \w+,? get\b|\bnua gia\b|\bhalf.price\b";
    OF_DELIVERY = r"\b(?:ship|giao|van chuyen|deliver)";
    FREE_DELIVERY = r"\b(?:free|mien|mien phi) ?(?:phi )?(?:ship|giao|van chuyen|deliver)|\b(?:ship|shipping|giao|giao hang|delivery) (?:is )?(?:free|mien phi)\b";
}

/// Something that makes up an order's total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Charge {
    Price,
    Fee,
    Discount,
}

/// What `text` states. The `question` that it answers tells what a bare amount is for.
pub fn charges_in(text: &str, question: &str) -> BTreeSet<Charge> {
    let text = without_phones(&clean(text), |_, _| true);
    let text = fold(&HOUSE_NUMBER.replace_all(&text, " "));
    let (text, question) = (NOT_MONEY.replace_all(&text, " "), fold(question));
    SENTENCE_END.split(&text).flat_map(|sentence| in_sentence(sentence, &question)).collect()
}

fn in_sentence(sentence: &str, question: &str) -> Vec<Charge> {
    let mut topics = topics_of(sentence);
    if topics.is_empty() {
        topics = topics_of(question);
    }
    let mut found = Vec::new();
    if FREE_DELIVERY.is_match(sentence) {
        found.push(Charge::Fee);
    }
    if OFFER.is_match(sentence) || PERCENT.is_match(sentence) && topics.contains(&Charge::Discount)
    {
        found.push(Charge::Discount);
    }
    if AMOUNT.is_match(sentence) {
        found.extend(if topics.is_empty() { vec![Charge::Price] } else { topics });
    }
    found
}

fn topics_of(text: &str) -> Vec<Charge> {
    let topics = [(Charge::Fee, &OF_DELIVERY), (Charge::Discount, &OF_DISCOUNTS)];
    topics.into_iter().filter(|(_, words)| words.is_match(text)).map(|(topic, _)| topic).collect()
}
