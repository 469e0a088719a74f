//! What an owner does on the Staff page.

use std::thread;

use jiff::SignedDuration;

use super::{Form, NEW_PASSWORD, accounts, assert_not_kept, is_signed_in, join, link_in};
use crate::support::{Browser, PASSWORD, World, assert_has, assert_lacks, between};

const INVITE: &str = "/console/staff/invite";
const REMOVE: &str = "/console/staff/person/remove";
const RESET: &str = "/console/staff/person/reset";
const ROLE: &str = "/console/staff/person/role";
const CONFIRMED: &[(&str, &str)] = &[("current", PASSWORD)];

#[track_caller]
fn person(owner: &Browser, name: &str) -> String {
    owner.page(&format!("/console/staff/person?name={name}"))
}

#[track_caller]
fn invite(owner: &Browser) -> String {
    link_in(&owner.submit(INVITE, &[("role", "staff")]))
}

#[track_caller]
fn second_owner(world: &World) -> Browser {
    world.add_account("Mai", &["--role", "owner"]);
    let mai = world.browser();
    mai.sign_in("Mai", PASSWORD);
    mai
}

#[test]
fn an_owner_invites_resets_promotes_and_removes_and_each_step_is_audited() {
    let world = World::running();
    let (lan, minh) = (world.owner(), world.browser());
    assert_has(&lan.submit(INVITE, &[("role", "owner")]), "Wrong password");
    let link = invite(&lan);

    assert_eq!(world.get(&link).header("referrer-policy"), Some("no-referrer"));
    assert_has(&join(&minh, &link, "lan", PASSWORD).body, "That name is taken");
    assert_eq!(join(&minh, &link, "Minh", PASSWORD).header("location"), Some("/console/"));
    assert_eq!(world.get(&link).status, 410);
    assert_eq!(minh.get("/console/staff").status, 403);
    assert_eq!(minh.post(INVITE, &[("role", "staff")]).status, 403);

    let reset = || link_in(&lan.submit_from(&person(&lan, "Minh"), RESET, &[]));
    let (replaced, latest, new_phone) = (reset(), reset(), world.browser());
    assert_eq!(world.get(&replaced).status, 410);
    join(&new_phone, &latest, "Minh", NEW_PASSWORD);
    assert!(is_signed_in(&new_phone) && !is_signed_in(&minh));

    let (made_for_staff, as_staff) = (reset(), person(&lan, "Minh"));
    assert_has(&lan.submit_from(&as_staff, ROLE, &[]), "Wrong password");
    lan.submit_from(&as_staff, ROLE, CONFIRMED);
    assert_eq!(accounts(&world), "Lan\towner\nMinh\towner\n");
    assert_eq!(world.get(&made_for_staff).status, 410);
    assert_has(&lan.submit_from(&as_staff, REMOVE, &[]), "has just changed");
    lan.submit_from(&person(&lan, "Minh"), REMOVE, &[]);
    assert!(!is_signed_in(&new_phone));

    let audit = lan.page("/console/audit");
    for words in [
        "Lan made an invitation",
        "Lan added an account: Minh (staff)",
        "Lan made a password reset link: Minh",
        "Minh set a password by a link",
        "Lan changed a role: Minh (owner)",
        "Lan removed an account: Minh",
    ] {
        assert_has(&audit, words);
    }
    assert_not_kept(&world, between(&invite(&lan), "=", "\n"));
}

#[test]
fn a_link_ends_when_withdrawn_when_its_maker_is_no_longer_an_owner_and_in_time() {
    let world = World::new().movable_clock().start();
    let (lan, mai) = (world.owner(), second_owner(&world));
    let made = lan.post(INVITE, &[("role", "staff")]);
    let page = made.header("location").unwrap();
    let (withdrawn, by_mai, by_lan) = (link_in(&lan.page(page)), invite(&mai), invite(&lan));
    let by_command = link_in(&world.cli(&["staff", "link", "lan"]).success());
    let statuses =
        || [&withdrawn, &by_mai, &by_command, &by_lan].map(|link| world.get(link).status);
    assert_lacks(&mai.page(page), "token=");

    mai.submit(&format!("{page}/withdraw"), &[]);
    assert_eq!(statuses(), [410, 200, 200, 200]);
    for _ in ["demote", "promote again"] {
        lan.submit_from(&person(&lan, "Mai"), ROLE, CONFIRMED);
    }
    assert_eq!(statuses(), [410, 410, 200, 200]);
    world.advance_clock(SignedDuration::from_hours(25));
    assert_eq!(statuses(), [410, 410, 410, 200]);
    world.advance_clock(SignedDuration::from_hours(48));
    assert_eq!(statuses(), [410; 4]);
}

#[test]
fn two_owners_who_step_down_at_once_leave_one() {
    let world = World::running();
    let leaving = [(world.owner(), "Lan", ROLE), (second_owner(&world), "Mai", REMOVE)]
        .map(|(owner, name, action)| (Form::on(&person(&owner, name), action), owner));

    thread::scope(|scope| {
        for (form, owner) in leaving {
            scope.spawn(move || assert_eq!(form.send(&owner, &[]).status, 303));
        }
    });

    assert_eq!(accounts(&world).matches("owner").count(), 1);
}
