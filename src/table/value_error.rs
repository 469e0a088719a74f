//! Why a cell is not the code, date or amount that its column holds, and the words for that.

use crate::domain::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueError {
    Rounded,
    NotADate,
    NotATime,
    NotDong,
    NotAnAmount,
    NotACurrency,
    TwoCurrencies,
    NoCurrency,
}

impl ValueError {
    pub fn words(self, language: Language) -> &'static str {
        let (vi, en) = match self {
            Self::Rounded => (
                "bảng tính đã làm tròn số này; hãy định dạng cột là văn bản rồi nhập lại",
                "the spreadsheet has rounded this number; format the column as text and type it again",
            ),
            Self::NotADate => (
                "cần ngày và giờ, ví dụ 2027-01-02 08:12 hoặc 02/01/2027 08:12",
                "expected a date and time, such as 2027-01-02 08:12 or 02/01/2027 08:12",
            ),
            Self::NotATime => ("cần giờ, ví dụ 8:12", "expected a time, such as 8:12"),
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
        };
        language.pick(vi, en)
    }
}
