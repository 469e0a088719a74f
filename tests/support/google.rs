//! A fake of Google Sheets, with a service account that signs in to it.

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

use super::{Request, Response, Server, assert_has};

/// The rows of the tab `New orders` in `sheet-1`, with commas between cells. `None` while Google is down.
pub type Rows = Arc<Mutex<Option<Vec<String>>>>;

/// The server, and the text of a key file that leads to it.
pub fn start(rows: &Rows) -> (Server, String) {
    let rows = rows.clone();
    let server = Server::start(move |request| Some(answer(&request, &rows)));
    let der = KeyPair::generate(KeySize::Rsa2048).unwrap().as_der().unwrap();
    let pem = BASE64_STANDARD.encode(der.as_ref());
    let key = json!({
        "client_email": "bot@example.com",
        "private_key": format!("-----BEGIN PRIVATE KEY-----\n{pem}\n-----END PRIVATE KEY-----\n"),
        "token_uri": format!("{}/token", server.url()),
    });
    (server, key.to_string())
}

fn answer(request: &Request, rows: &Rows) -> Response {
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
