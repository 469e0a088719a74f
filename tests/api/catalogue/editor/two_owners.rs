//! A form saves only what was changed in it, however the shop file spelled the rest.

use super::{DOCUMENTS, Form, OPTIONS, PRODUCTS};
use crate::support::{World, assert_has, assert_lacks, between};

const HISTORY: &str = "/console/shop/history";
const SHOP: &str = r#"name = "Trà"
documents = ["returns.txt"]

[menu]
tea = { variants = { S = 25.000, M = 30000, L = "38k" }, options = ["topping", "ice"], description = "Two\nlines" }
shirt = { price = "120k", variants = { M = { stock = 1 }, L = { stock = 5 } } }

[options]
ice = { choices = { none = 0 } }
topping = { choices = { pearls = "5k", pudding = "7k" }, least = 0 }
"#;

fn shop() -> World {
    World::new().file("shop.toml", SHOP).file("returns.txt", "Within\r\n7 days.\r\n").start()
}

#[test]
fn edits_of_different_prices_both_stand() {
    let world = shop();
    let owner = world.owner();
    for (list, name) in [(PRODUCTS, "tea"), (PRODUCTS, "shirt"), (OPTIONS, "topping")] {
        let open = || Form::open(&owner, list, Some(name));
        let older = open();

        open().with(&[("price.1", "45k")]).save();
        older.with(&[("price.0", "31k")]).save();

        let now = open();
        assert_eq!([now.get("price.0"), now.get("price.1")], ["31.000đ", "45.000đ"], "{name}");
    }
}

#[test]
fn a_conflict_names_only_the_value_that_both_changed_and_saving_again_replaces_only_that() {
    let world = shop();
    let owner = world.owner();
    let open = || Form::open(&owner, PRODUCTS, Some("tea"));
    let older = open().with(&[("price.1", "31k")]);
    open().with(&[("price.1", "32k"), ("price.2", "45k")]).save();

    let refused = older.post();
    assert_lacks(&refused.body, "45.000đ");
    older.given_back(refused, "32.000đ").save();

    let now = open();
    assert_eq!([now.get("price.1"), now.get("price.2")], ["31.000đ", "45.000đ"]);
}

#[test]
fn saving_after_a_refused_removal_keeps_the_other_owners_price() {
    let world = shop();
    let owner = world.owner();
    let open = || Form::open(&owner, PRODUCTS, Some("tea"));
    let removal = open().with(&[("do", "remove")]);
    open().with(&[("price.2", "45k")]).save();

    let again = removal.given_back(removal.post(), "45.000đ");
    again.save();
    assert_eq!(open().get("price.2"), "45.000đ");

    again.with(&[("do", "remove")]).save();
    assert_eq!(owner.get(&removal.action).status, 404);
}

#[test]
fn values_that_were_left_alone_are_not_saved() {
    let world = shop();
    let owner = world.owner();
    let document = between(&owner.page(DOCUMENTS), "edit?name=", "\"").to_owned();
    let document = format!("{DOCUMENTS}/edit?name={document}");

    Form::on(&owner, &owner.page(&document), &document).save();
    for (list, name) in [(PRODUCTS, "tea"), (PRODUCTS, "shirt"), (OPTIONS, "topping")] {
        Form::open(&owner, list, Some(name)).save();
    }
    assert_has(&owner.page(HISTORY), "No changes yet");

    for name in ["tea", "shirt"] {
        Form::open(&owner, PRODUCTS, Some(name)).with(&[("price.1", "31k")]).save();
    }
    assert_eq!(owner.page(HISTORY).matches("<ins>").count(), 2);
}
