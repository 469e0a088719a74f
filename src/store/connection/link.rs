//! One connection to one server. It never reconnects, so all that it carries reaches the same process.

use std::{
    slice,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use redis::{
    AsyncConnectionConfig, Client, Cmd, FromRedisValue, Pipeline, RedisError, RedisResult, Value,
    aio::MultiplexedConnection,
};
use tokio::time::sleep;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    RedisAddress, address::Route, is_from_replica, primary_changed, replicas::ReplicaWatch,
    sentinel::Primary, unavailable,
};

/// How often the Sentinels are asked. A primary that is cut off from them gives no sign of being replaced.
const SENTINEL_POLL: Duration = Duration::from_millis(500);

pub struct Link {
    pub client: Client,
    pub(super) replicas: ReplicaWatch,
    config: AsyncConnectionConfig,
    connection: MultiplexedConnection,
    /// Names the server's process. `None` if it will not tell.
    run_id: Option<String>,
    /// The next command needs a new link.
    is_retired: AtomicBool,
    /// The Sentinels have chosen another primary, so no answer from this one is worth waiting for.
    deposed: CancellationToken,
    _stops_watching: DropGuard,
}

impl Link {
    pub(super) async fn open(
        address: Arc<RedisAddress>,
        config: AsyncConnectionConfig,
    ) -> RedisResult<Arc<Self>> {
        let deposed = CancellationToken::new();
        let stops_watching = deposed.clone().drop_guard();
        let client = match &address.0 {
            Route::Direct(client) => client.clone(),
            Route::Sentinels(sentinels) => {
                let primary = sentinels.primary().await?;
                let client = sentinels.client_for(&primary)?;
                let watch = watch_sentinels(address.clone(), primary, deposed.clone());
                tokio::spawn(deposed.clone().run_until_cancelled_owned(watch));
                client
            }
        };
        let connected = deposed.run_until_cancelled(connect(&client, &config)).await;
        let (connection, info) = connected.ok_or_else(primary_changed)??;
        if address.has_sentinels() && info.is_replica() {
            let server = client.get_connection_info().addr();
            return Err(unavailable(format!("the Sentinels name {server}, which is a replica")));
        }
        Ok(Arc::new(Self {
            client,
            replicas: ReplicaWatch::new(&info),
            config,
            connection,
            run_id: info.get("run_id").map(str::to_owned),
            is_retired: AtomicBool::new(false),
            deposed,
            _stops_watching: stops_watching,
        }))
    }

    /// Ends when the Sentinels have chosen another primary.
    pub async fn until_deposed(&self) {
        self.deposed.cancelled().await;
    }

    pub(super) fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Relaxed) || self.deposed.is_cancelled()
    }

    pub(super) async fn send(&self, command: &Cmd) -> RedisResult<Value> {
        let reply = self.unless_deposed(self.connection.clone().send_packed_command(command)).await;
        self.retire_if_unfit(reply.as_ref().map(slice::from_ref));
        reply
    }

    pub(super) async fn send_all(
        &self,
        pipeline: &Pipeline,
        offset: usize,
        count: usize,
    ) -> RedisResult<Vec<Value>> {
        let mut connection = self.connection.clone();
        let replies =
            self.unless_deposed(connection.send_packed_commands(pipeline, offset, count)).await;
        self.retire_if_unfit(replies.as_deref());
        replies
    }

    /// Fails if the server is no longer the primary.
    pub(super) async fn replication_info(&self) -> RedisResult<Info> {
        let info = Info::from(self.send(redis::cmd("INFO").arg("replication")).await?);
        if info.is_replica() {
            self.retire();
            return Err(primary_changed());
        }
        Ok(info)
    }

    /// A second connection to the same process. Fails if the address leads to another by now.
    pub(super) async fn second_connection(&self) -> RedisResult<MultiplexedConnection> {
        let (connection, info) = connect(&self.client, &self.config).await?;
        match info.get("run_id") {
            run_id if run_id == self.run_id.as_deref() => Ok(connection),
            None => Err(unavailable("Redis refused INFO")),
            Some(_) => {
                self.retire();
                Err(primary_changed())
            }
        }
    }

    pub(super) async fn unless_deposed<T>(
        &self,
        request: impl Future<Output = RedisResult<T>>,
    ) -> RedisResult<T> {
        self.deposed.run_until_cancelled(request).await.ok_or_else(primary_changed)?
    }

    fn retire_if_unfit(&self, replies: Result<&[Value], &RedisError>) {
        let is_broken = |error: &RedisError| error.is_io_error() || error.is_unrecoverable_error();
        if replies.map_or_else(is_broken, |all| all.iter().any(is_from_replica)) {
            self.retire();
        }
    }

    fn retire(&self) {
        self.is_retired.store(true, Ordering::Relaxed);
    }
}

async fn connect(
    client: &Client,
    config: &AsyncConnectionConfig,
) -> RedisResult<(MultiplexedConnection, Info)> {
    let mut connection = client.get_multiplexed_async_connection_with_config(config).await?;
    let info = connection.send_packed_command(&redis::cmd("INFO")).await?;
    Ok((connection, info.into()))
}

/// While no Sentinel answers, the primary stays the one that it was.
async fn watch_sentinels(address: Arc<RedisAddress>, used: Primary, deposed: CancellationToken) {
    let Route::Sentinels(sentinels) = &address.0 else { return };
    loop {
        sleep(SENTINEL_POLL).await;
        if let Ok(named) = sentinels.primary().await
            && named.replaces(&used)
        {
            tracing::info!("the Sentinels have made {} the primary", named.address);
            return deposed.cancel();
        }
    }
}

/// The answer to `INFO`. It is empty if Redis refused, as a managed one may.
pub(super) struct Info(String);

impl From<Value> for Info {
    fn from(reply: Value) -> Self {
        Self(String::from_redis_value(reply).unwrap_or_default())
    }
}

impl Info {
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.lines().filter_map(|line| line.split_once(':'))
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.fields().find_map(|(field, value)| (field == name).then_some(value))
    }

    fn is_replica(&self) -> bool {
        self.get("role").is_some_and(|role| role != "master")
    }
}
