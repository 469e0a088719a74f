//! Sending one part from the outbox.

use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::Worker;
use crate::{
    alerts::{Attempt, Cause},
    channel::{self, Echo, Failure, SendError},
    domain::{CustomerId, Reason},
    http::backoff,
    store::{Lease, Next, SendOutcome, Sending, StoreError, UnmarkedMessage},
};

const MAX_WAIT: Duration = Duration::from_secs(60);
/// Short, so that customers hear soon after the owner has mended a token.
const MAX_WAIT_FOR_OWNER: Duration = Duration::from_secs(15);
const WAIT_FOR_SETUP: Duration = Duration::from_secs(1);

impl Worker {
    /// Redis handed the part out after the moment `handed_after`.
    pub(super) async fn deliver(
        &self,
        lease: &Lease,
        sending: Sending,
        handed_after: Instant,
    ) -> Result<Next, StoreError> {
        let instead = match self.check_before_send(lease, &sending, handed_after).await {
            // Recording this waits for Redis, which then hands the part out again if it still has it.
            Err(error) if error.is_passing() => Some(SendOutcome::Unsent),
            checked => checked?,
        };
        let is_echoed = channel::rules(lease.customer.channel()).echo == Echo::ByPartId;
        let receipt = is_echoed.then(|| self.receipts.expect(&sending.id));
        let outcome = match instead {
            Some(outcome) => outcome,
            None => self.send(&lease.customer, &sending).await,
        };
        let is_delivered = matches!(outcome, SendOutcome::Delivered { .. });
        let receipt = receipt.filter(|_| is_delivered);
        if receipt.is_some() && sending.is_last {
            // Nobody waits for this write, and should the process die first, the echo says the same.
            self.shop.store.wait_to_share_a_sync().await;
        }
        let next = self.shop.store.sent(lease, &sending.id, outcome).await?;
        receipt.map(|recorded| recorded.send(()));
        if is_delivered && sending.asked_at.is_some() {
            self.shop.note_answered(lease.customer.channel()).await;
        }
        Ok(next)
    }

    /// Gives an outcome if the part must not be sent now.
    async fn check_before_send(
        &self,
        lease: &Lease,
        sending: &Sending,
        handed_after: Instant,
    ) -> Result<Option<SendOutcome>, StoreError> {
        let is_due = match &sending.part.asks_for {
            Some(asked) => {
                self.shop.payments(&self.shop.profile.load_full()).is_still_due(asked).await?
            }
            None => true,
        };
        // Any part may tell of an order or a payment, which a failover must not undo afterwards.
        self.shop.store.wait_for_replica(handed_after).await?;
        if lease.may_have_lapsed() {
            // Another process may have sent it meanwhile, so Redis is asked for it again.
            self.shop.store.renew(lease).await?;
            return Ok(Some(SendOutcome::Unsent));
        }
        Ok((!is_due).then_some(SendOutcome::NotDue))
    }

    async fn send(&self, customer: &CustomerId, sending: &Sending) -> SendOutcome {
        let used = self.shop.connections();
        let error = match self.attempt(customer, sending).await {
            Ok(outcome) => return outcome,
            Err(error) => error,
        };
        // A refusal is no fault if it came from a token or an account that the owner is replacing.
        if matches!(error.kind, Failure::Credentials | Failure::Final) {
            if self.shop.is_being_connected(customer.channel()).await {
                let wait_ms = WAIT_FOR_SETUP.as_millis() as u64;
                return SendOutcome::Postponed {
                    wait_ms,
                    holds_channel: false,
                    cause: error.cause,
                };
            } else if self.shop.has_newer_connections(&used).await {
                return SendOutcome::Unsent;
            }
        }
        self.after_failure(customer, sending, error).await
    }

    async fn attempt(
        &self,
        customer: &CustomerId,
        sending: &Sending,
    ) -> Result<SendOutcome, SendError> {
        let (channel, profile) = (customer.channel(), self.shop.profile.load_full());
        let part = channel::within_window(&sending.part, channel, sending.last_heard, &profile)
            .ok_or_else(|| Failure::OutsideWindow.because(Reason::WindowClosed))?;
        if sending.stale {
            // Writing it afresh costs a model call, which is wasted while the channel is still down.
            return match self.shop.channels.prepare(customer).await {
                Err(error) if matches!(error.kind, Failure::Credentials | Failure::Wait(_)) => {
                    Err(error)
                }
                _ => Ok(SendOutcome::Stale),
            };
        }
        let public_url = self.shop.settings.public_url.as_deref();
        let part = channel::within_limits(&part, channel, &profile, public_url);
        let sent = self.shop.channels.send(customer, Some(&sending.id), &part).await?;
        if let Some(asked_at) = sending.asked_at {
            let wait = Timestamp::now().duration_since(asked_at).unsigned_abs();
            self.shop.metrics.waited(wait);
            tracing::info!(%channel, wait_ms = wait.as_millis() as u64, "answered");
        }
        self.shop.faults.clear(channel.into()).await;
        let echo = channel::rules(channel).echo;
        let unmarked = (echo == Echo::Unmarked)
            .then(|| UnmarkedMessage { id: sent.message_id.clone(), text: part.text.clone() });
        let echoes_id = echo == Echo::ByMessageId;
        Ok(SendOutcome::Delivered { message_id: sent.message_id, echoes_id, unmarked })
    }

    async fn after_failure(
        &self,
        customer: &CustomerId,
        sending: &Sending,
        error: SendError,
    ) -> SendOutcome {
        let channel = customer.channel();
        if let Some(attempt) = as_attempt(&error, customer) {
            self.shop.faults.note(channel.into(), attempt).await;
        }
        let SendError { kind, cause, .. } = error;
        if kind != Failure::TokenRefreshed {
            self.shop.metrics.failure(kind.into());
        }
        let wait_ms = |longest| backoff(sending.failures, longest).as_millis() as u64;
        match kind {
            Failure::TokenRefreshed => SendOutcome::Unsent,
            Failure::Retry => SendOutcome::Refused { wait_ms: wait_ms(MAX_WAIT), cause },
            Failure::Wait(None) => {
                SendOutcome::Postponed { wait_ms: wait_ms(MAX_WAIT), holds_channel: false, cause }
            }
            Failure::Wait(Some(wait)) => SendOutcome::Postponed {
                wait_ms: wait.as_millis() as u64,
                holds_channel: true,
                cause,
            },
            Failure::Credentials => SendOutcome::Postponed {
                wait_ms: wait_ms(MAX_WAIT_FOR_OWNER),
                holds_channel: false,
                cause,
            },
            Failure::Unknown => SendOutcome::Unknown { cause },
            Failure::OutsideWindow | Failure::Final => {
                tracing::warn!(%channel, "a reply was not delivered: {cause}");
                SendOutcome::Failed { cause }
            }
        }
    }
}

/// What a failed send says about its channel's health.
fn as_attempt<'a>(error: &'a SendError, customer: &'a CustomerId) -> Option<Attempt<'a>> {
    let cause = Cause { reason: &error.cause, needs_real_use: error.is_limit };
    Some(match error.kind {
        Failure::Credentials => Attempt::Broken(cause),
        // No other send is tried during a named wait, so a long one is a fault by itself.
        Failure::Wait(Some(wait)) if wait > MAX_WAIT => Attempt::Broken(cause),
        Failure::Retry | Failure::Wait(_) | Failure::Unknown => Attempt::Failed(cause),
        Failure::Final => Attempt::Refused(customer, &error.cause),
        Failure::TokenRefreshed | Failure::OutsideWindow => return None,
    })
}
