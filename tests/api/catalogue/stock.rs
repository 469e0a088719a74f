//! Taking and returning stock.

use serde_json::json;

use super::{
    TEA_SHOP, change, just, on_menu_page, order_of, place, refused, save, summary, tea_shop,
};
use crate::{
    order_life::{book, models_notes},
    ordering::{refusal, told},
    support::{Browser, Signal, assert_has, until},
};

#[track_caller]
fn assert_flans(staff: &Browser, words: &str) {
    assert_has(&on_menu_page(staff, "flan", "bánh flan"), words);
}

fn flans(quantity: u32) -> serde_json::Value {
    json!({"items": just("bánh flan", quantity)["items"]})
}

#[test]
fn of_many_who_confirm_at_once_on_two_processes_one_gets_the_last_unit() {
    let world = tea_shop().start().start();
    let customers: Vec<_> = (7001..7009).map(|id| world.messenger(&id.to_string())).collect();
    for customer in &customers {
        summary(&world, customer, just("AQ-DM", 1));
    }

    // Held writes make every turn read the stock before any takes it.
    let yeses: Vec<_> = customers.iter().map(|it| (it.channel, it.text_event("ok"))).collect();
    world.redis.query::<()>(&["CLIENT", "PAUSE", "300", "WRITE"]);
    std::thread::scope(|scope| {
        for (channel, yes) in &yeses {
            let platforms = &world.platforms;
            scope.spawn(move || platforms.post(*channel, yes).assert_ok());
        }
    });

    let replies: Vec<_> = customers.iter().map(|customer| customer.reply(1)).collect();
    let count = |words| replies.iter().filter(|reply| reply.contains(words)).count();
    assert_eq!(
        (count("is placed"), count("áo quán Đen / M has just sold out")),
        (1, 7),
        "{replies:#?}"
    );
    assert_eq!(book(&world.owner()), ["placed 120000"]);
}

#[test]
fn lines_of_one_variant_count_together() {
    let world = tea_shop().start();
    let items = json!([{"name": "bánh flan", "quantity": 2}, {"name": "banh flan", "quantity": 2, "note": "cold"}]);
    assert_has(&refused(&world, &world.messenger("7001"), order_of(items)), "has only 3 left");
}

#[test]
fn placing_takes_stock_a_change_only_the_difference_and_calling_off_returns_it() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    let number = place(&world, &customer, just("bánh flan", 2));
    assert_flans(&staff, "1 left");

    let too_many = super::with(flans(4), json!({"order_id": "latest"}));
    assert_has(
        &refusal(&world, &customer, "four", "request_order_change", too_many),
        "only 1 left",
    );
    change(&world, &customer, flans(3));
    told(&customer, "ok");
    assert_flans(&staff, "None in stock");
    assert_has(&models_notes(&world, &customer), "Sold out: bánh flan");

    let address = format!("/console/orders/{number}");
    staff.submit(&format!("{address}/approve"), &[]);
    assert_flans(&staff, "None in stock");
    for (stage, words) in
        [("cancelled", "3 left"), ("cancelled", "3 left"), ("being_made", "None in stock")]
    {
        staff.submit(&address, &[("stage", stage)]);
        assert_flans(&staff, words);
    }
}

#[test]
fn a_declined_order_returns_its_stock() {
    let world = tea_shop().start();
    let (number, staff) =
        (place(&world, &world.messenger("7001"), just("bánh flan", 3)), world.staff());
    staff.submit(&format!("/console/orders/{number}/decline"), &[]);
    assert_flans(&staff, "3 left");
}

#[test]
fn erasing_a_customer_returns_the_stock_of_their_unaccepted_order() {
    let world = tea_shop().start();
    place(&world, &world.messenger("7001"), just("bánh flan", 3));
    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    assert_flans(&world.staff(), "3 left");
}

#[test]
fn only_a_changed_count_replaces_ours_less_the_orders_that_wait() {
    let mut world = tea_shop().start();
    let accepted = place(&world, &world.messenger("7001"), just("bánh flan", 1));
    world.staff().submit(&format!("/console/orders/{accepted}/approve"), &[]);
    place(&world, &world.messenger("7002"), just("bánh flan", 1));

    world.restart(Signal::SIGKILL);
    let staff = world.staff();
    assert_flans(&staff, "1 left");

    let dearer = TEA_SHOP.replace("price = 15000", "price = 16000");
    save(&world, "shop.toml", &dearer);
    until("the new price", || on_menu_page(&staff, "flan", "bánh flan").contains("16.000đ"));
    assert_flans(&staff, "1 left");

    save(&world, "shop.toml", &TEA_SHOP.replace("stock = 3", "stock = 10"));
    until("the old price", || on_menu_page(&staff, "flan", "bánh flan").contains("15.000đ"));
    assert_flans(&staff, "9 left");
}

#[test]
fn staff_are_warned_when_a_new_count_is_short_of_a_placed_order() {
    let world = tea_shop().start();
    let staff = world.staff();
    place(&world, &world.messenger("7001"), just("bánh flan", 3));
    assert!(!staff.page("/console/orders").contains("is sold out now"));

    save(&world, "shop.toml", &TEA_SHOP.replace("stock = 3", "stock = 2"));

    until("the warning", || staff.page("/console/orders").contains("bánh flan is sold out now."));
    assert_flans(&staff, "1 oversold");
}

#[test]
fn counts_come_back_after_redis_has_lost_them() {
    let world = tea_shop().start();
    let staff = world.staff();
    world.redis.query::<()>(&["DEL", "{shopbot}:stock"]);
    until("the count", || on_menu_page(&staff, "flan", "bánh flan").contains("3 left"));
}

#[test]
fn stock_switches_and_todays_note_leave_the_cached_prompt_as_it_was() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.owner());
    let cached = || ["system", "tools"].map(|part| world.model.last().request[part].clone());
    assert_has(&models_notes(&world, &customer), "bánh flan × 3");
    let before = cached();

    place(&world, &world.messenger("7002"), just("bánh flan", 1));
    for switch in ["trà sữa / L", "+ pudding"] {
        staff.submit("/console/menu", &[("item", switch), ("sold_out", "true")]);
    }
    staff.submit("/console/review/note", &[("note", "We close at noon.")]);

    let notes = models_notes(&world, &customer);
    for words in ["Sold out: trà sữa L; pudding", "bánh flan × 2", "We close at noon."] {
        assert_has(&notes, words);
    }
    assert_eq!(cached(), before);
}

#[test]
fn a_switch_stops_its_product_its_variant_or_its_option_and_nothing_else() {
    let world = tea_shop().start();
    let (customer, staff) = (world.messenger("7001"), world.staff());
    let tea = |size, options: &[&str]| {
        order_of(json!([{"name": "trà sữa", "variant": size, "options": options, "quantity": 1}]))
    };
    for switch in ["trà sữa / L", "+ pudding", "áo quán"] {
        staff.submit("/console/menu", &[("item", switch), ("sold_out", "true")]);
    }

    assert_has(&refused(&world, &customer, tea("L", &[])), "trà sữa L is sold out");
    assert_has(&refused(&world, &customer, tea("M", &["pudding"])), "pudding is sold out");
    assert_has(&refused(&world, &customer, just("AQ-DM", 1)), "is sold out");
    assert_has(&summary(&world, &customer, tea("M", &["trân châu"])), "Total: 35.000đ");
}
