//! Why a table of products is refused, a row skipped or a cell left out, as codes, and their words.

use std::fmt;

use super::{MAX_VARIANTS, fields::Field};
use crate::{
    domain::{Language, Reason},
    table::{self, FileCause, HeaderCause, UnreadCause, ValueError},
};

pub type Flaw = table::Flaw<Cause>;
pub type Column = table::Column<Field>;

/// It never quotes a cell below the header, since that could be a cost price.
#[derive(Clone, Debug)]
pub enum Cause {
    // The table is refused.
    File(FileCause),
    Header(HeaderCause<Field>),
    Empty,
    MissingColumn(Field),
    /// The shop file names a column of cost prices, or one of former prices as the price.
    BarredColumn(Column),
    NoProducts {
        inactive: usize,
        first_skipped: Option<Box<Flaw>>,
    },
    TooManyVariants,

    // A row is skipped.
    NoName,
    MissingCell,

    // A cell is left out. If it says which product or variant its row is, the row is skipped.
    BadCell(Column, CellError),
    UnreadCell(Column, UnreadCause),

    // Two rows claim to be the same thing.
    SameCode {
        first_line: u64,
    },
    SameName {
        first_line: u64,
    },
    SameVariant {
        first_line: u64,
    },
    TwoPrices {
        first_line: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellError {
    Value(ValueError),
    ForeignPrice,
    NotStock,
    NotActive,
    NotAnAddress,
    LongCode,
}

impl Cause {
    /// `name` gives what a column is called for the reader.
    pub fn words(&self, language: Language, name: &dyn Fn(&Column) -> String) -> String {
        let t = |vi: &str, en: &str| language.pick(vi, en).to_owned();
        let products = language.pick("sản phẩm", "products");
        let in_column = |column, words: &str| table::in_column(language, &name(column), words);
        let needed = language.pick(
            "dòng tiêu đề cần có cột Tên và cột Giá, với tên này hoặc tên thông dụng khác; có thể \
             đặt tên khác ở mục [products.columns] trong tệp cửa hàng",
            "the header row needs name and price, under these or their usual Vietnamese names; \
             [products.columns] in the shop file can name others",
        );
        match self {
            Self::File(cause) => cause.words(language, products),
            Self::Header(cause) => cause.words(language, "[products.columns]", name),
            Self::Empty => format!("{}; {needed}", language.pick("tệp trống", "the file is empty")),
            Self::MissingColumn(field) => t(
                &format!("không có cột {}; {needed}", name(&Column::new(*field, None))),
                &format!("no column is named {field}; {needed}"),
            ),
            Self::BarredColumn(column) => {
                let (header, field) = (column.header.as_deref().unwrap_or_default(), column.field);
                t(
                    &format!(
                        "mục [products.columns] đặt {field} là {header:?}, nhưng bot không bao giờ đọc giá vốn hay giá so sánh"
                    ),
                    &format!(
                        "[products.columns] gives {header:?} for {field}, but cost prices and compare-at prices are never read"
                    ),
                )
            }
            Self::NoProducts { first_skipped: Some(skipped), .. } => {
                let why = skipped.locate(language, skipped.cause.words(language, name));
                format!("{}; {why}", t("không đọc được sản phẩm nào", "no product can be read"))
            }
            Self::NoProducts { inactive: 0, .. } => t(
                "dưới dòng tiêu đề không có sản phẩm nào",
                "there are no products below the header",
            ),
            Self::NoProducts { .. } => t(
                "mọi sản phẩm đều đang ẩn hoặc ngừng bán",
                "every product is hidden or no longer sold",
            ),
            Self::TooManyVariants => t(
                &format!("tệp có hơn {MAX_VARIANTS} phân loại; hãy bỏ bớt hàng không bán"),
                &format!("there are over {MAX_VARIANTS} variants; leave out what is not sold"),
            ),
            Self::NoName => t("dòng không có tên sản phẩm", "the row has no product's name"),
            Self::MissingCell => t(
                "dòng này có ít ô hơn dòng tiêu đề, nên các ô có thể bị lệch cột",
                "this row has fewer cells than the header, so they may be out of place",
            ),
            Self::BadCell(column, error) => in_column(column, error.words(language)),
            Self::UnreadCell(column, cause) => in_column(column, &cause.words(language, products)),
            Self::SameCode { first_line } => t(
                &format!(
                    "sản phẩm khác ở dòng {first_line} có cùng mã, nên mã này không được dùng"
                ),
                &format!(
                    "another product on line {first_line} has the same code, so the code is not used"
                ),
            ),
            Self::SameName { first_line } => t(
                &format!(
                    "dòng {first_line} có cùng tên và phân loại, nên hai dòng được phân biệt bằng mã"
                ),
                &format!(
                    "line {first_line} has the same name and variant, so their codes tell them apart"
                ),
            ),
            Self::SameVariant { first_line } => t(
                &format!("trùng với dòng {first_line}; bot dùng số tồn kho nhỏ hơn"),
                &format!("this repeats line {first_line}; the lower stock is used"),
            ),
            Self::TwoPrices { first_line } => t(
                &format!("trùng với dòng {first_line} nhưng khác giá, nên nhân viên sẽ báo giá"),
                &format!(
                    "this repeats line {first_line} at another price, so the price is left to staff"
                ),
            ),
        }
    }

    /// As the cause of a fault. A column has its header, or else its field's name from the shop file.
    pub fn reason(&self) -> Reason {
        let name = |it: &Column| it.header_or(&it.field.to_string());
        table::reason(|language| self.words(language, &name))
    }
}

impl CellError {
    fn words(self, language: Language) -> &'static str {
        let (vi, en) = match self {
            Self::Value(ValueError::NoCurrency) => (
                "số này quá nhỏ để là tiền đồng; hãy ghi đầy đủ, ví dụ 35.000 hoặc 35k",
                "this is too little to be đồng; write it in full, as 35.000 or 35k",
            ),
            Self::Value(error) => return error.words(language),
            Self::ForeignPrice => (
                "giá không tính bằng đồng, và bot không quy đổi",
                "the price is not in đồng, and nothing is converted",
            ),
            Self::NotStock => (
                "cần một số lượng, \"còn\" hoặc \"hết\"; hàng này được coi là đã hết",
                "expected a count, \"in stock\" or \"sold out\"; it is taken as sold out",
            ),
            Self::NotActive => (
                "cần ghi có hoặc không; hàng này vẫn được bán",
                "expected yes or no; it stays on sale",
            ),
            Self::NotAnAddress => (
                "cần địa chỉ ảnh bắt đầu bằng https://",
                "expected a picture's address, starting with https://",
            ),
            Self::LongCode => ("mã này quá dài", "this is too long for a code"),
        };
        language.pick(vi, en)
    }
}

impl Flaw {
    /// As the cause of a fault, with the row if there is one.
    pub fn reason(&self) -> Reason {
        self.in_row(self.cause.reason())
    }
}

/// In English, for the command line and the log.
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
