//! The three lookups that the shop file sets up: by number, by phone and by chat.

use super::spelling::{self, Spelling};
use crate::{domain::Phone, orders::key::Key};

/// One `T` for each kind of key.
pub struct Lookups<T> {
    pub by_number: T,
    pub by_phone: Option<T>,
    pub by_chat: Option<T>,
}

/// A phone that is unlikely to be anyone's, for trying a lookup.
pub fn unused_phone() -> Phone {
    "0900000000".parse().expect("it is a phone")
}

impl<T> Lookups<T> {
    pub fn get(&self, key: Key) -> Option<&T> {
        match key {
            Key::Number(_) => Some(&self.by_number),
            Key::Phone(_) => self.by_phone.as_ref(),
            Key::Chat(_) => self.by_chat.as_ref(),
        }
    }

    /// `parse` is given the spellings that the lookup may use. An error names the lookup.
    pub fn parse<U>(
        self,
        parse: impl Fn(T, &[Spelling]) -> Result<U, String>,
    ) -> Result<Lookups<U>, String> {
        let named =
            |name, text, known| parse(text, known).map_err(|cause| format!("{name}: {cause}"));
        let optional = |name, text: Option<T>, known| text.map(|text| named(name, text, known));
        Ok(Lookups {
            by_number: named("by_number", self.by_number, spelling::OF_NUMBER)?,
            by_phone: optional("by_phone", self.by_phone, spelling::OF_PHONE).transpose()?,
            by_chat: optional("by_chat", self.by_chat, spelling::OF_CHAT).transpose()?,
        })
    }
}
