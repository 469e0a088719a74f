//! Claims conversations that are due and takes each through its steps: fetch media, answer, commit, deliver.

mod answer;
mod cases;
mod comments;
mod deliver;
mod fetch;
mod intake;
mod memory;
mod photos;
mod receipts;
mod reply;
mod settle;
mod transcript;
mod trial;

use std::{future::pending, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use futures_util::FutureExt;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, Interval, MissedTickBehavior, interval_at, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

pub use self::trial::{MAX_TRIAL_MESSAGES, TrialRefusal, is_answering};
use crate::{
    domain::StaffSettings,
    shop::Shop,
    store::{Job, LEASE, Lease, Step, StoreError},
};

/// How often other processes' overflow and lapsed leases are looked for. Local work never waits for this.
const SWEEP: Duration = Duration::from_secs(1);
const MAX_CLAIMED_AT_ONCE: usize = 64;
const STOP_DEADLINE: Duration = Duration::from_secs(20);

pub struct Worker {
    pub shop: Arc<Shop>,
    /// A copy, read again when a turn comes with another version.
    staff_settings: ArcSwap<StaffSettings>,
    /// One for each conversation under way. The rest of a backlog stays in Redis.
    permits: Arc<Semaphore>,
    jobs: TaskTracker,
    stopping: CancellationToken,
    receipts: receipts::Receipts,
    comment_wakeups: comments::Wakeups,
}

impl Worker {
    /// The worker, and the future that does its work. Spawn that on the thread that takes the webhooks.
    pub fn new(shop: Arc<Shop>) -> (Arc<Self>, impl Future<Output = ()> + use<>) {
        let worker = Arc::new(Self {
            permits: Arc::new(Semaphore::new(shop.settings.max_concurrent_answers)),
            shop,
            staff_settings: ArcSwap::default(),
            jobs: TaskTracker::new(),
            stopping: CancellationToken::new(),
            receipts: Default::default(),
            comment_wakeups: Default::default(),
        });
        let running = worker.clone();
        let work = async move {
            tokio::join!(running.dispatch(), running.dispatch_comments());
        };
        (worker.clone(), worker.jobs.track_future(work))
    }

    /// Stops claiming and finishes the answers under way. What misses the deadline is taken up after its lease.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.permits.close();
        self.jobs.close();
        let finished = self.jobs.wait().then(|()| self.shop.channels.settle());
        if timeout(STOP_DEADLINE, finished).await.is_err() {
            tracing::warn!(unfinished = self.jobs.len(), "stopping with answers under way");
        }
    }

    async fn dispatch(self: &Arc<Self>) {
        let mut redis_is_away = false;
        while let Ok(first) = self.permits.clone().acquire_owned().await {
            let mut permits = self.free_permits(MAX_CLAIMED_AT_ONCE - 1);
            permits.push(first);
            let claimed = self.shop.store.claim(permits.len()).await;
            match (&claimed, std::mem::replace(&mut redis_is_away, claimed.is_err())) {
                (Err(error), false) => tracing::error!("cannot fetch work: {error}"),
                (Ok(_), true) => tracing::info!("Redis is back"),
                _ => {}
            }
            let (jobs, next_due) =
                claimed.map(|claimed| (claimed.jobs, claimed.next_due)).unwrap_or_default();
            self.start_jobs(jobs, permits);
            let wait = next_due.unwrap_or(SWEEP).min(SWEEP);
            if !wait.is_zero() {
                // A wake-up during the claim is kept by `Notify`, so none is missed.
                self.stopping
                    .run_until_cancelled(timeout(wait, self.shop.work_is_due.notified()))
                    .await;
            }
        }
    }

    fn free_permits(&self, most: usize) -> Vec<OwnedSemaphorePermit> {
        std::iter::from_fn(|| self.permits.clone().try_acquire_owned().ok()).take(most).collect()
    }

    fn start_jobs(self: &Arc<Self>, jobs: Vec<Job>, permits: Vec<OwnedSemaphorePermit>) {
        for (Job { lease, step }, permit) in jobs.into_iter().zip(permits) {
            let worker = self.clone();
            let span =
                tracing::info_span!("answer", id = %format_args!("{:08x}", fastrand::u32(..)));
            let job = async move {
                match AssertUnwindSafe(worker.work(&lease, step)).catch_unwind().await {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) => {
                        tracing::error!("the work is left for its lease to lapse: {error}")
                    }
                    Err(_panic) => {
                        worker.shop.metrics.failure("panic");
                        if let Err(error) = worker.shop.store.release(&lease, SWEEP).await {
                            tracing::error!("the work is left for its lease to lapse: {error}")
                        }
                    }
                }
                drop(permit);
            };
            self.jobs.spawn(job.instrument(span));
        }
    }

    async fn work(&self, lease: &Lease, mut step: Step) -> Result<(), StoreError> {
        let mut renewals = interval_at(Instant::now() + LEASE / 3, LEASE / 3);
        renewals.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut reruns, mut began) = (0, lease.claimed_at);
        loop {
            // Redis handed this step out during the one before it.
            let handed_after = std::mem::replace(&mut began, std::time::Instant::now());
            let next = match step {
                Step::Fetch(fetching) => tokio::select! {
                    next = Box::pin(self.fetch(lease, fetching)) => next?,
                    () = self.renew_until_lost(lease, &mut renewals) => return Ok(()),
                },
                Step::Answer(turn) => {
                    reruns += 1;
                    tokio::select! {
                        next = Box::pin(self.answer(lease, &turn, reruns - 1)) => next?,
                        () = self.renew_until_lost(lease, &mut renewals) => return Ok(()),
                    }
                }
                Step::Send(sending) => {
                    reruns = 0;
                    // A send is never abandoned: its outcome prevents a repeat even if the lease is lost.
                    tokio::select! {
                        next = Box::pin(self.deliver(lease, *sending, handed_after)) => next?,
                        never = self.renew_until_lost(lease, &mut renewals).then(|()| pending()) => never,
                    }
                }
            };
            if next.postponed {
                self.shop.wake_worker();
            }
            step = match next.step {
                Some(Step::Answer(_)) if reruns == 0 && self.should_give_way() => {
                    self.shop.store.release(lease, Duration::ZERO).await?;
                    self.shop.wake_worker();
                    return Ok(());
                }
                Some(step) => step,
                None => return Ok(()),
            };
        }
    }

    /// With no room for others, a customer who keeps writing queues again after each answer.
    fn should_give_way(&self) -> bool {
        self.stopping.is_cancelled() || self.permits.available_permits() == 0
    }

    async fn renew_until_lost(&self, lease: &Lease, renewals: &mut Interval) {
        loop {
            renewals.tick().await;
            match self.shop.store.renew(lease).await {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => tracing::warn!("a lease was not renewed: {error}"),
            }
        }
    }
}
