//! The taps on an order's card.

use actix_web::{
    HttpResponse,
    web::{Form, Path},
};
use serde::Deserialize;

use super::find;
use crate::{
    console::{
        Flash, PageResult, Staff,
        frame::within_console,
        paths::ORDERS,
        requests::{Choice, DecisionForm, already_decided, outcome_flash, who_decided},
    },
    domain::{BookedOrder, Stage},
    ordering::Moved,
    web::CurrentShop,
};

#[derive(Deserialize)]
pub struct StageForm {
    stage: Stage,
    /// The order as the page showed it.
    from: Option<Stage>,
    revision: Option<u32>,
    #[serde(default)]
    next: String,
}

pub async fn set_stage(
    shop: CurrentShop,
    staff: Staff,
    number: Path<String>,
    form: Form<StageForm>,
) -> PageResult {
    let order = find(&shop, &number).await?;
    let (after, number) = (order.at_stage(form.stage), &order.number);
    let is_as_shown = form.from.is_none_or(|stage| stage == order.stage)
        && form.revision.is_none_or(|revision| revision == order.revision);
    let moved = match is_as_shown || after.stage == order.stage {
        true => staff.ordering(&shop).move_order(&order, form.stage).await?,
        false => Moved::Outdated,
    };
    shop.wake_worker();
    let done = format!("{number}: {}", staff.stage_of(&after, after.stage));
    let already = staff.t(
        format!("Đơn {number} đã ở trạng thái này rồi."),
        format!("{number} already had that status."),
    );
    let has_moved = matches!(
        moved,
        Moved::AndTold | Moved::AndToldStatusOnly | Moved::Quietly | Moved::ButNotTold
    );
    let mut flash = outcome_flash(&staff, moved, &done, &already);
    if has_moved && after.is_overdue() {
        let (text, left) = (flash.text.trim_end_matches('.'), after.left_to_pay());
        flash = Flash::refused(staff.t(
            format!("{text}. Khách chưa chuyển {left}, nên đơn được ghi ở trang Thanh toán."),
            format!(
                "{text}. {left} has yet to be transferred, so the order is listed on Payments."
            ),
        ));
    }
    Ok(go_back(flash, &after, &form.next))
}

pub async fn decide(
    shop: CurrentShop,
    staff: Staff,
    path: Path<(String, Choice)>,
    form: Form<DecisionForm>,
) -> PageResult {
    let (number, choice) = path.into_inner();
    let (order, (decision, done)) = (find(&shop, &number).await?, form.decision(choice, &staff)?);
    let moved = match form.revision().is_none_or(|revision| revision == order.revision) {
        true => staff.ordering(&shop).decide_order(&order, decision).await?,
        false => Moved::Outdated,
    };
    shop.wake_worker();
    let mut decided = None;
    if moved == Moved::Already
        && let Some(conversation) = shop.store.conversation_of(&order).await?
        && let Some(request) = order.request.as_ref().and_then(|id| id.seq_in(conversation.no))
    {
        decided = who_decided(&shop, &staff, &conversation, request).await?;
    }
    let already = already_decided(&staff, decided);
    Ok(go_back(outcome_flash(&staff, moved, done, &already), &order, &form.next))
}

/// Goes back to the page that had the button, and to the order's card if the order is still open.
fn go_back(flash: Flash, order: &BookedOrder, next: &str) -> HttpResponse {
    let next = if next.is_empty() { ORDERS } else { within_console(next) };
    if order.stage.is_open() { flash.then_scroll_to(next, &order.number) } else { flash.then(next) }
}
