//! A phrase as Redis holds it, for `#[serde(with = "stored")]`: its code as JSON text, or bare text if
//! it has none.
//!
//! It is text and not an object so that the scripts can compare it without reading it, and so that a
//! version which expects English there still opens the record.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::Phrase;

pub fn write(phrase: &impl Phrase) -> String {
    match serde_json::to_value(phrase).expect("a phrase is plain data") {
        Value::String(text) => text,
        code => code.to_string(),
    }
}

pub fn read<P: Phrase>(stored: &str) -> P {
    let code = stored.starts_with('{').then(|| serde_json::from_str(stored).ok());
    code.flatten().unwrap_or_else(|| P::from_text(stored.to_owned()))
}

pub fn serialize<S: Serializer>(phrase: &impl Phrase, serializer: S) -> Result<S::Ok, S::Error> {
    write(phrase).serialize(serializer)
}

pub fn deserialize<'de, P: Phrase, D: Deserializer<'de>>(deserializer: D) -> Result<P, D::Error> {
    Ok(read(&String::deserialize(deserializer)?))
}

/// The same for an `Option`.
pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(
        phrase: &Option<impl Phrase>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        phrase.as_ref().map(write).serialize(serializer)
    }

    pub fn deserialize<'de, P: Phrase, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<P>, D::Error> {
        Ok(Option::<String>::deserialize(deserializer)?.as_deref().map(read))
    }
}
