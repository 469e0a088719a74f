use std::sync::{Arc, Mutex};

use super::table_rows;
use crate::support::{
    Output, Server, World, assert_has,
    google::{self, Rows},
    order_source::{self, STATUSES, doctor_on_orders, get_order, shop_file},
    until,
};

fn with_sheet(rows: &Rows) -> (Server, World) {
    with_sheet_at("id = 'sheet-1'\ntab = 'New orders'", rows)
}

fn with_sheet_at(id_and_tab: &str, rows: &Rows) -> (Server, World) {
    let (server, key) = google::start(rows);
    let tables = format!(
        "[orders.sheet]\n{id_and_tab}\nkey_file_env = 'GOOGLE_KEY_FILE'
         poll_seconds = 2\napi_base = '{}'\n{STATUSES}",
        server.url()
    );
    let world = World::new().file("key.json", key).env("GOOGLE_KEY_FILE", "key.json");
    (server, world.file("shop.toml", shop_file(&tables)))
}

#[test]
fn a_sheet_keeps_the_contract_and_its_last_good_rows() {
    let rows = Arc::new(Mutex::new(Some(table_rows())));
    let (_google, world) = with_sheet(&rows);
    let world = world.start();
    order_source::answers_under_the_access_rule(&world);

    *rows.lock().unwrap() = None;

    until("the fault", || world.log().contains("HTTP 503"));
    order_source::finds_an_order_by_its_chat(&world);
    assert_has(&doctor_on_orders(&world), "FAIL");
}

#[test]
fn a_sheet_that_was_never_read_cannot_be_checked_until_it_is() {
    let rows = Rows::default();
    let (_google, world) = with_sheet(&rows);
    let world = world.start();
    let ask = || get_order(&world, "7003", "hello", "latest").result;
    assert_has(&ask(), "cannot be checked");
    until("the fault", || world.log().contains("HTTP 503"));

    *rows.lock().unwrap() = Some(table_rows());

    until("the fault to clear", || world.log().contains("working again"));
    assert_has(&ask(), "taro tea");
}

/// What `orders check` prints for a pasted address that ends in `rest`.
fn check_address(rest: &str, tab: Option<&str>) -> Output {
    let tab = tab.map(|name| format!("tab = '{name}'")).unwrap_or_default();
    let settings = format!("id = 'https://docs.google.com/spreadsheets/d/{rest}'\n{tab}");
    let (_google, world) = with_sheet_at(&settings, &Arc::new(Mutex::new(Some(table_rows()))));
    world.cli(&["orders", "check"])
}

#[test]
fn the_tab_in_a_pasted_address_is_read_unless_one_is_named() {
    for (rest, tab, count) in [
        ("sheet-1/edit#gid=1234", None, 4),
        ("sheet-1?usp=sharing&gid=1234", None, 4),
        ("sheet-1/edit?gid=0#gid=1234&range=A1", None, 4),
        ("sheet-1/edit#gid=0", None, 1),
        ("sheet-1/edit?usp=sharing", None, 1),
        ("sheet-1/edit#gid=0", Some("New orders"), 4),
    ] {
        assert_has(&check_address(rest, tab).success(), &format!("Orders: {count}\n"));
    }
}

#[test]
fn an_excel_file_and_a_missing_tab_are_named_as_the_cause() {
    for (rest, tab, cause) in [
        ("excel-1/edit", None, "Save as Google Sheets"),
        ("excel-1/edit#gid=5", None, "Save as Google Sheets"),
        ("sheet-1/edit#gid=5", None, "no tab has the gid"),
        ("sheet-1/edit#gid=x", None, "must be a number"),
        ("sheet-1/edit", Some("Orders"), "no tab of that name"),
    ] {
        assert_has(&check_address(rest, tab).failure(), cause);
    }
}
