//! Reading JSON from platforms that change a field's type without notice.

use std::{borrow::Cow, fmt, ops::Deref};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

/// A string, or a number in its own digits, so that no id is rounded. Empty for anything else.
#[derive(Clone, Debug, Default)]
pub struct Scalar(String);

/// An object that matters only for its id.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Party {
    pub id: Scalar,
}

/// The first `MAX` items of a list. The rest are passed over, so a long list takes no memory.
pub struct FirstItems<T, const MAX: usize>(pub Vec<T>);

/// For `deserialize_with`: a field of an unexpected shape counts as absent and spares the rest.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    let raw = <&RawValue>::deserialize(deserializer)?;
    Ok(serde_json::from_str(raw.get()).unwrap_or_default())
}

impl Scalar {
    pub fn into_string(self) -> String {
        self.0
    }

    /// `None` when blank.
    pub fn filled(self) -> Option<String> {
        (!self.0.trim().is_empty()).then_some(self.0)
    }

    pub fn number(&self) -> Option<i64> {
        self.0.parse().ok()
    }
}

impl Deref for Scalar {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Read as bytes, since half an emoji's surrogate pair would fail as a string.
        #[derive(Deserialize)]
        struct Bytes<'a>(#[serde(borrow)] Cow<'a, [u8]>);

        let raw = <&RawValue>::deserialize(deserializer)?.get();
        Ok(Self(match raw.as_bytes().first() {
            Some(b'"') => serde_json::from_str(raw)
                .map(|Bytes(bytes)| String::from_utf8_lossy(&bytes).into_owned())
                .unwrap_or_default(),
            Some(b'-' | b'0'..=b'9') => raw.to_owned(),
            _ => String::new(),
        }))
    }
}

impl<T, const MAX: usize> Default for FirstItems<T, MAX> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for FirstItems<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Visitor<'de> for FirstItems<T, MAX> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while self.0.len() < MAX {
            let Some(item) = list.next_element()? else { return Ok(self) };
            self.0.push(item);
        }
        while list.next_element::<IgnoredAny>()?.is_some() {}
        Ok(self)
    }
}
