//! Keeping the profile in use up to date with the shop file, its documents, its source of products and the upload.
//!
//! Each of those has a loop that changes [`Inputs`], so that a slow server holds up no other. One more loop joins
//! them, stores their counts of stock, and only then puts the new profile in use.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use super::{
    Shop,
    chores::{FILE_POLL, UPLOAD_POLL},
    health::HEALTH_POLL,
};
use crate::{
    alerts::Attempt,
    catalogue::{Product, Stock},
    config::{Env, Profile, WatchedFile},
    domain::{Fault, Reason},
    products::{Feed, Reading, upload},
    store::{StockCount, StockImport, StockSource, Store, StoreError},
    systems::off_thread,
};

/// How long a start waits for a server's products. After that they are read in the background.
const FIRST_READ_TIMEOUT: Duration = Duration::from_secs(5);

/// What a profile is made of.
#[derive(Clone)]
struct Inputs {
    /// As the shop file alone has it.
    written: Arc<Profile>,
    written_at: Timestamp,
    from_source: Option<Arc<Reading>>,
    uploaded: Option<Arc<Reading>>,
}

pub(super) struct ProfileFollower {
    inputs: watch::Sender<Inputs>,
    shop_file: WatchedFile,
    feed: Feed,
}

impl ProfileFollower {
    /// Also gives the first profile. A source that cannot be read does not stop the start: it becomes a fault.
    pub async fn start(
        written: Profile,
        shop_file: WatchedFile,
        env: &Env,
        store: &Store,
    ) -> Result<(Self, Profile), StoreError> {
        let (written, written_at, mut feed) = (Arc::new(written), Timestamp::now(), Feed::new(env));
        // A file has a time limit of its own.
        let wait =
            if written.accepts_product_uploads() { Duration::MAX } else { FIRST_READ_TIMEOUT };
        let from_source = timeout(wait, feed.poll(&written)).await.ok().flatten();
        let uploaded = match upload::follow(store, None).await {
            // It is being replaced, and the next poll finds the new one.
            Err(StoreError::Unreadable) => None,
            upload => upload?,
        };
        let inputs = Inputs { written, written_at, from_source, uploaded };
        let profile = inputs.joined().await;
        inputs.import_stock(&profile, store).await?;
        Ok((Self { inputs: watch::Sender::new(inputs), shop_file, feed }, profile))
    }
}

impl Inputs {
    /// The upload stands in for a file of products until a newer one has been read.
    fn imports(&self) -> Option<&Reading> {
        let from_source = self.from_source.as_deref().filter(|_| self.written.products.is_some());
        let is_newer = |upload: &&Reading| match from_source {
            Some(file) => self.written.accepts_product_uploads() && file.saved_at < upload.saved_at,
            None => upload::stands_in(upload.saved_at, &self.written),
        };
        self.uploaded.as_deref().filter(is_newer).or(from_source)
    }

    async fn joined(&self) -> Profile {
        let mut profile = Profile::clone(&self.written);
        let imports = self.imports().map(|reading| reading.products.clone());
        if imports.is_some() || profile.products.is_some() {
            let own = profile.catalogue.clone();
            let join = tokio::task::spawn_blocking(move || own.with_imports(imports.as_deref()));
            profile.catalogue = Arc::new(join.await.expect("indexing does not panic"));
        }
        profile
    }

    async fn import_stock(&self, profile: &Profile, store: &Store) -> Result<(), StoreError> {
        let counts = counts_of(profile.catalogue.menu());
        let menu = StockImport {
            source: StockSource::Menu,
            read_at: self.written_at,
            edition: "",
            counts,
        };
        store.import_stock(&menu).await?;
        let Some(&Reading { source, read_at, ref edition, .. }) = self.imports() else {
            return Ok(());
        };
        let counts = counts_of(profile.catalogue.imports());
        store.import_stock(&StockImport { source, read_at, edition, counts }).await
    }
}

/// A cell that cannot be read says nothing, so that a formula's passing error puts nothing back on sale.
fn counts_of(products: &[Arc<Product>]) -> Vec<StockCount<'_>> {
    let variants = products.iter().flat_map(|product| &product.variants);
    let readable = variants.filter(|variant| variant.stock != Stock::Unreadable);
    readable.map(|it| StockCount { id: it.stock_id(), count: it.stock.count() }).collect()
}

impl Shop {
    /// Never returns.
    pub(super) async fn follow_profile(&self, follower: ProfileFollower) {
        let ProfileFollower { inputs, shop_file, feed } = follower;
        tokio::join!(
            self.publish_profile(inputs.subscribe()),
            self.watch_shop_file(shop_file, &inputs),
            self.watch_products(feed, &inputs),
            self.follow_product_upload(&inputs),
        );
    }

    async fn publish_profile(&self, mut inputs: watch::Receiver<Inputs>) {
        loop {
            let has_changed = timeout(HEALTH_POLL, inputs.changed()).await.is_ok();
            if !has_changed && !self.has_lost_stock().await {
                continue;
            }
            let inputs = inputs.borrow_and_update().clone();
            let profile = inputs.joined().await;
            // A Redis that is away has a fault of its own.
            while inputs.import_stock(&profile, &self.store).await.is_err() {
                sleep(FILE_POLL).await;
            }
            self.store.set_time_zone(profile.time_zone.clone());
            let old = self.profile.swap(Arc::new(profile));
            // Freeing a large catalogue would hold the thread up.
            tokio::task::spawn_blocking(move || drop(old));
        }
    }

    /// Whether Redis has come back empty, so that every counted product would seem sold out.
    async fn has_lost_stock(&self) -> bool {
        self.profile.load().catalogue.has_counts()
            && self.store.has_stock().await.is_ok_and(|has| !has)
    }

    async fn watch_shop_file(&self, mut shop_file: WatchedFile, inputs: &watch::Sender<Inputs>) {
        let watch = |profile: &Profile| {
            Vec::from_iter(profile.document_paths().iter().map(|it| WatchedFile::new(it)))
        };
        let mut documents = watch(&inputs.borrow().written);
        loop {
            sleep(FILE_POLL).await;
            let files = documents.iter_mut().chain([&mut shop_file]);
            if !files.fold(false, |changed, file| file.has_settled_on_a_change() | changed) {
                continue;
            }
            let (path, written_at) = (shop_file.path().to_owned(), Timestamp::now());
            let problem = match off_thread(move || Ok(Profile::load(&path))).await {
                Ok(Ok(profile)) => {
                    documents = watch(&profile);
                    inputs.send_modify(|it| {
                        (it.written, it.written_at) = (profile.into(), written_at)
                    });
                    None
                }
                Ok(Err(error)) => {
                    // It may be a document that is yet to be saved.
                    documents.retain(|document| document.path() != error.path);
                    documents.push(WatchedFile::new(&error.path));
                    Some(error.reason())
                }
                Err(cause) => Some(cause),
            };
            let problem = problem.map(|cause| Reason::LastGoodStays { cause: cause.into() });
            self.faults.note(Fault::ShopFile, Attempt::finding(problem.as_ref())).await;
        }
    }

    async fn watch_products(&self, mut feed: Feed, inputs: &watch::Sender<Inputs>) {
        let mut noted = None;
        loop {
            // A bad file does not matter while a newer upload stands in for it.
            let Inputs { written, uploaded, .. } = inputs.borrow().clone();
            let uses_upload = uploaded.is_some_and(|it| upload::stands_in(it.saved_at, &written));
            let problem = feed.problem().filter(|_| !uses_upload).cloned();
            if noted.as_ref() != Some(&problem) {
                self.faults.note(Fault::Products, Attempt::finding(problem.as_ref())).await;
                noted = Some(problem);
            }
            sleep(FILE_POLL).await;
            let written = inputs.borrow().written.clone();
            if let Some(reading) = feed.poll(&written).await {
                inputs.send_modify(|it| it.from_source = Some(reading));
            }
        }
    }

    async fn follow_product_upload(&self, inputs: &watch::Sender<Inputs>) {
        loop {
            sleep(UPLOAD_POLL).await;
            let held = inputs.borrow().uploaded.clone();
            let Ok(now) = upload::follow(&self.store, held.as_ref()).await else { continue };
            if now.as_ref().map(Arc::as_ptr) != held.as_ref().map(Arc::as_ptr) {
                inputs.send_modify(|it| it.uploaded = now);
            }
        }
    }
}
