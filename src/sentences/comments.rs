//! A private reply to a comment: the model's words between ours, in one message.

use super::{Notice, disclosure, language_of_reply};
use crate::{config::Profile, domain::promise_in};

/// What the model ends a reply with when a person is needed. It has no tool for that under a comment.
pub const STAFF_MARK: &str = "<staff/>";

/// What goes around the model's words.
pub struct PrivateReplyFrame {
    pub opening: String,
    /// Empty unless the reply calls staff.
    pub closing: String,
}

impl PrivateReplyFrame {
    /// The frame for `answer`, which is all that the model wrote, including any [`STAFF_MARK`].
    pub fn around(answer: &str, profile: &Profile) -> Self {
        let language = language_of_reply(&answer.replace(STAFF_MARK, ""), profile.language);
        let mut closing = String::new();
        if answer.contains(STAFF_MARK) || promise_in(answer).is_some() {
            // Staff cannot write until the person has.
            let invitation = language.pick(
                "Bạn nhắn lại một tin ở đây để nhân viên trả lời được nhé.",
                "Please send a message here, so that they can answer you.",
            );
            closing = format!("\n\n{} {invitation}", Notice::StaffCalled.text(profile, language));
        }
        Self { opening: disclosure(profile, language), closing }
    }

    pub fn calls_staff(&self) -> bool {
        !self.closing.is_empty()
    }
}
