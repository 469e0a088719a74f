use serde_json::{Map, Value};
use sqlx::{AssertSqlSafe, Error, PgPool, Row};

use super::driver::{Cells, MAX_ROWS, Parameters, STATEMENT_TIMEOUT, fetch, pool_options};
use crate::orders::live::hit::json_text;

pub fn pool(url: &str) -> Result<PgPool, Error> {
    pool_options().connect_lazy(url)
}

pub async fn rows(pool: &PgPool, sql: &str, parameters: &Parameters) -> Result<Vec<Cells>, Error> {
    // For the transaction only: through PgBouncer, a session's settings would reach the shop's other programs.
    let begin =
        format!("BEGIN READ ONLY; SET LOCAL statement_timeout = {}", STATEMENT_TIMEOUT.as_millis());
    let mut transaction = pool.begin_with(AssertSqlSafe(begin)).await?;
    // As JSON, a column of any type comes as text or a number.
    let sql = format!("SELECT row_to_json(hit)::text FROM ({sql}\n) hit LIMIT {}", MAX_ROWS + 1);
    let rows = fetch(&mut *transaction, &sql, parameters).await?;
    rows.iter().map(|row| cells(row.try_get(0)?)).collect()
}

fn cells(json: &str) -> Result<Cells, Error> {
    let row: Map<String, Value> =
        serde_json::from_str(json).map_err(|error| Error::Decode(error.into()))?;
    Ok(row
        .iter()
        .filter_map(|(name, value)| Some((name.parse().ok()?, json_text(value))))
        .collect())
}
