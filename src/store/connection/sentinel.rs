//! Asking the Sentinels which server is the primary.
//!
//! The `redis` crate's client believes the first Sentinel that answers, and so follows one that is cut off
//! together with the old primary. This asks all at once and believes the one that knows the latest failover.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use futures_util::{StreamExt, stream::FuturesUnordered};
use redis::{
    AsyncConnectionConfig, Client, ConnectionInfo, RedisConnectionInfo, RedisResult,
    aio::MultiplexedConnection,
};

use super::{address::server, unavailable};

const SENTINEL_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Sentinels {
    pub all: Vec<Arc<Sentinel>>,
    /// What the Sentinels call the primary.
    pub name: Arc<str>,
    /// The user, password and database on the primary.
    pub login: RedisConnectionInfo,
    pub has_tls: bool,
}

pub(super) struct Primary {
    /// As `host:port`.
    pub address: String,
    /// Rises with each failover.
    epoch: u64,
}

impl Primary {
    pub fn replaces(&self, earlier: &Self) -> bool {
        self.address != earlier.address && self.epoch >= earlier.epoch
    }
}

impl Sentinels {
    /// Waits for a majority at most, so that a frozen Sentinel delays nothing.
    pub async fn primary(&self) -> RedisResult<Primary> {
        // Spawned, so that the slowest still finishes connecting.
        let ask =
            |sentinel: &Arc<Sentinel>| tokio::spawn(sentinel.clone().primary(self.name.clone()));
        let mut asked: FuturesUnordered<_> = self.all.iter().map(ask).collect();
        let (mut answers, mut failures) = (Vec::new(), Vec::new());
        while answers.len() <= self.all.len() / 2
            && let Some(outcome) = asked.next().await
        {
            match outcome.unwrap_or_else(|stopped| Err(stopped.to_string())) {
                Ok(primary) => answers.push(primary),
                Err(failure) => failures.push(failure),
            }
        }
        answers.into_iter().max_by_key(|primary| primary.epoch).ok_or_else(|| {
            failures.sort();
            let (name, failures) = (&self.name, failures.join("; "));
            unavailable(format!("no Sentinel gave the address of \"{name}\" ({failures})"))
        })
    }

    pub fn client_for(&self, primary: &Primary) -> RedisResult<Client> {
        Client::open(server(&primary.address, self.has_tls)?.set_redis_settings(self.login.clone()))
    }
}

pub(super) struct Sentinel {
    server: ConnectionInfo,
    /// Used only if the Sentinel asks for one, since one without a password refuses any.
    login: RedisConnectionInfo,
    /// Kept between questions.
    idle: Mutex<Option<MultiplexedConnection>>,
}

impl Sentinel {
    pub fn new(server: ConnectionInfo, login: RedisConnectionInfo) -> Arc<Self> {
        Arc::new(Self { server, login, idle: Mutex::default() })
    }

    /// The error names this Sentinel.
    async fn primary(self: Arc<Self>, name: Arc<str>) -> Result<Primary, String> {
        self.ask(&name).await.map_err(|error| {
            *self.idle() = None;
            format!("{}: {error}", self.server.addr())
        })
    }

    async fn ask(&self, name: &str) -> RedisResult<Primary> {
        let idle = self.idle().clone();
        let mut connection = match idle {
            Some(connection) => connection,
            None => self.connect().await?,
        };
        // During a failover, only the second answer has the new address. It is at least as new as the epoch.
        let state: HashMap<String, String> =
            redis::cmd("SENTINEL").arg("MASTER").arg(name).query_async(&mut connection).await?;
        let (host, port): (String, u16) = redis::cmd("SENTINEL")
            .arg("GET-MASTER-ADDR-BY-NAME")
            .arg(name)
            .query_async(&mut connection)
            .await?;
        *self.idle() = Some(connection);
        let host = if host.contains(':') { format!("[{host}]") } else { host };
        let epoch = state.get("config-epoch").and_then(|epoch| epoch.parse().ok());
        Ok(Primary { address: format!("{host}:{port}"), epoch: epoch.unwrap_or(0) })
    }

    async fn connect(&self) -> RedisResult<MultiplexedConnection> {
        let mut anonymous = open(self.server.clone()).await?;
        match redis::cmd("PING").exec_async(&mut anonymous).await {
            Err(refusal) if refusal.code() == Some("NOAUTH") => {
                open(self.server.clone().set_redis_settings(self.login.clone())).await
            }
            outcome => outcome.map(|()| anonymous),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Option<MultiplexedConnection>> {
        self.idle.lock().expect("no holder panics")
    }
}

async fn open(server: ConnectionInfo) -> RedisResult<MultiplexedConnection> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(SENTINEL_TIMEOUT))
        .set_response_timeout(Some(SENTINEL_TIMEOUT));
    Client::open(server)?.get_multiplexed_async_connection_with_config(&config).await
}
