use std::sync::{Arc, Mutex};

use aws_lc_rs::{
    encoding::AsDer,
    rsa::{KeyPair, KeySize},
};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE},
};
use serde_json::{Value, json};

use super::table_rows;
use crate::support::{
    Output, Request, Response, Server, World, assert_has,
    order_source::{self, STATUSES, doctor_on_orders, get_order, shop_file},
    until,
};

/// `None` while Google is down.
type Rows = Arc<Mutex<Option<Vec<String>>>>;

fn google(request: &Request, rows: &Rows) -> Response {
    if let Some(assertion) = request.form("assertion") {
        let claims = assertion.split('.').nth(1).unwrap().trim_end_matches('=');
        let padded = claims.to_owned() + &"=".repeat(claims.len().wrapping_neg() % 4);
        let claims = String::from_utf8(BASE64_URL_SAFE.decode(padded).unwrap()).unwrap();
        assert_has(&claims, "auth/spreadsheets.readonly");
        return Response::new(200, json!({"access_token": "hushhush", "expires_in": 3600}));
    }
    assert_eq!((request.method.as_str(), request.bearer()), ("GET", Some("hushhush")));
    let error = |code, status, message| {
        Response::new(code, json!({"error": {"code": code, "message": message, "status": status}}))
    };
    let path = request.url.path().strip_prefix("/v4/spreadsheets/").unwrap();
    match path.split_once("/values/").unwrap_or((path, "")) {
        ("sheet-1", "") => {
            assert_eq!(request.query("fields").unwrap(), "sheets.properties(sheetId,title)");
            let tabs = [(0, "Old"), (1234, "New orders")]
                .map(|(id, title)| json!({"properties": {"sheetId": id, "title": title}}));
            return Response::new(200, json!({"sheets": tabs}));
        }
        ("sheet-1", "A%3AZZ" | "%27Old%27") => {
            let values = [["order_id", "phone", "status"], ["7", "0901000007", "done"]];
            return Response::new(200, json!({"values": values}));
        }
        ("sheet-1", "%27New%20orders%27") => {}
        ("sheet-1", _) => return error(400, "INVALID_ARGUMENT", "Unable to parse range"),
        ("excel-1", _) => {
            let message = "This operation is not supported for this document";
            return error(400, "FAILED_PRECONDITION", message);
        }
        _ => return error(404, "NOT_FOUND", "Requested entity was not found."),
    }
    let Some(rows) = &*rows.lock().unwrap() else { return Response::new(503, "") };
    // Google leaves out a row's last cells where they are empty.
    let cells = |row: &String| Value::from_iter(row.trim_end_matches(',').split(','));
    Response::new(200, json!({"values": Value::from_iter(rows.iter().map(cells))}))
}

fn with_sheet(rows: &Rows) -> (Server, World) {
    with_sheet_at("id = 'sheet-1'\ntab = 'New orders'", rows)
}

fn with_sheet_at(id_and_tab: &str, rows: &Rows) -> (Server, World) {
    let rows = rows.clone();
    let server = Server::start(move |request| Some(google(&request, &rows)));
    let der = KeyPair::generate(KeySize::Rsa2048).unwrap().as_der().unwrap();
    let pem = BASE64_STANDARD.encode(der.as_ref());
    let key = json!({
        "client_email": "bot@example.com",
        "private_key": format!("-----BEGIN PRIVATE KEY-----\n{pem}\n-----END PRIVATE KEY-----\n"),
        "token_uri": format!("{}/token", server.url()),
    });
    let tables = format!(
        "[orders.sheet]\n{id_and_tab}\nkey_file_env = 'GOOGLE_KEY_FILE'
         poll_seconds = 2\napi_base = '{}'\n{STATUSES}",
        server.url()
    );
    let world = World::new().file("key.json", key.to_string()).env("GOOGLE_KEY_FILE", "key.json");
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
