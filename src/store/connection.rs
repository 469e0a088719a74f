//! The connection to Redis, which follows a failover.

use std::sync::Arc;

use arc_swap::ArcSwap;
use futures_util::FutureExt;
use redis::{
    Client, Cmd, Pipeline, RedisFuture, RedisResult, Value,
    aio::{ConnectionLike, ConnectionManager, ConnectionManagerConfig},
};

/// `ConnectionManager` reconnects only when its socket breaks. This also reconnects when the server
/// has become a replica or stops answering, since the address may lead to a new primary by then.
#[derive(Clone)]
pub(super) struct Connection(Arc<Shared>);

struct Shared {
    client: Client,
    config: ConnectionManagerConfig,
    current: ArcSwap<ConnectionManager>,
}

impl Connection {
    /// Connects at the first command.
    pub fn new(client: Client, config: ConnectionManagerConfig) -> RedisResult<Self> {
        let manager = ConnectionManager::new_lazy_with_config(client.clone(), config.clone())?;
        Ok(Self(Arc::new(Shared { client, config, current: ArcSwap::from_pointee(manager) })))
    }

    async fn send(&self, command: &Cmd) -> RedisResult<Value> {
        let used = self.0.current.load_full();
        let reply = (*used).clone().send_packed_command(command).await;
        self.reconnect_if_needed(&used, reply.as_ref().map(std::slice::from_ref))?;
        reply
    }

    fn reconnect_if_needed(
        &self,
        used: &Arc<ConnectionManager>,
        replies: Result<&[Value], &redis::RedisError>,
    ) -> RedisResult<()> {
        let Shared { client, config, current } = &*self.0;
        if replies.map_or_else(|error| error.is_timeout(), |all| all.iter().any(is_from_replica)) {
            let fresh = ConnectionManager::new_lazy_with_config(client.clone(), config.clone())?;
            // Of the commands that fail together, only the first replaces the connection.
            current.compare_and_swap(used, Arc::new(fresh));
        }
        Ok(())
    }
}

impl ConnectionLike for Connection {
    fn req_packed_command<'a>(&'a mut self, command: &'a Cmd) -> RedisFuture<'a, Value> {
        async move {
            match self.send(command).await? {
                // A replica refuses a write or a script whole, so it is safe to send again.
                reply if is_from_replica(&reply) => self.send(command).await,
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
        async move {
            let used = self.0.current.load_full();
            let replies = (*used).clone().send_packed_commands(pipeline, offset, count).await;
            self.reconnect_if_needed(&used, replies.as_deref())?;
            replies
        }
        .boxed()
    }

    fn get_db(&self) -> i64 {
        self.0.current.load().get_db()
    }
}

/// The error codes of a server that is not the primary.
pub(super) const REPLICA_CODES: [&str; 2] = ["READONLY", "MASTERDOWN"];

fn is_from_replica(reply: &Value) -> bool {
    matches!(reply, Value::ServerError(error) if REPLICA_CODES.contains(&error.code()))
}
