//! From what Redis holds to a [`Profile`], and back.

use std::{collections::BTreeMap, sync::Arc};

use toml::Table;

use super::NotSaved;
use crate::{
    blocking,
    catalogue::documents::read_document,
    config::{
        Attachment, AttachmentKind, AttachmentSummaries, AttachmentSummary, MAX_ATTACHMENTS_BYTES,
        Profile, written,
    },
    crypto::random_token,
    domain::Revision,
    store::{KeptFile, ProfileWrite, Store, StoreError, StoredProfile},
};

/// The stored profile, if there is one, with the sources of orders and products that `earlier` has.
pub async fn load_profile(
    store: &Store,
    earlier: &Arc<Profile>,
) -> Result<Option<Profile>, StoreError> {
    let Some(stored) = store.profile().await? else { return Ok(None) };
    let built = build(store, parse(&stored.written).await?, earlier).await?;
    let mut profile = built.map_err(|_| StoreError::Unreadable)?;
    profile.version = stored.version;
    Ok(Some(profile))
}

/// The content of a picture or a document. `None` if it is not stored.
pub async fn attachment(store: &Store, reference: &str) -> Result<Option<Vec<u8>>, StoreError> {
    let Some(digest) = Attachment::digest_in(reference) else { return Ok(None) };
    store.file(digest).await
}

pub(super) async fn add_attachment(store: &Store, file: Attachment) -> Result<(), StoreError> {
    let digest = Attachment::digest_in(&file.reference).ok_or(StoreError::Unreadable)?;
    store.add_file(digest, file.bytes).await
}

/// A profile may hold thousands of products, so this and [`to_text`] run on another thread.
pub(super) async fn parse(text: &str) -> Result<Table, StoreError> {
    let text = text.to_owned();
    blocking::run(move || text.parse()).await.map_err(|_| StoreError::Unreadable)
}

pub(super) async fn to_text(profile: &Profile) -> String {
    let profile = profile.clone();
    blocking::run(move || written::to_text(profile.written())).await
}

/// Checks `written` whole. What `earlier` has already read or indexed is not done again.
pub(super) async fn build(
    store: &Store,
    written: Table,
    earlier: &Arc<Profile>,
) -> Result<Result<Profile, NotSaved>, StoreError> {
    let mut summaries = AttachmentSummaries::new();
    let (references, written) =
        blocking::run(move || (Attachment::references(&written), written)).await;
    for (kind, reference) in references {
        let is_enough =
            |it: &&AttachmentSummary| kind == AttachmentKind::Picture || it.passages.is_some();
        let summary = match earlier.attachments().get(&reference).filter(is_enough) {
            Some(known) => Ok(known.clone()),
            None => summarise(store, kind, &reference).await?,
        };
        match summary {
            Ok(summary) => summaries.insert(reference, summary),
            Err(reason) => return Ok(Err(reason)),
        };
    }
    let earlier = earlier.clone();
    let built = blocking::run(move || Profile::from_written(written, summaries, &earlier));
    Ok(built.await.map_err(NotSaved::Invalid))
}

async fn summarise(
    store: &Store,
    kind: AttachmentKind,
    reference: &str,
) -> Result<Result<AttachmentSummary, NotSaved>, StoreError> {
    let Some(digest) = Attachment::digest_in(reference) else {
        return Ok(Err(NotSaved::FileMissing));
    };
    if kind == AttachmentKind::Picture {
        return Ok(Ok(AttachmentSummary { bytes: store.file_size(digest).await?, passages: None }));
    }
    let Some(bytes) = store.file(digest).await? else { return Ok(Err(NotSaved::FileMissing)) };
    let name = Attachment::name_in(reference).to_owned();
    let read = blocking::run(move || match read_document(&name, &bytes) {
        Ok(passages) => {
            Ok(AttachmentSummary { bytes: bytes.len() as u64, passages: Some(passages.into()) })
        }
        Err(error) => Err(NotSaved::Invalid(format!("{name}: {error}"))),
    });
    Ok(read.await)
}

/// Stores `profile` in place of `old`, and gives it its version. The rest of the record is taken from `rest`.
/// False if someone else wrote first.
pub(super) async fn save(
    store: &Store,
    old: &StoredProfile,
    rest: StoredProfile,
    profile: &mut Profile,
    revision: Option<&Revision>,
) -> Result<Result<bool, NotSaved>, StoreError> {
    let edits = old.edits + u64::from(revision.is_some());
    let Some(files) = files_to_keep(old, profile, edits) else { return Ok(Err(NotSaved::NoRoom)) };
    let (version, written) = (random_token(), to_text(profile).await);
    let new = StoredProfile { version, written, edits, files, ..rest };
    let outcome = store.replace_profile(old, &new, revision).await?;
    profile.version = new.version;
    Ok(match outcome {
        ProfileWrite::Saved => Ok(true),
        ProfileWrite::Outdated => Ok(false),
        ProfileWrite::FileMissing => Err(NotSaved::FileMissing),
    })
}

/// The files in use, and of those that an undo may need, the latest that fit. `None` if the first do not fit.
fn files_to_keep(
    old: &StoredProfile,
    profile: &Profile,
    edits: u64,
) -> Option<BTreeMap<String, KeptFile>> {
    let in_use = profile.attachments().iter().filter_map(|(reference, summary)| {
        let kept = KeptFile { bytes: summary.bytes, last_used: edits };
        Some((Attachment::digest_in(reference)?.to_owned(), kept))
    });
    let mut files = BTreeMap::from_iter(in_use);
    let mut room = MAX_ATTACHMENTS_BYTES.checked_sub(files.values().map(|it| it.bytes).sum())?;
    let mut for_undo = Vec::from_iter(old.files.iter().filter(|(digest, file)| {
        !files.contains_key(*digest) && file.last_used + Revision::MAX_KEPT as u64 >= edits
    }));
    for_undo.sort_by_key(|(_, file)| file.last_used);
    for (digest, file) in for_undo.into_iter().rev() {
        let Some(left) = room.checked_sub(file.bytes) else { break };
        room = left;
        files.insert(digest.clone(), *file);
    }
    Some(files)
}
