//! What the drivers for PostgreSQL, MySQL and SQLite share.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt};
use sqlx::{
    AssertSqlSafe, Column, Encode, Error, Executor, IntoArguments, SqlSafeStr, Statement, Type,
    pool::PoolOptions,
};

use crate::{
    config::OrderField,
    orders::live::{hit::or_warn, spelling::Spelling},
};

pub const MAX_ROWS: usize = 1000;
/// Shorter than `LOOKUP_TIMEOUT`, so that a database stops its own work first.
pub const STATEMENT_TIMEOUT: Duration = Duration::from_secs(3);

pub type Parameters = [(Spelling, Option<String>)];
/// The columns that are named for a field, as text.
pub type Cells = Vec<(OrderField, String)>;

pub fn pool_options<DB: sqlx::Database>() -> PoolOptions<DB> {
    PoolOptions::new()
        .max_connections(4)
        .acquire_timeout(STATEMENT_TIMEOUT)
        .idle_timeout(Duration::from_secs(60))
}

/// Runs the query. Returns at most `MAX_ROWS + 1` rows, so that the caller can tell that there are too many.
pub async fn fetch<'c, DB>(
    executor: impl Executor<'c, Database = DB>,
    sql: &str,
    parameters: &Parameters,
) -> Result<Vec<DB::Row>, Error>
where
    DB: sqlx::Database<Arguments: IntoArguments<DB>>,
    for<'q> Option<String>: Encode<'q, DB> + Type<DB>,
    for<'q> Option<i64>: Encode<'q, DB> + Type<DB>,
{
    // The text is the owner's. All that a customer typed is bound.
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for (spelling, value) in parameters {
        query = match spelling {
            Spelling::Id => query.bind(value.as_ref().and_then(|id| id.parse::<i64>().ok())),
            _ => query.bind(value.clone()),
        };
    }
    query.fetch(executor).take(MAX_ROWS + 1).try_collect().await
}

/// The query's columns with nothing in them. The query is not run.
pub async fn blank_row<'c, DB: sqlx::Database>(
    executor: impl Executor<'c, Database = DB>,
    sql: &str,
    parameters: &[Spelling],
) -> Result<Cells, Error>
where
    String: Type<DB>,
    i64: Type<DB>,
{
    let type_of = |spelling: &Spelling| match spelling {
        Spelling::Id => i64::type_info(),
        _ => String::type_info(),
    };
    let types: Vec<_> = parameters.iter().map(type_of).collect();
    let statement = executor.prepare_with(AssertSqlSafe(sql).into_sql_str(), &types).await?;
    Ok(cells(statement.columns(), |_| Ok(String::new())))
}

/// Reads each column that is named for a field. One that `text` cannot read is empty.
pub fn cells(columns: &[impl Column], text: impl Fn(&str) -> Result<String, Error>) -> Cells {
    let named = columns.iter().filter_map(|it| Some((it.name().parse().ok()?, it.name())));
    let read = |field, name| or_warn(field, text(name).or(Err("cast the column to text")));
    named.map(|(field, name)| (field, read(field, name).unwrap_or_default())).collect()
}
