//! Calling the bot's webhooks, for the stand-ins.

use std::time::Duration;

use anyhow::anyhow;
use reqwest::{Client, RequestBuilder, Response};

use crate::http;

const TIMEOUT: Duration = Duration::from_secs(10);

pub fn client() -> reqwest::Result<Client> {
    // A proxy named in the environment could not reach this machine's loopback, and an idle
    // connection would hold up the bot's stop.
    Client::builder().no_proxy().pool_max_idle_per_host(0).tls_certs_only([]).build()
}

/// Sends a JSON body, and fails if the bot refuses it.
pub async fn post(request: RequestBuilder, body: String) -> anyhow::Result<()> {
    let request = request.header("content-type", "application/json").timeout(TIMEOUT).body(body);
    let response = request.send().await.and_then(Response::error_for_status);
    response.map(drop).map_err(|error| anyhow!("{}", http::cause(error)))
}
