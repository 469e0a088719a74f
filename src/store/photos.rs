//! Reading the photos that staff have sent. `lua/lib/files.lua` stores and drops them.

use std::fmt::Display;

use base64::{Engine, prelude::BASE64_STANDARD};
use redis::AsyncCommands;
use serde::Serialize;

use super::{
    Store, StoreError,
    script::shared::{KEY_PHOTO, KEY_PHOTOS},
};
use crate::domain::{ConversationNo, PhotoId};

/// A photo or voice note as the scripts take it. It is stored as text, since a backup is.
#[derive(Serialize)]
pub(super) struct FileArgs {
    id: String,
    base64: String,
}

impl FileArgs {
    pub fn new(id: impl Display, bytes: &[u8]) -> Self {
        Self { id: id.to_string(), base64: BASE64_STANDARD.encode(bytes) }
    }
}

impl Store {
    /// The JPEG, unless it has been erased, has expired or has made way for newer ones.
    pub async fn photo(&self, id: &PhotoId) -> Result<Option<Vec<u8>>, StoreError> {
        self.pooled_file(KEY_PHOTO, id).await
    }

    /// The photos of a conversation that are still kept.
    pub async fn photos_of(&self, no: ConversationNo) -> Result<Vec<PhotoId>, StoreError> {
        Ok(self.pooled_files_of(KEY_PHOTOS, no).await?.into_iter().map(PhotoId).collect())
    }

    pub(super) async fn pooled_file(
        &self,
        family: &str,
        id: impl Display,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        let stored: Option<String> = self.redis.clone().get(self.key_of(family, id)).await?;
        let bytes = stored.map(|base64| BASE64_STANDARD.decode(base64));
        bytes.transpose().map_err(|_| StoreError::Unreadable)
    }

    pub(super) async fn pooled_files_of(
        &self,
        index: &str,
        no: ConversationNo,
    ) -> Result<Vec<String>, StoreError> {
        let key = self.key_of(index, format!("of:{no}"));
        Ok(self.redis.clone().hkeys(key).await?)
    }
}
