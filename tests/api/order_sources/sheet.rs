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
    Request, Response, Server, World, assert_has,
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
    assert_eq!(request.url.path(), "/v4/spreadsheets/sheet-1/values/%27New%20orders%27");
    assert_eq!(request.bearer(), Some("hushhush"));
    let Some(rows) = &*rows.lock().unwrap() else { return Response::new(503, "") };
    // Google leaves out a row's last cells where they are empty.
    let cells = |row: &String| Value::from_iter(row.trim_end_matches(',').split(','));
    Response::new(200, json!({"values": Value::from_iter(rows.iter().map(cells))}))
}

fn with_sheet(rows: &Rows) -> (Server, World) {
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
        "[orders.sheet]\nid = 'sheet-1'\ntab = 'New orders'\nkey_file_env = 'GOOGLE_KEY_FILE'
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
