//! HTTP plumbing: the one client that every outside call shares, and where a request comes from.

use std::{
    net::{IpAddr, Ipv4Addr},
    time::Duration,
};

use actix_web::{HttpRequest, http::Uri};
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{
    NoProxy, Proxy,
    header::{HeaderMap, RETRY_AFTER},
};

use crate::config::TrustedProxies;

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

/// The nearest address on the request's way that is not a trusted proxy's. Anything before it in
/// `X-Forwarded-For` is the client's own claim.
pub fn client_address(request: &HttpRequest, proxies: &TrustedProxies) -> IpAddr {
    let mut client =
        request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip().to_canonical());
    let lines =
        request.headers().get_all("x-forwarded-for").map(|line| line.to_str().unwrap_or(""));
    let hops: Vec<_> = lines.flat_map(|line| line.split(',')).collect();
    for hop in hops.into_iter().rev() {
        match hop.trim().parse::<IpAddr>() {
            Ok(address) if proxies.contains(client) => client = address.to_canonical(),
            _ => break,
        }
    }
    client
}

/// Whether a `Host` header names this machine.
pub fn is_loopback(host: &str) -> bool {
    let Ok(uri) = host.parse::<Uri>() else { return false };
    let name = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The host of a service on the internet. `None` for one on this machine or its private network.
pub fn public_host(url: &str) -> Option<String> {
    let host = reqwest::Url::parse(url).ok()?.host_str()?.to_owned();
    let is_private = match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(address)) => address.is_loopback() || address.is_private(),
        Ok(IpAddr::V6(address)) => address.is_loopback() || address.is_unique_local(),
        Err(_) => !host.contains('.') || host.ends_with(".internal") || host.ends_with(".local"),
    };
    (!is_private).then_some(host)
}

/// The wait that `Retry-After` asks for, in seconds or as a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?;
    let until_date = || {
        let date = DateTimeParser::new().parse_timestamp(value).ok()?;
        Some(date.duration_since(Timestamp::now()).as_secs_f64())
    };
    Duration::try_from_secs_f64(value.parse().ok().or_else(until_date)?).ok()
}

/// The wait after earlier `failures`: half a second, doubling up to `longest`, less up to a quarter at random.
pub fn backoff(failures: u32, longest: Duration) -> Duration {
    (Duration::from_millis(500) * (1 << failures.min(16)))
        .min(longest)
        .mul_f32(1.0 - fastrand::f32() / 4.0)
}
