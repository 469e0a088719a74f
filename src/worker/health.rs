//! Trying again the parts that have failed, so that a fault ends even while no customer writes.

use std::time::Duration;

use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use strum::VariantArray;
use tokio::time::sleep;

use super::Worker;
use crate::{
    domain::{Channel, Fault},
    handover::Attempt,
    store::{FaultReport, Sink, StoreError},
};

pub(super) const HEALTH_POLL: Duration = Duration::from_secs(5);
/// From a fault's last failure to its next check.
const RECHECK_AFTER: SignedDuration = SignedDuration::from_mins(1);
/// From a failure that nothing has followed, as in a quiet shop, to the check that settles it.
const DOUBT_TIMEOUT: Duration = Duration::from_secs(30);

/// What came of checking a part.
pub enum Checked {
    Working,
    Failing,
    /// Only a send shows that a quota or restriction has ended, and the waiting replies are such sends.
    RepliesWait,
}

impl Worker {
    /// Runs until the worker stops.
    pub(super) async fn recheck_faults(&self) {
        // The owner may have restarted the bot to mend a setting.
        let started = Timestamp::now();
        let is_due = |fault, report: FaultReport| match fault {
            // These cannot be tried, and no event says that they are over, so they lapse.
            Fault::Signature => {
                report.last < started || report.age() > SignedDuration::from_hours(1)
            }
            Fault::PageWarning => report.age() > SignedDuration::from_hours(7 * 24),
            Fault::PageBlocked => false,
            _ => report.last < started || report.age() > RECHECK_AFTER,
        };
        // A loop each, since one check can take half a minute.
        join_all(Fault::VARIANTS.iter().map(async |&fault| {
            loop {
                sleep(HEALTH_POLL).await;
                let is_due = self.faults.take_doubt(fault, DOUBT_TIMEOUT)
                    || self.faults.get(fault).is_some_and(|report| is_due(fault, report));
                if is_due && let Err(error) = self.check(fault).await {
                    tracing::warn!(%fault, "cannot check again: {error}");
                }
            }
        }))
        .await;
    }

    /// Really tries the part, without writing to any customer, and notes what came of it.
    pub(super) async fn check(&self, fault: Fault) -> Result<Checked, StoreError> {
        let problem = match fault {
            Fault::Messenger => return self.check_channel(Channel::Messenger).await,
            Fault::ZaloOa => return self.check_channel(Channel::ZaloOa).await,
            Fault::ZaloBot => return self.check_channel(Channel::ZaloBot).await,
            // The probe holds no customer's words for the API's message to quote.
            Fault::Model => {
                self.agent.probe(&self.shop.load_full()).await.err().map(|error| error.in_full())
            }
            Fault::Orders => self.orders.recheck().await,
            Fault::AlertChat => self.alerter.send_test(Sink::Chat).await.err(),
            Fault::AlertUrl => self.alerter.send_test(Sink::Url).await.err(),
            Fault::Signature | Fault::PageWarning | Fault::PageBlocked => None,
            // These are watched all the time.
            Fault::Storage
            | Fault::Disk
            | Fault::Memory
            | Fault::Pictures
            | Fault::ShopFile
            | Fault::Budget => {
                return Ok(self.faults.get(fault).map_or(Checked::Working, |_| Checked::Failing));
            }
        };
        Ok(self.note_check(fault, problem).await)
    }

    async fn check_channel(&self, channel: Channel) -> Result<Checked, StoreError> {
        if !self.channels.enabled().contains(&channel) {
            return Ok(self.note_check(channel.into(), None).await);
        }
        if self.store.has_work_on(channel).await? {
            return Ok(Checked::RepliesWait);
        }
        let problem = self.channels.probe(channel).await.err().map(|error| error.cause);
        Ok(self.note_check(channel.into(), problem).await)
    }

    async fn note_check(&self, fault: Fault, problem: Option<String>) -> Checked {
        self.faults.note(fault, Attempt::finding(problem.as_deref())).await;
        problem.map_or(Checked::Working, |_| Checked::Failing)
    }
}
