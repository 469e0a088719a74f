//! What was sold. It is added up from the book itself, so it always agrees with the export.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use jiff::civil::Date;

use crate::{
    config::Profile,
    domain::{BookedOrder, Dong, Seller},
    store::{Store, StoreError},
};

/// Totals of the orders that are accepted and not cancelled. An order counts on the day that it was placed.
#[derive(Clone, Default)]
pub struct Sales {
    pub orders: u64,
    pub revenue: Dong,
    /// The part of the revenue that the bot took.
    pub by_bot: Dong,
    /// Units and their price, by the item's name.
    items: HashMap<String, (u64, Dong)>,
}

pub struct BestSeller {
    pub name: String,
    pub units: u64,
    pub amount: Dong,
}

impl Sales {
    /// The sales of each of `days`, which must be consecutive and newest first.
    pub async fn by_day(
        store: &Store,
        days: &[Date],
        profile: &Profile,
    ) -> Result<Vec<Self>, StoreError> {
        let since = days.last().and_then(|&day| Some(profile.span_of(day)?.0));
        let before = days.first().and_then(|&day| Some(profile.span_of(day)?.1));
        let add = async |mut sales: Vec<Self>, orders: Vec<BookedOrder>| {
            for order in orders.iter().filter(|order| order.stage.is_sold()) {
                let day = profile.time_zone.to_datetime(order.placed_at).date();
                if let Some(place) = days.iter().position(|other| *other == day) {
                    sales[place].add(order);
                }
            }
            Ok(sales)
        };
        store.book_pages(since, before).try_fold(vec![Self::default(); days.len()], add).await
    }

    /// The `count` items with the most units sold.
    pub fn best_sellers<'a>(
        days: impl IntoIterator<Item = &'a Self>,
        count: usize,
    ) -> Vec<BestSeller> {
        let mut all = Self::default();
        for (name, &(units, amount)) in days.into_iter().flat_map(|day| &day.items) {
            all.add_item(name, units, amount);
        }
        let seller = |(name, (units, amount))| BestSeller { name, units, amount };
        let mut sellers: Vec<_> = all.items.into_iter().map(seller).collect();
        sellers.sort_by(|a, b| (b.units, b.amount, &a.name).cmp(&(a.units, a.amount, &b.name)));
        sellers.truncate(count);
        sellers
    }

    fn add(&mut self, order: &BookedOrder) {
        self.orders += 1;
        self.revenue = self.revenue + order.total();
        if order.seller == Seller::Bot {
            self.by_bot = self.by_bot + order.total();
        }
        for item in &order.details.items {
            self.add_item(&item.name, item.quantity.into(), item.total());
        }
    }

    fn add_item(&mut self, name: &str, units: u64, amount: Dong) {
        let sold = self.items.entry(name.to_owned()).or_default();
        *sold = (sold.0 + units, sold.1 + amount);
    }
}
