//! Reading the photos that staff have sent. `lua/lib/photos.lua` stores and drops them.

use base64::{Engine, prelude::BASE64_STANDARD};
use redis::AsyncCommands;
use serde::Serialize;

use super::{
    Store, StoreError,
    script::shared::{KEY_PHOTO, KEY_PHOTOS_OF},
};
use crate::domain::{ConversationNo, PhotoId, SentPhoto};

/// A photo as the scripts take it. It is stored as text, since a backup is.
#[derive(Serialize)]
pub(super) struct PhotoArgs {
    id: PhotoId,
    base64: String,
}

impl From<SentPhoto> for PhotoArgs {
    fn from(SentPhoto { id, jpeg, .. }: SentPhoto) -> Self {
        Self { id, base64: BASE64_STANDARD.encode(jpeg) }
    }
}

impl Store {
    /// The JPEG, unless it has been erased, has expired or has made way for newer ones.
    pub async fn photo(&self, id: &PhotoId) -> Result<Option<Vec<u8>>, StoreError> {
        let stored: Option<String> = self.redis.clone().get(self.key_of(KEY_PHOTO, id)).await?;
        let jpeg = stored.map(|base64| BASE64_STANDARD.decode(base64));
        jpeg.transpose().map_err(|_| StoreError::Unreadable)
    }

    /// The photos of a conversation that are still kept.
    pub async fn photos_of(&self, no: ConversationNo) -> Result<Vec<PhotoId>, StoreError> {
        let ids: Vec<String> = self.redis.clone().hkeys(self.key_of(KEY_PHOTOS_OF, no)).await?;
        Ok(ids.into_iter().map(PhotoId).collect())
    }
}
