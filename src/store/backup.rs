//! A backup is JSON lines: a header, the keys without their prefix, and an end mark. Being plain text,
//! it restores into any Redis or Valkey, under any prefix.

mod presence;

use std::{
    io::{self, BufRead, Write},
    pin::pin,
    time::Duration,
};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    LAYOUT_VERSION, Store, StoreError, connection_config,
    migration::VERSION,
    script::shared::{
        KEY_ACCOUNTS, KEY_AUDIT, KEY_COMMENTS, KEY_COPIES, KEY_COPY, KEY_FILE, KEY_LOG, KEY_ORDERS,
        KEY_PHOTO, KEY_PHOTOS, KEY_REWRITE_AT, KEY_SERIAL, KEY_SETTINGS, KEY_STATE, KEY_TERMS,
        SHOP,
    },
    zalo_token::TOKENS,
};

/// Marks a store that a restore has begun on and not finished.
pub(super) const RESTORING: &str = "restoring";
/// Values to a line. Even, so that pairs stay together.
const CHUNK: usize = 1000;
/// The snapshot of a large store can outlast the usual wait for a reply.
const SNAPSHOT_TIME: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("old events expired, or a customer was erased, during the backup; run it again")]
    Changed,
    #[error("line {0} is not part of a whole shopbot backup; nothing was changed")]
    Damaged(usize),
    #[error(
        "this store already holds conversations, accounts or orders; add --replace to delete them"
    )]
    NotEmpty,
    #[error("a bot is running on this store; stop it first. Nothing was changed")]
    BotRunning,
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
#[derive(Clone, Serialize, Deserialize)]
struct Chunk {
    key: String,
    kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expires_at: Option<i64>,
    /// A hash has field, value; a zset member, score; a stream id, then its fields joined by spaces.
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

#[derive(Serialize)]
pub(super) struct SnapshotArgs {}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Snapshot {
    keys: Vec<Chunk>,
    customers: Vec<String>,
    /// One for each of `customers`.
    states: Vec<String>,
    /// The keys of the profile's pictures and documents.
    files: Vec<String>,
}

/// What a conversation's state says of its other keys.
#[derive(Deserialize)]
struct Extent {
    no: u64,
    first: usize,
    next: usize,
}

#[derive(Default)]
pub struct BackupContents {
    /// A conversation, an order or a comment.
    pub has_customers: bool,
    pub last_event_ms: Option<u64>,
}

impl Store {
    pub async fn has_logged_an_event(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().exists(self.key(KEY_SERIAL)).await?)
    }

    /// True also if they have all expired or been erased since.
    pub async fn has_had_a_customer(&self) -> Result<bool, StoreError> {
        let mut redis = self.redis.clone();
        let conversations: Option<u64> = redis.get(self.key(KEY_SERIAL)).await?;
        let shops_own: u64 = redis.exists(self.key_of(KEY_STATE, SHOP)).await?;
        Ok(conversations.unwrap_or(0) > shops_own)
    }

    /// What a backup holds. Nothing, for any other file.
    pub fn backup_contents(file: impl BufRead) -> io::Result<BackupContents> {
        let mut contents = BackupContents::default();
        for line in file.split(b'\n') {
            let Ok(Line::Data(chunk)) = serde_json::from_slice(&line?) else { continue };
            contents.has_customers |= is_customer_data(&chunk.key);
            if chunk.key == KEY_AUDIT {
                // Its values are pairs that start with an id, which starts with its time.
                let newest = chunk.values.iter().nth_back(1).and_then(|id| id.split_once('-'));
                contents.last_event_ms = newest.and_then(|(ms, _)| ms.parse().ok());
            }
        }
        Ok(contents)
    }

    /// Writes the shop's data as it was at one instant. The bot can go on meanwhile.
    pub async fn back_up(&self, mut out: impl Write) -> Result<(), BackupError> {
        let mut lines = 0;
        let mut write = |line: Line| {
            serde_json::to_writer(&mut out, &line)?;
            out.write_all(b"\n")
        };
        let patient =
            self.reconnected(connection_config().set_response_timeout(Some(SNAPSHOT_TIME)))?;
        let Snapshot { keys, customers, states, files } = patient.run(&SnapshotArgs {}).await?;
        if keys.iter().any(|noted| noted.key == RESTORING) {
            return Err(BackupError::HalfRestored);
        }
        write(Line::ShopbotBackup { layout: layout_of(&keys), time: Timestamp::now() })?;
        for key in files {
            let text: Option<String> = self.redis.clone().get(self.key(&key)).await?;
            let values = vec![text.ok_or(BackupError::Changed)?];
            write(Line::Data(Chunk { key, kind: Kind::String, expires_at: None, values }))?;
            lines += 1;
        }
        let (streams, keys): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|noted| matches!(noted.kind, Kind::Stream));
        let pages = stream::iter(streams).flat_map(|noted| self.pages(noted));
        let conversations = stream::iter(customers.into_iter().zip(states))
            .map(|(customer, state)| self.conversation_keys(customer, state))
            .buffered(32)
            .map_ok(|keys| stream::iter(keys).map(Ok))
            .try_flatten();
        let photos = stream::iter(photo_keys(&keys)).then(|key| self.string_key(key));
        // Streams first: if expiry trims one meanwhile, the logs that it trimmed too will show it.
        let mut pieces =
            pin!(pages.chain(conversations).chain(photos).chain(stream::iter(keys).map(Ok)));
        while let Some(piece) = pieces.next().await {
            let Chunk { key, kind, expires_at, values } = piece?;
            for values in values.chunks(CHUNK) {
                write(Line::Data(Chunk {
                    key: key.clone(),
                    kind,
                    expires_at,
                    values: values.to_vec(),
                }))?;
                lines += 1;
            }
        }
        Ok(write(Line::End { lines })?)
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
        let mut old: Vec<String> = redis.keys(self.key("*")).await?;
        let is_precious = |key: &String| {
            let name = &key[self.prefix.len()..];
            is_customer_data(name) || [KEY_ACCOUNTS, KEY_SETTINGS].contains(&name)
        };
        if !replace && old.iter().any(is_precious) {
            return Err(BackupError::NotEmpty);
        }
        // A refresh token works once, so the pair in use is worth more than the backup's.
        let keeps_tokens = old.contains(&self.key(TOKENS));
        old.retain(|key| ![TOKENS, RESTORING].map(|name| self.key(name)).contains(key));
        let () = redis.set(self.key(RESTORING), 1).await?;
        for keys in old.chunks(CHUNK) {
            let () = redis.del(keys).await?;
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
            if size >= 10 * CHUNK || chunk.key.starts_with(KEY_FILE) {
                batch.exec_async(&mut redis).await?;
                (batch, size) = (redis::pipe(), 0);
            }
        }
        // What was replaced leaves Redis's file when the bot next starts.
        batch.set(self.key(KEY_REWRITE_AT), 0).exec_async(&mut redis).await?;
        self.mark_profile_restored().await?;
        Ok(redis.del(self.key(RESTORING)).await?)
    }

    /// A conversation's state, its log as far as that state knew it, and its search terms.
    async fn conversation_keys(
        &self,
        customer: String,
        state: String,
    ) -> Result<[Chunk; 4], BackupError> {
        let extent = |state: &str| serde_json::from_str::<Extent>(state).map_err(StoreError::from);
        let Extent { no, first, next } = extent(&state)?;
        let [state_key, log_key, terms_key] = [
            format!("{KEY_STATE}:{customer}"),
            format!("{KEY_LOG}:{customer}"),
            format!("{KEY_TERMS}:{no}"),
        ];
        let (mut log, mut terms) = (Vec::new(), Vec::<String>::new());
        for start in (first..next).step_by(CHUNK) {
            let end = next.min(start + CHUNK) - 1;
            let (now, page): (Option<String>, Vec<String>);
            // A full Redis refuses MULTI. Read last, the state shows whether the log was trimmed before.
            (page, terms, now) = redis::pipe()
                .lrange(self.key(&log_key), (start - first) as isize, (end - first) as isize)
                .hgetall(self.key(&terms_key))
                .get(self.key(&state_key))
                .query_async(&mut self.redis.clone())
                .await?;
            let now = extent(&now.ok_or(BackupError::Changed)?)?;
            if (now.no, now.first) != (no, first) {
                return Err(BackupError::Changed);
            }
            log.extend(page);
        }
        let index = terms.iter().step_by(2).flat_map(|term| [format!("{term} {no}"), "0".into()]);
        let keys = [
            (KEY_TERMS.to_owned(), Kind::Zset, index.collect()),
            (terms_key, Kind::Hash, terms),
            (state_key, Kind::String, vec![state]),
            (log_key, Kind::List, log),
        ];
        Ok(keys.map(|(key, kind, values)| Chunk { key, kind, expires_at: None, values }))
    }

    /// A string as it is now. One that has gone has no values, and so gets no line.
    async fn string_key(&self, key: String) -> Result<Chunk, BackupError> {
        let value: Option<String> = self.redis.clone().get(self.key(&key)).await?;
        Ok(Chunk { key, kind: Kind::String, expires_at: None, values: Vec::from_iter(value) })
    }

    /// A stream up to where the snapshot saw it end, in pages, since it is as long as the shop's history.
    fn pages(&self, noted: Chunk) -> impl Stream<Item = Result<Chunk, BackupError>> {
        stream::try_unfold((noted, "-".to_owned()), move |(noted, from)| async move {
            let mut range = redis::cmd("XRANGE");
            range.arg(self.key(&noted.key)).arg(from).arg(&noted.values).arg("COUNT").arg(CHUNK);
            let page: Vec<(String, Vec<String>)> =
                range.query_async(&mut self.redis.clone()).await?;
            let Some(next) = page.last().map(|(id, _)| format!("({id}")) else { return Ok(None) };
            let values = page.into_iter().flat_map(|(id, fields)| [id, fields.join(" ")]).collect();
            Ok(Some((Chunk { values, ..noted.clone() }, (noted, next))))
        })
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

/// The layout of a snapshot, which is an older build's until the bot first starts.
fn layout_of(keys: &[Chunk]) -> u32 {
    let version = keys.iter().find(|noted| noted.key == VERSION);
    version.and_then(|noted| noted.values.first()?.parse().ok()).unwrap_or(LAYOUT_VERSION)
}

/// The keys of the photos and voice notes that a snapshot lists.
fn photo_keys(keys: &[Chunk]) -> Vec<String> {
    let pool = |(index, family): (&'static str, &'static str)| {
        let indexes = keys.iter().filter(move |noted| noted.key == index);
        let members = indexes.flat_map(|noted| noted.values.iter().step_by(2));
        members.filter_map(move |member| Some(format!("{family}:{}", member.split_once(' ')?.1)))
    };
    [(KEY_PHOTOS, KEY_PHOTO), (KEY_COPIES, KEY_COPY)].into_iter().flat_map(pool).collect()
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
