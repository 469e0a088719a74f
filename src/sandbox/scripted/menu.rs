//! The menu, as the system prompt lists it, with what the notes say is sold out.

use super::request::{Turn, section};
use crate::domain::{Language, text::fold_words};

/// What the model is told in place of a price that only staff can name.
const NO_PRICE: &str = "ask staff for the price";

pub struct Dish<'a> {
    pub name: &'a str,
    /// Each name that it goes by, folded.
    pub spellings: Vec<String>,
    /// A dish that comes in one kind has one, without a name.
    pub variants: Vec<Choice<'a>>,
    /// The options of all its option groups.
    pub options: Vec<Choice<'a>>,
}

/// A variant or an option.
pub struct Choice<'a> {
    pub name: &'a str,
    /// Empty for a free option.
    pub price: &'a str,
    pub sold_out: bool,
}

pub fn read(turn: &Turn) -> Vec<Dish<'_>> {
    section(&turn.system, "menu").lines().filter_map(|line| Dish::read(line, turn)).collect()
}

/// The prices of these dishes under a heading. `None` if there are none.
pub fn price_list<'a>(
    dishes: impl Iterator<Item = &'a Dish<'a>>,
    language: Language,
) -> Option<String> {
    let lines: Vec<_> = dishes.map(|dish| dish.price_line(language)).collect();
    let heading = language.pick("Dạ, giá của quán đây ạ:", "Here are our prices:");
    (!lines.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n")))
}

impl<'a> Dish<'a> {
    /// From `name: M 30.000đ; L 38.000đ (code: TS) (also: a, b) (options: topping) (picture)`.
    fn read(line: &'a str, turn: &'a Turn) -> Option<Self> {
        let line = line.trim_end_matches(" (picture)");
        let (line, groups) = split_list(line, "options");
        let (line, also) = split_list(line, "also");
        let (line, code) = split_list(line, "code");
        let (name, prices) = line.rsplit_once(": ")?;
        let variant = |text: &'a str| {
            let price_at = text.find(NO_PRICE).or(text.rfind(' ')).unwrap_or(0);
            let (variant, price) = text.split_at(price_at);
            let sold_out = turn.is_sold_out(format!("{name} {variant}").trim());
            Choice { name: variant.trim(), price: price.trim(), sold_out }
        };
        let spellings = also.into_iter().chain(code).chain([name]).map(fold_words);
        Some(Self {
            name,
            spellings: spellings.filter(|spelling| !spelling.is_empty()).collect(),
            variants: prices.split("; ").map(variant).collect(),
            options: groups.into_iter().flat_map(|group| options_of(group, turn)).collect(),
        })
    }

    /// Whether these folded words are one of its names, or that with an English plural.
    pub fn is_called(&self, words: &str) -> bool {
        self.spellings.iter().any(|name| name == words || Some(&**name) == words.strip_suffix('s'))
    }

    fn price_line(&self, language: Language) -> String {
        let list = |choices: &[Choice]| {
            choices.iter().map(|choice| choice.describe(language)).collect::<Vec<_>>().join("; ")
        };
        let line = format!("• {}: {}", self.name, list(&self.variants));
        if self.options.is_empty() {
            return line;
        }
        format!("{line}\n  {}: {}", language.pick("Tùy chọn", "Options"), list(&self.options))
    }
}

impl Choice<'_> {
    fn describe(&self, language: Language) -> String {
        let price = match self.price {
            NO_PRICE => language.pick("nhân viên sẽ báo giá", NO_PRICE),
            price => price,
        };
        let stock = if self.sold_out { language.pick(" (đã hết)", " (sold out)") } else { "" };
        format!("{} {price}", self.name).trim().to_owned() + stock
    }
}

/// Takes ` (label: a, b)` off the end of a line.
fn split_list<'a>(line: &'a str, label: &str) -> (&'a str, Vec<&'a str>) {
    let split = line.strip_suffix(')').and_then(|line| line.rsplit_once(&format!(" ({label}: ")));
    split.map_or((line, Vec::new()), |(rest, list)| (rest, list.split(", ").collect()))
}

/// From the prompt's line `topping (at most 3): trân châu +5.000đ; pudding +7.000đ`.
fn options_of<'a>(group: &str, turn: &'a Turn) -> Vec<Choice<'a>> {
    let is_it = |heading: &str| heading == group || heading.starts_with(&format!("{group} ("));
    let lines = section(&turn.system, "options").lines().filter_map(|line| line.split_once(": "));
    let option = |text: &'a str| {
        let (name, price) = text.split_at(text.rfind(" +").unwrap_or(text.len()));
        Choice { name, price: price.trim(), sold_out: turn.is_sold_out(name) }
    };
    let choices = lines.filter(|(heading, _)| is_it(heading));
    choices.flat_map(|(_, choices)| choices.split("; ")).map(option).collect()
}
