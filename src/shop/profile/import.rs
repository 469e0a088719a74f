//! Bringing the shop file into the stored profile.

use std::mem::take;

use jiff::Timestamp;

use super::{NotSaved, stored};
use crate::{
    blocking,
    config::{Attachment, Edit, FileError, ShopFile, merge},
    crypto::random_token,
    domain::{Actor, Revision},
    store::{LastImport, Store, StoreError, StoredProfile},
};

/// Applies the values in which `file` differs from the last import, unless it is older than that.
/// Doing it again changes nothing, so every process may.
pub async fn import_shop_file(
    store: &Store,
    file: &mut ShopFile,
) -> Result<Result<(), FileError>, StoreError> {
    let this_import = LastImport {
        written: stored::to_text(&file.profile).await,
        // A time in the future would make every later save seem older.
        saved_at: file.saved_at.min(Timestamp::now()),
    };
    loop {
        let old = store.profile().await?.unwrap_or_default();
        let Some(base) = base_of_merge(&old, file, &this_import) else { return Ok(Ok(())) };
        let (base, before) = (stored::parse(base).await?, stored::parse(&old.written).await?);
        let in_file = file.profile.clone();
        let (changes, after) = blocking::run(move || {
            let after = merge(&base, in_file.written(), &before);
            (Edit::between(&before, &after, usize::MAX), after)
        })
        .await;
        add_new_attachments(store, &old, file).await?;
        // The first import is where the history starts, and not an edit.
        let revision = (!changes.is_empty() && !old.version.is_empty()).then(|| Revision {
            id: random_token(),
            time: Timestamp::now(),
            by: Actor::ShopFile,
            changes: changes.iter().map(Edit::recorded).collect(),
            undoes: None,
        });
        let rest = StoredProfile { last_import: Some(this_import.clone()), ..Default::default() };
        let saved = match stored::build(store, after, &file.profile).await? {
            Ok(mut new) => stored::save(store, &old, rest, &mut new, revision.as_ref()).await?,
            Err(reason) => Err(reason),
        };
        match saved {
            Ok(true) => return Ok(Ok(())),
            Ok(false) => {}
            Err(reason) => return Ok(Err(refusal(file, reason))),
        }
    }
}

/// The text that the file is compared with, to find what it changes. `None` if there is nothing to store.
fn base_of_merge<'a>(
    old: &'a StoredProfile,
    file: &ShopFile,
    this_import: &'a LastImport,
) -> Option<&'a str> {
    match (&old.last_import, old.restored_at) {
        // The file that a restore finds on disk changes nothing. It is only noted, so that later changes to it apply.
        (_, Some(restored_at)) if file.saved_at <= restored_at => Some(&this_import.written),
        (Some(last), None) if last == this_import => None,
        (Some(last), None) if file.saved_at < last.saved_at => {
            if last.written != this_import.written {
                let path = file.path.display();
                tracing::warn!("{path} is older than the last one imported; save it to apply it");
            }
            None
        }
        (Some(last), _) => Some(&last.written),
        (None, _) => Some(""),
    }
}

async fn add_new_attachments(
    store: &Store,
    old: &StoredProfile,
    file: &mut ShopFile,
) -> Result<(), StoreError> {
    let is_kept = |attachment: &Attachment| {
        Attachment::digest_in(&attachment.reference).is_some_and(|it| old.files.contains_key(it))
    };
    for attachment in take(&mut file.attachments).into_iter().filter(|it| !is_kept(it)) {
        stored::add_attachment(store, attachment).await?;
    }
    Ok(())
}

fn refusal(file: &ShopFile, reason: NotSaved) -> FileError {
    let cause = match reason {
        NotSaved::Invalid(mistake) => format!("together with the console's edits, {mistake}"),
        other => other.to_string(),
    };
    FileError::new(&file.path, None, cause)
}
