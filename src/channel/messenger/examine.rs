//! Checks of the Page's token and subscription that change nothing.

use super::{FIELDS, Messenger, PERMISSIONS};
use crate::{
    channel::{Failure, SendError, meta::unfit_token},
    domain::Reason,
};

impl Messenger {
    pub async fn examine_token(&self) -> Result<String, SendError> {
        match self.graph.check_token(&PERMISSIONS).await? {
            Some(expiry) => Err(unfit_token(Reason::PageTokenExpires {
                date: expiry.strftime("%F").to_string(),
            })),
            None => Ok("the Page token is valid and does not expire".to_owned()),
        }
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
