//! Each source of orders against the shared contract, and what is its own.

mod http;
mod kiotviet;
mod pancake;
mod sheet;
#[cfg(feature = "sql")]
mod sqlite;
mod system;
mod woocommerce;

use crate::support::{
    World, assert_has, assert_lacks,
    order_source::{self, ORDERS, STATUSES, shop_file},
    shop,
};

fn table_rows() -> Vec<String> {
    let rows = ORDERS.iter().map(|order| {
        let (items, time) = (order.items.join("; "), shop::minutes_ago(order.minutes_ago));
        let chat = order.psid.map(|psid| format!("messenger:{psid}")).unwrap_or_default();
        format!("{},{},{items},2,{time},54.000,{chat}", order.number, order.phone)
    });
    std::iter::once(shop::COLUMNS.to_owned()).chain(rows).collect()
}

#[test]
fn a_file_keeps_the_contract() {
    let world = World::new().file("shop.toml", format!("{}{STATUSES}", shop::FILE));
    let world = world.orders(&(table_rows().join("\n") + "\n")).start();

    order_source::answers_under_the_access_rule(&world);
    order_source::finds_an_order_by_its_chat(&world);
}

#[test]
fn a_wrong_source_stops_the_start_and_is_named() {
    let sql = |rest| format!("[orders.sql]\nurl_env = 'DB'\n{rest}");
    let http = |rest| format!("[orders.http]\npreset = 'pancake'\n{rest}");
    let base = "base = 'http://127.0.0.1:1'";
    let world = World::new().env("DB", "sqlite:none.db").env("PANCAKE_API_KEY", "hushhush");
    for (tables, named) in [
        ("[orders]".to_owned(), "exactly one of"),
        (format!("[orders]\nfile = 'orders.csv'\n{}", http(base)), "exactly one of"),
        (format!("[orders.http]\npreset = 'woocommerce'\n{base}"), "set WOOCOMMERCE_KEY"),
        (http("base = 'http://127.0.0.1:1/?api_key=hushhush'"), "keep secrets in .env"),
        (http(&format!("{base}\nby_phone = '/o?q={{number}}'")), "by_phone: number is not one of"),
        (http(&format!("{base}\nby_number = '{{number}}'")), "starting with /"),
        (http(&format!("{base}\nfields.total = {{ pth = 'x' }}")), "fields.total: unknown field"),
        (http(&format!("{base}\nfields.total = {{ each = 'x' }}")), "either path or text"),
        (http(&format!("{base}\nfields.total = 5")), "expected a path"),
        (sql("by_number = 'SELECT 1'"), "use one of number"),
        (sql("by_number = 'SELECT :number; DROP TABLE orders'"), "one statement"),
        (sql("by_number = ':id'").replace("DB", "PANCAKE_API_KEY"), "must be a postgres://"),
        (sql("by_number = ':id'").replace("DB", "mysql://me:hushhush@db"), "variable's name"),
        ("[orders.sheet]\nid = 'x'\nkey_file_env = 'DB'".to_owned(), "DB must be the path"),
    ] {
        world.write("shop.toml", shop_file(&tables));
        let error = world.cli(&["serve"]).failure();
        assert_has(&error, named);
        assert_lacks(&error, "hushhush");
    }
}
