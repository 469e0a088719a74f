//! The owner's edits of the profile, and undoing them.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{counts_of, stored};
use crate::{
    config::{
        Attachment, Conflict, Edit, MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS_BYTES, Profile,
        written::FILE_ONLY_KEYS,
    },
    crypto::random_token,
    domain::{Actor, Language, Revision},
    shop::Shop,
    store::StoreError,
};

/// Why the profile was left as it is. Displayed in English.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.words(Language::En))]
pub enum NotSaved {
    Conflict(Vec<Conflict>),
    /// What the shop file's checks say of the result, in English. A form should catch the likely mistakes first.
    Invalid(String),
    /// It refers to a picture or a document that is not stored, or no longer.
    FileMissing,
    FileTooLarge,
    /// The pictures and documents together would pass their limit.
    NoRoom,
    /// An undo would bring an earlier stock count back, and with it the goods that were sold since.
    EarlierCount,
}

impl NotSaved {
    pub fn words(&self, language: Language) -> String {
        let (each, all) = (MAX_ATTACHMENT_BYTES >> 20, MAX_ATTACHMENTS_BYTES >> 20);
        let (vi, en) = match self {
            Self::Conflict(_) => (
                "Có người vừa sửa mục này.".to_owned(),
                "Someone else has just changed this.".to_owned(),
            ),
            Self::Invalid(mistake) => (
                format!("Thay đổi này không khớp với các cài đặt khác: {mistake}"),
                format!("This does not fit the other settings: {mistake}"),
            ),
            Self::FileMissing => (
                "Ảnh hoặc tài liệu đó không còn được lưu. Hãy tải lên lại.".to_owned(),
                "That picture or document is no longer stored. Upload it again.".to_owned(),
            ),
            Self::FileTooLarge => (
                format!("Mỗi tệp chỉ được tối đa {each} MiB."),
                format!("A file may have at most {each} MiB."),
            ),
            Self::NoRoom => (
                format!("Ảnh và tài liệu chỉ được tối đa {all} MiB tất cả. Hãy xóa bớt."),
                format!("Pictures and documents may take {all} MiB in all. Remove some first."),
            ),
            Self::EarlierCount => (
                "Số đếm cũ không trừ hàng đã bán. Hãy mở sản phẩm và ghi số đúng.".to_owned(),
                "The earlier count leaves out what was sold since. Open the product and type the right count.".to_owned(),
            ),
        };
        language.pick(vi, en)
    }
}

impl Shop {
    /// Stores a picture or a document. An edit within the next hour can then write its `reference` in the profile.
    pub async fn add_attachment(
        &self,
        attachment: Attachment,
    ) -> Result<Result<(), NotSaved>, StoreError> {
        if attachment.bytes.len() > MAX_ATTACHMENT_BYTES {
            return Ok(Err(NotSaved::FileTooLarge));
        }
        stored::add_attachment(&self.store, attachment).await.map(Ok)
    }

    /// Makes all of the edits or none, as one audited revision. Every process uses it from the next message on.
    /// Edits that are already made count as saved, so a form can be sent twice.
    pub async fn edit_profile(
        &self,
        staff: &str,
        edits: &[Edit],
    ) -> Result<Result<(), NotSaved>, StoreError> {
        self.revise_profile(staff, edits, None).await
    }

    /// Takes a revision back, as a new one. It is a conflict if one of its values has changed since, and
    /// is refused if it would replace a stock count.
    pub async fn undo_revision(
        &self,
        staff: &str,
        revision: &Revision,
    ) -> Result<Result<(), NotSaved>, StoreError> {
        let edits = Vec::from_iter(revision.changes.iter().rev().map(Edit::undoing));
        self.revise_profile(staff, &edits, Some(&revision.id)).await
    }

    async fn revise_profile(
        &self,
        staff: &str,
        edits: &[Edit],
        undoes: Option<&String>,
    ) -> Result<Result<(), NotSaved>, StoreError> {
        let mut keys = edits.iter().filter_map(|edit| edit.path.first());
        if let Some(key) = keys.find(|key| FILE_ONLY_KEYS.contains(&key.as_str())) {
            return Ok(Err(NotSaved::Invalid(format!("[{key}] is set in the shop file alone"))));
        }
        let mut in_use = self.profile_inputs.lock().await;
        loop {
            let read_at = Timestamp::now();
            let old = self.store.profile().await?.unwrap_or_default();
            let mut written = stored::parse(&old.written).await?;
            let changes = match Edit::apply_all(edits, &mut written) {
                Ok(made) if made.is_empty() => return Ok(Ok(())),
                Ok(made) => made.iter().map(Edit::recorded).collect(),
                Err(conflicts) => return Ok(Err(NotSaved::Conflict(conflicts))),
            };
            let mut profile = match stored::build(&self.store, written, &in_use.own).await? {
                Ok(profile) => profile,
                Err(reason) => return Ok(Err(reason)),
            };
            if undoes.is_some()
                && let Ok(current) =
                    stored::build(&self.store, stored::parse(&old.written).await?, &in_use.own)
                        .await?
                && replaces_a_count(&current, &profile)
            {
                return Ok(Err(NotSaved::EarlierCount));
            }
            let (by, undoes) = (Actor::Text(staff.to_owned()), undoes.cloned());
            let revision = Revision { id: random_token(), time: read_at, by, changes, undoes };
            match stored::save(&self.store, &old, old.clone(), &mut profile, Some(&revision))
                .await?
            {
                Ok(true) => {
                    let inputs = in_use.with_own(profile, read_at);
                    return self.publish_profile(&mut in_use, inputs).await.map(Ok);
                }
                Ok(false) => {}
                Err(reason) => return Ok(Err(reason)),
            }
        }
    }
}

/// Whether `next` sets the stock of something that `current` has too. It goes by stock id, which outlasts a new name.
fn replaces_a_count(current: &Profile, next: &Profile) -> bool {
    let [current, next] = [current, next].map(|profile| counts_of(profile.catalogue.menu()));
    let current: HashMap<_, _> = current.map(|it| (it.id, (it.count, it.counted_at))).collect();
    next.filter(|it| it.count.is_some())
        .any(|it| current.get(it.id).is_some_and(|&earlier| earlier != (it.count, it.counted_at)))
}
