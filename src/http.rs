//! The one HTTP client that every outside call shares.

use std::{net::IpAddr, time::Duration};

use actix_web::http::Uri;
use reqwest::{NoProxy, Proxy};

/// Each request sets its own time-out. Redirects are not followed, since requests carry secrets in headers.
pub fn client() -> reqwest::Result<reqwest::Client> {
    // Only HTTPS goes through a proxy, so that a stand-in on loopback is reached directly.
    let proxy = ["HTTPS_PROXY", "https_proxy"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|url| !url.is_empty()));
    let proxy =
        proxy.map(Proxy::https).transpose()?.map(|proxy| proxy.no_proxy(NoProxy::from_env()));
    proxy
        .into_iter()
        .fold(reqwest::Client::builder().no_proxy(), reqwest::ClientBuilder::proxy)
        .user_agent(concat!("shopbot/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(5))
        .redirect(reqwest::redirect::Policy::none())
        .build()
}

/// The root cause of a failed request. It never holds the URL, which may hold a token.
pub fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain =
        std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

/// Whether a `Host` header names this machine.
pub fn is_loopback(host: &str) -> bool {
    let Ok(uri) = host.parse::<Uri>() else { return false };
    let name = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The wait after earlier `failures`: half a second, doubling up to `longest`, less up to a quarter at random.
pub fn backoff(failures: u32, longest: Duration) -> Duration {
    (Duration::from_millis(500) * (1 << failures.min(16)))
        .min(longest)
        .mul_f32(1.0 - fastrand::f32() / 4.0)
}
