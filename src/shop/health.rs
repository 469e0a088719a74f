//! Trying again the parts that have failed, so that a fault ends even while no customer writes.

use std::{mem::take, time::Duration};

use futures_util::future::join_all;
use jiff::SignedDuration;
use strum::VariantArray;
use tokio::time::sleep;

use super::Shop;
use crate::{
    alerts::Attempt,
    domain::{Channel, Fault, FaultReport, Reason},
    model::Place,
    store::{COMMENTS_STOP, Replicas, StoreError},
};

pub(super) const HEALTH_POLL: Duration = Duration::from_secs(5);
/// The wait from a fault's last failure to its next check is as long as the fault has lasted, within these bounds.
const MIN_RECHECK_WAIT: SignedDuration = SignedDuration::from_mins(1);
const MAX_RECHECK_WAIT: SignedDuration = SignedDuration::from_mins(10);
/// A part is checked this long after a failure if nothing has used it since, as in a quiet shop.
const DOUBT_TIMEOUT: Duration = Duration::from_secs(30);

/// What came of checking a part.
pub enum Checked {
    Working,
    Failing,
    /// The waiting replies are a better check than any other.
    RepliesWait,
    /// The check passed, but it does not exercise what went wrong, such as a quota.
    Inconclusive,
}

impl Shop {
    /// Checks each standing fault again when that is due. Never returns.
    pub(super) async fn recheck_faults(&self) {
        // A loop each, since one check can take half a minute.
        join_all(Fault::VARIANTS.iter().map(async |&fault| {
            // The owner may have restarted the bot to mend a setting.
            let mut is_inherited = self.faults.get(fault).is_some();
            loop {
                sleep(HEALTH_POLL).await;
                if let Err(error) = self.check_if_due(fault, take(&mut is_inherited)).await {
                    tracing::warn!(%fault, "cannot check again: {error}");
                }
            }
        }))
        .await;
    }

    /// Checks a part at once, for staff who have mended something.
    pub async fn check_again(&self, fault: Fault) -> Result<Checked, StoreError> {
        if !self.faults.load().await?.contains_key(&fault) {
            return Ok(Checked::Working);
        }
        if fault == Fault::Comments {
            self.store.resume_comments().await?;
        }
        self.check(fault).await
    }

    async fn check_if_due(&self, fault: Fault, is_inherited: bool) -> Result<(), StoreError> {
        let is_due = self.faults.take_doubt(fault, DOUBT_TIMEOUT)
            || self.faults.get(fault).is_some_and(|report| is_due(fault, &report, is_inherited));
        if !is_due {
            return Ok(());
        }
        // The alerts that wait are being tried again, and a test line may pass where they do not.
        if self.alerter.has_queued(fault).await? {
            return Ok(());
        }
        self.check(fault).await.map(drop)
    }

    /// Whether no process renews this warning any more.
    fn is_abandoned(&self, fault: Fault) -> bool {
        self.faults.get(fault).is_some_and(|report| report.age() > MIN_RECHECK_WAIT)
    }

    /// Really tries the part, without writing to any customer, and notes what came of it.
    async fn check(&self, fault: Fault) -> Result<Checked, StoreError> {
        let problem = match fault {
            Fault::Channel(channel) => return self.check_channel(channel).await,
            Fault::Model => self.probe_model(Place::First).await,
            Fault::FallbackModel => self.probe_model(Place::Fallback).await,
            Fault::Transcription => match &self.transcriber {
                Some(transcriber) => transcriber.probe().await.err().map(|error| error.reason),
                None => None,
            },
            Fault::Orders => self.orders.recheck().await,
            Fault::AlertChat | Fault::AlertPush | Fault::AlertTelegram | Fault::AlertUrl => {
                self.alerter.check(fault).await
            }
            Fault::Signature | Fault::PageWarning | Fault::PageBlocked => None,
            // Only a real comment can try these.
            Fault::Comments if self.store.are_comments_stopped().await? => {
                return Ok(Checked::Failing);
            }
            Fault::Comments | Fault::CommentModeration => None,
            Fault::Replica => match self.store.check_replicas().await? {
                Replicas::Missing(cause) if self.store.has_sentinels() => Some(cause),
                // Staff say that they were removed on purpose.
                _ => None,
            },
            Fault::Disk | Fault::Memory if self.is_abandoned(fault) => None,
            // These are watched all the time.
            Fault::Storage
            | Fault::Disk
            | Fault::Memory
            | Fault::Backup
            | Fault::Pictures
            | Fault::Products
            | Fault::ShopFile
            | Fault::Budget => {
                return Ok(self.faults.get(fault).map_or(Checked::Working, |_| Checked::Failing));
            }
        };
        Ok(self.note_check(fault, problem).await)
    }

    async fn check_channel(&self, channel: Channel) -> Result<Checked, StoreError> {
        let Some(adapter) = self.channels.get(channel) else {
            return Ok(self.note_check(channel.into(), None).await);
        };
        if self.store.has_unsent_replies(channel).await? {
            return Ok(Checked::RepliesWait);
        }
        let problem = adapter.check().await.err().map(|error| error.cause);
        Ok(self.note_check(channel.into(), problem).await)
    }

    async fn note_check(&self, fault: Fault, problem: Option<Reason>) -> Checked {
        if let Some(cause) = problem {
            self.faults.raise(fault, &cause).await;
            return Checked::Failing;
        }
        self.faults.note(fault, Attempt::Checked).await;
        self.faults.get(fault).map_or(Checked::Working, |_| Checked::Inconclusive)
    }
}

fn is_due(fault: Fault, report: &FaultReport, is_inherited: bool) -> bool {
    let lasted = report.last_failure().duration_since(report.since);
    match fault {
        // These cannot be tried, and no event says that they are over, so they lapse.
        Fault::Signature => is_inherited || report.age() > SignedDuration::from_hours(1),
        Fault::PageWarning => report.age() > SignedDuration::from_hours(7 * 24),
        Fault::Comments | Fault::CommentModeration => report.age().unsigned_abs() > COMMENTS_STOP,
        Fault::PageBlocked | Fault::Replica => false,
        _ if report.needs_real_use => false,
        _ => is_inherited || report.age() > lasted.clamp(MIN_RECHECK_WAIT, MAX_RECHECK_WAIT),
    }
}
