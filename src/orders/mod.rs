//! The shop's orders, read-only.
//!
//! A file is read in two steps: `delimited` turns its bytes into a `Table` of cells, and `sheet` turns
//! any table into a `Book` of orders.

mod book;
mod cells;
mod columns;
mod combined;
mod dates;
mod delimited;
mod file;
mod sheet;
mod table;

use std::{path::PathBuf, sync::Arc};

use arc_swap::ArcSwap;
use jiff::tz::TimeZone;
use tokio::sync::Mutex;

use self::book::Book;
pub use self::combined::AllOrders;
use crate::{
    config::{FileError, Shop, WatchedFile},
    domain::{CustomerId, Order, OrderNumber, Phone},
};

pub struct Orders {
    /// `None` for a shop that has no orders file.
    book: ArcSwap<Option<Book>>,
    source: Mutex<Option<Source>>,
}

/// Goes to the process log, so it names a file, line and column and never quotes a cell.
#[derive(Debug, thiserror::Error)]
pub enum OrdersError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Book(#[from] crate::store::StoreError),
}

struct Source {
    file: WatchedFile,
    zone: TimeZone,
}

impl Orders {
    pub fn open(shop: &Shop) -> Result<Self, FileError> {
        let source = Source::of(shop);
        let read = |source: &Source| file::read(source.file.path(), &source.zone, None);
        let book = source.as_ref().map(read).transpose()?;
        Ok(Self { book: ArcSwap::from_pointee(book), source: Mutex::new(source) })
    }

    /// In a few words, for the owner.
    pub fn describe(&self) -> String {
        self.count().map_or("no source is set".to_owned(), |count| format!("{count} read"))
    }

    /// `None` without a source.
    pub fn count(&self) -> Option<usize> {
        Option::as_ref(&self.book.load()).map(Book::len)
    }

    pub async fn by_number(&self, number: &OrderNumber) -> Result<Option<Order>, OrdersError> {
        self.find(|book| book.by_number(number))
    }

    pub async fn latest_by_phone(&self, phone: &Phone) -> Result<Option<Order>, OrdersError> {
        self.find(|book| book.latest_by_phone(phone))
    }

    pub async fn latest_by_chat(&self, chat: &CustomerId) -> Result<Option<Order>, OrdersError> {
        self.find(|book| book.latest_by_chat(chat))
    }

    /// Reads the file again if it has changed, or if `shop` names another file or time zone.
    /// `None` when nothing changed. After an error the last good orders stay in use.
    pub async fn refresh(&self, shop: &Shop) -> Option<Result<(), OrdersError>> {
        let mut source = self.source.lock().await;
        let in_use = source.as_ref().map(|source| (source.file.path(), &source.zone));
        if in_use != path(shop).as_deref().map(|path| (path, &shop.time_zone)) {
            *source = Source::of(shop);
        } else if !source.as_mut()?.file.has_settled_on_a_change() {
            return None;
        }
        let Some(source) = source.as_ref() else {
            self.book.store(Arc::new(None));
            return Some(Ok(()));
        };
        Some(self.reload(source).await)
    }

    async fn reload(&self, source: &Source) -> Result<(), OrdersError> {
        let (path, zone) = (source.file.path().to_owned(), source.zone.clone());
        let previous = self.book.load_full();
        let read = move || file::read(&path, &zone, Option::as_ref(&previous));
        let book = tokio::task::spawn_blocking(read)
            .await
            .map_err(|_| FileError::new(source.file.path(), None, "reading was interrupted"))??;
        self.book.store(Arc::new(Some(book)));
        Ok(())
    }

    fn find(&self, query: impl Fn(&Book) -> Option<Order>) -> Result<Option<Order>, OrdersError> {
        Ok(Option::as_ref(&self.book.load()).and_then(query))
    }
}

impl Source {
    fn of(shop: &Shop) -> Option<Self> {
        Some(Self { file: WatchedFile::new(&path(shop)?), zone: shop.time_zone.clone() })
    }
}

fn path(shop: &Shop) -> Option<PathBuf> {
    shop.orders.as_ref().map(|orders| shop.folder.join(&orders.file))
}
