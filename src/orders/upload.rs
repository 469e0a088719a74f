//! Orders that the owner uploaded, which stand in for the orders file until that is newer.

use std::sync::Arc;

use arc_swap::ArcSwapOption;
use jiff::Timestamp;
use tokio::{sync::Mutex, task::spawn_blocking};

use super::{
    Flaw, Orders, Preview,
    from_table::{Hints, OrderSnapshot, file},
    source::Source,
};
use crate::{
    config::Profile,
    store::{Store, StoreError, UploadKind},
    table,
};

/// This process's copy of the upload in use.
#[derive(Default)]
pub(super) struct Uploaded {
    id: Mutex<Option<String>>,
    snapshot: ArcSwapOption<OrderSnapshot>,
}

/// A file that has been read, and is not yet in use.
pub struct Candidate {
    pub preview: Preview,
    snapshot: OrderSnapshot,
}

impl Candidate {
    pub async fn read(
        bytes: impl AsRef<[u8]> + Send + 'static,
        sent_at: Timestamp,
        profile: &Profile,
    ) -> Result<Self, Flaw> {
        let hints = Hints::of(profile);
        let read = move || {
            let snapshot = file::parse(bytes, sent_at, &hints, None)?;
            Ok(Self { preview: Preview::of(&snapshot, &hints), snapshot })
        };
        table::read_in_turn(read).await
    }

    /// The orders as they are stored in Redis, one line each.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.snapshot.lines()
    }
}

impl Orders {
    /// Catches up with the upload that `store` has in use. With nothing new, that is one small read.
    pub async fn follow_upload(&self, store: &Store, profile: &Profile) -> Result<(), StoreError> {
        let mut id = self.uploaded.id.lock().await;
        let upload =
            if profile.accepts_uploads() { store.upload(UploadKind::Orders).await? } else { None };
        let wanted = upload.as_ref().map(|upload| upload.id.clone());
        if *id != wanted {
            let mut snapshot = None;
            if let Some(upload) = upload {
                let lines = store.uploaded_lines(UploadKind::Orders, &upload).await?;
                let read =
                    spawn_blocking(move || OrderSnapshot::from_lines(lines, upload.at)).await;
                snapshot = Some(Arc::new(read.ok().flatten().ok_or(StoreError::Unreadable)?));
            }
            self.uploaded.snapshot.store(snapshot);
            *id = wanted;
        }
        Ok(())
    }

    /// Whether answers come from an upload now.
    pub fn uses_upload(&self) -> bool {
        self.upload_over(&self.in_use.load().source).is_some()
    }

    pub(super) fn upload_over(&self, source: &Source) -> Option<Arc<OrderSnapshot>> {
        let upload = self.uploaded.snapshot.load_full()?;
        source.snapshot().is_none_or(|file| file.as_of < upload.as_of).then_some(upload)
    }
}
