//! Staff's decision on a confirmed request, and who hears of it.

use std::{sync::Barrier, thread};

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::{
    ordering::{cafe, delivery, offered},
    support::{
        Browser, Channel, Customer, Reply, World,
        alerts::{self, AlertUrl},
        assert_has, assert_lacks, between,
        platforms::messenger,
        shop, until, wait_for,
    },
};

pub const HOME: &str = "/console/";

#[track_caller]
pub fn confirmed(world: &World, customer: &Customer, text: &str, tool: &str, input: Value) {
    offered(world, customer, text, tool, input);
    let before = customer.replies().len();
    customer.send("ok");
    assert_has(&customer.reply(before), "our staff");
    until("the queue to empty", || world.is_idle());
}

/// Two bạc xỉu with a note, for 0901000009 at 45 Le Loi.
#[track_caller]
pub fn ordered(world: &World, customer: &Customer) {
    confirmed(world, customer, "hello", "request_order", delivery("bac xiu", 2));
}

/// Where the first card's Approve or Decline form posts to.
#[track_caller]
pub fn form(browser: &Browser, choice: &str) -> String {
    let page = browser.page(HOME);
    between(between(&page, "class=\"verdict\"", "</form>"), "action=\"", "approve").to_owned()
        + choice
}

#[track_caller]
pub fn page_of(browser: &Browser, customer: &Customer) -> String {
    let found = browser.page(&format!("/console/conversations?q={customer}"));
    format!("/console/conversations/{}", between(&found, "href=\"/console/conversations/", "\""))
}

/// Approves the first card, and gives what the customer is told.
#[track_caller]
pub fn approve(browser: &Browser, customer: &Customer) -> String {
    let before = customer.replies().len();
    assert_has(&browser.submit(&form(browser, "approve"), &[]), "The customer is being told");
    customer.reply(before)
}

/// The number of this customer's first approved order.
#[track_caller]
pub fn number(customer: &Customer) -> String {
    customer.events("request_approved")[0]["order_id"].as_str().unwrap().to_owned()
}

/// What the model is shown.
#[track_caller]
pub fn looked_up(world: &World, customer: &Customer, text: &str, id: &str) -> String {
    world.model.queue([Reply::call("get_order", json!({"order_id": id}))]);
    customer.ask(text);
    world.model.last().calls().pop().unwrap().result
}

pub fn add_banh_mi(id: &str) -> Value {
    json!({"order_id": id, "add_items": [{"name": "egg banh mi", "quantity": 1, "note": "no chili"}]})
}

fn alerting(url: &AlertUrl) -> World {
    cafe().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start()
}

#[test]
fn a_card_shows_the_whole_order_and_approval_tells_the_customer_on_every_channel() {
    let world = cafe().start();
    let minh = world.staff();
    for (no, channel) in (1..).zip(Channel::ALL) {
        let customer = world.customer(channel, "7001");
        ordered(&world, &customer);
        let address = page_of(&minh, &customer);
        for page in [minh.page(HOME), minh.page(&address)] {
            let card = between(&page, "<article", "</article>");
            for part in ["bạc xỉu", "it da", "15.000đ", "79.000đ", "0901000009", "45 Le Loi"]
            {
                assert_has(card, part);
            }
            assert_lacks(&page, "/resolve");
        }

        assert_has(&approve(&minh, &customer), &format!("order {}, 79.000đ", number(&customer)));
        assert_has(&minh.page(HOME), "Nobody is waiting");
        let thread = minh.page(&address);
        assert_has(&thread, "The customer confirmed");
        assert_has(&thread, &format!("Minh approved the request, order SB100{no}"));
    }
}

#[test]
fn a_decline_says_what_was_declined_and_why() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    let decline = form(&minh, "decline");
    assert_eq!(minh.post(&decline, &[("reason", &"x".repeat(301))]).status, 400);
    minh.submit(&(page_of(&minh, &customer) + "/resolve"), &[]);
    assert_has(&minh.page(HOME), "A request to approve");

    assert_has(&minh.submit(&decline, &[("reason", "Too far, sorry.")]), "Nobody is waiting");
    let number = &customer.events("request_confirmed")[0]["order_id"];
    let expected = format!(
        "Sorry, the shop has declined your order {} (2 × bạc xỉu). Too far, sorry.",
        number.as_str().unwrap()
    );
    assert_eq!(customer.reply(2), expected);
    assert_has(&minh.page("/console/orders"), "tag declined");
}

#[test]
fn of_two_who_decide_at_once_one_wins_and_the_other_is_told_so() {
    let world = cafe().start();
    let mut browsers = [world.owner(), world.staff()];
    for (id, choices) in [("7001", ["approve", "approve"]), ("7002", ["approve", "decline"])] {
        let (customer, together) = (world.messenger(id), &Barrier::new(2));
        ordered(&world, &customer);
        let pages = thread::scope(|scope| {
            let taps = browsers.iter_mut().zip(choices).map(|(browser, choice)| {
                scope.spawn(move || {
                    let (address, csrf) = (form(browser, choice), browser.csrf());
                    together.wait();
                    browser.post_bare(&address, &[("csrf", &csrf)]);
                    browser.page(HOME)
                })
            });
            taps.collect::<Vec<_>>().into_iter().map(|tap| tap.join().unwrap()).collect::<String>()
        });
        for words in ["already decided", "The customer is being told"] {
            assert_eq!(pages.matches(words).count(), 1, "{words}");
        }
        customer.ask("thanks");
        assert_eq!(customer.replies().len(), 4);
    }
    let approved = world.audit(&[]).into_iter().filter(|line| line["event"] == "request_approved");
    assert_eq!(
        browsers[0].page("/console/orders").matches("tag being_made").count(),
        approved.count()
    );
}

#[test]
fn staff_learn_when_the_customer_could_not_be_told() {
    let world = cafe().movable_clock().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    world.advance_clock(SignedDuration::from_hours(8 * 24));

    assert_has(&minh.submit(&form(&minh, "approve"), &[]), "Approved, but the customer could not");
    let page =
        minh.submit(&format!("/console/orders/{}", number(&customer)), &[("stage", "delivered")]);
    assert_has(&page, "Delivered, but the customer could not be told");
    customer.ask("hello again");
    assert_eq!(customer.replies().len(), 3);
}

#[test]
fn a_new_order_skips_the_shops_own_numbers_and_belongs_to_its_chat() {
    let own = (100..1000)
        .fold(shop::orders(), |own, n| format!("{own}SB1001-{n},,tea,,,,\nsb1002-{n},,tea,,,,\n"));
    let world = cafe().orders(&own).start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    assert_has(&approve(&minh, &customer), "SB1003-");
    let number = number(&customer);

    assert_has(&looked_up(&world, &customer, "where is it", "latest"), "2 × bạc xỉu");
    let stranger = world.messenger("7002");
    assert_has(
        &looked_up(&world, &stranger, &format!("order {number}"), &number),
        "No order matches",
    );
    assert_has(
        &looked_up(&world, &world.messenger("7003"), "SB1003, 0901000009", "SB1003"),
        "No order matches",
    );
    let typed = number.to_lowercase();
    let proven = looked_up(&world, &world.zalo_oa("8001"), &format!("{typed}, 0901000009"), &typed);
    assert_has(&proven, "2 × bạc xỉu");
    assert_lacks(&proven, "Le Loi");

    assert_has(
        &minh.submit(&(page_of(&minh, &stranger) + "/link"), &[("link", &number)]),
        "Linked.",
    );
    assert_has(&looked_up(&world, &stranger, "and now", &number), "2 × bạc xỉu");
}

#[test]
fn later_lookups_mention_an_approved_change_and_a_phone_alone_sees_no_items_or_number() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    confirmed(&world, &customer, "0901000001", "request_order_change", add_banh_mi("latest-1"));
    let page = minh.page(HOME);
    for part in ["Add to order 1041", "no chili", "25.000đ", "typed only its phone", "being made"]
    {
        assert_has(between(&page, "<article", "</article>"), part);
    }
    let full = || looked_up(&world, &world.messenger("7002"), "1041, 0901000001", "1041");
    assert_lacks(&full(), "egg banh mi");

    let told = approve(&minh, &customer);
    assert_eq!(told, "The shop has added 1 × egg banh mi to your latest order.");
    assert_has(&full(), "egg banh mi");
    let by_phone = looked_up(&world, &world.messenger("7003"), "0901000001", "latest-1");
    assert_has(&by_phone, "change");
    for hidden in ["1041", "egg banh mi", "coconut"] {
        assert_lacks(&by_phone, hidden);
    }
    assert_lacks(&customer.replies().concat(), "1041");
}

#[test]
fn an_approved_change_is_applied_to_an_order_in_the_book() {
    let world = cafe().start();
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    approve(&minh, &customer);
    let change = |input| {
        confirmed(&world, &customer, "a change", "request_order_change", input);
        approve(&minh, &customer);
        (looked_up(&world, &customer, "and now", "latest"), minh.page("/console/orders"))
    };

    let (lookup, page) = change(add_banh_mi("latest"));
    assert_has(&lookup, "1 × egg banh mi");
    assert_has(&lookup.replace('.', ""), "104000");
    assert_has(&page, "104.000đ");
    let (lookup, page) = change(json!({"order_id": "latest", "cancel": true}));
    assert_has(&lookup, "cancelled");
    assert_has(&page, "tag cancelled");
}

#[test]
fn an_alert_gives_items_total_proof_and_status_and_nothing_personal() {
    let url = AlertUrl::start();
    let world = alerting(&url);
    ordered(&world, &world.messenger("7001"));
    let (other, text) = (world.messenger("7002"), "1041, 0901000001");
    confirmed(&world, &other, text, "request_order_change", add_banh_mi("1041"));

    let lines = url.lines(2);
    assert_eq!(lines[0]["text"], "A request to approve. New order: 2 × bạc xỉu = 79.000đ");
    assert_eq!(
        lines[1]["text"],
        "A request to approve. Add to order 1041: 1 × egg banh mi = 25.000đ \
         (The customer typed its number and phone; being made)"
    );
    for post in url.accepted() {
        for personal in ["it da", "no chili", "Le Loi", shop::PHONE_STEM] {
            assert_lacks(&post.body, personal);
        }
    }
}

#[test]
fn an_approval_is_posted_signed_until_it_is_taken() {
    let url = AlertUrl::start();
    let world = alerting(&url);
    let (minh, customer) = (world.staff(), world.messenger("7001"));
    ordered(&world, &customer);
    url.lines(1);
    url.answer_with(500);
    approve(&minh, &customer);
    url.wait_for_a_refusal();
    url.answer_with(200);

    let post = wait_for("the approval", || url.accepted().into_iter().nth(1));
    let signature = format!("sha256={}", messenger::hmac_hex(alerts::SECRET, &post.body));
    assert_eq!(post.signature, signature);
    let no = page_of(&minh, &customer).replace("/console/conversations/", "");
    let expected = json!({
        "event": "request_approved", "id": format!("{no}.{}", customer.events("request_made")[0]["seq"]),
        "text": format!("Approved {}. New order: 2 × bạc xỉu = 79.000đ", number(&customer)), "time": post.json()["time"],
        "order_id": number(&customer), "customer": "messenger:7001", "staff": "Minh", "total": 79000,
        "request": {
            "kind": "order", "items": [{"name": "bạc xỉu", "quantity": 2, "price": 32000, "note": "it da"}],
            "phone": "0901000009", "address": "45 Le Loi", "when": null, "delivery_fee": 15000,
        },
        "order": {
            "items": [{"name": "bạc xỉu", "quantity": 2, "price": 32000, "note": "it da"}],
            "phone": "0901000009", "address": "45 Le Loi", "when": null, "delivery_fee": 15000,
            "status": "being made", "total": 79000, "revision": 1, "paid": 0, "payment_status": "unpaid",
        },
    });
    assert_eq!(post.json(), expected);
}

#[test]
fn a_sent_picture_is_in_the_thread_and_the_audit_page_offers_the_tools() {
    let file = format!("{}\n[pictures]\nmenu = \"menu.png\"\n", shop::FILE);
    let world = World::new().file("shop.toml", file).file("menu.png", "a picture");
    let world = world.env("PUBLIC_URL", "https://bot.example.com").start();
    world.model.queue([Reply::call("send_picture", json!({"name": "menu"}))]);
    world.messenger("7001").ask("the menu please");

    let minh = world.staff();
    let picture = "<img src=\"https://bot.example.com/pictures/menu\"";
    assert_has(&minh.page("/console/conversations/1"), picture);
    for tool in ["request_order", "request_order_change", "send_picture"] {
        assert_has(&minh.page("/console/audit"), &format!("<option value=\"{tool}\""));
    }
}
