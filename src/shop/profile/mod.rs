//! The profile in use: the stored one, joined with the products of a source or an upload.
//!
//! `edit` and `import` change the stored profile, and `follow` watches for changes. Whoever finds one takes the lock
//! on [`Inputs`], joins them, stores their counts of stock, and only then puts the new profile in use.

mod edit;
mod follow;
mod import;
mod stored;

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::time::{sleep, timeout};

pub(super) use self::follow::ProfileFollower;
pub use self::{
    edit::NotSaved,
    import::import_shop_file,
    stored::{attachment, load_profile},
};
use super::Shop;
use crate::{
    blocking,
    catalogue::{Product, Stock},
    config::{Env, Profile, ShopFile, WatchedFile},
    products::{Feed, Reading, upload},
    store::{StockCount, StockImport, StockSource, Store, StoreError},
};

/// How long a start waits for a server's products. After that they are read in the background.
const FIRST_READ_TIMEOUT: Duration = Duration::from_secs(5);
const UNUSED_POLL: Duration = Duration::from_millis(100);

/// What a profile is made of.
#[derive(Clone)]
pub(super) struct Inputs {
    /// The stored profile, with the shop file's `[orders]` and `[products]`.
    pub own: Arc<Profile>,
    own_read_at: Timestamp,
    from_source: Option<Arc<Reading>>,
    uploaded: Option<Arc<Reading>>,
}

impl Inputs {
    /// Imports the shop file, if there is one, and reads the stored profile.
    /// A file that is only at odds with the console's edits does not stop the start: it becomes a fault.
    pub async fn open(file: Option<&mut ShopFile>, store: &Store) -> anyhow::Result<Self> {
        let mut own = Arc::new(Profile::unnamed());
        if let Some(file) = file {
            if let Err(refusal) = import_shop_file(store, file).await? {
                anyhow::ensure!(!store.profile_version().await?.is_empty(), refusal);
                file.is_refused = true;
            }
            own = file.profile.clone();
        }
        let own_read_at = Timestamp::now();
        let own = load_profile(store, &own).await?.map_or(own, Arc::new);
        store.set_time_zone(own.time_zone.clone());
        Ok(Self { own, own_read_at, from_source: None, uploaded: None })
    }

    /// Adds the imported products, and gives the first profile.
    /// A source that cannot be read does not stop the start: it becomes a fault.
    pub async fn start(
        &mut self,
        shop_file: WatchedFile,
        file: Option<ShopFile>,
        env: &Env,
        store: &Store,
    ) -> Result<(ProfileFollower, Profile), StoreError> {
        let is_due = file.as_ref().is_some_and(|file| file.is_refused);
        let attachments =
            follow::watch_all(&file.map(|it| it.attachment_paths).unwrap_or_default());
        let mut feed = Feed::new(env);
        // A file has a time limit of its own.
        let wait =
            if self.own.accepts_product_uploads() { Duration::MAX } else { FIRST_READ_TIMEOUT };
        self.from_source = timeout(wait, feed.poll(&self.own)).await.ok().flatten();
        self.uploaded = match upload::follow(store, None).await {
            // It is being replaced, and the next poll finds the new one.
            Err(StoreError::Unreadable) => None,
            upload => upload?,
        };
        let profile = self.joined().await;
        self.import_stock(&profile, store).await?;
        Ok((ProfileFollower { shop_file, attachments, is_due, feed }, profile))
    }

    fn with_own(&self, own: Profile, own_read_at: Timestamp) -> Self {
        Self { own: Arc::new(own), own_read_at, ..self.clone() }
    }

    /// The imported products in use. The upload stands in for a file of products until a newer one has been read.
    fn imports(&self) -> Option<&Reading> {
        let from_source = self.from_source.as_deref().filter(|_| self.own.products.is_some());
        let is_newer = |upload: &&Reading| match from_source {
            Some(file) => self.own.accepts_product_uploads() && file.saved_at < upload.saved_at,
            None => upload::stands_in(upload.saved_at, &self.own),
        };
        self.uploaded.as_deref().filter(is_newer).or(from_source)
    }

    fn upload_stands_in(&self) -> bool {
        self.uploaded.as_ref().is_some_and(|it| upload::stands_in(it.saved_at, &self.own))
    }

    fn has_catalogue_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.own.catalogue, &other.own.catalogue)
            && self.own.products.is_some() == other.own.products.is_some()
            && self.imports().map(std::ptr::from_ref) == other.imports().map(std::ptr::from_ref)
    }

    async fn joined(&self) -> Profile {
        let mut profile = Profile::clone(&self.own);
        if self.imports().is_some() || profile.products.is_some() {
            let inputs = self.clone();
            let join = blocking::run(move || {
                inputs.own.catalogue.with_imports(inputs.imports().map(|it| &*it.products))
            });
            profile.catalogue = Arc::new(join.await);
        }
        profile
    }

    async fn import_stock(&self, profile: &Profile, store: &Store) -> Result<(), StoreError> {
        self.import_menu_stock(profile, store).await?;
        let Some(&Reading { source, read_at, ref edition, .. }) = self.imports() else {
            return Ok(());
        };
        let counts = counts_of(profile.catalogue.imports());
        store.import_stock(StockImport { source, read_at, edition }, counts).await
    }

    async fn import_menu_stock(&self, profile: &Profile, store: &Store) -> Result<(), StoreError> {
        let (source, counts) = (StockSource::Menu, counts_of(profile.catalogue.menu()));
        let read_at = self.own_read_at;
        store.import_stock(StockImport { source, read_at, edition: "" }, counts).await
    }
}

/// Each variant's count of stock. A cell that cannot be read is left out, so that a formula's passing error
/// puts nothing back on sale.
fn counts_of(products: &[Arc<Product>]) -> impl Iterator<Item = StockCount<'_>> + Send {
    let variants = products.iter().flat_map(|product| &product.variants);
    let readable = variants.filter(|variant| variant.stock != Stock::Unreadable);
    readable.map(|it| StockCount {
        id: it.stock_id(),
        count: it.stock.count(),
        counted_at: it.counted_at.as_deref(),
    })
}

impl Shop {
    /// Puts the latest stored profile in use, which is one small read while it already is. False if none is stored.
    pub async fn refresh_profile(&self) -> Result<bool, StoreError> {
        let version = self.store.profile_version().await?;
        if version.is_empty() || version == self.profile.load().version {
            return Ok(!version.is_empty());
        }
        let (mut in_use, read_at) = (self.profile_inputs.lock().await, Timestamp::now());
        if version == in_use.own.version {
            return Ok(true);
        }
        let own = match load_profile(&self.store, &in_use.own).await {
            Ok(Some(own)) => own,
            Ok(None) => return Ok(false),
            // Such as a newer build's, during an upgrade. Customers must still be answered.
            Err(StoreError::Unreadable) => {
                tracing::error!(
                    "the stored profile cannot be read; the last good one stays in use"
                );
                let mut last_good = Profile::clone(&in_use.own);
                last_good.version = version;
                last_good
            }
            Err(error) => return Err(error),
        };
        let inputs = in_use.with_own(own, read_at);
        self.publish_profile(&mut in_use, inputs).await.map(|()| true)
    }

    /// Joins `inputs` into a profile, stores its stock and puts it in use. The profile in use stays if this fails
    /// or is cancelled. Only a change of products or documents is indexed.
    async fn publish_profile(&self, in_use: &mut Inputs, inputs: Inputs) -> Result<(), StoreError> {
        let current = self.profile.load_full();
        let profile = if inputs.has_catalogue_of(in_use) {
            let mut profile = Profile::clone(&inputs.own);
            profile.catalogue = current.catalogue.clone();
            profile
        } else {
            let profile = inputs.joined().await;
            let [old, new] = [&*current, &profile].map(|it| it.catalogue.imports().iter());
            match old.map(Arc::as_ptr).eq(new.map(Arc::as_ptr)) {
                true => inputs.import_menu_stock(&profile, &self.store).await?,
                false => inputs.import_stock(&profile, &self.store).await?,
            }
            profile
        };
        self.store.set_time_zone(profile.time_zone.clone());
        self.profile.store(Arc::new(profile));
        tokio::spawn(free_when_unused(current, std::mem::replace(in_use, inputs)));
        Ok(())
    }
}

/// Frees a replaced profile on another thread, once the pages and turns that hold it are done. Freeing a large
/// catalogue would hold the main thread up.
async fn free_when_unused(profile: Arc<Profile>, inputs: Inputs) {
    while Arc::strong_count(&profile) > 1 {
        sleep(UNUSED_POLL).await;
    }
    blocking::run(move || drop((profile, inputs))).await;
}
