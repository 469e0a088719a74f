//! Reading out what look-ahead's `search_shop` found.

use serde_json::Value;

use super::{
    knowledge::holds_most,
    menu::{self, Choice, Dish},
    request::Turn,
};
use crate::{
    domain::{
        Language,
        text::{fold_words, has_any_phrase},
    },
    tools::{SearchShop, Tool},
};

const MAX_PRODUCTS: usize = 3;
/// A message with one of these may be about a product that an earlier message named.
#[rustfmt::skip]
const FOLLOWS_UP: &[&str] = &["size", "mau", "con", "gia", "bao nhieu", "colour", "color", "stock", "price", "how much"];

/// The first products that were found for the question's folded `words`, or else the first passage.
pub fn read_out(turn: &Turn, words: &str, language: Language) -> Option<String> {
    let query = turn.calls_of(SearchShop::NAME).next()?.input["query"].as_str()?;
    // Look-ahead adds an earlier message to one that names no product, even if the subject has changed.
    let is_this_question = fold_words(query) == words;
    if is_this_question || has_any_phrase(words, FOLLOWS_UP) {
        let dishes: Vec<_> = found(turn, "products").filter_map(dish).take(MAX_PRODUCTS).collect();
        if let Some(prices) = menu::price_list(dishes.iter(), language) {
            return Some(prices);
        }
    }
    found(turn, "passages").find_map(|passage| {
        let text = passage["text"].as_str()?;
        let source = passage["heading"].as_str().or(passage["document"].as_str())?;
        let quoted = format!("{source}:\n{text}");
        (is_this_question || holds_most(&fold_words(&quoted), words)).then_some(quoted)
    })
}

/// Whether the folded `words` hold the code of a product that was found. A code can look like an order's number.
pub fn has_product_code(turn: &Turn, words: &str) -> bool {
    found(turn, "products").any(|product| {
        let of_variants = variants(product).filter_map(|(label, _)| name_and_code(label).1);
        let mut codes = of_variants.chain(product["code"].as_str());
        codes.any(|code| has_any_phrase(words, &[&fold_words(code)]))
    })
}

/// The result's `products` or `passages`.
fn found<'a>(turn: &'a Turn, list: &'static str) -> impl Iterator<Item = &'a Value> {
    let results = turn.calls_of(SearchShop::NAME).filter_map(|call| call.result.as_ref().ok());
    results.filter_map(move |result| result[list].as_array()).flatten()
}

fn dish(product: &Value) -> Option<Dish<'_>> {
    let variants = variants(product).map(|(label, terms)| {
        let (price, stock) = terms.split_once(", ").unwrap_or((terms, ""));
        Choice { name: name_and_code(label).0, price, sold_out: stock == "sold out" }
    });
    Some(Dish {
        name: product["name"].as_str()?,
        variants: variants.collect(),
        spellings: Vec::new(),
        options: Vec::new(),
    })
}

/// Each variant's label and its terms, such as `250.000đ, 3 left`. A product of one kind has no label.
fn variants(product: &Value) -> impl Iterator<Item = (&str, &str)> {
    let named = product["variants"].as_object().into_iter().flatten();
    let all = named.map(|(label, terms)| (label.as_str(), terms)).chain([("", &product["price"])]);
    all.filter_map(|(label, terms)| Some((label, terms.as_str()?)))
}

/// From `Đen / M [AT-DM]`.
fn name_and_code(label: &str) -> (&str, Option<&str>) {
    let split = label.strip_suffix(']').and_then(|label| label.rsplit_once(" ["));
    split.map_or((label, None), |(name, code)| (name, Some(code)))
}
