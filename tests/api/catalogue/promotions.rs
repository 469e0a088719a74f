//! Promotion codes.

use serde_json::{Value, json};

use super::{TEA_SHOP, change, just, place, refused, save, summary, tea_shop, with};
use crate::{
    order_life::exported,
    ordering::told,
    support::{assert_has, assert_lacks, until},
};

fn coffees(quantity: u32, code: &str) -> Value {
    with(just("cà phê đen", quantity), json!({"promotion": code}))
}

#[test]
fn a_code_comes_off_the_goods_and_not_the_delivery() {
    let world = tea_shop().start();
    let customer = world.messenger("7001");
    let order = with(coffees(4, "may 20"), json!({"address": "Cu Chi", "zone": "ngoại thành"}));

    place(&world, &customer, order);

    assert_has(&customer.replies()[0], "Code MAY20: −20.000đ");
    let row = exported(&world.owner()).remove(0);
    let columns = ["total", "zone", "promotion", "promotion_given"].map(|name| row[name].clone());
    assert_eq!(columns, ["110000", "ngoại thành", "MAY20", "20000"]);
    assert!(!world.model.saw("HELLO"), "the model must not be able to give a code away");
}

#[test]
fn a_code_that_is_unknown_over_or_for_more_goods_is_refused() {
    let world = tea_shop().start();
    let customer = world.messenger("7001");

    let unknown = refused(&world, &customer, coffees(4, "FREE"));
    assert_has(&unknown, "no such promotion");
    assert_lacks(&unknown, "MAY20");
    assert_has(&refused(&world, &customer, coffees(4, "OLD")), "is over");
    assert_has(&refused(&world, &customer, coffees(3, "MAY20")), "100.000đ or more");
}

#[test]
fn an_order_keeps_its_terms_through_changes_but_gets_nothing_below_their_total() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    place(&world, &customer, coffees(4, "MAY20"));
    save(&world, "shop.toml", &TEA_SHOP.replace("MAY20", "JUNE").replace("bánh flan", "flan mới"));
    until("the new file", || staff.page("/console/menu").contains("flan mới"));
    let items = |quantity| json!({"items": just("cà phê đen", quantity)["items"]});

    assert_has(&change(&world, &customer, items(6)), "Total: 120.000đ");
    let fewer = change(&world, &customer, items(1));
    assert_has(&fewer, "Code MAY20: only from 100.000đ");
    assert_has(&fewer, "Total: 25.000đ");
}

#[test]
fn a_code_can_be_added_to_a_placed_order() {
    let world = tea_shop().start();
    let customer = world.messenger("7001");
    place(&world, &customer, just("cà phê đen", 4));

    change(&world, &customer, json!({"promotion": "MAY20"}));
    told(&customer, "ok");

    assert_eq!(exported(&world.owner())[0]["total"], "80000");
}

#[test]
fn a_code_for_one_order_is_used_once_by_a_chat_or_a_phone_unless_that_order_is_declined() {
    let world = tea_shop().start();
    let (first, second) = (world.messenger("7001"), world.messenger("7002"));
    let number = place(&world, &first, coffees(1, "HELLO"));
    assert_has(&refused(&world, &first, coffees(1, "HELLO")), "they have used it");

    // Until the yes, another chat learns nothing about the phone.
    assert_has(&summary(&world, &second, coffees(1, "HELLO")), "Total: 15.000đ");
    let again = told(&second, "ok");
    assert_has(&again, "HELLO has been used");
    until("the full price", || second.replies().concat().contains("Total: 25.000đ"));
    assert!(second.events("request_confirmed").is_empty());

    world.staff().submit(&format!("/console/orders/{number}/decline"), &[]);
    first.reply(3);
    place(&world, &first, coffees(1, "HELLO"));
}

#[test]
fn staff_are_warned_of_a_waiting_change_whose_code_has_been_used_since() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    let number = place(&world, &customer, just("cà phê đen", 1));
    staff.submit(&format!("/console/orders/{number}/approve"), &[]);
    customer.reply(2);
    change(&world, &customer, json!({"promotion": "HELLO"}));
    told(&customer, "ok");
    assert_lacks(&staff.page("/console/"), "they have used it");

    place(&world, &customer, coffees(1, "HELLO"));

    assert_eq!(staff.page("/console/").matches("they have used it on another").count(), 1);
}
