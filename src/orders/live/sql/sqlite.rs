use std::{path::Path, time::Instant};

use sqlx::{
    Error, Row, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteRow},
};

use super::driver::{Cells, Parameters, STATEMENT_TIMEOUT, cells, fetch, pool_options};

const STEPS_PER_TIMEOUT_CHECK: i32 = 10_000;

pub fn pool(path: &Path) -> SqlitePool {
    let options =
        SqliteConnectOptions::new().filename(path).read_only(true).busy_timeout(STATEMENT_TIMEOUT);
    // A kept connection would go on reading a file that a fresh copy has replaced.
    pool_options().after_release(|_, _| Box::pin(async { Ok(false) })).connect_lazy_with(options)
}

pub async fn rows(
    pool: &SqlitePool,
    sql: &str,
    parameters: &Parameters,
) -> Result<Vec<Cells>, Error> {
    let mut connection = pool.acquire().await?;
    let deadline = Instant::now() + STATEMENT_TIMEOUT;
    let in_time = move || Instant::now() < deadline;
    connection.lock_handle().await?.set_progress_handler(STEPS_PER_TIMEOUT_CHECK, in_time);
    let rows = fetch(&mut *connection, sql, parameters).await?;
    Ok(rows.iter().map(|row| cells(row.columns(), |name| text(row, name))).collect())
}

/// SQLite turns a value of any type into text, and ends a whole REAL with `.0`.
fn text(row: &SqliteRow, column: &str) -> Result<String, Error> {
    Ok(row.try_get_unchecked::<Option<String>, _>(column)?.unwrap_or_default())
}
