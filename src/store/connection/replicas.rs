//! Waiting until a replica has what the primary was given.
//!
//! `WAIT` blocks its connection and covers only that connection's writes. So a second connection writes a
//! marker and waits for that: replicas get writes in order, so one that has the marker has all before it.

use std::{
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use redis::{RedisResult, aio::MultiplexedConnection};

use super::{
    link::{Info, Link},
    primary_changed,
};
use crate::domain::Reason;

const REPLICA_TIMEOUT: Duration = Duration::from_millis(200);
/// After this many waits in vain in a row, only the periodic check waits, until it succeeds.
const MAX_MISSES: u32 = 3;
/// A replica reports to its primary every second.
const MAX_LAG_SECONDS: u64 = 3;
/// It leaves nothing behind, and runs on a full Redis too, whose replies must still go out.
const WRITE_MARKER: &str =
    "#!lua flags=allow-oom\nredis.call('SET', KEYS[1], 1) return redis.call('DEL', KEYS[1])";

/// What a primary's replicas are doing.
pub enum Replicas {
    /// This many are connected, and writes wait for one of them.
    Following(usize),
    /// Writes do not wait, for this reason.
    Missing(Reason),
}

pub(super) struct ReplicaWatch {
    health: Mutex<Health>,
    /// Held during a wait. Those who queue behind it share the next one.
    waiter: tokio::sync::Mutex<Waiter>,
}

#[derive(Default)]
struct Health {
    online: usize,
    were_seen: bool,
    misses: u32,
    /// Why the last wait failed, unless it only ran out of time.
    failure: Option<Reason>,
}

#[derive(Default)]
struct Waiter {
    connection: Option<MultiplexedConnection>,
    /// When the last finished wait began, and how it ended.
    last: Option<(Instant, RedisResult<()>)>,
}

impl ReplicaWatch {
    pub fn new(info: &Info) -> Self {
        let watch = Self { health: Mutex::default(), waiter: Default::default() };
        watch.count(info);
        watch
    }

    pub fn were_seen(&self) -> bool {
        self.health().were_seen
    }

    fn count(&self, info: &Info) {
        let mut health = self.health();
        health.online = info.fields().filter(|(_, value)| is_online_replica(value)).count();
        health.were_seen |= health.online > 0;
    }

    fn health(&self) -> MutexGuard<'_, Health> {
        self.health.lock().expect("no holder panics")
    }
}

/// Reads a line such as `ip=10.0.0.2,port=6379,state=online,offset=1290,lag=0`.
fn is_online_replica(line: &str) -> bool {
    let field = |name| line.split(',').find_map(|field: &str| field.strip_prefix(name));
    let lag = field("lag=").and_then(|lag| lag.parse::<u64>().ok());
    field("state=") == Some("online") && lag.is_none_or(|lag| lag <= MAX_LAG_SECONDS)
}

impl Link {
    /// As last seen. It asks Redis nothing.
    pub fn known_replicas(&self) -> Replicas {
        let health = self.replicas.health();
        let timeout_ms = REPLICA_TIMEOUT.as_millis() as u64;
        match health.online {
            0 => Replicas::Missing(Reason::NoReplica),
            online if health.misses < MAX_MISSES => Replicas::Following(online),
            _ => Replicas::Missing(
                health.failure.clone().unwrap_or(Reason::ReplicasSlow { timeout_ms }),
            ),
        }
    }

    /// Counts the replicas, and tries them again if they missed the last wait.
    pub async fn check_replicas(&self, marker: &str) -> RedisResult<Replicas> {
        self.replicas.count(&self.replication_info().await?);
        let is_in_doubt = {
            let health = self.replicas.health();
            health.online > 0 && health.misses > 0
        };
        if is_in_doubt {
            self.share_a_wait(marker).await?;
        }
        Ok(self.known_replicas())
    }

    /// Succeeds once a replica has all that this server holds now, or when the server is still the primary
    /// and none took it in time.
    pub async fn wait_for_replica(&self, marker: &str) -> RedisResult<()> {
        match self.known_replicas() {
            Replicas::Following(_) => self.share_a_wait(marker).await,
            Replicas::Missing(_) => Ok(()),
        }
    }

    async fn share_a_wait(&self, marker: &str) -> RedisResult<()> {
        let asked = Instant::now();
        let mut waiter = self.replicas.waiter.lock().await;
        // A wait that began earlier may have written its marker before the caller's write.
        if let Some((began, outcome)) = &waiter.last
            && *began > asked
        {
            return outcome.clone();
        }
        let began = Instant::now();
        let outcome = self.unless_deposed(self.wait(&mut waiter.connection, marker)).await;
        waiter.last = Some((began, outcome.clone()));
        outcome
    }

    async fn wait(
        &self,
        idle: &mut Option<MultiplexedConnection>,
        marker: &str,
    ) -> RedisResult<()> {
        let was_connected = idle.is_some();
        let mut confirmed = self.mark_and_wait(idle, marker).await;
        // Redis or a firewall may have closed an idle connection.
        if was_connected && confirmed.is_err() {
            confirmed = self.mark_and_wait(idle, marker).await;
        }
        if confirmed.is_err() {
            // A primary that is still there, and only refuses the wait, must not stop the shop.
            self.replication_info().await?;
        }
        if self.is_retired() && !matches!(confirmed, Ok(true)) {
            return Err(primary_changed());
        }
        let mut health = self.replicas.health();
        health.misses = if matches!(confirmed, Ok(true)) { 0 } else { health.misses + 1 };
        if matches!(confirmed, Ok(false)) && health.misses <= MAX_MISSES {
            tracing::warn!("no replica confirmed a write in time, so a failover now could lose it");
        }
        health.failure = confirmed.err().map(|error| Reason::Redis { error: error.to_string() });
        Ok(())
    }

    /// Whether a replica took the marker in time. The connection is put back unless it failed.
    async fn mark_and_wait(
        &self,
        idle: &mut Option<MultiplexedConnection>,
        marker: &str,
    ) -> RedisResult<bool> {
        let mut connection = match idle.take() {
            Some(connection) => connection,
            None => self.second_connection().await?,
        };
        let mut commands = redis::pipe();
        commands.cmd("EVAL").arg(WRITE_MARKER).arg(1).arg(marker);
        commands.cmd("WAIT").arg(1).arg(REPLICA_TIMEOUT.as_millis() as u64);
        let (_, replicas): (u32, u32) = commands.query_async(&mut connection).await?;
        *idle = Some(connection);
        Ok(replicas > 0)
    }
}
