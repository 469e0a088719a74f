//! Reading the store as it was at one instant, in steps too short to hold up a webhook.
//!
//! From `Begin` on, every script keeps what it overwrites, as `lua/lib/backup.lua` describes. The backup walks
//! over the keys that are there, then over what was kept. A write that is made without a script is not kept, so
//! it must be one that stands alone, such as taking the next order number.

use std::{collections::HashSet, io, time::Duration};

use redis::{AsyncCommands, Cmd, FromRedisValue};
use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use super::{BackupError, Chunk, Kind};
use crate::{
    crypto::random_token,
    store::{
        Store, StoreError,
        migration::{MIGRATING, VERSION},
        script::shared::KEY_BACKUP,
    },
};

const KEYS_IN_A_STEP: usize = 200;
const POLL: Duration = Duration::from_millis(100);
const MAX_WAIT_FOR_ANOTHER: Duration = Duration::from_secs(600);

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(in crate::store) enum BackupArgs<'a> {
    Begin { id: &'a str },
    Read { id: &'a str, keys: &'a [String], from: Option<String> },
    Finish { id: &'a str },
}

/// A struct, since serde would hold each page twice to find an enum's tag.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::store) struct BackupStep {
    outcome: StepOutcome,
    #[serde(default)]
    pages: Vec<Chunk>,
    /// Strings that are too long to pass through a script. They come without their value.
    #[serde(default)]
    large: Vec<Chunk>,
    #[serde(default)]
    finished: usize,
    from: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum StepOutcome {
    Done,
    Read,
    Busy,
    HalfRestored,
    Lapsed,
    OlderBot,
}

pub(super) struct Snapshot<'a> {
    store: &'a Store,
    id: String,
    server_state: ServerState,
    /// The lists and streams read so far. A key can come up twice, and only these would then restore wrongly.
    sequences: HashSet<String>,
}

/// What must not change under a backup.
#[derive(PartialEq)]
struct ServerState {
    /// Differs after a restart or a failover, when a scan's cursor would skip keys. `None` if Redis will not tell.
    run_id: Option<String>,
    /// A migration writes these without a script.
    layout_marks: Vec<Option<String>>,
}

impl Store {
    pub(in crate::store) async fn wait_for_backup_to_end(&self) -> Result<(), StoreError> {
        while self.redis.clone().exists(self.key(KEY_BACKUP)).await? {
            sleep(POLL).await;
        }
        Ok(())
    }

    async fn backup_step(&self, args: BackupArgs<'_>) -> Result<BackupStep, BackupError> {
        let step = again_after_timeout(|| self.run(&args)).await?;
        match step.outcome {
            StepOutcome::Done | StepOutcome::Read => Ok(step),
            StepOutcome::Busy => Err(BackupError::AnotherBackup),
            StepOutcome::HalfRestored => Err(BackupError::HalfRestored),
            StepOutcome::Lapsed => Err(BackupError::Interrupted),
            StepOutcome::OlderBot => Err(BackupError::OlderBot),
        }
    }

    async fn read_for_backup<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, StoreError> {
        again_after_timeout(|| async { Ok(command.query_async(&mut self.redis.clone()).await?) })
            .await
    }

    async fn server_state(&self) -> Result<ServerState, StoreError> {
        let info: String = self.describe(redis::cmd("INFO").arg("server")).await?;
        let run_id = info.lines().find(|line| line.starts_with("run_id:")).map(str::to_owned);
        let marks = [VERSION, MIGRATING].map(|name| self.key(name));
        Ok(ServerState { run_id, layout_marks: self.redis.clone().mget(&marks).await? })
    }
}

impl<'a> Snapshot<'a> {
    /// Waits for any other backup to end.
    pub async fn begin(store: &'a Store) -> Result<Self, BackupError> {
        let (id, server_state) = (random_token(), store.server_state().await?);
        loop {
            match store.backup_step(BackupArgs::Begin { id: &id }).await {
                Err(BackupError::AnotherBackup) => {
                    let ended = timeout(MAX_WAIT_FOR_ANOTHER, store.wait_for_backup_to_end());
                    ended.await.map_err(|_| BackupError::AnotherBackup)??;
                }
                begun => {
                    return begun.map(|_| Self { store, id, server_state, sequences: [].into() });
                }
            }
        }
    }

    /// Lets go of what was kept. What was read counts only if this succeeds.
    pub async fn finish(self) -> Result<(), BackupError> {
        self.store.backup_step(BackupArgs::Finish { id: &self.id }).await?;
        if self.store.server_state().await? != self.server_state {
            return Err(BackupError::Interrupted);
        }
        Ok(())
    }

    /// Hands over every key, a long one in pieces.
    pub async fn read(
        &mut self,
        take: &mut impl FnMut(Chunk) -> io::Result<()>,
    ) -> Result<(), BackupError> {
        self.read_present(take).await?;
        self.read_kept(take).await
    }

    async fn read_present(
        &mut self,
        take: &mut impl FnMut(Chunk) -> io::Result<()>,
    ) -> Result<(), BackupError> {
        let (store, mut cursor) = (self.store, 0);
        loop {
            let mut scan = redis::cmd("SCAN");
            scan.arg(cursor).arg("MATCH").arg(store.key("*")).arg("COUNT").arg(KEYS_IN_A_STEP);
            let names: Vec<String>;
            (cursor, names) = store.read_for_backup::<(u64, _)>(&scan).await?;
            self.read_keys(names.iter().map(String::as_str).collect(), take).await?;
            if cursor == 0 {
                return Ok(());
            }
        }
    }

    /// The members that have changed, and the keys, since one that was deleted may have been missed.
    async fn read_kept(
        &mut self,
        take: &mut impl FnMut(Chunk) -> io::Result<()>,
    ) -> Result<(), BackupError> {
        let (store, mut cursor) = (self.store, 0);
        loop {
            let mut scan = redis::cmd("HSCAN");
            scan.arg(store.key(KEY_BACKUP)).arg(cursor).arg("COUNT").arg(KEYS_IN_A_STEP);
            let fields: Vec<(String, String)>;
            (cursor, fields) = store.read_for_backup::<(u64, _)>(&scan).await?;
            let mut names = Vec::new();
            for (field, kept) in &fields {
                match field.split_once(' ') {
                    Some(("values", name)) => names.push(name),
                    Some(("member", _)) if !kept.is_empty() => {
                        take(serde_json::from_str(kept).map_err(StoreError::from)?)?;
                    }
                    _ => {}
                }
            }
            self.read_keys(names, take).await?;
            if cursor == 0 {
                return Ok(());
            }
        }
    }

    /// Hands over the named keys. It takes a step even for no names, which renews the lease.
    async fn read_keys(
        &mut self,
        mut names: Vec<&str>,
        take: &mut impl FnMut(Chunk) -> io::Result<()>,
    ) -> Result<(), BackupError> {
        names.sort_unstable();
        names.dedup();
        let keys = names.iter().map(|name| &name[self.store.prefix.len()..]);
        let keys: Vec<_> =
            keys.filter(|key| !self.sequences.contains(*key)).map(str::to_owned).collect();
        let (mut keys, mut from) = (&keys[..], None);
        loop {
            let step =
                self.store.backup_step(BackupArgs::Read { id: &self.id, keys, from }).await?;
            for page in step.pages {
                if matches!(page.kind, Kind::List | Kind::Stream) {
                    self.sequences.insert(page.key.clone());
                }
                take(page)?;
            }
            for string in step.large {
                if let Some(value) = self.large_value(&string.key).await? {
                    take(Chunk { values: vec![value], ..string })?;
                }
            }
            (keys, from) = (&keys[step.finished..], step.from);
            if keys.is_empty() {
                return Ok(());
            }
        }
    }

    /// Reads a long string without a script. `None` if it has just changed, since it is then among what was kept.
    async fn large_value(&self, key: &str) -> Result<Option<String>, StoreError> {
        let name = self.store.key(key);
        let mut pipe = redis::pipe();
        pipe.get(&name).hexists(self.store.key(KEY_BACKUP), format!("values {name}"));
        let read = || async { Ok(pipe.query_async(&mut self.store.redis.clone()).await?) };
        let (value, was_kept): (Option<String>, bool) = again_after_timeout(read).await?;
        Ok(value.filter(|_| !was_kept))
    }
}

/// A backup that was suspended finds that its request has timed out, and makes it once more.
async fn again_after_timeout<T, F>(request: impl Fn() -> F) -> Result<T, StoreError>
where
    F: Future<Output = Result<T, StoreError>>,
{
    match request().await {
        Err(StoreError::Redis(error)) if error.is_timeout() => request().await,
        result => result,
    }
}
