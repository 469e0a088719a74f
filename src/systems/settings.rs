//! Checking the settings that every system has.

use std::time::Duration;

use reqwest::Url;
use secrecy::SecretString;

use crate::{config::Env, domain::Reason};

/// Google allows an account 60 reads a minute.
const MIN_POLL_SECONDS: u64 = 2;

/// The value of the variable that the shop file names.
pub fn secret(env: &Env, name: &str) -> Result<SecretString, Reason> {
    // Someone may have pasted the secret itself, which must not be repeated.
    if !name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')) {
        return Err(Reason::NotAVariableName);
    }
    env.get(name).map(Into::into).ok_or_else(|| Reason::VariableUnset { name: name.to_owned() })
}

/// The address in `text`, without a closing slash. An error names the `setting`.
pub fn base_url(setting: &str, text: &str) -> Result<String, Reason> {
    let setting = setting.to_owned();
    let Some(url) = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    else {
        return Err(Reason::NotAnHttpUrl { setting });
    };
    if url.query().or(url.fragment()).or(url.password()).is_some() || !url.username().is_empty() {
        return Err(Reason::UrlHoldsSecret { setting });
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

pub fn poll_interval(poll_seconds: u64) -> Result<Duration, Reason> {
    if poll_seconds < MIN_POLL_SECONDS {
        return Err(Reason::PollTooOften { min: MIN_POLL_SECONDS });
    }
    Ok(Duration::from_secs(poll_seconds))
}
