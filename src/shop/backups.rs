//! Backing up the private Redis each night.

use std::{io, time::Duration};

use jiff::{SignedDuration, Timestamp, ToSpan, tz::TimeZone};
use tokio::{task::spawn_blocking, time::sleep};
use tokio_util::sync::CancellationToken;

use super::Shop;
use crate::{
    domain::{Fault, Reason},
    store::{BackupError, NightlyBackups},
};

/// On the shop's clock.
const HOUR_OF_BACKUP: i8 = 3;
const POLL: Duration = Duration::from_secs(5);
const RETRY_AFTER: SignedDuration = SignedDuration::from_mins(30);

impl Shop {
    /// `None` unless the Redis is the private one.
    pub fn nightly_backups(&self) -> Option<NightlyBackups> {
        NightlyBackups::of(&self.settings.store)
    }

    pub(super) async fn back_up_nightly(&self) {
        let Some(backups) = self.nightly_backups() else {
            // It may have come with the data from a private Redis.
            return self.faults.clear(Fault::Backup).await;
        };
        let mut failed_at: Option<Timestamp> = None;
        loop {
            // Old ones go on time even while no new one can be made.
            let folder = backups.clone();
            let last =
                on_blocking_thread(move || folder.delete_outdated().map(|()| folder.last())).await;
            let since_failure = failed_at.map(|at| Timestamp::now().duration_since(at).abs());
            if since_failure.is_none_or(|time| time >= RETRY_AFTER) {
                let outcome = match last {
                    Ok(last) => self.back_up_if_due(&backups, last).await,
                    Err(error) => Err(error.into()),
                };
                failed_at = outcome.is_err().then(Timestamp::now);
                if let Err(error) = outcome {
                    self.faults.raise(Fault::Backup, &reason(&error, &backups)).await;
                }
            }
            sleep(POLL).await;
        }
    }

    async fn back_up_if_due(
        &self,
        backups: &NightlyBackups,
        last: Option<Timestamp>,
    ) -> Result<(), BackupError> {
        let night = last_night(&self.profile.load().time_zone);
        if last.is_none_or(|last| last < night) {
            match self.store.was_used_before(night).await {
                Ok(true) => self.make_backup(backups.clone()).await?,
                // A new shop waits for its first night.
                Ok(false) => {}
                // A Redis that is away has a fault of its own.
                Err(_) => return Ok(()),
            }
        }
        self.faults.clear(Fault::Backup).await;
        Ok(())
    }

    /// Makes a backup on a thread and a connection of its own. Dropping the future stops it.
    async fn make_backup(&self, backups: NightlyBackups) -> Result<(), BackupError> {
        let (store, stop) = (self.store.detached()?, CancellationToken::new());
        let _guard = stop.clone().drop_guard();
        let made = on_blocking_thread(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            Ok(runtime.block_on(stop.run_until_cancelled(backups.make(&store))))
        });
        made.await?.unwrap_or(Err(BackupError::Interrupted))?;
        tracing::info!("the nightly backup is made");
        Ok(())
    }
}

async fn on_blocking_thread<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    spawn_blocking(work).await?
}

/// When a backup last fell due.
fn last_night(zone: &TimeZone) -> Timestamp {
    let now = Timestamp::now();
    let days = zone.to_datetime(now).date().series(-1.days()).take(2);
    let nights = days.filter_map(|day| zone.to_timestamp(day.at(HOUR_OF_BACKUP, 0, 0, 0)).ok());
    nights.filter(|&night| night <= now).max().unwrap_or(Timestamp::MIN)
}

fn reason(error: &BackupError, backups: &NightlyBackups) -> Reason {
    match error {
        BackupError::Store(error) => error.reason(),
        BackupError::File(error) if error.kind() == io::ErrorKind::StorageFull => {
            Reason::NoRoomForBackup { reserve_mib: backups.reserve() >> 20 }
        }
        error => Reason::BackupFailed { error: error.to_string() },
    }
}
