//! Who gets into the console, and for how long.

use jiff::SignedDuration;

use crate::support::{Browser, PASSWORD, World, assert_has, assert_lacks, between};

const PAGES: [&str; 4] =
    ["/console/", "/console/conversations?q=a", "/console/conversations/1", "/console/more"];

fn is_signed_in(browser: &Browser) -> bool {
    browser.get("/console/").status == 200
}

#[test]
fn with_no_account_the_console_is_closed_and_says_how_to_make_one() {
    let world = World::running();
    let browser = world.browser();

    let page = browser.page("/console/sign-in");

    assert_has(&page, "shopbot staff link");
    assert_lacks(&page, "<form");
    browser.sign_in("admin", "");
    assert!(!is_signed_in(&browser));
}

#[test]
fn the_first_account_is_the_owner_and_a_new_password_keeps_the_role() {
    let world = World::new();
    for name in ["Lan", "Minh", "Lan"] {
        world.add_account(name, &[]);
    }
    world.add_account("Thảo", &["--role", "owner"]);
    assert_eq!(world.cli(&["staff", "list"]).success(), "Lan\towner\nMinh\tstaff\nThảo\towner\n");

    world.cli(&["staff", "remove", "minh"]).success();

    assert_eq!(world.cli(&["staff", "list"]).success(), "Lan\towner\nThảo\towner\n");
    assert_has(&world.cli(&["staff", "remove", "Minh"]).failure(), "no account is named Minh");
    assert_has(&world.cli(&["staff", "add", "An", "--password-stdin"]).failure(), "8 to 200");
    assert_has(&world.cli(&["staff", "add", "An"]).failure(), "--password-stdin");
    assert_has(&world.cli(&["staff", "add", "<b>"]).failure(), "a name has");
}

#[test]
fn nothing_opens_or_changes_without_signing_in() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("hello");
    world.add_account("Lan", &[]);
    let stranger = world.browser();

    assert_eq!(stranger.sign_in("Lan", "not the password").status, 403);
    assert_eq!(stranger.sign_in("Nobody", PASSWORD).status, 403);
    for path in PAGES {
        assert_has(stranger.get(path).header("location").unwrap(), "/console/sign-in");
    }
    assert_eq!(stranger.post_bare("/console/conversations/1/block", &[]).status, 303);
    assert!(customer.events("staff_action").is_empty());
}

#[test]
fn signing_in_returns_to_the_linked_page_and_never_to_another_site() {
    let world = World::running();
    world.add_account("Lan", &[]);
    let sign_in = |next: &str| {
        let fields = [("name", " lan"), ("password", PASSWORD), ("next", next)];
        world
            .browser()
            .post_bare("/console/sign-in", &fields)
            .header("location")
            .unwrap()
            .to_owned()
    };
    let asked = world.browser().get("/console/conversations/7?before=3");
    let form = world.browser().page(asked.header("location").unwrap());

    let next = between(&form, r#"name="next" value=""#, "\"");

    assert_eq!(sign_in(next), "/console/conversations/7?before=3");
    for elsewhere in [
        "https://shop.example/",
        "//shop.example",
        "/console/..//shop.example",
        "/console/\r\nx: y",
    ] {
        assert_eq!(sign_in(elsewhere), "/console/");
    }
}

#[test]
fn the_session_cookie_is_secure_except_on_this_machine_and_is_not_stored() {
    let world = World::running();
    world.add_account("Lan", &[]);
    let cookie = |browser: &Browser| {
        let headers = browser.sign_in("Lan", PASSWORD).headers.into_iter();
        headers.map(|(_, value)| value).find(|value| value.starts_with("shopbot_session")).unwrap()
    };
    let local = world.browser();

    let plain = cookie(&local);

    assert_has(&plain, "HttpOnly; SameSite=Lax");
    assert_lacks(&plain, "Secure");
    assert_has(&cookie(&world.browser().with_header("x-forwarded-proto", "https")), "Secure");
    assert_has(&cookie(&world.browser().with_header("host", "shop.example")), "Secure");
    let keys: Vec<String> = world.redis.query(&["KEYS", "*"]);
    assert_lacks(&keys.concat(), &local.cookie("shopbot_session").unwrap());
}

#[test]
fn a_session_lasts_weeks() {
    let world = World::new().movable_clock().start();
    let browser = world.owner();

    world.advance_clock(SignedDuration::from_hours(29 * 24));
    assert!(is_signed_in(&browser));
    world.advance_clock(SignedDuration::from_hours(2 * 24));
    assert!(!is_signed_in(&browser));
}

#[test]
fn a_session_ends_with_signing_out_a_new_password_or_the_account() {
    let world = World::running();
    let (owner, staff) = (world.owner(), world.staff());

    world.cli(&["staff", "remove", "Minh"]).success();
    assert!(!is_signed_in(&staff));
    world.add_account("Minh", &[]);
    assert!(!is_signed_in(&staff), "a namesake's account revived the session");

    assert!(is_signed_in(&owner));
    world.add_account("Lan", &[]);
    assert!(!is_signed_in(&owner));

    owner.sign_in("Lan", PASSWORD);
    let token = format!("shopbot_session={}", owner.cookie("shopbot_session").unwrap());
    let copy = world.browser().with_header("cookie", &token);
    assert!(is_signed_in(&copy));
    owner.submit("/console/sign-out", &[]);
    assert!(!is_signed_in(&copy));

    let log = world.audit(&[]);
    let did = |who: &str, what: &str| {
        log.iter().any(|line| line["staff"] == who && line["action"] == what)
    };
    assert!(did("Minh", "sign_in") && did("Lan", "sign_out"));
    assert!(did("the command line", "add_account") && did("the command line", "remove_account"));
}

#[test]
fn a_form_needs_its_own_sessions_token() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("hello");
    let (owner, staff) = (world.owner(), world.staff());

    for fields in [&[][..], &[("csrf", "")], &[("csrf", &staff.csrf())]] {
        assert_eq!(owner.post_bare("/console/conversations/1/block", fields).status, 403);
    }

    assert!(customer.events("staff_action").is_empty());
    let from_elsewhere = world.browser().with_header("sec-fetch-site", "cross-site");
    assert_eq!(from_elsewhere.sign_in("Lan", PASSWORD).status, 403);
}

#[test]
fn pages_run_only_their_own_files_which_may_be_cached() {
    let world = World::running();
    world.messenger("7001").ask("hello");
    let browser = world.owner();

    for path in PAGES.into_iter().chain(["/console/nowhere"]) {
        let page = browser.get(path);
        let policy = page.header("content-security-policy").unwrap();
        assert_has(policy, "default-src 'none'; script-src 'self'; style-src 'self';");
        assert_eq!(page.header("cache-control"), Some("no-store"));
        assert_eq!(page.header("referrer-policy"), Some("no-referrer"));
        assert_lacks(&page.body, " style=");
        for file in page.body.split('"').filter(|part| part.starts_with("/console/assets/")) {
            assert_has(world.get(file).header("cache-control").unwrap(), "immutable");
        }
    }
}

#[test]
fn the_language_can_be_switched() {
    let world = World::running();
    let browser = world.owner();
    assert_has(&browser.page("/console/"), "Nobody is waiting");

    browser.get("/console/language?to=vi");

    assert_has(&browser.page("/console/"), "Không có ai đang chờ");
    assert_has(&browser.get("/console/conversations/99").body, "Không tìm thấy");
}

#[test]
fn without_redis_a_page_says_so() {
    let mut world = World::running();
    let browser = world.owner();

    world.redis.kill();

    let page = browser.get("/console/");
    assert_eq!(page.status, 503);
    assert_has(&page.body, "Try again in a moment");
}
