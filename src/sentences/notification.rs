//! Addressing code's words to one conversation.

use crate::{
    channel,
    config::Profile,
    domain::{Language, Notification},
    store::Conversation,
};

/// The text that `write` returns for the customer's language, split for their channel. `None` if the platform's
/// reply window has closed.
pub fn notification(
    conversation: &Conversation,
    profile: &Profile,
    write: impl FnOnce(Language) -> String,
) -> Option<Notification> {
    let channel = conversation.customer.channel();
    let text = write(conversation.language.unwrap_or(profile.language));
    channel::is_in_window(channel, conversation.last_heard)
        .then(|| Notification { parts: channel::split_for(channel, &text), text })
}
