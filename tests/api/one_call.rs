//! Calls that carry the model's reply, and so need no second model call.

use serde_json::{Value, json};

use crate::support::{Reply, World, assert_has, assert_lacks, shop};

fn call_staff(reply: &str) -> (&'static str, Value) {
    ("call_staff", json!({"reason": "a broken cup", "reply": reply}))
}

fn picture(name: &str, reply: &str) -> (&'static str, Value) {
    ("send_picture", json!({"name": name, "reply": reply}))
}

fn with_pictures() -> World {
    let pictures = "[pictures]\nmenu = \"https://cdn.example.com/menu.png\"\nmap = \"https://cdn.example.com/map.png\"";
    World::new().file("shop.toml", format!("{}\n{pictures}\n", shop::FILE))
}

#[test]
fn calling_staff_takes_one_model_call_and_is_audited() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.model.queue([Reply::calls([call_staff("**Sorry.** Our staff will reply.")])]);

    assert!(customer.exchange("my cup broke").ends_with("Sorry. Our staff will reply."));

    assert_eq!(customer.flagged("staff_called")["note"], "a broken cup");
    customer.audited(json!({"event": "tool_call", "tool": "call_staff"}));
    assert_eq!((world.model.calls(), customer.events("handover").len()), (1, 1));
}

fn with_staff_away() -> World {
    let later = |minutes: i64| shop::minutes_ago(-minutes).split_once(' ').unwrap().1.to_owned();
    with_pictures().shop_setting(&format!("staffed_hours = \"{}-{}\"", later(120), later(180)))
}

#[test]
fn a_short_vietnamese_reply_or_one_with_loan_words_gets_no_english_around_it() {
    let world = with_staff_away();
    let file = world.read("shop.toml").replace("language = \"en\"", "language = \"vi\"");
    let world = world.file("shop.toml", file).start();
    for (said, psid) in
        ["Size M shop check kho cho bạn nha.", "Menu nha", "Ok!"].into_iter().zip(7100..)
    {
        world.model.queue([Reply::calls([call_staff(said)])]);

        let reply = world.messenger(&psid.to_string()).exchange("size M");

        assert_has(&reply, "trợ lý AI");
        assert_has(&reply.replace('!', "."), ". Nhân viên làm việc lại từ");
    }
}

#[test]
fn the_reply_says_when_staff_are_back() {
    let world = with_staff_away().start();
    let said = "Dạ, mình đã báo nhân viên ạ.";
    let rounds = [vec![call_staff(said)], vec![call_staff(said), picture("menu", said)]];
    for (round, psid) in rounds.into_iter().zip(7100..) {
        world.model.queue([Reply::calls(round)]);

        let reply = world.messenger(&psid.to_string()).exchange("ly bị vỡ");

        assert_has(&reply, "ạ. Nhân viên làm việc lại từ");
        assert_eq!(reply.matches(said).count(), 1, "{reply}");
    }
}

#[test]
fn a_reply_that_comes_with_a_picture_is_kept_beside_a_summary() {
    let world = with_pictures().start();
    let customer = world.messenger("7001");
    let order = json!({"items": [{"name": "black coffee", "quantity": 1}], "phone": "0901234567", "address": "45 Lê Lợi"});
    world
        .model
        .queue([Reply::calls([picture("menu", "It has no sugar."), ("request_order", order)])]);

    customer.exchange("menu please, is it sweet? One to 45 Lê Lợi, 0901234567");

    let reply = customer.events("reply")[0].to_string();
    assert_has(&reply, "It has no sugar.");
    assert_has(&reply, "45 Lê Lợi");
}

#[test]
fn two_pictures_with_one_reply_take_one_model_call() {
    let world = with_pictures().start();
    let customer = world.messenger("7001");
    world.model.queue([Reply::calls([picture("menu", "Here."), picture("map", "Here.")])]);

    assert_eq!(customer.exchange("menu and map please").matches("Here.").count(), 1);

    assert_eq!(customer.events("reply")[0]["pictures"], json!(["menu", "map"]));
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn the_model_is_asked_again_after_a_failure_a_lookup_a_blank_reply_or_a_false_claim() {
    let world = with_pictures().start();
    let lookup = ("get_order", json!({"order_id": "1043"}));
    let rounds = [
        vec![picture("cake", "Too early.")],
        vec![picture("menu", "Too early."), picture("cake", "")],
        vec![call_staff("Too early."), lookup],
        vec![call_staff(" ")],
        vec![picture("menu", "Too early."), call_staff("")],
        vec![call_staff("Too early. Your order has been cancelled.")],
    ];
    for (round, psid) in rounds.into_iter().zip(7100..) {
        world.model.queue([Reply::calls(round), Reply::text("Second thoughts.")]);

        let reply = world.messenger(&psid.to_string()).exchange("hello");

        assert_has(&reply, "Second thoughts.");
        assert_lacks(&reply, "Too early");
    }
}
