//! The shop's own database, through the owner's queries. Each driver keeps its session read-only.

mod driver;
mod mysql;
mod postgres;
mod query;
mod sqlite;

use std::path::Path;

use indexmap::IndexMap;
use secrecy::ExposeSecret;
use sqlx::{Error, MySqlPool, PgPool, SqlitePool};

use self::{
    driver::{Cells, MAX_ROWS, blank_row},
    query::Query,
};
use super::{
    hit::{Hit, Reader},
    lookups::Lookups,
};
use crate::{
    config::{Env, SqlConfig},
    domain::Reason,
    orders::key::Key,
    systems::settings,
};

pub struct Database {
    pool: Pool,
    lookups: Lookups<Query>,
}

enum Pool {
    Postgres(PgPool),
    MySql(MySqlPool),
    Sqlite(SqlitePool),
}

impl Database {
    /// Connects at the first lookup.
    pub fn new(config: &SqlConfig, folder: &Path, env: &Env) -> Result<Self, String> {
        let url = settings::secret(env, &config.url_env).map_err(|cause| cause.to_string())?;
        let pool = Pool::new(url.expose_secret(), folder).ok_or_else(|| {
            format!("{} must be a postgres://, mysql:// or sqlite: URL", config.url_env)
        })?;
        let placeholder: fn(usize) -> String = match pool {
            Pool::Postgres(_) => |nth| format!("${nth}"),
            _ => |_| "?".to_owned(),
        };
        let lookups = Lookups {
            by_number: &config.by_number,
            by_phone: config.by_phone.as_ref(),
            by_chat: config.by_chat.as_ref(),
        };
        let lookups = lookups.parse(|sql, known| Query::parse(sql, known, placeholder))?;
        Ok(Self { pool, lookups })
    }

    /// Runs the key's query. `None` if there is none, or the key fills none of its parameters.
    pub async fn hits(&self, key: Key<'_>, reader: &Reader) -> Result<Option<Vec<Hit>>, Reason> {
        let Some(Query { text, parameters }) = self.lookups.get(key) else { return Ok(None) };
        let page_id = reader.page_id.as_deref();
        let values: Vec<_> = parameters.iter().map(|&it| (it, it.of(key, page_id))).collect();
        if values.iter().all(|(_, value)| value.is_none()) {
            return Ok(None);
        }
        let rows = match &self.pool {
            Pool::Postgres(pool) => postgres::rows(pool, text, &values).await,
            Pool::MySql(pool) => mysql::rows(pool, text, &values).await,
            Pool::Sqlite(pool) => sqlite::rows(pool, text, &values).await,
        };
        let mut rows = rows.map_err(cause)?;
        if rows.len() > MAX_ROWS {
            return Err(Reason::TooManyRows { max: MAX_ROWS });
        }
        if rows.is_empty() {
            // A missing column must be noticed now, and not only when an order exists.
            let blank = match &self.pool {
                Pool::Postgres(pool) => blank_row(pool, text, parameters).await,
                Pool::MySql(pool) => blank_row(pool, text, parameters).await,
                Pool::Sqlite(pool) => blank_row(pool, text, parameters).await,
            };
            rows.push(blank.map_err(cause)?);
        }
        Ok(Some(orders(rows)))
    }
}

impl Pool {
    fn new(url: &str, folder: &Path) -> Option<Self> {
        match url.split_once(':')? {
            ("postgres" | "postgresql", _) => postgres::pool(url).ok().map(Self::Postgres),
            ("mysql" | "mariadb", _) => mysql::pool(url).ok().map(Self::MySql),
            ("sqlite", path) => {
                let path = folder.join(path.strip_prefix("//").unwrap_or(path));
                Some(Self::Sqlite(sqlite::pool(&path)))
            }
            _ => None,
        }
    }
}

/// Joins the rows that are items of one order.
fn orders(rows: Vec<Cells>) -> Vec<Hit> {
    let mut orders = IndexMap::new();
    for cells in rows {
        let row = Hit::new(cells);
        let item = row.item();
        orders.entry(row.order_identity()).or_insert(row).add_item(item);
    }
    orders.into_values().collect()
}

/// A database's own words may quote a value, so they are passed on only where they are about the query.
fn cause(error: Error) -> Reason {
    let Error::Database(error) = error else {
        return match error {
            Error::Io(error) => Reason::DatabaseUnreachable { error: error.kind().to_string() },
            Error::PoolTimedOut => Reason::DatabaseBusy,
            Error::Tls(_) => Reason::DatabaseTlsFailed,
            _ => Reason::DatabaseAnswerUnreadable,
        };
    };
    let (code, message) = (error.code().unwrap_or_default(), error.message());
    // PostgreSQL and MySQL give an SQLSTATE, and SQLite a short number.
    match &*code {
        "25006" | "8" => Reason::QueryWrites,
        "57014" | "70100" | "9" => Reason::QueryTooSlow,
        "28000" | "28P01" => Reason::DatabaseRefusedUser,
        "3D000" | "14" => Reason::NoSuchDatabase,
        "1" if message.starts_with("no such") || message.ends_with("syntax error") => {
            Reason::Text(message.to_owned())
        }
        state if state.len() == 5 && state.starts_with("42") => Reason::Text(message.to_owned()),
        _ => Reason::QueryRefused { number: code.to_string() },
    }
}
