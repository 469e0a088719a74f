//! One entry of KiotViet's list of products: a product, or one variant or unit of it.

use serde::Deserialize;

use crate::{
    catalogue::{Picture, Stock},
    domain::{Dong, text::fold_words},
};

const COMBO: u8 = 1;
const SERVICE: u8 = 3;

/// It has no field for a cost price, so none is kept. KiotViet leaves out what is empty, or sends null.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub id: i64,
    pub code: String,
    pub name: String,
    pub category_name: Option<String>,
    /// May hold HTML.
    pub description: Option<String>,
    pub unit: Option<String>,
    /// The first variant of the same product.
    pub master_product_id: Option<i64>,
    /// The same variant in its base unit.
    pub master_unit_id: Option<i64>,
    attributes: Option<Vec<Attribute>>,
    #[serde(rename = "type")]
    kind: Option<u8>,
    allows_sale: Option<bool>,
    is_active: Option<bool>,
    base_price: Option<f64>,
    images: Option<Vec<Image>>,
    inventories: Option<Vec<Inventory>>,
}

#[derive(Deserialize)]
pub struct Attribute {
    #[serde(rename = "attributeName")]
    pub name: Option<String>,
    #[serde(rename = "attributeValue")]
    pub value: Option<String>,
}

/// An item's stock at one branch.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    branch_id: Option<i64>,
    pub branch_name: Option<String>,
    on_hand: Option<f64>,
    /// Promised to customers' orders.
    reserved: Option<f64>,
}

/// KiotViet documents both forms.
#[derive(Deserialize)]
#[serde(untagged)]
enum Image {
    Address(Option<String>),
    Object {
        #[serde(alias = "Image")]
        image: Option<String>,
    },
}

impl Item {
    pub fn is_on_sale(&self) -> bool {
        self.allows_sale != Some(false) && self.is_active != Some(false)
    }

    pub fn attributes(&self) -> &[Attribute] {
        self.attributes.as_deref().unwrap_or_default()
    }

    pub fn inventories(&self) -> &[Inventory] {
        self.inventories.as_deref().unwrap_or_default()
    }

    /// `None` for a price of 0, which means "ask staff".
    pub fn price(&self) -> Option<Dong> {
        self.base_price.map(f64::round).filter(|&price| price > 0.0).map(|price| Dong(price as u64))
    }

    /// The whole units that are free to sell at a branch, or at all of them.
    pub fn stock(&self, branch_id: Option<i64>) -> Stock {
        if matches!(self.kind, Some(COMBO | SERVICE)) {
            return Stock::Uncounted;
        }
        let counted =
            self.inventories().iter().filter(|it| branch_id.is_none() || it.branch_id == branch_id);
        let free: f64 =
            counted.map(|it| it.on_hand.unwrap_or(0.0) - it.reserved.unwrap_or(0.0)).sum();
        // Counts have three decimals, and binary fractions must not turn 2.3 - 0.3 into 1.
        Stock::Counted((free + 1e-6).max(0.0) as u32)
    }

    /// The first picture that has a web address. Any other text would name a file on this machine.
    pub fn picture(&self) -> Option<Picture> {
        self.images.iter().flatten().find_map(|image| {
            let (Image::Address(address) | Image::Object { image: address }) = image;
            let picture = Picture::try_from(address.as_deref()?.trim().to_owned()).ok();
            picture.filter(|picture| matches!(picture, Picture::Url(_)))
        })
    }
}

impl Inventory {
    /// Its branch's id, if the branch has this name or id.
    pub fn branch_called(&self, name_or_id: &str) -> Option<i64> {
        let is_named =
            self.branch_name.as_deref().is_some_and(|it| fold_words(it) == fold_words(name_or_id));
        self.branch_id.filter(|id| is_named || name_or_id.trim().parse() == Ok(*id))
    }
}
