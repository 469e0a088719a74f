//! Why a cell was left out of an order, as a code, and its words.

use std::fmt;

use crate::domain::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellError {
    NotANumber,
    NoNumber,
    Rounded,
    NotAPhone,
    NotAChat,
    NotADate,
    NotATime,
    NotYesOrNo,
    NotDong,
    NotAnAmount,
    NotACurrency,
    TwoCurrencies,
    NoCurrency,
    UnpairedQuantities,
    UnpairedVariants,
    TooManyItems,
    AmbiguousTotal,
    RowsDisagree,
}

impl CellError {
    pub fn words(self, language: Language) -> &'static str {
        let (vi, en) = match self {
            Self::NotANumber => (
                "cần một mã đơn, ví dụ 1041 hoặc A-1001",
                "expected an order number, such as 1041 or A-1001",
            ),
            Self::NoNumber => ("đơn không có mã", "the order has no number"),
            Self::Rounded => (
                "bảng tính đã làm tròn số này; hãy định dạng cột là văn bản rồi nhập lại",
                "the spreadsheet has rounded this number; format the column as text and type it again",
            ),
            Self::NotAPhone => (
                "cần số điện thoại đầy đủ, hoặc để trống",
                "expected a whole phone number, or an empty cell",
            ),
            Self::NotAChat => (
                "cần tên kênh và mã khách, ví dụ messenger:2002",
                "expected a channel and the customer's id there, such as messenger:2002",
            ),
            Self::NotADate => (
                "cần ngày và giờ, ví dụ 2027-01-02 08:12 hoặc 02/01/2027 08:12",
                "expected a date and time, such as 2027-01-02 08:12 or 02/01/2027 08:12",
            ),
            Self::NotATime => ("cần giờ, ví dụ 8:12", "expected a time, such as 8:12"),
            Self::NotYesOrNo => ("cần ghi có, không hoặc một ngày", "expected yes, no or a date"),
            Self::NotDong => (
                "cần số tiền nguyên tính bằng đồng, ví dụ 54000 hoặc 54.000",
                "expected a whole number of đồng, such as 54000 or 54.000",
            ),
            Self::NotAnAmount => {
                ("cần một số tiền, ví dụ 39.00", "expected an amount, such as 39.00")
            }
            Self::NotACurrency => (
                "tiền tệ của đơn cần là một mã, ví dụ VND hoặc USD",
                "expected the order's currency to be a code, such as VND or USD",
            ),
            Self::TwoCurrencies => (
                "số tiền không cùng loại tiền tệ với đơn",
                "the amount is not in the order's currency",
            ),
            Self::NoCurrency => (
                "số này quá nhỏ để là tiền đồng; hãy ghi đầy đủ, ví dụ 39.000, hoặc ghi rõ tiền tệ",
                "this is too little to be đồng; write it in full, as 39.000, or give its currency",
            ),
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

/// In English, for the log.
impl fmt::Display for CellError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words(Language::En))
    }
}
