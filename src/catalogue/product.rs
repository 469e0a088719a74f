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
}

impl Product {
    pub const MAX_DESCRIPTION_CHARS: usize = 300;
}
