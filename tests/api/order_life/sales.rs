//! Counts, revenue and best sellers.

use jiff::SignedDuration;

use super::{ORDERS, accepted, exported, placed};
use crate::{
    ordering::cafe,
    support::{assert_has, assert_lacks, between, until},
};

#[test]
fn orders_and_overview_agree_with_the_export() {
    let world = cafe().movable_clock().start();
    let lan = world.owner();
    let enter = |item, quantity| {
        lan.submit(
            &format!("{ORDERS}/new"),
            &[("item", item), ("quantity", quantity), ("do", "save")],
        )
    };
    enter("black coffee", "7");
    world.advance_clock(SignedDuration::from_hours(24));
    enter("egg banh mi", "1");
    accepted(&world, &lan, &world.messenger("7001"));
    let cancelled = accepted(&world, &lan, &world.messenger("7002"));
    lan.submit(&format!("{ORDERS}/{cancelled}"), &[("stage", "cancelled")]);
    let declined = placed(&world, &world.messenger("7003"));
    lan.submit(&format!("{ORDERS}/{declined}/decline"), &[]);
    placed(&world, &world.messenger("7004"));
    until("the queue to empty", || world.is_idle());

    let rows = exported(&lan);
    let sold = rows[1..].iter().filter(|row| {
        !["placed", "declined", "cancelled"].contains(&row["status"].as_str().unwrap())
    });
    let totals: Vec<_> = sold
        .map(|row| (row["total"].as_str().unwrap(), row["sold_by"].as_str().unwrap()))
        .collect();
    assert_eq!(totals, [("25000", "staff"), ("79000", "bot")]);
    let today = between(&lan.page(ORDERS), "id=\"sales\"", "</dl>").to_owned();
    assert_has(&today, ">2<");
    assert_has(&today, ">104.000đ<");

    let overview = lan.page("/console/overview");
    let tile = |title: &str| between(&overview, &format!("<dt>{title}</dt>"), "</div>").to_owned();
    assert_has(&tile("Revenue"), ">104.000đ<");
    assert_has(&tile("Revenue"), "Yesterday: 175.000đ");
    assert_has(&tile("Sold by the bot"), ">79.000đ<");
    let sellers = between(&overview, "id=\"best-sellers\"", "</figure>");
    let places = ["black coffee", "bạc xỉu", "egg banh mi"].map(|name| sellers.find(name).unwrap());
    assert!(places.is_sorted(), "{sellers}");
    assert_has(sellers, "64.000đ");
}

#[test]
fn a_shop_that_takes_no_orders_sees_no_sales() {
    let world = cafe().shop_setting("ordering = false").start();
    assert_lacks(&world.staff().page("/console/overview"), "Revenue");
}
