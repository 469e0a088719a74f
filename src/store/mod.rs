//! Redis: the only place that knows keys and scripts.
//!
//! Every key starts with `{prefix}:`, so a shop's keys share one cluster slot.
//!
//! | Key | Holds |
//! |---|---|
//! | `version`, `migrating` | The layout's version, and a mark while older data is being brought to it |
//! | `c:<customer>`, `log:<customer>` | A conversation's state and events; see `lua/lib/conversation.lua` |
//! | `c:shop`, `log:shop` | The same for events of the whole shop |
//! | `serial`, `owners`, `aliases` | Conversation numbers, whose they are, and Zalo's second id for a customer |
//! | `audit`, `audit:notable` | Streams that order all events, and the rare ones, by conversation number |
//! | `due`, `parked` | Customers by when they need a worker; those who wait for the shop to be resumed |
//! | `clock-was` | The latest time that the clock had shown before it was set back |
//! | `flagged`, `paused`, `blocked`, `recent:<channel>`, `active:<date>` | Conversation numbers, for staff's lists |
//! | `terms`, `terms:<no>` | Names, phones and order numbers to search by, and those of one conversation |
//! | `photo:<id>`, `photos`, `photos:of:<no>` | The photos that staff have sent; see `lua/lib/files.lua` |
//! | `copy:<id>`, `copies`, `copies:of:<no>` | The same for copies of customers' photos and voice notes |
//! | `ids:<no>` | Where a conversation's log has each message, by a digest of the platform's id for it |
//! | `comments`, `comments:*` | Comments that wait for the bot or for staff; see `lua/lib/comments.lua` |
//! | `trial:<account>` | For a day, an owner's trial chat with the bot |
//! | `cases`, `cases:*` | The owner's test cases and their last run; see `lua/cases.lua` |
//! | `order:<number>`, `orders`, `orders:*` | The order book and its indexes; see `lua/lib/orders.lua` |
//! | `orders:expiring`, `orders:expired-to` | Orders to anonymise once finished; how far expiry has read the book |
//! | `lapsed` | Customers whose conversation has expired while they are still in orders, with their alias |
//! | `changes:<digest>` | Approved changes to an order of the shop's own system |
//! | `changes:by:<customer>` | The orders of the book that hold words of a customer who does not own them |
//! | `transfer:<id>`, `transfers`, `transfer-ref:<digest>` | Banks' transfers; those listed for staff, by time; which service reported a bank's reference |
//! | `bank-account`, `signing-key` | The account last seen in the profile; the key that signs QR codes' addresses |
//! | `upload`, `upload:staged`, `upload:<id>` | The uploaded orders in use, those being previewed, and the lines of each |
//! | `products-upload`, `products-upload:staged`, `products-upload:<id>` | The same for uploaded products; a line is one product as JSON |
//! | `stock`, `stock:placed` | By a variant's id: the units left, and those in orders that are not yet accepted |
//! | `stock:said`, `stock:read-at` | The count that each variant's source last gave; when each source was read |
//! | `profile`, `profile:history` | The shop's profile with the shop file as last imported; its latest edits |
//! | `file:<digest>` | A picture or a document of the profile, in Base64. It expires unless the profile or its history needs it |
//! | `desk`, `review` | What staff have set for the shop; replies and questions to look at |
//! | `accounts`, `session:<digest>`, `attempts:<digest>` | Staff accounts, who is signed in, and wrong passwords |
//! | `account-links` | One-time links that make an account or reset a password; see `lua/lib/accounts.lua` |
//! | `secrets`, `secrets:staged:<service>` | The keys and tokens that were set in the console, by variable; for a minute, those that a platform is trying |
//! | `setup` | The channels that have delivered an answer, and whether the checklist's banner is hidden |
//! | `alerts:<sink>`, `quiet:<alert>` | Alerts by when they are due; until when one is not repeated |
//! | `devices`, `vapid-key` | Browsers that take push notifications, each of which is a sink; the key that signs pushes |
//! | `new-order` | For two minutes, when a customer last placed an order, so that an open console chimes |
//! | `seen:`, `erased:`, `guesses:<digest>` | Expiring marks that hold no id |
//! | `backup` | While a backup runs, what scripts have overwritten since it began; see `lua/lib/backup.lua` |
//! | `restoring` | A mark while a restore has begun and not finished |
//! | `rewrite-at` | When Redis's file is next rewritten, to be rid of deleted text |
//! | `hold:<channel>` | Until when a platform has asked us to wait |
//! | `day:<date>`, `faults` | A day's figures; what is broken now |
//! | `test-write` | Written and deleted in one script, to prove that Redis can store a message |
//! | `replica-marker` | Written and deleted in one script, so that there is a write to wait for |
//! | `zalo:tokens`, `zalo:refreshing` | The OA's token pair and the lock on spending it |
//! | `zalo:attempt:<digest>` | For ten minutes, the PKCE verifier of an attempt to connect the OA |

mod account_changes;
mod account_links;
mod accounts;
mod actions;
mod alerts;
mod audit;
mod backup;
mod book;
mod capacity;
mod cases;
mod comments;
mod commit;
mod connection;
mod conversations;
mod copies;
mod devices;
mod entry;
mod erasure;
mod faults;
mod guesses;
mod health;
mod inbox;
mod migration;
mod order_update;
mod photos;
mod private;
mod profile;
mod queue;
mod replication;
mod script;
mod search;
mod secrets;
mod staff_settings;
mod stock;
mod transfers;
mod trial;
mod turn;
mod unsend;
mod upload;
mod zalo_token;

use std::{sync::Arc, time::Duration};

use arc_swap::ArcSwap;
use futures_util::TryStreamExt;
use jiff::tz::TimeZone;
use redis::{AsyncCommands, AsyncConnectionConfig, ScanOptions, aio::ConnectionLike};
use secrecy::SecretString;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;

use self::connection::Connection;
use crate::domain::Reason;

pub use self::{
    account_changes::{AccountChange, AccountOutcome, Authority},
    accounts::Tally,
    alerts::{Alert, AlertSubject, Approval},
    audit::{AuditFilter, AuditPage, AuditRange, LOG_PAGE, Position},
    backup::{BackupContents, BackupError, BackupFile, NightlyBackups},
    book::BookIndex,
    capacity::Disk,
    cases::{CaseBook, CaseRun, CaseWrite, ListedCase, RunLease},
    comments::{
        COMMENTS_STOP, CommentAction, CommentClaim, CommentJob, CommentLane, CommentList,
        CommentPlan, CommentQueue, CommentTask, CommentTurn, ListedComment, PrivateReply,
        ReplyPlan, Retry,
    },
    commit::{Commit, Reply, Settlement},
    connection::{RedisAddress, Replicas},
    conversations::{Conversation, ConversationFilter, ConversationPage},
    copies::Fetching,
    devices::MAX_DEVICES,
    health::{Backlog, Durability, UnfitRedis},
    order_update::UpdateOutcome,
    private::{PrivateRedis, PrivateRedisError},
    profile::{KeptFile, LastImport, ProfileWrite, StoredProfile},
    queue::{Claimed, Job, LEASE, Lease, Next, SendOutcome, Sending, Step, UnmarkedMessage},
    script::assembled_scripts,
    secrets::SetupProgress,
    staff_settings::{REVIEW_PAGE, ReviewItem},
    stock::{StockCount, StockImport, StockSource},
    trial::{Trial, TrialEffect},
    turn::Turn,
    upload::{Upload, UploadKind},
    zalo_token::{RefreshLock, ZaloTokens},
};

/// Raised, with a migration, whenever an older build could misread what a newer one stores.
const LAYOUT_VERSION: u32 = 2;

#[derive(Clone)]
pub struct Store {
    redis: Connection,
    /// `{prefix}:`, the hash tag that every key of this shop starts with.
    prefix: Arc<str>,
    /// Decides the day that a figure counts towards. Clones share it.
    time_zone: Arc<ArcSwap<TimeZone>>,
    /// Notified whenever a script is sent, so that a write that can wait shares its fsync.
    busy: Arc<Notify>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.reason())]
pub enum StoreError {
    Redis(redis::RedisError),
    Slow,
    Unreadable,
    NewerLayout(u32),
}

impl StoreError {
    /// Whether Redis is only away, starting or failing over.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Redis(error) if script::is_passing(error))
    }

    pub fn reason(&self) -> Reason {
        match self {
            Self::Redis(error) => Reason::Redis { error: error.to_string() },
            Self::Slow => Reason::NoAnswerInTime { service: "Redis".to_owned() },
            Self::Unreadable => Reason::DataUnreadable,
            &Self::NewerLayout(found) => Reason::NewerLayout { found, known: LAYOUT_VERSION },
        }
    }
}

impl From<redis::RedisError> for StoreError {
    fn from(error: redis::RedisError) -> Self {
        Self::Redis(error)
    }
}

// A parser's message may quote the data, which must stay out of the log.
impl From<serde_json::Error> for StoreError {
    fn from(_: serde_json::Error) -> Self {
        Self::Unreadable
    }
}

impl Store {
    pub async fn connect(url: &str, prefix: &str, time_zone: TimeZone) -> Result<Self, StoreError> {
        let mut redis = Connection::new(Arc::new(url.parse()?), connection_config());
        // A wrong address fails at once, while a Redis that is loading its data is waited for below.
        redis.req_packed_command(&redis::cmd("PING")).await?;
        let store = Self {
            redis,
            prefix: format!("{{{prefix}}}:").into(),
            time_zone: Arc::new(ArcSwap::from_pointee(time_zone)),
            busy: Arc::default(),
        };
        script::retry_for(Duration::from_secs(60), || store.check_layout()).await?;
        Ok(store)
    }

    pub fn set_time_zone(&self, zone: TimeZone) {
        self.time_zone.store(Arc::new(zone));
    }

    /// The same store on a new connection, which lives on the thread that first uses it.
    pub fn detached(&self) -> Result<Self, StoreError> {
        self.reconnected(connection_config())
    }

    fn reconnected(&self, config: AsyncConnectionConfig) -> Result<Self, StoreError> {
        let redis = Connection::new(self.redis.address().clone(), config);
        Ok(Self { redis, ..self.clone() })
    }

    async fn check_layout(&self) -> Result<(), StoreError> {
        let mut redis = self.redis.clone();
        match redis.get(self.key(migration::VERSION)).await? {
            Some(version) if version > LAYOUT_VERSION => Err(StoreError::NewerLayout(version)),
            Some(_) => Ok(()),
            None => Ok(redis.set_nx(self.key(migration::VERSION), LAYOUT_VERSION).await?),
        }
    }

    /// A secret that is made on first use, and that all processes share.
    async fn get_or_set(
        &self,
        name: &str,
        make: impl FnOnce() -> String,
    ) -> Result<SecretString, StoreError> {
        let (mut redis, name) = (self.redis.clone(), self.key(name));
        if let Some(secret) = redis.get::<_, Option<String>>(&name).await? {
            return Ok(secret.into());
        }
        let () = redis.set_nx(&name, make()).await?;
        Ok(redis.get::<_, String>(&name).await?.into())
    }

    /// Reads a key whose value is JSON.
    async fn get_json<T: DeserializeOwned>(&self, key: String) -> Result<Option<T>, StoreError> {
        let stored: Option<String> = self.redis.clone().get(key).await?;
        Ok(stored.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// The keys that start with `start`, read in steps that do not hold Redis up. A key may come up twice.
    async fn keys_starting_with(&self, start: &str) -> Result<Vec<String>, StoreError> {
        let mut redis = self.redis.clone();
        let scan = ScanOptions::default().with_pattern(format!("{start}*")).with_count(1000);
        let keys = redis.scan_options(scan).await?.try_collect().await?;
        Ok(keys)
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// One key of a family, such as `day:<date>`.
    fn key_of(&self, family: &str, member: impl std::fmt::Display) -> String {
        format!("{}{family}:{member}", self.prefix)
    }
}

/// A lost connection fails fast and is made again by the next command; callers decide how long to retry.
fn connection_config() -> AsyncConnectionConfig {
    AsyncConnectionConfig::new()
        .set_connection_timeout(Some(Duration::from_secs(3)))
        .set_response_timeout(Some(Duration::from_secs(5)))
}
