//! Every kind of source, behind one way to ask.

use std::sync::Arc;

use super::{
    OrdersError,
    table::{Book, FileSource},
};
use crate::{
    config::{Env, Shop, SourceConfig},
    domain::{CustomerId, Order, OrderNumber, Phone},
};

pub enum Source {
    None,
    File(Arc<FileSource>),
}

/// What an order is looked up by.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Number(&'a OrderNumber),
    Phone(&'a Phone),
    Chat(&'a CustomerId),
}

impl Source {
    /// Reads nothing yet.
    pub fn new(shop: &Shop, _env: &Env) -> Result<Self, OrdersError> {
        let Some(config) = &shop.orders else { return Ok(Self::None) };
        match &config.source {
            SourceConfig::File(file) => Ok(Self::File(Arc::new(FileSource::new(file, shop)))),
            _ => Err(OrdersError::Setup("only a file can be read so far".to_owned())),
        }
    }

    pub fn book(&self) -> Option<Arc<Book>> {
        match self {
            Self::None => None,
            Self::File(file) => file.book(),
        }
    }

    pub async fn load(&self) -> Result<(), OrdersError> {
        match self {
            Self::None => Ok(()),
            Self::File(file) => Ok(file.reload().await?),
        }
    }

    /// `None` when there is no news.
    pub async fn refresh(&self) -> Option<Result<(), OrdersError>> {
        match self {
            Self::None => None,
            Self::File(file) => Some(file.refresh().await?.map_err(Into::into)),
        }
    }

    pub async fn find(&self, key: Key<'_>) -> Result<Option<Order>, OrdersError> {
        Ok(self.book().and_then(|book| match key {
            Key::Number(number) => book.by_number(number),
            Key::Phone(phone) => book.latest_by_phone(phone),
            Key::Chat(chat) => book.latest_by_chat(chat),
        }))
    }
}
