//! Why a cell was left out of an order, as a code, and its words.

use std::fmt;

use crate::{domain::Language, table::ValueError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellError {
    Value(ValueError),
    NotANumber,
    NoNumber,
    NotAPhone,
    NotAChat,
    NotYesOrNo,
    UnpairedQuantities,
    UnpairedVariants,
    TooManyItems,
    AmbiguousTotal,
    RowsDisagree,
}

impl CellError {
    pub fn words(self, language: Language) -> &'static str {
        let (vi, en) = match self {
            Self::Value(error) => return error.words(language),
            Self::NotANumber => (
                "cần một mã đơn, ví dụ 1041 hoặc A-1001",
                "expected an order number, such as 1041 or A-1001",
            ),
            Self::NoNumber => ("đơn không có mã", "the order has no number"),
            Self::NotAPhone => (
                "cần số điện thoại đầy đủ, hoặc để trống",
                "expected a whole phone number, or an empty cell",
            ),
            Self::NotAChat => (
                "cần tên kênh và mã khách, ví dụ messenger:2002",
                "expected a channel and the customer's id there, such as messenger:2002",
            ),
            Self::NotYesOrNo => ("cần ghi có, không hoặc một ngày", "expected yes, no or a date"),
            Self::UnpairedQuantities => {
                ("cần một số lượng cho mỗi mặt hàng", "expected one number for each item")
            }
            Self::UnpairedVariants => {
                ("cần một phân loại cho mỗi mặt hàng", "expected one variant for each item")
            }
            Self::TooManyItems => (
                "chỉ đọc 1.000 mặt hàng đầu tiên của đơn",
                "only the order's first 1,000 items are read",
            ),
            Self::AmbiguousTotal => (
                "không rõ là tiền của mặt hàng hay của cả đơn; hãy thêm cột Tổng tiền",
                "it may be the item's or the order's; add a column named total",
            ),
            Self::RowsDisagree => ("các dòng của đơn ghi khác nhau", "the order's rows disagree"),
        };
        language.pick(vi, en)
    }
}

impl From<ValueError> for CellError {
    fn from(error: ValueError) -> Self {
        Self::Value(error)
    }
}

/// In English, for the log.
impl fmt::Display for CellError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words(Language::En))
    }
}
