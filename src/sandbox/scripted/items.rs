//! Reading an order's items: each one's quantity, dish, variant, options and note.

use serde::Serialize;

use super::menu::{Choice, Dish};
use crate::domain::text::fold_words;

const BETWEEN_ITEMS: &[&str] = &["and", "va"];
/// These may stand between a quantity and its item. The empty one is "×", folded.
const UNITS: &[&str] = &["", "x", "ly"];
/// These may stand before a variant or an option. The empty one is "+", folded.
const BEFORE_A_CHOICE: &[&str] = &["", "with", "and", "in", "voi", "va", "them", "topping"];
const SIZE: &[&str] = &["size", "sz"];
const NEGATIONS: &[&str] = &["no", "without", "khong", "ko"];
/// These may stand around a variant that is a whole answer.
const POLITE: &[&str] = &["please", "thanks", "da", "cho", "minh", "lay", "nhe", "nha", "a"];

/// An item in the input of the ordering tools.
#[derive(Clone, Default, Serialize)]
pub struct ItemInput {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<String>,
    quantity: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// `None` unless every item can be read, so that none is left out unnoticed.
pub fn all_in(text: &str, menu: &[Dish]) -> Option<Vec<ItemInput>> {
    let words: Vec<_> = text.split_whitespace().collect();
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, word) in words.iter().enumerate() {
        let joins_options =
            || menu.iter().any(|dish| leading_choice(&words[at + 1..], &dish.options).is_some());
        if is_one_of(word, BETWEEN_ITEMS) && !joins_options() {
            pieces.push(&words[start..at]);
            start = at + 1;
        }
    }
    pieces.push(&words[start..]);
    pieces.iter().map(|piece| one_in(&piece.join(" "), menu)).collect()
}

/// The first quantity, the dish after it, and then its variant, options and note in any order.
pub fn one_in(text: &str, menu: &[Dish]) -> Option<ItemInput> {
    let mut words = text.split_whitespace();
    let quantity = words.find_map(quantity)?;
    let words: Vec<_> = words.skip_while(|word| is_one_of(word, UNITS)).collect();
    let (dish, rest) = leading(&words, |name| menu.iter().find(|dish| dish.is_called(name)))?;
    let item = ItemInput { quantity, ..with_choices(dish, rest) };
    let hides_an_item = item.note.as_ref().is_some_and(|note| one_in(note, menu).is_some());
    (!hides_an_item).then_some(item)
}

/// The variant that a message such as "size L nhé" names, if it says nothing else.
pub fn only_a_variant<'a>(message: &str, menu: &[Dish<'a>]) -> Option<&'a str> {
    let is_padding = |word: &&str| is_one_of(word, POLITE) || is_one_of(word, SIZE);
    let words: Vec<_> = message.split_whitespace().filter(|word| !is_padding(word)).collect();
    let mut named = menu.iter().filter_map(|dish| leading_choice(&words, &dish.variants));
    named.find(|(_, rest)| rest.is_empty()).map(|(variant, _)| variant)
}

/// Gives `variant` to the first item that still needs one. `None` if none does.
pub fn give_variant(items: &mut [ItemInput], variant: &str, menu: &[Dish]) -> Option<()> {
    let needs_one = |item: &&mut ItemInput| {
        let chosen = item.variant.as_deref().unwrap_or_default();
        let dish = menu.iter().find(|dish| dish.name == item.name);
        dish.is_some_and(|dish| dish.variants.iter().all(|variant| variant.name != chosen))
    };
    items.iter_mut().find(needs_one)?.variant = Some(variant.to_owned());
    Some(())
}

/// Takes the dish's variant and options out of `words`. What is left is the note.
fn with_choices<'w>(dish: &Dish, mut words: &'w [&'w str]) -> ItemInput {
    let mut item = ItemInput { name: dish.name.to_owned(), ..ItemInput::default() };
    let mut note: Vec<&str> = Vec::new();
    while let [word, rest @ ..] = words {
        let next = &words[words.iter().take_while(|it| is_one_of(it, BEFORE_A_CHOICE)).count()..];
        let previous = note.iter().rfind(|word| !is_one_of(word, BEFORE_A_CHOICE));
        let is_refused = previous.is_some_and(|word| is_one_of(word, NEGATIONS));
        if !is_refused && let Some((option, rest)) = leading_choice(next, &dish.options) {
            item.options.push(option.to_owned());
            words = rest;
        } else if item.variant.is_none()
            && let Some((variant, rest)) = leading_variant(next, dish)
        {
            item.variant = Some(variant);
            words = rest;
        } else {
            note.push(word);
            words = rest;
        }
    }
    let note = note.join(" ").trim_matches(['(', ')']).to_owned();
    ItemInput { note: Some(note).filter(|note| !note.is_empty()), ..item }
}

/// A size that the dish lacks is passed on, so that the tool refuses it and it does not become a note.
fn leading_variant<'w>(words: &'w [&'w str], dish: &Dish) -> Option<(String, &'w [&'w str])> {
    let (variant, rest) = match words {
        [first, size, rest @ ..] if is_one_of(first, SIZE) => {
            leading_choice(&words[1..], &dish.variants).unwrap_or((size, rest))
        }
        _ => leading_choice(words, &dish.variants)?,
    };
    Some((variant.to_owned(), rest))
}

fn leading_choice<'a, 'w>(
    words: &'w [&'w str],
    choices: &[Choice<'a>],
) -> Option<(&'a str, &'w [&'w str])> {
    leading(words, |said| {
        let mut names = choices.iter().map(|choice| choice.name);
        names.find(|name| !name.is_empty() && fold_words(name) == said)
    })
}

/// What `find` knows by the longest start of `words`, folded, and the words after that.
fn leading<'w, T>(
    words: &'w [&'w str],
    find: impl Fn(&str) -> Option<T>,
) -> Option<(T, &'w [&'w str])> {
    /// No name is longer. It keeps a long message from costing the cube of its length.
    const MAX_NAME_WORDS: usize = 20;
    (1..=words.len().min(MAX_NAME_WORDS))
        .rev()
        .find_map(|length| Some((find(&fold_words(&words[..length].join(" ")))?, &words[length..])))
}

fn quantity(word: &str) -> Option<u16> {
    if is_one_of(word, &["a", "an"]) { Some(1) } else { word.parse().ok() }
}

fn is_one_of(word: &str, folded: &[&str]) -> bool {
    folded.contains(&&*fold_words(word))
}
