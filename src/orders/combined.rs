//! The shop's own orders and the built-in order book, as one source.

use super::{Orders, OrdersError};
use crate::{
    domain::{
        BOOK_PREFIX, BookedOrder, Change, CustomerId, InBook, Item, Language, Link, Order,
        OrderNumber, Payment, Phone, When,
    },
    store::{BookIndex, Store},
};

#[derive(Clone, Copy)]
pub struct AllOrders<'a> {
    pub own: &'a Orders,
    /// `None` until the book has something in it, which saves every lookup a round trip.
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
    fn from(order: BookedOrder) -> Self {
        let status = Some(order.payment_status().words(Language::En).to_owned());
        let payment = Payment { status, paid: Some(order.paid().into()), cod: None };
        let status = order.stage_words(Language::En).to_owned();
        let BookedOrder { number, placed_at, stage, revision, details, chat, .. } = order;
        let wanted = details.wanted();
        Self {
            label: number.to_string(),
            number,
            phones: details.phone.iter().cloned().collect(),
            items: details.items.iter().map(Item::label).collect(),
            status,
            placed_at: Some(placed_at),
            total: Some(details.total().into()),
            payment,
            changes: details.remarks.iter().map(|_| Change::Other(String::new())).collect(),
            chat,
            courier: None,
            tracking_code: details.tracking_code,
            eta: details.when.filter(|_| matches!(wanted, When::At(_))),
            as_of: None,
            in_book: Some(InBook { stage, wanted, is_revised: revision > 1 }),
        }
    }
}
