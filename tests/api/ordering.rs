//! A customer's side of ordering: the summary, and what does and does not confirm it.

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::support::{
    Channel, Customer, Mishap, Reply, World, assert_has, assert_lacks, platforms::messenger, shop,
    until,
};

pub fn cafe() -> World {
    let menu = "[menu]\n\"bạc xỉu\" = { price = 32000, also = [\"white coffee\"] }\n\"trà dừa\" = 20000\n\"trà dứa\" = 21000";
    World::new()
        .file("shop.toml", shop::FILE.replace("[menu]", menu))
        .shop_setting("delivery_fee = 15000\nfree_delivery_from = 150000")
}

pub fn delivery(name: &str, quantity: i64) -> Value {
    json!({"items": [{"name": name, "quantity": quantity, "note": "it da"}], "phone": "0901 000 009", "address": "45 Le Loi"})
}

/// The customer writes `text`, with the call's phone if it has one. The model makes the call, and they get its summary.
#[track_caller]
pub fn offered(world: &World, customer: &Customer, text: &str, tool: &str, input: Value) -> String {
    let (before, phone) =
        (customer.replies().len(), input["phone"].as_str().unwrap_or_default().to_owned());
    world.model.queue([Reply::call(tool, input)]);
    customer.send(format!("{text} {phone}").trim());
    let summary = customer.reply(before);
    until("the summary's delivery", || customer.audit().last().unwrap()["event"] == "delivery");
    summary
}

/// Sends exactly this text, and gives the next reply once that is recorded as sent.
#[track_caller]
pub fn told(customer: &Customer, text: &str) -> String {
    answer(customer, &customer.text_event(text))
}

#[track_caller]
pub fn order(world: &World, customer: &Customer, quantity: i64) -> String {
    offered(world, customer, "hello", "request_order", delivery("BAC XIU", quantity))
}

/// Has the model make a call that must fail, and gives its error.
#[track_caller]
pub fn refusal(world: &World, customer: &Customer, text: &str, tool: &str, input: Value) -> String {
    let summaries = customer.events("request_made").len();
    world.model.queue([Reply::call(tool, input)]);
    customer.ask(text);
    let call = world.model.last().calls().pop().unwrap();
    assert!(call.is_error && customer.events("request_made").len() == summaries, "{}", call.result);
    call.result
}

#[track_caller]
pub fn answer(customer: &Customer, event: &Value) -> String {
    let before = customer.replies().len();
    customer.post(event);
    let reply = customer.reply(before);
    until("its delivery", || customer.audit().last().unwrap()["event"] == "delivery");
    reply
}

/// A button of the last message that Messenger delivered: 0 confirms and 1 drops. Each call makes a new tap on it.
pub fn tap(world: &World, button: usize) -> impl Fn() -> Value + use<> {
    let sent = world.platforms.delivered().pop().unwrap();
    let button = sent.body["message"]["quick_replies"][button].clone();
    move || {
        let message =
            json!({"text": button["title"], "quick_reply": {"payload": button["payload"]}});
        messenger::batch([messenger::message(&sent.to, message)])
    }
}

#[test]
fn code_prices_the_order_and_its_delivery() {
    let world = cafe().start();
    let summary = order(&world, &world.messenger("7001"), 2);
    for line in [
        "2 × bạc xỉu (it da): 64.000đ",
        "Delivery: 15.000đ",
        "Total: 79.000đ",
        "45 Le Loi",
        "0901000009",
    ] {
        assert_has(&summary, line);
    }
    let large = offered(
        &world,
        &world.messenger("7002"),
        "hi",
        "request_order",
        delivery("White Coffee", 5),
    );
    assert_has(&large, "Delivery: free\nTotal: 160.000đ");
    let pick_up = json!({"items": [{"name": "Trà Dứa", "quantity": 1}], "phone": "0901000009", "address": "Lấy tại quán"});
    assert_has(
        &offered(&world, &world.messenger("7003"), "hi", "request_order", pick_up),
        "Total: 21.000đ\nPick-up",
    );
}

#[test]
fn a_bad_item_quantity_or_price_is_an_error_for_the_model() {
    let world = cafe().start();
    let mut priced = delivery("bac xiu", 1);
    priced["items"][0]["price"] = 1.into();
    for (input, advice) in [
        (delivery("pho", 1), "not on the menu"),
        (delivery("tra dua", 1), "several"),
        (delivery("bac xiu", 0), "quantity"),
        (delivery("bac xiu", 9999), "quantity"),
        (priced, "Invalid input"),
    ] {
        assert_has(
            &refusal(&world, &world.messenger("7001"), "hi", "request_order", input),
            advice,
        );
    }
}

#[test]
fn a_whole_message_of_assent_confirms_on_every_channel_without_a_model_call() {
    let world = cafe().start();
    for (index, word) in ["ok", "Dạ", "đồng ý!", "👍", "dạ ok ạ", "OK shop"].into_iter().enumerate()
    {
        let customer = world.customer(Channel::ALL[index % 3], &format!("700{index}"));
        order(&world, &customer, 1);
        let calls = world.model.calls();
        assert_has(&answer(&customer, &customer.text_event(word)), "is placed");
        customer.flagged("request");
        assert_eq!(
            (customer.events("request_confirmed").len(), world.model.calls()),
            (1, calls),
            "{word}"
        );
    }
}

#[test]
fn other_words_and_the_model_confirm_nothing() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    for text in ["ok nhưng ít đường", "ok?", "vắng nhà", "dạ bận", "dạ 👎", "Huy"]
    {
        order(&world, &customer, 1);
        world.model.queue([Reply::text("OK.")]);
        assert_eq!(told(&customer, text), "OK.");
    }
    order(&world, &customer, 1);
    assert_has(&told(&customer, "hủy"), "dropped");
    assert_has(&told(&customer, "ok"), "Heard");
    assert!(customer.events("request_confirmed").is_empty());
}

#[test]
fn an_ok_sent_before_the_summary_does_not_confirm_it() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    let early = customer.text_event("ok");
    order(&world, &customer, 1);
    assert_has(&answer(&customer, &early), "Heard");
    assert!(customer.events("request_confirmed").is_empty());
}

#[test]
fn a_tap_counts_once_and_only_for_the_newest_summary() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    order(&world, &customer, 1);
    let old = tap(&world, 0);
    order(&world, &customer, 2);
    let (new, drop) = (tap(&world, 0), tap(&world, 1));

    assert_has(&answer(&customer, &old()), "out of date");
    assert_has(&customer.reply(3), "2 × bạc xỉu");
    let tapped = new();
    assert_has(&answer(&customer, &tapped), "79.000đ in all, is placed");
    customer.post(&tapped);
    for again in [new(), drop()] {
        assert_has(&answer(&customer, &again), "stands, and is waiting to be accepted");
    }
    assert_eq!(customer.events("request_confirmed").len(), 1);
}

#[test]
fn a_yes_after_half_an_hour_gets_the_summary_again() {
    let world = cafe().movable_clock().start();
    let (tapper, typist) = (world.messenger("7001"), world.zalo_bot("7002"));
    order(&world, &tapper, 1);
    let confirm = tap(&world, 0);
    order(&world, &typist, 1);
    world.advance_clock(SignedDuration::from_mins(31));

    for (customer, yes) in [(&tapper, confirm()), (&typist, typist.text_event("👍"))] {
        assert_has(&answer(customer, &yes), "over 30 minutes old");
        assert_has(&customer.reply(2), "Total: 47.000đ");
        assert!(customer.events("request_confirmed").is_empty());
        assert_has(&told(customer, "ok"), "is placed");
    }
}

#[test]
fn a_phone_alone_may_add_items_and_never_learns_the_number() {
    let world = cafe().start();
    let (customer, text) =
        (world.messenger("7001"), "0901000001, add an egg banh mi if it has not left");
    let cancel = json!({"order_id": "latest-1", "cancel": true});
    assert_has(&refusal(&world, &customer, text, "request_order_change", cancel), "order number");

    let add =
        json!({"order_id": "latest-1", "add_items": [{"name": "egg banh mi", "quantity": 1}]});
    assert_has(
        &offered(&world, &customer, text, "request_order_change", add),
        "Extra to pay: 25.000đ",
    );
    let tools: Vec<_> = world.model.last().calls().into_iter().map(|call| call.tool).collect();
    assert_eq!(tools, ["find_order_by_phone", "get_order"]);
    answer(&customer, &customer.text_event("ok"));
    customer.ask("thanks");
    assert_lacks(&customer.replies().concat(), "1041");
    assert_lacks(&world.model.last().request["messages"].to_string(), "1041");
}

#[test]
fn an_order_that_has_left_or_is_anothers_cannot_be_changed() {
    let world = cafe().start();
    let cancel = |number: &str| json!({"order_id": number, "cancel": true});
    let change = |text, number| {
        refusal(&world, &world.messenger("7001"), text, "request_order_change", cancel(number))
    };
    assert_has(&change("cancel 1041", "1041"), "No order matches");
    assert_has(&change("cancel 1042, 0901000002", "1042"), "left the shop");
}

#[test]
fn without_a_menu_or_with_ordering_off_the_tools_are_not_offered() {
    let no_menu = World::new().file("shop.toml", "name = 'Mộc'");
    for world in [no_menu.start(), cafe().shop_setting("ordering = false").start()] {
        assert_has(
            &refusal(
                &world,
                &world.messenger("7001"),
                "hi",
                "request_order",
                delivery("bac xiu", 1),
            ),
            "no such tool",
        );
        assert_lacks(&world.model.last().request["tools"].to_string(), "request_order");
    }
}

#[test]
fn a_late_order_calls_staff_when_the_customer_asks_about_it() {
    let orders = format!(
        "{}\n1,,tea,đang giao,{1},,messenger:7001\n2,,tea,đã giao,{1},,messenger:7002\n",
        shop::COLUMNS,
        shop::minutes_ago(60)
    );
    let world = World::new().orders(&orders).shop_setting("late_after_minutes = 45").start();
    let (waiting, served) = (world.messenger("7001"), world.messenger("7002"));
    waiting.ask("hello");
    served.ask("giao chưa shop");
    assert!(waiting.events("handover").is_empty() && served.events("handover").is_empty());
    waiting.ask("giao chưa shop");
    waiting.flagged("late");
}

#[test]
fn a_named_picture_goes_out_on_every_channel_from_the_bots_own_address() {
    let file = format!("{}\n[pictures]\n\"mã QR\" = \"qr.png\"\n", shop::FILE);
    let world = World::new().file("shop.toml", file).file("qr.png", "a picture");
    assert_has(&world.cli(&["serve"]).failure(), "PUBLIC_URL");
    let world = world.env("PUBLIC_URL", "https://bot.example.com").start();
    for channel in Channel::ALL {
        world.model.queue([Reply::call("send_picture", json!({"name": "ma qr"}))]);
        let customer = world.customer(channel, "7001");
        customer.say("how do I pay");
        assert_eq!(customer.reply(1), "https://bot.example.com/pictures/m%C3%A3%20QR");
    }
    assert_eq!(world.get("/pictures/m%C3%A3%20QR").body, "a picture");
    assert_eq!(world.get("/pictures/shop.toml").status, 404);
}

#[test]
fn a_picture_that_the_platform_refuses_does_not_take_the_summary_with_it() {
    let file = format!("{}\n[pictures]\nmenu = \"https://shop.example/menu.png\"\n", shop::FILE);
    let world = World::new().file("shop.toml", file).start();
    // One that is refused for good, and one that keeps failing.
    for (id, refusal) in
        [("7001", messenger::error(400, 100, 2018047)), ("7002", messenger::error(500, 2, 0))]
    {
        let refusal = Mishap::Rejected(refusal);
        world.platforms.script(move |sent| sent.text.ends_with(".png").then(|| refusal.clone()));
        world.model.queue([Reply::calls([
            ("send_picture", json!({"name": "menu"})),
            ("request_order", delivery("black coffee", 2)),
        ])]);
        let customer = world.messenger(id);

        customer.send("two coffees, and the menu, 0901000009");

        assert_has(&customer.reply(1), "50.000đ");
        customer.audited(json!({"event": "delivery", "outcome": "picture_failed"}));
        customer.flagged("undelivered");
        until("the delivery", || world.is_idle());
        customer.send("ok");
        assert_has(&customer.reply(2), "is placed");
    }
}

#[test]
fn code_writes_in_the_language_that_the_customer_last_clearly_used() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    let summary_after =
        |text| offered(&world, &customer, text, "request_order", delivery("bac xiu", 1));

    assert_has(&summary_after("cho mình một ly bạc xỉu nhé"), "Đơn của bạn:");
    assert_has(&summary_after("order bac xiu, thanks"), "Đơn của bạn:");
    assert_has(&answer(&customer, &customer.text_event("ok")), "Cảm ơn bạn!");
    assert_has(&crate::approvals::approve(&world.staff(), &customer), "Cửa hàng đã nhận đơn");
    assert_has(&summary_after("I want to order a coffee please"), "Your order:");
}
