use serde::{Deserialize, Serialize};

/// The two languages that shopbot itself writes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    #[default]
    #[serde(alias = "VI", alias = "Vi")]
    Vi,
    #[serde(alias = "EN", alias = "En")]
    En,
}

impl Language {
    pub fn pick<T>(self, vi: T, en: T) -> T {
        match self {
            Self::Vi => vi,
            Self::En => en,
        }
    }
}
