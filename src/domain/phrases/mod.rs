//! shopbot's own words in what it stores. Each is kept as a code with its parameters, and is worded
//! for whoever reads it.

mod activity;
mod actor;
mod reason;
pub mod stored;
mod template;

use serde::{Serialize, de::DeserializeOwned};

use crate::domain::Language;

pub use self::{
    activity::Activity,
    actor::Actor,
    reason::{Bilingual, Reason},
};

/// An enum made by `phrases!`.
pub trait Phrase: Serialize + DeserializeOwned {
    /// Text that has no code.
    fn from_text(text: String) -> Self;
}

/// What fills a gap in a phrase.
trait Parameter: Sized {
    fn words(&self, language: Language) -> String;

    /// `None` if `text` cannot be one.
    fn read(text: &str) -> Option<Self>;
}

/// Names, numbers and an outside service's own message read the same in every language.
macro_rules! verbatim {
    ($($type:ty),*) => {$(
        impl Parameter for $type {
            fn words(&self, _: Language) -> String {
                self.to_string()
            }

            fn read(text: &str) -> Option<Self> {
                text.parse().ok()
            }
        }
    )*};
}

verbatim!(String, u16, u32, u64, usize, super::Channel);

/// Defines an enum from lines of `Code { parameter: Type } => ("Vietnamese", "English"),`.
///
/// A code's name and its parameters' names are stored, so they are never changed. The English is what
/// the process log and `shopbot audit` give.
macro_rules! phrases {
    (
        $(#[$doc:meta])*
        pub enum $name:ident {$(
            $(#[$code_doc:meta])*
            $code:ident $({ $($field:ident: $type:ty),* })? => ($vi:literal, $en:literal),
        )*}
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(tag = "code", rename_all = "snake_case")]
        pub enum $name {
            $($(#[$code_doc])* $code $({ $($field: $type),* })?,)*
            /// Someone else's words, or the English that an earlier version stored in place of a code.
            #[serde(untagged)]
            Text(String),
        }

        impl $name {
            pub fn words(&self, language: $crate::domain::Language) -> String {
                use $crate::domain::Language::{En, Vi};
                match (self, language) {
                    $(
                        (Self::$code { $($($field),*)? }, Vi) => {
                            format!($vi $($(, $field = super::Parameter::words($field, Vi))*)?)
                        }
                        (Self::$code { $($($field),*)? }, En) => {
                            format!($en $($(, $field = super::Parameter::words($field, En))*)?)
                        }
                    )*
                    (Self::Text(text), Vi) if let Some(known) = Self::recognise(text) => known.words(Vi),
                    (Self::Text(text), _) => text.clone(),
                }
            }

            /// The first code whose English is `text`.
            fn recognise(text: &str) -> Option<Self> {
                None$(.or_else(|| {
                    let _gaps = super::template::gaps($en, text)?;
                    Some(Self::$code {
                        $($($field: super::Parameter::read(_gaps[stringify!($field)])?),*)?
                    })
                }))*
            }
        }

        impl super::Phrase for $name {
            fn from_text(text: String) -> Self {
                Self::Text(text)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.words($crate::domain::Language::En))
            }
        }
    };
}

use phrases;
