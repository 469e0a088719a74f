//! An order as anyone outside the bot can see it.

use std::collections::BTreeMap;

/// In place of an address.
pub const PICK_UP: &str = "pick-up";

/// By number, which is also by age.
pub type Book = BTreeMap<String, Order>;

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub bill: Bill,
    pub address: String,
    pub status: Status,
    /// The index of its own chat.
    pub chat: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bill {
    pub lines: Lines,
    pub fee: i64,
    pub discount: i64,
    pub total: i64,
}

/// By label, such as `tea (less ice)`. Lines with one label are added up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines(pub BTreeMap<String, Units>);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Units {
    pub quantity: i64,
    pub amount: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Placed,
    BeingMade,
    Ready,
    OutForDelivery,
    Delivered,
    Declined,
    Cancelled,
}

impl Status {
    /// Reads the words of the export, the console or a message, in either language.
    pub fn of(words: &str) -> Option<Self> {
        Some(match &*words.to_lowercase().replace('_', " ") {
            "placed" | "waiting to be accepted" | "đang chờ cửa hàng nhận" => Self::Placed,
            "being made" | "đang chuẩn bị" => Self::BeingMade,
            "ready" | "ready for pick-up" | "đã sẵn sàng để lấy" => Self::Ready,
            "out for delivery" | "đang giao" => Self::OutForDelivery,
            "delivered" | "picked up" | "đã giao" | "đã được lấy" => Self::Delivered,
            "declined" | "đã bị từ chối" => Self::Declined,
            "cancelled" | "đã hủy" => Self::Cancelled,
            _ => return None,
        })
    }

    pub fn is_in_shop(self) -> bool {
        matches!(self, Self::Placed | Self::BeingMade | Self::Ready)
    }

    pub fn is_open(self) -> bool {
        self.is_in_shop() || self == Self::OutForDelivery
    }

    pub fn is_revenue(self) -> bool {
        !matches!(self, Self::Placed | Self::Declined | Self::Cancelled)
    }
}

impl Bill {
    pub fn adds_up(&self) -> bool {
        self.total == self.lines.amount() - self.discount + self.fee
    }

    pub fn without_notes(&self) -> Self {
        Self { lines: self.lines.without_notes(), ..self.clone() }
    }
}

impl Lines {
    /// Adds `2 × tea (less ice)` at this amount.
    pub fn add(&mut self, item: &str, amount: i64) {
        let (quantity, label) = item.trim().split_once(" × ").expect("a quantity and an item");
        self.change(label, Units { quantity: quantity.parse().unwrap(), amount }, 1);
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combined(other, 1)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combined(other, -1)
    }

    pub fn amount(&self) -> i64 {
        self.0.values().map(|units| units.amount).sum()
    }

    pub fn without_notes(&self) -> Self {
        let mut plain = Self::default();
        for (label, &units) in &self.0 {
            plain.change(label.split(" (").next().unwrap(), units, 1);
        }
        plain
    }

    /// Whether a list without prices, such as `2 × tea; 1 × bun`, names just these units.
    pub fn are_listed_in(&self, list: &str) -> bool {
        let mut listed = Self::default();
        list.split([';', ',']).for_each(|item| listed.add(item, 0));
        self.minus(&listed).0.values().all(|units| units.quantity == 0)
    }

    fn combined(&self, other: &Self, sign: i64) -> Self {
        let mut result = self.clone();
        other.0.iter().for_each(|(label, &units)| result.change(label, units, sign));
        result
    }

    fn change(&mut self, label: &str, by: Units, sign: i64) {
        let units = self.0.entry(label.to_owned()).or_default();
        units.quantity += sign * by.quantity;
        units.amount += sign * by.amount;
        self.0.retain(|_, units| *units != Units::default());
    }
}

/// `15.000đ` is 15000. Words such as "free" are 0.
pub fn dong(text: &str) -> i64 {
    text.chars().filter(char::is_ascii_digit).collect::<String>().parse().unwrap_or(0)
}

/// The first order number in the text.
pub fn number_in(text: &str) -> Option<String> {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.find(|word| word.starts_with("SB1")).map(str::to_owned)
}
