//! Where verified comments enter, and what is decided about each at once.

use std::time::Duration;

use tokio::task::yield_now;

use crate::{
    config::Profile,
    domain::{Comment, CommentEvent, Hiding, Inbound, LeftBecause, Substance, phones_in},
    store::{CommentPlan, ReplyPlan, StoreError},
    worker::Worker,
};

/// A comment that the bot has not reached by then is better off with staff.
const MAX_WAIT: Duration = Duration::from_secs(3600);
/// A broadcast's comment takes a reply only while the broadcast lasts.
const MAX_WAIT_IF_FLEETING: Duration = Duration::from_secs(600);

impl Worker {
    /// Once this returns `Ok`, the comments that need anything survive any crash.
    pub async fn accept_comments(&self, events: Vec<CommentEvent>) -> Result<(), StoreError> {
        let profile = self.shop.profile.load_full();
        if events.is_empty() || !profile.comments.is_on() {
            return Ok(());
        }
        let mut planned = Vec::new();
        for event in events {
            let plan = match &event {
                CommentEvent::Added(comment) | CommentEvent::Edited(comment) => {
                    plan(comment, &profile)
                }
                CommentEvent::Removed(_) => CommentPlan::default(),
            };
            let needs_nothing = plan.reply == ReplyPlan::None && plan.hiding.is_none();
            if !(needs_nothing && matches!(event, CommentEvent::Added(_))) {
                planned.push((event, plan));
            }
            // Reading a long comment takes milliseconds, so chats get a turn between those of a batch.
            yield_now().await;
        }
        let stored = self.shop.store.accept_comments(&planned).await;
        stored.inspect_err(|error| self.note_lost_webhook(error))?;
        self.wake_for_comments();
        Ok(())
    }

    /// Takes the echoes of private replies out of a webhook's events, where they could pass for staff.
    pub async fn take_comment_echoes(&self, events: &mut Vec<Inbound>) -> Result<(), StoreError> {
        let has_comments = |event: &Inbound| {
            let adapter = self.shop.channels.get(event.customer.channel());
            adapter.is_some_and(|adapter| adapter.comments().is_some())
        };
        let taken = self.shop.store.take_comment_echoes(events, has_comments).await;
        taken.inspect_err(|error| self.note_lost_webhook(error))
    }
}

fn plan(comment: &Comment, profile: &Profile) -> CommentPlan {
    let has_phone = phones_in(&comment.text).iter().any(|phone| !profile.phones().contains(phone));
    let hiding = if comment.is_fleeting { Hiding::Failed } else { Hiding::Waiting };
    CommentPlan {
        reply: match comment.substance {
            Substance::Words if profile.comments.reply => ReplyPlan::Answer,
            Substance::Picture if profile.comments.reply => ReplyPlan::Leave(LeftBecause::Picture),
            _ => ReplyPlan::None,
        },
        has_phone,
        hiding: (has_phone && profile.comments.hide_phones).then_some(hiding),
        max_wait: if comment.is_fleeting { MAX_WAIT_IF_FLEETING } else { MAX_WAIT },
    }
}
