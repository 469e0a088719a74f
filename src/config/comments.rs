//! The shop file's `[comments]`.

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommentsConfig {
    /// Whether a comment gets a private reply.
    pub reply: bool,
    /// Whether a comment that holds a phone number is hidden.
    pub hide_phones: bool,
    public_reply: String,
}

impl CommentsConfig {
    pub const MAX_PUBLIC_REPLY_CHARS: usize = 300;

    pub fn is_on(&self) -> bool {
        self.reply || self.hide_phones
    }

    /// The fixed line that goes under a comment once its private reply has arrived.
    pub fn public_reply(&self) -> Option<&str> {
        Some(self.public_reply.trim()).filter(|line| !line.is_empty())
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let most = Self::MAX_PUBLIC_REPLY_CHARS;
        if self.public_reply.trim().chars().count() > most {
            return Err(format!("public_reply in [comments] is longer than {most} characters"));
        }
        Ok(())
    }
}
