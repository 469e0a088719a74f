//! An amount of money in the shop file.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Visitor},
};

use crate::{domain::Dong, table::typed_dong};

/// Written as `35000`, `35.000`, `"35k"` or `"35.000đ"`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Price(pub Dong);

impl<'de> Deserialize<'de> for Price {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PriceVisitor)
    }
}

impl Serialize for Price {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            // As a bare number it would be refused.
            Dong(1..1000) => serializer.collect_str(&self.0),
            Dong(amount) => serializer.serialize_u64(amount),
        }
    }
}

pub struct PriceVisitor;

impl Visitor<'_> for PriceVisitor {
    type Value = Price;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a price in đồng, such as 25000 or \"25k\"")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Price, E> {
        match u64::try_from(number) {
            Ok(1..1000) => Err(E::custom(format!(
                "is this {number} đồng, or {}? Write {number}000, or \"{number}đ\" if it is really so little",
                Dong(number as u64 * 1000)
            ))),
            Ok(amount) => Ok(Price(Dong(amount))),
            Err(_) => Err(E::custom("a price cannot be negative")),
        }
    }

    /// TOML takes the dot of `35.000` for a decimal point.
    fn visit_f64<E: Error>(self, thousands: f64) -> Result<Price, E> {
        let amount = (thousands * 1000.0).round();
        if !(1.0..1000.0).contains(&thousands) || (thousands * 1000.0 - amount).abs() > 1e-6 {
            return Err(E::custom(
                "this price is not clear; write it in whole đồng, such as 1250000",
            ));
        }
        Ok(Price(Dong(amount as u64)))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Price, E> {
        match text.trim().parse() {
            Ok(number) => self.visit_i64(number),
            Err(_) => typed_dong(text).map(Price).ok_or_else(|| {
                E::custom(format!("{text:?} is not a price in đồng; write it as 25000 or \"25k\""))
            }),
        }
    }
}
