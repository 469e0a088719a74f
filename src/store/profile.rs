//! The shop's profile, its history, and its pictures and documents.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::Entry,
    script::{
        json_text,
        shared::{KEY_FILE, KEY_PROFILE, PROFILE_DATA, PROFILE_VERSION},
    },
};
use crate::{
    blocking,
    domain::{Revision, audit::Event},
};

/// How long a file is kept while the profile and its history do not refer to it.
const UNUSED_FILE_SECONDS: i64 = 3600;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoredProfile {
    /// New with each write, and empty before the first.
    #[serde(skip)]
    pub version: String,
    /// The time of a restore, until a shop file has been seen after it.
    pub restored_at: Option<Timestamp>,
    /// The text of a shop file.
    pub written: String,
    pub last_import: Option<LastImport>,
    /// How many edits there have been.
    pub edits: u64,
    /// By digest.
    pub files: BTreeMap<String, KeptFile>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LastImport {
    pub written: String,
    pub saved_at: Timestamp,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct KeptFile {
    pub bytes: u64,
    /// The count of edits when the profile last referred to it.
    pub last_used: u64,
}

#[derive(Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum ProfileWrite {
    Saved,
    /// Someone else wrote first.
    Outdated,
    FileMissing,
}

#[derive(Serialize)]
pub(super) struct ProfileArgs<'a> {
    replaces: &'a str,
    version: &'a str,
    data: String,
    added: Vec<&'a String>,
    dropped: Vec<&'a String>,
    grace_seconds: i64,
    edit: Option<EditArgs>,
}

#[derive(Serialize)]
struct EditArgs {
    entry: Entry,
    revision: String,
    max_kept: usize,
}

impl Store {
    /// The stored profile's version, which is empty if none is stored.
    pub async fn profile_version(&self) -> Result<String, StoreError> {
        let version: Option<String> =
            self.redis.clone().hget(self.key(KEY_PROFILE), PROFILE_VERSION).await?;
        Ok(version.unwrap_or_default())
    }

    pub async fn profile(&self) -> Result<Option<StoredProfile>, StoreError> {
        let (version, data): (Option<String>, Option<String>) = self
            .redis
            .clone()
            .hmget(self.key(KEY_PROFILE), &[PROFILE_VERSION, PROFILE_DATA])
            .await?;
        let Some((version, data)) = version.zip(data) else { return Ok(None) };
        Ok(Some(StoredProfile { version, ..serde_json::from_str(&data)? }))
    }

    /// Notes a restore, so that the shop file on disk does not undo it.
    pub(super) async fn mark_profile_restored(&self) -> Result<(), StoreError> {
        let Some(old) = self.profile().await? else { return Ok(()) };
        let new = StoredProfile { restored_at: Some(Timestamp::now()), ..old.clone() };
        self.replace_profile(&old, &new, None).await.map(drop)
    }

    /// Puts `new` in place of `old`. A file that only `new` lists must have been [added](Self::add_file).
    pub async fn replace_profile<'a>(
        &self,
        old: &'a StoredProfile,
        new: &'a StoredProfile,
        revision: Option<&Revision>,
    ) -> Result<ProfileWrite, StoreError> {
        let only_in = |one: &'a StoredProfile, other: &StoredProfile| {
            one.files.keys().filter(|digest| !other.files.contains_key(*digest)).collect()
        };
        let edit = revision.map(|revision| EditArgs {
            entry: Entry::from(&Event::ShopEdited {
                by: revision.by.clone(),
                changes: revision.changes.clone(),
            }),
            revision: json_text(revision),
            max_kept: Revision::MAX_KEPT,
        });
        self.run(&ProfileArgs {
            replaces: &old.version,
            version: &new.version,
            data: json_text(new),
            added: only_in(new, old),
            dropped: only_in(old, new),
            grace_seconds: UNUSED_FILE_SECONDS,
            edit,
        })
        .await
    }

    /// The profile's latest revisions, newest first.
    pub async fn profile_history(&self) -> Result<Vec<Revision>, StoreError> {
        let stored: Vec<String> =
            self.redis.clone().lrange(self.key_of(KEY_PROFILE, "history"), 0, -1).await?;
        Ok(stored.iter().map(|it| serde_json::from_str(it)).collect::<Result<_, _>>()?)
    }

    /// Keeps a file for an hour, or for good once a profile that lists it is stored.
    pub async fn add_file(&self, digest: &str, bytes: Vec<u8>) -> Result<(), StoreError> {
        // As text, since a backup is JSON.
        let text = blocking::run(move || STANDARD_NO_PAD.encode(bytes)).await;
        let (key, mut write) = (self.key_of(KEY_FILE, digest), redis::pipe());
        write.cmd("SET").arg(&key).arg(text);
        write.arg("NX").arg("EX").arg(UNUSED_FILE_SECONDS);
        write.cmd("EXPIRE").arg(&key).arg(UNUSED_FILE_SECONDS).arg("XX");
        Ok(write.exec_async(&mut self.redis.clone()).await?)
    }

    pub async fn file(&self, digest: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let text: Option<Vec<u8>> = self.redis.clone().get(self.key_of(KEY_FILE, digest)).await?;
        let decode = move || text.map(|text| STANDARD_NO_PAD.decode(text)).transpose().ok();
        blocking::run(decode).await.ok_or(StoreError::Unreadable)
    }

    /// A file's size in bytes, or 0 if it is not there.
    pub async fn file_size(&self, digest: &str) -> Result<u64, StoreError> {
        let chars: u64 = self.redis.clone().strlen(self.key_of(KEY_FILE, digest)).await?;
        Ok(chars * 3 / 4)
    }
}
