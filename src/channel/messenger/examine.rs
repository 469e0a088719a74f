//! Checks of the Page's token and subscription that change nothing.

use jiff::Timestamp;
use serde_json::Value;

use super::{FIELDS, Messenger};
use crate::{
    channel::{Failure, SendError},
    domain::Reason,
};

/// What Meta says of a token.
pub(super) struct TokenFacts {
    pub is_valid: bool,
    /// `None` for a token that is not a Page's.
    pub page_id: Option<String>,
    pub expiry: Option<Timestamp>,
    scopes: Option<Vec<Value>>,
}

impl TokenFacts {
    /// False if Meta lists no permissions at all.
    pub fn lacks(&self, permission: &str) -> bool {
        self.scopes.as_ref().is_some_and(|scopes| !scopes.contains(&permission.into()))
    }
}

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
        let token = self.token_facts().await?;
        let problem = if !token.is_valid {
            Reason::PageTokenInvalid
        } else if token.page_id.as_ref().is_some_and(|page| *page != self.settings.page_id) {
            Reason::PageTokenOfOtherPage
        } else if token.lacks("pages_messaging") {
            Reason::PageTokenCannotMessage
        } else {
            return Ok(token.expiry);
        };
        Err(bad_token(problem))
    }

    pub(super) async fn token_facts(&self) -> Result<TokenFacts, SendError> {
        let token = self.graph.debug_token().await?;
        let page = &token["profile_id"];
        let expires_at = token["expires_at"].as_i64().filter(|&at| at > 0);
        Ok(TokenFacts {
            is_valid: token["is_valid"] == true,
            page_id: page.as_str().map(str::to_owned).or(page.as_u64().map(|id| id.to_string())),
            expiry: expires_at.and_then(|at| Timestamp::from_second(at).ok()),
            scopes: token["scopes"].as_array().cloned(),
        })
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
