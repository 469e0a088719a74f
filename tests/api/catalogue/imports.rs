//! A running bot and the products that come from a file or an upload.

use serde_json::json;

use super::{just, on_menu_page, order_of, place, refused, save, summary};
use crate::support::{Browser, Signal, World, assert_has, assert_lacks, between, until};

const SHOP: &str =
    "name = 'Áo'\nlanguage = 'en'\n[menu]\n'túi giấy' = 2000\n[products]\nfile = 'products.csv'\n";

fn products(price: u32, stock: u32) -> String {
    format!(
        "Mã hàng,Tên hàng,Thuộc tính,Giá bán,Giá vốn,Tồn kho\n\
         V105M,Váy hoa nhí,SIZE:M,{price},77777,{stock}\n\
         V105L,Váy hoa nhí,SIZE:L,260000,77777,4\n\
         AD1,Áo dài may đo,,0,77777,\n"
    )
}

fn shop() -> World {
    World::new().file("shop.toml", SHOP).file("products.csv", products(250_000, 2))
}

fn size_m(staff: &Browser) -> String {
    on_menu_page(staff, "V105M", "M")
}

fn upload(owner: &Browser, file: &str) {
    let preview = owner.post_file("/console/products/upload", &owner.csrf(), file.as_bytes()).body;
    owner.submit_from(&preview, "/console/products/upload/confirm", &[]);
}

fn sell_one(world: &World, staff: &Browser, customer: &str) {
    let number = place(world, &world.messenger(customer), just("v105m", 1));
    staff.submit(&format!("/console/orders/{number}/approve"), &[]);
}

#[test]
fn the_menu_and_the_file_add_up_a_price_of_0_goes_to_staff_and_no_cost_is_kept() {
    let world = shop().start();
    let customer = world.messenger("7001");
    let items = json!([{"name": "váy hoa nhí", "variant": "L", "quantity": 1}, {"name": "túi giấy", "quantity": 1}]);

    assert_has(&summary(&world, &customer, order_of(items)), "Total: 262.000đ");
    assert_has(
        &refused(&world, &customer, just("Áo dài may đo", 1)),
        "Only staff can name the price",
    );
    assert!(!world.model.saw("77.777") && !world.model.saw("77777"));
    assert_lacks(&world.staff().page("/console/menu"), "77.777");
}

#[test]
fn a_restart_or_a_file_with_the_same_count_puts_nothing_back_on_sale() {
    let mut world = shop().start();
    sell_one(&world, &world.staff(), "7001");
    world.restart(Signal::SIGKILL);
    let staff = world.staff();
    assert_has(&size_m(&staff), "1 left");

    save(&world, "products.csv", &products(255_000, 2));
    until("the new price", || size_m(&staff).contains("255.000đ"));
    assert_has(&size_m(&staff), "1 left");

    save(&world, "products.csv", &products(250_000, 7));
    until("the new count", || size_m(&staff).contains("7 left"));
}

#[test]
fn a_bad_file_leaves_the_last_good_products_and_raises_a_fault_until_it_is_mended() {
    let world = shop().start();
    let staff = world.staff();
    let has_fault = || staff.page("/console/status").contains("Products cannot be read");
    sell_one(&world, &staff, "7001");

    save(&world, "products.csv", "nothing here\n");
    until("the fault", has_fault);
    assert_has(&size_m(&staff), "1 left");

    save(&world, "products.csv", &products(250_000, 2));
    until("its end", || !has_fault());
    assert_has(&size_m(&staff), "1 left");
}

#[test]
fn without_its_products_the_bot_starts_and_never_says_that_one_does_not_exist() {
    let world = World::new().file("shop.toml", SHOP).start();
    let (customer, staff) = (world.messenger("7001"), world.staff());

    assert_has(&refused(&world, &customer, just("v105m", 1)), "cannot be checked just now");
    until("the fault", || staff.page("/console/status").contains("products.csv"));

    save(&world, "products.csv", &products(250_000, 2));
    until("the products", || staff.page("/console/menu").contains("Váy hoa nhí"));
}

#[test]
fn each_upload_replaces_the_counts_once_on_every_process_until_the_file_is_newer() {
    let mut world = shop().start().start();
    let owner = world.owner();
    upload(&owner, &products(240_000, 2));
    for bot in &world.bots {
        let staff = world.staff().moved_to(&bot.url);
        until("the upload", || size_m(&staff).contains("240.000đ"));
    }
    sell_one(&world, &owner, "7001");
    world.restart(Signal::SIGKILL);
    let owner = world.owner();
    assert_has(&size_m(&owner), "240.000đ · 1 left");

    let only_m = products(240_000, 2).lines().take(3).collect::<Vec<_>>().join("\n");
    let preview =
        owner.post_file("/console/products/upload", &owner.csrf(), only_m.as_bytes()).body;
    assert_has(&preview, "that this file lacks: 1.");
    assert_has(&preview, "whose stock will rise: 1.");
    upload(&owner, &products(240_000, 2));
    until("the same count, confirmed anew", || size_m(&owner).contains("2 left"));

    save(&world, "products.csv", &products(230_000, 9));
    until("the newer file", || size_m(&owner).contains("230.000đ · 9 left"));
}

#[test]
fn a_shop_with_no_menu_takes_orders_once_its_owner_has_uploaded_products() {
    let world = World::new().file("shop.toml", "name = 'Áo'\nlanguage = 'en'").start();
    let owner = world.owner();
    assert_has(between(&owner.page("/console/more"), "<main", "</main>"), "/console/menu");
    assert_has(&owner.page("/console/menu"), "/console/products/upload");

    upload(&owner, &products(250_000, 2));
    until("the products", || owner.page("/console/menu").contains("Váy hoa nhí"));

    place(&world, &world.messenger("7001"), just("V105L", 4));
}

#[test]
fn the_preview_of_a_long_file_counts_every_dropped_and_restocked_product() {
    let world = World::new().file("shop.toml", "name = 'Áo'\nlanguage = 'en'").start();
    let owner = world.owner();
    let file = |products: u32, stock: u32| {
        let rows = (0..products).map(|n| format!("A{n},Áo thun mẫu {n},90000,{stock}\n"));
        format!("Mã hàng,Tên hàng,Giá bán,Tồn kho\n{}", rows.collect::<String>())
    };
    upload(&owner, &file(2500, 1));
    until("the products", || owner.page("/console/menu").contains("/ 2,500"));

    let preview =
        owner.post_file("/console/products/upload", &owner.csrf(), file(2400, 2).as_bytes()).body;

    assert_has(&preview, "that this file lacks: 100.");
    assert_has(&preview, "whose stock will rise: 2,400.");
}

#[test]
fn sizes_that_have_one_count_between_them_sell_from_it() {
    let world =
        shop().file("products.csv", "Tên,Giá M,Giá L,Tồn kho\nTrà đào,30000,35000,3\n").start();
    let both = |m, l| {
        order_of(
            json!([{"name": "trà đào M", "quantity": m}, {"name": "trà đào L", "quantity": l}]),
        )
    };
    assert_has(&refused(&world, &world.messenger("7001"), both(2, 2)), "has only 3 left");

    place(&world, &world.messenger("7001"), both(1, 1));

    assert_has(&refused(&world, &world.messenger("7002"), just("trà đào L", 2)), "has only 1 left");
}

#[test]
fn a_restock_to_the_same_number_counts_after_sold_out_but_not_after_a_formulas_error() {
    let world = shop().start();
    let staff = world.staff();
    let recount = |price: u32, cell: &str| {
        save(
            &world,
            "products.csv",
            &products(price * 1000, 99).replace(",99", &format!(",{cell}")),
        );
        until("the new file", || size_m(&staff).contains(&format!("{price}.000đ")));
        size_m(&staff)
    };
    sell_one(&world, &staff, "7001");

    assert_has(&recount(251, "#REF!"), "None in stock");
    assert_has(&recount(252, "2"), "1 left");
    assert_has(&recount(253, "hết"), "None in stock");
    assert_has(&recount(254, "2"), "2 left");
}

#[test]
fn an_upload_that_is_removed_or_overtaken_leaves_neither_its_stock_nor_its_prices() {
    let mut world = shop().start();
    let owner = world.owner();
    upload(&owner, &products(100_000, 50));
    until("the upload", || size_m(&owner).contains("50 left"));
    owner.submit("/console/products/upload/remove", &[]);
    until("the file", || size_m(&owner).contains("250.000đ · 2 left"));

    upload(&owner, &products(100_000, 50));
    save(&world, "products.csv", "half a file");
    world.restart(Signal::SIGKILL);
    assert_lacks(&world.staff().page("/console/menu"), "100.000đ");
}

#[test]
fn a_code_of_several_sizes_does_not_choose_one() {
    let file = "Mã hàng,Tên hàng,Màu,Size,Giá bán\nAT-DEN,Áo,Đen,S,150000\nAT-DEN,Áo,Đen,XL,190000\nAT-TR,Áo,Trắng,S,150000\n";
    let world = shop().file("products.csv", file).start();
    assert_has(&refused(&world, &world.messenger("7001"), just("AT-DEN", 1)), "Đen / S; Đen / XL");
}

#[test]
fn a_total_stock_is_not_added_to_its_branches_and_a_list_of_sizes_shares_it() {
    let file = "Tên hàng,Size,Giá bán,CN1_Tồn kho,CN2_Tồn kho,Tổng tồn kho,Định mức tồn kho\nÁo,\"S, M\",150000,1,2,3,10\n";
    let world = shop().file("products.csv", file).start();
    place(&world, &world.messenger("7001"), just("Áo S", 1));
    assert_has(&on_menu_page(&world.staff(), "áo", "M"), "2 left");
}
