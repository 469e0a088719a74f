//! Watching what the profile is made of. Each input has a loop, so that a slow server holds up no other.

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;
use tokio::{task::spawn_blocking, time::sleep};

use super::{Inputs, import_shop_file, load_profile};
use crate::{
    alerts::Attempt,
    config::{FileError, ShopFile, WatchedFile},
    domain::{Fault, Reason},
    products::{Feed, upload},
    shop::{
        Shop,
        chores::{FILE_POLL, UPLOAD_POLL},
        health::HEALTH_POLL,
    },
    store::StoreError,
    systems::off_thread,
};

pub struct ProfileFollower {
    pub(super) shop_file: WatchedFile,
    /// The pictures and documents that it names.
    pub(super) attachments: Vec<WatchedFile>,
    /// Whether to read the file again without waiting for a change.
    pub(super) is_due: bool,
    pub(super) feed: Feed,
}

pub(super) fn watch_all(paths: &[PathBuf]) -> Vec<WatchedFile> {
    paths.iter().map(|path| WatchedFile::new(path)).collect()
}

impl Shop {
    /// Watches every input of the profile. Never returns.
    /// Redis's errors are passed over, since a Redis that is away has a fault of its own.
    pub(in crate::shop) async fn follow_profile(&self, follower: ProfileFollower) {
        let ProfileFollower { shop_file, attachments, is_due, feed } = follower;
        tokio::join!(
            self.watch_shop_file(shop_file, attachments, is_due),
            self.watch_products(feed),
            self.follow_product_upload(),
            self.restore_lost_stock(),
        );
    }

    /// Imports the shop file when it or one of its files changes. It also loads other processes' edits, so that
    /// periodic jobs see them.
    async fn watch_shop_file(
        &self,
        mut shop_file: WatchedFile,
        mut attachments: Vec<WatchedFile>,
        mut is_due: bool,
    ) {
        loop {
            sleep(FILE_POLL).await;
            for file in attachments.iter_mut().chain([&mut shop_file]) {
                is_due |= file.has_settled_on_a_change();
            }
            let Ok(is_stored) = self.refresh_profile().await else { continue };
            // Redis has come back empty.
            is_due |= !is_stored && self.faults.get(Fault::ShopFile).is_none();
            if !is_due || !shop_file.path().exists() && self.faults.get(Fault::ShopFile).is_none() {
                continue;
            }
            let Ok(problem) = self.apply_shop_file(&shop_file, &mut attachments).await else {
                continue;
            };
            is_due = false;
            let problem = problem.map(|cause| Reason::LastGoodStays { cause: cause.into() });
            self.faults.note(Fault::ShopFile, Attempt::finding(problem.as_ref())).await;
        }
    }

    /// Reads and imports the shop file, and returns what is wrong with it. A missing one changes nothing.
    async fn apply_shop_file(
        &self,
        shop_file: &WatchedFile,
        attachments: &mut Vec<WatchedFile>,
    ) -> Result<Option<Reason>, StoreError> {
        let path = shop_file.path().to_owned();
        let read = off_thread(move || Ok(path.exists().then(|| ShopFile::read(&path))));
        let mut file = match read.await {
            Ok(None) => return Ok(None),
            Ok(Some(Ok(file))) => file,
            Ok(Some(Err(error))) => {
                // It may be a document that is yet to be saved.
                attachments.retain(|file| file.path() != error.path);
                attachments.push(WatchedFile::new(&error.path));
                return Ok(Some(error.reason()));
            }
            Err(cause) => return Ok(Some(cause)),
        };
        *attachments = watch_all(&file.attachment_paths);
        let refusal = import_shop_file(&self.store, &mut file).await?.err();
        if refusal.is_none() {
            let (mut in_use, read_at) = (self.profile_inputs.lock().await, Timestamp::now());
            if let Some(own) = load_profile(&self.store, &file.profile).await? {
                let inputs = in_use.with_own(own, read_at);
                self.publish_profile(&mut in_use, inputs).await?;
            }
        }
        Ok(refusal.as_ref().map(FileError::reason))
    }

    /// It holds no input while it sleeps, or it could be left to free a replaced one on the main thread.
    async fn watch_products(&self, mut feed: Feed) {
        let mut noted = None;
        loop {
            // A bad file does not matter while a newer upload stands in for it.
            let uses_upload = self.profile_inputs.lock().await.upload_stands_in();
            let problem = feed.problem().filter(|_| !uses_upload).cloned();
            if noted.as_ref() != Some(&problem) {
                self.faults.note(Fault::Products, Attempt::finding(problem.as_ref())).await;
                noted = Some(problem);
            }
            sleep(FILE_POLL).await;
            if let Some(reading) = feed.poll(&self.profile.load_full()).await {
                self.change_inputs(|inputs| inputs.from_source = Some(reading.clone())).await;
            }
        }
    }

    async fn follow_product_upload(&self) {
        loop {
            sleep(UPLOAD_POLL).await;
            let held = self.profile_inputs.lock().await.uploaded.clone();
            let Ok(now) = upload::follow(&self.store, held.as_ref()).await else { continue };
            if now.as_ref().map(Arc::as_ptr) != held.as_ref().map(Arc::as_ptr) {
                self.change_inputs(|inputs| inputs.uploaded = now.clone()).await;
                // This may be the last hold on the old products, and freeing them would hold the thread up.
                spawn_blocking(move || drop(held));
            }
        }
    }

    /// Changes the inputs and puts the new profile in use. It tries until Redis has taken the counts of stock.
    async fn change_inputs(&self, change: impl Fn(&mut Inputs)) {
        loop {
            let mut in_use = self.profile_inputs.lock().await;
            let mut inputs = in_use.clone();
            change(&mut inputs);
            if self.publish_profile(&mut in_use, inputs).await.is_ok() {
                return;
            }
            drop(in_use);
            sleep(FILE_POLL).await;
        }
    }

    /// Imports the counts again if Redis came back empty, since every counted product would seem sold out.
    async fn restore_lost_stock(&self) {
        loop {
            sleep(HEALTH_POLL).await;
            if self.profile.load().catalogue.has_counts()
                && self.store.has_stock().await.is_ok_and(|has| !has)
            {
                let in_use = self.profile_inputs.lock().await;
                let _ = in_use.import_stock(&self.profile.load_full(), &self.store).await;
            }
        }
    }
}
