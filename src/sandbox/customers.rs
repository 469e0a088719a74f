//! Acting as the sandbox's customers: sending messages, paying, and reading the bot's replies.

use std::{net::SocketAddr, sync::Arc};

use super::{
    messenger::{Bubble, Messenger, Text, Thread},
    photo::SamplePhoto,
    sample,
    sepay::{Sepay, Transfer},
};
use crate::{
    domain::{
        Channel, CustomerId,
        audit::{Record, Seq},
    },
    store::Store,
};

/// The customers' side of a sandbox.
#[derive(Clone)]
pub struct Customers {
    pub bot: SocketAddr,
    /// Claude's name for the model. `None` for the scripted one.
    pub claude: Option<String>,
    pub store: Store,
    pub(super) messenger: Arc<Messenger>,
    pub(super) sepay: Arc<Sepay>,
}

pub struct Conversation {
    pub thread: Thread,
    pub records: Vec<Record>,
}

impl Customers {
    /// The customer whose chat the sample's order 1041 carries.
    pub fn known() -> CustomerId {
        Self::with_psid(sample::KNOWN_CUSTOMER)
    }

    pub fn stranger() -> CustomerId {
        Self::with_psid("9009")
    }

    /// Returns once the bot's webhook has taken the message.
    pub async fn say(&self, customer: &CustomerId, text: &Text) -> anyhow::Result<()> {
        self.messenger.deliver(self.bot, customer, text, None).await
    }

    /// Taps a quick reply, which sends its title with its payload.
    pub async fn tap(
        &self,
        customer: &CustomerId,
        title: &Text,
        payload: &str,
    ) -> anyhow::Result<()> {
        self.messenger.deliver(self.bot, customer, title, Some(payload)).await
    }

    /// Sends a photo with a text.
    pub async fn show(
        &self,
        customer: &CustomerId,
        photo: SamplePhoto,
        text: &Text,
    ) -> anyhow::Result<()> {
        self.messenger.deliver_photo(self.bot, customer, photo, text).await
    }

    /// Replies to an earlier message.
    pub async fn quote(
        &self,
        customer: &CustomerId,
        quoted: &Bubble,
        text: &Text,
    ) -> anyhow::Result<()> {
        self.messenger.deliver_quote(self.bot, customer, quoted, text).await
    }

    /// Sends a location, as its latitude and longitude.
    pub async fn pin(&self, customer: &CustomerId, place: [f64; 2]) -> anyhow::Result<()> {
        self.messenger.deliver_pin(self.bot, customer, place).await
    }

    /// Comments under a new post that says `post`.
    pub async fn comment(
        &self,
        customer: &CustomerId,
        post: &Text,
        text: &Text,
    ) -> anyhow::Result<()> {
        self.messenger.deliver_comment(self.bot, customer, post, text).await
    }

    /// Pays into the sample shop's account. Returns once the bot's webhook has taken the transfer.
    pub async fn pay(&self, transfer: &Transfer) -> anyhow::Result<()> {
        self.sepay.report(self.bot, transfer).await
    }

    /// The chat as the customer sees it.
    pub fn thread(&self, customer: &CustomerId) -> Thread {
        self.messenger.thread(customer)
    }

    /// Whether the bot has dealt with every message, with a reply or without.
    pub async fn is_idle(&self) -> anyhow::Result<bool> {
        Ok(self.store.backlog().await?.unfinished == 0)
    }

    /// The whole thread, and the audit log from `from` on. A delivery in the log is in the thread too.
    pub async fn conversation(
        &self,
        customer: &CustomerId,
        from: Seq,
    ) -> anyhow::Result<Conversation> {
        let records = self.store.conversation_log(customer, from).await?;
        Ok(Conversation { thread: self.thread(customer), records })
    }

    pub fn with_psid(psid: &'static str) -> CustomerId {
        CustomerId::new(Channel::Messenger, psid).expect("the id is all digits")
    }
}
