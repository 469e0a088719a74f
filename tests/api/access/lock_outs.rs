//! An honest customer finds their order, and is not locked out on the way.

use super::{find_by_phone, get_order, guess};
use crate::{
    approvals::page_of,
    support::{
        World, assert_has, assert_lacks,
        shop::{self, minutes_ago},
    },
};

const SPARE_PHONES: [&str; 4] = ["0912000001", "0912000002", "0912000003", "0912000004"];

fn with_numbers(numbers: &[&str]) -> World {
    let row = |number| format!("{number},0901000001,taro tea,ready,{},9000,\n", minutes_ago(5));
    World::new().orders(&(shop::orders() + &numbers.iter().map(row).collect::<String>())).start()
}

#[test]
fn a_marketplaces_number_is_looked_up_whole_and_costs_one_model_call() {
    let numbers = [
        "270101KNYFGH69",
        "270101AB1CD2E3",
        "576123456789012000",
        "SO12345",
        "DH/2027/001",
        "ĐH0042",
    ];
    let world = with_numbers(&numbers);

    for (index, number) in numbers.into_iter().enumerate() {
        let customer = world.messenger(&format!("71{index}"));
        assert_has(&customer.ask(&format!("đơn {number} tới đâu rồi, 0901000001")), "taro tea");
        assert_eq!(customer.events("tool_call").len(), 1, "{number}");
    }
    assert_eq!(world.model.calls(), numbers.len());
}

#[test]
fn a_number_of_any_shape_is_found_without_a_word_before_it() {
    let numbers = ["270101AB1CD2E3", "A1B2C3D4E5F6G7", "KQZWXTPL", "DH 2027 001"];
    let world = with_numbers(&numbers);

    for (index, number) in numbers.into_iter().enumerate() {
        let customer = world.messenger(&format!("71{index}"));
        customer.ask(number);
        assert_has(&get_order(&world, &customer, "0901000001", number).result, "taro tea");
    }
}

#[test]
fn an_invisible_mark_inside_a_phone_or_a_number_changes_nothing() {
    let world = World::running();
    for (index, mark) in
        ['\u{200b}', '\u{202c}', '\u{2060}', '\u{ad}', '\u{feff}'].into_iter().enumerate()
    {
        let text = format!("đơn 10{mark}41, sđt {mark}0901{mark}000{mark}001");
        assert_has(&world.messenger(&format!("71{index}")).ask(&text), "coconut mocha");
    }
}

#[test]
fn a_products_code_is_not_taken_for_an_order() {
    let file = shop::FILE.replace("[menu]", "[menu]\n\"váy hoa (V200)\" = 250000");
    let world = World::new().file("shop.toml", file).start();
    let customer = world.messenger("7001");
    customer.ask("sđt mình 0912000001");

    for code in 101..=107 {
        customer.ask(&format!("mã V{code} còn size M ko"));
    }
    for text in [
        "mã V101 còn size M ko, giao HN mấy ngày",
        "còn mã V102 ko",
        "mã 103 có ship ko",
        "chốt đơn mã V104 size M",
        "order V105 size M",
        "cho mình xem #V200",
    ] {
        customer.ask(text);
    }

    assert!(customer.events("tool_call").is_empty() && customer.events("handover").is_empty());
}

#[test]
fn look_ahead_leaves_the_last_wrong_number_to_the_model() {
    let world = World::running();
    let customer = world.messenger("7001");

    for number in 3101..=3109 {
        customer.ask(&format!("order {number}, phone 0901000001"));
    }

    assert_eq!(customer.events("tool_call").len(), 4);
    // Shown for free, a right number could be told from a wrong one without end.
    assert_lacks(&customer.ask("order 1041"), "coconut");
    assert_has(&customer.guess(1041, "0901000001"), "coconut mocha");
    assert!(customer.events("handover").is_empty());
}

#[test]
fn four_recipients_phones_leave_the_customers_own_order_within_reach() {
    let world = World::running();
    let customer = world.messenger("7001");

    for phone in SPARE_PHONES {
        customer.ask(&format!("một ly cho bạn mình, {phone}"));
    }

    assert_has(&customer.guess(1041, "0901000001"), "coconut mocha");
    assert!(customer.events("handover").is_empty());
}

#[test]
fn a_right_number_and_phone_count_alone_among_spare_phones() {
    let world = World::running();
    let customer = world.messenger("7001");

    let text = format!("đơn 1041, 0901000001, không được thì gọi {}", SPARE_PHONES[..3].join(", "));

    assert_has(&customer.ask(&text), "coconut mocha");
    for phone in ["0901000002", "0901000003"] {
        assert!(!find_by_phone(&world, &customer, phone, phone).is_error);
    }
}

#[test]
fn two_mistyped_numbers_among_spare_phones_leave_the_right_one_within_reach() {
    let world = World::running();
    let customer = world.messenger("7001");
    let text = format!("đơn 1049, 0901000001, không được thì gọi {}", SPARE_PHONES[..3].join(", "));

    assert!(get_order(&world, &customer, &text, "1049").is_error);
    assert!(get_order(&world, &customer, "đơn 1048", "1048").is_error);

    assert_has(&customer.ask("đơn 1041 hết bao nhiêu"), "coconut mocha");
    assert!(customer.events("handover").is_empty());
}

#[test]
fn a_number_asked_about_after_three_recipients_phones_is_found_with_the_right_one() {
    let world = World::running();
    let customer = world.messenger("7001");
    for phone in &SPARE_PHONES[..3] {
        customer.ask(&format!("gửi cho {phone}"));
    }

    assert!(get_order(&world, &customer, "đơn 1041", "1041").is_error);

    assert_has(&customer.ask("đơn 1041 sdt 0901000001"), "coconut mocha");
}

#[test]
fn a_page_that_showed_an_earlier_lock_does_not_lift_a_later_one() {
    let world = World::running();
    let customer = world.messenger("7001");
    guess(&customer, 3101..=3105);
    customer.flagged("guessing");
    let staff = world.staff();
    let unlock = page_of(&staff, &customer) + "/unlock";
    let seen = customer.audit().len().to_string();
    staff.submit(&unlock, &[("seen", &seen)]);
    guess(&customer, 3106..=3110);

    staff.submit(&unlock, &[("seen", &seen)]);

    assert_eq!(customer.events("staff_action").len(), 1);
}

#[test]
fn a_lock_that_staff_lift_stays_lifted_for_the_right_phone() {
    let world = World::running();
    let customer = world.messenger("7001");
    for last_digit in 1..=7 {
        customer.guess(1041, &format!("091200000{last_digit}"));
    }
    customer.flagged("guessing");
    let staff = world.staff();
    let address = page_of(&staff, &customer);

    staff.submit(&format!("{address}/unlock"), &[]);
    assert_has(&customer.guess(1041, SPARE_PHONES[3]), "No order matches");

    assert_has(&customer.guess(1041, "0901000001"), "coconut mocha");
    assert!(!staff.needs_attention(&address));
}

#[test]
fn strangers_who_close_a_phone_are_flagged_and_staff_can_open_it_for_its_owner() {
    let world = World::running();
    let strangers = [world.messenger("7001"), world.messenger("7002")];
    guess(&strangers[0], 3101..=3105);
    guess(&strangers[1], 3106..=3110);
    strangers.iter().for_each(|stranger| drop(stranger.flagged("guessing")));
    let owner = world.messenger("7004");

    assert_has(&owner.ask("đơn 1041, 0901000001"), "a person will check");

    owner.flagged("guessing");
    let staff = world.staff();
    staff.submit(&(page_of(&staff, &owner) + "/unlock"), &[]);
    assert_has(&owner.reply(1), "send your order's number and phone again");
    assert_has(&owner.ask("đơn 1041"), "coconut mocha");
    assert_lacks(&strangers[0].guess(1041, "0901000001"), "coconut");
}
