//! The one-time links that `serve` and `shopbot staff link` print.

use std::{
    io::{self, Write},
    net::{Ipv4Addr, SocketAddr},
};

use serde_json::json;

use crate::{
    config::LogFormat,
    console::link_address,
    crypto::random_token,
    domain::{Account, AccountLink, Grant},
    store::{AccountOutcome, Store, StoreError},
};

/// Where a browser finds the bot: at `PUBLIC_URL`, or else where it listens.
pub fn base_url(public_url: Option<&str>, mut listening: SocketAddr) -> String {
    if listening.ip().is_unspecified() {
        listening.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    public_url.map_or_else(|| format!("http://{listening}"), str::to_owned)
}

/// A link that resets the password of `account`, or without one, a link that makes the first owner.
/// `None` if that account has just changed, or if there is a first account already.
pub async fn make(
    store: &Store,
    base: &str,
    account: Option<&Account>,
) -> Result<Option<String>, StoreError> {
    let reset = |account: &Account| Grant::PasswordReset { name: account.name.clone() };
    let grant = account.map_or(Grant::FirstOwner, reset);
    let (link, token) = AccountLink::new(grant, None, |_| random_token());
    let outcome = store.add_account_link(&link, account).await?;
    Ok((outcome == AccountOutcome::Done).then(|| link_address(base, &token)))
}

/// Prints the first owner's link while there is no account. It goes to standard output, since the
/// process log holds no secret.
pub async fn offer_to_first_owner(store: &Store, base: &str, format: LogFormat) {
    match make(store, base, None).await {
        Ok(Some(link)) => {
            let hours = Grant::FirstOwner.lifetime().as_hours();
            let words = format!("Open this link within {hours} hours to make the owner's account");
            let line = match format {
                LogFormat::Text => format!("{words}: {link}"),
                LogFormat::Json => json!({ "message": words, "link": link }).to_string(),
            };
            // The bot serves even if nobody reads its output.
            drop(writeln!(io::stdout(), "{line}"));
        }
        Ok(None) => {}
        Err(error) => tracing::warn!("cannot tell whether the console has an owner: {error}"),
    }
}
