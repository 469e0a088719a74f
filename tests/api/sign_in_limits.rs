//! Wrong passwords hold up whoever typed them, and nobody else.

use jiff::SignedDuration;

use crate::support::{Browser, PASSWORD, World};

const SHOP_WIFI: &str = "192.0.2.1";

fn from_address(world: &World, address: &str) -> Browser {
    world.browser().with_header("x-forwarded-for", address)
}

/// The status that the right password gets in a browser that has never signed in.
fn sign_in(world: &World, address: &str, name: &str) -> u16 {
    from_address(world, address).sign_in(name, PASSWORD).status
}

#[track_caller]
fn guess(world: &World, address: &str, name: &str) {
    assert_eq!(from_address(world, address).sign_in(name, "a guess").status, 403);
}

#[test]
fn ten_wrong_passwords_stop_that_name_at_that_address_for_a_while() {
    let world = World::new().movable_clock().start();
    world.add_account("Lan", &[]);
    world.add_account("Minh", &[]);

    (0..10).for_each(|_| guess(&world, SHOP_WIFI, "Minh"));

    assert_eq!(sign_in(&world, SHOP_WIFI, "Minh"), 429);
    assert_eq!(sign_in(&world, SHOP_WIFI, "Lan"), 303);
    assert_eq!(sign_in(&world, "192.0.2.2", "Minh"), 303);
    world.advance_clock(SignedDuration::from_mins(16));
    assert_eq!(sign_in(&world, SHOP_WIFI, "Minh"), 303);
}

#[test]
fn a_password_that_was_just_reset_works_at_once() {
    let world = World::running();
    world.add_account("Minh", &[]);
    (0..10).for_each(|_| guess(&world, SHOP_WIFI, "Minh"));

    world.add_account("Minh", &[]);

    assert_eq!(sign_in(&world, SHOP_WIFI, "Minh"), 303);
}

#[test]
fn guesses_at_many_names_stop_an_address_but_not_a_known_browser_or_a_reset_password() {
    let world = World::running();
    world.add_account("Lan", &[]);
    let owners_phone = from_address(&world, SHOP_WIFI);
    owners_phone.sign_in("Lan", PASSWORD);

    (0..50).for_each(|attempt| guess(&world, SHOP_WIFI, &format!("name{attempt}")));

    assert_eq!(["one more", "Lan"].map(|name| sign_in(&world, SHOP_WIFI, name)), [429; 2]);
    assert_eq!(owners_phone.sign_in("Lan", PASSWORD).status, 303);
    assert_eq!(sign_in(&world, "192.0.2.2", "Lan"), 303);
    world.add_account("Lan", &[]);
    assert_eq!(sign_in(&world, SHOP_WIFI, "Lan"), 303);
}

#[test]
fn guesses_from_many_addresses_are_stopped_but_do_not_lock_the_owner_out() {
    let world = World::running();
    let owners_phone = world.owner();
    owners_phone.submit("/console/sign-out", &[]);

    (0..20).for_each(|host| guess(&world, &format!("192.0.2.{host}"), "Lan"));

    assert_eq!(sign_in(&world, "192.0.2.99", "Lan"), 429);
    assert_eq!(owners_phone.sign_in("Lan", PASSWORD).status, 303);
    world.add_account("Lan", &[]);
    assert_eq!(sign_in(&world, "192.0.2.99", "Lan"), 303);
}
