//! What can be wrong with a spreadsheet, as codes, and their words. None quotes a cell below the header.

use std::fmt;

use crate::domain::{Bilingual, Language, Reason};

/// A cause, and the line that it is on.
#[derive(Clone, Debug)]
pub struct Flaw<C = FileCause> {
    pub line: Option<u64>,
    pub cause: C,
}

/// Why a file cannot be read into a table.
#[derive(Clone, Debug)]
pub enum FileCause {
    NotASpreadsheet,
    OldWorkbook,
    BrokenWorkbook,
    NoVisibleSheet,
    /// The names of two sheets that both fit the schema.
    TwoSheets(String, String),
    DamagedCharacter,
    OpenQuote,
    Interrupted,
    SecondHeader {
        first_line: u64,
    },
    OtherSeparator,
    TooManyCells,
    CutOff,
    RowTooLong {
        max_mib: usize,
    },
    ElementTooLong {
        max_mib: usize,
    },
    UnpacksTooFar {
        max_mib: usize,
        max_ratio: usize,
    },
    TooMuchMemory {
        taken_by: MemoryUse,
        max_mib: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum MemoryUse {
    Rows,
    Formulas,
    WorkbookParts,
}

/// Why the value of a cell that holds something is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnreadCause {
    ErrorValue,
    UnsavedFormula,
    MergedDown,
    MergedAcross,
    DollarFormat,
}

impl<C> Flaw<C> {
    pub fn at(line: u64, cause: C) -> Self {
        Self { line: Some(line), cause }
    }

    pub fn whole(cause: C) -> Self {
        Self { line: None, cause }
    }

    /// Puts the line, if there is one, before `cause`, as the row of a sheet.
    pub fn in_row(&self, cause: Reason) -> Reason {
        match self.line {
            Some(row) => Reason::InRow { row, cause: cause.into() },
            None => cause,
        }
    }

    /// Puts the line, if there is one, before the words for the cause.
    pub fn locate(&self, language: Language, words: String) -> String {
        match (self.line, language) {
            (Some(line), Language::Vi) => format!("dòng {line}: {words}"),
            (Some(line), Language::En) => format!("line {line}: {words}"),
            (None, _) => words,
        }
    }
}

/// In English, for the command line and the log.
impl<C: fmt::Display> fmt::Display for Flaw<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.locate(Language::En, self.cause.to_string()))
    }
}

/// The cause of a fault, from a flaw's `words` in each language.
pub fn reason(words: impl Fn(Language) -> String) -> Reason {
    Reason::TableFlaw { words: Bilingual { vi: words(Language::Vi), en: words(Language::En) } }
}

impl FileCause {
    /// `records` names what the rows hold, in the plural and in `language`.
    pub fn words(&self, language: Language, records: &str) -> String {
        let t = |vi: &str, en: &str| language.pick(vi, en).to_owned();
        match self {
            Self::NotASpreadsheet => t(
                "đây không phải tệp CSV hay xlsx; hãy lưu thành .xlsx hoặc \"CSV UTF-8\"",
                "this is not a CSV or xlsx file; save it as .xlsx or \"CSV UTF-8\"",
            ),
            Self::OldWorkbook => t(
                "đây là tệp .xls kiểu cũ, hoặc tệp có mật khẩu; hãy lưu thành .xlsx không có mật khẩu",
                "this is an old .xls workbook, or one with a password; save it as .xlsx without one",
            ),
            Self::BrokenWorkbook => t(
                "tệp xlsx này không nguyên vẹn; hãy lưu lại thành .xlsx hoặc \"CSV UTF-8\"",
                "this is not a whole xlsx workbook; save it again as .xlsx or \"CSV UTF-8\"",
            ),
            Self::NoVisibleSheet => {
                t("tệp không có trang tính nào đang hiện", "the workbook has no visible sheet")
            }
            Self::TwoSheets(first, second) => t(
                &format!(
                    "hai trang tính {first:?} và {second:?} đều có {records}; hãy gộp vào một trang, hoặc ẩn các trang còn lại"
                ),
                &format!(
                    "the sheets {first:?} and {second:?} both hold {records}; put them in one, or hide the others"
                ),
            ),
            Self::DamagedCharacter => t(
                "có ký tự bị lỗi; hãy lưu tệp thành \"CSV UTF-8\"",
                "a character is damaged; save the file as \"CSV UTF-8\"",
            ),
            Self::OpenQuote => t(
                "có dấu ngoặc kép (\") mở mà không đóng",
                "a quote (\") is opened and never closed",
            ),
            Self::Interrupted => t("không đọc được tệp", "the file cannot be read"),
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
            Self::RowTooLong { max_mib } => t(
                &format!("dòng này dài hơn {max_mib} MiB; hãy rút ngắn các ô"),
                &format!("this row holds over {max_mib} MiB; shorten its cells"),
            ),
            Self::ElementTooLong { max_mib } => t(
                &format!(
                    "một ô hoặc một phần khác của tệp lớn hơn {max_mib} MiB; hãy chép riêng các {records} sang tệp mới"
                ),
                &format!(
                    "a cell or another piece of the workbook holds over {max_mib} MiB; copy only the {records} into a new file"
                ),
            ),
            Self::UnpacksTooFar { max_mib, max_ratio } => t(
                &format!(
                    "khi giải nén, tệp lớn hơn {max_mib} MiB hoặc gấp hơn {max_ratio} lần; hãy chuyển các {records} cũ ra khỏi tệp"
                ),
                &format!(
                    "the workbook unpacks to over {max_mib} MiB or {max_ratio} times its size; move old {records} out of it"
                ),
            ),
            Self::TooMuchMemory { taken_by, max_mib } => {
                let what = taken_by.words(language);
                t(
                    &format!(
                        "các {what} của tệp cần hơn {max_mib} MiB bộ nhớ, mức tối đa cho tệp cỡ này; hãy chép riêng các {records} gần đây sang tệp mới"
                    ),
                    &format!(
                        "the file's {what} would take over {max_mib} MiB of memory, the most for a file of its size; copy only the recent {records} into a new file"
                    ),
                )
            }
        }
    }
}

impl MemoryUse {
    fn words(self, language: Language) -> &'static str {
        match self {
            Self::Rows => language.pick("dòng", "rows"),
            Self::Formulas => language.pick("công thức", "formulas"),
            Self::WorkbookParts => {
                language.pick("văn bản, định dạng và trang tính", "texts, styles and sheets")
            }
        }
    }
}

impl UnreadCause {
    /// `records` names what the rows hold, in the plural and in `language`.
    pub fn words(self, language: Language, records: &str) -> String {
        let t = |vi: &str, en: &str| language.pick(vi, en).to_owned();
        match self {
            Self::ErrorValue => t(
                "ô đang báo lỗi công thức; hãy sửa công thức",
                "the cell shows a formula's error; mend the formula",
            ),
            Self::UnsavedFormula => t(
                "công thức chưa có kết quả được lưu; hãy mở tệp bằng Excel rồi lưu lại",
                "the formula has no saved value; open the file in Excel and save it",
            ),
            Self::MergedDown => t(
                &format!(
                    "ô được gộp qua nhiều {records} hoặc mặt hàng; hãy ghi riêng cho từng dòng"
                ),
                &format!("the cell is merged over several {records} or items; give each its own"),
            ),
            Self::MergedAcross => t(
                "ô bị gộp vào cột khác; hãy bỏ gộp ô",
                "the cell is merged into another column; unmerge it",
            ),
            Self::DollarFormat => t(
                "chỉ có định dạng của ô cho biết đây là đô la; hãy đổi định dạng, hoặc thêm cột tiền tệ",
                "only the cell's format says dollars; change it, or add a currency column",
            ),
        }
    }
}
