//! Checks of the Page's token and subscription that change nothing.

use jiff::Timestamp;

use super::{FIELDS, Messenger};
use crate::{
    channel::{Failure, SendError},
    domain::Reason,
};

impl Messenger {
    pub async fn examine_token(&self) -> Result<String, SendError> {
        match self.check_token().await? {
            Some(expiry) => {
                Err(bad_token(Reason::PageTokenExpires { date: expiry.strftime("%F").to_string() }))
            }
            None => Ok("the Page token is valid and does not expire".to_owned()),
        }
    }

    /// Fails unless the token can send messages now. Gives its expiry, if it has one.
    pub async fn check_token(&self) -> Result<Option<Timestamp>, SendError> {
        let token = self.graph.debug_token().await?;
        let expiry = token["expires_at"]
            .as_i64()
            .filter(|&at| at > 0)
            .and_then(|at| Timestamp::from_second(at).ok());
        let problem = if token["is_valid"] != true {
            Reason::PageTokenInvalid
        } else if token["profile_id"].as_str().is_some_and(|page| page != self.settings.page_id) {
            Reason::PageTokenOfOtherPage
        } else if token["scopes"]
            .as_array()
            .is_some_and(|scopes| !scopes.contains(&"pages_messaging".into()))
        {
            Reason::PageTokenCannotMessage
        } else {
            return Ok(expiry);
        };
        Err(bad_token(problem))
    }

    pub async fn examine_subscription(&self) -> Result<String, SendError> {
        let fields = self.graph.subscribed_fields().await?;
        let missing: Vec<_> = FIELDS.into_iter().filter(|&field| !fields.contains(field)).collect();
        if missing.is_empty() {
            return Ok("the app is subscribed to the Page".to_owned());
        }
        let fix = "start `shopbot serve`, which subscribes it, or tick them in the app's Messenger settings";
        Err(Failure::Credentials.because(Reason::Text(format!(
            "the app is not subscribed to the Page's {}; {fix}",
            missing.join(", ")
        ))))
    }
}

fn bad_token(problem: Reason) -> SendError {
    Failure::Credentials.because(Reason::PageTokenUnfit { cause: problem.into() })
}
