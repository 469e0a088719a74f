//! The connection to Redis, which follows a failover.
//!
//! `address` reads `REDIS_URL`, `sentinel` finds the primary, `link` is one connection to one server,
//! and `replicas` waits for that server's replicas.

mod address;
mod link;
mod replicas;
mod sentinel;

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use arc_swap::ArcSwap;
use futures_util::{
    FutureExt,
    future::{self, BoxFuture},
};
use redis::{
    AsyncConnectionConfig, Cmd, Pipeline, RedisError, RedisFuture, RedisResult, Value,
    aio::ConnectionLike,
};

pub(super) use self::link::Link;
pub use self::{address::RedisAddress, replicas::Replicas};

/// Connects anew when the socket breaks, or when the server has become a replica, stops answering or is
/// replaced by the Sentinels. The address may lead to a new primary by then.
#[derive(Clone)]
pub(super) struct Connection(Arc<Shared>);

struct Shared {
    address: Arc<RedisAddress>,
    config: AsyncConnectionConfig,
    current: ArcSwap<Attempt>,
    /// Whether a link that is no longer in use had replicas.
    had_replicas: AtomicBool,
}

/// One try at connecting, which all commands share. It starts when the first of them awaits it.
struct Attempt {
    /// Every command since this moment has used this attempt, for as long as it is the current one.
    current_since: Instant,
    link: future::Shared<BoxFuture<'static, RedisResult<Arc<Link>>>>,
}

impl Attempt {
    fn new(address: &Arc<RedisAddress>, config: &AsyncConnectionConfig) -> Self {
        let link = Link::open(address.clone(), config.clone()).boxed().shared();
        Self { current_since: Instant::now(), link }
    }

    fn opened(&self) -> Option<&Arc<Link>> {
        self.link.peek()?.as_ref().ok()
    }
}

impl Connection {
    /// Connects at the first command.
    pub fn new(address: Arc<RedisAddress>, config: AsyncConnectionConfig) -> Self {
        let current = ArcSwap::from_pointee(Attempt::new(&address, &config));
        Self(Arc::new(Shared { address, config, current, had_replicas: AtomicBool::new(false) }))
    }

    pub fn address(&self) -> &Arc<RedisAddress> {
        &self.0.address
    }

    /// The link to the primary, which is opened if there is none.
    pub async fn link(&self) -> RedisResult<Arc<Link>> {
        let mut attempt = self.0.current.load_full();
        if attempt.opened().is_some_and(|link| link.is_retired()) {
            self.replace(&attempt);
            attempt = self.0.current.load_full();
        }
        match attempt.opened() {
            Some(link) => Ok(link.clone()),
            None => attempt.link.clone().await.inspect_err(|_| self.replace(&attempt)),
        }
    }

    /// Whether this Redis is meant to have replicas, as far as this process has seen.
    pub fn is_replicated(&self) -> bool {
        self.0.address.has_sentinels()
            || self.0.had_replicas.load(Ordering::Relaxed)
            || self.0.current.load().opened().is_some_and(|link| link.replicas.were_seen())
    }

    /// The link that every command since `moment` has used. `None` if they may have reached several servers.
    pub fn only_link_since(&self, moment: Instant) -> Option<Arc<Link>> {
        let attempt = self.0.current.load();
        let link = attempt.opened().filter(|link| !link.is_retired())?;
        (attempt.current_since < moment).then(|| link.clone())
    }

    /// Of the commands that fail together, only the first replaces the attempt.
    fn replace(&self, used: &Arc<Attempt>) {
        let Shared { address, config, current, had_replicas } = &*self.0;
        if used.opened().is_some_and(|link| link.replicas.were_seen()) {
            had_replicas.store(true, Ordering::Relaxed);
        }
        current.compare_and_swap(used, Arc::new(Attempt::new(address, config)));
    }
}

impl ConnectionLike for Connection {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        async move {
            match self.link().await?.send(command).await? {
                // A replica refuses a write or a script whole, so it is safe to send again.
                reply if is_from_replica(&reply) => self.link().await?.send(command).await,
                reply => Ok(reply),
            }
        }
        .boxed()
    }

    /// A pipeline is not sent again, since a part of it may have run.
    fn req_packed_commands<'a>(
        &'a mut self,
        pipeline: &'a Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisFuture<'a, Vec<Value>> {
        async move { self.link().await?.send_all(pipeline, offset, count).await }.boxed()
    }

    fn get_db(&self) -> i64 {
        self.0.address.database()
    }
}

/// The error codes of a server that is not the primary.
pub(super) const REPLICA_CODES: [&str; 2] = ["READONLY", "MASTERDOWN"];

fn is_from_replica(reply: &Value) -> bool {
    matches!(reply, Value::ServerError(error) if REPLICA_CODES.contains(&error.code()))
}

/// An error that callers treat as they do a lost connection: it may pass, and a write may have been made.
fn unavailable(why: impl Into<String>) -> RedisError {
    io::Error::other(why.into()).into()
}

pub(super) fn primary_changed() -> RedisError {
    unavailable("the primary may have changed")
}
