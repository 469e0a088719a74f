//! Finding customers and messages in the console.

use std::{collections::BTreeSet, iter::successors};

use crate::{
    console_inbox::{link, listed, search},
    support::{Browser, World, assert_has, platforms::zalo_bot, until},
};

fn writes(world: &World, id: u32, name: &str) {
    let mut event = zalo_bot::text(&id.to_string(), "👍");
    event["message"]["from"]["display_name"] = name.into();
    world.zalo_bot(&id.to_string()).post(&event);
}

/// Those under Customers, through all their pages.
fn customers(browser: &Browser, words: &str) -> Vec<u32> {
    let pages = successors(Some(search(browser, words)), |page| {
        Some(browser.page(&link(page, "More customers")?))
    });
    pages.flat_map(|page| listed(page.split("<h2>Messages").next().unwrap())).collect()
}

#[test]
fn search_finds_names_phones_orders_ids_and_words() {
    let world = World::running();
    world.messenger("7001").ask("order 1041, phone 0901 000 001");
    let mut named = zalo_bot::text("7002", "Cho mình một Bạc Xỉu");
    named["message"]["from"]["display_name"] = "Trần Thị Hà".into();
    world.zalo_bot("7002").post(&named);
    let browser = world.staff();
    let found = |words| BTreeSet::from_iter(listed(&search(&browser, words)));

    for words in ["+84901000001", "#1041", "7001", "messenger:7001"] {
        assert_eq!(found(words), [1].into(), "{words}");
    }
    for words in ["thi ha", "Trần", "bac xiu", "BẠC XỈU"] {
        assert_eq!(found(words), [2].into(), "{words}");
    }
    for words in ["trà đào", "*", "👍"] {
        assert_has(&search(&browser, words), "No message has these words");
    }
}

#[test]
fn a_customer_with_no_name_is_found_as_the_lists_call_them() {
    let world = World::running();
    for id in ["7001", "7002"] {
        world.messenger(id).ask("hello");
    }
    // Signing in gives the shop's own log the number 3.
    let browser = world.staff();

    for words in ["Khách 2", "khach 2", "Customer 2", "customer #2"] {
        assert_eq!(customers(&browser, words), [2], "{words}");
    }
    for words in ["Khách 3", "Khách 40", "Khách 99999999999999999999999", "Khách"] {
        assert_eq!(customers(&browser, words), [0; 0], "{words}");
    }
}

#[test]
fn a_name_is_found_by_any_of_its_words_in_any_order() {
    let world = World::running();
    writes(&world, 7001, "Đặng Thị Hồng Nhung");
    writes(&world, 7002, "Đặng Văn Nam");
    writes(&world, 7003, "Lê Nhung");
    world.zalo_bot("7003").send("sđt 0901000002");
    let browser = world.staff();

    for words in ["Đặng Nhung", "nhung dang", "dang hong nh", "Đặng Thị Hồng Nhung"] {
        assert_eq!(customers(&browser, words), [1], "{words}");
    }
    assert_eq!(customers(&browser, "Nhung"), [3, 1]);
    assert_eq!(customers(&browser, "Nhung 0901000002"), [3]);
    for words in ["Lê Nam", "dan nhung", "ung"] {
        assert_eq!(customers(&browser, words), [0; 0], "{words}");
    }
}

#[test]
fn a_message_is_found_by_words_that_are_not_adjacent() {
    let world = World::running();
    world.messenger("7001").ask("Hôm qua trà đào bị đổ hết ra túi, sđt 0901000002");
    world.messenger("7002").ask("Cho mình một trà sữa");
    let browser = world.staff();
    let found = |words| BTreeSet::from_iter(listed(&search(&browser, words)));

    for words in ["trà túi", "tui tra dao", "đào tú", "000002"] {
        assert_eq!(found(words), [1].into(), "{words}");
    }
    assert_eq!(found("sữa túi"), [].into());
}

#[test]
fn many_hits_come_newest_first_in_pages_that_miss_nobody() {
    let world = World::running();
    // Six entries each under "ng" are more than one batch of the index.
    for id in 1..=130 {
        let last = if id % 50 == 0 { "Vy" } else { "Nga" };
        writes(&world, 7000 + id, &format!("Nguyễn Ngô Ngọc Nghi Ngân Nguyệt {last}"));
    }
    writes(&world, 7005, "Nguyễn Ngô Ngọc Nghi Ngân Nguyệt Nga");
    let browser = world.staff();
    let newest_first = Vec::from_iter([5].into_iter().chain((1..=130).rev().filter(|no| *no != 5)));

    for words in ["Nguyễn", "ng", "Ngọc ng"] {
        assert_eq!(customers(&browser, words), newest_first, "{words}");
    }
    assert_eq!(customers(&browser, "Nguyễn Vy"), [100, 50]);
}

#[test]
fn a_crowd_of_newer_conversations_hides_no_match() {
    let world = World::running();
    let name = "Nguyễn Ngô Ngọc Nghi Ngân Nguyệt Nga Ngà Ngoan Nghĩa Ngữ Ngát Ngạn";
    for id in 1..=45 {
        writes(&world, 7000 + id, name);
    }
    world.platforms.name("8000", name);
    world.messenger("8000").ask("hello");
    let browser = world.staff();
    until("the name", || browser.page("/console/conversations/46").contains(name));
    let newest: u64 = world.redis.query(&["ZSCORE", "{shopbot}:recent:messenger", "46"]);
    let crowd = (1..=600).flat_map(|n| [(newest + n).to_string(), (1000 + n).to_string()]);
    let crowd: Vec<_> = crowd.collect();
    let command = ["ZADD", "{shopbot}:recent:messenger"].into_iter();
    world.redis.query::<()>(&Vec::from_iter(command.chain(crowd.iter().map(String::as_str))));

    assert_eq!(customers(&browser, "ng"), Vec::from_iter((1..=46).rev()));
}

#[test]
fn a_search_that_is_too_long_is_refused() {
    let world = World::running();

    let response = world.staff().get(&format!("/console/conversations?q={}", "a+".repeat(101)));

    assert_eq!(response.status, 400);
    assert_has(&response.body, "at most 200 characters");
}
