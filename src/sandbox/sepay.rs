//! A stand-in for SePay: it reports a transfer into the sample shop's account to the bot's webhook.

use std::net::SocketAddr;

use anyhow::Context;
use jiff::Timestamp;
use serde_json::json;

use super::{sample, webhook};
use crate::{
    config::Env,
    crypto::{body_signature, random_token},
    domain::Dong,
};

pub struct Sepay {
    secret: String,
    client: reqwest::Client,
}

pub struct Transfer {
    /// The bot counts a transfer once, however often its id is reported.
    pub id: i64,
    pub amount: Dong,
    pub memo: String,
}

impl Sepay {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self { secret: random_token(), client: webhook::client()? })
    }

    /// Makes the bot trust this stand-in's signature.
    pub fn connect(&self, env: &mut Env) {
        env.set("SEPAY_SECRET", &self.secret);
    }

    /// Returns once the bot at `bot` has stored the transfer.
    pub async fn report(&self, bot: SocketAddr, transfer: &Transfer) -> anyhow::Result<()> {
        let body = json!({
            "id": transfer.id,
            "gateway": sample::BANK,
            "accountNumber": sample::ACCOUNT_NUMBER,
            "transferType": "in",
            "transferAmount": transfer.amount,
            "content": transfer.memo,
            "referenceCode": format!("DEMO{}", transfer.id),
        })
        .to_string();
        let now = Timestamp::now().as_second();
        let signature = body_signature(&self.secret.as_str().into(), &format!("{now}.{body}"));
        let request = self.client.post(format!("http://{bot}/webhooks/sepay"));
        let request =
            request.header("x-sepay-signature", signature).header("x-sepay-timestamp", now);
        webhook::post(request, body).await.context("the webhook did not take the transfer")
    }
}
