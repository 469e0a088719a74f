//! Editing products and option groups.

use serde_json::json;

use super::{Form, OPTIONS, PRODUCTS};
use crate::{
    catalogue::{just, on_menu_page, order_of, place, refused, summary, tea_shop},
    order_life::book,
    support::{Browser, Signal, World, assert_has, assert_lacks, between, until},
};

#[test]
fn a_customer_pays_the_prices_that_were_typed_and_a_bare_35_is_questioned() {
    let world = World::new().file("shop.toml", "name = 'Trà'\nlanguage = 'en'").start();
    let (owner, customer) = (world.owner(), world.messenger("7001"));
    let group = [("name", "topping"), ("label.0", "pudding"), ("price.0", "7k"), ("most", "1")];
    Form::open(&owner, OPTIONS, None).with(&group).save();
    let form = Form::open(&owner, PRODUCTS, None).with(&[
        ("name", "trà đào"),
        ("label.0", "M"),
        ("price.0", "35"),
        ("label.1", "L"),
        ("price.1", "42.000"),
        ("also", "peach tea"),
        ("option", "topping"),
    ]);
    form.given_back(form.post(), "Does 35 mean 35.000đ?").with(&[("price.0", "35k")]).save();
    Form::open(&owner, OPTIONS, Some("topping")).with(&[("name", "thêm")]).save();

    let items = json!([
        {"name": "peach tea", "variant": "M", "quantity": 2},
        {"name": "trà đào", "variant": "L", "options": ["pudding"], "quantity": 1},
    ]);
    place(&world, &customer, order_of(items));
    assert_eq!(book(&owner), ["placed 119000"]);

    Form::open(&owner, OPTIONS, Some("thêm")).with(&[("do", "remove")]).save();
    let list = Form::open(&owner, PRODUCTS, Some("trà đào")).with(&[("do", "remove")]).save();
    assert_has(&list, "No products yet");
    let staff = world.staff();
    assert_eq!(staff.get(PRODUCTS).status, 403);
    assert_eq!(staff.post(&form.action, &form.pairs()).status, 403);
}

#[test]
fn a_new_name_keeps_the_stock_the_switch_and_the_open_orders() {
    let world = tea_shop().start();
    let owner = world.owner();
    let items = json!([{"name": "áo quán", "variant": "Trắng / M", "quantity": 2}, {"name": "bánh flan", "quantity": 1}]);
    let number = place(&world, &world.messenger("7001"), order_of(items));
    owner.submit("/console/menu", &[("item", "trà sữa / L"), ("sold_out", "true")]);

    for (name, changes) in [
        ("áo quán", &[("name", "áo thun"), ("label.1", "Kem / M")][..]),
        ("trà sữa", &[("name", "hồng trà"), ("label.1", "Lớn")]),
        ("bánh flan", &[("label.0", "nhỏ"), ("label.1", "to"), ("price.1", "20k")]),
    ] {
        Form::open(&owner, PRODUCTS, Some(name)).with(changes).save();
    }
    let namesake = [("name", "trà sữa"), ("label.0", "L"), ("price.0", "50k")];
    Form::open(&owner, PRODUCTS, None).with(&namesake).save();

    assert_has(&on_menu_page(&owner, "áo thun", "Kem / M"), "3 left");
    assert_has(&on_menu_page(&owner, "flan", "nhỏ"), "2 left");
    assert_has(&refused(&world, &world.messenger("7002"), just("hồng trà lớn", 1)), "sold out");
    assert_has(&summary(&world, &world.messenger("7003"), just("trà sữa L", 1)), "50.000đ");
    owner.submit(&format!("/console/orders/{number}/decline"), &[]);
    assert_has(&on_menu_page(&owner, "áo thun", "Kem / M"), "5 left");
    assert_has(&on_menu_page(&owner, "flan", "nhỏ"), "3 left");
}

#[test]
fn only_a_typed_stock_sets_the_count_even_to_the_same_number() {
    let mut world = tea_shop().start();
    let owner = world.owner();
    let flans = |owner: &Browser| on_menu_page(owner, "flan", "bánh flan");
    let open = || Form::open(&owner, PRODUCTS, Some("bánh flan"));

    let opened_before_the_sale = open();
    let sold = place(&world, &world.messenger("7001"), just("bánh flan", 1));
    owner.submit(&format!("/console/orders/{sold}/approve"), &[]);
    opened_before_the_sale.with(&[("price.0", "16k")]).save();
    assert_has(&flans(&owner), "16.000đ · 2 left");
    assert_has(&owner.page(&open().action), "placeholder=\"2 left\"");

    let waiting = place(&world, &world.messenger("7002"), just("bánh flan", 1));
    open().with(&[("stock.0", "3")]).save();
    assert_has(&flans(&owner), "2 left");
    owner.submit(&format!("/console/orders/{waiting}/approve"), &[]);
    world.restart(Signal::SIGKILL);
    let owner = owner.moved_to(&world.url(""));
    assert_has(&flans(&owner), "2 left");

    Form::open(&owner, PRODUCTS, Some("bánh flan")).with(&[("stops_counting.0", "on")]).save();
    assert_lacks(&flans(&owner), "left");
}

#[test]
fn an_older_form_does_not_overwrite_a_product_unseen() {
    let world = tea_shop().start();
    let owner = world.owner();
    let open = || Form::open(&owner, PRODUCTS, Some("cà phê đen"));
    let older = open().with(&[("price.0", "27k")]);
    open().with(&[("price.0", "26k")]).save();

    let again = older.given_back(older.post(), "26.000đ");
    assert_has(&again.save(), "27.000đ");

    let namesake = open().with(&[("name", "Trà Sữa")]);
    namesake.given_back(namesake.post(), "already in use");
}

#[test]
fn the_list_is_searched_and_paged_and_imported_products_are_not_edited_in_it() {
    let rows: String = (1..=45).map(|number| format!("Váy {number},90000\n")).collect();
    let shop = "name = 'Áo'\n[menu]\n'túi giấy' = 2000\n[products]\nfile = 'products.csv'\n";
    let world = World::new()
        .file("shop.toml", shop)
        .file("products.csv", format!("Tên hàng,Giá bán\n{rows}"));
    let world = world.start();
    let owner = world.owner();
    let counts = |query: &str| {
        let page = owner.page(&format!("{PRODUCTS}?{query}"));
        ["edit?name=", "Edited at its source"].map(|words| page.matches(words).count())
    };
    assert_eq!([counts(""), counts("from=40"), counts("q=tui")], [[1, 39], [0, 6], [1, 0]]);
}

#[test]
fn two_owners_edits_of_one_product_both_stand_even_across_a_new_name() {
    let world = tea_shop().start();
    let owner = world.owner();
    let open = |name| Form::open(&owner, PRODUCTS, name);
    let sizes = [("label.0", "M"), ("price.0", "33k"), ("label.1", "L"), ("price.1", "40k")];
    open(None).with(&[("name", "sữa dừa")]).with(&sizes).save();
    let [large, both] = [(); 2].map(|()| open(Some("sữa dừa")));

    open(Some("sữa dừa")).with(&[("name", "nước dừa"), ("price.0", "36k")]).save();
    large.with(&[("price.1", "45k")]).save();
    let now = open(Some("nước dừa"));
    assert_eq!([now.get("price.0"), now.get("price.1")], ["36.000đ", "45.000đ"]);

    let both = both.with(&[("price.1", "47k")]);
    assert_lacks(&both.given_back(both.post(), "45.000đ").save(), "sữa dừa");
    let now = open(Some("nước dừa"));
    assert_eq!([now.get("price.0"), now.get("price.1")], ["36.000đ", "47.000đ"]);
    assert_has(&owner.page("/console/shop/history"), "<del>45.000đ</del> → <ins>47.000đ</ins>");
}

#[test]
fn a_count_that_is_sent_twice_is_saved_once_and_is_not_undone_to_an_older_count() {
    let world = tea_shop().start();
    let owner = world.owner();
    let count =
        |count| Form::open(&owner, PRODUCTS, Some("cà phê đen")).with(&[("stock.0", count)]);
    count("5").save();

    let slip = count("50");
    assert_eq!([slip.post().status, slip.post().status], [303, 303]);

    let history = owner.page("/console/shop/history");
    let id = between(&history, r#"name="id" value=""#, "\"");
    assert_has(&owner.submit("/console/shop/history/undo", &[("id", id)]), "type the right count");
}

#[test]
fn undoing_a_save_that_renamed_and_recounted_puts_no_sold_goods_back() {
    let world = tea_shop().start();
    let owner = world.owner();
    let edit = |name, changes| Form::open(&owner, PRODUCTS, Some(name)).with(changes).save();
    let undo_latest = || {
        let history = owner.page("/console/shop/history");
        let id = between(&history, r#"name="id" value=""#, "\"");
        owner.submit("/console/shop/history/undo", &[("id", id)])
    };
    let sold = place(&world, &world.messenger("7001"), just("bánh flan", 1));
    owner.submit(&format!("/console/orders/{sold}/approve"), &[]);

    edit("bánh flan", &[("name", "flan sữa")]);
    assert_has(&undo_latest(), "Undone.");
    edit("bánh flan", &[("do", "remove")]);
    assert_has(&undo_latest(), "Undone.");
    assert_has(&on_menu_page(&owner, "flan", "bánh flan"), "2 left");

    edit("bánh flan", &[("name", "flan sữa"), ("stock.0", "1")]);
    assert_has(&undo_latest(), "type the right count");
    assert_has(&on_menu_page(&owner, "flan", "flan sữa"), "1 left");
}

#[test]
fn the_second_owner_to_rename_a_product_with_a_code_is_shown_the_first_ones_name() {
    let world = tea_shop().start();
    let owner = world.owner();
    let open = |name| Form::open(&owner, PRODUCTS, name);
    open(None).with(&[("name", "sữa dừa"), ("code", "SD1"), ("price.0", "33k")]).save();
    let second = open(Some("sữa dừa")).with(&[("name", "dừa xiêm")]);
    open(Some("sữa dừa")).with(&[("name", "nước dừa")]).save();

    let refused = second.post();
    assert_has(&refused.body, "someone changed this");
    let list = second.given_back(refused, "nước dừa").save();

    assert_has(&list, "dừa xiêm");
    assert_lacks(&list, "nước dừa");
}

#[test]
fn the_shop_files_prices_follow_a_new_name_and_bring_no_removed_product_back() {
    let file = |price| format!("name = 'Trà'\n[menu]\nflan = {price}\nkem = {price}\n");
    let world = World::new().file("shop.toml", file(15_000)).start();
    let owner = world.owner();
    let open = |name| Form::open(&owner, PRODUCTS, name);
    open(Some("flan")).with(&[("name", "bánh flan")]).save();
    open(Some("kem")).with(&[("do", "remove")]).save();
    open(None).with(&[("name", "Chè"), ("price.0", "25k")]).save();

    world.write("shop.toml", file(18_000) + "'chè' = 20000");

    until("the import", || open(Some("bánh flan")).get("price.0") == "18.000đ");
    assert_eq!(open(Some("Chè")).get("price.0"), "20.000đ");
    for name in ["flan", "kem", "ch%C3%A8"] {
        assert_eq!(owner.get(&format!("{PRODUCTS}/edit?name={name}")).status, 404, "{name}");
    }
}
