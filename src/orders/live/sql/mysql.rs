//! MySQL and MariaDB.

use sqlx::{
    AssertSqlSafe, Error, Executor, MySqlConnection, MySqlPool, Row, TypeInfo, ValueRef,
    mysql::{MySql, MySqlRow},
    types::chrono::NaiveDateTime,
};

use super::driver::{Cells, Parameters, STATEMENT_TIMEOUT, cells, fetch, pool_options};
use crate::orders::live::hit::without_zero_fraction;

pub fn pool(url: &str) -> Result<MySqlPool, Error> {
    let options = pool_options::<MySql>();
    options.after_connect(|connection, _| Box::pin(restrict(connection))).connect_lazy(url)
}

pub async fn rows(
    pool: &MySqlPool,
    sql: &str,
    parameters: &Parameters,
) -> Result<Vec<Cells>, Error> {
    let rows = fetch(pool, sql, parameters).await?;
    Ok(rows.iter().map(|row| cells(row.columns(), |name| text(row, name))).collect())
}

async fn restrict(connection: &mut MySqlConnection) -> Result<(), Error> {
    connection.execute("SET SESSION TRANSACTION READ ONLY").await?;
    let version: String = connection.fetch_one("SELECT VERSION()").await?.try_get_unchecked(0)?;
    let limit = if version.contains("MariaDB") {
        format!("SET max_statement_time = {}", STATEMENT_TIMEOUT.as_secs())
    } else {
        format!("SET max_execution_time = {}", STATEMENT_TIMEOUT.as_millis())
    };
    connection.execute(AssertSqlSafe(limit)).await.map(drop)
}

fn text(row: &MySqlRow, column: &str) -> Result<String, Error> {
    let value = row.try_get_raw(column)?;
    if value.is_null() {
        return Ok(String::new());
    }
    let time = || row.try_get_unchecked::<NaiveDateTime, _>(column);
    Ok(match value.type_info().name() {
        "DATETIME" | "DATE" => time()?.to_string(),
        // The driver keeps the session in UTC.
        "TIMESTAMP" => format!("{}Z", time()?),
        "DECIMAL" => without_zero_fraction(row.try_get_unchecked(column)?).to_owned(),
        "FLOAT" | "DOUBLE" => row.try_get::<f64, _>(column)?.to_string(),
        name if name.ends_with("UNSIGNED") => row.try_get::<u64, _>(column)?.to_string(),
        name if name.ends_with("INT") || name == "BOOLEAN" => {
            row.try_get_unchecked::<i64, _>(column)?.to_string()
        }
        "TIME" | "YEAR" | "BIT" => row.try_get(column)?,
        _ => row.try_get_unchecked(column)?,
    })
}
