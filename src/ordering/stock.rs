//! What can be sold now: staff's sold-out switches, and the counts that orders have left.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;

use crate::{
    catalogue::{Catalogue, Offer, Stock},
    domain::{Item, ProductId, Refusal, StaffSettings},
    store::{Store, StoreError},
};

/// The stock of some variants, as it was read.
pub struct Availability<'a> {
    catalogue: &'a Catalogue,
    switched_off: &'a BTreeSet<String>,
    counts: HashMap<ProductId, i64>,
}

/// There is less of a variant or an option than an order needs.
pub struct Shortage {
    pub name: String,
    pub left: u32,
}

/// The key of an option's sold-out switch. A product's switch has the product's id as its key.
pub fn option_switch(label: &str) -> String {
    format!("+ {label}")
}

impl<'a> Availability<'a> {
    /// Reads the stock of the `offers`. Redis is not asked if none of them is counted.
    pub async fn of(
        offers: impl IntoIterator<Item = Offer<'_>>,
        catalogue: &'a Catalogue,
        settings: &'a StaffSettings,
        store: &Store,
    ) -> Result<Self, StoreError> {
        let counted = offers.into_iter().filter(|offer| offer.is_counted());
        let ids: Vec<_> = counted.map(|offer| offer.variant.stock_id()).collect();
        Ok(Self { catalogue, switched_off: &settings.sold_out, counts: store.stock(&ids).await? })
    }

    pub async fn of_items(
        items: &[Item],
        catalogue: &'a Catalogue,
        settings: &'a StaffSettings,
        store: &Store,
    ) -> Result<Self, StoreError> {
        let offers: Vec<_> = items.iter().filter_map(|item| catalogue.offer(item.id())).collect();
        Self::of(offers, catalogue, settings, store).await
    }

    /// How many the bot may sell. `None` if there is no limit.
    pub fn left(&self, offer: Offer) -> Option<u32> {
        match self.is_off(offer) {
            true => Some(0),
            false => self.count(offer).map(|count| count.clamp(0, u32::MAX.into()) as u32),
        }
    }

    /// The stored count, ignoring the sold-out switches. `None` if the variant is not counted.
    pub fn count(&self, offer: Offer) -> Option<i64> {
        offer.is_counted().then(|| self.counts.get(offer.variant.stock_id()).copied().unwrap_or(0))
    }

    pub fn is_option_off(&self, label: &str) -> bool {
        self.switched_off.contains(&option_switch(label))
    }

    /// Fails at the first shortage of what `items` add to those that the order `had`.
    /// Otherwise gives the counted units, which the store checks again as it takes them.
    pub fn check(&self, items: &[Item], had: &[Item]) -> Result<Vec<(ProductId, u32)>, Refusal> {
        if let Some(Shortage { name, left }) = self.shortages(items, had).into_iter().next() {
            return Err(Refusal::OutOfStock { name, left });
        }
        let counted =
            self.added(items, had).filter(|&(offer, units)| units > 0 && offer.is_counted());
        Ok(counted.map(|(offer, units)| (offer.variant.stock_id().clone(), units)).collect())
    }

    /// The shortages among the units that `items` add to those that the order `had`.
    pub fn shortages(&self, items: &[Item], had: &[Item]) -> Vec<Shortage> {
        let options =
            added_units(items, had, |item| item.options.iter().map(String::as_str).collect());
        self.short_of(self.added(items, had), options.into_keys())
    }

    /// The shortages of an order that has already taken its stock: items that were switched off since, or that
    /// a recount has left below zero.
    pub fn shortages_of_placed(&self, items: &[Item]) -> Vec<Shortage> {
        let options = BTreeSet::from_iter(items.iter().flat_map(|item| &item.options));
        let offers = self.added(items, &[]).map(|(offer, _)| (offer, 0));
        self.short_of(offers, options.into_iter().map(String::as_str))
    }

    fn short_of<'i>(
        &self,
        needed: impl Iterator<Item = (Offer<'a>, u32)>,
        options: impl Iterator<Item = &'i str>,
    ) -> Vec<Shortage> {
        let is_short = |&(offer, units): &(Offer, u32)| {
            self.is_off(offer) || self.count(offer).is_some_and(|count| count < units.into())
        };
        let variants = needed
            .filter(is_short)
            .map(|(offer, _)| Shortage { name: offer.name(), left: self.left(offer).unwrap_or(0) });
        let options = options.filter(|label| self.is_option_off(label));
        variants.chain(options.map(|label| Shortage { name: label.to_owned(), left: 0 })).collect()
    }

    fn is_off(&self, Offer { product, variant }: Offer) -> bool {
        matches!(variant.stock, Stock::Out | Stock::Unreadable)
            || self.switched_off.contains(&product.id.0)
            || self.switched_off.contains(&variant.id.0)
    }

    /// The variants that `items` have more of, each with how many more units its stock must give.
    fn added<'i>(
        &self,
        items: &'i [Item],
        had: &'i [Item],
    ) -> impl Iterator<Item = (Offer<'a>, u32)> {
        let by_stock = added_units(items, had, |item| vec![item.stock_id()]);
        let variants = added_units(items, had, |item| vec![item.id()]).into_keys();
        variants.filter_map(move |id| {
            let stock_id = items.iter().find(|item| item.id() == id)?.stock_id();
            Some((self.catalogue.offer(id)?, by_stock.get(stock_id).copied().unwrap_or(0)))
        })
    }
}

/// How many more units `items` have than `had`, of each thing that `things` finds on a line.
fn added_units<'i>(
    items: &'i [Item],
    had: &'i [Item],
    things: impl Fn(&'i Item) -> Vec<&'i str>,
) -> IndexMap<&'i str, u32> {
    let mut units = IndexMap::<_, u32>::new();
    for item in items {
        things(item)
            .into_iter()
            .for_each(|thing| *units.entry(thing).or_default() += item.quantity);
    }
    for item in had {
        for thing in things(item) {
            units.entry(thing).and_modify(|units| *units = units.saturating_sub(item.quantity));
        }
    }
    units.retain(|_, units| *units > 0);
    units
}
