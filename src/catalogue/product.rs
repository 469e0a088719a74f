//! What a shop sells, whichever source it comes from.

use serde::{Deserialize, Serialize};

use super::Picture;
use crate::domain::{Dong, ProductId};

/// An upload is stored in this form, so a field is only ever added, with a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Product {
    pub id: ProductId,
    pub name: String,
    /// Other names that customers use.
    pub also: Vec<String>,
    /// The code of the product as a whole, if its source has one beside those of its variants.
    pub code: Option<String>,
    pub category: Option<String>,
    /// Plain text, of at most [`Product::MAX_DESCRIPTION_CHARS`].
    pub description: Option<String>,
    pub picture: Option<Picture>,
    /// At least one. A product that comes in one kind has one without a name, and with the product's id.
    pub variants: Vec<Variant>,
    /// The names of its option groups, which the shop file defines.
    pub options: Vec<String>,
}

/// One size or colour of a product: the thing that has a price and a stock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variant {
    pub id: ProductId,
    /// Its values, as in `Đen / M`.
    pub name: String,
    /// Its SKU.
    pub code: Option<String>,
    /// `None` if only staff can name it.
    pub price: Option<Dong>,
    pub stock: Stock,
    /// When the owner typed that count. With a new time it replaces ours, even if it is the same number as before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted_at: Option<String>,
    /// Set if its source has one count for it and other variants. That count is kept under this id.
    pub shared_stock: Option<ProductId>,
    pub picture: Option<Picture>,
}

/// What a variant's source says of its stock. The count that is left after the bot's sales is in Redis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stock {
    #[default]
    Uncounted,
    Counted(u32),
    /// Sold out, without a count.
    Out,
    /// Its cell makes no sense, so it is not sold.
    Unreadable,
}

impl Stock {
    pub fn count(self) -> Option<u32> {
        if let Self::Counted(count) = self { Some(count) } else { None }
    }

    /// Whether the source itself has none to sell.
    pub fn is_sold_out(self) -> bool {
        matches!(self, Self::Out | Self::Unreadable | Self::Counted(0))
    }
}

impl Variant {
    /// What its stock is counted under.
    pub fn stock_id(&self) -> &ProductId {
        self.shared_stock.as_ref().unwrap_or(&self.id)
    }
}

impl Product {
    pub const MAX_DESCRIPTION_CHARS: usize = 300;

    pub fn offers(&self) -> impl ExactSizeIterator<Item = Offer<'_>> + Clone {
        self.variants.iter().map(|variant| Offer { product: self, variant })
    }

    /// The names of its variants. A product that comes in one kind has none.
    pub fn variant_names(&self) -> impl Iterator<Item = &str> {
        self.variants.iter().map(|variant| &*variant.name).filter(|name| !name.is_empty())
    }

    /// Its own id and those of its variants, each once.
    pub fn ids(&self) -> impl Iterator<Item = &ProductId> {
        let of_variants = self.variants.iter().map(|variant| &variant.id);
        [&self.id].into_iter().chain(of_variants.filter(|&id| *id != self.id))
    }

    /// Its own code, or that of its only variant.
    pub fn whole_code(&self) -> Option<&str> {
        let of_only_variant = if let [only] = &self.variants[..] { &only.code } else { &None };
        self.code.as_deref().or(of_only_variant.as_deref())
    }

    /// Its name, with a code that tells it from another of the same name, if it has one.
    pub fn name_and_code(&self) -> String {
        let code = self.whole_code().or_else(|| self.variants.first()?.code.as_deref());
        code.map_or(self.name.clone(), |code| format!("{} [{code}]", self.name))
    }

    /// Its one price, or its least and its most. Empty if only staff can name them.
    pub fn price_range(&self) -> String {
        let prices = self.variants.iter().filter_map(|variant| variant.price);
        match prices.clone().min().zip(prices.max()) {
            Some((least, most)) if least < most => format!("{least} – {most}"),
            Some((price, _)) => price.to_string(),
            None => String::new(),
        }
    }

    /// Its own picture, or else the first that a variant has.
    pub fn main_picture(&self) -> Option<&Picture> {
        self.picture.as_ref().or_else(|| self.variants.iter().find_map(|it| it.picture.as_ref()))
    }

    pub(super) fn offer(&self, place: usize) -> Offer<'_> {
        Offer { product: self, variant: &self.variants[place] }
    }
}

/// A variant with its product.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub product: &'a Product,
    pub variant: &'a Variant,
}

impl Offer<'_> {
    /// As in `trà sữa L`.
    pub fn name(&self) -> String {
        format!("{} {}", self.product.name, self.variant.name).trim_end().to_owned()
    }

    /// The price as the model is told it.
    pub fn price_words(&self) -> String {
        self.variant.price.map_or("ask staff for the price".to_owned(), |price| price.to_string())
    }

    /// The price and the SKU, shown beside a suggestion in staff's order form.
    pub fn price_and_code(&self) -> String {
        let parts = self
            .variant
            .price
            .map(|price| price.to_string())
            .into_iter()
            .chain(self.variant.code.clone());
        parts.collect::<Vec<_>>().join(" · ")
    }

    pub fn is_counted(&self) -> bool {
        matches!(self.variant.stock, Stock::Counted(_))
    }
}
