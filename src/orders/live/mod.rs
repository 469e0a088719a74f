//! Sources that are asked at each lookup. They return loose hits, which `hit` checks.
//!
//! A lookup must fail or succeed alike whether or not the order exists. Otherwise "cannot check" and
//! "no such order" would tell a stranger which numbers are real.

mod api;
mod hit;
mod mapping;
mod markup;
mod spelling;
mod sql;
mod template;

use std::time::Duration;

use jiff::tz::TimeZone;

use self::{api::Api, hit::Reader, sql::Database};
use super::{
    OrdersError,
    outside::{LOOKUP_TIMEOUT, News},
    source::Key,
};
use crate::{
    config::{Clock, Env, HttpConfig, Profile, SqlConfig},
    domain::{Channel, CustomerId, Order, Phone},
};

/// Shorter than `LOOKUP_TIMEOUT`, so that a database stops its own work first.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Live {
    system: System,
    reader: Reader,
    pub news: News,
}

enum System {
    Database(Database),
    Api(Box<Api>),
}

/// One `T` for each kind of key.
struct Lookups<T> {
    by_number: T,
    by_phone: Option<T>,
    by_chat: Option<T>,
}

impl Live {
    pub fn sql(config: &SqlConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        let database = Database::new(config, &profile.folder, env)?;
        Ok(Self::new(System::Database(database), config.times, profile, env))
    }

    pub fn http(config: &HttpConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        let api = Api::new(config, env)?;
        let times = api.times;
        Ok(Self::new(System::Api(Box::new(api)), times, profile, env))
    }

    fn new(system: System, times: Clock, profile: &Profile, env: &Env) -> Self {
        let zone = match times {
            Clock::Profile => profile.time_zone.clone(),
            Clock::Utc => TimeZone::UTC,
        };
        let reader = Reader::new(&zone, env.get("MESSENGER_PAGE_ID"));
        Self { system, reader, news: News::default() }
    }

    pub async fn find(&self, key: Key<'_>) -> Result<Option<Order>, OrdersError> {
        let ask = async {
            match &self.system {
                System::Database(database) => database.hits(key, &self.reader).await,
                System::Api(api) => api.hits(key, &self.reader).await,
            }
        };
        let late = |_| Err(format!("no answer came within {} seconds", LOOKUP_TIMEOUT.as_secs()));
        let hits = tokio::time::timeout(LOOKUP_TIMEOUT, ask).await.unwrap_or_else(late);
        // Where nothing was asked, nothing was learned of the source's health.
        let Some(hits) = hits.transpose() else { return Ok(None) };
        let found = hits
            .and_then(|hits| self.reader.newest_exact(&hits, key))
            .map_err(|cause| format!("{} {}: {cause}", self.table(), key.setting()));
        self.news.tell(found.as_ref().map(drop).map_err(Clone::clone));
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
        if let System::Api(api) = &self.system
            && let Some(known) = &api.statuses
        {
            return known.words_for(status).unwrap_or(hit::UNKNOWN);
        }
        if status.parse::<i64>().is_ok() { hit::UNKNOWN } else { status }
    }

    fn table(&self) -> &'static str {
        match self.system {
            System::Database(_) => "[orders.sql]",
            System::Api(_) => "[orders.http]",
        }
    }
}

fn unused_phone() -> Phone {
    "0900000000".parse().expect("it is a phone")
}

impl<T> Lookups<T> {
    fn get(&self, key: Key) -> Option<&T> {
        match key {
            Key::Number(_) => Some(&self.by_number),
            Key::Phone(_) => self.by_phone.as_ref(),
            Key::Chat(_) => self.by_chat.as_ref(),
        }
    }

    /// `parse` is given the spellings that the lookup may use. An error names the lookup.
    fn parse<U>(
        self,
        parse: impl Fn(T, &[spelling::Spelling]) -> Result<U, String>,
    ) -> Result<Lookups<U>, String> {
        let named =
            |name, text, known| parse(text, known).map_err(|cause| format!("{name}: {cause}"));
        let optional = |name, text: Option<T>, known| text.map(|text| named(name, text, known));
        Ok(Lookups {
            by_number: named("by_number", self.by_number, spelling::OF_NUMBER)?,
            by_phone: optional("by_phone", self.by_phone, spelling::OF_PHONE).transpose()?,
            by_chat: optional("by_chat", self.by_chat, spelling::OF_CHAT).transpose()?,
        })
    }
}
