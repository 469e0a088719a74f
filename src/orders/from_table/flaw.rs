//! Why a table of orders is refused, a row skipped or a cell left out, as codes, and their words.

use std::fmt;

use strum::VariantArray;

use super::{cell_error::CellError, fields::Field};
use crate::{
    domain::{Bilingual, Language, Reason},
    table::{self, FileCause, UnreadCause},
};

pub type Flaw = table::Flaw<Cause>;

/// It never quotes a cell below the header.
#[derive(Clone, Debug)]
pub enum Cause {
    // The table is refused.
    File(FileCause),
    Interrupted,
    Empty,
    /// A key of `[orders.columns]` that is no field.
    UnknownField(String),
    MissingColumns(Vec<Field>),
    /// The header that `[orders.columns]` gives for the field is not there.
    MissingNamedColumn {
        header: String,
        field: Field,
    },
    RepeatedColumn(Column),
    SecondHeader {
        first_line: u64,
    },
    OtherSeparator,
    TooManyCells,
    CutOff,
    SameNumber {
        number: Column,
        first_line: u64,
        differing: Column,
    },

    // A row is skipped.
    RepeatedNumber,
    ItemWithoutOrder,
    NotAnOrder,
    MissingCell {
        line: u64,
    },

    // A cell is left out. If it is the order's number, its row is skipped.
    BadCell(Column, CellError),
    UnreadCell(Column, UnreadCause),
}

/// The column that a cause is about.
#[derive(Clone, Debug)]
pub struct Column {
    pub field: Field,
    /// `None` where the field has no single column.
    pub header: Option<String>,
}

impl Column {
    /// A header is cut to this, since each remark has a copy.
    const MAX_HEADER_CHARS: usize = 60;

    pub fn new(field: Field, header: Option<&str>) -> Self {
        Self { field, header: header.map(|it| it.chars().take(Self::MAX_HEADER_CHARS).collect()) }
    }
}

impl Cause {
    /// `name` gives what a column is called for the reader.
    pub fn words(&self, language: Language, name: impl Fn(&Column) -> String) -> String {
        let t = |vi: &str, en: &str| language.pick(vi, en).to_owned();
        let orders = language.pick("đơn hàng", "orders");
        let in_column = |column, words: &str| {
            format!("{} {}: {words}", language.pick("cột", "column"), name(column))
        };
        let needed = language.pick(
            "dòng tiêu đề cần có các cột Mã đơn, Điện thoại và Trạng thái, với tên này hoặc tên \
             thông dụng khác; có thể đặt tên khác ở mục [orders.columns] trong tệp cửa hàng",
            "the header row needs order_id, phone and status, under these or their usual \
             Vietnamese names; [orders.columns] in the shop file can name others",
        );
        match self {
            Self::File(cause) => cause.words(language, orders),
            Self::Interrupted => t("không đọc được tệp", "the file cannot be read"),
            Self::Empty => format!("{}; {needed}", language.pick("tệp trống", "the file is empty")),
            Self::UnknownField(key) => {
                let known = list(Field::VARIANTS, Field::to_string);
                t(
                    &format!("mục [orders.columns] có {key:?}; mục này chỉ nhận {known}"),
                    &format!("[orders.columns] has {key:?}; it takes {known}"),
                )
            }
            // In each language, these are the names that `needed` asks for.
            Self::MissingColumns(fields) => {
                let vi = list(fields, |&field| name(&Column::new(field, None)));
                t(
                    &format!("không có cột {vi}; {needed}"),
                    &format!("no column is named {}; {needed}", list(fields, Field::to_string)),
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
            Self::SecondHeader { first_line } => t(
                &format!(
                    "dòng tiêu đề này khác với dòng {first_line}; hãy chỉ dùng một dòng tiêu đề"
                ),
                &format!("this header differs from the one on line {first_line}; use one header"),
            ),
            Self::OtherSeparator => t(
                "các ô không dùng cùng dấu phân cách với dòng tiêu đề",
                "the cells are not separated as the header's are",
            ),
            Self::TooManyCells => t(
                "dòng này có nhiều ô hơn dòng tiêu đề; hãy đặt ô có chứa dấu phân cách trong ngoặc kép",
                "this row has more cells than the header; put quotes around a cell that holds the separator",
            ),
            Self::CutOff => t(
                "tệp kết thúc giữa chừng ở dòng này; hãy ghi hết dòng rồi xuống dòng",
                "the file ends in the middle of this row; finish it and end it with a line break",
            ),
            Self::SameNumber { number, first_line, differing } => {
                let differing = name(differing);
                let words = t(
                    &format!("dòng {first_line} có cùng mã đơn nhưng khác {differing}"),
                    &format!("line {first_line} has the same number and another {differing}"),
                );
                in_column(number, &words)
            }
            Self::RepeatedNumber => t(
                "một đơn phía trên đã có mã này, và không có số điện thoại cho biết đây là cùng một đơn",
                "an earlier order has this number, and no phone says that this is the same",
            ),
            Self::ItemWithoutOrder => {
                t("phía trên mặt hàng này không có đơn nào", "the item has no order above it")
            }
            Self::NotAnOrder => t(
                "dòng không có số điện thoại, mặt hàng, trạng thái hay thời gian",
                "the row has no phone, item, status or time",
            ),
            Self::MissingCell { line } => t(
                &format!("dòng {line} thiếu một ô, nên các ô còn lại bị lệch cột"),
                &format!("line {line} lacks a cell, so its others are out of place"),
            ),
            Self::BadCell(column, error) => in_column(column, error.words(language)),
            Self::UnreadCell(column, cause) => in_column(column, &cause.words(language, orders)),
        }
    }

    /// As the cause of a fault. Columns have the fields' names from the shop file.
    pub fn reason(&self) -> Reason {
        let words = |language| self.words(language, |column| column.field.to_string());
        Reason::TableFlaw { words: Bilingual { vi: words(Language::Vi), en: words(Language::En) } }
    }
}

/// In English and with the fields' names from the shop file, for the command line and the log.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason().fmt(f)
    }
}

impl From<table::Flaw> for Flaw {
    fn from(flaw: table::Flaw) -> Self {
        Self { line: flaw.line, cause: Cause::File(flaw.cause) }
    }
}

fn list(fields: &[Field], name: impl Fn(&Field) -> String) -> String {
    fields.iter().map(name).collect::<Vec<_>>().join(", ")
}
