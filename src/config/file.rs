//! Files that the owner edits while the bot runs.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use arc_swap::ArcSwap;
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;

use crate::domain::{Reason, text::plain_spacing};

/// A value that is replaced whole when its file changes. Readers never wait.
pub type Live<T> = Arc<ArcSwap<T>>;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.reason())]
pub struct FileError {
    pub path: PathBuf,
    pub line: Option<u64>,
    pub cause: Reason,
}

impl FileError {
    pub fn new(path: &Path, line: Option<u64>, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), line, cause: Reason::Text(cause.to_string()) }
    }

    /// The cause, after the file and its line.
    pub fn reason(&self) -> Reason {
        let (path, cause) = (self.path.display().to_string(), self.cause.clone());
        match self.line {
            Some(line) => Reason::InLine { path, line, cause: cause.into() },
            None => cause.at(path),
        }
    }

    /// For a fault at byte `offset` of the file's `text`.
    pub fn at(path: &Path, text: &str, offset: Option<usize>, cause: impl ToString) -> Self {
        let line = offset.map(|offset| {
            text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64 + 1
        });
        Self::new(path, line, cause)
    }
}

/// Reads a small text file: UTF-8, or UTF-16 with its byte order mark, as Windows editors save it.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let bytes = fs::read(path).map_err(|error| FileError::new(path, None, error))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER);
        return Err(FileError::at(
            path,
            &text,
            offset,
            "this is not UTF-8 text; save the file as UTF-8",
        ));
    }
    Ok(plain_spacing(&text))
}

/// Words of the TOML parser's errors, and the slip that usually lies behind each.
const HINTS: [(&str, &str); 5] = [
    ("unquoted key", "put a name with spaces or accents in quotes, as in [options.\"đường\"]"),
    ("leading zero", "put an account number or a phone in quotes"),
    ("extra comma", "write a price without a comma, as 30000"),
    ("must be quoted", "put text in quotes, as in \"38k\""),
    ("expected u8", "write a percent as a bare number, such as 20"),
];

/// The same whatever its line endings, and however its editor composes diacritics.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let text: String = read_text(path)?.nfc().collect();
    toml::from_str(&text).map_err(|error| {
        let message = error.message().trim_end();
        let hint = HINTS.iter().find(|(sign, _)| message.contains(sign));
        let cause = hint.map_or(message.to_owned(), |(_, hint)| format!("{message}; {hint}"));
        FileError::at(path, &text, error.span().map(|span| span.start), cause)
    })
}

/// Notices that a file has changed and that whoever wrote it has finished.
pub struct WatchedFile {
    path: PathBuf,
    loaded: Option<Stamp>,
    last_seen: Option<Stamp>,
}

type Stamp = (SystemTime, u64);

impl WatchedFile {
    /// Call this before reading the file, so that a change during the read is noticed.
    pub fn new(path: &Path) -> Self {
        let stamp = stamp(path);
        Self { path: path.to_owned(), loaded: stamp, last_seen: stamp }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// True once for each change, when two calls in a row have found the file the same.
    pub fn has_settled_on_a_change(&mut self) -> bool {
        let now = stamp(&self.path);
        let settled = std::mem::replace(&mut self.last_seen, now) == now;
        settled && std::mem::replace(&mut self.loaded, now) != now
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
