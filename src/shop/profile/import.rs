//! Bringing the shop file into the stored profile.

use std::mem::take;

use jiff::Timestamp;
use toml::Table;

use super::{NotSaved, stored};
use crate::{
    config::{Attachment, Edit, FileError, ShopFile, merge, written},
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
        written: written::to_text(file.profile.written()),
        // A time in the future would make every later save seem older.
        saved_at: file.saved_at.min(Timestamp::now()),
    };
    loop {
        let old = store.profile().await?.unwrap_or_default();
        let before = stored::parse(&old.written)?;
        let Some(after) = merged(&old, &before, file, &this_import)? else { return Ok(Ok(())) };
        add_new_attachments(store, &old, file).await?;
        let changes = Edit::between(&before, &after, usize::MAX);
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

/// What the profile becomes. `None` if there is nothing to store.
fn merged(
    old: &StoredProfile,
    before: &Table,
    file: &ShopFile,
    this_import: &LastImport,
) -> Result<Option<Table>, StoreError> {
    let imported = match (&old.last_import, old.restored_at) {
        // The file that a restore finds on disk is only noted, so that later changes to it apply.
        (_, Some(restored_at)) if file.saved_at <= restored_at => return Ok(Some(before.clone())),
        (Some(last), None) if last == this_import => return Ok(None),
        (Some(last), None) if file.saved_at < last.saved_at => {
            if last.written != this_import.written {
                let path = file.path.display();
                tracing::warn!("{path} is older than the last one imported; save it to apply it");
            }
            return Ok(None);
        }
        (Some(last), _) => stored::parse(&last.written)?,
        (None, _) => Table::new(),
    };
    Ok(Some(merge(&imported, file.profile.written(), before)))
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
