//! Hurried taps on a phone, and two members of staff at once.

use std::time::Duration;

use serde_json::json;

use crate::{
    browser::{Chromium, PHONE},
    console::signed_in,
    console_orders::place,
    support::{Browser, Customer, PASSWORD, World, between, until},
};

const CHAT: &str = "/console/conversations/1";
pub const GAPS: [Duration; 2] = [Duration::from_millis(120), Duration::from_millis(300)];

/// Customers whose confirmed orders look alike, so that each card takes the place of the one before.
fn with_requests(world: &World, count: usize) -> Vec<Customer<'_>> {
    let order = json!({"items": [{"name": "black coffee", "quantity": 1}], "phone": "0901000009"});
    let confirm = |index| {
        let customer = world.messenger(&format!("700{index}"));
        place(world, &customer, order.clone());
        customer
    };
    (0..count).map(confirm).collect()
}

fn approve_the_first(colleague: &Browser) {
    let page = colleague.page("/console/");
    colleague
        .submit(between(between(&page, "class=\"verdict\"", "</form>"), "action=\"", "\""), &[]);
}

fn count(world: &World, event: &str) -> usize {
    world.audit(&[]).iter().filter(|line| line["event"] == event).count()
}

fn in_a_chat(world: &World) -> (Customer<'_>, Chromium) {
    let customer = world.messenger("7001");
    customer.ask("hello");
    let browser = signed_in(world, PHONE);
    browser.open(&world.url(CHAT));
    (customer, browser)
}

fn draft(browser: &Chromium) -> serde_json::Value {
    browser.aim_at(".composer button");
    browser.evaluate("document.querySelector('textarea').value")
}

#[test]
fn a_double_tap_on_take_over_does_not_hand_back() {
    let world = World::running();
    let (customer, browser) = in_a_chat(&world);

    for gap in GAPS {
        browser.double_tap(browser.aim_at("#take_over button"), gap);
        browser.aim_at("#hand_back button");
        browser.press("Hand back");
    }

    browser.aim_at("#take_over button");
    let actions: Vec<_> =
        customer.events("staff_action").iter().map(|line| line["action"].clone()).collect();
    assert_eq!(actions, ["take_over", "hand_back", "take_over", "hand_back"]);
}

#[test]
fn a_double_tap_on_approve_or_delivered_leaves_the_next_customers_order_alone() {
    let world = World::running();
    with_requests(&world, 3);
    let browser = signed_in(&world, PHONE);

    browser.open(&world.url("/console/"));
    for (done, gap) in (1..).zip(GAPS) {
        browser.double_tap(browser.aim_at(".verdict .primary"), gap);
        until("the first tap", || count(&world, "request_approved") >= done);
        browser.aim_at(".verdict .primary");
        assert_eq!(count(&world, "request_approved"), done, "after {gap:?}");
    }

    browser.press("Approve");
    browser.sees("Nobody is waiting");
    let earlier = count(&world, "staff_action");
    browser.open(&world.url("/console/orders"));
    for (done, gap) in (1..).zip(GAPS) {
        browser.double_tap(browser.aim_at("#open [value=delivered]"), gap);
        browser.sees(&format!("Finished · {done}"));
        browser.aim_at("#open [value=delivered]");
        assert_eq!(count(&world, "staff_action"), earlier + done, "after {gap:?}");
    }
}

#[test]
fn a_button_that_a_colleagues_action_has_moved_under_the_finger_takes_no_tap_at_first() {
    let world = World::running();
    let customers = with_requests(&world, 2);
    let (browser, colleague) = (signed_in(&world, PHONE), world.staff());
    browser.open(&world.url("/console/"));
    let (x, y) = browser.aim_at(".verdict .primary");
    // The tap is made by the page itself, so that it follows the change as closely on a busy machine.
    browser.evaluate(&format!(
        "new MutationObserver((_, watch) => {{
            if (document.querySelectorAll('.verdict').length > 1) return;
            watch.disconnect();
            document.elementFromPoint({x}, {y}).click();
            sessionStorage.tapped = true;
        }}).observe(document.body, {{ childList: true, subtree: true }})"
    ));

    approve_the_first(&colleague);

    until("the tap", || browser.evaluate("sessionStorage.tapped") == "true");
    assert_eq!(browser.aim_at(".verdict .primary").1, y, "the next card took the same place");
    assert!(customers[1].events("request_approved").is_empty());
    browser.press("Approve");
    customers[1].audited(json!({"event": "request_approved", "staff": "Lan"}));
}

#[test]
fn a_message_that_appears_while_staff_type_stays_in_needs_attention() {
    let world = World::running();
    let (customer, browser) = in_a_chat(&world);
    browser.press("Take over");
    browser.sees("Hand back");
    browser.fill("text", "Quán làm ngay");
    customer.say("HỦY ĐƠN, mình dị ứng");
    browser.sees("HỦY ĐƠN");

    browser.click(".composer button");

    browser.sees("still waits for an answer");
    assert_eq!(draft(&browser), "");
    assert!(world.staff().needs_attention(CHAT));
    browser.fill("text", "Dạ, quán hủy rồi");
    browser.click(".composer button");
    customer.reply(2);
    assert!(!world.staff().needs_attention(CHAT));
}

#[test]
fn a_search_hit_far_above_a_waiting_message_does_not_resolve_it() {
    let world = World::running();
    let (customer, browser) = in_a_chat(&world);
    browser.press("Take over");
    browser.sees("Hand back");
    for _ in 0..20 {
        customer.say("alo");
    }
    browser.open(&world.url("/console/conversations?q=hello"));
    browser.click("a[href*='#e']");

    browser.press("Resolve");

    browser.sees("Read it first");
    browser.press("Resolve");
    browser.sees("Nobody is waiting");
}

#[test]
fn going_back_after_send_leaves_the_box_empty() {
    let world = World::running();
    let (customer, browser) = in_a_chat(&world);
    browser.fill("text", "Chủ quán đây ạ");
    browser.click(".composer button");
    customer.reply(1);
    browser.sees("Hand back");

    browser.back();

    browser.sees("Hand back");
    assert_eq!(draft(&browser), "");
}

#[test]
fn a_draft_outlasts_other_forms_and_is_not_shown_to_the_next_person_who_signs_in() {
    let world = World::running();
    let (_, browser) = in_a_chat(&world);
    world.add_account("Minh", &[]);
    browser.fill("text", "Khách này khó tính");
    browser.press("Take over");
    browser.sees("Hand back");
    assert_eq!(draft(&browser), "Khách này khó tính");

    // Her session ends without her signing out.
    for key in world.redis.query::<Vec<String>>(&["KEYS", "{shopbot}:session:*"]) {
        world.redis.query::<()>(&["DEL", &key]);
    }
    browser.open(&world.url(CHAT));
    browser.fill("name", "Minh");
    browser.fill("password", PASSWORD);
    browser.press("Sign in");

    browser.sees("Hand back");
    assert_eq!(draft(&browser), "");
}

#[test]
fn a_lock_on_lookups_is_in_view_on_a_phone() {
    let world = World::running();
    let (customer, browser) = in_a_chat(&world);
    for number in 3101..=3105 {
        customer.guess(number, "0901000002");
    }
    // A tap on a page that lacks the last guess is refused.
    let last = customer.guess(3106, "0901000002");
    browser.sees(last.lines().next().unwrap());

    browser.press("Lift the lock");

    browser.sees("The lock is lifted");
}
