//! The built-in order book: a day's orders, and moving them along.

mod export;

use std::collections::HashSet;

use actix_web::web::{self, Form, Path, Query, ServiceConfig};
use askama::Template;
use jiff::{Timestamp, civil::Date, fmt::serde::timestamp::microsecond};
use serde::Deserialize;

use super::{
    Flash, Frame, PageResult, Problem, Staff, Viewer, frame::within_console, paths::ORDERS, render,
    requests::tell_staff,
};
use crate::{
    domain::{BookedOrder, Change, OrderNumber, Stage},
    ordering::Moved,
    store::{BookIndex, Conversation},
    web::CurrentShop,
};

const ON_A_PAGE: usize = 100;
/// One tap each. Cancelling takes two.
const STEPS: [Stage; 3] = [Stage::BeingMade, Stage::OutForDelivery, Stage::Delivered];

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/orders", web::get().to(show))
        .route("/orders/export", web::post().to(export::all))
        .route("/orders/{number}", web::post().to(set_stage));
}

#[derive(Template)]
#[template(path = "console/orders/page.html")]
struct OrdersPage {
    page: Frame,
    day: Date,
    /// Oldest first, as they are to be made.
    open: Vec<BookedOrder>,
    /// More orders are open than fit on the page.
    has_more_open: bool,
    finished: Vec<BookedOrder>,
    conversations: Vec<Conversation>,
    older: Option<String>,
}

impl OrdersPage {
    fn groups(&self) -> impl Iterator<Item = (&str, &str, &[BookedOrder])> {
        let open = ("open", self.page.t("Đang xử lý", "Open"), &*self.open);
        let finished = ("finished", self.page.t("Đã xong", "Finished"), &*self.finished);
        [open, finished].into_iter().filter(|(.., orders)| !orders.is_empty())
    }

    fn conversation_of(&self, order: &BookedOrder) -> Option<&Conversation> {
        self.conversations.iter().find(|c| Some(&c.customer) == order.chat.as_ref())
    }

    fn is_today(&self) -> bool {
        self.day == self.page.profile.today()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Place {
    day: String,
    #[serde(with = "microsecond::optional")]
    before: Option<Timestamp>,
}

async fn show(shop: CurrentShop, page: Frame, Query(place): Query<Place>) -> PageResult {
    let (day, start, end) = span(&page, &place.day).ok_or_else(|| {
        Problem::BadInput(
            page.t("Hãy ghi ngày như 2027-01-02.", "Write a day as 2027-01-02.").into(),
        )
    })?;
    let (store, before) = (&shop.store, place.before.unwrap_or(end).min(end));
    let mut orders = store.book(BookIndex::All, Some(start), Some(before), ON_A_PAGE + 1).await?;
    let older = orders.get(ON_A_PAGE).map(|_| orders[ON_A_PAGE - 1].placed_at);
    orders.truncate(ON_A_PAGE);

    let mut has_more_open = false;
    if day == page.profile.today() && place.before.is_none() {
        let before = Some(older.unwrap_or(start));
        let left_over = store.book(BookIndex::Open, None, before, ON_A_PAGE + 1).await?;
        has_more_open = left_over.len() > ON_A_PAGE;
        orders.extend(left_over.into_iter().take(ON_A_PAGE));
    }
    let chats: HashSet<_> = orders.iter().filter_map(|order| order.chat.clone()).collect();
    let conversations = store.conversations_of(&Vec::from_iter(chats)).await?;
    let (mut open, finished): (Vec<_>, _) =
        orders.into_iter().partition(|order| order.stage.is_open());
    open.reverse();
    let older =
        older.map(|before| format!("{ORDERS}?day={day}&before={}", before.as_microsecond()));
    render(&OrdersPage { page, day, open, has_more_open, finished, conversations, older })
}

/// A day on the shop's clock, with its start and its end. Nothing typed means today.
fn span(page: &Viewer, typed: &str) -> Option<(Date, Timestamp, Timestamp)> {
    let day = if typed.is_empty() { page.profile.today() } else { typed.parse().ok()? };
    let start_of = |day: Date| page.profile.time_zone.to_timestamp(day.into()).ok();
    Some((day, start_of(day)?, start_of(day.tomorrow().ok()?)?))
}

#[derive(Deserialize)]
struct Tap {
    stage: Stage,
    /// The order as the page showed it: its stage, and how many changes it had.
    from: Option<Stage>,
    changes: Option<usize>,
    #[serde(default)]
    next: String,
}

async fn set_stage(
    shop: CurrentShop,
    staff: Staff,
    number: Path<String>,
    form: Form<Tap>,
) -> PageResult {
    let number: OrderNumber = number.parse().map_err(|_| Problem::NotFound)?;
    let order = shop.store.booked(&number).await?.ok_or(Problem::NotFound)?;
    let is_as_shown = form.from.is_none_or(|stage| stage == order.stage)
        && form.changes.is_none_or(|count| count == order.changes.len());
    let moved = match is_as_shown {
        true => staff.approvals(&shop).move_order(&order, form.stage).await?,
        false => Moved::Already,
    };
    shop.wake_worker();
    let done = format!("{number}: {}", staff.stage(form.stage));
    let already = match order.stage == form.stage {
        true => staff.t(
            format!("Đơn {number} đã ở trạng thái này rồi."),
            format!("{number} already had that status."),
        ),
        false => staff.t(
            format!(
                "Đơn {number} vừa thay đổi, nên lần bấm này không có tác dụng. Hãy xem lại đơn."
            ),
            format!("{number} has just changed, so your tap did nothing. Look at it again."),
        ),
    };
    let flash = match moved {
        // An erased customer is no cause for a warning.
        Moved::ButNotTold if order.chat.is_none() => Flash::done(done),
        moved => tell_staff(&staff, moved, &done, &already),
    };
    let next = if form.next.is_empty() { ORDERS } else { within_console(&form.next) };
    // An open order keeps its place in the list, and so do staff. A warning is at the top.
    let stays = form.stage.is_open() && !flash.is_bad;
    Ok(flash.then(&if stays { format!("{next}#{number}") } else { next.to_owned() }))
}

/// What approved changes asked for in words. Erasure leaves them empty.
fn remarks(order: &BookedOrder) -> impl Iterator<Item = &str> {
    order.changes.iter().filter_map(|change| match change {
        Change::Other(words) if !words.is_empty() => Some(words.as_str()),
        _ => None,
    })
}
