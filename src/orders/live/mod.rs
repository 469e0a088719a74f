//! Sources that are asked at each lookup. They return loose hits, which `hit` checks.
//!
//! A lookup must fail or succeed alike whether or not the order exists. Otherwise "cannot check" and
//! "no such order" would tell a stranger which numbers are real.

mod api;
mod hit;
mod lookups;
mod mapping;
mod spelling;
#[cfg(feature = "sql")]
mod sql;
mod template;

use jiff::tz::TimeZone;

use self::{api::Api, hit::Reader, lookups::unused_phone};
use super::{
    error::OrdersError,
    key::Key,
    outside::{LOOKUP_TIMEOUT, LastOutcome},
    status_words::UNKNOWN,
};
use crate::{
    config::{Clock, Env, HttpConfig, Profile, SqlConfig},
    domain::{Channel, CustomerId, Order, Reason},
};

pub struct Live {
    system: System,
    reader: Reader,
    pub last_outcome: LastOutcome,
}

enum System {
    #[cfg(feature = "sql")]
    Database(sql::Database),
    Api(Box<Api>),
}

impl Live {
    #[cfg(not(feature = "sql"))]
    pub fn sql(_: &SqlConfig, _: &Profile, _: &Env) -> Result<Self, String> {
        Err("this shopbot was built without the cargo feature `sql`; build it again without --no-default-features".to_owned())
    }

    #[cfg(feature = "sql")]
    pub fn sql(config: &SqlConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        let database = sql::Database::new(config, &profile.folder, env)?;
        Ok(Self::new(System::Database(database), config.times, profile, env))
    }

    pub fn http(config: &HttpConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        let api = Api::new(config, env)?;
        let times = api.times;
        Ok(Self::new(System::Api(Box::new(api)), times, profile, env))
    }

    fn new(system: System, times: Clock, profile: &Profile, env: &Env) -> Self {
        let zone = match times {
            Clock::Shop => profile.time_zone.clone(),
            Clock::Utc => TimeZone::UTC,
        };
        let reader = Reader::new(&zone, env.get("MESSENGER_PAGE_ID"));
        Self { system, reader, last_outcome: LastOutcome::default() }
    }

    pub async fn find(&self, key: Key<'_>) -> Result<Option<Order>, OrdersError> {
        let ask = async {
            match &self.system {
                #[cfg(feature = "sql")]
                System::Database(database) => database.hits(key, &self.reader).await,
                System::Api(api) => api.hits(key, &self.reader).await,
            }
        };
        let late = |_| Err(Reason::NoAnswerWithin { seconds: LOOKUP_TIMEOUT.as_secs() });
        let hits = tokio::time::timeout(LOOKUP_TIMEOUT, ask).await.unwrap_or_else(late);
        // Where nothing was asked, nothing was learned of the source's health.
        let Some(hits) = hits.transpose() else { return Ok(None) };
        let found = hits
            .and_then(|hits| self.reader.newest_exact(&hits, key))
            .map_err(|cause| cause.at(format!("{} {}", self.table(), key.setting())));
        self.last_outcome.set(found.as_ref().map(drop).map_err(Clone::clone));
        found.map_err(OrdersError::Unavailable)
    }

    /// Makes each kind of lookup, with keys that are unlikely to be anyone's.
    pub async fn probe(&self) -> Result<(), OrdersError> {
        let chat = CustomerId::new(Channel::Messenger, "1").expect("it is an id");
        self.find(Key::Number(&"999999999".parse().expect("it is a number"))).await?;
        self.find(Key::Phone(&unused_phone())).await?;
        self.find(Key::Chat(&chat)).await.map(drop)
    }

    /// For a status that the shop file has no words for. A bare code would tell the model nothing.
    pub fn words_for<'a>(&'a self, status: &'a str) -> &'a str {
        let preset = match &self.system {
            #[cfg(feature = "sql")]
            System::Database(_) => None,
            System::Api(api) => api.statuses.as_ref(),
        };
        match preset {
            Some(known) => known.words_for(status).unwrap_or(UNKNOWN),
            None if status.parse::<i64>().is_ok() => UNKNOWN,
            None => status,
        }
    }

    fn table(&self) -> &'static str {
        match self.system {
            #[cfg(feature = "sql")]
            System::Database(_) => "[orders.sql]",
            System::Api(_) => "[orders.http]",
        }
    }
}
