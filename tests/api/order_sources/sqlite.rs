use std::fs;

use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, sqlite::SqliteConnectOptions};

use crate::support::{
    World, assert_has,
    order_source::{self, doctor_on_query, get_order},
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
        ("SELECT cod FROM orders WHERE code = :number", "no such column: cod"),
    ] {
        assert_has(&doctor_on_query(&world, query), cause);
    }
    assert_eq!(fs::read(world.path("shop.db")).unwrap(), before);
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
