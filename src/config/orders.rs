//! The `[orders]` table of the shop file.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Deserialize;

use super::{HttpConfig, KiotVietConfig, SheetConfig, SqlConfig};
use crate::domain::text::fold;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct OrdersConfig {
    pub source: SourceConfig,
    /// From a field, such as `order_id`, to the header of its column.
    pub columns: IndexMap<String, String>,
    pub statuses: Statuses,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SourceConfig {
    File(PathBuf),
    Sheet(SheetConfig),
    Sql(SqlConfig),
    Http(Box<HttpConfig>),
    KiotViet(KiotVietConfig),
}

/// From the shop's own statuses to the words that a customer is told.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Statuses(IndexMap<String, String>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    file: Option<PathBuf>,
    sheet: Option<SheetConfig>,
    sql: Option<SqlConfig>,
    http: Option<Box<HttpConfig>>,
    kiotviet: Option<KiotVietConfig>,
    #[serde(default)]
    columns: IndexMap<String, String>,
    #[serde(default)]
    statuses: Statuses,
}

impl TryFrom<Written> for OrdersConfig {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let Written { file, sheet, sql, http, kiotviet, columns, statuses } = written;
        let source = match (file, sheet, sql, http, kiotviet) {
            (Some(file), None, None, None, None) => SourceConfig::File(file),
            (None, Some(sheet), None, None, None) => SourceConfig::Sheet(sheet),
            (None, None, Some(sql), None, None) => SourceConfig::Sql(sql),
            (None, None, None, Some(http), None) => SourceConfig::Http(http),
            (None, None, None, None, Some(shop)) if shop.has_product_keys() => {
                return Err("branch and poll_seconds are for [products.kiotviet]");
            }
            (None, None, None, None, Some(shop)) => SourceConfig::KiotViet(shop),
            _ => {
                return Err(
                    "[orders] needs exactly one of file, [orders.sheet], [orders.sql], [orders.http] and [orders.kiotviet]",
                );
            }
        };
        if !matches!(source, SourceConfig::File(_) | SourceConfig::Sheet(_)) && !columns.is_empty()
        {
            return Err(
                "[orders.columns] is for a file or a sheet; use AS in a query, or [orders.http.fields]",
            );
        }
        Ok(Self { source, columns, statuses })
    }
}

impl Statuses {
    /// Case and diacritics count only where they tell two statuses apart.
    pub fn words_for(&self, status: &str) -> Option<&str> {
        let alike = || self.0.iter().find(|(known, _)| fold(known) == fold(status));
        self.0.get(status).or_else(|| Some(alike()?.1)).map(String::as_str)
    }
}
