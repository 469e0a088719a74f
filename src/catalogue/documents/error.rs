//! Why a document cannot be read, and what its owner can do about it.

use super::{MAX_DOCUMENT_BYTES, MAX_TEXT_BYTES};
use crate::domain::Language;

/// Displayed in English, for the command line and the log.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.words(Language::En))]
pub enum DocumentError {
    UnknownFormat,
    Pdf,
    /// A .doc or .rtf file, or a .docx with a password.
    OldWord,
    BrokenDocx,
    NotText,
    DamagedCharacter {
        line: u64,
    },
    Empty,
    TooLarge,
    TooMuchText,
}

impl DocumentError {
    /// The cause and the remedy.
    pub fn words(&self, language: Language) -> String {
        let t = |vi: &str, en: &str| language.pick(vi, en).to_owned();
        let (file_mib, text_mib) = (MAX_DOCUMENT_BYTES >> 20, MAX_TEXT_BYTES >> 20);
        match self {
            Self::UnknownFormat => t(
                "không đọc được loại tệp này; hãy lưu thành .docx, .txt hoặc .md",
                "this kind of file is not read; save it as .docx, .txt or .md",
            ),
            Self::Pdf => t(
                "không đọc được tệp PDF; hãy mở bằng Word rồi lưu thành .docx",
                "a PDF is not read; open it in Word and save it as .docx",
            ),
            Self::OldWord => t(
                "đây là tệp Word kiểu cũ, hoặc tệp có mật khẩu; hãy lưu thành .docx không có mật khẩu",
                "this is an old Word file, or one with a password; save it as .docx without one",
            ),
            Self::BrokenDocx => t(
                "tệp docx này không nguyên vẹn; hãy mở bằng Word rồi lưu lại thành .docx",
                "this is not a whole docx document; open it in Word and save it again as .docx",
            ),
            Self::NotText => t(
                "đây không phải tệp văn bản; hãy lưu thành .docx, hoặc .txt với bảng mã UTF-8",
                "this is not a text file; save it as .docx, or as .txt in UTF-8",
            ),
            Self::DamagedCharacter { line } => t(
                &format!("dòng {line}: có ký tự bị lỗi; hãy lưu tệp với bảng mã UTF-8"),
                &format!("line {line}: a character is damaged; save the file as UTF-8"),
            ),
            Self::Empty => t(
                "tệp không có chữ nào; nếu nội dung nằm trong ảnh, hãy gõ lại thành chữ",
                "the file has no text; if its words are in pictures, type them out",
            ),
            Self::TooLarge => t(
                &format!("tệp lớn hơn {file_mib} MiB; hãy bỏ bớt ảnh, hoặc chia thành nhiều tệp"),
                &format!(
                    "the file is larger than {file_mib} MiB; remove its pictures, or split it"
                ),
            ),
            Self::TooMuchText => t(
                &format!("tệp quá dài (tối đa {text_mib} MiB chữ); hãy chia thành nhiều tệp"),
                &format!("the document is too long (at most {text_mib} MiB of text); split it"),
            ),
        }
    }
}
