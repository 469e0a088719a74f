use std::fs;

use super::{assert_prompt, edits, save, undo, undoable};
use crate::{
    catalogue::TEA_SHOP,
    support::{PASSWORD, Signal, World, assert_has, until},
};

/// With a picture and a document.
fn tea_shop() -> World {
    World::new()
        .env("PUBLIC_URL", "https://shop.example")
        .file("shop.toml", TEA_SHOP)
        .shop_setting("documents = ['returns.md']\npictures = { menu = 'menu.png' }")
        .file("returns.md", "Returns are taken within nine days.")
        .file("menu.png", "a picture")
}

#[test]
fn a_shop_without_a_file_is_set_up_in_the_console_and_commands_use_a_copy_of_it() {
    let world = World::new();
    fs::remove_file(world.path("shop.toml")).unwrap();
    let world = world.start();
    let owner = world.owner();
    save(&owner, "information", &[("name", "Lá"), ("info", "There is free parking.")]);
    let upload = "/console/products/upload";
    let preview = owner.post_file(upload, &owner.csrf(), b"name,price\noolong tea,41000\n").body;
    owner.submit_from(&preview, &format!("{upload}/confirm"), &[]);
    let logged = world.audit(&[]).len();
    let suite = "[[order]]\norder_id = '7'\nphone = '0901000001'\nitems = 'tea'\nstatus = 'new'\nminutes_ago = 5\n\
                 [[case]]\nname = 'parking'\nsay = ['hello']\nreply_lacks = ['nothing at all']";
    world.write("suite.toml", suite);

    world.cli(&["chat", "how much is oolong tea"]).success();
    assert!(world.model.last().shows("free parking") && world.model.last().shows("41.000"));
    world.model.take_turns();
    world.cli(&["eval", "suite.toml", "-k", "1"]).success();
    assert!(world.model.last().shows("free parking") && world.model.last().shows("41.000"));

    assert_eq!(world.audit(&[]).len(), logged);
    assert_has(&world.cli(&["doctor"]).stdout, "profile    Lá");
    assert_has(&world.cli(&["init"]).success(), "already set up");
    assert!(!world.path("shop.toml").exists());
}

#[test]
fn an_export_loads_to_the_same_profile() {
    let world = tea_shop().start();
    save(&world.owner(), "information", &[("info", "Two \"lines\"\r\nof text \\ here")]);

    world.cli(&["shop", "export", "out"]).success();

    assert_has(&world.cli(&["shop", "export", "out"]).failure(), "exists");
    let exported = world.path("out/shop.toml");
    let other = World::new().env("PUBLIC_URL", "https://shop.example");
    let other = other.env("SHOP_FILE", exported.to_str().unwrap()).start();
    assert_eq!(other.get("/pictures/menu").body, "a picture");
    other.cli(&["shop", "export", "out"]).success();
    let text = other.read("out/shop.toml");
    assert_eq!(text, world.read("out/shop.toml"));
    assert_has(&text, "of text");
    assert!(text.find("cà phê đen") < text.find("trà sữa") && text.contains("2020-01-01"));
}

#[test]
fn a_restore_brings_all_of_it_and_the_file_on_disk_does_not_undo_that() {
    let world = tea_shop().start();
    save(&world.owner(), "information", &[("info", "From the console")]);
    world.cli(&["backup", "shop.bak"]).success();
    let mut new_server = World::new();

    new_server.cli(&["restore", world.path("shop.bak").to_str().unwrap()]).success();
    new_server.start_bot();
    new_server.restart(Signal::SIGTERM);

    assert_prompt(&new_server, &["From the console", "trà sữa"], &["black coffee"]);
    assert_eq!(new_server.get("/pictures/menu").body, "a picture");
    new_server.messenger("7001").ask("are returns taken?");
    assert!(new_server.model.last().shows("nine days"));
    let owner = new_server.browser();
    owner.sign_in("Lan", PASSWORD);
    assert_has(&undo(&owner, &undoable(&owner)[0], ""), "Undone.");

    let new_server = new_server.shop_setting("tone = 'Brief'");
    until("the import", || edits(&new_server).len() == 3);
    assert_prompt(&new_server, &["Brief", "trà sữa"], &["black coffee"]);
}
