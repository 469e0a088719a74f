//! From items as they were asked for to an order's priced lines.

use super::pricing::{MAX_ITEMS, Pricing, one_line};
use crate::{
    catalogue::{Offer, spelling},
    domain::{Dong, Item, ProductId, Refusal},
};

/// An item as it was asked for, not yet checked against the catalogue.
#[derive(Clone, Default)]
pub struct UnpricedItem {
    /// A product's name or code.
    pub name: String,
    pub variant: Option<String>,
    pub options: Vec<String>,
    pub quantity: i64,
    pub note: Option<String>,
    /// Only staff name a price. With one, the item need not be on the menu.
    pub price: Option<Dong>,
    /// What this line cost before, which tells it from another line of the same item.
    pub old_price: Option<Dong>,
    /// The variant's id, if the line was priced before. It is used in preference to the names.
    pub id: Option<ProductId>,
}

impl From<&Item> for UnpricedItem {
    fn from(item: &Item) -> Self {
        let id = Some(ProductId(item.id().to_owned()));
        let Item { name, variant, options, quantity, note, price, .. } = item.clone();
        let quantity = quantity.into();
        Self { name, variant, options, quantity, note, price: None, old_price: Some(price), id }
    }
}

impl Pricing<'_> {
    /// Gives each item the catalogue's names and a price, or fails at the first that cannot be sold.
    ///
    /// Units that the order `had` keep their prices. Only the rest are sold anew, on a line of their own if the
    /// price has changed.
    pub fn items(&self, asked: Vec<UnpricedItem>, had: &[Item]) -> Result<Vec<Item>, Refusal> {
        if !(1..=MAX_ITEMS.max(had.len())).contains(&asked.len()) {
            return Err(Refusal::ItemCount);
        }
        let (mut unclaimed, mut lines) = (had.to_vec(), Vec::new());
        for item in asked {
            lines.extend(self.lines(item, &mut unclaimed)?);
        }
        Ok(lines)
    }

    /// As [`Self::items`], for items that were priced before.
    pub fn items_again(&self, items: &[Item], had: &[Item]) -> Result<Vec<Item>, Refusal> {
        self.items(items.iter().map(Into::into).collect(), had)
    }

    fn lines(&self, asked: UnpricedItem, unclaimed: &mut [Item]) -> Result<Vec<Item>, Refusal> {
        let (kind, note) = (self.kind_of(&asked, unclaimed)?, one_line(asked.note)?);
        let is_same_line = |item: &&mut Item| {
            item.is_same_kind(&kind) && asked.old_price.is_none_or(|price| price == item.price)
        };
        let mut earlier: Vec<_> = unclaimed.iter_mut().filter(is_same_line).collect();
        earlier.sort_by_key(|item| item.note != note);
        let most = self.max_quantity.max(earlier.iter().map(|item| item.quantity).sum());
        let quantity =
            u32::try_from(asked.quantity).ok().filter(|count| (1..=most).contains(count));
        let mut left = quantity.ok_or(Refusal::Quantity { most })?;
        let by = earlier.first().filter(|item| item.note == note).and_then(|item| item.by.clone());
        let line = Item { note, by, ..kind };

        let mut lines = Vec::<Item>::new();
        let mut add = |new: Item| match lines
            .iter_mut()
            .find(|it| it.price == new.price && it.is_same_kind(&new))
        {
            Some(line) => line.quantity += new.quantity,
            None => lines.push(new),
        };
        for item in earlier {
            let kept = left.min(item.quantity);
            if kept > 0 {
                add(Item {
                    quantity: kept,
                    price: asked.price.unwrap_or(item.price),
                    ..line.clone()
                });
                (left, item.quantity) = (left - kept, item.quantity - kept);
            }
        }
        if left > 0 {
            let rest = match asked.price {
                Some(price) => Item { price, ..line },
                // By name too, since the order's own line may have an id that the catalogue has since replaced.
                None => {
                    let (today, price) = self.listed(&line, Some(line.id()))?;
                    let price = price
                        .ok_or_else(|| Refusal::NoPrice { name: today.name_with_variant() })?;
                    Item { price, note: line.note, by: line.by, ..today }
                }
            };
            add(Item { quantity: left, ..rest });
        }
        Ok(lines)
    }

    /// The product, variant and options as the order or the catalogue names them. The order's own lines stay valid
    /// when the catalogue no longer has them.
    fn kind_of(&self, asked: &UnpricedItem, had: &[Item]) -> Result<Item, Refusal> {
        let typed = Item {
            name: one_line(Some(asked.name.clone()))?.unwrap_or_default(),
            variant: one_line(asked.variant.clone())?,
            options: asked
                .options
                .iter()
                .filter_map(|it| one_line(Some(it.clone())).transpose())
                .collect::<Result<_, _>>()?,
            ..Item::default()
        };
        let is_meant = |item: &&Item| match &asked.id {
            Some(id) => item.id() == id.0 && item.options == asked.options,
            None => item.full_name() == typed.full_name(),
        };
        if let Some(item) =
            had.iter().filter(is_meant).min_by_key(|it| Some(it.price) != asked.old_price)
        {
            return Ok(item.clone());
        }
        let refusal = match self.listed(&typed, asked.id.as_ref().map(|id| &*id.0)) {
            Ok((kind, _)) => return Ok(kind),
            Err(refusal) => refusal,
        };
        // The order may know a product by a name that it has since lost.
        let renamed = spelling::called(had.iter(), &typed.name, |item| [&item.name]).pop();
        if let Some(offer) = renamed.and_then(|item| self.profile.catalogue.offer(item.id()))
            && matches!(refusal, Refusal::NotOnMenu { .. })
        {
            return Ok(self.listed(&Item { name: offer.product.name.clone(), ..typed }, None)?.0);
        }
        let is_unlisted = matches!(
            refusal,
            Refusal::NotOnMenu { .. } | Refusal::SeveralOnMenu { .. } | Refusal::ProductsUnread
        );
        match spelling::called(had.iter(), &typed.full_name(), |item| [item.full_name()])[..] {
            [item, ..] => Ok(item.clone()),
            [] if typed.name.is_empty() => Err(Refusal::ItemCount),
            [] if is_unlisted && asked.price.is_some() => Ok(typed),
            [] => Err(refusal),
        }
    }

    /// The item as the catalogue has it today, and the price of one unit with its options, unless staff must name that.
    fn listed(&self, typed: &Item, id: Option<&str>) -> Result<(Item, Option<Dong>), Refusal> {
        let catalogue = &self.profile.catalogue;
        let Offer { product, variant } = match id.and_then(|id| catalogue.offer(id)) {
            Some(offer) => offer,
            None => catalogue.offer_called(&typed.name, typed.variant.as_deref())?,
        };
        let choices = catalogue.options.choose(product, &typed.options)?;
        let extra = choices.iter().map(|choice| choice.price).sum();
        let item = Item {
            name: product.name.clone(),
            id: Some(variant.id.clone()).filter(|id| id.0 != product.name),
            shared_stock: variant.shared_stock.clone(),
            variant: Some(variant.name.clone()).filter(|name| !name.is_empty()),
            options: choices.iter().map(|choice| choice.label.clone()).collect(),
            ..Item::default()
        };
        Ok((item, variant.price.map(|price| price + extra)))
    }
}
