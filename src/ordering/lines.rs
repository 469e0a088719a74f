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
    /// Of a line that was priced before. It prevails over the names.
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
        let mut add = |quantity, price| match lines.iter_mut().find(|line| line.price == price) {
            Some(line) => line.quantity += quantity,
            None => lines.push(Item { quantity, price, ..line.clone() }),
        };
        for item in earlier {
            let kept = left.min(item.quantity);
            if kept > 0 {
                add(kept, asked.price.unwrap_or(item.price));
                (left, item.quantity) = (left - kept, item.quantity - kept);
            }
        }
        if left > 0 {
            add(left, asked.price.map_or_else(|| self.price_of(&line), Ok)?);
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
        let refusal = match self.listed_kind(&typed, asked.id.as_ref()) {
            Ok(kind) => return Ok(kind),
            Err(refusal) => refusal,
        };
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

    fn listed_kind(&self, typed: &Item, id: Option<&ProductId>) -> Result<Item, Refusal> {
        let catalogue = &self.profile.catalogue;
        let Offer { product, variant } = match id.and_then(|id| catalogue.offer(&id.0)) {
            Some(offer) => offer,
            None => catalogue.offer_called(&typed.name, typed.variant.as_deref())?,
        };
        let choices = catalogue.options.choose(product, &typed.options)?;
        Ok(Item {
            name: product.name.clone(),
            id: Some(variant.id.clone()).filter(|id| id.0 != product.name),
            shared_stock: variant.shared_stock.clone(),
            variant: Some(variant.name.clone()).filter(|name| !name.is_empty()),
            options: choices.iter().map(|choice| choice.label.clone()).collect(),
            ..Item::default()
        })
    }

    /// Today's price of one unit, with its options.
    fn price_of(&self, line: &Item) -> Result<Dong, Refusal> {
        let catalogue = &self.profile.catalogue;
        let offer = catalogue.offer(line.id()).ok_or_else(|| catalogue.not_found(&line.name))?;
        let price = offer.variant.price.ok_or_else(|| Refusal::NoPrice { name: offer.name() })?;
        let choices = catalogue.options.choose(offer.product, &line.options)?;
        Ok(price + choices.iter().map(|choice| choice.price).sum())
    }
}
