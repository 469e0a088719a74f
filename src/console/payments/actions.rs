//! Staff's taps on a listed transfer and on an order's money.

use actix_web::web::{Form, Path};
use serde::Deserialize;

use crate::{
    console::{Flash, PageResult, Problem, Staff, frame::within_console, paths::PAYMENTS},
    domain::{BookedOrder, Dong, TransferId},
    payments::{Recorded, memo},
    shop::Shop,
    web::CurrentShop,
};

#[derive(Deserialize)]
pub struct AttachForm {
    transfer: TransferId,
    /// The order's number, with or without its dash.
    order: String,
    /// What a suggested order had left to pay when the page was drawn.
    left: Option<Dong>,
}

pub async fn attach(shop: CurrentShop, staff: Staff, form: Form<AttachForm>) -> PageResult {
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
pub struct PutAsideForm {
    transfer: TransferId,
}

pub async fn put_aside(shop: CurrentShop, staff: Staff, form: Form<PutAsideForm>) -> PageResult {
    let transfer = shop.store.transfer(&form.transfer).await?.ok_or(Problem::NotFound)?;
    let amount = transfer.amount;
    let recorded = shop.payments(&staff.profile).put_aside(transfer, &staff.name).await?;
    let done = staff.t(format!("Đã bỏ qua khoản {amount}."), format!("Put {amount} aside."));
    Ok(flash(&staff, recorded, done).then(PAYMENTS))
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Paid,
    Refunded,
}

#[derive(Deserialize)]
pub struct RecordForm {
    /// The amount on the button, and the revision of the order's ledger when it was drawn.
    amount: Dong,
    revision: usize,
    #[serde(default)]
    next: String,
}

pub async fn record(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(String, Action)>,
    form: Form<RecordForm>,
) -> PageResult {
    let (number, action) = path.into_inner();
    let order = find(&shop, &number).await?.ok_or(Problem::NotFound)?;
    let (payments, amount, number) = (shop.payments(&staff.profile), form.amount, &order.number);
    let is_as_shown = form.revision == order.ledger.revision();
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
    Ok(flash(&staff, recorded, done).then_scroll_to(within_console(&form.next), number))
}

#[derive(Deserialize)]
pub struct UndoForm {
    /// The revision of the order's ledger when the page was drawn.
    revision: usize,
    #[serde(default)]
    next: String,
}

pub async fn undo(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(String, usize)>,
    form: Form<UndoForm>,
) -> PageResult {
    let (number, entry) = path.into_inner();
    let order = find(&shop, &number).await?.ok_or(Problem::NotFound)?;
    let recorded = match form.revision == order.ledger.revision() {
        true => shop.payments(&staff.profile).undo(&order, entry, &staff.name).await?,
        false => Recorded::Outdated,
    };
    shop.wake_worker();
    let number = &order.number;
    let done = staff
        .t(format!("{number}: đã gỡ khoản ghi nhầm."), format!("{number}: the entry is undone."));
    Ok(flash(&staff, recorded, done).then_scroll_to(within_console(&form.next), number))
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
            "Khoản tiền này vừa được xử lý hoặc đơn vừa thay đổi, nên lần bấm này không có tác dụng.",
            "That money has just been dealt with or the order has changed, so your tap did nothing.",
        )),
    }
}
