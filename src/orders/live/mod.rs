//! Sources that are asked at each lookup. They return loose hits, which `hit` checks.
//!
//! A lookup must fail or succeed alike whether or not the order exists. Otherwise "cannot check" and
//! "no such order" would tell a stranger which numbers are real.

mod api;
mod hit;
mod kiotviet;
mod lookups;
mod mapping;
mod markup;
mod spelling;
#[cfg(feature = "sql")]
mod sql;
mod template;

use jiff::tz::{self, TimeZone};

use self::{api::Api, hit::Reader, kiotviet::Sales, lookups::unused_phone};
use super::{
    error::OrdersError,
    key::Key,
    remote::{LOOKUP_TIMEOUT, LastOutcome},
    status_words::UNKNOWN,
};
use crate::{
    config::{Clock, Env, HttpConfig, KiotVietConfig, Profile, SqlConfig},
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
    KiotViet(Box<Sales>),
}

impl Live {
    #[cfg(not(feature = "sql"))]
    pub fn sql(_: &SqlConfig, _: &Profile, _: &Env) -> Result<Self, String> {
        Err("this shopbot was built without the cargo feature `sql`; build it again without --no-default-features".to_owned())
    }

    #[cfg(feature = "sql")]
    pub fn sql(config: &SqlConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        let database = sql::Database::new(config, &profile.folder, env)?;
        Ok(Self::new(System::Database(database), &zone_of(config.times, profile), env))
    }

    pub fn http(config: &HttpConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        let api = Api::new(config, env)?;
        let zone = zone_of(api.times, profile);
        Ok(Self::new(System::Api(Box::new(api)), &zone, env))
    }

    pub fn kiotviet(config: &KiotVietConfig, env: &Env) -> Result<Self, Reason> {
        let system = System::KiotViet(Box::new(Sales::new(config, env)?));
        Ok(Self::new(system, &TimeZone::fixed(tz::offset(7)), env))
    }

    /// `zone` is that of the times that come without an offset.
    fn new(system: System, zone: &TimeZone, env: &Env) -> Self {
        let reader = Reader::new(zone, env.get("MESSENGER_PAGE_ID"));
        Self { system, reader, last_outcome: LastOutcome::default() }
    }

    pub async fn find(&self, key: Key<'_>) -> Result<Option<Order>, OrdersError> {
        let ask = async {
            match &self.system {
                #[cfg(feature = "sql")]
                System::Database(database) => database.hits(key, &self.reader).await,
                System::Api(api) => api.hits(key, &self.reader).await,
                System::KiotViet(sales) => sales.hits(key).await,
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

    /// The preset's words for a status that the shop file does not map.
    /// A bare number becomes "unknown", since it would tell the model nothing.
    pub fn words_for<'a>(&'a self, status: &'a str) -> &'a str {
        let preset = match &self.system {
            #[cfg(feature = "sql")]
            System::Database(_) => None,
            System::Api(api) => api.statuses.as_ref(),
            System::KiotViet(_) => None,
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
            System::KiotViet(_) => "[orders.kiotviet]",
        }
    }
}

fn zone_of(times: Clock, profile: &Profile) -> TimeZone {
    match times {
        Clock::Shop => profile.time_zone.clone(),
        Clock::Utc => TimeZone::UTC,
    }
}
