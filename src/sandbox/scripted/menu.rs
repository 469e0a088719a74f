//! The menu, as the system prompt lists it.

use super::language::translate;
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
        let translations = [Language::Vi, Language::En].map(|to| translate(name, to));
        let spellings = also.split(", ").chain(translations).map(fold_words);
        let spellings = spellings.filter(|spelling| !spelling.is_empty()).collect();
        Some(Self { name, price, sold_out: in_stock.is_some(), spellings })
    }

    pub fn price_line(&self, language: Language) -> String {
        let stock = if self.sold_out { language.pick(" (đã hết)", " (sold out)") } else { "" };
        format!("• {}: {}{stock}", translate(self.name, language), self.price)
    }
}
