//! A request or a draft as it stands now, for staff's cards and alerts.

use std::time::Duration;

use tokio::time::timeout;

use crate::{
    domain::{BookedOrder, Language, Link, OrderChange, Request, Stage, audit::Seq},
    orders::{AllOrders, Orders, status_words},
    store::{Conversation, Store, StoreError},
};

/// How long staff are kept waiting for the shop's own order system.
const STATUS_TIMEOUT: Duration = Duration::from_millis(1500);

pub struct Waiting {
    pub seq: Seq,
    /// What was asked for. For a placed order, it includes the changes that have been made since.
    pub request: Request,
    /// The order of the book that it placed or would change.
    pub order: Option<BookedOrder>,
    /// The status of the order that a change concerns, in words for staff.
    pub status: Option<String>,
}

impl Waiting {
    pub async fn load(
        conversation: &Conversation,
        (seq, mut request): (Seq, Request),
        store: &Store,
        orders: &Orders,
        language: Language,
    ) -> Result<Self, StoreError> {
        let order = store.order_of_request(conversation, seq, &request).await?;
        let mut status = None;
        match (&mut request, &order) {
            (Request::Order(details), Some(order)) => **details = order.details.clone(),
            (Request::Change(_), Some(order)) => {
                status = Some(order.stage_words(language).to_owned())
            }
            (Request::Change(asked), None) => {
                let orders = AllOrders { own: orders, book: Some(store) };
                status = Some(outside_status(asked, orders, language).await)
            }
            _ => {}
        }
        Ok(Self { seq, request, order, status })
    }
}

async fn outside_status(asked: &OrderChange, orders: AllOrders<'_>, language: Language) -> String {
    let lookup = async {
        match &asked.identity {
            Link::Order { number, .. } => orders.by_number(number).await,
            Link::Phone(phone) => orders.latest_by_phone(phone).await,
        }
    };
    let found = timeout(STATUS_TIMEOUT, lookup).await.ok().and_then(Result::ok);
    let order = found.map(|order| order.filter(|order| asked.identity.covers(order)));
    let words = match &order {
        Some(Some(order)) if order.is_cancelled_in_chat() => {
            Stage::Cancelled.words(false, language)
        }
        Some(Some(order)) => status_words(&order.status, language),
        Some(None) => language.pick("không còn thấy đơn", "the order is no longer there"),
        None => language.pick("chưa xem được trạng thái", "its status cannot be checked now"),
    };
    words.to_owned()
}
