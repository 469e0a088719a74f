//! The demo's chat page and its console, side by side in a real browser.

use std::time::Duration;

use fantoccini::key::Key;

use crate::{
    browser::{Chromium, DESKTOP, PHONE},
    support::{Process, World, assert_lacks, between, until},
};

fn open_demo(world: &World, width: u32) -> (Process, String, Chromium) {
    let mut demo = world.spawn(&["demo"]);
    let url = demo.url_after("is open at ");
    until("the sign-in", || demo.stdout().contains("Ctrl-C"));
    let browser = Chromium::start(width);
    browser.open(&url);
    browser.sees("Place an order");
    (demo, url, browser)
}

/// Signs in to the console, and approves the order for the suggestions' address.
fn approve(demo: &Process, url: &str, browser: &Chromium) {
    browser.open(&format!("{url}/console/language?to=en"));
    browser.fill("name", "demo");
    browser.fill("password", between(&demo.stdout(), "password: ", ")"));
    browser.key(Key::Enter);
    browser.press_beside("45 Le Loi", "Approve");
    until("the request to leave the list", || {
        let page = browser.text();
        page.contains("Needs attention") && !page.contains("45 Le Loi")
    });
}

fn sees_a_picture(browser: &Chromium) {
    until("the picture", || {
        browser.evaluate("document.querySelector('.bubble img').naturalWidth > 0") == true
    });
}

#[test]
fn a_drink_with_a_size_and_a_topping_goes_from_the_suggestion_to_paid() {
    let world = World::blank();
    let (demo, url, browser) = open_demo(&world, PHONE);

    browser.press("Milk tea, pay by QR");
    browser.sees("2 × trà sữa L + pudding: 90.000đ");
    browser.press("Place the order");
    browser.sees("Approve the order in the console");
    browser.in_another_tab(|| approve(&demo, &url, &browser));

    browser.sees("Holder: DEMO - NOT A REAL ACCOUNT\nAmount: 105.000đ");
    browser.sees("Do not scan this code");
    sees_a_picture(&browser);
    browser.sees("Pretend to transfer 105.000đ");
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), PHONE);
    browser.double_tap(browser.aim_at("#pay"), Duration::ZERO);

    browser.sees("It is paid in full");
    until("the bank's button to go", || !browser.text().contains("Pretend to transfer"));
    browser.open(&format!("{url}/console/orders"));
    browser.sees_in("[id^=SB1002]", &["trà sữa L", "pudding", "105.000đ"]);
    browser.sees_in("[id^=SB1002] .payment .good", &["Paid"]);
    browser.open(&format!("{url}/console/menu"));
    browser.press("2 variants");
    browser.sees("38.000đ · 18 left");
}

#[test]
fn a_customer_orders_and_is_told_when_staff_approve_and_send_it_out() {
    let world = World::blank();
    let (demo, url, browser) = open_demo(&world, DESKTOP);

    browser.fill("text", "2 bac xiu it da, 45 Le Loi, 0901000001");
    browser.key(Key::Enter);
    browser.sees("Tổng: 79.000đ");
    browser.press("Đặt đơn");
    browser.sees("Confirmed by the customer");

    browser.in_another_tab(|| {
        approve(&demo, &url, &browser);
        browser.open(&format!("{url}/console/orders"));
        browser.click("[id^=SB1002] [value=out_for_delivery]");
        until("the new status", || {
            browser.evaluate("!!document.querySelector('[id^=SB1002] .tag.out_for_delivery')")
                == true
        });
    });

    browser.sees("Cửa hàng đã nhận đơn SB1002-");
    browser.sees("của bạn, tổng 79.000đ");
    browser.sees("của bạn đang giao.");
    assert_eq!(browser.evaluate("document.querySelectorAll('#replies button').length"), 0);
}

#[test]
fn the_suggestions_stay_in_one_chat_and_the_stranger_has_another() {
    let world = World::blank();
    let (_demo, _, browser) = open_demo(&world, DESKTOP);

    for (button, answer) in [
        ("Hours", "open from 6:30"),
        ("Place an order", "Total: 79.000đ"),
        ("Place the order", "is placed"),
        ("Add an item", "Total: 104.000đ"),
    ] {
        browser.press(button);
        browser.sees(answer);
    }
    browser.sees("open from 6:30");

    browser.click("#persona [value=stranger] + span");
    browser.press("Only a number");
    browser.sees("couldn't find order 1042");
    assert_lacks(&browser.text(), "104.000đ");

    browser.click("#persona [value=known] + span");
    browser.sees("Total: 104.000đ");
}

#[test]
fn the_menus_picture_loads_and_fits_a_phone() {
    let world = World::blank();
    let (_demo, _, browser) = open_demo(&world, PHONE);

    browser.press("See the menu");

    sees_a_picture(&browser);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), PHONE);
}

#[test]
fn a_comment_is_shown_under_its_post_and_answered_on_a_phone() {
    let world = World::blank();
    let (_demo, _, browser) = open_demo(&world, PHONE);

    browser.press("Comment on a post");

    browser.sees("New this week: salt coffee");
    browser.sees("cà phê muối: 35.000đ");
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), PHONE);
}
