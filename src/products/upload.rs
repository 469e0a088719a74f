//! Products that the owner uploaded, which stand in for the products file until that is newer.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::task::spawn_blocking;

use super::{
    Reading,
    from_table::{self, Flaw, Hints, Import},
};
use crate::{
    catalogue::Product,
    config::{ProductSourceConfig, Profile},
    store::{StockSource, Store, StoreError, Upload, UploadKind},
    table,
};

/// Reads a file that was sent, as the shop file says.
pub async fn read(
    bytes: impl AsRef<[u8]> + Send + 'static,
    profile: &Profile,
) -> Result<Import, Flaw> {
    let hints = Hints::of(profile);
    table::read_in_turn(move || from_table::parse(bytes, &hints)).await
}

/// The products as they are stored in Redis, one line each.
pub fn lines(products: &[Product]) -> impl Iterator<Item = String> {
    products.iter().map(|product| serde_json::to_string(product).expect("it is plain data"))
}

/// The upload that was confirmed last. While that is the one `held`, this is one small read.
pub async fn follow(
    store: &Store,
    held: Option<&Arc<Reading>>,
) -> Result<Option<Arc<Reading>>, StoreError> {
    let Some(upload) = store.upload(UploadKind::Products).await? else { return Ok(None) };
    if let Some(held) = held.filter(|held| held.edition == upload.id) {
        return Ok(Some(held.clone()));
    }
    let products = load(store, &upload).await?;
    let (read_at, saved_at) = (upload.at, upload.at);
    Ok(Some(Arc::new(Reading {
        products,
        source: StockSource::Upload,
        edition: upload.id,
        read_at,
        saved_at,
    })))
}

/// All of the upload's products, never a part.
/// Fails with [`StoreError::Unreadable`] if it is damaged, or has been replaced or removed meanwhile.
pub async fn load(store: &Store, upload: &Upload) -> Result<Arc<[Arc<Product>]>, StoreError> {
    let lines = store.uploaded_lines(UploadKind::Products, upload).await?;
    let product = |line: String| serde_json::from_str(&line).ok().map(Arc::new);
    let read = move || lines.into_iter().map(product).collect();
    spawn_blocking(read).await.ok().flatten().ok_or(StoreError::Unreadable)
}

/// Whether an upload of this time is to be used: the shop file names no source, or a file that is older or missing.
pub fn stands_in(uploaded_at: Timestamp, profile: &Profile) -> bool {
    match profile.products.as_ref().map(|products| &products.source) {
        None => true,
        Some(ProductSourceConfig::File(file)) => {
            let saved_at = profile.folder.join(file).metadata().and_then(|file| file.modified());
            let saved_at = saved_at.ok().and_then(|time| Timestamp::try_from(time).ok());
            saved_at.is_none_or(|saved_at| saved_at < uploaded_at)
        }
        Some(_) => false,
    }
}
