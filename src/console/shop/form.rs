//! A Shop page's form: its fields as text, and what is wrong with them.

use std::collections::HashMap;

use actix_web::http::StatusCode;
use jiff::civil::Date;
use serde::Deserialize;
use toml::{Table, Value};
use unicode_normalization::UnicodeNormalization;

use crate::{
    config::{Conflict, Price, written::inline},
    domain::{Language, text::clean},
    table::typed_dong,
};

/// What was typed, or what the profile holds as it would be typed.
#[derive(Default)]
pub struct ShopForm {
    /// Each field's values, by name. A map, since the draft of a long menu has thousands of fields.
    fields: HashMap<String, Vec<String>>,
    /// Each field's first mistake, in Vietnamese and English.
    mistakes: HashMap<String, [String; 2]>,
    /// The page's values when the form was opened, as TOML. It travels in a hidden field.
    pub shown: String,
    /// Values that someone else has changed since.
    pub conflicts: Vec<Conflict>,
    /// Why it was not saved, if no single field is to blame.
    pub refusal: Option<String>,
}

impl ShopForm {
    /// The form as it was posted. A browser sends each line break as CRLF, in hidden fields too, which is undone here.
    pub fn typed(fields: Vec<(String, String)>) -> Self {
        let mut form = Self::default();
        for (name, text) in fields {
            form.set(&name, text.replace("\r\n", "\n"));
        }
        form
    }

    pub fn set(&mut self, name: &str, text: impl ToString) {
        self.fields.entry(name.to_owned()).or_default().push(text.to_string());
    }

    pub fn replace(&mut self, name: &str, text: impl ToString) {
        self.fields.insert(name.to_owned(), vec![text.to_string()]);
    }

    /// Fills a field with a value of the profile, if that is there.
    pub fn show(&mut self, name: &str, value: Option<&Value>) {
        match value {
            None | Some(Value::Boolean(false)) => {}
            Some(value) => self.set(name, plain_text(value)),
        }
    }

    pub fn show_price(&mut self, name: &str, value: Option<&Value>) {
        if let Some(price) = value.and_then(|value| Price::deserialize(value.clone()).ok()) {
            self.set(name, price.0);
        }
    }

    /// A field's first value, or an empty text if there is no such field.
    pub fn get(&self, name: impl AsRef<str>) -> &str {
        self.fields.get(name.as_ref()).and_then(|values| values.first()).map_or("", String::as_str)
    }

    pub fn all(&self, name: impl AsRef<str>) -> Vec<&str> {
        self.fields.get(name.as_ref()).into_iter().flatten().map(String::as_str).collect()
    }

    pub fn is(&self, name: impl AsRef<str>, text: impl AsRef<str>) -> bool {
        self.get(name) == text.as_ref()
    }

    pub fn is_ticked(&self, name: impl AsRef<str>) -> bool {
        !self.get(name).is_empty()
    }

    /// How many rows have a field `<name>.<row>`.
    pub fn rows(&self, name: &str) -> usize {
        (0..).take_while(|row| self.fields.contains_key(&format!("{name}.{row}"))).count()
    }

    /// A field's text, trimmed and normalised as the shop file's is. `None` if it is blank.
    pub fn text(&self, name: &str) -> Option<String> {
        let text = clean(self.get(name)).replace('\u{a0}', " ");
        Some(String::from_iter(text.trim().nfc())).filter(|text| !text.is_empty())
    }

    /// Reads a field that may be blank. If `read` refuses it, that is noted as a mistake.
    pub fn parse<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&str) -> Option<T>,
        (vi, en): (&str, &str),
    ) -> Option<T> {
        let value = read(&self.text(name)?);
        if value.is_none() {
            self.refuse(name, (vi, en));
        }
        value
    }

    /// Reads an amount. It questions `15` and `15.000k`, which are likely a thousand times too small or too large.
    pub fn price(&mut self, name: &str) -> Option<Value> {
        if let Ok(bare @ 1..1000) = self.get(name).trim().parse::<u32>() {
            let vi = format!("{bare} là {bare}.000đ phải không? Hãy ghi {bare}k, hoặc {bare}đ.");
            let en = format!("Does {bare} mean {bare}.000đ? Write {bare}k, or else {bare}đ.");
            self.refuse(name, (&vi, &en));
            return None;
        }
        let typed = self.get(name).trim().to_lowercase();
        if let Some(huge) = typed_dong(&typed)
            && let Some(plain) = typed.strip_suffix('k').map(str::trim_end)
            && (plain.ends_with(".000") || plain.ends_with(",000"))
        {
            let vi = format!("{typed} là {huge}. Hãy ghi {plain}, hoặc {huge} nếu đúng như vậy.");
            let en = format!("{typed} is {huge}. Write {plain}, or {huge} if you mean that.");
            self.refuse(name, (&vi, &en));
            return None;
        }
        let words = (
            "Hãy ghi số tiền như 15000, 15.000 hoặc 15k.",
            "Write an amount such as 15000, 15.000 or 15k.",
        );
        self.parse(name, price_value, words)
    }

    pub fn date(&mut self, name: &str) -> Option<Date> {
        let read = |text: &str| Date::strptime("%F", text).ok();
        self.parse(name, read, ("Hãy ghi ngày như 2027-02-06.", "Write a date as 2027-02-06."))
    }

    /// Reads a name for an entry of `table`, which must not have it yet, whatever the case.
    pub fn new_key(&mut self, name: &str, table: &Table) -> Option<String> {
        let is_new = |text: &str| table.keys().all(|key| key.to_lowercase() != text.to_lowercase());
        let read = |text: &str| is_new(text).then(|| text.to_owned());
        self.parse(name, read, ("Tên này đã có ở trên.", "This is already listed above."))
    }

    pub fn require(&mut self, name: &str) {
        if self.text(name).is_none() {
            self.refuse(name, ("Hãy điền ô này.", "Fill this in."));
        }
    }

    pub fn refuse(&mut self, name: &str, (vi, en): (&str, &str)) {
        self.mistakes.entry(name.to_owned()).or_insert_with(|| [vi.to_owned(), en.to_owned()]);
    }

    pub fn mistake(&self, name: impl AsRef<str>, language: &Language) -> Option<&str> {
        let [vi, en] = self.mistakes.get(name.as_ref())?;
        Some(language.pick(vi, en))
    }

    pub fn has_mistakes(&self) -> bool {
        !self.mistakes.is_empty()
    }

    /// The HTTP status for the page that gives the form back.
    pub fn status(&self) -> StatusCode {
        if !self.conflicts.is_empty() {
            StatusCode::CONFLICT
        } else if self.has_mistakes() || self.refusal.is_some() {
            StatusCode::BAD_REQUEST
        } else {
            StatusCode::OK
        }
    }
}

/// A table of those values that are there.
pub fn table_of<const N: usize>(values: [(&str, Option<Value>); N]) -> Table {
    values.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// A typed amount, as the profile writes it.
pub fn price_value(typed: &str) -> Option<Value> {
    Value::try_from(Price::deserialize(Value::from(typed)).ok()?).ok()
}

/// A value as TOML writes it, except that a string has no quotes.
pub fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| inline(value), str::to_owned)
}
