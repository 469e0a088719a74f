//! What an order holds. The customer, the model, staff, the export and the events all read this one type.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::{CustomerId, Dong, PayBy, Phone, ProductId, Promotion};

/// It is stored, so a field is only ever added, with a default.
///
/// An address or a time that is empty has been erased or is hidden from this reader.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OrderDetails {
    pub items: Vec<Item>,
    pub phone: Option<Phone>,
    /// `None` for pick-up.
    pub address: Option<String>,
    /// `None` for as soon as possible. See [`When`].
    pub when: Option<String>,
    /// `None` for pick-up, and for a shop that names no fee.
    pub delivery_fee: Option<Dong>,
    /// Staff typed the fee, so a change to the items leaves it alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fee_set_by_staff: bool,
    /// One of the shop's delivery zones, if it has any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub promotion: Option<Promotion>,
    /// Taken off by staff.
    #[serde(default, skip_serializing_if = "is_default")]
    pub discount: Dong,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pay_by: Option<PayBy>,
    /// The recipient's name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tracking_code: Option<String>,
    /// Neither the customer nor the model is shown it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub staff_note: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remarks: Vec<Remark>,
    /// Another chat that gave its address, name, phone or time. Erasing that chat anonymises the order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub contact_by: Option<CustomerId>,
}

/// One line of an order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// As the menu has it, or as staff typed it.
    pub name: String,
    /// Its variant's id, unless that is just `name`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<ProductId>,
    /// What its stock is counted under, if its variant shares one count with others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared_stock: Option<ProductId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variant: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Vec<String>,
    pub quantity: u32,
    /// The price of one unit, with its options.
    pub price: Dong,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
    /// The chat that wrote the note, unless that is the order's own. Erasing that chat removes the note.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<CustomerId>,
}

/// A change in the customer's own words, which version 0.1 let staff approve without editing the order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub text: String,
    /// The chat that wrote it, unless that is the order's own. Erasing that chat removes it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<CustomerId>,
}

/// When an order is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    AsSoonAsPossible,
    /// On the shop's clock.
    At(DateTime),
    /// Words such as "sáng mai", which only staff can judge.
    InWords,
}

impl When {
    pub const FORMAT: &str = "%Y-%m-%d %H:%M";

    pub fn of(text: Option<&str>) -> Self {
        let Some(text) = text else { return Self::AsSoonAsPossible };
        DateTime::strptime(Self::FORMAT, text).map_or(Self::InWords, Self::At)
    }
}

impl OrderDetails {
    pub fn total(&self) -> Dong {
        self.goods_after_promotion() - self.discount + self.delivery_fee.unwrap_or_default()
    }

    /// What the promotion takes off the goods.
    pub fn promotion_given(&self) -> Dong {
        self.promotion.as_ref().map_or(Dong(0), |promotion| promotion.off(Item::sum(&self.items)))
    }

    pub fn goods_after_promotion(&self) -> Dong {
        Item::sum(&self.items) - self.promotion_given()
    }

    /// The discount, as far as there are goods to take it off.
    pub fn discount_given(&self) -> Dong {
        self.discount.min(self.goods_after_promotion())
    }

    pub fn wanted(&self) -> When {
        When::of(self.when.as_deref())
    }

    /// An order that version 0.1 anonymised has only its fee left to say that it was delivered.
    pub fn is_pick_up(&self) -> bool {
        self.address.is_none() && self.delivery_fee.is_none()
    }

    /// It is to be delivered, and neither the shop file nor staff have named a fee.
    pub fn lacks_fee(&self) -> bool {
        self.address.is_some() && self.delivery_fee.is_none()
    }

    /// Whether both go to the same person, place and time.
    pub fn has_same_contact(&self, other: &Self) -> bool {
        (&self.address, &self.when, &self.name, &self.phone)
            == (&other.address, &other.when, &other.name, &other.phone)
    }

    /// The other chats whose words it holds.
    pub fn contributors(&self) -> impl Iterator<Item = &CustomerId> {
        let of_remarks = self.remarks.iter().filter_map(|remark| remark.by.as_ref());
        self.items
            .iter()
            .filter_map(|item| item.by.as_ref())
            .chain(of_remarks)
            .chain(&self.contact_by)
    }

    /// What its own chat is shown: all but the words of staff and of other chats.
    pub fn for_own_chat(&self) -> Self {
        let own = |item: &Item| if item.by.is_some() { item.without_note() } else { item.clone() };
        Self {
            items: self.items.iter().map(own).collect(),
            remarks: self.remarks.iter().filter(|remark| remark.by.is_none()).cloned().collect(),
            staff_note: None,
            contact_by: None,
            ..self.clone()
        }
    }

    /// Its lines and amounts alone: what another chat is shown, and what is kept after erasure.
    pub fn anonymous(&self) -> Self {
        let hidden = |text: &Option<String>| text.as_ref().map(|_| String::new());
        Self {
            items: self.items.iter().map(Item::without_note).collect(),
            address: hidden(&self.address),
            when: hidden(&self.when),
            delivery_fee: self.delivery_fee,
            fee_set_by_staff: self.fee_set_by_staff,
            zone: self.zone.clone(),
            promotion: self.promotion.clone(),
            discount: self.discount,
            pay_by: self.pay_by,
            ..Self::default()
        }
    }
}

impl Item {
    pub fn total(&self) -> Dong {
        Dong(self.price.0.saturating_mul(self.quantity.into()))
    }

    pub fn sum(items: &[Self]) -> Dong {
        items.iter().map(Self::total).sum()
    }

    pub fn stock_id(&self) -> &str {
        self.shared_stock.as_ref().map_or(self.id(), |id| &id.0)
    }

    pub fn id(&self) -> &str {
        self.id.as_ref().map_or(&self.name, |id| &id.0)
    }

    /// `trà sữa L`.
    pub fn name_with_variant(&self) -> String {
        self.variant
            .as_ref()
            .map_or(self.name.clone(), |variant| format!("{} {variant}", self.name))
    }

    /// `trà sữa L + trân châu`.
    pub fn full_name(&self) -> String {
        self.options
            .iter()
            .fold(self.name_with_variant(), |name, option| format!("{name} + {option}"))
    }

    /// Whether both are the same variant with the same options.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        self.id() == other.id() && self.options == other.options
    }

    /// `2 × bạc xỉu`, without the customer's note.
    pub fn label(&self) -> String {
        format!("{} × {}", self.quantity, self.full_name())
    }

    /// `2 × bạc xỉu (ít đá)`.
    pub fn label_with_note(&self) -> String {
        self.note.as_ref().map_or(self.label(), |note| format!("{} ({note})", self.label()))
    }

    pub fn labels(items: &[Self]) -> String {
        items.iter().map(Self::label).collect::<Vec<_>>().join(", ")
    }

    pub fn without_note(&self) -> Self {
        Self { note: None, by: None, ..self.clone() }
    }

    /// The units of `items` that `others` lack. Units are alike if their kind, note and price are.
    pub fn missing_from(items: &[Self], others: &[Self]) -> Vec<Self> {
        let mut left = Vec::<Self>::new();
        for item in items {
            match left.iter_mut().find(|line| line.is_like(item)) {
                Some(line) => line.quantity += item.quantity,
                None => left.push(item.clone()),
            }
        }
        for other in others {
            if let Some(line) = left.iter_mut().find(|line| line.is_like(other)) {
                line.quantity = line.quantity.saturating_sub(other.quantity);
            }
        }
        left.retain(|item| item.quantity > 0);
        left
    }

    fn is_like(&self, other: &Self) -> bool {
        self.is_same_kind(other) && (&self.note, self.price) == (&other.note, other.price)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
