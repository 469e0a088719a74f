//! Fetching a customer's file from the platform. No token goes with the request.

use std::time::Duration;

use reqwest::{Response, Url, header::LOCATION};
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::timeout,
};

use crate::domain::MediaProblem;

const MAX_REDIRECTS: usize = 3;
/// The time limit for one request, including its body.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// The time limit for one file, including redirects and the wait for a permit.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30);

/// Bounds the files that are in memory at once, however many customers send one.
static IN_MEMORY: Semaphore = Semaphore::const_new(8);

/// Where one channel's files may be fetched from.
pub struct MediaHosts<'a> {
    /// The allowed domains. Their subdomains are allowed too, and only on the default port.
    pub domains: &'a [&'a str],
    pub api_base: &'a str,
}

/// A file's bytes. It holds one of the permits for files in memory until it is dropped.
pub struct Download {
    bytes: Vec<u8>,
    _permit: SemaphorePermit<'static>,
}

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl MediaHosts<'_> {
    pub fn allow(&self, url: &Url) -> bool {
        let is_within = |domain: &&str| {
            let subdomain = url.domain().and_then(|host| host.strip_suffix(domain));
            subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
        };
        let is_plain = matches!(url.scheme(), "http" | "https") && url.port().is_none();
        is_plain && self.domains.iter().any(is_within)
            || Url::parse(self.api_base).is_ok_and(|base| base.origin() == url.origin())
    }
}

pub async fn download(
    http: &reqwest::Client,
    address: &str,
    hosts: &MediaHosts<'_>,
    max_bytes: usize,
) -> Result<Download, MediaProblem> {
    let in_turn = async {
        let permit = IN_MEMORY.acquire().await.expect("it is never closed");
        let response = follow_redirects(http, address, hosts).await?;
        Ok(Download { bytes: read_body(response, max_bytes).await?, _permit: permit })
    };
    timeout(DOWNLOAD_TIMEOUT, in_turn).await.unwrap_or(Err(MediaProblem::NotFetched))
}

async fn follow_redirects(
    http: &reqwest::Client,
    address: &str,
    hosts: &MediaHosts<'_>,
) -> Result<Response, MediaProblem> {
    let mut next = Url::parse(address).ok();
    for _ in 0..=MAX_REDIRECTS {
        let url = next.filter(|url| hosts.allow(url)).ok_or(MediaProblem::ForeignHost)?;
        let response = http.get(url).timeout(REQUEST_TIMEOUT).send().await;
        let response = response.map_err(|_| MediaProblem::NotFetched)?;
        if response.status().is_success() {
            return Ok(response);
        }
        let location = response.headers().get(LOCATION).and_then(|value| value.to_str().ok());
        let location = location.filter(|_| response.status().is_redirection());
        next = response.url().join(location.ok_or(MediaProblem::NotFetched)?).ok();
    }
    Err(MediaProblem::NotFetched)
}

async fn read_body(mut response: Response, max_bytes: usize) -> Result<Vec<u8>, MediaProblem> {
    let announced = response.content_length().unwrap_or(0);
    if announced > max_bytes as u64 {
        return Err(MediaProblem::TooLarge);
    }
    let mut bytes = Vec::with_capacity(announced as usize);
    while let Some(chunk) = response.chunk().await.map_err(|_| MediaProblem::NotFetched)? {
        if bytes.len() + chunk.len() > max_bytes {
            return Err(MediaProblem::TooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}
