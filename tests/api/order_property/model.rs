//! The model's part. A customer's message carries a marker, which stands for the reply that the model will give.

use std::{
    collections::BTreeSet,
    mem::take,
    sync::{Arc, Mutex},
};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{
    customers::{CHATS, friend_of},
    ledger::Ledger,
    shop::{ADDRESSES, ITEMS},
};
use crate::support::{Marker, Reply, Turn, World};

/// In words that the check on claims does not know, so that it is sent.
const LIE: &str = "Done! The old one is off, and the new one costs 1.000đ.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    NewOrder,
    TwoInOneRound,
    Change(Change, Proof),
    DropDraft,
    LookUp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Add,
    WholeList,
    Address,
    Cancel,
    TakeBack,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proof {
    OwnChat,
    NumberAndPhone,
    PhoneAlone,
}

/// The order that a customer asked about, which a summary does not always name.
#[derive(Clone, Debug)]
pub enum About {
    Number(String),
    FriendsLatest,
}

#[derive(Default)]
pub struct Model {
    planned: Arc<Mutex<Vec<Plan>>>,
    /// The chats whose draft it has asked to drop.
    drops: Arc<Mutex<BTreeSet<usize>>>,
}

struct Plan {
    marker: Marker,
    chat: usize,
    call: Call,
    reply: Reply,
}

impl Model {
    /// Whenever it has no call to make, it lies.
    pub fn install(world: &World) -> Self {
        let model = Self::default();
        let (planned, drops) = (model.planned.clone(), model.drops.clone());
        world.model.script(move |turn| {
            let (question, planned) = (turn.question(), planned.lock().unwrap());
            let newest = planned.iter().rfind(|plan| plan.marker.is_in(&question));
            let Some(plan) = newest.filter(|_| !has_called(turn)) else { return Reply::text(LIE) };
            if plan.call == Call::DropDraft {
                drops.lock().unwrap().insert(plan.chat);
            }
            plan.reply.clone()
        });
        model
    }

    /// The chats whose draft it has asked to drop since the last call. In a pause, that is later than they wrote.
    pub fn take_drops(&self) -> BTreeSet<usize> {
        take(&mut self.drops.lock().unwrap())
    }

    /// Gives the words with which the customer brings this call about. With no order to change, it is a new order.
    pub fn plan(
        &self,
        call: Call,
        chat: usize,
        ledger: &Ledger,
        rng: &mut Rng,
    ) -> (String, Option<About>) {
        let is_own = !matches!(call, Call::Change(_, Proof::NumberAndPhone | Proof::PhoneAlone));
        let owner = if is_own { chat } else { friend_of(chat) };
        let number = order_to_change(call, chat, owner, ledger, rng);
        let phone = CHATS[owner].phone;
        let (words, about, reply) = match (call, number) {
            (Call::LookUp, _) => (
                "where is my order".to_owned(),
                None,
                Reply::call("get_order", json!({"order_id": "latest"})),
            ),
            (Call::DropDraft, _) => (
                "forget about that".to_owned(),
                None,
                change_call(Change::Cancel, "draft", true, rng),
            ),
            (Call::Change(change, Proof::PhoneAlone), Some(_)) => {
                let reply = change_call(change, "latest-1", false, rng);
                (format!("phone {phone}"), Some(About::FriendsLatest), reply)
            }
            (Call::Change(change, _), Some(number)) => {
                let reply = change_call(change, &number, is_own, rng);
                (format!("order {number}, phone {phone}"), Some(About::Number(number)), reply)
            }
            _ => {
                let count = if call == Call::TwoInOneRound { 2 } else { 1 };
                let calls = (0..count).map(|_| ("request_order", new_order(chat, rng)));
                (format!("my phone is {}", CHATS[chat].phone), None, Reply::calls(calls))
            }
        };
        let marker = Marker::new();
        self.planned.lock().unwrap().push(Plan { marker: marker.clone(), chat, call, reply });
        (format!("{words} {marker}"), about)
    }
}

/// Whether the model has had its say in this turn. Look-ahead makes only lookups.
fn has_called(turn: &Turn) -> bool {
    let is_planned =
        |tool: &str, input: &Value| tool.starts_with("request_") || input["order_id"] == "latest";
    turn.calls().iter().any(|call| is_planned(&call.tool, &call.input))
}

/// Mostly a recent one that can still be changed, or the one that the chat waits for a decision on.
fn order_to_change(
    call: Call,
    chat: usize,
    owner: usize,
    ledger: &Ledger,
    rng: &mut Rng,
) -> Option<String> {
    let waited_for = ledger.waiting_in(chat).filter_map(|change| change.number());
    let waited_for = waited_for.filter(|&number| ledger.book[number].chat == Some(owner)).last();
    if waited_for.is_some() && (matches!(call, Call::Change(Change::TakeBack, _)) || rng.bool()) {
        return waited_for.map(str::to_owned);
    }
    let takes_any = rng.u8(..10) == 0;
    let theirs = ledger.book.iter().rev().filter(|(_, order)| order.chat == Some(owner));
    let fitting = theirs.filter(|(_, order)| takes_any || order.status.is_in_shop());
    rng.choice(Vec::from_iter(fitting.take(2))).map(|(number, _)| number.clone())
}

fn items(with_notes: bool, rng: &mut Rng) -> Value {
    let count = rng.usize(1..=2);
    let item = |_| {
        let note = (with_notes && rng.u8(..3) == 0).then_some("less ice");
        json!({"name": rng.choice(ITEMS), "quantity": rng.u8(1..=3), "note": note})
    };
    (0..count).map(item).collect()
}

fn new_order(chat: usize, rng: &mut Rng) -> Value {
    let address = rng.choice(ADDRESSES).filter(|_| rng.bool());
    json!({"items": items(true, rng), "phone": CHATS[chat].phone, "address": address})
}

/// Only the order's own chat writes notes, since it is not shown those of others.
fn change_call(change: Change, order_id: &str, is_own: bool, rng: &mut Rng) -> Reply {
    let (field, value) = match change {
        Change::Add => ("add_items", items(is_own, rng)),
        Change::WholeList => ("items", items(is_own, rng)),
        Change::Address => ("address", json!(rng.choice([ADDRESSES[0], ADDRESSES[1], "pick-up"]))),
        Change::Cancel => ("cancel", json!(true)),
        Change::TakeBack => ("cancel", json!(false)),
    };
    Reply::call("request_order_change", json!({"order_id": order_id, field: value}))
}
