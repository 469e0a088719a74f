use serde_json::json;

use crate::support::{
    Channel, Marker, Mishap, Reply, Response, World, assert_has, assert_lacks,
    platforms::{messenger, zalo_bot, zalo_oa},
};

/// A reply of several parts, and the markers in it.
fn long_reply() -> (Reply, Vec<Marker>) {
    let markers: Vec<_> = (0..100).map(|_| Marker::new()).collect();
    let sentence = |marker| format!("Bạc xỉu **ít ngọt** cho cả nhà 👩‍👩‍👦 nhé {marker}.");
    let sentences: Vec<_> = markers.iter().map(sentence).collect();
    (Reply::text(&sentences.join(" ")), markers)
}

#[test]
fn only_the_first_reply_says_that_an_ai_is_answering() {
    let world = World::running();
    for channel in Channel::ALL {
        let customer = world.customer(channel, "7001");
        let first = customer.ask("hello");
        let (disclosure, _) = first.split_once("Heard").unwrap();
        assert_has(disclosure, "AI");
        assert!(customer.ask("hello again").starts_with("Heard"));
    }
}

#[test]
fn markdown_arrives_as_plain_text() {
    let world = World::running();
    world.model.queue([Reply::text(
        "## Menu\n\n- **Black coffee**: `25,000`\n- *Egg banh mi*\n\n\
         See [our page](https://shop.example/a_b_c) about order #1041.",
    )]);

    let reply = world.messenger("7001").exchange("hello");

    for kept in ["Menu", "Black coffee: 25,000", "https://shop.example/a_b_c", "#1041"] {
        assert_has(&reply, kept);
    }
    for markup in ["##", "*", "`", "]("] {
        assert_lacks(&reply, markup);
    }
}

#[test]
fn a_long_reply_arrives_whole_and_in_order_split_between_sentences() {
    let world = World::running();
    for channel in Channel::ALL {
        let (customer, (reply, markers)) = (world.customer(channel, "7001"), long_reply());
        world.model.queue([reply]);
        customer.say("tell me everything");
        customer.answer_to(&markers[99]);

        let parts = customer.replies();
        assert!(parts.len() > 1 && parts.iter().all(|part| part.ends_with('.')), "{parts:#?}");
        assert_eq!(Marker::all_in(&parts.concat()), markers);
    }
}

#[test]
fn text_without_spaces_is_never_split_inside_a_character() {
    let world = World::running();
    let (customer, end) = (world.messenger("7001"), Marker::new());
    world.model.queue([Reply::text(&format!("{} {end}", "👩‍👩‍👦".repeat(400)))]);
    customer.say("hello");
    customer.answer_to(&end);

    let whole: usize = customer.replies().iter().map(|part| part.matches("👩‍👩‍👦").count()).sum();
    assert_eq!(whole, 400);
}

#[test]
fn a_passing_send_failure_is_retried_without_another_model_call() {
    let world = World::running();
    let failures = [
        (Channel::Messenger, messenger::error(500, 2, 0)),
        (Channel::ZaloOa, zalo_oa::error(-200)),
        (Channel::ZaloBot, zalo_bot::error(403)),
    ];
    for (index, (channel, failure)) in failures.into_iter().enumerate() {
        let customer = world.customer(channel, "7001");
        world.platforms.queue([Mishap::Rejected(failure)]);

        customer.ask("hello");

        customer.audited(json!({"event": "delivery", "outcome": "retrying"}));
        customer.audited(json!({"event": "delivery", "outcome": "delivered"}));
        assert_eq!((world.model.calls(), customer.replies().len()), (index + 1, 1));
    }
}

#[test]
fn a_failure_in_the_middle_of_a_long_reply_repeats_no_part_and_keeps_the_order() {
    let world = World::running();
    let (customer, (reply, mut markers)) = (world.messenger("7001"), long_reply());
    world.model.queue([reply]);
    let gate = world.platforms.hold();
    customer.say("tell me everything");
    gate.wait_for(1);
    world.platforms.queue([Mishap::Rejected(messenger::error(500, 2, 0))]);
    markers.push(customer.say("and one more thing"));
    gate.open();

    customer.answer_to(&markers[100]);

    assert_eq!(Marker::all_in(&customer.replies().concat()), markers);
}

#[test]
fn a_final_send_failure_is_flagged_not_retried_and_blocks_nothing() {
    let world = World::running();
    let failures: [(Channel, Response); 5] = [
        (Channel::Messenger, messenger::error(400, 551, 1_545_041)),
        (Channel::Messenger, messenger::error(400, 10, 2_018_278)),
        (Channel::ZaloOa, zalo_oa::error(-213)),
        (Channel::ZaloOa, zalo_oa::error(-230)),
        (Channel::ZaloBot, zalo_bot::error(400)),
    ];
    for (index, (channel, failure)) in failures.into_iter().enumerate() {
        let customer = world.customer(channel, &format!("71{index}"));
        world.platforms.queue([Mishap::Rejected(failure)]);

        let lost = customer.say("hello");
        customer.flagged("undelivered");
        customer.audited(json!({"event": "delivery", "outcome": "failed"}));
        assert_eq!(world.platforms.attempts().len(), 2 * index + 1);

        // The lost reply is not in the history, so the model takes the question up again.
        assert!(lost.is_in(&customer.ask("hello again")));
        assert_eq!(customer.replies().len(), 1);
    }
}

#[test]
fn a_send_that_arrived_unconfirmed_is_settled_by_its_echo() {
    let world = World::running();
    let cases = [
        (Channel::Messenger, Mishap::CutAfterDelivery),
        (Channel::Messenger, Mishap::DeliveredBut(messenger::error(500, 1, 0))),
        (Channel::ZaloOa, Mishap::CutAfterDelivery),
    ];
    for (index, (channel, mishap)) in cases.into_iter().enumerate() {
        let customer = world.customer(channel, &format!("71{index}"));
        world.platforms.queue([mishap]);

        customer.ask("hello");
        customer.ask("hello again");

        assert_eq!(customer.replies().len(), 2, "{channel}");
    }
}

#[test]
fn a_send_that_was_cut_and_has_no_echo_is_sent_again() {
    let world = World::running();
    world.platforms.queue([Mishap::CutBeforeDelivery]);

    world.messenger("7001").ask("hello");

    assert_eq!((world.platforms.attempts().len(), world.model.calls()), (2, 1));
}
