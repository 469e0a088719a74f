//! One entry of KiotViet's list of products: a product, or one variant or unit of it.

use serde::Deserialize;

use crate::domain::text::fold_words;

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
#[serde(rename_all = "camelCase")]
struct Attribute {
    attribute_name: Option<String>,
    attribute_value: Option<String>,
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

    /// As in `MÀU:Đen|SIZE:M`.
    pub fn attributes(&self) -> String {
        let pairs = self.attributes.iter().flatten().filter_map(|it| {
            let name = it.attribute_name.as_deref().unwrap_or_default();
            Some(format!("{name}:{}", it.attribute_value.as_ref()?))
        });
        pairs.collect::<Vec<_>>().join("|")
    }

    pub fn inventories(&self) -> &[Inventory] {
        self.inventories.as_deref().unwrap_or_default()
    }

    /// In whole đồng, and 0 if it has none.
    pub fn price(&self) -> u64 {
        self.base_price.unwrap_or_default().round() as u64
    }

    /// The whole units that are free to sell at a branch, or at all of them. `None` if it is not counted.
    pub fn stock(&self, branch_id: Option<i64>) -> Option<u32> {
        if matches!(self.kind, Some(COMBO | SERVICE)) {
            return None;
        }
        let counted =
            self.inventories().iter().filter(|it| branch_id.is_none() || it.branch_id == branch_id);
        let free: f64 =
            counted.map(|it| it.on_hand.unwrap_or(0.0) - it.reserved.unwrap_or(0.0)).sum();
        // Counts have three decimals, and binary fractions must not turn 2.3 - 0.3 into 1.
        Some((free + 1e-6).max(0.0) as u32)
    }

    /// The first picture that has a web address.
    pub fn picture(&self) -> Option<&str> {
        self.images.iter().flatten().find_map(|image| {
            let (Image::Address(address) | Image::Object { image: address }) = image;
            address.as_deref().filter(|address| address.starts_with("http"))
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
