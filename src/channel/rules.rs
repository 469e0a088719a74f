//! How the platforms differ, as values. Other modules read these, and never test for a channel.

use jiff::SignedDuration;

use crate::domain::Channel;

pub struct Rules {
    /// As staff read it.
    pub name: &'static str,
    /// Where the shop's posts and their comments are.
    pub site: &'static str,
    /// The header that holds a webhook's signature or secret.
    pub proof_header: &'static str,
    /// The channel whose webhook address and set-up page this one shares, if it has none of its own.
    pub connected_through: Option<Channel>,
    /// Whether a rejected webhook gets a 200 too, in place of a 400 or 403. It is dropped either way.
    pub acknowledges_rejected: bool,
    /// The longest message. Platforms count "characters" without saying of what kind, and a limit in
    /// bytes satisfies every reading.
    pub max_text_bytes: usize,
    /// A larger picture goes out as a link.
    pub max_picture_bytes: Option<u64>,
    /// How long after the customer's last message a reply is allowed and free.
    pub reply_window: Option<SignedDuration>,
    /// How long staff may reply, if the platform has granted the shop a longer time for people.
    pub staff_reply_window: Option<SignedDuration>,
    /// Whether a template goes out after the reply window has closed.
    pub takes_templates: bool,
    pub echo: Echo,
    /// The domains that customers' photos and voice notes are fetched from, with their subdomains.
    pub media_domains: &'static [&'static str],
    /// What staff are told when replies do not go out, in Vietnamese and English.
    pub fault_title: (&'static str, &'static str),
    /// What they should do then, in Vietnamese and English.
    pub fault_advice: (&'static str, &'static str),
}

/// How the bot recognises its own message when the platform's webhook reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Echo {
    /// The echo repeats the part's id, which the send carried.
    ByPartId,
    /// The echo carries no mark of ours, so the message id that the send returned is remembered.
    ByMessageId,
    /// The echo looks the same as a reply from the platform's own inbox. It is the bot's if it has the
    /// id or the text of a recent send, and otherwise staff's.
    Unmarked,
    /// The platform does not report sent messages.
    Never,
}
