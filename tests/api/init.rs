use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::{World, assert_has, assert_lacks, model::API_KEY, platforms};

#[test]
fn init_then_serve_answers_an_order_question_in_an_empty_folder() {
    let mut world = World::blank();
    assert_has(&world.cli(&["init"]).success(), "shopbot serve");

    let mut env = world.read(".env");
    for (name, value) in platforms::SETTINGS.into_iter().chain([("ANTHROPIC_API_KEY", API_KEY)]) {
        env += &format!("{name}={value}\n");
    }
    world.write(".env", env);
    world.start_bot();

    assert_has(&world.messenger("7001").ask("order 1041, phone 0901000001"), "being made");
}

#[test]
fn init_makes_the_folder_and_an_env_file_that_only_its_owner_reads() {
    let world = World::blank();

    assert_has(&world.cli(&["init", "shops/tea"]).success(), "Next, in shops/tea");

    assert_has(&world.read("shops/tea/orders.csv"), "1042,0901000002,bạc xỉu,out for delivery");
    let mode = fs::metadata(world.path("shops/tea/.env")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn the_shop_files_commented_settings_work_once_they_are_uncommented() {
    let world = World::blank()
        .file("returns.md", "# Returns\nBring a faulty flask back within 7 days.")
        .file("products.csv", "name,price\nsteel flask,120000\n");
    world.cli(&["init"]).success();
    let mut shop = world.read("shop.toml").replace("\ndelivery_fee = 15000", "");
    #[rustfmt::skip]
    let settings = [
        "opening_hours =", "closed_on =", "auto_accept_under =", "documents =", "[delivery_zones]", "\"nội thành\" =",
        "[promotions.", "percent =", "[products]", "file =", "[payment]", "bank =", "account =", "holder =",
        "[comments]", "reply =", "hide_phones =",
    ];
    for setting in settings {
        assert_has(&shop, &format!("# {setting}"));
        shop = shop.replace(&format!("# {setting}"), setting);
    }
    world.write("shop.toml", shop.replace("products.xlsx", "products.csv"));

    let printed = world.cli(&["chat", "How much is a white coffee or a steel flask?"]).success();

    assert_has(&printed, "bạc xỉu: 32.000đ");
    assert_has(&printed, "steel flask: 120.000đ");
}

#[test]
fn init_switches_on_no_bank_account() {
    let world = World::blank();

    world.cli(&["init"]).success();

    assert_lacks(&world.read("shop.toml"), "\n[payment]");
}

#[test]
fn init_keeps_the_files_that_are_there() {
    let world = World::blank().file("shop.toml", "mine").file(".env", "MODEL=mine");

    let printed = world.cli(&["init"]).success();

    assert_has(&printed, "Kept  shop.toml");
    assert_has(&printed, "Wrote orders.csv");
    assert_eq!([world.read("shop.toml"), world.read(".env")], ["mine", "MODEL=mine"]);
}

#[test]
fn init_names_a_folder_that_it_cannot_make() {
    let world = World::blank().file("taken", "a file");

    assert_has(&world.cli(&["init", "taken"]).failure(), "cannot make the folder taken");
}
