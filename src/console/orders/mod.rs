//! The built-in order book: a day's orders, and the way to each one's form and slip.

mod actions;
mod export;
mod fields;
mod form;
mod refusals;

use std::collections::HashSet;

use actix_web::web::{self, Path, Query, ServiceConfig};
use askama::Template;
use jiff::{Timestamp, civil::Date, fmt::serde::timestamp::microsecond};
use serde::Deserialize;

use super::{
    Frame, PageResult, Problem, Staff, Viewer, paths::ORDERS, render, requests::item_warnings,
};
use crate::{
    domain::{BookedOrder, ConversationNo, OrderChange, Request, Stage},
    ordering::{self, Availability, Sales},
    shop::Shop,
    store::{BookIndex, Conversation},
    web::CurrentShop,
};

const PAGE_SIZE: usize = 100;
/// Requests to change an order are looked for in this many of the conversations that need attention.
const MAX_FLAGGED: usize = 100;

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/orders", web::get().to(show))
        .route("/orders/export", web::post().to(export::all))
        .service(web::resource("/orders/new").get(form::new).post(form::create))
        .service(web::resource("/orders/{number}/edit").get(form::edit).post(form::save))
        .route("/orders/{number}/slip", web::get().to(slip))
        .route("/orders/{number}/{choice}", web::post().to(actions::decide))
        .route("/orders/{number}", web::post().to(actions::set_stage));
}

#[derive(Template)]
#[template(path = "console/orders/page.html")]
struct OrdersPage<'a> {
    page: Frame,
    day: Date,
    /// Open orders: those that wait for approval, then the rest, each oldest first.
    open: Vec<BookedOrder>,
    /// More orders are open than fit on the page.
    has_more_open: bool,
    finished: Vec<BookedOrder>,
    conversations: Vec<Conversation>,
    /// The changes that wait for staff, each with the conversation that asked.
    changes: Vec<(ConversationNo, OrderChange)>,
    /// The stock of the items in orders that wait to be accepted.
    stock: Availability<'a>,
    sales: Sales,
    older: Option<String>,
}

impl OrdersPage<'_> {
    fn groups(&self) -> impl Iterator<Item = (&str, &str, &[BookedOrder])> {
        let open = ("open", self.page.t("Đang xử lý", "Open"), &*self.open);
        let finished = ("finished", self.page.t("Đã xong", "Finished"), &*self.finished);
        [open, finished].into_iter().filter(|(.., orders)| !orders.is_empty())
    }

    fn conversation_of(&self, order: &BookedOrder) -> Option<&Conversation> {
        self.conversations.iter().find(|c| Some(&c.customer) == order.chat.as_ref())
    }

    fn changes_to(&self, order: &BookedOrder) -> impl Iterator<Item = (ConversationNo, String)> {
        let changes =
            self.changes.iter().filter(|(_, asked)| asked.order_id == order.number.as_str());
        changes.map(|(no, asked)| {
            (*no, ordering::describe(&Request::Change(asked.clone()), self.page.language))
        })
    }

    fn warnings(&self, order: &BookedOrder) -> Vec<String> {
        let items = &order.details.items;
        item_warnings(items, self.stock.shortages_of_placed(items), &self.page)
    }

    /// The stages that have a button on the order's card. Cancelling is apart, since it takes two taps.
    fn steps(&self, order: &BookedOrder) -> [Stage; 3] {
        [Stage::BeingMade, Stage::after_making(order.details.is_pick_up()), Stage::Delivered]
    }

    fn is_today(&self) -> bool {
        self.day == self.page.profile.today()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DayQuery {
    day: String,
    #[serde(with = "microsecond::optional")]
    before: Option<Timestamp>,
}

async fn show(shop: CurrentShop, page: Frame, Query(query): Query<DayQuery>) -> PageResult {
    let (day, start, end) = day_span(&page, &query.day).ok_or_else(|| {
        Problem::BadInput(
            page.t("Hãy ghi ngày như 2027-01-02.", "Write a day as 2027-01-02.").into(),
        )
    })?;
    let (store, before) = (&shop.store, query.before.unwrap_or(end).min(end));
    let mut orders = store.book(BookIndex::All, Some(start), Some(before), PAGE_SIZE + 1).await?;
    let older = orders.get(PAGE_SIZE).map(|_| orders[PAGE_SIZE - 1].placed_at);
    orders.truncate(PAGE_SIZE);

    let mut has_more_open = false;
    if day == page.profile.today() && query.before.is_none() {
        let before = Some(older.unwrap_or(start));
        let left_over = store.book(BookIndex::Open, None, before, PAGE_SIZE + 1).await?;
        has_more_open = left_over.len() > PAGE_SIZE;
        orders.extend(left_over.into_iter().take(PAGE_SIZE));
    }
    let chats: HashSet<_> = orders.iter().filter_map(|order| order.chat.clone()).collect();
    let conversations = store.conversations_of(&Vec::from_iter(chats)).await?;
    let (mut open, finished): (Vec<_>, _) =
        orders.into_iter().partition(|order| order.stage.is_open());
    open.reverse();
    open.sort_by_key(|order| order.stage != Stage::Placed);
    let older =
        older.map(|before| format!("{ORDERS}?day={day}&before={}", before.as_microsecond()));
    let changes = store.flagged(0, MAX_FLAGGED).await?.iter().flat_map(waiting_changes).collect();
    let (settings, catalogue) = (store.staff_settings().await?, page.profile.catalogue.clone());
    let placed = open.iter().filter(|order| order.stage == Stage::Placed);
    let items: Vec<_> = placed.flat_map(|order| order.details.items.clone()).collect();
    let stock = Availability::of_items(&items, &catalogue, &settings, store).await?;
    let sales = Sales::by_day(store, &[day], &page.profile).await?.remove(0);
    render(&OrdersPage {
        page,
        day,
        open,
        has_more_open,
        finished,
        conversations,
        changes,
        stock,
        sales,
        older,
    })
}

fn waiting_changes(
    conversation: &Conversation,
) -> impl Iterator<Item = (ConversationNo, OrderChange)> {
    conversation.waiting_changes().map(|asked| (conversation.no, asked))
}

/// A day on the shop's clock, with its start and its end. Nothing typed means today.
fn day_span(page: &Viewer, typed: &str) -> Option<(Date, Timestamp, Timestamp)> {
    let day = if typed.is_empty() { page.profile.today() } else { typed.parse().ok()? };
    page.profile.span_of(day).map(|(start, end)| (day, start, end))
}

#[derive(Template)]
#[template(path = "console/orders/slip.html")]
struct SlipPage {
    page: Staff,
    order: BookedOrder,
}

/// The order alone, to print on 80 mm paper.
async fn slip(shop: CurrentShop, page: Staff, number: Path<String>) -> PageResult {
    render(&SlipPage { page, order: find(&shop, &number).await? })
}

async fn find(shop: &Shop, number: &str) -> Result<BookedOrder, Problem> {
    let number = number.parse().map_err(|_| Problem::NotFound)?;
    shop.store.booked(&number).await?.ok_or(Problem::NotFound)
}
