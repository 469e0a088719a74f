//! Sizes, options and delivery zones.

use serde_json::json;

use super::{TEA_SHOP, change, just, order_of, place, refused, save, summary, tea_shop, with};
use crate::{
    ordering::{refusal, told},
    support::{assert_has, assert_lacks, until},
};

fn milk_tea(variant: &str, options: &[&str]) -> serde_json::Value {
    order_of(json!([{"name": "tra sua", "variant": variant, "options": options, "quantity": 2}]))
}

#[test]
fn each_unit_pays_for_its_size_and_options_and_a_note_costs_nothing() {
    let world = tea_shop().start();
    let items = json!([
        {"name": "milk tea", "variant": "size l", "options": ["pudding", "da 50%", "Tran Chau", "pudding"], "quantity": 2},
        {"name": "trà sữa M", "quantity": 1, "note": "thêm pudding"},
        {"name": "aq dm", "quantity": 1},
        {"name": "áo quán", "variant": "size M, màu trắng", "quantity": 1},
    ]);

    let customer = world.messenger("7001");
    let summary = summary(&world, &customer, order_of(items));

    assert_has(&summary, "2 × trà sữa L + trân châu + pudding + pudding + đá 50%: 114.000đ");
    assert_has(&summary, "1 × trà sữa M (thêm pudding): 30.000đ");
    assert_has(&summary, "1 × áo quán Đen / M: 120.000đ");
    assert_has(&summary, "1 × áo quán Trắng / M: 120.000đ");
    assert_has(&summary, "Total: 384.000đ");
    assert!(world.model.saw("A note is never priced"));
    told(&customer, "ok");
    assert_has(&world.staff().page("/console/"), "A note mentions pudding, which is not charged.");
}

#[test]
fn a_topping_that_is_only_in_a_note_is_never_accepted_automatically() {
    let world = tea_shop()
        .file("shop.toml", TEA_SHOP.replace("trân châu", "trân châu đen"))
        .shop_setting("auto_accept_under = 300000")
        .start();
    let order = |note| order_of(json!([{"name": "cà phê đen", "quantity": 1, "note": note}]));

    let (first, second) = (world.messenger("7001"), world.messenger("7002"));
    summary(&world, &first, order("them tran chau"));
    assert_has(&told(&first, "ok"), "is placed");
    let third = world.messenger("7003");
    summary(
        &world,
        &third,
        order_of(json!([{"name": "trà sữa M", "quantity": 1, "note": "lên size L"}])),
    );
    assert_has(&told(&third, "ok"), "is placed");
    summary(&world, &second, order("ít ngọt"));
    assert_has(&told(&second, "ok"), "accepted");
}

#[test]
fn a_missing_or_unknown_size_or_option_is_an_error_that_lists_the_choices() {
    let world = tea_shop().start();
    let customer = world.messenger("7001");
    let coffee = |more| order_of(json!([with(json!({"name": "cà phê đen", "quantity": 1}), more)]));

    for (order, words) in [
        (just("trà sữa", 1), "variant: M; L."),
        (milk_tea("XL", &[]), "variant: M; L."),
        (milk_tea("M", &["thạch"]), "trân châu; pudding; đường 50%; đường 100%; đá 50%; không đá"),
        (milk_tea("M", &["50%"]), "đường 50%; đường 100%; đá 50%"),
        (milk_tea("M", &["pudding"; 4]), "0 to 3 of these options: trân châu; pudding"),
        (
            order_of(json!([{"name": "áo quán", "variant": "M", "quantity": 1}])),
            "Đen / M; Trắng / M",
        ),
        (coffee(json!({"variant": "L"})), "has no sizes"),
        (coffee(json!({"options": ["pudding"]})), "has no options"),
    ] {
        assert_has(&refused(&world, &customer, order), words);
    }
}

#[test]
fn an_option_that_must_be_chosen_is_asked_for() {
    let world = tea_shop().file("shop.toml", TEA_SHOP.replace("most = 3", "least = 1")).start();
    assert_has(&refused(&world, &world.messenger("7001"), milk_tea("M", &[])), "takes 1 to");
}

#[test]
fn a_delivery_pays_its_zones_fee_and_a_new_address_needs_its_zone_again() {
    let world = tea_shop().start();
    let customer = world.messenger("7001");
    let order = with(milk_tea("M", &[]), json!({"address": "45 Le Loi"}));
    assert_has(&refused(&world, &customer, order.clone()), "zone: nội thành; ngoại thành.");
    assert_has(&refused(&world, &customer, with(order.clone(), json!({"zone": "Huế"}))), "zone:");

    place(&world, &customer, with(order, json!({"zone": "noi thanh"})));
    assert_has(&customer.replies().concat(), "Delivery: 15.000đ (nội thành)\nTotal: 75.000đ");

    let moved = json!({"order_id": "latest", "address": "Cu Chi"});
    assert_has(&refusal(&world, &customer, "move it", "request_order_change", moved), "zone:");
    let far = change(&world, &customer, json!({"address": "Cu Chi", "zone": "ngoại thành"}));
    assert_has(&far, "Total: 90.000đ");
    told(&customer, "ok");
    let more = json!({"add_items": [{"name": "áo quán Trắng M", "quantity": 2}]});
    assert_has(&change(&world, &customer, more), "Delivery: free (ngoại thành)");
    let picked_up = change(&world, &customer, json!({"address": "pick-up"}));
    assert_has(&picked_up, "Total: 60.000đ");
    assert_lacks(&picked_up, "thành");
}

#[test]
fn a_line_that_stays_keeps_its_price_even_when_its_size_and_topping_are_gone() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    place(&world, &customer, milk_tea("L", &["pudding"]));
    let edited = TEA_SHOP
        .replace("M = 30000, L = \"38k\"", "M = 31000, XL = 45000")
        .replace("pudding =", "thach =");
    save(&world, "shop.toml", &edited);
    until("the new menu", || staff.page("/console/menu").contains("31.000đ"));

    let kept = json!({"name": "trà sữa", "variant": "L", "options": ["pudding"], "quantity": 1});
    let items = json!([kept, {"name": "trà sữa", "variant": "M", "quantity": 1}]);
    assert_has(&change(&world, &customer, json!({"items": items})), "Total: 76.000đ");

    let more = json!({"order_id": "latest", "items": [with(kept, json!({"quantity": 3}))]});
    refusal(&world, &customer, "three of them", "request_order_change", more);
}

#[test]
fn a_topping_that_costs_more_by_the_yes_is_shown_again() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    assert_has(&summary(&world, &customer, milk_tea("M", &["pudding"])), "Total: 74.000đ");
    save(&world, "shop.toml", &TEA_SHOP.replace("pudding = 7000", "pudding = 8000, thach = 0"));
    until("the new menu", || staff.page("/console/menu").contains("thach"));

    assert_has(&told(&customer, "ok"), "price has just changed");
    assert_has(&customer.reply(2), "Total: 76.000đ");
    assert!(customer.events("request_confirmed").is_empty());
}

#[test]
fn an_item_that_has_been_given_a_code_can_still_be_added_to_its_order() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    place(&world, &customer, just("bánh flan", 1));
    save(&world, "shop.toml", &TEA_SHOP.replace("price = 15000,", "price = 16000, code = 'B1',"));
    until("the code", || staff.page("/console/menu").contains("B1"));

    let more = json!({"add_items": just("bánh flan", 1)["items"]});
    assert_has(&change(&world, &customer, more), "Total: 31.000đ");
}

#[test]
fn a_change_to_a_zone_that_has_gone_by_the_yes_is_not_made() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    place(&world, &customer, just("cà phê đen", 1));
    change(&world, &customer, json!({"address": "Cu Chi", "zone": "ngoại thành"}));
    save(&world, "shop.toml", &TEA_SHOP.replace("ngoại thành", "vùng xa"));
    until("the new zone", || staff.page("/console/orders/new").contains("vùng xa"));

    assert_has(&told(&customer, "ok"), "nothing was ordered or changed");
}

#[test]
fn each_label_names_one_choice_despite_a_repeated_group_or_names_that_differ_in_case() {
    let world = crate::support::World::blank().file(
        "shop.toml",
        "name = 'Trà'\n[menu]\ntea = { price = 30000, options = ['sugar', 'ice', 'sugar'] }\n\
         [options.sugar]\nchoices = { Less = 0, honey = 5000 }\n[options.ice]\nchoices = { less = 0 }\n",
    );
    let catalogue = shopbot::config::Profile::load(&world.path("shop.toml")).unwrap().catalogue;
    let labels: Vec<_> = catalogue.options.labels().map(str::to_owned).collect();

    let chosen = catalogue.options.choose(&catalogue.menu()[0], &labels).ok();

    assert_eq!(labels, ["sugar Less", "honey", "ice less"]);
    assert_eq!(chosen.map(|choices| choices.len()), Some(3));
}

#[test]
fn a_decimal_point_tells_two_sizes_apart() {
    let file = "name = 'Nước'\n[menu]\n'nước 15L' = 60000\n'sữa 1.5L' = 40000\n'dầu 12.5L' = 90000\n\
        'sạc 10.000mAh' = 250000\n'bình' = { variants = { 5L = 20000, 15L = 60000 } }\n";
    let world = crate::support::World::blank().file("shop.toml", file);
    let catalogue = shopbot::config::Profile::load(&world.path("shop.toml")).unwrap().catalogue;

    let is_found = |name| catalogue.product_called(name).is_ok();
    assert_eq!(["nuoc 1.5l", "dau 1.25l"].map(is_found), [false; 2]);
    assert_eq!(["sua 1,5 l", "sac 10000mah"].map(is_found), [true; 2]);
    let has_variant = |variant| catalogue.offer_called("bình", Some(variant)).is_ok();
    assert_eq!(["15 l", "1,5L", "1.5L"].map(has_variant), [true, false, false]);
}
