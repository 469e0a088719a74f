use std::fmt;

use serde::{Deserialize, Serialize};

/// An amount in đồng, which has no smaller unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dong(pub u64);

/// As prices are written in Vietnam: `25.000đ`.
impl fmt::Display for Dong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.0.to_string();
        for (index, digit) in digits.chars().enumerate() {
            let starts_group = index > 0 && (digits.len() - index).is_multiple_of(3);
            write!(f, "{}{digit}", if starts_group { "." } else { "" })?;
        }
        f.write_str("đ")
    }
}

/// Model spend in US dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Usd(pub f64);

impl std::ops::Add for Dong {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Never below zero.
impl std::ops::Sub for Dong {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl std::iter::Sum for Dong {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self(0), |sum, amount| sum + amount)
    }
}

/// An amount that an order source states, in whichever currency.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Money {
    Dong(Dong),
    /// Such as `39.00` and `USD`. It is only ever shown, never converted or added up.
    Foreign {
        figure: String,
        currency: String,
    },
}

impl From<Dong> for Money {
    fn from(dong: Dong) -> Self {
        Self::Dong(dong)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dong(dong) => dong.fmt(f),
            Self::Foreign { figure, currency } => write!(f, "{figure} {currency}"),
        }
    }
}
