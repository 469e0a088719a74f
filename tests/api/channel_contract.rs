//! What every adapter must do, given its own rules. Each test runs for every channel that the bot has.

use serde_json::{Value, json};
use shopbot::{
    channel::{Echo, Rules, rules},
    domain::{self, Fault},
};
use strum::VariantArray;

use crate::support::{
    Channel, Marker, Mishap, Reply, Response, World, assert_has, get, platforms::now_ms, post,
    until,
};

const HOUR_MS: i64 = 3_600_000;

/// Each channel's fake and rules. Fails for a channel that has no fake.
fn channels() -> impl Iterator<Item = (Channel, &'static Rules)> {
    domain::Channel::VARIANTS.iter().map(|&channel| {
        let fake = Channel::ALL.into_iter().find(|fake| fake.to_string() == channel.to_string());
        (fake.unwrap_or_else(|| panic!("{channel} has no fake")), rules(channel))
    })
}

/// Sets every time in a webhook's body.
fn set_time(body: &mut Value, ms: i64) {
    match body {
        Value::Array(items) => items.iter_mut().for_each(|item| set_time(item, ms)),
        Value::Object(fields) => {
            for (name, value) in fields {
                match name.as_str() {
                    "timestamp" | "time" | "date" if value.is_string() => {
                        *value = ms.to_string().into();
                    }
                    "timestamp" | "time" | "date" => *value = ms.into(),
                    _ => set_time(value, ms),
                }
            }
        }
        _ => {}
    }
}

#[test]
fn only_a_webhook_with_the_right_proof_is_stored_and_only_once() {
    let world = World::running();
    for (channel, rules) in channels() {
        let (customer, marker) = (world.customer(channel, "7001"), Marker::new());
        let url = world.url(&channel.webhook_path());
        let forgery = customer.text_event("this text is a forgery");
        let rejected = [
            world.platforms.post_signed_with(channel, &forgery, "not-the-secret"),
            post(&url, &[], &forgery.to_string()),
            post(&url, &[(rules.proof_header, "wrong")], "not JSON"),
        ];
        let status = if rules.acknowledges_rejected { 200 } else { 403 };
        assert_eq!(rejected.map(|response| response.status), [status; 3], "{channel}");

        let event = customer.text_event(&format!("hello {marker}"));
        customer.post(&event);
        customer.post(&event);
        customer.answer_to(&marker);
        assert_eq!(customer.events("message_in").len(), 1, "{channel}");
    }
}

#[test]
fn a_channel_that_is_not_set_up_has_no_webhook() {
    let mut world = World::new();
    for (name, _) in crate::support::platforms::SETTINGS {
        world.set_env(name, "");
    }
    world.start_bot();
    for (channel, _) in channels() {
        let posted = world.platforms.post(channel, &channel.text_event("7001", "hello"));
        let asked = get(&world.url(&channel.webhook_path()));
        assert_eq!([posted.status, asked.status], [404; 2], "{channel}");
    }
}

#[test]
fn a_reply_is_split_at_the_text_limit_and_its_echoes_do_not_pause_the_bot() {
    let world = World::running();
    for (channel, rules) in channels() {
        let (customer, end) = (world.customer(channel, "7001"), Marker::new());
        customer.ask("hello");
        let (full, other) = ("a".repeat(rules.max_text_bytes), "b".repeat(rules.max_text_bytes));
        world.model.queue([Reply::text(&format!("{full}{other}{end}"))]);
        customer.say("tell me everything");
        customer.answer_to(&end);

        assert_eq!(customer.replies()[1..], [full, other, end.to_string()], "{channel}");
        customer.ask("thank you");
    }
}

#[test]
fn a_message_is_answered_only_within_the_reply_window() {
    let world = World::running();
    for (channel, rules) in channels() {
        let say_ago = |id, age_ms: i64| {
            let customer = world.customer(channel, id);
            let mut event = customer.text_event("hello");
            set_time(&mut event, now_ms() - age_ms);
            customer.post(&event);
            customer
        };
        let window_ms = rules.reply_window.map(|window| window.as_millis() as i64);
        say_ago("7001", window_ms.unwrap_or(100 * HOUR_MS) - HOUR_MS).reply(0);
        if let Some(window_ms) = window_ms {
            let late = say_ago("7002", window_ms + HOUR_MS);
            late.audited(json!({"event": "handover"}));
            assert_eq!(late.replies(), [""; 0], "{channel}");
        }
    }
}

#[test]
fn an_unconfirmed_send_is_repeated_only_where_no_echo_settles_it() {
    let world = World::running();
    for (channel, rules) in channels() {
        let customer = world.customer(channel, "7001");
        world.platforms.queue([Mishap::CutAfterDelivery]);
        customer.ask("hello");
        customer.ask("hello again");

        let repeats = usize::from(rules.echo == Echo::Never);
        assert_eq!(customer.replies().len(), 2 + repeats, "{channel}");
    }
}

#[test]
fn a_refused_token_is_the_channels_fault_until_the_waiting_reply_goes_out() {
    let world = World::running();
    for (channel, _) in channels() {
        let customer = world.customer(channel, "7001");
        world.platforms.queue([Mishap::Rejected(Response::new(401, "Unauthorized"))]);
        customer.ask("hello");

        let code = channel.to_string().replace('-', "_");
        until(&format!("the fault of {channel} to begin and end"), || {
            let lines = world.audit(&[]).into_iter().filter(|line| line["fault"] == code);
            lines.map(|line| line["event"].clone()).eq([json!("fault"), json!("recovered")])
        });
        assert_eq!(customer.replies().len(), 1, "{channel}");
    }
}

#[test]
fn doctor_checks_each_channel_and_messages_nobody() {
    let world = World::running();
    until("the Page's subscription", || !world.platforms.page_fields().is_empty());
    let report = world.cli(&["doctor"]).success();
    for (channel, _) in channels() {
        assert_has(&report, &format!("ok    {channel}"));
        assert_has(&report, &channel.webhook_path());
    }
    assert_eq!(world.platforms.attempts().len(), 0);
}

#[test]
fn stored_fault_codes_are_still_read() {
    let codes = "messenger zalo_oa zalo_bot signature page_warning page_blocked model budget orders \
        shop_file alert_chat alert_url pictures storage disk memory";
    for code in codes.split(' ') {
        let fault: Fault = serde_json::from_value(json!(code)).unwrap();
        assert_eq!((json!(fault), fault.to_string()), (json!(code), code.to_owned()));
    }
}
