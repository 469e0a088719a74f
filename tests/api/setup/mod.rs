//! Going live from the console: the checklist, and the keys and tokens that the owner pastes.

mod channels;
mod keys;

use crate::support::{
    Browser, Channel, PASSWORD, Response, World, assert_has, assert_lacks, between,
    model::API_KEY,
    platforms::{self, messenger, zalo_bot},
    until,
};

const SETUP: &str = "/console/setup";
const MESSENGER: [(&str, &str); 3] = [
    ("MESSENGER_APP_ID", messenger::APP_ID),
    ("MESSENGER_APP_SECRET", messenger::APP_SECRET),
    ("MESSENGER_PAGE_TOKEN", messenger::PAGE_TOKEN),
];
const ZALO_BOT: [(&str, &str); 1] = [("ZALO_BOT_TOKEN", zalo_bot::TOKEN)];

/// A shop whose environment has neither Messenger nor a Zalo Bot.
fn without_channels() -> World {
    let names = platforms::SETTINGS.map(|(name, _)| name).into_iter();
    let prefixes = ["MESSENGER", "INSTAGRAM", "ZALO_BOT"];
    let pasted = names.filter(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)));
    pasted.fold(World::new(), |world, name| world.env(name, ""))
}

/// The same session, as a proxy for `host` passes it on.
fn over_https(browser: Browser, host: &str) -> Browser {
    browser.with_header("x-forwarded-proto", "https").with_header("x-forwarded-host", host)
}

fn owner_over_https(world: &World) -> Browser {
    over_https(world.owner(), "bot.example.com")
}

#[track_caller]
fn paste(owner: &Browser, service: &str, fields: &[(&str, &str)]) -> Response {
    owner.post(&format!("{SETUP}/{service}"), &[fields, &[("password", PASSWORD)]].concat())
}

#[track_caller]
fn connect(owner: &Browser, service: &str, fields: &[(&str, &str)]) {
    let response = paste(owner, service, fields);
    assert_eq!(response.status, 303, "{}", response.body);
}

/// Gives the page, which must show no secret.
#[track_caller]
fn refused(response: Response) -> String {
    assert_eq!(response.status, 422, "{}", response.body);
    assert_lacks(&response.body, "hushhush");
    response.body
}

/// What a refused form says at one field.
#[track_caller]
fn said_at(page: &str, field: &str) -> String {
    let field = between(page, &format!("name=\"{field}\""), "</label>");
    between(field, "role=\"alert\">", "<").to_owned()
}

fn is_done(owner: &Browser, step: &str) -> bool {
    between(&owner.page(SETUP), &format!("id=\"step-{step}\""), "</li>").contains(">Done<")
}

#[test]
fn each_step_turns_green_when_it_works_and_the_banner_goes_with_the_last() {
    let unset = platforms::SETTINGS.iter().map(|(name, _)| *name).chain(["ANTHROPIC_API_KEY"]);
    let world = unset.fold(World::new(), |world, name| world.env(name, ""));
    let world = world.env("ALERT_ZALO_CHAT_ID", "9900").start();
    let owner = owner_over_https(&world);
    let done =
        || ["shop", "claude", "channel", "test", "notifications"].map(|it| is_done(&owner, it));
    assert_eq!(done(), [true, false, false, false, false]);
    assert_has(&owner.page("/console/"), "Finish setting up: 4 to go");

    connect(&owner, "claude", &[("ANTHROPIC_API_KEY", API_KEY)]);
    connect(&owner, "zalo-bot", &ZALO_BOT);
    let gate = world.platforms.hold();
    world.zalo_bot("7001").say("hello");
    gate.wait_for(1);
    assert_eq!(done(), [true, true, true, false, true]);

    gate.open();
    until("the test message to count", || is_done(&owner, "test"));
    assert_lacks(&owner.page("/console/"), "Finish setting up");
    let secret = world.platforms.webhook(Channel::ZaloBot).unwrap().secret;
    let pages = ["setup/claude", "setup/zalo-bot", "audit", "status"]
        .map(|page| owner.page(&format!("/console/{page}")));
    let audit = world.cli(&["audit"]).success();
    assert_has(&audit, "Zalo Bot");
    for text in pages.iter().chain([&audit, &world.log()]) {
        assert_lacks(text, "hushhush");
        assert_lacks(text, &secret);
    }
}

#[test]
fn only_the_owner_sets_up_and_the_environment_prevails() {
    let world = World::running();
    let (owner, staff) = (owner_over_https(&world), world.staff());

    assert_lacks(&staff.page("/console/"), SETUP);
    for path in ["", "/claude"] {
        assert_eq!(staff.get(&format!("{SETUP}{path}")).status, 403);
    }
    for path in ["sepay", "sepay/remove", "hide"] {
        assert_eq!(paste(&staff, path, &[("SEPAY_SECRET", "other")]).status, 403);
    }

    world.redis.query::<u64>(&["HSET", "{shopbot}:secrets", "ANTHROPIC_API_KEY", "stored"]);
    assert_has(&refused(paste(&owner, "messenger", &MESSENGER)), "Set on the server");
    world.messenger("7001").ask("hello");

    assert_has(&owner.page("/console/"), "Finish setting up");
    owner.submit("/console/setup/hide", &[]);
    assert_lacks(&owner.page("/console/"), "Finish setting up");
}
