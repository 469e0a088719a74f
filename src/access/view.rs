//! What the model may be shown of an order.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::{Denied, LATEST};
use crate::{
    config::Profile,
    domain::{
        Change, Item, Link, Money, Order, OrderChange, OrderFacts, OrderNumber, PaymentStatus,
        Stage, Status, When, audit::ProofKind, without_phones,
    },
};

/// Older than this, an orders file is not passed off as live.
const FRESH: SignedDuration = SignedDuration::from_mins(15);

/// Serialises to the fields that its proof allows, and to no others.
#[derive(Clone, Debug, Serialize)]
pub struct View {
    /// The order's number, or a stand-in for it.
    pub order_id: String,
    status: String,
    #[serde(flatten)]
    detail: Detail,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_as_of: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    approved_changes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    late: Option<&'static str>,
    /// The real number and what identifies the order, which only a request for staff may carry.
    #[serde(skip)]
    subject: (String, Link),
    #[serde(skip)]
    pub(super) number: OrderNumber,
    #[serde(skip)]
    pub proof: ProofKind,
    #[serde(skip)]
    pub in_book: bool,
    /// What the fields above bear out.
    #[serde(skip)]
    pub facts: OrderFacts,
    #[serde(skip)]
    stage: Option<Stage>,
    #[serde(skip)]
    placed: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Detail {
    Full {
        items: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        total: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        placed_at: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        courier: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tracking_code: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        eta: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        payment_status: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        paid: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        courier_collects: Option<String>,
    },
    StatusOnly {
        day: Option<String>,
        note: &'static str,
    },
}

impl View {
    pub(super) fn full(order: &Order, proof: ProofKind, profile: &Profile) -> Self {
        let amount = |money: &Option<Money>| money.as_ref().map(ToString::to_string);
        let detail = Detail::Full {
            items: cell(&order.items.join("; ")),
            total: amount(&order.total),
            placed_at: order.placed_at.map(|time| profile.local_time(time)),
            courier: order.courier.as_deref().map(cell),
            tracking_code: order.tracking_code.as_deref().map(tracking_code),
            eta: order.eta.as_deref().map(cell),
            payment_status: order.payment.status.as_deref().map(cell),
            paid: amount(&order.payment.paid),
            courier_collects: amount(&order.payment.cod),
        };
        let is_numbered_by_phone =
            order.label.parse().is_ok_and(|phone| order.phones.contains(&phone));
        let id = if is_numbered_by_phone { LATEST } else { &order.label };
        Self::new(id.to_owned(), order, detail, proof, profile)
    }

    pub(super) fn status_only(stand_in: String, order: &Order, profile: &Profile) -> Self {
        let detail = Detail::StatusOnly {
            day: order.placed_at.map(|time| profile.time_zone.to_datetime(time).date().to_string()),
            note: "Only this phone's latest order. Details need its number.",
        };
        Self::new(stand_in, order, detail, ProofKind::PhoneOnly, profile)
    }

    pub fn is_late(&self) -> bool {
        self.late.is_some()
    }

    /// Checks that this proof may ask for a change. With a status that says nothing known, staff will judge.
    pub fn permit_change(&self, only_adds: bool) -> Result<(), Denied> {
        if self.stage.is_some_and(|stage| !stage.is_in_shop()) {
            return Err(Denied::LeftTheShop);
        }
        if self.proof == ProofKind::PhoneOnly && !only_adds {
            return Err(Denied::NeedsNumber);
        }
        Ok(())
    }

    pub fn is_subject_of(&self, asked: &OrderChange) -> bool {
        self.subject.0 == asked.order_id
    }

    /// A request about this order.
    pub fn request(&self, change: Change) -> OrderChange {
        let (order_id, identity) = self.subject.clone();
        OrderChange { order_id, identity, proof: self.proof, change, was: None, revised: None }
    }

    pub fn is_younger_than(&self, age: SignedDuration) -> bool {
        self.placed.is_some_and(|placed| Timestamp::now().duration_since(placed) < age)
    }

    fn new(
        order_id: String,
        order: &Order,
        detail: Detail,
        proof: ProofKind,
        profile: &Profile,
    ) -> Self {
        let dated = order.as_of.filter(|&time| Timestamp::now().duration_since(time) > FRESH);
        let status_as_of = dated.map(|time| profile.local_time(time));
        let mention = |change: &Change| match change {
            Change::Cancel => "cancelled".to_owned(),
            Change::Add(_) if proof == ProofKind::PhoneOnly => "items added".to_owned(),
            Change::Add(items) => format!(
                "added {} for {}, which the total may not include yet",
                Item::labels(items),
                Item::sum(items)
            ),
            Change::Other(_) => "a change that the customer described".to_owned(),
        };
        let mut facts = OrderFacts::from(order);
        if proof == ProofKind::PhoneOnly {
            facts.payment = PaymentStatus::Unpaid;
        }
        Self {
            facts,
            stage: order.stage(),
            in_book: order.in_book.is_some(),
            approved_changes: order.changes.iter().map(mention).collect(),
            late: is_late(order, profile)
                .then_some("This is taking too long. Apologise; staff have been called."),
            subject: (order.label.clone(), Link::to_order(order)),
            number: order.number.clone(),
            order_id,
            // A cell's own words may say who took the order in, and where.
            status: match proof {
                _ if order.is_cancelled_in_chat() => Status::Cancelled.words().to_owned(),
                _ if order.in_book.is_some() => order.status.clone(),
                ProofKind::PhoneOnly => {
                    Status::of(&order.status).map_or("unknown", Status::words).to_owned()
                }
                _ => cell(&order.status),
            },
            detail,
            status_as_of,
            proof,
            placed: order.placed_at,
        }
    }
}

/// A cell's text without the phones in it. Nine digits with no zero before them may be a product's code.
fn cell(text: &str) -> String {
    without_phones(text, |_, digits| digits.starts_with(['0', '+']) || digits.starts_with("84"))
}

/// Many a courier's code would read as a phone that has lost its zero, or ends in one.
fn tracking_code(text: &str) -> String {
    without_phones(text, |before, digits| {
        digits.starts_with(['0', '+']) && !before.ends_with(|c: char| c.is_ascii_uppercase())
    })
}

/// An order for later is counted from the time that it is wanted, and one for a time in words is never late.
fn is_late(order: &Order, profile: &Profile) -> bool {
    let counted_from = match order.in_book.map(|order| order.wanted) {
        Some(When::At(time)) => order.placed_at.max(profile.time_zone.to_timestamp(time).ok()),
        Some(When::InWords) => None,
        _ => order.placed_at,
    };
    let is_overdue = counted_from.zip(profile.late_after_minutes).is_some_and(|(from, minutes)| {
        Timestamp::now().duration_since(from) > SignedDuration::from_mins(minutes.into())
    });
    is_overdue
        && order.stage().is_some_and(|stage| stage.is_open() && stage != Stage::Ready)
        && !order.changes.contains(&Change::Cancel)
}
