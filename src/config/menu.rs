//! The shop file's `[menu]` and `[options]`.

use std::{collections::HashSet, fmt, marker::PhantomData};

use indexmap::IndexMap;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error, MapAccess, Visitor, value::MapAccessDeserializer},
};

use super::price::{Price, PriceVisitor};
use crate::{
    catalogue::{Choice, OptionGroup, Picture, Product, Stock, Variant},
    domain::{ProductId, text::shorten},
};

pub type Menu = IndexMap<String, PriceOr<MenuEntry>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MenuEntry {
    pub price: Option<Price>,
    pub stock: Option<u32>,
    pub counted_at: Option<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub variants: IndexMap<String, PriceOr<VariantEntry>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    pub code: Option<String>,
    /// What its stock, switches and orders know it by, where that is no longer its code or its name.
    pub id: Option<ProductId>,
    pub picture: Option<Picture>,
    pub description: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VariantEntry {
    pub price: Option<Price>,
    pub stock: Option<u32>,
    pub counted_at: Option<String>,
    pub code: Option<String>,
    pub id: Option<ProductId>,
    pub picture: Option<Picture>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptionsEntry {
    pub choices: IndexMap<String, Price>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub least: usize,
    pub most: Option<usize>,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

/// The products of a menu, or what is wrong with it.
pub fn products(menu: Menu, groups: &[OptionGroup]) -> Result<Vec<Product>, String> {
    let mut ids = HashSet::new();
    let product = |(name, entry): (String, PriceOr<MenuEntry>)| {
        let product = entry.into_table().product(&name, groups).and_then(|product| {
            let repeated = product.ids().find(|&id| !ids.insert(id.clone())).cloned();
            repeated.map_or(Ok(product), |id| Err(format!("repeats the code or name {:?}", id.0)))
        });
        product.map_err(|mistake| format!("the menu item {name:?} {mistake}"))
    };
    menu.into_iter().map(product).collect()
}

pub fn option_groups(entries: IndexMap<String, OptionsEntry>) -> Result<Vec<OptionGroup>, String> {
    let group = |(name, OptionsEntry { choices, least, most })| {
        if choices.is_empty() {
            return Err(format!("[options.{name}] has no choices"));
        } else if let Some(choice) =
            choices.keys().find(|choice| choice.contains(',') || choice.contains(" + "))
        {
            return Err(format!(
                "the option {choice:?} has a comma or a plus, which is what separates options in an order"
            ));
        } else if most.is_some_and(|most| most < least.max(1)) {
            return Err(format!("in [options.{name}], most must be at least {}", least.max(1)));
        }
        let choices = choices.into_iter().map(|(name, price)| Choice::new(name, price.0)).collect();
        Ok(OptionGroup { name, choices, least, most })
    };
    entries.into_iter().map(group).collect()
}

impl MenuEntry {
    /// From its value in a profile that has been checked.
    pub fn of_written(value: &toml::Value) -> Self {
        PriceOr::<Self>::deserialize(value.clone()).map(PriceOr::into_table).unwrap_or_default()
    }

    pub fn id(&self, name: &str) -> ProductId {
        let natural = || ProductId(self.code.as_deref().unwrap_or(name).to_owned());
        self.id.clone().unwrap_or_else(natural)
    }

    /// Each variant with its own price. An item that has none gives one without a name.
    pub fn all_variants(&self) -> Vec<(String, VariantEntry)> {
        if self.variants.is_empty() {
            let (price, stock, counted_at) = (self.price, self.stock, self.counted_at.clone());
            let only = VariantEntry { price, stock, counted_at, ..VariantEntry::default() };
            return vec![(String::new(), only)];
        }
        let priced = |(name, entry): (&String, &PriceOr<VariantEntry>)| {
            let entry = entry.clone().into_table();
            (name.clone(), VariantEntry { price: entry.price.or(self.price), ..entry })
        };
        self.variants.iter().map(priced).collect()
    }

    fn product(self, name: &str, groups: &[OptionGroup]) -> Result<Product, String> {
        let is_unknown = |name: &&String| groups.iter().all(|it| it.name != **name);
        if let Some(unknown) = self.options.iter().find(is_unknown) {
            return Err(format!(
                "has the options {unknown:?}, but there is no [options.{unknown}]"
            ));
        } else if self.stock.is_some() && !self.variants.is_empty() {
            return Err(
                "has variants, so give each its own stock: M = { price = 30000, stock = 5 }".into(),
            );
        }
        let (id, entries) = (self.id(name), self.all_variants());
        let Self { mut options, also, code, picture, description, .. } = self;
        options.dedup();
        let variant = |(name, entry): (String, VariantEntry)| {
            let price = entry.price.ok_or_else(|| format!("has no price {name}"));
            Ok::<_, String>(Variant {
                id: entry.id(&id, &name),
                price: Some(price.map_err(|mistake| mistake.trim_end().to_owned())?.0),
                stock: entry.stock.map_or(Stock::Uncounted, Stock::Counted),
                counted_at: entry.counted_at,
                shared_stock: None,
                code: entry.code,
                picture: entry.picture,
                name,
            })
        };
        Ok(Product {
            variants: entries.into_iter().map(variant).collect::<Result<_, _>>()?,
            name: name.to_owned(),
            description: description.map(|text| shorten(&text, Product::MAX_DESCRIPTION_CHARS)),
            category: None,
            id,
            also,
            code,
            picture,
            options,
        })
    }
}

impl VariantEntry {
    pub fn id(&self, product: &ProductId, name: &str) -> ProductId {
        let natural = || self.code.clone().map_or_else(|| product.of_variant(name), ProductId);
        self.id.clone().unwrap_or_else(natural)
    }
}

impl From<Price> for MenuEntry {
    fn from(price: Price) -> Self {
        Self { price: Some(price), ..Self::default() }
    }
}

impl From<Price> for VariantEntry {
    fn from(price: Price) -> Self {
        Self { price: Some(price), ..Self::default() }
    }
}

/// A bare price, or a table. Reading it as an untagged enum would hide what is wrong with either.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum PriceOr<T> {
    Price(Price),
    Table(T),
}

impl<T: From<Price> + PartialEq> PriceOr<T> {
    /// The bare `price`, if the table says no more than that.
    pub fn shortest(price: Option<Price>, table: T) -> Self {
        price.filter(|&price| table == price.into()).map_or(Self::Table(table), Self::Price)
    }

    pub fn into_table(self) -> T {
        match self {
            Self::Price(price) => price.into(),
            Self::Table(table) => table,
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for PriceOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PriceOrVisitor(PhantomData))
    }
}

struct PriceOrVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for PriceOrVisitor<T> {
    type Value = PriceOr<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a price such as 25000, or a table such as { price = 25000, stock = 10 }")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        PriceVisitor.visit_i64(number).map(PriceOr::Price)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        PriceVisitor.visit_f64(number).map(PriceOr::Price)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        PriceVisitor.visit_str(text).map(PriceOr::Price)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(PriceOr::Table)
    }
}
