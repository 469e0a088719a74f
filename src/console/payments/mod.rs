//! The Payments page: money that waits for staff.

mod actions;

use actix_web::web::{self, Query, ServiceConfig};
use askama::Template;

use super::{Frame, PageResult, frame::Offset, paths::PAYMENTS, render, with_query};
use crate::{
    domain::{BookedOrder, Dong, Transfer, TransferStatus},
    store::BookIndex,
    web::CurrentShop,
};

const PAGE_SIZE: usize = 30;
/// How many orders a list shows, and how many of the newest are looked through for one that a transfer may be for.
const MAX_ORDERS: usize = 200;
const MAX_SUGGESTIONS: usize = 4;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/payments", web::get().to(show))
        .route("/payments/attach", web::post().to(actions::attach))
        .route("/payments/put-aside", web::post().to(actions::put_aside))
        .route("/payments/{number}/undo/{entry}", web::post().to(actions::undo))
        .route("/payments/{number}/{action}", web::post().to(actions::record));
}

#[derive(Template)]
#[template(path = "console/payments/page.html")]
struct PaymentsPage {
    page: Frame,
    refunds: Vec<BookedOrder>,
    overdue: Vec<BookedOrder>,
    transfers: Vec<Transfer>,
    unpaid: Vec<BookedOrder>,
    older: Option<String>,
}

impl PaymentsPage {
    /// Unpaid orders that owe exactly the transfer's amount. An amount alone never pays an order, but it
    /// tells staff where to look.
    fn suggestions(&self, transfer: &Transfer) -> impl Iterator<Item = &BookedOrder> {
        let was_its_order =
            |order: &BookedOrder| transfer.status == TransferStatus::Detached(order.number.clone());
        self.unpaid
            .iter()
            .filter(move |order| order.left_to_pay() == transfer.amount && !was_its_order(order))
            .take(MAX_SUGGESTIONS)
    }
}

async fn show(shop: CurrentShop, page: Frame, offset: Query<Offset>) -> PageResult {
    let (store, from) = (&shop.store, offset.from as usize);
    let mut transfers = store.listed_transfers(from, PAGE_SIZE + 1).await?;
    let older =
        (transfers.len() > PAGE_SIZE).then(|| with_query(PAYMENTS, &[("from", from + PAGE_SIZE)]));
    transfers.truncate(PAGE_SIZE);
    let refunds = store.book(BookIndex::RefundDue, None, None, MAX_ORDERS).await?;
    let overdue = store.book(BookIndex::Overdue, None, None, MAX_ORDERS).await?;
    let mut unpaid = store.book(BookIndex::All, None, None, MAX_ORDERS).await?;
    unpaid.retain(|order| order.left_to_pay() > Dong(0));
    render(&PaymentsPage { page, refunds, overdue, transfers, unpaid, older })
}
