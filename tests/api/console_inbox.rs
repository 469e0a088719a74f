//! Finding and reading conversations in the console.

use serde_json::json;

use crate::support::{
    Browser, Mishap, Reply, World, assert_has, assert_lacks, between,
    platforms::{messenger, zalo_bot},
    until,
};

/// The conversations that a page links to, in order.
pub fn listed(page: &str) -> Vec<u32> {
    let links = page.split(r#"href="/console/conversations/"#).skip(1);
    links.map(|rest| rest.split(['"', '?']).next().unwrap().parse().unwrap()).collect()
}

/// Where the link with this text leads, without its fragment.
pub fn link(page: &str, text: &str) -> Option<String> {
    let (before, _) = page.split_once(&format!("\">{text}</a>"))?;
    Some(before.rsplit('"').next()?.replace("&#38;", "&").split('#').next()?.to_owned())
}

pub fn search(browser: &Browser, words: &str) -> String {
    browser.page(&format!(
        "/console/conversations?{}",
        serde_urlencoded::to_string([("q", words)]).unwrap()
    ))
}

#[test]
fn needs_attention_lists_the_longest_wait_first_with_its_reason() {
    let world = World::running();
    world.model.queue([Reply::call("call_staff", json!({"reason": "Wants a refund"}))]);
    world.messenger("7001").ask("my drink was cold");
    world.messenger("7002").ask("hello");
    let photographer = world.messenger("7003");
    let photo = json!({"url": "https://cdn.example/a.jpg"});
    photographer.post(&messenger::batch([messenger::attachment("7003", "image", photo)]));
    photographer.flagged("attachment");
    let browser = world.staff();

    let page = browser.page("/console/");

    assert_eq!(listed(&page), [1, 3]);
    for words in [
        "<title>(2) ",
        "Needs a person",
        "Wants a refund",
        "my drink was cold",
        "Sent a photo",
        "1 min",
    ] {
        assert_has(&page, words);
    }
    assert_has(
        &browser.page("/console/conversations/3"),
        r#"<img src="https://cdn.example/a.jpg""#,
    );
}

#[test]
fn conversations_are_newest_first_and_filtered_by_channel_state_and_day() {
    let world = World::running();
    world.messenger("7001").ask("hello");
    world.zalo_oa("7002").ask("hello");
    world.messenger("7003").ask("hello");
    let browser = world.staff();
    browser.submit("/console/conversations/1/take_over", &[]);
    browser.submit("/console/conversations/2/block", &[]);
    let list = |query: &str| listed(&browser.page(&format!("/console/conversations?{query}")));
    let today = between(&browser.page("/console/conversations"), "max=\"", "\"").to_owned();

    assert_eq!(list("channel=&state=&day="), [3, 2, 1]);
    assert_eq!(list("channel=messenger"), [3, 1]);
    assert_eq!(list("state=paused"), [1]);
    assert_eq!(list("state=blocked"), [2]);
    assert_eq!(list("state=bot&channel=messenger"), [3]);
    assert_eq!(list(&format!("day={today}&channel=zalo-oa")), [2]);
    assert!(list("day=2020-01-01").is_empty() && list("state=flagged").is_empty());
    assert_has(&browser.get("/console/conversations?day=soon").body, "There is no such day");
    // Blocking joins the transcript, and is still not what the list shows of it.
    assert_eq!(browser.page("/console/conversations").matches("Bot: ").count(), 3);
}

#[test]
fn long_lists_come_in_pages_that_miss_nobody() {
    let world = World::running();
    let photo = |psid: u32| messenger::attachment(&psid.to_string(), "image", json!({}));
    world.messenger("7000").post(&messenger::batch((7000..7065).map(photo)));
    until("every photo to be flagged", || world.is_idle());
    let browser = world.staff();

    for (first, onward) in [("/console/conversations", "Older"), ("/console/", "Next page")] {
        let pages = std::iter::successors(Some(browser.page(first)), |page| {
            Some(browser.page(&link(page, onward)?))
        });
        let pages: Vec<_> = pages.map(|page| listed(&page)).collect();
        assert!(pages.len() > 1);
        let mut all = pages.concat();
        all.sort();
        assert_eq!(all, Vec::from_iter(1..=65));
    }
}

#[test]
fn a_lock_on_lookups_is_a_tag_in_every_list() {
    let world = World::running();
    world.messenger("7002").ask("hello");
    for number in 3101..=3106 {
        world.messenger("7001").guess(number, "0901000002");
    }
    let browser = world.staff();

    for list in ["", "conversations", "conversations?q=7001"] {
        let page = browser.page(&format!("/console/{list}"));
        assert_eq!(page.matches("Lookups locked").count(), 1, "{list}");
    }
}

#[test]
fn under_a_reply_is_why_the_bot_said_it_and_whether_it_arrived() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("order 1041, phone 0901000001");
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 0))]);
    customer.say("thanks");
    customer.flagged("undelivered");

    let page = world.staff().page("/console/conversations/1");

    let why = between(&page, "<details", "</details>");
    for words in [
        "get_order",
        "coconut mocha",
        "typed its number and phone",
        "claude-sonnet",
        "tokens in",
        "$0.0",
        "Delivered",
    ] {
        assert_has(why, words);
    }
    let second = page.rsplit("<details").next().unwrap();
    assert_has(second, "Not delivered");
}

#[test]
fn a_long_conversation_comes_in_pages_that_part_no_reply_from_its_reasons() {
    let world =
        World::new().env("MAX_ANSWERS_PER_HOUR", "1000").env("DAILY_BUDGET_USD", "100").start();
    let customer = world.messenger("7001");
    let markers: Vec<_> = (0..110)
        .map(|_| {
            let marker = customer.say("hello");
            customer.answer_to(&marker);
            marker
        })
        .collect();
    until("the last delivery", || world.is_idle());
    let browser = world.staff();

    let newest = browser.page("/console/conversations/1");
    let pages = std::iter::successors(Some(newest), |page| {
        Some(browser.page(&link(page, "Earlier messages")?))
    });
    let pages: Vec<_> = pages.collect();

    assert_eq!(pages.len(), 3);
    let all = pages.concat();
    assert!(markers.iter().all(|marker| marker.is_in(&all)));
    for once_a_turn in ["from-customer", "from-bot", "Model call", r#"class="delivered""#] {
        assert_eq!(all.matches(once_a_turn).count(), 110, "{once_a_turn}");
    }
    let hit = search(&browser, &markers[40].to_string());
    let there = between(&hit, r#"class="entry" href=""#, "#");
    assert!(markers[40].is_in(&browser.page(there)));
}

#[test]
fn what_a_customer_wrote_stays_text() {
    const MARKUP: &str = r#""><img src=x onerror=alert(1)>"#;
    let world = World::running();
    world.model.queue([Reply::call("call_staff", json!({"reason": MARKUP})), Reply::text(MARKUP)]);
    let mut named = zalo_bot::text("7001", MARKUP);
    named["message"]["from"]["display_name"] = MARKUP.into();
    world.zalo_bot("7001").post(&named);
    world.zalo_bot("7001").reply(0);
    let script = json!({"url": "javascript:alert(1)"});
    let attachments =
        ["image", "file"].map(|kind| messenger::attachment("7002", kind, script.clone()));
    world.messenger("7002").post(&messenger::batch(attachments));
    let browser = world.owner();

    let paths = ["", "conversations", "conversations/1", "conversations/1/erase"];
    let pages = paths.map(|path| browser.page(&format!("/console/{path}")));

    for page in pages.iter().chain([&search(&browser, MARKUP)]) {
        assert_has(page, "&#60;img src=x");
        assert_lacks(page, "<img src=x");
    }
    assert_lacks(&browser.page("/console/conversations/2"), "javascript:");
}

#[test]
fn every_page_warns_of_a_fault() {
    let world = World::running();
    let browser = world.staff();

    world.write("shop.toml", "name = ");

    until("the banner", || browser.page("/console/").contains("The shop file has an error"));
    assert_has(&browser.page("/console/conversations"), "The shop file has an error");
}
