//! kill -9 at each step from a customer's first word to a paid order that is picked up.

use std::thread;

use serde_json::json;

use crate::{
    catalogue::{TEA_SHOP, on_menu_page},
    crashes::crash,
    order_life::{book, exported, last_number},
    support::{Mishap, Reply, Signal, World, assert_has, bank, clock, until},
};

const CUSTOMER: &str = "7001";

#[derive(Clone, Copy, PartialEq)]
enum Kill {
    DuringTheModelCall,
    DuringTheSummary,
    AfterTheConfirmation,
    DuringTheOrdersNumber,
    Approval(Moment),
    Transfer(Moment),
    StatusTap(Moment),
}

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    /// Redis is holding writes up, so staff or the bank get no answer.
    BeforeTheWrite,
    /// The write is done, and the message to the customer is lost with the process.
    DuringTheSend,
}

fn order_through(kill: Kill) {
    let shop = TEA_SHOP.replace("L = \"38k\"", "L = { price = 38000, stock = 5 }");
    let world = World::new().file("shop.toml", shop).shop_setting(bank::SETTING);
    let mut world = world.env("SEPAY_SECRET", bank::SEPAY_SECRET).movable_clock().start();
    world.model.script(|turn| match turn.calls().as_slice() {
        [] if turn.question().contains("2 tra sua") => {
            let item =
                json!({"name": "tra sua", "variant": "L", "options": ["pudding"], "quantity": 2});
            Reply::call(
                "request_order",
                json!({"items": [item], "phone": "0901000009", "pay_by": "transfer"}),
            )
        }
        _ => turn.read_back(),
    });
    ask(&mut world, kill);
    confirm(&mut world, kill);

    let number = last_number(&world.messenger(CUSTOMER));
    let order = format!("/console/orders/{number}");
    let moment = if let Kill::Approval(moment) = kill { Some(moment) } else { None };
    step(&mut world, moment, |world| tap(world, &format!("{order}/approve"), &[]));
    let moment = if let Kill::Transfer(moment) = kill { Some(moment) } else { None };
    step(&mut world, moment, |world| {
        let (bot, transfer) = (world.url(""), bank::sepay_transfer(1, 90_000, &number));
        let now = clock::now().as_second();
        move || bank::sepay_signed(&bot, &transfer, bank::SEPAY_SECRET, now).status == 200
    });
    let moment = if let Kill::StatusTap(moment) = kill { Some(moment) } else { None };
    step(&mut world, moment, |world| tap(world, &order, &[("stage", "delivered")]));

    let (customer, owner) = (world.messenger(CUSTOMER), world.owner());
    // Its answer comes after anything that was still queued, and repeats the order's status.
    let last = customer.ask("thanks");
    let told = customer.replies().join("\n").replace(&last, "");
    for words in
        ["Your order:", "is placed", "accepted", "Amount: 90.000đ", "paid in full", "picked up"]
    {
        assert_eq!(told.matches(words).count(), 1, "{words} in {told}");
    }
    assert_eq!(book(&owner), ["delivered 90000"]);
    assert_eq!(exported(&owner)[0]["paid"], "90000");
    assert_eq!(customer.events("payment").len(), 1);
    assert_has(&on_menu_page(&owner, "trà sữa", "L"), "3 left");
}

fn ask(world: &mut World, kill: Kill) {
    let gate = match kill {
        Kill::DuringTheModelCall => Some(world.model.hold()),
        Kill::DuringTheSummary => Some(world.platforms.hold()),
        _ => None,
    };
    world.messenger(CUSTOMER).send("2 tra sua, 0901000009");
    if let Some(gate) = gate {
        gate.wait_for(1);
        crash(world);
    }
    world.messenger(CUSTOMER).reply(0);
    until("the summary's delivery", || world.is_idle());
}

fn confirm(world: &mut World, kill: Kill) {
    let ok = world.messenger(CUSTOMER).text_event("ok");
    if kill == Kill::DuringTheOrdersNumber {
        lose_the_send(world, |world| world.messenger(CUSTOMER).post(&ok));
    }
    world.messenger(CUSTOMER).post(&ok);
    if kill == Kill::AfterTheConfirmation {
        crash(world);
        world.messenger(CUSTOMER).post(&ok);
    }
    world.messenger(CUSTOMER).reply(1);
}

/// A form that staff have in front of them. Posting it says whether the bot answered.
fn tap(
    world: &World,
    path: &str,
    fields: &[(&'static str, &'static str)],
) -> impl FnOnce() -> bool + Send + use<> {
    let (staff, path, fields) = (world.staff(), path.to_owned(), fields.to_vec());
    let csrf = staff.csrf();
    move || staff.post_bare(&path, &[&fields[..], &[("csrf", &csrf)]].concat()).status == 303
}

/// Sends the request that `prepare` makes. After a kill it is sent again, as staff and the bank would.
fn step<Request: FnOnce() -> bool + Send>(
    world: &mut World,
    kill: Option<Moment>,
    prepare: impl Fn(&World) -> Request,
) {
    until("the queue to empty", || world.is_idle());
    match kill {
        None => {}
        Some(Moment::BeforeTheWrite) => {
            let send = prepare(world);
            world.redis.query::<()>(&["CLIENT", "PAUSE", "10000", "WRITE"]);
            thread::scope(|scope| {
                let is_answered = scope.spawn(send);
                until("a write to be held up", || {
                    !world.redis.query::<String>(&["INFO", "clients"]).contains("blocked_clients:0")
                });
                world.stop_bot(world.bots.len() - 1, Signal::SIGKILL);
                assert!(!is_answered.join().unwrap());
            });
            world.redis.query::<()>(&["CLIENT", "UNPAUSE"]);
            world.start_bot();
        }
        Some(Moment::DuringTheSend) => lose_the_send(world, |world| assert!(prepare(world)())),
    }
    assert!(prepare(world)());
    until("the queue to empty", || world.is_idle());
}

/// Kills the bot while it sends what `cause` makes it say.
fn lose_the_send(world: &mut World, cause: impl FnOnce(&World)) {
    world.platforms.queue([Mishap::CutBeforeDelivery]);
    let gate = world.platforms.hold();
    cause(world);
    gate.wait_for(1);
    crash(world);
}

#[test]
fn a_kill_during_the_model_call_leaves_one_order() {
    order_through(Kill::DuringTheModelCall);
}

#[test]
fn a_kill_during_the_summarys_send_leaves_one_order() {
    order_through(Kill::DuringTheSummary);
}

#[test]
fn a_kill_after_the_confirmation_was_acknowledged_leaves_one_order() {
    order_through(Kill::AfterTheConfirmation);
}

#[test]
fn a_kill_during_the_approval_leaves_one_order() {
    order_through(Kill::Approval(Moment::BeforeTheWrite));
}

#[test]
fn a_kill_after_the_approval_leaves_one_order() {
    order_through(Kill::Approval(Moment::DuringTheSend));
}

#[test]
fn a_kill_during_a_status_tap_tells_the_customer_once() {
    order_through(Kill::StatusTap(Moment::BeforeTheWrite));
}

#[test]
fn a_kill_after_a_status_tap_tells_the_customer_once() {
    order_through(Kill::StatusTap(Moment::DuringTheSend));
}

#[test]
fn a_kill_while_the_orders_number_is_sent_takes_the_stock_once() {
    order_through(Kill::DuringTheOrdersNumber);
}

#[test]
fn a_kill_during_the_banks_webhook_leaves_one_payment() {
    order_through(Kill::Transfer(Moment::BeforeTheWrite));
}

#[test]
fn a_kill_after_the_banks_webhook_leaves_one_payment() {
    order_through(Kill::Transfer(Moment::DuringTheSend));
}
