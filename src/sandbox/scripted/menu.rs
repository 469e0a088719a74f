//! The menu, as the system prompt lists it.

use crate::domain::{Language, text::fold_words};

pub struct Dish<'a> {
    pub name: &'a str,
    price: &'a str,
    sold_out: bool,
    /// Each name that it goes by, folded.
    pub spellings: Vec<String>,
}

impl<'a> Dish<'a> {
    /// From `name: 25.000đ (also: a, b) (sold out)`.
    pub fn read(line: &'a str) -> Option<Self> {
        let in_stock = line.strip_suffix(" (sold out)");
        let line = in_stock.unwrap_or(line);
        let (line, also) = line.split_once(" (also: ").unwrap_or((line, ""));
        let (name, price) = line.rsplit_once(": ")?;
        let spellings = also.split(", ").chain([name]).map(fold_words);
        let spellings = spellings.filter(|spelling| !spelling.is_empty()).collect();
        Some(Self { name, price, sold_out: in_stock.is_some(), spellings })
    }

    /// Whether these folded words are one of its names, or that with an English plural.
    pub fn is_called(&self, words: &str) -> bool {
        self.spellings.iter().any(|name| name == words || Some(&**name) == words.strip_suffix('s'))
    }

    pub fn price_line(&self, language: Language) -> String {
        let stock = if self.sold_out { language.pick(" (đã hết)", " (sold out)") } else { "" };
        format!("• {}: {}{stock}", self.name, self.price)
    }
}
