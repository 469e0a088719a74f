use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Capabilities, Context, Label, PlannedCall, Tool, ToolOutput};
use crate::{
    catalogue::{Offer, Passage, Product, SearchResults},
    domain::{
        audit::SEARCH_SHOP,
        text::{fold_words, has_any_phrase, shorten},
    },
    ordering::Availability,
};

/// Of one product, and of all together. They keep a result to a few thousand characters.
const MAX_VARIANTS: usize = 24;
const MAX_VARIANTS_IN_ALL: usize = 60;
/// A long message is searched by its start.
const MAX_QUERY_CHARS: usize = 400;

pub struct SearchShop;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// A code, a name or a few words, in the shop's language, with any size or colour
    query: String,
}

impl SearchShop {
    pub fn call(words: &str) -> PlannedCall {
        PlannedCall::of::<Self>(&Input { query: Self::query(words) })
    }

    /// The part of a message that is searched.
    pub fn query(words: &str) -> String {
        shorten(words, MAX_QUERY_CHARS)
    }
}

impl Tool for SearchShop {
    const NAME: &'static str = SEARCH_SHOP;
    const LABEL: Label = Label { vi: "Tìm sản phẩm, tài liệu", en: "Search the shop" };
    const DESCRIPTION: &'static str = "Finds the shop's products, with today's prices and stock, and passages of its \
        documents, such as its returns policy or size chart. Call it for what neither the shop's information nor this \
        turn's results answer. It gives the best few, which may not be what was asked for, and never the whole range.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.has_search
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let catalogue = &context.profile.catalogue;
        let SearchResults { products, passages } = catalogue.search(&input.query);
        let note = match (catalogue.lacks_imports, products.is_empty() && passages.is_empty()) {
            (true, _) => Some(
                "Most products cannot be checked just now. Call staff about any that is not here.",
            ),
            (_, true) => Some(
                "Nothing was found. Try other words once, or ask the customer for its name or code.",
            ),
            _ => None,
        };
        let (words, mut room) = (fold_words(&Self::query(&input.query)), MAX_VARIANTS_IN_ALL);
        let shown = products.iter().map(|product| {
            let offers = likeliest(product, &words, room.clamp(1, MAX_VARIANTS));
            room = room.saturating_sub(offers.len());
            offers
        });
        let shown: Vec<_> = shown.collect();
        let stock = context.availability(shown.concat()).await?;
        let products =
            products.iter().zip(&shown).map(|(it, offers)| FoundProduct::new(it, offers, &stock));
        Ok(ToolOutput::json(&Found { products: products.collect(), passages, note }))
    }
}

#[derive(Serialize)]
struct Found<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    products: Vec<FoundProduct<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passages: Vec<&'a Passage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

#[derive(Serialize)]
struct FoundProduct<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    /// With its stock, for a product that comes in one kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<String>,
    /// Otherwise each variant's.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    variants: IndexMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variants_not_shown: Option<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    options: &'a [String],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_picture: bool,
}

impl<'a> FoundProduct<'a> {
    fn new(product: &'a Product, shown: &[Offer<'a>], stock: &Availability) -> Self {
        let terms = |offer: &Offer| match stock.left(*offer) {
            Some(0) => format!("{}, sold out", offer.price_words()),
            Some(left) => format!("{}, {left} left", offer.price_words()),
            None => offer.price_words(),
        };
        let name = |Offer { variant, .. }: &Offer| match &variant.code {
            Some(code) => format!("{} [{code}]", variant.name),
            None => variant.name.clone(),
        };
        let (named, only): (Vec<_>, Vec<_>) =
            shown.iter().partition(|it| !it.variant.name.is_empty());
        Self {
            name: &product.name,
            code: product.whole_code(),
            description: product.description.as_deref(),
            price: only.first().map(terms),
            variants: named.iter().map(|offer| (name(offer), terms(offer))).collect(),
            variants_not_shown: Some(product.variants.len() - shown.len())
                .filter(|&count| count > 0),
            options: &product.options,
            has_picture: product.main_picture().is_some(),
        }
    }
}

/// At most `most` variants. If some must be left out, those whose name or code is among the folded `words` come first.
fn likeliest<'a>(product: &'a Product, words: &str, most: usize) -> Vec<Offer<'a>> {
    let mut offers: Vec<_> = product.offers().collect();
    if offers.len() > most {
        offers.sort_by_cached_key(|Offer { variant, .. }| {
            let (name, code) = (fold_words(&variant.name), variant.code.as_deref().map(fold_words));
            let is_said = |phrase: &&str| !phrase.is_empty() && has_any_phrase(words, &[phrase]);
            std::cmp::Reverse((
                code.as_deref().filter(is_said).is_some(),
                name.split(' ').filter(is_said).count(),
            ))
        });
        offers.truncate(most);
    }
    offers
}
