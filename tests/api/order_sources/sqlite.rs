use std::fs;

use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, sqlite::SqliteConnectOptions};

use super::system::{found, payment};
use crate::support::{
    World, assert_has,
    order_source::{self, doctor_on_query, get_order, shop_file},
    until,
};

fn with_database() -> World {
    let world = World::new().env("ORDERS_DATABASE_URL", "sqlite:shop.db");
    let file = SqliteConnectOptions::new().filename(world.path("shop.db")).create_if_missing(true);
    let tables = order_source::sql_tables("bigint", |time| time.as_second().to_string());
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let mut connection = file.connect().await.unwrap();
        connection.execute(AssertSqlSafe(tables)).await.unwrap();
        connection.close().await.unwrap();
    });
    world
}

#[test]
fn sqlite_keeps_the_contract() {
    let world = with_database().file("shop.toml", order_source::sql_shop_file()).start();

    order_source::answers_under_the_access_rule(&world);
    order_source::finds_an_order_by_its_chat(&world);
    order_source::cannot_check_during_an_outage(&world, |up| {
        let [from, to] = if up { ["away.db", "shop.db"] } else { ["shop.db", "away.db"] };
        fs::rename(world.path(from), world.path(to)).unwrap();
    });
}

#[test]
fn a_query_that_writes_never_ends_or_gives_too_much_is_refused() {
    let world = with_database();
    let before = fs::read(world.path("shop.db")).unwrap();
    let endless = "WITH RECURSIVE n(i) AS (SELECT :id UNION ALL SELECT i + 1 FROM n)";
    for (query, cause) in [
        ("DELETE FROM orders WHERE code <> :number", "read-only"),
        (&format!("{endless} SELECT count(*) FROM n"), "too long"),
        (&format!("{endless} SELECT i FROM n"), "more than 1000 rows"),
        ("SELECT code FROM orders WHERE code <> :number", "has no order_id"),
        // No row comes, so a missing column does not wait for an order that exists.
        ("SELECT code AS order_id FROM orders WHERE code = :number", "has no status"),
        ("SELECT cod FROM orders WHERE code = :number", "no such column: cod"),
    ] {
        assert_has(&doctor_on_query(&world, query), cause);
    }
    assert_eq!(fs::read(world.path("shop.db")).unwrap(), before);
}

/// A shop whose `by_number` selects `columns` from one row with this `code`.
fn with_row(world: &World, code: &str, columns: &str, condition: &str) {
    world.write(
        "shop.toml",
        shop_file(&format!(
            "[orders.sql]\nurl_env = 'ORDERS_DATABASE_URL'\nby_number = \"SELECT code AS order_id, \
             'ready' AS status, {columns} FROM (SELECT '{code}' AS code) WHERE {condition}\"\n"
        )),
    );
}

#[test]
fn a_query_gives_currency_payment_tracking_variant_and_a_second_number() {
    let world = with_database();
    let columns = "77 AS display_id, 'USD' AS currency, '39.50' AS total, 'part paid' AS payment_status, \
        '10.00' AS paid_amount, '29.50' AS cod_amount, 'GHN123' AS tracking_code, 'shirt' AS item, \
        2 AS quantity, 'M' AS variant";
    with_row(&world, "A9", columns, ":id = 77");

    let order = found(&world, "77").unwrap();

    assert_eq!(payment(&order), "part paid, paid 10.00 USD, collect 29.50 USD");
    assert_eq!(order.total.unwrap().to_string(), "39.50 USD");
    assert_eq!((order.number.as_str(), &*order.label), ("A9", "77"));
    assert_eq!(order.tracking_code.unwrap(), "GHN123");
    assert_eq!(order.items, ["2 × shirt (M)"]);
}

#[test]
fn the_documented_condition_finds_a_number_with_any_separators_and_case() {
    let world = with_database();
    let condition = "UPPER(REPLACE(REPLACE(code, '-', ''), '/', '')) = :number_compact";
    for code in ["270101KNYFGH69", "DH-2027-001", "SO/2027/15", "web-hn/15a", "12-3"] {
        with_row(&world, code, "NULL AS phone", condition);
        assert_eq!(found(&world, code).unwrap().label, code);
    }
    assert_eq!(found(&world, "1-23"), None);
}

#[test]
fn invisible_marks_and_unreadable_cells_do_not_hide_an_order() {
    let world = with_database();
    let columns =
        "char(8234) || '0901000001' || char(8236) AS phone, 'soon' AS placed_at, x'ff' AS eta";
    with_row(&world, "\u{200b}1041", columns, ":id = 1041");

    let found = get_order(&world.start(), "7001", "order 1041, phone 0901000001", "1041");

    assert_eq!(found.json()["status"], "ready");
}

#[test]
fn a_changed_shop_file_switches_the_source_without_a_restart() {
    let world = with_database().start();
    let ask = || get_order(&world, "7003", "hello", "latest").result;
    assert_has(&ask(), "ginger soda");

    world.write("shop.toml", order_source::sql_shop_file());

    until("the database to answer", || ask().contains("taro tea"));
}

#[test]
fn chat_reads_the_source_with_the_owners_secret() {
    let world = with_database().file("shop.toml", order_source::sql_shop_file());
    let mut chat = world.spawn(&["chat"]);

    chat.type_in("order 1041, phone 0901000001\n");

    assert_has(&chat.finish().success(), "preparing");
}

#[test]
fn a_time_without_an_offset_is_on_the_clock_that_the_shop_file_names() {
    let world = with_database();
    with_row(&world, "7", "'2027-01-02 08:00' AS placed_at", ":id = 7");
    let file = fs::read_to_string(world.path("shop.toml")).unwrap();

    for (clock, time) in [("shop", "2027-01-02T01:00:00Z"), ("utc", "2027-01-02T08:00:00Z")] {
        let table = format!("[orders.sql]\ntimes = '{clock}'");
        world.write("shop.toml", file.replace("[orders.sql]", &table));
        assert_eq!(found(&world, "7").unwrap().placed_at, time.parse().ok());
    }
}

#[test]
fn an_orders_items_are_joined_among_the_most_rows_that_a_query_may_give() {
    let world = with_database();
    world.write(
        "shop.toml",
        shop_file(
            "[orders.sql]\nurl_env = 'ORDERS_DATABASE_URL'\nby_number = \"WITH RECURSIVE n(i) AS \
             (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) SELECT 1000 + i % 900 AS order_id, \
             'ready' AS status, 'tea ' || i AS item FROM n WHERE :id = 1077\"\n",
        ),
    );

    assert_eq!(found(&world, "1077").unwrap().items, ["tea 77", "tea 977"]);
}
