//! Claims conversations that are due and takes each through its steps: answer, commit, deliver.

mod answer;
mod deliver;
mod draft;
mod health;
mod intake;
mod memory;
mod notice;
mod receipts;
mod storage;
mod transcript;
mod upkeep;

use std::{future::pending, panic::AssertUnwindSafe, path::PathBuf, sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use futures_util::FutureExt;
use jiff::SignedDuration;
use tokio::{
    sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc},
    time::{Instant, Interval, MissedTickBehavior, interval_at, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

pub use self::{health::Checked, intake::Intake};
use crate::{
    agent::Agent,
    alerts::{Alerter, Faults},
    channel::Channels,
    config::{Live, Profile, Settings, WatchedFile},
    domain::{CustomerId, StaffSettings, Usd},
    metrics::Metrics,
    orders::Orders,
    store::{Job, LEASE, Lease, Step, Store, StoreError},
};

/// How often other processes' overflow and lapsed leases are looked for. Local work never waits for this.
const SWEEP: Duration = Duration::from_secs(1);
const MAX_CLAIMED_AT_ONCE: usize = 64;
const STOP_DEADLINE: Duration = Duration::from_secs(20);

/// What a worker works with.
pub struct Services {
    pub store: Store,
    pub profile: Live<Profile>,
    pub orders: Arc<Orders>,
    pub channels: Arc<Channels>,
    pub agent: Agent,
    pub metrics: Arc<Metrics>,
    pub faults: Arc<Faults>,
    pub alerter: Alerter,
    /// Where Redis keeps its files, if that is on this machine.
    pub redis_folder: Option<PathBuf>,
}

pub struct Worker {
    store: Store,
    profile: Live<Profile>,
    orders: Arc<Orders>,
    channels: Arc<Channels>,
    agent: Agent,
    faults: Arc<Faults>,
    alerter: Alerter,
    storage: storage::StorageWatch,
    metrics: Arc<Metrics>,
    public_url: Option<String>,
    /// The Meta app that the bot runs as. Nobody types through it.
    own_app: Option<String>,
    limits: Limits,
    /// A copy, read again when a turn comes with another version.
    staff_settings: ArcSwap<StaffSettings>,
    /// Customers whose names are to be asked of their platform.
    unnamed: mpsc::Sender<CustomerId>,
    /// One for each conversation under way. The rest of a backlog stays in Redis.
    permits: Arc<Semaphore>,
    wake: Notify,
    jobs: TaskTracker,
    stopping: CancellationToken,
    receipts: receipts::Receipts,
}

struct Limits {
    daily_budget: Usd,
    customer_budget: Usd,
    answers_per_hour: u32,
    retention: SignedDuration,
}

impl Worker {
    /// The worker, and the future that does its work. Spawn that on the thread that takes the webhooks.
    pub fn new(
        services: Services,
        settings: &Settings,
        shop_file: WatchedFile,
    ) -> (Arc<Self>, impl Future<Output = ()> + use<>) {
        let Services {
            store,
            profile,
            orders,
            channels,
            agent,
            metrics,
            faults,
            alerter,
            redis_folder,
        } = services;
        let (unnamed, to_name) = mpsc::channel(100);
        let worker = Arc::new(Self {
            faults,
            alerter,
            storage: storage::StorageWatch::new(redis_folder),
            store,
            profile,
            orders,
            channels,
            agent,
            metrics,
            public_url: settings.public_url.clone(),
            own_app: settings.channels.messenger.as_ref().map(|page| page.app_id.clone()),
            limits: Limits {
                daily_budget: settings.daily_budget,
                customer_budget: settings.customer_budget,
                answers_per_hour: settings.answers_per_hour,
                retention: settings.store.retention,
            },
            permits: Arc::new(Semaphore::new(settings.max_concurrent_answers)),
            staff_settings: ArcSwap::default(),
            unnamed,
            wake: Notify::new(),
            jobs: TaskTracker::new(),
            stopping: CancellationToken::new(),
            receipts: Default::default(),
        });
        let running = worker.clone();
        let work = async move {
            tokio::join!(running.dispatch(), running.keep_up(shop_file, to_name));
        };
        (worker.clone(), worker.jobs.track_future(work))
    }

    pub fn intake(self: &Arc<Self>) -> Intake {
        Intake(self.clone())
    }

    /// Stops claiming and finishes the answers under way. What misses the deadline is taken up after its lease.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.permits.close();
        self.jobs.close();
        let finished = self.jobs.wait().then(|()| self.channels.settle());
        if timeout(STOP_DEADLINE, finished).await.is_err() {
            tracing::warn!(unfinished = self.jobs.len(), "stopping with answers under way");
        }
    }

    async fn dispatch(self: &Arc<Self>) {
        let mut redis_is_away = false;
        while let Ok(first) = self.permits.clone().acquire_owned().await {
            let mut permits = self.free_permits(MAX_CLAIMED_AT_ONCE - 1);
            permits.push(first);
            let claimed = self.store.claim(permits.len()).await;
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
                self.stopping.run_until_cancelled(timeout(wait, self.wake.notified())).await;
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
                        worker.metrics.failure("panic");
                        if let Err(error) = worker.store.release(&lease, SWEEP).await {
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
        let mut reruns = 0;
        loop {
            let next = match step {
                Step::Answer(turn) => {
                    reruns += 1;
                    tokio::select! {
                        next = Box::pin(self.answer(lease, turn, reruns - 1)) => next?,
                        () = self.renew_until_lost(lease, &mut renewals) => return Ok(()),
                    }
                }
                Step::Send(sending) => {
                    reruns = 0;
                    // A send is never abandoned: its outcome prevents a repeat even if the lease is lost.
                    tokio::select! {
                        next = Box::pin(self.deliver(lease, sending)) => next?,
                        never = self.renew_until_lost(lease, &mut renewals).then(|()| pending()) => never,
                    }
                }
            };
            if next.postponed {
                self.wake.notify_one();
            }
            step = match next.step {
                Some(Step::Answer(_)) if reruns == 0 && self.should_give_way() => {
                    self.store.release(lease, Duration::ZERO).await?;
                    self.wake.notify_one();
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
            match self.store.renew(lease).await {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => tracing::warn!("a lease was not renewed: {error}"),
            }
        }
    }
}
