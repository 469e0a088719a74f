//! Why a table of orders is refused, a row skipped or a cell left out, as codes, and their words.

use std::fmt;

use super::{cell_error::CellError, fields::Field};
use crate::{
    domain::{Language, Reason},
    table::{self, FileCause, HeaderCause, UnreadCause},
};

pub type Flaw = table::Flaw<Cause>;
pub type Column = table::Column<Field>;

/// It never quotes a cell below the header.
#[derive(Clone, Debug)]
pub enum Cause {
    // The table is refused.
    File(FileCause),
    Header(HeaderCause<Field>),
    Empty,
    MissingColumns(Vec<Field>),
    SameNumber { number: Column, first_line: u64, differing: Column },

    // A row is skipped.
    RepeatedNumber,
    ItemWithoutOrder,
    NotAnOrder,
    MissingCell { line: u64 },

    // A cell is left out. If it is the order's number, its row is skipped.
    BadCell(Column, CellError),
    UnreadCell(Column, UnreadCause),
}

impl Cause {
    /// `name` gives what a column is called for the reader.
    pub fn words(&self, language: Language, name: impl Fn(&Column) -> String) -> String {
        let t = |vi: &str, en: &str| language.pick(vi, en).to_owned();
        let orders = language.pick("đơn hàng", "orders");
        let in_column = |column, words: &str| table::in_column(language, &name(column), words);
        let needed = language.pick(
            "dòng tiêu đề cần có các cột Mã đơn, Điện thoại và Trạng thái, với tên này hoặc tên \
             thông dụng khác; có thể đặt tên khác ở mục [orders.columns] trong tệp cửa hàng",
            "the header row needs order_id, phone and status, under these or their usual \
             Vietnamese names; [orders.columns] in the shop file can name others",
        );
        match self {
            Self::File(cause) => cause.words(language, orders),
            Self::Header(cause) => cause.words(language, "[orders.columns]", &name),
            Self::Empty => format!("{}; {needed}", language.pick("tệp trống", "the file is empty")),
            // In each language, these are the names that `needed` asks for.
            Self::MissingColumns(fields) => {
                let vi = list(fields, |&field| name(&Column::new(field, None)));
                t(
                    &format!("không có cột {vi}; {needed}"),
                    &format!("no column is named {}; {needed}", list(fields, Field::to_string)),
                )
            }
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
        table::reason(|language| self.words(language, |column| column.field.to_string()))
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
