//! SePay and Casso, as their documentation describes their webhooks.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha512;

use super::{Response, World, clock, platforms::messenger::hmac_hex, post};

pub const ACCOUNT: &str = "0123456789";
pub const SEPAY_SECRET: &str = "sepay-secret";
pub const CASSO_SECRET: &str = "casso-secret";
/// For the shop file.
pub const SETTING: &str =
    r#"payment = { bank = "Vietcombank", account = "0123456789", holder = "NGUYEN VAN A" }"#;

pub fn sepay_transfer(id: u64, amount: u64, memo: &str) -> Value {
    json!({
        "id": id, "gateway": "Vietcombank", "transactionDate": "2027-01-02 08:12:00", "accountNumber": ACCOUNT,
        "subAccount": null, "code": null, "content": memo, "transferType": "in", "transferAmount": amount,
        "referenceCode": format!("FT{id}"),
    })
}

/// Its keys are not in order, as Casso's are not.
pub fn casso_transfer(id: u64, amount: i64, memo: &str) -> Value {
    json!({"error": 0, "data": {
        "id": id, "reference": format!("FT{id}"), "description": memo, "amount": amount,
        "transactionDateTime": "2027-01-02 08:12:00", "accountNumber": ACCOUNT, "virtualAccountNumber": "",
    }})
}

impl World {
    pub fn sepay(&self, transfer: &Value) -> Response {
        sepay_signed(&self.url(""), transfer, SEPAY_SECRET, clock::now().as_second())
    }

    pub fn casso(&self, transfer: &Value) -> Response {
        casso_signed(&self.url(""), transfer, CASSO_SECRET, clock::now().as_millisecond())
    }
}

pub fn sepay_signed(bot: &str, transfer: &Value, secret: &str, seconds: i64) -> Response {
    let signature = format!("sha256={}", hmac_hex(secret, &format!("{seconds}.{transfer}")));
    let headers = [("x-sepay-signature", &*signature), ("x-sepay-timestamp", &seconds.to_string())];
    post(&format!("{bot}/webhooks/sepay"), &headers, &transfer.to_string())
}

/// The body is sent with line breaks, since the signature is of its sorted, compact form.
pub fn casso_signed(bot: &str, transfer: &Value, secret: &str, ms: i64) -> Response {
    let mac = Hmac::<Sha512>::new_from_slice(secret.as_bytes()).unwrap();
    let digest = mac.chain_update(format!("{ms}.{}", sorted(transfer))).finalize().into_bytes();
    let signature = format!("t={ms},v1={}", hex::encode(digest));
    post(
        &format!("{bot}/webhooks/casso"),
        &[("x-casso-signature", &signature)],
        &format!("{transfer:#}"),
    )
}

fn sorted(value: &Value) -> String {
    let Value::Object(object) = value else { return value.to_string() };
    let mut fields: Vec<_> = object.iter().collect();
    fields.sort_by_key(|(name, _)| *name);
    let fields: Vec<_> =
        fields.iter().map(|(name, value)| format!("\"{name}\":{}", sorted(value))).collect();
    format!("{{{}}}", fields.join(","))
}
