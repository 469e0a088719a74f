//! The `[products]` table of the shop file.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Deserialize;

use super::{KiotVietConfig, SheetConfig};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct ProductsConfig {
    pub source: ProductSourceConfig,
    /// From a field, such as `price`, to the header of its column.
    pub columns: IndexMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ProductSourceConfig {
    File(PathBuf),
    Sheet(SheetConfig),
    KiotViet(KiotVietConfig),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    file: Option<PathBuf>,
    sheet: Option<SheetConfig>,
    kiotviet: Option<KiotVietConfig>,
    #[serde(default)]
    columns: IndexMap<String, String>,
}

impl ProductsConfig {
    /// Whether an upload may stand in for the source. It must not hide one that is kept up to date by itself.
    pub fn accepts_uploads(&self) -> bool {
        matches!(self.source, ProductSourceConfig::File(_))
    }
}

impl TryFrom<Written> for ProductsConfig {
    type Error = &'static str;

    fn try_from(Written { file, sheet, kiotviet, columns }: Written) -> Result<Self, Self::Error> {
        let source = match (file, sheet, kiotviet) {
            (Some(file), None, None) => ProductSourceConfig::File(file),
            (None, Some(sheet), None) => ProductSourceConfig::Sheet(sheet),
            (None, None, Some(_)) if !columns.is_empty() => {
                return Err("[products.columns] is for a file or a sheet");
            }
            (None, None, Some(kiotviet)) => ProductSourceConfig::KiotViet(kiotviet),
            _ => {
                return Err(
                    "[products] needs exactly one of file, [products.sheet] and [products.kiotviet]",
                );
            }
        };
        Ok(Self { source, columns })
    }
}
