//! What comments need of the token and the subscriptions.

use super::Comments;
use crate::{
    channel::{Failure, Finding, SendError},
    config::CommentsConfig,
    domain::Reason,
};

impl Comments<'_> {
    /// Has Meta send the Page's comments to the app.
    pub async fn subscribe(&self) -> Result<(), SendError> {
        match self.api.page_fields {
            [] => Ok(()),
            fields => self.graph.subscribe(fields).await,
        }
    }

    /// The checks of `shopbot doctor`, for what the owner has turned on.
    pub async fn examine(&self, config: &CommentsConfig) -> Vec<Finding> {
        let mut findings = vec![self.examine_token(config).await, self.examine_webhook().await];
        if !self.api.page_fields.is_empty() {
            findings.push(self.examine_page().await);
        }
        findings
    }

    async fn examine_token(&self, config: &CommentsConfig) -> Finding {
        let token = self.graph.token_facts().await?;
        let moderates = config.hide_phones || config.public_reply().is_some();
        let needed =
            self.api.to_read.iter().chain(self.api.to_moderate.iter().filter(|_| moderates));
        let missing = needed.filter(|permission| token.lacks(permission));
        let fix = "allow that in the app, then generate a new Page token";
        self.finding("the token", "lacks", "has the permissions for comments", missing, fix)
    }

    async fn examine_webhook(&self) -> Finding {
        let mut missing = Vec::new();
        for field in self.api.fields {
            if !self.graph.has_app_webhook(self.api.object, field).await? {
                missing.push(field);
            }
        }
        let fix = format!("tick that under Webhooks › {} in the app's dashboard", self.api.object);
        self.finding("the app's webhook", "does not take", "takes comments", missing, &fix)
    }

    async fn examine_page(&self) -> Finding {
        let fields = self.graph.subscribed_fields().await?;
        let missing = self.api.page_fields.iter().filter(|&&field| !fields.contains(field));
        let fix = "start `shopbot serve`, which subscribes it";
        self.finding("the Page", "is not subscribed to", "sends its comments", missing, fix)
    }

    /// Says that `subject` `works`, or that it `fails` for the names that are `missing`.
    fn finding<'n>(
        &self,
        subject: &str,
        fails: &str,
        works: &str,
        missing: impl IntoIterator<Item = &'n &'static str>,
        fix: &str,
    ) -> Finding {
        let (platform, missing) =
            (self.graph.platform, Vec::from_iter(missing.into_iter().copied()));
        if missing.is_empty() {
            return Ok(format!("{platform}: {subject} {works}"));
        }
        let words = format!("{platform}: {subject} {fails} {}; {fix}", missing.join(", "));
        Err(Failure::Credentials.because(Reason::Text(words)))
    }
}
