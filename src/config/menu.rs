//! The shop file's `[menu]` and `[options]`.

use std::{collections::HashSet, fmt, marker::PhantomData};

use indexmap::IndexMap;
use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, Visitor, value::MapAccessDeserializer},
};

use super::price::{Price, PriceVisitor};
use crate::{
    catalogue::{Choice, OptionGroup, Picture, Product, Stock, Variant},
    domain::{ProductId, text::shorten},
};

pub type Menu = IndexMap<String, PriceOr<MenuEntry>>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MenuEntry {
    price: Option<Price>,
    stock: Option<u32>,
    variants: IndexMap<String, PriceOr<VariantEntry>>,
    options: Vec<String>,
    also: Vec<String>,
    /// Its id too, so that its stock and switches outlast a new name.
    code: Option<String>,
    picture: Option<Picture>,
    description: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct VariantEntry {
    price: Option<Price>,
    stock: Option<u32>,
    code: Option<String>,
    picture: Option<Picture>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptionsEntry {
    choices: IndexMap<String, Price>,
    #[serde(default)]
    least: usize,
    most: Option<usize>,
}

/// The products of a menu, or what is wrong with it.
pub fn products(menu: Menu, groups: &[OptionGroup]) -> Result<Vec<Product>, String> {
    let mut ids = HashSet::new();
    let product = |(name, entry): (String, PriceOr<MenuEntry>)| {
        let entry = entry.or_else(|price| MenuEntry { price: Some(price), ..MenuEntry::default() });
        let product = entry.product(&name, groups).and_then(|product| {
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
    fn product(self, name: &str, groups: &[OptionGroup]) -> Result<Product, String> {
        let Self { price, stock, variants, mut options, also, code, picture, description } = self;
        if let Some(unknown) = options.iter().find(|name| groups.iter().all(|it| it.name != **name))
        {
            return Err(format!(
                "has the options {unknown:?}, but there is no [options.{unknown}]"
            ));
        } else if stock.is_some() && !variants.is_empty() {
            return Err(
                "has variants, so give each its own stock: M = { price = 30000, stock = 5 }".into(),
            );
        }
        options.dedup();
        let id = ProductId(code.clone().unwrap_or_else(|| name.to_owned()));
        let mut entries: Vec<_> = variants
            .into_iter()
            .map(|(name, entry)| (name, entry.or_else(VariantEntry::at)))
            .collect();
        if entries.is_empty() {
            entries.push((String::new(), VariantEntry { stock, ..VariantEntry::default() }));
        }
        let variant = |(name, entry): (String, VariantEntry)| {
            let price = entry.price.or(price).ok_or_else(|| format!("has no price {name}"));
            Ok::<_, String>(Variant {
                id: entry.code.clone().map_or_else(|| id.of_variant(&name), ProductId),
                price: Some(price.map_err(|mistake| mistake.trim_end().to_owned())?.0),
                stock: entry.stock.map_or(Stock::Uncounted, Stock::Counted),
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
    fn at(price: Price) -> Self {
        Self { price: Some(price), ..Self::default() }
    }
}

/// A bare price, or a table. An untagged enum would hide what is wrong with either.
#[derive(Clone, Debug)]
pub enum PriceOr<T> {
    Price(Price),
    Table(T),
}

impl<T> PriceOr<T> {
    fn or_else(self, from_price: impl FnOnce(Price) -> T) -> T {
        match self {
            Self::Price(price) => from_price(price),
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
