//! Private notes and saved replies.

use serde_json::json;

use crate::support::{Reply, World, assert_has, assert_lacks, between};

const PAGE: &str = "/console/conversations/1";
const SAVED: &str = "/console/saved-replies";

#[test]
fn a_note_is_for_staff_alone_changes_nothing_and_goes_with_erasure() {
    let world = World::running();
    world.model.queue([Reply::call("call_staff", json!({"reason": "A complaint"}))]);
    let customer = world.messenger("7001");
    customer.ask("my drink was cold");
    let browser = world.staff();

    for _double_tap in 0..2 {
        browser.submit(&format!("{PAGE}/note"), &[("text", "Owes us <b>durian"), ("nonce", "a")]);
    }

    let page = browser.page(PAGE);
    assert_has(&page, "Private note · Minh");
    assert_lacks(&page, "<b>durian");
    assert_eq!(customer.events("staff_note").len(), 1);
    assert!(browser.needs_attention(PAGE));
    customer.ask("are you still there?");
    assert!(!world.model.saw("durian"));
    assert_lacks(&world.platforms.texts().concat(), "durian");
    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    world.cli(&["backup", "all"]).success();
    assert_lacks(&world.read("all"), "durian");
}

#[test]
fn a_saved_reply_is_shared_fills_the_box_and_is_not_overwritten_from_an_old_page() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("hello");
    let (minh, lan) = (world.staff(), world.owner());
    let fields = |shown, text| [("id", "7"), ("shown", shown), ("title", "Fee"), ("text", text)];
    minh.submit(SAVED, &fields("", "Durian ships free"));
    let list = minh.submit(SAVED, &fields("", "Durian ships free"));
    assert_eq!(list.matches(r#"class="lesson""#).count(), 1);

    assert_has(&lan.page(PAGE), &format!("{PAGE}?saved=7"));
    assert_has(&lan.page(&format!("{PAGE}?saved=7")), "Durian ships free</textarea>");
    customer.ask("hello again");
    assert!(customer.events("staff_reply").is_empty() && !world.model.saw("Durian"));

    let shown = between(&list, r#"name="shown" value=""#, "\"");
    let edited = lan.submit(SAVED, &fields(shown, "Now 5k"));
    let late = minh.post(SAVED, &fields(shown, "Now 9k"));
    assert_eq!(late.status, 422);
    assert_has(&late.body, "Now 9k</textarea>");
    let remove = format!("{SAVED}/remove");
    assert_has(&minh.submit(&remove, &fields(shown, "")), "Now 5k");
    let shown = between(&edited, r#"name="shown" value=""#, "\"");
    assert_has(&minh.submit(&remove, &fields(shown, "")), "No saved replies yet");
}
