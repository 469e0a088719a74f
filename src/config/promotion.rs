//! One of the shop file's `[promotions]`.

use jiff::civil::Date;
use serde::Deserialize;

use super::{hours::WrittenDate, price::Price};
use crate::domain::{Dong, Reduction};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct PromotionConfig {
    pub reduction: Reduction,
    pub from_total: Dong,
    /// Its last day.
    pub until: Option<Date>,
    pub once_per_customer: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    percent: Option<u8>,
    amount: Option<Price>,
    #[serde(default)]
    from_total: Price,
    until: Option<WrittenDate>,
    #[serde(default)]
    once_per_customer: bool,
}

impl TryFrom<Written> for PromotionConfig {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let reduction = match (written.percent, written.amount) {
            (Some(percent @ 1..=100), None) => Reduction::Percent(percent),
            (None, Some(amount)) => Reduction::Amount(amount.0),
            _ => return Err("a promotion needs either a percent from 1 to 100, or an amount"),
        };
        Ok(Self {
            reduction,
            from_total: written.from_total.0,
            until: written.until.map(|date| date.0),
            once_per_customer: written.once_per_customer,
        })
    }
}
