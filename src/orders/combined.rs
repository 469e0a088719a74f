//! The shop's own orders and the built-in order book, as one source.

use super::{Orders, OrdersError};
use crate::{
    domain::{BOOK_PREFIX, BookedOrder, CustomerId, Item, Link, Order, OrderNumber, Phone},
    store::{BookIndex, Store},
};

#[derive(Clone, Copy)]
pub struct AllOrders<'a> {
    pub own: &'a Orders,
    /// `None` until staff have approved something, which saves every lookup a round trip.
    pub book: Option<&'a Store>,
}

impl AllOrders<'_> {
    pub async fn by_number(&self, number: &OrderNumber) -> Result<Option<Order>, OrdersError> {
        if let Some(book) = self.book.filter(|_| number.as_str().starts_with(BOOK_PREFIX))
            && let Some(booked) = book.booked(number).await?
        {
            return Ok(Some(booked.into()));
        }
        self.with_changes(self.own.by_number(number).await?).await
    }

    pub async fn latest_by_phone(&self, phone: &Phone) -> Result<Option<Order>, OrdersError> {
        self.newer(self.own.latest_by_phone(phone).await?, BookIndex::Phone(phone)).await
    }

    pub async fn latest_by_chat(&self, chat: &CustomerId) -> Result<Option<Order>, OrdersError> {
        let index = BookIndex::Chat(chat);
        match self.own.latest_by_chat(chat).await {
            Ok(own) => self.newer(own, index).await,
            // What was ordered in this chat can still be told while the shop's own source is down.
            Err(error) => self.newer(None, index).await?.map(Some).ok_or(error),
        }
    }

    async fn newer(
        &self,
        own: Option<Order>,
        index: BookIndex<'_>,
    ) -> Result<Option<Order>, OrdersError> {
        let Some(book) = self.book else { return Ok(own) };
        match book.book(index, own.as_ref().and_then(|order| order.placed_at), None, 1).await?.pop()
        {
            Some(booked) => Ok(Some(booked.into())),
            None => self.with_changes(own).await,
        }
    }

    async fn with_changes(&self, mut own: Option<Order>) -> Result<Option<Order>, OrdersError> {
        if let (Some(order), Some(book)) = (&mut own, self.book) {
            order.changes = book.approved_changes(&Link::to_order(order)).await?;
        }
        Ok(own)
    }
}

impl From<BookedOrder> for Order {
    fn from(booked: BookedOrder) -> Self {
        Self {
            label: booked.number.to_string(),
            phones: booked.order.phone.iter().cloned().collect(),
            items: booked.items().map(Item::label).collect(),
            status: booked.stage.status(),
            placed_at: Some(booked.placed_at),
            total: Some(booked.total().into()),
            payment: Default::default(),
            changes: booked.changes.iter().map(|change| change.anonymous()).collect(),
            number: booked.number,
            chat: booked.chat,
            courier: None,
            tracking_code: None,
            eta: None,
            as_of: None,
        }
    }
}
