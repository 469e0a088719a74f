//! Whether Redis keeps what it is given, and how much work waits in it.

use std::{collections::HashMap, time::Duration};

use jiff::Timestamp;
use redis::{AsyncCommands, Cmd, FromRedisValue};
use serde::Serialize;

use super::{
    Store, StoreError,
    migration::VERSION,
    script::shared::{KEY_DUE, KEY_FLAGGED, KEY_RESTORING},
};
use crate::domain::Channel;

pub enum Durability {
    /// Every write is on disk before it is acknowledged.
    Full,
    /// A caveat that the owner should know, and that does not stop the bot.
    Unsure(&'static str),
}

#[derive(Debug, thiserror::Error)]
pub enum UnfitRedis {
    #[error(
        "Redis {0} is too old; use Redis 7 or later, or Valkey. See \"An old Redis\" in docs/operations.md"
    )]
    TooOld(String),
    #[error("this Redis {problem}, so it can lose messages. Mend it with:\n  {fix}")]
    Lossy { problem: String, fix: String },
    #[error("a restore into this Redis did not finish; run `shopbot restore --replace FILE` again")]
    HalfRestored,
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub struct Backlog {
    /// Conversations that wait for a worker, and how long the first has.
    pub due: u64,
    pub age: Duration,
    /// `due`, plus the conversations that are under way or put off until a retry or the end of a pause.
    pub unfinished: u64,
    pub flagged: u64,
}

#[derive(Serialize)]
pub(super) struct TestWriteArgs {}

#[derive(Serialize)]
pub(super) struct UnsentArgs {
    channel: Channel,
}

impl Store {
    pub async fn check_durability(&self) -> Result<Durability, UnfitRedis> {
        let mut redis = self.redis.clone();
        if redis.exists(self.key(KEY_RESTORING)).await.map_err(StoreError::from)? {
            return Err(UnfitRedis::HalfRestored);
        }
        let info: String = self.describe(&redis::cmd("INFO")).await?;
        let info: HashMap<_, _> = info.lines().filter_map(|line| line.split_once(':')).collect();
        if let Some(version) = info.get("redis_version")
            && version
                .split('.')
                .next()
                .and_then(|major| major.parse().ok())
                .is_some_and(|major: u32| major < 7)
        {
            return Err(UnfitRedis::TooOld(version.to_string()));
        }
        let ask = redis::cmd("CONFIG")
            .arg(&["GET", "appendonly", "appendfsync", "maxmemory-policy"])
            .to_owned();
        let config: HashMap<String, String> = self.describe(&ask).await?;
        let setting = |name: &str| config.get(name).map(String::as_str);

        let policy = setting("maxmemory-policy").or(info.get("maxmemory_policy").copied());
        let problems = [
            (policy.is_some_and(|policy| policy != "noeviction"), "may evict keys"),
            (setting("appendonly") == Some("no"), "has no append-only file"),
        ];
        let problems: Vec<_> =
            problems.into_iter().filter(|(found, _)| *found).map(|(_, words)| words).collect();
        if !problems.is_empty() {
            let server = if self.has_sentinels() { "-h EACH_SERVER" } else { "-u \"$REDIS_URL\"" };
            let fix = format!(
                "redis-cli {server} CONFIG SET maxmemory-policy noeviction appendonly yes \
                 appendfsync always\nand put the same in its configuration file, or your provider's settings"
            );
            return Err(UnfitRedis::Lossy { problem: problems.join(" and "), fix });
        }
        Ok(match setting("appendfsync") {
            Some("always") => Durability::Full,
            Some(_) => Durability::Unsure(
                "Redis does not sync every write, so a power cut can lose the latest messages; set appendfsync always",
            ),
            None => Durability::Unsure(
                "Redis hides its configuration; make sure with its provider that it persists data and evicts no keys",
            ),
        })
    }

    /// Runs `INFO` or `CONFIG GET`. A managed Redis may refuse either, and the answer is then empty.
    pub(super) async fn describe<T: FromRedisValue + Default>(
        &self,
        ask: &Cmd,
    ) -> Result<T, StoreError> {
        match ask.query_async(&mut self.redis.clone()).await {
            Err(refusal) if refusal.code().is_some() => Ok(T::default()),
            answer => Ok(answer?),
        }
    }

    /// Fails unless Redis has really written as much as a message to its disk.
    pub async fn test_write(&self) -> Result<(), StoreError> {
        self.run(&TestWriteArgs {}).await.map(drop)
    }

    pub async fn has_unsent_replies(&self, channel: Channel) -> Result<bool, StoreError> {
        self.run(&UnsentArgs { channel }).await
    }

    /// Fails if Redis refuses writes. It writes nothing, so it cannot tell that the disk is full.
    pub async fn check_writable(&self) -> Result<(), StoreError> {
        // Redis refuses a write command when full or read-only, even one that changes nothing.
        let _: bool = self.redis.clone().set_nx(self.key(VERSION), super::LAYOUT_VERSION).await?;
        Ok(())
    }

    pub async fn backlog(&self) -> Result<Backlog, StoreError> {
        let (queue, now) = (self.key(KEY_DUE), Timestamp::now().as_millisecond());
        let (due, first, unfinished, flagged): (_, Vec<(String, f64)>, _, _) = redis::pipe()
            .zcount(&queue, "-inf", now)
            .zrange_withscores(&queue, 0, 0)
            .zcard(&queue)
            .zcard(self.key(KEY_FLAGGED))
            .query_async(&mut self.redis.clone())
            .await?;
        let age_ms = first.first().map_or(0, |(_, at)| (now - *at as i64).max(0));
        Ok(Backlog { due, age: Duration::from_millis(age_ms as u64), unfinished, flagged })
    }
}
