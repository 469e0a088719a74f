//! Orders in a Google Sheet, which is polled.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    error::OrdersError,
    from_table::{self, OrderSnapshot},
    remote::{self, LastOutcome},
};
use crate::{
    config::{Env, Profile, SheetConfig},
    domain::Reason,
    systems::{google_sheet::SheetReader, off_thread, settings::poll_interval},
};

pub struct GoogleSheet {
    /// `None` until the first poll ends. An error only while no poll has ever been good.
    rows: watch::Receiver<Option<Result<Arc<OrderSnapshot>, Reason>>>,
    pub last_outcome: Arc<LastOutcome>,
    _polling: AbortOnDropHandle<()>,
}

impl GoogleSheet {
    /// Polls until it is dropped.
    pub fn start(config: &SheetConfig, profile: &Profile, env: &Env) -> Result<Self, Reason> {
        let pause = poll_interval(config.poll_seconds)?;
        let (reader, profile) = (SheetReader::new(config, env)?, Arc::new(profile.clone()));
        let ((publish, rows), last_outcome) =
            (watch::channel(None), Arc::new(LastOutcome::default()));
        let of_polling = last_outcome.clone();
        let polling = tokio::spawn(async move {
            loop {
                let read = poll(&reader, profile.clone()).await.map(Arc::new).map_err(in_sheet);
                of_polling.set(read.clone().map(drop));
                if read.is_ok() || !matches!(*publish.borrow(), Some(Ok(_))) {
                    publish.send_replace(Some(read));
                }
                sleep(pause).await;
            }
        });
        Ok(Self { rows, last_outcome, _polling: AbortOnDropHandle::new(polling) })
    }

    /// The last good rows.
    pub fn snapshot(&self) -> Option<Arc<OrderSnapshot>> {
        self.rows.borrow().clone()?.ok()
    }

    /// The last good rows, once the first poll has ended.
    pub async fn wait_for_rows(&self) -> Result<Arc<OrderSnapshot>, OrdersError> {
        let first =
            self.rows.clone().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        first
            .unwrap_or_else(|| Err(in_sheet(Reason::SheetNotReadYet)))
            .map_err(OrdersError::Unavailable)
    }

    /// As [`Self::wait_for_rows`], with the time limit of a customer's lookup.
    pub async fn wait_for_rows_briefly(&self) -> Result<Arc<OrderSnapshot>, OrdersError> {
        let late = |_| OrdersError::Unavailable(in_sheet(Reason::SheetNotReadYet));
        timeout(remote::LOOKUP_TIMEOUT, self.wait_for_rows()).await.map_err(late)?
    }
}

fn in_sheet(cause: Reason) -> Reason {
    Reason::InSheet { cause: cause.into() }
}

async fn poll(reader: &SheetReader, profile: Arc<Profile>) -> Result<OrderSnapshot, Reason> {
    let asked_at = Timestamp::now();
    let rows = reader.rows().await?;
    off_thread(move || from_table::from_rows(&rows, asked_at, &profile)).await
}
