//! Where verified webhook events enter.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::Worker;
use crate::{
    alerts::Attempt,
    domain::{EchoAuthor, Inbound, InboundKind},
    store::StoreError,
};

/// In characters: the most that Messenger lets a person send. Anything past it is not kept.
const MAX_STORED_CHARS: usize = 20_000;
/// A message that is older than this on arrival keeps the time that it was sent.
const LATE_AFTER: SignedDuration = SignedDuration::from_mins(5);

impl Worker {
    /// Once this returns `Ok`, the events survive any crash.
    pub async fn accept(self: &Arc<Self>, mut events: Vec<Inbound>) -> Result<(), StoreError> {
        let shop = &self.shop;
        self.erase_unsent(&mut events).await.inspect_err(|error| self.note_lost_webhook(error))?;
        if events.is_empty() {
            return Ok(());
        }
        if let [Inbound { kind: InboundKind::Echo { author: EchoAuthor::Bot(part), .. }, .. }] =
            &events[..]
            && self.receipts.is_recorded(part).await
        {
            return Ok(());
        }
        events.iter_mut().for_each(|event| self.normalize(event));
        // The script that stores a message also leases it, so the usual answer starts without another round trip.
        let messages =
            || events.iter().filter(|event| matches!(event.kind, InboundKind::Message(_)));
        let permits = self.free_permits(messages().take(1).count());
        let claimed = shop.store.accept(&events, permits.len()).await;
        let claimed = claimed.inspect_err(|error| self.note_lost_webhook(error))?;
        // A full Redis still takes echoes, so only a message proves anything.
        if messages().next().is_some() {
            shop.note_storage(Attempt::Worked);
        }
        messages().for_each(|message| shop.metrics.message(message.customer.channel()));
        if claimed.next_due.is_some_and(|wait| wait.is_zero()) {
            shop.wake_worker();
        }
        self.start_jobs(claimed.jobs, permits);
        Ok(())
    }

    /// Erases the messages that were taken back, and takes the events that say so out of `events`.
    async fn erase_unsent(&self, events: &mut Vec<Inbound>) -> Result<(), StoreError> {
        let names_one =
            |event: &mut Inbound| event.kind == InboundKind::Unsent && event.message_id.is_some();
        for event in Vec::from_iter(events.extract_if(.., names_one)) {
            self.shop.store.unsend(&event.customer, &event.message_id.unwrap_or_default()).await?;
            self.shop.wake_worker();
        }
        Ok(())
    }

    pub(super) fn note_lost_webhook(&self, error: &StoreError) {
        self.shop.metrics.failure("store");
        tracing::error!("a webhook could not be stored: {error}");
        self.shop.note_store_error(error);
    }

    /// Marks the shop's automatic replies and late messages as such, and cuts a text that is too long to store.
    fn normalize(&self, event: &mut Inbound) {
        let content = match &mut event.kind {
            InboundKind::Activity(_) | InboundKind::Referral(_) | InboundKind::Unsent => return,
            InboundKind::Message(content) | InboundKind::Standby(content) => content,
            InboundKind::Echo { author, content } => {
                if let EchoAuthor::Inbox { app } = author
                    && self.shop.profile.load().is_automatic(app.as_deref(), &content.text)
                {
                    *author = EchoAuthor::Automatic;
                }
                content
            }
        };
        content.sent_at =
            Some(event.sent_at).filter(|at| Timestamp::now().duration_since(*at) > LATE_AFTER);
        if let Some((end, _)) = content.text.char_indices().nth(MAX_STORED_CHARS) {
            content.text.replace_range(end.., "…");
        }
    }
}
