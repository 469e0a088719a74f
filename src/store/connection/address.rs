//! What `REDIS_URL` names: one server, or the Sentinels that know which is the primary.

use std::str::FromStr;

use percent_encoding::percent_decode_str;
use redis::{Client, ConnectionAddr, ConnectionInfo, ErrorKind, RedisError, RedisResult};

use super::sentinel::{Sentinel, Sentinels};
use crate::http;

const SENTINEL_PORT: u16 = 26379;

pub struct RedisAddress(pub(super) Route);

pub(super) enum Route {
    Direct(Client),
    Sentinels(Sentinels),
}

impl RedisAddress {
    pub fn has_sentinels(&self) -> bool {
        matches!(self.0, Route::Sentinels(_))
    }

    pub fn database(&self) -> i64 {
        match &self.0 {
            Route::Direct(client) => client.get_connection_info().redis_settings().db(),
            Route::Sentinels(sentinels) => sentinels.login.db(),
        }
    }

    /// Whether Redis runs on this machine. A primary that Sentinels choose may leave it at any time.
    pub fn is_local(&self) -> bool {
        let Route::Direct(client) = &self.0 else { return false };
        match client.get_connection_info().addr() {
            ConnectionAddr::Unix(_) => true,
            address => http::is_loopback(&address.to_string()),
        }
    }
}

impl FromStr for RedisAddress {
    type Err = RedisError;

    fn from_str(url: &str) -> RedisResult<Self> {
        let sentinels = match url.split_once("://") {
            Some(("redis+sentinel", rest)) => parse_sentinels(rest, false),
            Some(("rediss+sentinel", rest)) => parse_sentinels(rest, true),
            _ => return Ok(Self(Route::Direct(Client::open(url)?))),
        };
        let malformed = (ErrorKind::InvalidClientConfig, "the Sentinel URL is malformed");
        Ok(Self(Route::Sentinels(sentinels.ok_or(malformed)?)))
    }
}

/// Reads `[user:password@]host[:port],…/name[/database][?option=value&…]`. No URL parser takes several hosts.
fn parse_sentinels(url: &str, has_tls: bool) -> Option<Sentinels> {
    let (url, options) = url.split_once('?').unwrap_or((url, ""));
    let (authority, path) = url.split_once('/')?;
    let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (name, mut database) = path.split_once('/').unwrap_or((path, ""));
    let (mut username, mut password, mut sentinel_tls) = (None, None, has_tls);
    for option in options.split('&').filter(|option| !option.is_empty()) {
        match option.split_once('=')? {
            ("db", value) => database = value,
            ("sentinel_username", value) => username = Some(decode(value)?),
            ("sentinel_password", value) => password = Some(decode(value)?),
            ("sentinel_tls", value) => sentinel_tls = value.parse().ok()?,
            _ => return None,
        }
    }
    let database: u32 = if database.is_empty() { 0 } else { database.parse().ok()? };
    let with_credentials: ConnectionInfo = format!("redis://{credentials}@host").parse().ok()?;
    let login = with_credentials.redis_settings().clone();

    let mut sentinel_login = login.clone();
    if username.is_some() || password.is_some() {
        let password = password.as_deref().or(login.password())?;
        sentinel_login = redis::RedisConnectionInfo::default().set_password(password);
    }
    if let Some(username) = username {
        sentinel_login = sentinel_login.set_username(username);
    }
    let sentinel = |host: &str| {
        let has_port = host.rsplit_once(':').is_some_and(|(_, port)| !port.ends_with(']'));
        let host = if has_port { host.to_owned() } else { format!("{host}:{SENTINEL_PORT}") };
        Some(Sentinel::new(server(&host, sentinel_tls).ok()?, sentinel_login.clone()))
    };
    Some(Sentinels {
        all: hosts.split(',').map(sentinel).collect::<Option<_>>()?,
        name: decode(name).filter(|name| !name.is_empty())?.into(),
        login: login.set_db(database.into()),
        has_tls,
    })
}

/// The server at `host:port`, with no login.
pub(super) fn server(host_and_port: &str, has_tls: bool) -> RedisResult<ConnectionInfo> {
    format!("{}://{host_and_port}", if has_tls { "rediss" } else { "redis" }).parse()
}

fn decode(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().map(Into::into)
}
