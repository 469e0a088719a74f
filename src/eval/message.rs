//! What a case's customer can send.

use anyhow::Context;
use serde::Deserialize;

use crate::{
    domain::{CustomerId, Dong},
    payments::memo,
    sandbox::{Bubble, Customers, Text, Transfer, photo::SamplePhoto},
    store::BookIndex,
};

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Message {
    Text(Text),
    Photo {
        photo: SamplePhoto,
        text: Text,
    },
    /// Replies to the bot's answer to this turn, counted from 1.
    Quote {
        quotes: usize,
        text: Text,
    },
    /// A latitude and a longitude.
    Pin {
        pin: [f64; 2],
    },
    /// A comment under a post with this text.
    Comment {
        post: Text,
        comment: Text,
    },
    /// A bank transfer for the chat's latest order.
    Transfer {
        pays: Dong,
    },
}

impl Message {
    /// `replies` has the last message that the bot had sent after each earlier turn.
    pub async fn send(
        &self,
        customers: &Customers,
        customer: &CustomerId,
        replies: &[Option<Bubble>],
    ) -> anyhow::Result<()> {
        match self {
            Self::Text(text) => customers.say(customer, text).await,
            Self::Photo { photo, text } => customers.show(customer, *photo, text).await,
            Self::Quote { quotes, text } => {
                let quoted =
                    replies[quotes - 1].as_ref().context("the bot sent nothing to quote")?;
                customers.quote(customer, quoted, text).await
            }
            Self::Pin { pin } => customers.pin(customer, *pin).await,
            Self::Comment { post, comment } => customers.comment(customer, post, comment).await,
            Self::Transfer { pays } => {
                let latest = customers.store.book(BookIndex::Chat(customer), None, None, 1).await?;
                // Without an order it names none, and the case's checks say what is missing.
                let memo = latest.iter().map(|order| memo::for_order(&order.number)).collect();
                let id = fastrand::u32(1..).into();
                customers.pay(&Transfer { id, amount: *pays, memo }).await
            }
        }
    }
}
