//! A backup is JSON lines: a header, the keys without their prefix, and an end mark. Being plain text,
//! it restores into any Redis or Valkey, under any prefix.

mod file;
mod nightly;
mod presence;
mod snapshot;

use std::io::{self, BufRead, BufWriter, Write};

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use self::snapshot::Snapshot;
use super::{
    LAYOUT_VERSION, Store, StoreError,
    migration::VERSION,
    script::shared::{
        KEY_ACCOUNTS, KEY_AUDIT, KEY_COMMENTS, KEY_FILE, KEY_ORDERS, KEY_RESTORING, KEY_REWRITE_AT,
        KEY_SERIAL, KEY_SETTINGS, KEY_STATE, KEY_TRANSFERS, SHOP,
    },
    zalo_token::TOKENS,
};

pub(super) use self::snapshot::{BackupArgs, BackupStep};
pub use self::{file::BackupFile, nightly::NightlyBackups};

const KEYS_PER_UNLINK: usize = 1000;
/// A restore sends its writes once it has gathered about this many short values.
const VALUES_PER_BATCH: usize = 10_000;
const WRITE_BUFFER: usize = 256 << 10;

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("the backup stalled, or Redis was restarted or migrated meanwhile; run it again")]
    Interrupted,
    #[error("another backup of this store is under way; try again when it has finished")]
    AnotherBackup,
    #[error("an older shopbot is writing to this store; stop it, or back up with its own binary")]
    OlderBot,
    #[error("line {0} is not part of a whole shopbot backup; nothing was changed")]
    Damaged(usize),
    #[error(
        "this store already holds conversations, accounts or orders; add --replace to delete them"
    )]
    NotEmpty,
    #[error("a bot is running on this store; stop it first. Nothing was changed")]
    BotRunning,
    /// The private Redis's lock does not say who holds it.
    #[error(
        "a bot is running on this store, or another restore is; stop the bot, or let that restore finish. \
         Nothing was changed"
    )]
    FolderInUse,
    #[error(
        "this Redis refuses SUBSCRIBE or PUBLISH, so it cannot tell whether a bot is running; \
         stop every bot and add --assume-stopped. Nothing was changed"
    )]
    BotsUnseen,
    #[error("a restore into this store is under way; try again when it has finished")]
    RestoreRunning,
    #[error("a restore into this store has not finished, so it holds only part of the data")]
    HalfRestored,
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    File(#[from] io::Error),
}

impl From<redis::RedisError> for BackupError {
    fn from(error: redis::RedisError) -> Self {
        Self::Store(error.into())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    ShopbotBackup { layout: u32, time: Timestamp },
    Data(Chunk),
    End { lines: usize },
}

/// A key, or a piece of a long one.
#[derive(Serialize, Deserialize)]
struct Chunk {
    key: String,
    kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expires_at: Option<i64>,
    /// A hash has field, value; a zset member, score; a stream id, then its fields joined by spaces.
    #[serde(default)]
    values: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    String,
    Hash,
    Zset,
    List,
    Stream,
}

#[derive(Default)]
pub struct BackupContents {
    /// It holds a conversation, an order or a comment.
    pub has_customers: bool,
    pub last_event_ms: Option<u64>,
}

impl BackupContents {
    fn note(&mut self, chunk: &Chunk) {
        self.has_customers |= is_customer_data(&chunk.key);
        if chunk.key == KEY_AUDIT {
            // Its values are pairs that start with an id, which starts with its time.
            let newest = chunk.values.iter().nth_back(1).and_then(|id| id.split_once('-'));
            self.last_event_ms = newest.and_then(|(ms, _)| ms.parse().ok());
        }
    }
}

impl Store {
    /// Whether an event was logged before `time`. True also if every event has expired since.
    pub async fn was_used_before(&self, time: Timestamp) -> Result<bool, StoreError> {
        // Asked first, or a new shop's first event could fall between the reads and seem to have expired.
        let has_logged = self.has_logged_an_event().await?;
        let mut first = redis::cmd("XRANGE");
        first.arg(self.key(KEY_AUDIT)).arg("-").arg(time.as_millisecond()).arg("COUNT").arg(1);
        let (found, events): (Vec<redis::Value>, u64) = redis::pipe()
            .add_command(first)
            .cmd("XLEN")
            .arg(self.key(KEY_AUDIT))
            .query_async(&mut self.redis.clone())
            .await?;
        Ok(!found.is_empty() || events == 0 && has_logged)
    }

    pub async fn has_logged_an_event(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.key(KEY_SERIAL)).await?)
    }

    /// Whether a customer has ever had a conversation, even one that has expired or been erased since.
    pub async fn has_had_a_customer(&self) -> Result<bool, StoreError> {
        let mut redis = self.redis.clone();
        let conversations: Option<u64> = redis.get(self.key(KEY_SERIAL)).await?;
        let shops_own: u64 = redis.exists(self.key_of(KEY_STATE, SHOP)).await?;
        Ok(conversations.unwrap_or(0) > shops_own)
    }

    /// What a backup holds. `None` if the file is neither a backup nor empty.
    pub fn backup_contents(file: impl BufRead) -> io::Result<Option<BackupContents>> {
        let mut contents = BackupContents::default();
        for (index, line) in file.split(b'\n').enumerate() {
            match serde_json::from_slice(&line?) {
                Ok(Line::Data(chunk)) => contents.note(&chunk),
                Err(_) if index == 0 => return Ok(None),
                _ => {}
            }
        }
        Ok(Some(contents))
    }

    /// Writes the shop's data as it was at one instant. The bot can go on meanwhile.
    pub async fn back_up(&self, out: impl Write) -> Result<BackupContents, BackupError> {
        let mut out = BufWriter::with_capacity(WRITE_BUFFER, out);
        let mut write = |line: Line| {
            serde_json::to_writer(&mut out, &line)?;
            out.write_all(b"\n")
        };
        // It is an older build's until the bot first starts.
        let layout: Option<u32> = self.redis.clone().get(self.key(VERSION)).await?;
        let layout = layout.unwrap_or(LAYOUT_VERSION);
        write(Line::ShopbotBackup { layout, time: Timestamp::now() })?;

        let (mut contents, mut lines) = (BackupContents::default(), 0);
        let mut take = |chunk| {
            contents.note(&chunk);
            lines += 1;
            write(Line::Data(chunk))
        };
        let mut snapshot = Snapshot::begin(self).await?;
        let read = snapshot.read(&mut take).await;
        // Also after a failure, so that nothing waits for the lease to lapse.
        read.and(snapshot.finish().await)?;
        write(Line::End { lines })?;
        out.flush()?;
        Ok(contents)
    }

    /// Puts a backup in place of the shop's data. `open` is called twice: the file is checked whole first.
    /// Fails while a bot runs, and without `assume_stopped` also if Redis cannot tell.
    pub async fn restore<R: BufRead>(
        &self,
        open: impl Fn() -> io::Result<R>,
        replace: bool,
        assume_stopped: bool,
    ) -> Result<(), BackupError> {
        let _presence = self.announce_restore(assume_stopped).await?;
        check(open()?)?;
        let mut redis = self.redis.clone();
        let mut old = self.keys_starting_with(&self.prefix).await?;
        let needs_replace = |key: &String| {
            let name = &key[self.prefix.len()..];
            is_customer_data(name) || [KEY_ACCOUNTS, KEY_SETTINGS, KEY_TRANSFERS].contains(&name)
        };
        if !replace && old.iter().any(needs_replace) {
            return Err(BackupError::NotEmpty);
        }
        // A refresh token works once, so the pair in use is worth more than the backup's.
        let keeps_tokens = old.contains(&self.key(TOKENS));
        let spared = [TOKENS, KEY_RESTORING].map(|name| self.key(name));
        old.retain(|key| !spared.contains(key));
        let () = redis.set(self.key(KEY_RESTORING), 1).await?;
        // UNLINK frees long logs and indexes in the background, so other users of this Redis do not wait.
        for keys in old.chunks(KEYS_PER_UNLINK) {
            let () = redis.unlink(keys).await?;
        }
        let (mut batch, mut size) = (redis::pipe(), 0);
        for line in open()?.lines() {
            let Line::Data(chunk) = serde_json::from_str(&line?).map_err(StoreError::from)? else {
                continue;
            };
            if chunk.key == TOKENS && keeps_tokens {
                continue;
            }
            // A photo is one value, and as much to send as thousands of others.
            size += chunk.values.iter().map(|value| 1 + value.len() / 500).sum::<usize>();
            chunk.add_to(&mut batch, &self.key(&chunk.key));
            if size >= VALUES_PER_BATCH || chunk.key.starts_with(KEY_FILE) {
                batch.exec_async(&mut redis).await?;
                (batch, size) = (redis::pipe(), 0);
            }
        }
        // What was replaced leaves Redis's file when the bot next starts.
        batch.set(self.key(KEY_REWRITE_AT), 0).exec_async(&mut redis).await?;
        self.mark_profile_restored().await?;
        Ok(redis.del(self.key(KEY_RESTORING)).await?)
    }
}

impl Chunk {
    fn add_to(&self, batch: &mut redis::Pipeline, key: &str) {
        let pairs = self.values.chunks_exact(2);
        match self.kind {
            Kind::String => batch.cmd("SET").arg(key).arg(&self.values),
            Kind::Hash => batch.cmd("HSET").arg(key).arg(&self.values),
            Kind::List => batch.cmd("RPUSH").arg(key).arg(&self.values),
            Kind::Zset => pairs
                .fold(batch.cmd("ZADD").arg(key), |batch, pair| batch.arg(&pair[1]).arg(&pair[0])),
            Kind::Stream => pairs.fold(&mut *batch, |batch, pair| {
                batch.cmd("XADD").arg(key).arg(&pair[0]).arg(pair[1].split(' ').collect::<Vec<_>>())
            }),
        };
        if let Some(time) = self.expires_at {
            batch.pexpire_at(key, time);
        }
    }
}

fn is_customer_data(key: &str) -> bool {
    matches!(key.split_once(':'), Some((KEY_STATE, customer)) if customer != SHOP)
        || [KEY_ORDERS, KEY_COMMENTS].contains(&key)
}

fn check(file: impl BufRead) -> Result<(), BackupError> {
    let mut count = 0;
    for line in file.split(b'\n') {
        count += 1;
        match (count, serde_json::from_slice(&line?)) {
            (1, Ok(Line::ShopbotBackup { layout, .. })) if layout > LAYOUT_VERSION => {
                return Err(StoreError::NewerLayout(layout).into());
            }
            (1, Ok(Line::ShopbotBackup { .. })) | (2.., Ok(Line::Data(_))) => {}
            (2.., Ok(Line::End { lines })) if lines == count - 2 => return Ok(()),
            _ => break,
        }
    }
    Err(BackupError::Damaged(count.max(1)))
}
