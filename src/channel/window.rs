//! What a platform still lets the shop send to a customer, given when they last wrote.

use std::borrow::Cow;

use jiff::{SignedDuration, Timestamp};

use super::rules;
use crate::{
    config::Profile,
    domain::{Channel, LatePermit, Part},
};

#[derive(PartialEq)]
pub enum Window {
    Unlimited,
    /// For this long yet.
    Open(SignedDuration),
    /// Closed to the bot. Staff may reply for this long yet.
    StaffOnly(SignedDuration),
    Closed,
}

impl Window {
    pub fn of(channel: Channel, last_heard: Option<Timestamp>, profile: &Profile) -> Self {
        let rules = rules(channel);
        let Some(length) = rules.reply_window else { return Self::Unlimited };
        if let Some(left) = time_left(length, last_heard) {
            return Self::Open(left);
        }
        let for_staff = rules.staff_reply_window.filter(|_| profile.after_24_hours.staff_replies);
        let left = for_staff.and_then(|length| time_left(length, last_heard));
        left.map_or(Self::Closed, Self::StaffOnly)
    }
}

/// Whether anything may be sent, the bot's answers included.
pub fn is_in_window(channel: Channel, last_heard: Option<Timestamp>) -> bool {
    rules(channel).reply_window.is_none_or(|length| time_left(length, last_heard).is_some())
}

/// Whether an order's status can go by template on this channel.
pub fn sends_templates(channel: Channel, profile: &Profile) -> bool {
    rules(channel).takes_templates && profile.after_24_hours.order_status
}

/// The part as it may be sent now, or `None` if it may not. It keeps its permit only if it needs it.
pub fn within_window<'a>(
    part: &'a Part,
    channel: Channel,
    last_heard: Option<Timestamp>,
    profile: &Profile,
) -> Option<Cow<'a, Part>> {
    match (Window::of(channel, last_heard, profile), &part.late_permit) {
        (Window::Unlimited | Window::Open(_), None) => Some(Cow::Borrowed(part)),
        (Window::Unlimited | Window::Open(_), Some(_)) => {
            Some(Cow::Owned(Part { late_permit: None, ..part.clone() }))
        }
        (Window::StaffOnly(_), Some(LatePermit::StaffReply)) => Some(Cow::Borrowed(part)),
        (_, Some(LatePermit::Template { .. })) if sends_templates(channel, profile) => {
            Some(Cow::Borrowed(part))
        }
        _ => None,
    }
}

fn time_left(length: SignedDuration, last_heard: Option<Timestamp>) -> Option<SignedDuration> {
    Some(length - Timestamp::now().duration_since(last_heard?)).filter(SignedDuration::is_positive)
}
