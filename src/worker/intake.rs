//! Where verified webhook events enter.

use std::{net::IpAddr, sync::Arc};

use super::Worker;
use crate::{
    domain::{Channel, CustomerId, EchoAuthor, Fault, Inbound, InboundKind},
    store::StoreError,
};

/// In characters: the most that Messenger lets a person send. Anything past it is not kept.
const LONGEST_STORED: usize = 20_000;

#[derive(Clone)]
pub struct Intake(pub(super) Arc<Worker>);

impl Intake {
    /// Once this returns `Ok`, the events survive any crash.
    pub async fn accept(&self, mut events: Vec<Inbound>) -> Result<(), StoreError> {
        let worker = &self.0;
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
        })?;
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
        self.0.store.check_writable().await.is_ok()
    }

    fn tidy(&self, event: &mut Inbound) {
        let content = match &mut event.kind {
            InboundKind::Activity(_) => return,
            InboundKind::Message(content) | InboundKind::Standby(content) => content,
            InboundKind::Echo { author, content } => {
                if let EchoAuthor::Inbox { app } = author
                    && (app.is_some() && *app == self.0.own_app
                        || self.0.shop.load().is_automatic(app.as_deref(), &content.text))
                {
                    *author = EchoAuthor::Automatic;
                }
                content
            }
        };
        if let Some((end, _)) = content.text.char_indices().nth(LONGEST_STORED) {
            content.text.replace_range(end.., "…");
        }
    }
}
