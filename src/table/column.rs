//! The columns that the shop file names, and what can be wrong with a header. `F` is what a column can hold.

use std::{fmt::Display, str::FromStr};

use indexmap::IndexMap;
use strum::VariantArray;

use crate::domain::Language;

/// A header is cut to this, since each remark has a copy.
const MAX_HEADER_CHARS: usize = 60;

/// The column that a cause is about.
#[derive(Clone, Debug)]
pub struct Column<F> {
    pub field: F,
    /// `None` where the field has no single column.
    pub header: Option<String>,
}

#[derive(Clone, Debug)]
pub enum HeaderCause<F> {
    /// The shop file names a column for a key that is no field.
    UnknownField(String),
    /// The header that the shop file gives for the field is not there.
    MissingNamedColumn {
        header: String,
        field: F,
    },
    RepeatedColumn(Column<F>),
}

/// `[orders.columns]` or `[products.columns]`: from a field's name to its header.
/// An empty header leaves the field out.
#[derive(Clone)]
pub struct NamedColumns(pub IndexMap<String, String>);

impl NamedColumns {
    pub fn header_of(&self, field: impl Display) -> Option<&str> {
        self.0.get(&field.to_string()).map(String::as_str)
    }

    /// Each field that is given a header, with that header.
    pub fn headers<F: FromStr>(&self) -> impl Iterator<Item = (F, &str)> {
        let named = self.0.iter().filter(|(_, header)| !header.is_empty());
        named.filter_map(|(field, header)| Some((field.parse().ok()?, header.as_str())))
    }

    /// Fails if a key is not the name of a field.
    pub fn check<F: FromStr>(&self) -> Result<(), HeaderCause<F>> {
        let unknown = self.0.keys().find(|name| name.parse::<F>().is_err());
        unknown.map_or(Ok(()), |name| Err(HeaderCause::UnknownField(name.clone())))
    }
}

impl<F> Column<F> {
    pub fn new(field: F, header: Option<&str>) -> Self {
        Self { field, header: header.map(|it| it.chars().take(MAX_HEADER_CHARS).collect()) }
    }

    /// Its header in the file, or else `name`.
    pub fn header_or(&self, name: &str) -> String {
        self.header.as_deref().unwrap_or(name).to_owned()
    }
}

impl<F: Copy + Display + VariantArray> HeaderCause<F> {
    /// `section` is where the shop file names columns. `name` gives what a column is called for the reader.
    pub fn words(
        &self,
        language: Language,
        section: &str,
        name: impl Fn(&Column<F>) -> String,
    ) -> String {
        let t = |vi: &str, en: &str| language.pick(vi, en).to_owned();
        match self {
            Self::UnknownField(key) => {
                let known = F::VARIANTS.iter().map(F::to_string).collect::<Vec<_>>().join(", ");
                t(
                    &format!("mục {section} có {key:?}; mục này chỉ nhận {known}"),
                    &format!("{section} has {key:?}; it takes {known}"),
                )
            }
            Self::MissingNamedColumn { header, field } => {
                let field = name(&Column::new(*field, None));
                t(
                    &format!("không có cột {header:?}, tên mà tệp cửa hàng đặt cho {field}"),
                    &format!("no column is named {header:?}, the shop file's {field}"),
                )
            }
            Self::RepeatedColumn(column) => t(
                &format!("có hai cột cùng tên {}; hãy đổi tên một cột", name(column)),
                &format!("two columns are named {}; rename one", name(column)),
            ),
        }
    }
}

/// Puts a column's name before the words for what is wrong in it.
pub fn in_column(language: Language, name: &str, words: &str) -> String {
    format!("{} {name}: {words}", language.pick("cột", "column"))
}
