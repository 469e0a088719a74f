//! The copies that are kept of customers' photos and voice notes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Language;

/// Names a copy, as a file: a random token and the extension of its format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MediaId(String);

pub struct MediaCopy {
    pub id: MediaId,
    pub bytes: Vec<u8>,
}

/// The formats that copies are kept in. Browsers show or play each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum MediaFormat {
    Jpg,
    M4a,
    Mp3,
    Ogg,
    Wav,
    Webm,
    Flac,
}

/// Why a photo or voice note is left to staff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MediaProblem {
    /// Its address, or one that it redirects to, is not the platform's.
    ForeignHost,
    NotFetched,
    TooLarge,
    Unreadable,
    /// Redis is full.
    NotKept,
    NeedsFfmpeg,
    NotTranscribed,
    NoSpeech,
}

impl MediaId {
    pub fn new(token: &str, format: MediaFormat) -> Self {
        Self(format!("{token}.{format}"))
    }

    /// `None` for a name that [`Self::new`] did not make.
    pub fn format(&self) -> Option<MediaFormat> {
        self.0.rsplit_once('.')?.1.parse().ok()
    }
}

impl From<String> for MediaId {
    fn from(name: String) -> Self {
        Self(name)
    }
}

impl fmt::Display for MediaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl MediaFormat {
    pub fn mime(self) -> &'static str {
        match self {
            Self::Jpg => "image/jpeg",
            Self::M4a => "audio/mp4",
            Self::Mp3 => "audio/mpeg",
            Self::Ogg => "audio/ogg",
            Self::Wav => "audio/wav",
            Self::Webm => "audio/webm",
            Self::Flac => "audio/flac",
        }
    }
}

impl MediaProblem {
    /// For staff.
    pub fn words(self, language: Language) -> &'static str {
        let (vi, en) = match self {
            Self::ForeignHost => (
                "Bot không mở, vì tệp không nằm trên máy chủ của nền tảng",
                "The bot did not open it, as it is not on the platform's servers",
            ),
            Self::NotFetched => ("Bot không tải được tệp", "The bot could not download it"),
            Self::TooLarge => ("Tệp quá lớn đối với bot", "It is too large for the bot"),
            Self::Unreadable => ("Bot không đọc được tệp", "The bot could not read it"),
            Self::NotKept => ("Máy chủ hết chỗ để lưu tệp", "The server had no room to keep it"),
            Self::NeedsFfmpeg => (
                "Máy chủ cần có ffmpeg để bot nghe được loại tệp này",
                "The server needs ffmpeg for the bot to hear this format",
            ),
            Self::NotTranscribed => {
                ("Không chuyển được thành chữ", "It could not be turned into text")
            }
            Self::NoSpeech => ("Bot không nghe thấy lời nào", "The bot heard no words"),
        };
        language.pick(vi, en)
    }
}
