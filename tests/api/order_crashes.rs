//! kill -9 at each step from a customer's first word to "out for delivery".

use std::thread;

use crate::{
    approvals::form,
    crashes::crash,
    ordering::{cafe, delivery},
    support::{Browser, Mishap, Reply, Signal, World, assert_has, until},
};

const CUSTOMER: &str = "7001";

#[derive(Clone, Copy, PartialEq)]
enum Kill {
    DuringTheModelCall,
    DuringTheSummary,
    AfterTheConfirmation,
    Approval(Moment),
    StatusTap(Moment),
}

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    /// Redis is holding writes up, so staff get no answer.
    BeforeTheWrite,
    /// The write is done, and the message to the customer is lost with the process.
    DuringTheSend,
}

fn order_through(kill: Kill) {
    let mut world = cafe().movable_clock().start();
    world.model.script(|turn| match turn.calls().as_slice() {
        [] if turn.question().contains("2 bac xiu") => {
            Reply::call("request_order", delivery("bac xiu", 2))
        }
        _ => turn.read_back(),
    });
    ask(&mut world, kill);

    let ok = world.messenger(CUSTOMER).text_event("ok");
    world.messenger(CUSTOMER).post(&ok);
    if kill == Kill::AfterTheConfirmation {
        crash(&mut world);
        world.messenger(CUSTOMER).post(&ok);
    }
    world.messenger(CUSTOMER).reply(1);

    let minh = world.staff();
    let approve = form(&minh, "approve");
    let moment = if let Kill::Approval(moment) = kill { Some(moment) } else { None };
    let minh = tap(&mut world, minh, &approve, &[], moment);
    let accepted = world.messenger(CUSTOMER).reply(2);
    let number = accepted.split([' ', ',']).find(|word| word.starts_with("SB")).unwrap();

    let (order, stage) = (format!("/console/orders/{number}"), [("stage", "out_for_delivery")]);
    let moment = if let Kill::StatusTap(moment) = kill { Some(moment) } else { None };
    let minh = tap(&mut world, minh, &order, &stage, moment);

    let customer = world.messenger(CUSTOMER);
    customer.ask("thanks");
    let replies = customer.replies();
    let expected = ["Your order:", "is placed", "accepted", "out for delivery", "Heard"];
    assert_eq!(replies.len(), expected.len(), "{replies:#?}");
    replies.iter().zip(expected).for_each(|(reply, words)| assert_has(reply, words));
    let page = minh.page("/console/orders");
    assert_eq!(page.matches("<article").count(), 1);
    assert_has(&page, "tag out_for_delivery");
}

fn ask(world: &mut World, kill: Kill) {
    let gate = match kill {
        Kill::DuringTheModelCall => Some(world.model.hold()),
        Kill::DuringTheSummary => Some(world.platforms.hold()),
        _ => None,
    };
    world.messenger(CUSTOMER).send("2 bac xiu, 0901000009");
    if let Some(gate) = gate {
        gate.wait_for(1);
        crash(world);
    }
    world.messenger(CUSTOMER).reply(0);
    until("the summary's delivery", || world.is_idle());
}

/// Posts a form. After a kill, staff sign in to the new process and tap again.
fn tap(
    world: &mut World,
    staff: Browser,
    path: &str,
    fields: &[(&str, &str)],
    kill: Option<Moment>,
) -> Browser {
    until("the queue to empty", || world.is_idle());
    match kill {
        None => {
            staff.submit(path, fields);
            return staff;
        }
        Some(Moment::BeforeTheWrite) => {
            let csrf = staff.csrf();
            world.redis.query::<()>(&["CLIENT", "PAUSE", "10000", "WRITE"]);
            thread::scope(|scope| {
                let fields = [fields, &[("csrf", &csrf)]].concat();
                let unanswered = scope.spawn(move || staff.post_bare(path, &fields));
                until("a write to be held up", || {
                    !world.redis.query::<String>(&["INFO", "clients"]).contains("blocked_clients:0")
                });
                world.stop_bot(world.bots.len() - 1, Signal::SIGKILL);
                assert_ne!(unanswered.join().unwrap().status, 303);
            });
            world.redis.query::<()>(&["CLIENT", "UNPAUSE"]);
            world.start_bot();
        }
        Some(Moment::DuringTheSend) => {
            world.platforms.queue([Mishap::CutBeforeDelivery]);
            let gate = world.platforms.hold();
            staff.submit(path, fields);
            gate.wait_for(1);
            crash(world);
        }
    }
    let staff = world.staff();
    staff.submit(path, fields);
    staff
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
