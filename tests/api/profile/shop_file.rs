use std::{fs, time::SystemTime};

use super::{OpenForm, assert_prompt, edits, save, undo, undoable};
use crate::support::{Signal, World, assert_has, shop, until};

#[test]
fn a_newer_file_changes_only_what_differs_once_and_an_older_or_missing_one_nothing() {
    let mut world = World::new().shop_setting("closed_on = [2099-01-01]").start().start();
    let owner = world.owner();
    save(&owner, "information", &[("info", "From the console")]);
    save(&owner, "hours", &[("closed_from", "2099-02-02")]);

    let file = world.read("shop.toml").replace("2099-01-01", "2099-03-03");
    world.write("shop.toml", file.replace("coffee\" = 25000", "coffee\" = 27000"));
    until("the import", || undoable(&owner).len() == 3);
    let current = ["From the console", "27.000", "2099-02-02, 2099-03-03"];
    assert_prompt(&world, &current, &["2099-01-01"]);

    world.write("old.toml", shop::FILE.replace("Mộc", "Cũ"));
    fs::File::open(world.path("old.toml")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    fs::rename(world.path("old.toml"), world.path("shop.toml")).unwrap();
    world.restart(Signal::SIGTERM);
    assert_prompt(&world, &current, &["Cũ"]);
    fs::remove_file(world.path("shop.toml")).unwrap();
    world.restart(Signal::SIGTERM);
    assert_prompt(&world, &current, &[]);

    let by = Vec::from_iter(edits(&world).iter().map(|edit| edit["by"].clone()));
    assert_eq!(by, ["Lan", "Lan", "the shop file"]);
}

#[test]
fn a_file_that_does_not_fit_the_consoles_edits_is_a_fault_and_stops_no_start() {
    let world = World::running();
    let owner = world.owner();
    save(&owner, "fees", &[("charge", "zones"), ("zone.0", "Quận 1"), ("fee.0", "12k")]);

    let mut world = world.shop_setting("delivery_fee = 15000");

    until("the fault", || owner.page("/console/status").contains("takes the place of"));
    world.restart(Signal::SIGTERM);
    let owner = owner.moved_to(&world.url(""));
    assert_prompt(&world, &["Quận 1"], &[]);
    until("the fault again", || owner.page("/console/status").contains("takes the place of"));
    assert_eq!(edits(&world).len(), 1);
}

#[test]
fn a_replaced_picture_is_kept_for_as_long_as_the_history_can_undo_that() {
    let world = World::new().env("PUBLIC_URL", "https://shop.example").file("menu.png", "first");
    let world = world.shop_setting("pictures = { menu = 'menu.png' }").start();
    let owner = world.owner();
    let expiring = || {
        let files: Vec<String> = world.redis.query(&["KEYS", "{shopbot}:file:*"]);
        files.iter().filter(|key| world.redis.query::<i64>(&["TTL", key]) > 0).count()
    };

    world.write("menu.png", "the second");
    until("the new picture", || world.get("/pictures/menu").body == "the second");
    undo(&owner, &undoable(&owner)[0], "");
    assert_eq!((world.get("/pictures/menu").body.as_str(), expiring()), ("first", 0));

    let form = OpenForm::at(&owner, "budget");
    for usd in 1..=100 {
        let shown =
            if usd == 1 { String::new() } else { format!("daily_budget_usd = {}", usd - 1) };
        form.save(&[("shown", &shown), ("daily_budget_usd", &usd.to_string())]);
    }
    assert_eq!((world.get("/pictures/menu").body.as_str(), expiring()), ("first", 1));
    assert_has(&owner.page("/console/shop/history"), "?from=20");
}
