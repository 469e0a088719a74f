//! Reading the shop file, with the pictures and documents beside it.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
use toml::Table;

use super::{
    Attachment, AttachmentKind, AttachmentSummaries, AttachmentSummary, FileError,
    MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS_BYTES, Profile, Settings, read_toml,
    written::{FILE_ONLY_KEYS, quote_dates},
};
use crate::catalogue::documents::read_document;

/// A shop file that passed every check.
pub struct ShopFile {
    pub path: PathBuf,
    pub saved_at: Timestamp,
    /// As this file alone has it.
    pub profile: Arc<Profile>,
    pub attachments: Vec<Attachment>,
    /// Where those were read from.
    pub attachment_paths: Vec<PathBuf>,
    /// Set when the stored profile would not take it.
    pub is_refused: bool,
}

impl ShopFile {
    /// Reads the shop file, if there is one. A missing file is an error only if SHOP_FILE names it.
    pub fn find(settings: &Settings) -> Result<Option<Self>, FileError> {
        settings.expects_shop_file().then(|| Self::read(&settings.shop_file)).transpose()
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        let in_file = |mistake: String| FileError::new(path, None, mistake);
        let saved_at = path.metadata().and_then(|file| file.modified()).map_err(|error| {
            in_file(match error.kind() {
                io::ErrorKind::NotFound => {
                    "no such file; `shopbot init` writes one, or set SHOP_FILE".to_owned()
                }
                _ => error.to_string(),
            })
        })?;
        // Parsed from its text first, since only that can name a mistake's line.
        let mut sources: Profile = read_toml(path)?;
        sources.folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let mut written: Table = read_toml(path)?;
        written.retain(|key, _| !FILE_ONLY_KEYS.contains(&key));
        written.iter_mut().for_each(|(_, value)| quote_dates(value));

        let (mut attachments, mut attachment_paths) = (Vec::new(), Vec::new());
        let (mut summaries, mut total) = (AttachmentSummaries::new(), 0);
        for (kind, reference) in Attachment::references_mut(&mut written) {
            let file = sources.folder.join(&reference);
            let (attachment, summary) =
                read_attachment(&file, kind).map_err(|error| FileError::new(&file, None, error))?;
            reference.clone_from(&attachment.reference);
            attachment_paths.push(file);
            if summaries.insert(reference.clone(), summary).is_none() {
                total += attachment.bytes.len() as u64;
                attachments.push(attachment);
            }
            if total > MAX_ATTACHMENTS_BYTES {
                let mib = MAX_ATTACHMENTS_BYTES >> 20;
                return Err(in_file(format!(
                    "its pictures and documents take more than {mib} MiB"
                )));
            }
        }
        let profile = Profile::from_written(written, summaries, &sources).map_err(in_file)?;
        Ok(Self {
            path: path.to_owned(),
            saved_at: saved_at.try_into().unwrap_or_default(),
            profile: Arc::new(profile),
            attachments,
            attachment_paths,
            is_refused: false,
        })
    }
}

fn read_attachment(
    path: &Path,
    kind: AttachmentKind,
) -> anyhow::Result<(Attachment, AttachmentSummary)> {
    let is_picture = kind == AttachmentKind::Picture;
    anyhow::ensure!(!is_picture || path.is_file(), "the file of this picture does not exist");
    let (name, mut bytes) = (path.to_string_lossy(), Vec::new());
    File::open(path)?.take(MAX_ATTACHMENT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let passages = (!is_picture).then(|| read_document(&name, &bytes)).transpose()?;
    anyhow::ensure!(
        bytes.len() <= MAX_ATTACHMENT_BYTES,
        "the file is larger than {} MiB",
        MAX_ATTACHMENT_BYTES >> 20
    );
    let summary =
        AttachmentSummary { bytes: bytes.len() as u64, passages: passages.map(Arc::from) };
    Ok((Attachment::new(&name, bytes), summary))
}
