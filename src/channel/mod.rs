//! The chat platforms, a folder each. Their wire formats, signatures and error codes stay in here.

mod error;
mod exchange;
mod incoming;
mod markdown;
pub mod messenger;
mod meta;
mod pictures;
mod split;
mod wire;
pub mod zalo_bot;
pub mod zalo_oa;

use jiff::{SignedDuration, Timestamp};

pub use error::{Failure, SendError};
pub use incoming::Rejection;
pub use markdown::plain_text;
pub use pictures::{picture_problem, within_limits};
pub use split::split;

use crate::{
    config::ChannelSettings,
    domain::{Channel, CustomerId, Part, PartId},
    store::Store,
};
use messenger::Messenger;
use zalo_bot::ZaloBot;
use zalo_oa::ZaloOa;

/// A webhook's body over this size is rare. It is read off the main thread, and only if it is signed.
pub const LARGE_BODY_BYTES: usize = 64 << 10;

/// The sending side of every channel that is set up.
pub struct Channels {
    messenger: Option<Messenger>,
    zalo_oa: Option<ZaloOa>,
    zalo_bot: Option<ZaloBot>,
}

/// A message that the platform took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    pub message_id: Option<String>,
}

impl Channels {
    pub fn new(settings: &ChannelSettings, http: reqwest::Client, store: Store) -> Self {
        let ChannelSettings { messenger, zalo_oa, zalo_bot, .. } = settings.clone();
        Self {
            messenger: messenger.map(|settings| Messenger::new(settings, http.clone())),
            zalo_oa: zalo_oa.map(|settings| ZaloOa::new(settings, http.clone(), store)),
            zalo_bot: zalo_bot.map(|settings| ZaloBot::new(settings, http)),
        }
    }

    pub fn enabled(&self) -> Vec<Channel> {
        [
            self.messenger.as_ref().map(|_| Channel::Messenger),
            self.zalo_oa.as_ref().map(|_| Channel::ZaloOa),
            self.zalo_bot.as_ref().map(|_| Channel::ZaloBot),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Gets ready to reply: shows typing or, on Zalo OA, makes sure of an access token.
    /// It sends no message, so it also tells safely whether a dead token has been mended.
    pub async fn prepare(&self, customer: &CustomerId) -> Result<(), SendError> {
        let to = customer.platform_id();
        match customer.channel() {
            Channel::Messenger => set_up(&self.messenger)?.show_typing(to).await,
            Channel::ZaloOa => set_up(&self.zalo_oa)?.ensure_token().await,
            Channel::ZaloBot => set_up(&self.zalo_bot)?.show_typing(to).await,
        }
    }

    /// One attempt. Whether and when to try again is the caller's choice, by [`Failure`].
    pub async fn send(
        &self,
        customer: &CustomerId,
        id: &PartId,
        part: &Part,
    ) -> Result<Sent, SendError> {
        let to = customer.platform_id();
        match customer.channel() {
            Channel::Messenger => set_up(&self.messenger)?.send(to, id, part).await,
            Channel::ZaloOa => set_up(&self.zalo_oa)?.send(to, part).await,
            Channel::ZaloBot => set_up(&self.zalo_bot)?.send(to, part).await,
        }
    }

    /// A message to staff, outside any conversation.
    pub async fn send_to_bot_chat(
        &self,
        chat: &CustomerId,
        part: &Part,
    ) -> Result<Sent, SendError> {
        set_up(&self.zalo_bot)?.send(chat.platform_id(), part).await
    }

    /// The customer's name, if the platform gives it. Zalo Bot's comes with each message.
    pub async fn name_of(&self, customer: &CustomerId) -> Option<String> {
        let name = match customer.channel() {
            Channel::Messenger => self.messenger.as_ref()?.name_of(customer.platform_id()).await,
            Channel::ZaloOa => self.zalo_oa.as_ref()?.name_of(customer.platform_id()).await,
            Channel::ZaloBot => None,
        };
        name.filter(|name| !name.trim().is_empty())
    }

    /// Keeps the connection to a platform from lapsing. To be called at start and every hour.
    pub async fn upkeep(&self, channel: Channel) -> Result<(), SendError> {
        match channel {
            Channel::Messenger => set_up(&self.messenger)?.restore_subscription().await,
            Channel::ZaloOa => set_up(&self.zalo_oa)?.renew_token_early().await,
            Channel::ZaloBot => Ok(()),
        }
    }

    /// Whether the platform answers and accepts the token. It messages no customer.
    pub async fn probe(&self, channel: Channel) -> Result<(), SendError> {
        match channel {
            Channel::Messenger => set_up(&self.messenger)?.check_token().await.map(drop),
            Channel::ZaloOa => set_up(&self.zalo_oa)?.check_token().await,
            Channel::ZaloBot => set_up(&self.zalo_bot)?.check_token().await,
        }
    }

    /// What works and what does not, in words for the owner. It messages no customer.
    pub async fn examine(&self, channel: Channel) -> Vec<Result<String, SendError>> {
        match (channel, &self.messenger, &self.zalo_bot) {
            (Channel::Messenger, Some(page), _) => {
                vec![page.examine_token().await, page.examine_subscription().await]
            }
            (Channel::ZaloBot, _, Some(bot)) => vec![bot.examine().await],
            _ => {
                vec![self.probe(channel).await.map(|()| "the stored token is accepted".to_owned())]
            }
        }
    }

    pub fn zalo_connector(&self) -> Option<&zalo_oa::Connector> {
        self.zalo_oa.as_ref().map(|zalo_oa| &zalo_oa.connector)
    }

    /// Waits for a Zalo token refresh that is under way. Exiting during one loses the new pair.
    pub async fn settle(&self) {
        if let Some(zalo_oa) = &self.zalo_oa {
            zalo_oa.settle().await;
        }
    }
}

/// Whether the platform still lets the shop write to a customer.
#[derive(PartialEq)]
pub enum Window {
    Unlimited,
    /// For this long yet.
    Open(SignedDuration),
    Closed,
}

impl Window {
    pub fn of(channel: Channel, last_heard: Option<Timestamp>) -> Self {
        let Some(length) = reply_window(channel) else { return Self::Unlimited };
        let left = last_heard.map(|heard| length - Timestamp::now().duration_since(heard));
        left.filter(SignedDuration::is_positive).map_or(Self::Closed, Self::Open)
    }
}

/// How long after the customer's last message a reply is allowed and free.
pub fn reply_window(channel: Channel) -> Option<SignedDuration> {
    match channel {
        Channel::Messenger => Some(SignedDuration::from_hours(24)),
        Channel::ZaloOa => Some(SignedDuration::from_hours(48)),
        Channel::ZaloBot => None,
    }
}

/// Whether the echo of a send names its part.
pub fn echoes_part_id(channel: Channel) -> bool {
    channel == Channel::Messenger
}

pub fn is_in_window(channel: Channel, last_heard: Option<Timestamp>) -> bool {
    Window::of(channel, last_heard) != Window::Closed
}

fn set_up<T>(adapter: &Option<T>) -> Result<&T, SendError> {
    adapter.as_ref().ok_or_else(|| Failure::Credentials.because("this channel is not set up"))
}
