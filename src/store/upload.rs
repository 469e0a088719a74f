//! The orders that the owner uploaded. They are a list, so that nothing reads or writes them all at once.

use jiff::Timestamp;
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    Store, StoreError,
    entry::Entry,
    script::{json_text, shared::KEY_UPLOAD},
};
use crate::domain::audit::{Event, StaffAction};

const LINES_PER_CALL: usize = 1000;
const PREVIEW_SECONDS: i64 = 30 * 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Upload {
    pub id: String,
    pub file_name: String,
    pub count: usize,
    pub at: Timestamp,
}

#[derive(Serialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub(super) enum UploadArgs<'a> {
    Stage { upload: String, seconds: i64 },
    Confirm { id: &'a str, entry: Entry },
    Remove { entry: Entry },
}

impl Store {
    /// The one that was confirmed last.
    pub async fn upload(&self) -> Result<Option<Upload>, StoreError> {
        let stored: Option<String> = self.redis.clone().get(self.key(KEY_UPLOAD)).await?;
        Ok(stored.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// Fewer than its count if it has been replaced meanwhile.
    pub async fn uploaded_lines(&self, upload: &Upload) -> Result<Vec<String>, StoreError> {
        let (mut redis, key, mut lines) = (self.redis.clone(), self.lines_key(upload), Vec::new());
        for start in (0..upload.count).step_by(LINES_PER_CALL) {
            let (start, end) = (start as isize, (start + LINES_PER_CALL - 1) as isize);
            lines.extend(redis.lrange::<_, Vec<String>>(&key, start, end).await?);
        }
        Ok(lines)
    }

    /// Keeps `lines` for half an hour, in place of any earlier upload that was not confirmed.
    pub async fn stage_upload(
        &self,
        upload: &Upload,
        mut lines: impl Iterator<Item = String>,
    ) -> Result<(), StoreError> {
        let (mut redis, key) = (self.redis.clone(), self.lines_key(upload));
        for _ in 0..upload.count.div_ceil(LINES_PER_CALL) {
            let some: Vec<_> = lines.by_ref().take(LINES_PER_CALL).collect();
            let mut write = redis::pipe();
            write.atomic().rpush(&key, some).expire(&key, PREVIEW_SECONDS);
            write.exec_async(&mut redis).await?;
        }
        let args = UploadArgs::Stage { upload: json_text(upload), seconds: PREVIEW_SECONDS };
        self.run(&args).await.map(drop)
    }

    /// False if the staged upload has expired or been replaced.
    pub async fn confirm_upload(&self, staff: &str, id: &str) -> Result<bool, StoreError> {
        let entry = Entry::from(&Event::by_staff(staff, StaffAction::UploadOrders, None));
        Ok(self.run(&UploadArgs::Confirm { id, entry }).await?.changed())
    }

    pub async fn remove_upload(&self, staff: &str) -> Result<(), StoreError> {
        let entry = Entry::from(&Event::by_staff(staff, StaffAction::RemoveUpload, None));
        self.run(&UploadArgs::Remove { entry }).await.map(drop)
    }

    fn lines_key(&self, upload: &Upload) -> String {
        self.key_of(KEY_UPLOAD, &upload.id)
    }
}
