//! A report with a few of its orders, shown before a table is relied on.

use super::{columns::Hints, report::Report, snapshot::OrderSnapshot};
use crate::{domain::Order, table::sample_places};

pub struct Preview {
    pub report: Report,
    pub count: usize,
    /// Spread over the table, and with their statuses as a customer is told them.
    pub samples: Vec<Order>,
}

impl Preview {
    pub fn of(snapshot: &OrderSnapshot, hints: &Hints) -> Self {
        let count = snapshot.len();
        let mut samples: Vec<_> =
            sample_places(count).filter_map(|entry| snapshot.unpack(entry as u32)).collect();
        for order in &mut samples {
            if let Some(words) = hints.statuses.words_for(&order.status) {
                order.status = words.to_owned();
            }
        }
        Self { report: snapshot.report.clone(), count, samples }
    }
}
