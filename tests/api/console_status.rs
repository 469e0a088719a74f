//! The status page, the pause for the whole shop, and connecting a Zalo OA.

use jiff::SignedDuration;
use serde_json::json;

use crate::support::{
    Browser, Mishap, PASSWORD, SECRET, World, assert_has, assert_lacks, between, get,
    platforms::{messenger, zalo_oa::OA_ID},
    shop,
    status::{faulty_part, part},
    until,
};

const STATUS: &str = "/console/status";
const CONNECTED: &str = "Zalo OA is connected";

fn without_a_token() -> World {
    World::new().env("ZALO_OA_REFRESH_TOKEN", "").movable_clock().start()
}

/// Presses Connect and agrees at Zalo, and gives the path that Zalo sends the browser back to.
fn consent(world: &World, owner: &Browser) -> String {
    let leaving = owner.post("/console/zalo/connect", &[]).body;
    let at_zalo = get(&between(&leaving, "url=", "\"").replace("&#38;", "&"));
    at_zalo.header("location").unwrap().strip_prefix(&world.url("")).unwrap().to_owned()
}

fn come_back(owner: &Browser, callback: &str) -> String {
    owner.page(owner.get(callback).header("location").unwrap())
}

#[test]
fn a_fault_is_explained_in_both_languages_with_its_technical_cause() {
    let world = World::running();
    let staff = world.staff();
    assert_has(&part(&staff, "messenger"), "No faults");
    assert_has(&part(&staff, "orders"), "Orders read: 3");
    assert_has(&part(&staff, "alert_url"), "Not set up");

    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(400, 190, 0))));
    world.messenger("7001").say("hello");

    let fault = faulty_part(&staff, "messenger");
    assert_has(&fault, "its token has lapsed");
    assert_has(&fault, "190");
    assert_lacks(&staff.page(STATUS), SECRET);
    staff.get("/console/language?to=vi");
    assert_has(&part(&staff, "messenger"), "Facebook từ chối");
}

#[test]
fn a_spent_budget_is_no_longer_a_fault_once_the_shops_date_changes() {
    let in_zone = |zone| shop::FILE.replace("Asia/Ho_Chi_Minh", zone);
    let world = World::new().file("shop.toml", in_zone("Pacific/Pago_Pago"));
    let world = world.env("DAILY_BUDGET_USD", "0").start();
    let staff = world.staff();
    world.messenger("7001").exchange("hello");
    assert_has(&faulty_part(&staff, "budget"), "until midnight");

    world.write("shop.toml", in_zone("Pacific/Kiritimati"));

    until("the fault to end", || part(&staff, "budget").contains("No faults"));
}

#[test]
fn while_the_shop_is_paused_messages_wait_for_staff_and_cost_no_model_call() {
    let world = World::running();
    let staff = world.staff();

    assert_has(&staff.submit("/console/status/pause", &[("paused", "true")]), "Resume the bot");
    let customer = world.messenger("7001");
    customer.say("hello");
    customer.audited(json!({"event": "handover"}));
    assert_eq!(world.model.calls(), 0);

    assert_has(&staff.submit("/console/status/pause", &[("paused", "false")]), "Pause the bot");
    world.messenger("7002").ask("hello");
    assert_has(&staff.page("/console/audit"), "Minh paused the bot");
}

#[test]
fn connecting_an_oa_clears_its_fault_and_sends_the_reply_that_waited() {
    let world = without_a_token();
    let (owner, customer) = (world.owner(), world.zalo_oa("7001"));
    assert_has(&faulty_part(&owner, "zalo_oa"), "has no token");
    let marker = customer.say("hello");
    customer.audited(json!({"event": "delivery", "outcome": "retrying"}));

    assert_has(&come_back(&owner, &consent(&world, &owner)), CONNECTED);

    assert_has(&part(&owner, "zalo_oa"), "No faults");
    world.advance_clock(SignedDuration::from_mins(1));
    customer.answer_to(&marker);
    // The new pair is renewed at once, though a minute's rest followed the last refusal.
    world.platforms.zalo_tokens(|tokens| tokens.access_is_live = false);
    customer.ask("and again");
    assert_has(&owner.page("/console/audit"), "Lan connected Zalo OA");
}

#[test]
fn an_attempt_works_once_for_ten_minutes_and_only_for_the_owner_who_began_it() {
    let world = without_a_token();
    let owner = world.owner();
    world.add_account("Hoa", &["--role", "owner"]);
    let other = world.browser();
    other.sign_in("Hoa", PASSWORD);

    let late = consent(&world, &owner);
    world.advance_clock(SignedDuration::from_mins(11));
    assert_has(&come_back(&owner, &late), "took over ten minutes");

    let callback = consent(&world, &owner);
    assert_lacks(&come_back(&other, &callback), CONNECTED);
    assert_has(&come_back(&owner, &callback), CONNECTED);
    assert_has(&come_back(&owner, &callback), "already used");
    assert_eq!(world.platforms.zalo_tokens(|tokens| tokens.refreshes), 1);
    assert_eq!(world.staff().post("/console/zalo/connect", &[]).status, 403);
}

#[test]
fn another_oa_a_refusal_or_a_bad_code_leaves_the_working_pair_alone() {
    let world = World::running();
    let owner = world.owner();
    world.zalo_oa("7001").ask("hello");

    for (old, new, told) in [
        (OA_ID, "42", "not the one in ZALO_OA_ID"),
        ("code=", "error=", "Permission was not given"),
        ("code=", "code=old", "Zalo refused the authorisation"),
    ] {
        assert_has(&come_back(&owner, &consent(&world, &owner).replace(old, new)), told);
    }

    world.zalo_oa("7001").ask("hello again");
    assert_eq!(world.platforms.zalo_tokens(|tokens| tokens.refreshes), 1);
}
