//! The orders or products that the owner uploaded. They are a list, so that nothing reads or writes them all at once.

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::Entry,
    script::{
        json_text,
        shared::{KEY_PRODUCTS_UPLOAD, KEY_UPLOAD},
    },
};
use crate::{
    crypto::random_token,
    domain::audit::{Event, StaffAction},
};

const LINES_PER_CALL: usize = 1000;
const PREVIEW_SECONDS: i64 = 30 * 60;

/// What an upload holds. One of each kind can be in use, and another be previewed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UploadKind {
    Orders,
    Products,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Upload {
    pub id: String,
    pub file_name: String,
    /// How many lines it has.
    pub count: usize,
    /// When it was sent.
    pub at: Timestamp,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum UploadArgs<'a> {
    Stage { key: &'a str, upload: String, seconds: i64 },
    Confirm { key: &'a str, id: &'a str, entry: Entry },
    Remove { key: &'a str, entry: Entry },
}

impl Upload {
    /// With an id that nobody can guess.
    pub fn new(file_name: String, count: usize, at: Timestamp) -> Self {
        Self { id: random_token(), file_name, count, at }
    }
}

impl UploadKind {
    fn key(self) -> &'static str {
        match self {
            Self::Orders => KEY_UPLOAD,
            Self::Products => KEY_PRODUCTS_UPLOAD,
        }
    }
}

impl Store {
    /// The upload in use, which is the one that was confirmed last.
    pub async fn upload(&self, kind: UploadKind) -> Result<Option<Upload>, StoreError> {
        self.get_json(self.key(kind.key())).await
    }

    /// Reads all of an upload. Fails with [`StoreError::Unreadable`] if it has been replaced or removed meanwhile.
    pub async fn uploaded_lines(
        &self,
        kind: UploadKind,
        upload: &Upload,
    ) -> Result<Vec<String>, StoreError> {
        let (mut redis, key, mut lines) =
            (self.redis.clone(), self.lines_key(kind, upload), Vec::new());
        for start in (0..upload.count).step_by(LINES_PER_CALL) {
            let (start, end) = (start as isize, (start + LINES_PER_CALL - 1) as isize);
            lines.extend(redis.lrange::<_, Vec<String>>(&key, start, end).await?);
        }
        (lines.len() == upload.count).then_some(lines).ok_or(StoreError::Unreadable)
    }

    /// Keeps `lines` for half an hour, in place of any earlier upload that was not confirmed.
    pub async fn stage_upload(
        &self,
        kind: UploadKind,
        upload: &Upload,
        mut lines: impl Iterator<Item = String>,
    ) -> Result<(), StoreError> {
        let (mut redis, key) = (self.redis.clone(), self.lines_key(kind, upload));
        for _ in 0..upload.count.div_ceil(LINES_PER_CALL) {
            let some: Vec<_> = lines.by_ref().take(LINES_PER_CALL).collect();
            let mut write = redis::pipe();
            write.atomic().rpush(&key, some).expire(&key, PREVIEW_SECONDS);
            write.exec_async(&mut redis).await?;
        }
        let args = UploadArgs::Stage {
            key: kind.key(),
            upload: json_text(upload),
            seconds: PREVIEW_SECONDS,
        };
        self.run(&args).await.map(drop)
    }

    /// False if the staged upload has expired or been replaced.
    pub async fn confirm_upload(
        &self,
        kind: UploadKind,
        staff: &str,
        id: &str,
    ) -> Result<bool, StoreError> {
        let action = match kind {
            UploadKind::Orders => StaffAction::UploadOrders,
            UploadKind::Products => StaffAction::UploadProducts,
        };
        let entry = Entry::from(&Event::by_staff(staff, action, None));
        Ok(self.run(&UploadArgs::Confirm { key: kind.key(), id, entry }).await?.changed())
    }

    pub async fn remove_upload(&self, kind: UploadKind, staff: &str) -> Result<(), StoreError> {
        let action = match kind {
            UploadKind::Orders => StaffAction::RemoveUpload,
            UploadKind::Products => StaffAction::RemoveProductsUpload,
        };
        let entry = Entry::from(&Event::by_staff(staff, action, None));
        self.run(&UploadArgs::Remove { key: kind.key(), entry }).await.map(drop)
    }

    fn lines_key(&self, kind: UploadKind, upload: &Upload) -> String {
        self.key_of(kind.key(), &upload.id)
    }
}
