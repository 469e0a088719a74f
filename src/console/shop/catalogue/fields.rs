//! The fields that these forms share: names, prices, counts, and rows of them.

use serde::Deserialize;

use crate::{config::Price, console::shop::form::ShopForm};

const MAX_NAME_CHARS: usize = 100;
const MAX_COUNT: u32 = 1_000_000;
pub const NAME_IN_USE: (&str, &str) =
    ("Tên này đã có rồi. Hãy đặt tên khác.", "This name is already in use. Choose another.");

/// A group of fields, such as a row, whose names share a suffix: `price.2` is the price in the third row.
#[derive(Clone, Default)]
pub struct FieldGroup(String);

impl FieldGroup {
    pub fn field(&self, name: &str) -> String {
        format!("{name}{}", self.0)
    }

    pub fn inner(&self, part: impl std::fmt::Display) -> Self {
        Self(format!("{}.{part}", self.0))
    }

    /// The rows here that have something in them. Clearing a row is how it is removed.
    pub fn filled_rows(&self, form: &ShopForm) -> Vec<Self> {
        self.rows(form, 0).into_iter().filter(|row| row.is_filled(form)).collect()
    }

    /// The rows here up to the last that is filled, and `spare` more.
    pub fn rows(&self, form: &ShopForm, spare: usize) -> Vec<Self> {
        let mut sent = 0..form.rows(&self.field("label"));
        let used = sent.rfind(|&row| self.inner(row).is_filled(form)).map_or(0, |last| last + 1);
        (0..used + spare).map(|row| self.inner(row)).collect()
    }

    fn is_filled(&self, form: &ShopForm) -> bool {
        ["label", "price", "stock"].iter().any(|name| form.text(&self.field(name)).is_some())
    }
}

/// Compares names, ignoring case. Diacritics count, since dừa is not dứa.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

impl ShopForm {
    /// A field's text on one line.
    pub(super) fn line(&self, field: &str) -> Option<String> {
        self.text(field).map(|text| Vec::from_iter(text.split_whitespace()).join(" "))
    }

    /// A name that must be given, and be none of `others`.
    pub(super) fn name<'a>(
        &mut self,
        field: &str,
        others: impl IntoIterator<Item = &'a String>,
    ) -> String {
        self.require(field);
        let name = self.line(field).unwrap_or_default();
        self.limit(field, MAX_NAME_CHARS);
        if others.into_iter().any(|other| is_same_name(other, &name)) {
            self.refuse(field, NAME_IN_USE);
        }
        name
    }

    pub(super) fn limit(&mut self, field: &str, most: usize) {
        if self.line(field).is_some_and(|text| text.chars().count() > most) {
            let vi = format!("Chỉ được dài tối đa {most} ký tự.");
            self.refuse(field, (&vi, &format!("This may have at most {most} characters.")));
        }
    }

    pub(super) fn required_price(&mut self, field: &str) -> Option<Price> {
        if self.text(field).is_none() {
            self.refuse(
                field,
                ("Hãy ghi giá. Ghi 0 nếu miễn phí.", "Give a price, or 0 for free."),
            );
        }
        Price::deserialize(self.price(field)?).ok()
    }

    pub(super) fn count(&mut self, field: &str) -> Option<u32> {
        let read = |text: &str| text.parse().ok().filter(|count| *count <= MAX_COUNT);
        self.parse(
            field,
            read,
            ("Hãy ghi một số nguyên, như 20.", "Write a whole number, such as 20."),
        )
    }
}
