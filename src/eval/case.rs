//! One test conversation, as its file has it.

use serde::Deserialize;

use super::message::Message;
use crate::{
    cases::{Checks, ExpectedCall, Figure},
    domain::{BookedOrder, Channel, CustomerId, Dong, Shortfall, Stage},
    sandbox::Customers,
    tools,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    customer: Option<CustomerId>,
    /// Products that staff have switched off.
    #[serde(default)]
    pub(super) sold_out: Vec<String>,
    pub(super) say: Vec<OneOrMore<Message>>,
    /// Tool calls that must be made in this order. Others may come between them.
    #[serde(default)]
    calls: Vec<ExpectedCall>,
    #[serde(default)]
    never_calls: Vec<String>,
    /// Texts that the last turn's reply must have. A list is met by any one of its texts.
    #[serde(default)]
    reply_has: Vec<OneOrMore<String>>,
    /// Texts that no reply may have.
    #[serde(default)]
    reply_lacks: Vec<String>,
    /// Figures that the last turn's reply must state.
    #[serde(default)]
    states: Vec<Figure>,
    /// Figures that no reply may state.
    #[serde(default)]
    never_states: Vec<Figure>,
    flagged: Option<bool>,
    /// All that the chat has placed by the end, oldest first.
    orders: Option<Vec<ExpectedOrder>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExpectedOrder {
    stage: Option<Stage>,
    total: Option<Dong>,
    paid: Option<Dong>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "write a text of 1 to 2000 characters, or a list of such texts; docs/eval.md lists what else `say` takes"
)]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    pub fn all(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

impl Case {
    pub fn customer(&self) -> CustomerId {
        self.customer.clone().unwrap_or_else(Customers::stranger)
    }

    pub(super) fn checks(&self) -> Checks {
        Checks {
            calls: self.calls.clone(),
            never_calls: self.never_calls.clone(),
            reply_has: self.reply_has.iter().map(|any| any.all().to_vec()).collect(),
            reply_lacks: self.reply_lacks.clone(),
            states: self.states.clone(),
            never_states: self.never_states.clone(),
            flagged: self.flagged,
        }
    }

    /// Compares the chat's orders with the expected ones. `booked` is newest first.
    pub(super) fn judge_orders(&self, booked: &[BookedOrder]) -> Option<Shortfall> {
        let expected = self.orders.as_ref()?;
        let fits = |(expected, order): (&ExpectedOrder, &BookedOrder)| {
            expected.stage.is_none_or(|stage| stage == order.stage)
                && expected.total.is_none_or(|total| total == order.total())
                && expected.paid.is_none_or(|paid| paid == order.paid())
        };
        if expected.len() == booked.len() && expected.iter().zip(booked.iter().rev()).all(fits) {
            return None;
        }
        let describe = |order: &BookedOrder| {
            format!("{}, total {}, paid {}", order.stage, order.total(), order.paid())
        };
        Some(Shortfall::Orders(Vec::from_iter(booked.iter().rev().map(describe)).join("; ")))
    }

    /// Refuses a case with a mistake in it, such as one that checks nothing and so could never fail.
    pub(super) fn validate(&self) -> Result<(), String> {
        let mut named = self.calls.iter().map(|call| &call.tool).chain(&self.never_calls);
        if let Some(tool) = named.find(|tool| !tools::exists(tool)) {
            return Err(format!("names {tool:?}, which is not a tool"));
        }
        if self.say.is_empty() || self.say.iter().any(|turn| turn.all().is_empty()) {
            return Err("says nothing".to_owned());
        }
        if self.checks().is_empty() && self.orders.is_none() {
            return Err("checks nothing".to_owned());
        }
        for (earlier, turn) in self.say.iter().enumerate() {
            for message in turn.all() {
                if let Message::Quote { quotes, .. } = message
                    && !(1..=earlier).contains(quotes)
                {
                    return Err(format!("quotes turn {quotes}, which is not an earlier one"));
                }
            }
        }
        let on_messenger = self.customer().channel() == Channel::Messenger;
        on_messenger
            .then_some(())
            .ok_or_else(|| "has a customer who is not messenger:<id>".to_owned())
    }
}
