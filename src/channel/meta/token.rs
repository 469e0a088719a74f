//! What Meta says of the Page's token.

use jiff::Timestamp;
use serde_json::Value;

use super::Graph;
use crate::{
    channel::{Failure, SendError},
    domain::Reason,
};

pub struct TokenFacts {
    pub is_valid: bool,
    /// `None` for a token that is not a Page's.
    pub page_id: Option<String>,
    pub expiry: Option<Timestamp>,
    scopes: Option<Vec<Value>>,
}

impl TokenFacts {
    /// Whether the token is known to lack a permission. False if Meta's answer has no list of permissions.
    pub fn lacks(&self, permission: &str) -> bool {
        self.scopes.as_ref().is_some_and(|scopes| !scopes.contains(&permission.into()))
    }
}

impl Graph {
    pub async fn token_facts(&self) -> Result<TokenFacts, SendError> {
        let token = self.debug_token().await?;
        let page = &token["profile_id"];
        let expires_at = token["expires_at"].as_i64().filter(|&at| at > 0);
        Ok(TokenFacts {
            is_valid: token["is_valid"] == true,
            page_id: page.as_str().map(str::to_owned).or(page.as_u64().map(|id| id.to_string())),
            expiry: expires_at.and_then(|at| Timestamp::from_second(at).ok()),
            scopes: token["scopes"].as_array().cloned(),
        })
    }

    /// Fails unless the token is valid, is this Page's and has all of the `permissions`.
    /// Gives its expiry, if it has one.
    pub async fn check_token(&self, permissions: &[&str]) -> Result<Option<Timestamp>, SendError> {
        let token = self.token_facts().await?;
        let problem = if !token.is_valid {
            Reason::PageTokenInvalid
        } else if token.page_id.as_ref().is_some_and(|page| *page != self.settings.page_id) {
            Reason::PageTokenOfOtherPage
        } else if let Some(&permission) = permissions.iter().find(|it| token.lacks(it)) {
            Reason::PageTokenLacks { permission: permission.to_owned() }
        } else {
            return Ok(token.expiry);
        };
        Err(unfit_token(problem))
    }
}

pub fn unfit_token(problem: Reason) -> SendError {
    Failure::Credentials.because(Reason::PageTokenUnfit { cause: problem.into() })
}
