//! Transfers that named no order, refunds that are due, and staff's taps on an order's money.

use actix_web::web::{self, Form, Path, Query, ServiceConfig};
use askama::Template;
use serde::Deserialize;

use super::{
    Flash, Frame, PageResult, Problem, Staff, frame::within_console, paths::PAYMENTS, render,
    with_query,
};
use crate::{
    domain::{BookedOrder, Dong, Transfer, TransferId},
    payments::{Recorded, memo},
    shop::Shop,
    store::BookIndex,
    web::CurrentShop,
};

const ON_A_PAGE: usize = 30;
/// How many of the newest orders are looked through for one that a transfer may be for.
const MAX_ORDERS: usize = 200;
const MAX_SUGGESTIONS: usize = 4;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/payments", web::get().to(show))
        .route("/payments/attach", web::post().to(attach))
        .route("/payments/{number}/{action}", web::post().to(record));
}

#[derive(Template)]
#[template(path = "console/payments/page.html")]
struct PaymentsPage {
    page: Frame,
    refunds: Vec<BookedOrder>,
    transfers: Vec<Transfer>,
    unpaid: Vec<BookedOrder>,
    older: Option<String>,
}

impl PaymentsPage {
    /// An amount alone never pays an order, but it tells staff where to look.
    fn suggestions(&self, transfer: &Transfer) -> impl Iterator<Item = &BookedOrder> {
        self.unpaid
            .iter()
            .filter(|order| order.left_to_pay() == transfer.amount)
            .take(MAX_SUGGESTIONS)
    }
}

#[derive(Deserialize)]
struct Offset {
    #[serde(default)]
    from: u32,
}

async fn show(shop: CurrentShop, page: Frame, offset: Query<Offset>) -> PageResult {
    let (store, from) = (&shop.store, offset.from as usize);
    let mut transfers = store.unmatched_transfers(from, ON_A_PAGE + 1).await?;
    let older =
        (transfers.len() > ON_A_PAGE).then(|| with_query(PAYMENTS, &[("from", from + ON_A_PAGE)]));
    transfers.truncate(ON_A_PAGE);
    let refunds = store.book(BookIndex::RefundDue, None, None, MAX_ORDERS).await?;
    let mut unpaid = store.book(BookIndex::All, None, None, MAX_ORDERS).await?;
    unpaid.retain(|order| order.left_to_pay() > Dong(0));
    render(&PaymentsPage { page, refunds, transfers, unpaid, older })
}

#[derive(Deserialize)]
struct Attachment {
    transfer: TransferId,
    /// With or without its dash.
    order: String,
    /// What a suggested order had left to pay when the page was drawn.
    left: Option<Dong>,
}

async fn attach(shop: CurrentShop, staff: Staff, form: Form<Attachment>) -> PageResult {
    let transfer = shop.store.transfer(&form.transfer).await?.ok_or(Problem::NotFound)?;
    let Some(order) = find(&shop, &form.order).await? else {
        let words = staff.t("Không có đơn nào mang mã này.", "No order has that number.");
        return Ok(Flash::refused(words).then(PAYMENTS));
    };
    let (amount, number) = (transfer.amount, &order.number);
    // Most likely a slip of the finger, and the customer would be told that they have paid too much.
    if form.left.is_none() && order.left_to_pay() == Dong(0) {
        let words = staff.t(
            format!("Đơn {number} không còn khoản nào phải trả, nên không gắn được."),
            format!("Nothing is left to pay for {number}, so your tap did nothing."),
        );
        return Ok(Flash::refused(words).then(PAYMENTS));
    }
    let recorded = match form.left.is_none_or(|left| left == order.left_to_pay()) {
        true => shop.payments(&staff.profile).attach(transfer, &order, &staff.name).await?,
        false => Recorded::Outdated,
    };
    shop.wake_worker();
    let done = staff
        .t(format!("Đã ghi {amount} vào đơn {number}."), format!("Added {amount} to {number}."));
    Ok(flash(&staff, recorded, done).then(PAYMENTS))
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Paid,
    Refunded,
}

#[derive(Deserialize)]
struct Tap {
    /// The amount on the button, and the order's `money_moved` when it was drawn.
    amount: Dong,
    moved: Dong,
    #[serde(default)]
    next: String,
}

async fn record(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(String, Action)>,
    form: Form<Tap>,
) -> PageResult {
    let (number, action) = path.into_inner();
    let order = find(&shop, &number).await?.ok_or(Problem::NotFound)?;
    let (payments, amount, number) = (shop.payments(&staff.profile), form.amount, &order.number);
    let is_as_shown = form.moved == order.money_moved();
    let (recorded, done) = match action {
        Action::Paid if is_as_shown && amount == order.left_to_pay() => (
            payments.mark_paid(&order, &staff.name).await?,
            staff.t(format!("{number}: đã thu {amount}."), format!("{number}: {amount} received.")),
        ),
        Action::Refunded if is_as_shown && amount == order.refundable() => (
            payments.mark_refunded(&order, &staff.name).await?,
            staff
                .t(format!("{number}: đã hoàn {amount}."), format!("{number}: {amount} refunded.")),
        ),
        _ => (Recorded::Outdated, String::new()),
    };
    shop.wake_worker();
    let next = within_console(&form.next);
    let place =
        if recorded == Recorded::Yes { format!("{next}#{number}") } else { next.to_owned() };
    Ok(flash(&staff, recorded, done).then(&place))
}

async fn find(shop: &Shop, typed: &str) -> Result<Option<BookedOrder>, Problem> {
    // The longest reading is the whole of what was typed.
    let Some(number) = memo::candidates(typed).pop() else { return Ok(None) };
    Ok(shop.store.booked(&number).await?)
}

fn flash(staff: &Staff, recorded: Recorded, done: String) -> Flash {
    match recorded {
        Recorded::Yes => Flash::done(done),
        Recorded::ButNotTold => Flash::refused(staff.t(
            format!("{done} Không báo được cho khách vì đã hết thời hạn trả lời."),
            format!("{done} The customer could not be told: the reply window is closed."),
        )),
        Recorded::Outdated => Flash::refused(staff.t(
            "Khoản tiền này vừa được ghi hoặc đơn vừa thay đổi, nên lần bấm này không có tác dụng.",
            "That money has just been recorded or the order has changed, so your tap did nothing.",
        )),
    }
}
