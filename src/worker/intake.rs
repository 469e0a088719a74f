//! Where verified webhook events enter.

use std::{net::IpAddr, sync::Arc};

use super::{Checked, Worker};
use crate::{
    alerts::Attempt,
    channel::messenger::PolicyNotice,
    domain::{Channel, CustomerId, EchoAuthor, Fault, Inbound, InboundKind},
    store::{Disk, FaultChange, StoreError},
};

/// In characters: the most that Messenger lets a person send. Anything past it is not kept.
const MAX_STORED_CHARS: usize = 20_000;

#[derive(Clone)]
pub struct Intake(pub(super) Arc<Worker>);

impl Intake {
    /// Once this returns `Ok`, the events survive any crash.
    pub async fn accept(&self, mut events: Vec<Inbound>) -> Result<(), StoreError> {
        let worker = &self.0;
        if events.is_empty() {
            return Ok(());
        }
        if let [Inbound { kind: InboundKind::Echo { author: EchoAuthor::Bot(part), .. }, .. }] =
            &events[..]
            && worker.receipts.is_recorded(part).await
        {
            return Ok(());
        }
        events.iter_mut().for_each(|event| self.tidy(event));
        // The script that stores a message also leases it, so the usual answer starts without another round trip.
        let messages =
            || events.iter().filter(|event| matches!(event.kind, InboundKind::Message(_)));
        let permits = worker.free_permits(messages().take(1).count());
        let claimed = worker.store.accept(&events, permits.len()).await;
        let claimed = claimed.inspect_err(|error| {
            worker.metrics.failure("store");
            tracing::error!("a webhook could not be stored: {error}");
            worker.note_store_error(error);
        })?;
        // A full Redis still takes echoes, so only a message proves anything.
        if messages().next().is_some() {
            worker.note_storage(Attempt::Worked);
        }
        messages().for_each(|message| worker.metrics.message(message.customer.channel()));
        if claimed.next_due.is_some_and(|wait| wait.is_zero()) {
            worker.wake.notify_one();
        }
        worker.start_jobs(claimed.jobs, permits);
        Ok(())
    }

    pub async fn withdraw(
        &self,
        customer: Option<CustomerId>,
        alias: Option<String>,
    ) -> Result<(), StoreError> {
        let erased = self
            .0
            .store
            .erase(customer.as_ref(), alias.as_deref(), "the customer, through Zalo")
            .await;
        erased
            .map(drop)
            .inspect_err(|error| tracing::error!("a withdrawal could not be carried out: {error}"))
    }

    /// Once this returns `Ok`, the notice survives any crash.
    pub async fn note_policy(&self, notice: PolicyNotice) -> Result<(), StoreError> {
        let began = |what, reason| FaultChange::Began {
            cause: format!("Meta {what}: {reason}"),
            needs_real_use: false,
        };
        let (fault, change) = match notice {
            PolicyNotice::Warning { reason } => {
                (Fault::PageWarning, began("warned the Page", reason))
            }
            PolicyNotice::Block { reason } => {
                (Fault::PageBlocked, began("blocked the Page", reason))
            }
            PolicyNotice::Unblock => (Fault::PageBlocked, FaultChange::Ended),
        };
        let stored = self.0.faults.store_change(fault, &change).await;
        stored.inspect_err(|error| {
            tracing::error!("Meta's policy notice could not be stored: {error}")
        })
    }

    /// For a well-formed event with a bad signature: an attack, or more likely a wrong secret.
    pub fn forged(&self, channel: Channel, from: IpAddr) {
        self.0.metrics.failure("signature");
        let worker = self.0.clone();
        tokio::spawn(async move {
            let cause = format!(
                "{channel} events arrive from {from} with a bad signature and are dropped; check its secret"
            );
            worker.faults.raise(Fault::Signature, &cause).await;
        });
    }

    /// For work that staff have just made due.
    pub fn wake(&self) {
        self.0.wake.notify_one();
    }

    pub async fn is_ready(&self) -> bool {
        self.0.can_store(self.0.storage.take_test_write()).await
    }

    /// For staff who have mended something.
    pub async fn check_again(&self, fault: Fault) -> Result<Checked, StoreError> {
        if !self.0.faults.load().await?.contains_key(&fault) {
            return Ok(Checked::Working);
        }
        self.0.check(fault).await
    }

    /// The disk of Redis's files, if it is this machine's.
    pub fn disk(&self) -> Option<Disk> {
        self.0.storage.disk()
    }

    fn tidy(&self, event: &mut Inbound) {
        let content = match &mut event.kind {
            InboundKind::Activity(_) => return,
            InboundKind::Message(content) | InboundKind::Standby(content) => content,
            InboundKind::Echo { author, content } => {
                if let EchoAuthor::Inbox { app } = author
                    && (app.is_some() && *app == self.0.own_app
                        || self.0.profile.load().is_automatic(app.as_deref(), &content.text))
                {
                    *author = EchoAuthor::Automatic;
                }
                content
            }
        };
        if let Some((end, _)) = content.text.char_indices().nth(MAX_STORED_CHARS) {
            content.text.replace_range(end.., "…");
        }
    }
}
