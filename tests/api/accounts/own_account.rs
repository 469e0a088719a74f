//! One's own password, and an owner's recovery code.

use super::{Form, NEW_PASSWORD, chosen, code_in, is_signed_in, join, link_in};
use crate::support::{Browser, PASSWORD, Response, World, assert_has};

fn recover(form: &Form, browser: &Browser, code: &str) -> Response {
    form.send(browser, &[&chosen("lan", NEW_PASSWORD)[..], &[("code", code)]].concat())
}

fn recovery_form(world: &World) -> Form {
    Form::on(&world.browser().page("/console/recover"), "/console/recover")
}

#[test]
fn changing_a_password_needs_the_old_one_and_ends_the_other_sessions() {
    let world = World::running();
    let (phone, laptop) = (world.staff(), world.browser());
    laptop.sign_in("Minh", PASSWORD);
    let change = |current, again| {
        let fields = [("current", current), ("password", NEW_PASSWORD), ("again", again)];
        phone.submit("/console/account/password", &fields)
    };

    assert_has(&change("a guess", NEW_PASSWORD), "Wrong password");
    assert_has(&change(PASSWORD, "a slip"), "The two passwords differ");
    assert!(is_signed_in(&laptop));
    assert_has(&change(PASSWORD, NEW_PASSWORD), "Password changed");

    assert!(is_signed_in(&phone) && !is_signed_in(&laptop));
    assert_eq!(laptop.sign_in("Minh", NEW_PASSWORD).status, 303);
    (0..10).for_each(|_| drop(change("a guess", "")));
    assert_has(&change(NEW_PASSWORD, NEW_PASSWORD), "Too many wrong attempts");
}

#[test]
fn a_recovery_code_sets_a_password_once_and_guesses_at_it_are_limited() {
    let world = World::running();
    let (lost, found) = (world.browser(), world.browser());
    let link = link_in(&world.cli(&["staff", "link"]).success());
    let first = code_in(&join(&lost, &link, "Lan", PASSWORD));
    let renewal = Form::on(&lost.page("/console/account"), "/console/account/recovery-code");
    assert_eq!(renewal.send(&lost, &[("current", "a guess")]).status, 303);
    let second = code_in(&renewal.send(&lost, &[("current", PASSWORD)]));
    let form = recovery_form(&world);

    assert_eq!(recover(&form, &found, &first).status, 403);
    let third = code_in(&recover(&form, &found, &second.to_lowercase().replace('-', " ")));

    assert!(is_signed_in(&found) && !is_signed_in(&lost));
    assert_eq!(code_in(&recover(&form, &world.browser(), &second)), third, "a double tap");
    let (stranger, form) = (world.browser(), recovery_form(&world));
    for _ in 0..10 {
        assert_eq!(recover(&form, &stranger, &second).status, 403);
    }
    assert_eq!(recover(&form, &stranger, &third).status, 429);
    assert_eq!(stranger.sign_in("Lan", NEW_PASSWORD).status, 303);
}
