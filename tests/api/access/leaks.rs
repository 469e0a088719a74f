//! What an order's cells hold reaches only whoever has proven the order, and no phone reaches the model.

use super::{find_by_phone, get_order};
use crate::support::{
    World, assert_has, assert_lacks,
    shop::{self, COLUMNS, minutes_ago},
};

const HANDED_OVER: &str = "\"Đã giao cho chị Lan, 45 Lê Lợi, gọi 0912345678\"";

fn row(number: impl std::fmt::Display, phone: &str, status: &str) -> String {
    format!("{number},{phone},taro tea,{status},{},9000,\n", minutes_ago(5))
}

fn walk_ins(phone: &str) -> String {
    (2001..=2045).fold(format!("{COLUMNS}\n"), |file, number| file + &row(number, phone, "ready"))
}

#[test]
fn a_phone_alone_gets_a_fixed_status_and_never_the_cells_own_words() {
    let rows = row(1, "0901000001", HANDED_OVER) + &row(2, "0901000002", "Chị Lan ở 45 Lê Lợi");
    let world = World::new().orders(&format!("{COLUMNS}\n{rows}")).start();

    for (id, phone, status) in
        [("7001", "0901000001", "delivered"), ("7002", "0901000002", "unknown")]
    {
        assert_eq!(
            get_order(&world, &world.messenger(id), phone, "latest-1").json()["status"],
            status
        );
    }
    for hidden in ["Lan", "Lê Lợi", "912345678"] {
        assert!(!world.model.saw(hidden), "the model saw {hidden}");
    }
}

#[test]
fn a_number_is_tried_with_six_phones_a_day_however_they_are_grouped() {
    let world = World::running();
    let customer = world.messenger("7001");
    let wrong =
        |digits: &str| String::from_iter(digits.chars().map(|it| format!(" 091200000{it}")));

    get_order(&world, &customer, &format!("đơn 1041{}", wrong("12345")), "1041");
    get_order(&world, &customer, &format!("đơn 1041 0901000001{}", wrong("67")), "1041");

    assert!(!world.model.saw("coconut"));
    customer.flagged("guessing");
}

#[test]
fn a_phone_is_known_in_any_style_and_other_digits_are_left_alone() {
    let info = "Hotline 𝟎𝟗𝟎𝟏𝟎𝟎𝟎𝟎𝟗𝟗, Zalo 0901‑000‑098";
    let phones = shopbot::domain::phones_in(info);
    assert_eq!(Vec::from_iter(phones.iter().map(|it| it.as_str())), ["0901000099", "0901000098"]);

    let orders = "order_id,phone,items,status,courier,eta,tracking_code\n\
        1041,0901‑000‑001,Áo SKU 893456789 0912‑345‑678,gọi 0912/345/678,GHTK 912345670 gọi 912345678,\
        05-01-27 10.30,GHN1 SĐT0912345678\n";
    let world = World::new().orders(orders).start();

    let order = get_order(&world, &world.messenger("7001"), "đơn 1041 0901000001", "1041").json();

    for (field, shown) in [
        ("items", "Áo SKU 893456789 …"),
        ("status", "gọi …"),
        ("courier", "GHTK 912345670 gọi …"),
        ("eta", "05-01-27 10.30"),
        ("tracking_code", "GHN1 SĐT…"),
    ] {
        assert_eq!(order[field], shown);
    }
}

#[test]
fn tracking_and_payment_are_told_only_with_full_proof() {
    let orders = format!(
        "order_id,phone,status,placed_at,total,currency,paid,cod,tracking_code\n\
         1041,0901000001,shipped,{},39.00,USD,10.00,29.00,SPXVN0412345678\n",
        minutes_ago(5)
    );
    let world = World::new().orders(&orders).start();
    let details = [
        ("total", "39.00 USD"),
        ("paid", "10.00 USD"),
        ("courier_collects", "29.00 USD"),
        ("tracking_code", "SPXVN0412345678"),
    ];

    assert!(!get_order(&world, &world.messenger("7001"), "0901000001", "latest-1").is_error);
    details.iter().for_each(|(_, value)| assert!(!world.model.saw(value), "the model saw {value}"));

    let full = get_order(&world, &world.messenger("7002"), "đơn 1041 0901000001", "1041").json();
    details.iter().for_each(|(field, value)| assert_eq!(full[field], *value));
}

#[test]
fn no_phone_in_any_cell_reaches_the_model_even_with_full_proof() {
    let orders = format!(
        "order_id,phone,items,status,courier,eta\n\
         1041,0901000001,bánh kem (sdt0912.345.679),{HANDED_OVER},anh Tú +84 912 345 677,05-01-2027 10:00\n"
    );
    let world = World::new().orders(&orders).start();

    let order = get_order(&world, &world.messenger("7001"), "1041 0901000001", "1041");

    assert_lacks(&order.result, "912");
    assert_eq!(order.json()["status"], "Đã giao cho chị Lan, 45 Lê Lợi, gọi …");
    assert_eq!(order.json()["eta"], "05-01-2027 10:00");
}

#[test]
fn a_phone_that_the_shop_tells_everyone_proves_nothing() {
    let file = shop::FILE.replace("We deliver", "Call 0901 000 099. We deliver");
    let orders = walk_ins("0901000099") + &row(3001, "0901000098", "ready");
    let world = World::new().file("shop.toml", file).orders(&orders).start();
    let note = [("note", "Call 0901000098 today"), ("allowed_phones", "0901000098")];
    let owner = world.owner();
    owner.submit_from(&owner.page("/console/review"), "/console/review/note", &note);
    let stranger = world.messenger("7001");

    for (number, phone) in [(2001, "0901000099"), (3001, "0901000098")] {
        stranger.guess(number, phone);
        assert_has(&find_by_phone(&world, &stranger, phone, phone).result, "shop's own phone");
    }

    assert!(!world.model.saw("taro"));
}

#[test]
fn one_customer_opens_ten_orders_a_day_and_is_flagged_at_the_next() {
    let world = World::new().orders(&walk_ins("0900000000")).start();
    let stranger = world.messenger("7001");

    let is_shown = |number| stranger.ask(&format!("order {number}, 0900000000")).contains("taro");

    assert_eq!((2001..=2015).filter(|&number| is_shown(number)).count(), 10);
    stranger.flagged("guessing");
    assert!(is_shown(2003));
}

#[test]
fn a_phone_is_not_full_proof_of_an_order_that_is_numbered_by_it() {
    let orders = format!("{COLUMNS}\n{}", row("0901000001", "0901000001", "ready"));
    let world = World::new().orders(&orders).start();

    assert!(get_order(&world, &world.messenger("7001"), "0901000001", "0901000001").is_error);

    assert!(!world.model.saw("taro"));
}
