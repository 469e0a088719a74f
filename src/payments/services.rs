//! The webhooks of SePay and Casso, which watch a bank account and report its transfers.

use jiff::{SignedDuration, Timestamp};
use secrecy::SecretString;
use serde_json::Value;

use crate::{
    config::Connections,
    crypto,
    domain::{Dong, Transfer, TransferId, TransferStatus, text::shorten},
};

/// How far a signature's time may be from ours. SePay sets this limit.
const SEPAY_MAX_DRIFT: SignedDuration = SignedDuration::from_mins(5);
/// The same for Casso, which retries for a day. Without a limit, a replay could come after the stored transfer
/// has expired, and be counted again.
const CASSO_MAX_DRIFT: SignedDuration = SignedDuration::from_hours(48);
/// The most that is kept of a text field, which is more than any bank's memo holds.
const MAX_TEXT_CHARS: usize = 1000;

#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum BankService {
    Sepay,
    Casso,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unreadable {
    /// It has no signature.
    Unsigned,
    /// Its signature is wrong or too old, as when the secret is set wrongly.
    BadSignature,
    /// Well signed, but not the service's format.
    Malformed,
}

impl BankService {
    /// `None` if the service is not set up.
    pub fn secret(self, connections: &Connections) -> Option<&SecretString> {
        match self {
            Self::Sepay => connections.sepay_secret.as_ref(),
            Self::Casso => connections.casso_secret.as_ref(),
        }
    }

    /// Verifies a webhook and reads its transfer. `None` for money that went out, and for Casso's test call.
    pub fn receive<'a>(
        self,
        secret: &SecretString,
        header: impl Fn(&str) -> Option<&'a str>,
        body: &[u8],
    ) -> Result<Option<Transfer>, Unreadable> {
        match self {
            Self::Sepay => {
                let signature = header("x-sepay-signature").ok_or(Unreadable::Unsigned)?;
                verify_sepay(
                    secret,
                    signature,
                    header("x-sepay-timestamp").unwrap_or_default(),
                    body,
                )?;
                let event: Value =
                    serde_json::from_slice(body).map_err(|_| Unreadable::Malformed)?;
                let is_incoming =
                    event["transferType"].as_str().ok_or(Unreadable::Malformed)? == "in";
                let fields =
                    ["transferAmount", "content", "referenceCode", "accountNumber", "subAccount"];
                Ok(self.transfer(&event, fields)?.filter(|_| is_incoming))
            }
            Self::Casso => {
                let event = verify_casso(
                    secret,
                    header("x-casso-signature").ok_or(Unreadable::Unsigned)?,
                    body,
                )?;
                let fields =
                    ["amount", "description", "reference", "accountNumber", "virtualAccountNumber"];
                Ok(self.transfer(&event["data"], fields)?.filter(|_| event["data"]["id"] != 0))
            }
        }
    }

    /// Reads a transfer from the fields with these names. `None` unless its amount is positive.
    fn transfer(
        self,
        event: &Value,
        [amount, memo, reference, account, virtual_account]: [&str; 5],
    ) -> Result<Option<Transfer>, Unreadable> {
        let text = |name: &str| match &event[name] {
            Value::String(text) => shorten(text.trim(), MAX_TEXT_CHARS),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        };
        let amount: f64 = text(amount).parse().map_err(|_| Unreadable::Malformed)?;
        let id = Some(text("id")).filter(|id| !id.is_empty()).ok_or(Unreadable::Malformed)?;
        Ok((amount >= 1.0).then(|| Transfer {
            id: TransferId(format!("{self}:{id}")),
            amount: Dong(amount as u64),
            memo: text(memo),
            accounts: [account, virtual_account]
                .map(text)
                .into_iter()
                .filter(|it| !it.is_empty())
                .collect(),
            reference: text(reference),
            received_at: Timestamp::now(),
            status: TransferStatus::Unmatched,
        }))
    }
}

fn verify_sepay(
    secret: &SecretString,
    signature: &str,
    time: &str,
    body: &[u8],
) -> Result<(), Unreadable> {
    let digest = crypto::hmac_sha256(secret, &[time.as_bytes(), b".", body].concat());
    let is_signed = signature
        .strip_prefix("sha256=")
        .is_some_and(|hex| crypto::is_digest(hex.as_bytes(), &digest));
    (is_signed && is_recent(time, SEPAY_MAX_DRIFT)).then_some(()).ok_or(Unreadable::BadSignature)
}

/// Casso signs the body as JavaScript would write it again with its keys sorted, and not its bytes.
fn verify_casso(secret: &SecretString, header: &str, body: &[u8]) -> Result<Value, Unreadable> {
    let part = |name| {
        header.split(',').find_map(|part| part.trim().strip_prefix(name)).unwrap_or_default()
    };
    let mut event: Value = serde_json::from_slice(body).map_err(|_| Unreadable::BadSignature)?;
    event.sort_all_objects();
    let digest = crypto::hmac_sha512(secret, format!("{}.{event}", part("t=")).as_bytes());
    let is_signed = crypto::is_digest(part("v1=").as_bytes(), &digest)
        && is_recent(part("t="), CASSO_MAX_DRIFT);
    is_signed.then_some(event).ok_or(Unreadable::BadSignature)
}

/// Whether a Unix time is within `drift` of now. It may be in seconds or milliseconds, since SePay does not
/// document which it sends.
fn is_recent(time: &str, drift: SignedDuration) -> bool {
    let is_near = |time: Timestamp| Timestamp::now().duration_since(time).abs() <= drift;
    time.parse().is_ok_and(|count| {
        Timestamp::from_second(count).is_ok_and(is_near)
            || Timestamp::from_millisecond(count).is_ok_and(is_near)
    })
}
