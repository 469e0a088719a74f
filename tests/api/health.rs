//! Status, alerts and `doctor` report what the last real attempts did.

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::support::{
    Browser, Channel, Mishap, Reply, Response, Server, World, assert_has, assert_lacks, between,
    platforms::{messenger, now_ms, zalo_bot, zalo_oa},
    shop,
    status::{faulty_part, part},
    until,
};

const HEALTHY: &str = "No faults";

fn check_again(staff: &Browser, name: &str) -> String {
    staff.submit("/console/status/check", &[("part", name)])
}

/// The line on which `doctor` fails for this part.
#[track_caller]
fn doctors_failure(world: &World, name: &str) -> String {
    let output = world.cli(&["doctor"]);
    assert!(!output.status.success(), "{output:#?}");
    between(&output.stdout, &format!("FAIL  {name:<10} the bot reported"), "\n").to_owned()
}

#[test]
fn sends_that_keep_failing_are_a_fault_until_one_goes_out() {
    let refused = Mishap::Rejected;
    for (channel, name, mishap, cause) in [
        (Channel::Messenger, "messenger", refused(messenger::error(500, 2, 0)), "code 2"),
        (Channel::ZaloOa, "zalo_oa", refused(Response::new(503, "busy")), "HTTP 503"),
        (Channel::ZaloBot, "zalo_bot", refused(zalo_bot::error(429)), "quota is used up"),
    ] {
        let world = World::new().movable_clock().start();
        let (staff, customer) = (world.staff(), world.customer(channel, "7001"));
        world.platforms.script(move |_| Some(mishap.clone()));
        let marker = customer.say("hello");

        assert_has(&faulty_part(&staff, name), cause);
        assert_has(&doctors_failure(&world, name), cause);
        // The token is good all along, which says nothing about sends.
        assert_has(&check_again(&staff, name), "Waiting replies are being tried again");
        assert_has(&part(&staff, name), cause);

        world.platforms.script(|_| None);
        world.advance_clock(SignedDuration::from_mins(1));
        customer.answer_to(&marker);
        until("the fault to end", || part(&staff, name).contains(HEALTHY));
    }
}

#[test]
fn refused_connections_are_a_fault() {
    let closed = Server::start(|_| None).url();
    let world = World::new().env("ZALO_BOT_API_BASE", &closed).start();

    world.zalo_bot("7001").say("hello");

    assert_has(&faulty_part(&world.staff(), "zalo_bot"), "connect");
}

#[test]
fn sends_whose_outcome_is_never_learned_are_a_fault() {
    let world = World::running();
    world.platforms.script(|_| Some(Mishap::CutBeforeDelivery));

    for id in ["7001", "7002", "7003"] {
        world.messenger(id).say("hello");
    }

    assert_has(&faulty_part(&world.staff(), "messenger"), "broke");
}

#[test]
fn a_fault_shows_its_newest_cause_and_is_logged_once() {
    let world = World::running();
    let staff = world.staff();
    world.platforms.script(|_| Some(Mishap::Rejected(zalo_oa::error(-221))));
    world.zalo_oa("7001").say("hello");
    assert_has(&faulty_part(&staff, "zalo_oa"), "must be verified");

    world.platforms.script(|_| Some(Mishap::Rejected(zalo_oa::error(-211))));
    world.zalo_oa("7002").say("hello");

    until("the newest cause", || part(&staff, "zalo_oa").contains("run out of quota"));
    until("doctor to learn it", || doctors_failure(&world, "zalo_oa").contains("run out of quota"));
    assert_eq!(world.audit(&[]).iter().filter(|line| line["event"] == "fault").count(), 1);
}

#[test]
fn one_unreachable_customer_is_no_fault_but_a_refusal_of_everyone_is_until_one_is_reached() {
    let world = World::running();
    let staff = world.staff();
    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(400, 551, 0))));
    for sends in 1..=4 {
        world.messenger("7001").say("hello");
        until("the refusal", || world.platforms.attempts().len() == sends && world.is_idle());
    }
    assert_has(&part(&staff, "messenger"), HEALTHY);

    for id in ["7002", "7003"] {
        world.messenger(id).say("hello");
    }
    assert_has(&faulty_part(&staff, "messenger"), "551");

    assert_has(&check_again(&staff, "messenger"), "only a real answer");
    world.platforms.script(|_| None);
    world.messenger("7004").ask("hello");
    until("the fault to end", || part(&staff, "messenger").contains(HEALTHY));
}

/// A fault of Zalo OA whose waiting reply staff have cancelled, in a chat where the customer has written since.
fn with_nothing_left_to_send(world: &World, staff: &Browser, refusal: Response) {
    world.platforms.script(move |_| Some(Mishap::Rejected(refusal.clone())));
    let customer = world.zalo_oa("7001");
    customer.say("hello");
    faulty_part(staff, "zalo_oa");
    customer.post(&zalo_oa::staff_echo("7001", "Chủ quán đây ạ"));
    customer.audited(json!({"event": "delivery", "outcome": "cancelled"}));
    customer.say("ok");
}

#[test]
fn an_outage_of_a_channel_ends_by_itself_while_its_chats_are_with_staff() {
    let world = World::new().movable_clock().start();
    let staff = world.staff();
    with_nothing_left_to_send(&world, &staff, Response::new(503, "busy"));

    world.advance_clock(SignedDuration::from_mins(2));

    until("the fault to end with no send", || part(&staff, "zalo_oa").contains(HEALTHY));
    assert!(world.platforms.delivered().is_empty());
}

#[test]
fn a_good_token_does_not_end_a_fault_of_quota() {
    let world = World::running();
    let staff = world.staff();
    with_nothing_left_to_send(&world, &staff, zalo_oa::error(-211));

    assert_has(&check_again(&staff, "zalo_oa"), "only a real answer");

    assert_has(&doctors_failure(&world, "zalo_oa"), "quota");
}

#[test]
fn a_400_to_customers_that_the_check_does_not_meet_is_still_a_fault() {
    let world = World::running();
    let staff = world.staff();
    world.model.script(|turn| match turn.shows("hello") {
        true => Reply::error(400, "messages.0: not supported"),
        false => turn.read_back(),
    });
    for id in ["7001", "7002"] {
        world.messenger(id).exchange("hello");
    }
    until("the check", || world.model.calls() == 3);

    world.messenger("7003").exchange("hello");

    assert_has(&faulty_part(&staff, "model"), "HTTP 400");
    assert_has(&check_again(&staff, "model"), "only a real answer");
}

#[test]
fn one_odd_request_is_no_fault_of_claudes_but_a_400_to_everyone_is() {
    let world = World::running();
    let staff = world.staff();
    world.model.script(|_| Reply::error(400, "tools.0: not supported"));
    for _ in 0..3 {
        world.messenger("7001").exchange("hello");
    }
    assert_has(&part(&staff, "model"), HEALTHY);

    for id in ["7002", "7003"] {
        world.messenger(id).exchange("hello");
    }
    assert_has(&faulty_part(&staff, "model"), "HTTP 400");
    assert_has(&check_again(&staff, "model"), "The fault is still there");
    assert_has(&part(&staff, "model"), "tools.0: not supported");

    world.model.script(|turn| turn.read_back());
    assert_has(&check_again(&staff, "model"), "The fault is over");
    assert_has(&part(&staff, "model"), HEALTHY);
}

#[test]
fn in_a_quiet_shop_a_single_400_is_followed_by_a_check_that_finds_the_fault() {
    let world = World::running();
    world.model.script(|_| Reply::error(400, "tools.0: not supported"));

    world.messenger("7001").exchange("hello");

    assert_has(&faulty_part(&world.staff(), "model"), "tools.0: not supported");
}

#[test]
fn a_400_about_the_account_is_a_fault_at_once_and_ends_though_nobody_writes() {
    let error = json!({"type": "invalid_request_error", "message": "Disabled.", "details": {"error_code": "organization_on_hold"}});
    let world = World::new().movable_clock().start();
    let staff = world.staff();
    for (refusal, cause) in [
        (Reply::Raw(Response::new(400, json!({"type": "error", "error": error}))), "on hold"),
        (Reply::error(401, "API key has expired"), "may have expired"),
        (Reply::error(400, "Your credit balance is too low."), "credit has run out"),
    ] {
        world.model.script(move |_| refusal.clone());
        world.messenger("7001").exchange("hello");
        assert_has(&part(&staff, "model"), cause);
    }

    world.model.script(|turn| turn.read_back());

    until("the fault to end", || {
        world.advance_clock(SignedDuration::from_mins(1));
        part(&staff, "model").contains(HEALTHY)
    });
}

#[test]
fn a_key_with_no_workspace_is_told_to_set_one_and_then_works() {
    let mut world = World::new();
    world.model.require_workspace("wrkspc_01");
    assert_has(&world.cli(&["doctor"]).stdout, "set ANTHROPIC_WORKSPACE_ID");
    assert!(!world.model.take_refusals().is_empty());

    world.set_env("ANTHROPIC_WORKSPACE_ID", "wrkspc_01");

    world.start().messenger("7001").ask("hello");
}

#[test]
fn a_fault_that_the_first_release_stored_is_checked_at_start() {
    let world = World::new();
    let report = json!({"since": now_ms(), "cause": "the API refused the key"}).to_string();
    let () = world.redis.query(&["HSET", "{shopbot}:faults", "model", &report]);
    assert_has(&doctors_failure(&world, "model"), "refused the key");

    let world = world.start();

    until("the fault to end", || world.log().contains("working again"));
}

fn policy_event(spelling: &str, action: &str) -> Value {
    let notice = json!({"action": action, "reason": "Spam <b>sent</b>"});
    let page = json!({"id": messenger::PAGE_ID});
    messenger::batch([json!({"recipient": page, "timestamp": now_ms(), spelling: notice})])
}

#[test]
fn metas_policy_notices_are_recorded_and_shown_until_they_are_over() {
    for spelling in ["policy_enforcement", "policy-enforcement"] {
        let world = World::running();
        let staff = world.staff();
        let notify =
            |action| world.platforms.post(Channel::Messenger, &policy_event(spelling, action));
        let forged = policy_event(spelling, "block");
        assert_eq!(world.platforms.post_signed_with(Channel::Messenger, &forged, "no").status, 403);
        assert_lacks(&staff.page("/console/status"), "part-page_blocked");

        notify("warning").assert_ok();
        notify("block").assert_ok();

        assert_has(&part(&staff, "page_warning"), "Spam &#60;b&#62;sent");
        assert_has(&staff.page("/console/"), "Meta has blocked the Page");
        assert_has(&doctors_failure(&world, "page_blocked"), "Spam");
        assert!(world.audit(&[]).iter().any(|line| line["fault"] == "page_blocked"));

        notify("unblock").assert_ok();
        assert_lacks(&check_again(&staff, "page_warning"), "part-page_");
        let field = "messaging_policy_enforcement".to_owned();
        until("the subscription", || world.platforms.page_fields().contains(&field));
    }
}

#[test]
fn each_of_metas_warnings_is_logged_once() {
    let world = World::running();
    let first = policy_event("policy_enforcement", "warning");
    let second = first.to_string().replace("Spam", "Tags").parse().unwrap();

    for event in [&first, &first, &second] {
        world.platforms.post(Channel::Messenger, event).assert_ok();
    }

    assert_eq!(world.audit(&[]).iter().filter(|line| line["fault"] == "page_warning").count(), 2);
}

#[test]
fn a_broken_orders_file_is_no_fault_while_an_upload_stands_in_for_it() {
    let mut world = World::running();
    let owner = world.owner();
    world.write("orders.csv", "nothing,useful\n1,2\n");
    faulty_part(&owner, "orders");

    let preview = owner.post_file("/console/upload", &owner.csrf(), shop::orders().as_bytes()).body;
    owner.submit("/console/upload/confirm", &[("id", between(&preview, "\"id\" value=\"", "\""))]);
    until("the fault to end", || part(&owner, "orders").contains(HEALTHY));
    assert_has(&world.cli(&["doctor"]).stdout, "ok    orders");
    world.start_bot();

    owner.submit("/console/upload/remove", &[]);
    assert_has(&faulty_part(&owner, "orders"), "orders.csv");
}

#[test]
fn a_picture_over_zalos_limit_goes_as_a_link_and_is_named_until_it_is_smaller() {
    const LINK: &str = "https://bot.example.com/pictures/menu";
    let file = format!("{}\n[pictures]\nmenu = \"menu.png\"\n", shop::FILE);
    let world = World::new().file("shop.toml", file).file("menu.png", vec![b'x'; 1_100_000]);
    let world = world.env("PUBLIC_URL", "https://bot.example.com").start();
    let is_sent_as_text = |channel, id| {
        world.model.queue([Reply::call("send_picture", json!({"name": "menu"}))]);
        let customer = world.customer(channel, id);
        customer.say("the menu please");
        assert_eq!(customer.reply(1), LINK);
        world.platforms.delivered().pop().unwrap().body["message"]["text"] == LINK
    };

    assert!(is_sent_as_text(Channel::ZaloOa, "7001"));
    assert!(!is_sent_as_text(Channel::Messenger, "7002"));
    let (staff, named) = (world.staff(), "\"menu\" is over 1 MB");
    assert_has(&faulty_part(&staff, "pictures"), "is over 1 MB");
    assert_has(&world.log(), named);
    assert_has(&world.cli(&["doctor"]).success(), named);

    world.write("menu.png", vec![b'x'; 1_000_000]);
    until("the warning to end", || !staff.page("/console/status").contains("part-pictures"));
    assert!(!is_sent_as_text(Channel::ZaloOa, "7003"));
}
