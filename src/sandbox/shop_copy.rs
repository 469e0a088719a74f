//! A copy of the live shop's profile, uploaded products and what staff have told the bot, for a sandbox to start from.

use std::sync::Arc;

use crate::{
    config::Profile,
    domain::{StaffSettings, StaffSettingsChange},
    shop::load_profile,
    store::{Store, StoreError, StoredProfile, Upload, UploadKind},
};

pub struct ShopCopy {
    pub profile: Profile,
    stored: StoredProfile,
    /// The profile's pictures and documents, each as its digest and bytes.
    files: Vec<(String, Vec<u8>)>,
    products: Option<(Upload, Vec<String>)>,
    settings: StaffSettings,
}

impl ShopCopy {
    /// Copies the live shop without changing it. `None` if no profile is stored.
    pub async fn of(live: &Store, has_shop_file: bool) -> Result<Option<Self>, StoreError> {
        let profile = load_profile(live, &Arc::new(Profile::unnamed())).await?;
        let Some((profile, mut stored)) = profile.zip(live.profile().await?) else {
            return Ok(None);
        };
        // A file that is made for the sandbox must not seem to remove all that the last one held.
        stored.last_import.take_if(|_| !has_shop_file);
        let mut files = Vec::new();
        for digest in stored.files.keys() {
            files.push((digest.clone(), live.file(digest).await?.ok_or(StoreError::Unreadable)?));
        }
        let mut products = None;
        if let Some(upload) = live.upload(UploadKind::Products).await? {
            let lines = live.uploaded_lines(UploadKind::Products, &upload).await?;
            products = Some((upload, lines));
        }
        Ok(Some(Self { profile, stored, files, products, settings: live.staff_settings().await? }))
    }

    pub(super) async fn write_to(&self, empty: &Store) -> Result<(), StoreError> {
        for (digest, bytes) in &self.files {
            empty.add_file(digest, bytes.clone()).await?;
        }
        empty.replace_profile(&StoredProfile::default(), &self.stored, None).await?;
        if let Some((upload, lines)) = &self.products {
            empty.stage_upload(UploadKind::Products, upload, lines.iter().cloned()).await?;
            empty.confirm_upload(UploadKind::Products, "sandbox", &upload.id).await?;
        }
        let lessons = self.settings.lessons.iter().map(|(id, lesson)| StaffSettingsChange::Teach {
            id: Some(*id),
            lesson: lesson.clone(),
            replaces: None,
            reviewed: None,
        });
        let sold_out = self.settings.sold_out.iter().map(|switch| StaffSettingsChange::SoldOut {
            switch: switch.clone(),
            name: switch.clone(),
            sold_out: true,
        });
        let note = self.settings.note.clone().map(|note| StaffSettingsChange::Note(Some(note)));
        for change in lessons.chain(sold_out).chain(note) {
            empty.change_staff_settings("sandbox", change).await?;
        }
        Ok(())
    }
}
