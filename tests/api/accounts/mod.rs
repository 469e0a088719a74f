//! Accounts without a terminal: the first owner, invitations, roles, passwords and recovery codes.

mod own_account;
mod staff_page;

use std::thread;

use crate::support::{
    Browser, PASSWORD, Response, Signal, World, assert_has, assert_lacks, between,
};

const NEW_PASSWORD: &str = "another password";

/// A form as a page drew it, to send later or twice.
struct Form {
    action: &'static str,
    hidden: Vec<(String, String)>,
}

impl Form {
    #[track_caller]
    fn on(page: &str, action: &'static str) -> Self {
        let form = between(page, &format!(r#"method="post" action="{action}""#), "</form>");
        let field = |input: &str| {
            (between(input, "\"", "\"").to_owned(), between(input, "value=\"", "\"").to_owned())
        };
        Self { action, hidden: form.split(r#"type="hidden" name="#).skip(1).map(field).collect() }
    }

    fn send(&self, browser: &Browser, typed: &[(&str, &str)]) -> Response {
        let hidden = self.hidden.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        browser.post_bare(self.action, &hidden.chain(typed.iter().copied()).collect::<Vec<_>>())
    }
}

/// The path and query of the first one-time link in `text`.
#[track_caller]
fn link_in(text: &str) -> String {
    const START: &str = "/console/join?token=";
    format!("{START}{}", &between(text, START, "\n")[..64])
}

#[track_caller]
fn code_in(response: &Response) -> String {
    between(&response.body, r#"recovery-code">"#, "<").to_owned()
}

fn chosen<'a>(name: &'a str, password: &'a str) -> [(&'a str, &'a str); 3] {
    [("name", name), ("password", password), ("again", password)]
}

#[track_caller]
fn join(browser: &Browser, link: &str, name: &str, password: &str) -> Response {
    Form::on(&browser.page(link), "/console/join").send(browser, &chosen(name, password))
}

fn is_signed_in(browser: &Browser) -> bool {
    browser.get("/console/more").status == 200
}

fn accounts(world: &World) -> String {
    world.cli(&["staff", "list"]).success()
}

/// Neither the store, with its audit log, nor the process log holds `secret`.
#[track_caller]
fn assert_not_kept(world: &World, secret: &str) {
    world.cli(&["backup", "copy"]).success();
    assert_lacks(&world.read("copy"), secret);
    world.bots.iter().for_each(|bot| assert_lacks(&bot.process.stderr(), secret));
}

#[test]
fn the_printed_link_makes_the_owner_on_any_process_until_there_is_an_account() {
    let mut world = World::new().env("PUBLIC_URL", "https://shop.example").start();
    let printed = world.stop_bot(0, Signal::SIGTERM).stdout;
    assert_has(&printed, "https://shop.example/console/join?token=");
    world.start_bot();
    let (link, other) = (link_in(&printed), link_in(&world.cli(&["staff", "link"]).success()));
    let (browser, late) = (world.browser(), world.browser());
    let late_form = Form::on(&late.page(&other), "/console/join");

    assert_has(&join(&browser, &link, "Lan", "short").body, "8 to 200");
    let welcome = join(&browser, &link, "Lan", PASSWORD);

    assert_has(&welcome.body, r#"href="/console/setup""#);
    assert!(is_signed_in(&browser));
    assert_eq!(late_form.send(&late, &chosen("Thief", PASSWORD)).status, 410);
    assert_eq!(accounts(&world), "Lan\towner\n");
    assert_has(&world.cli(&["staff", "link"]).failure(), "there is an account already");
    world.start_bot();
    assert_lacks(&world.stop_bot(2, Signal::SIGTERM).stdout, "token=");
    assert_not_kept(&world, between(&link, "=", "\n"));
    assert_not_kept(&world, &code_in(&welcome).replace('-', ""));
}

#[test]
fn both_halves_of_a_double_tap_sign_in_and_show_the_same_code() {
    let world = World::running();
    let (link, url) = (link_in(&world.cli(&["staff", "link"]).success()), world.url(""));
    let form = Form::on(&world.browser().page(&link), "/console/join");
    let tap = || {
        let browser = Browser::at(&url);
        let code = code_in(&form.send(&browser, &chosen("Lan", PASSWORD)));
        assert!(is_signed_in(&browser));
        code
    };

    let [first, second] =
        thread::scope(|scope| [scope.spawn(tap), scope.spawn(tap)].map(|tap| tap.join().unwrap()));

    assert_eq!([&second, &tap()], [&first; 2]);
    assert_eq!(form.send(&world.browser(), &chosen("Lan", NEW_PASSWORD)).status, 410);
}
