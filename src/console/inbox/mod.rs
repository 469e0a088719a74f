//! The lists of conversations: those that need a person, all of them, and a search.

mod search;

use std::str::FromStr;

use actix_web::web::{self, Query, ServiceConfig};
use askama::Template;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{
    Frame, HOME, PageResult, Problem, Viewer,
    frame::Offset,
    paths::{CONVERSATIONS, ORDERS, PAYMENTS},
    render,
    requests::{self, Card},
    with_query,
};
use crate::{
    domain::{BookedOrder, Channel, ConversationState, Dong, OrderNumber, Stage},
    store::{Conversation, ConversationFilter},
    web::CurrentShop,
};

pub const MAX_QUERY_CHARS: usize = 200;
const FLAGGED_PER_PAGE: usize = 50;

pub fn routes(config: &mut ServiceConfig) {
    config.route("/", web::get().to(attention)).route("/conversations", web::get().to(list));
}

#[derive(Template)]
#[template(path = "console/inbox/attention.html")]
struct AttentionPage {
    page: Frame,
    conversations: Vec<Conversation>,
    cards: Vec<Card>,
    order_tasks: Vec<OrderTask>,
    is_first: bool,
    next: Option<String>,
}

impl AttentionPage {
    fn cards_of(&self, conversation: &Conversation) -> Vec<&Card> {
        self.cards.iter().filter(|card| card.no == conversation.no).collect()
    }
}

/// Work on an order that has no conversation to be flagged for it.
struct OrderTask {
    number: OrderNumber,
    words: String,
    /// The page that has its buttons.
    path: &'static str,
}

impl OrderTask {
    fn of(order: BookedOrder, page: &Viewer) -> Option<Self> {
        let (paid, refund) = (order.paid(), order.left_over());
        let (vi, en, path) = if order.is_cancel_asked && order.stage.is_open() {
            (
                format!("Khách đã xin hủy, đã trả {paid}"),
                format!("Asked to cancel, {paid} paid"),
                ORDERS,
            )
        } else if order.stage == Stage::Placed {
            (
                format!("Chờ duyệt, đã trả {paid}"),
                format!("Waits for approval, {paid} paid"),
                ORDERS,
            )
        } else if refund > Dong(0) {
            (format!("Cần hoàn {refund}"), format!("Refund of {refund} due"), PAYMENTS)
        } else {
            return None;
        };
        Some(Self { number: order.number, words: page.t(vi, en), path })
    }
}

async fn attention(shop: CurrentShop, page: Frame, offset: Query<Offset>) -> PageResult {
    // Staff may have cleared the list since the link to this page was made.
    let from = if u64::from(offset.from) < page.flagged { offset.from as usize } else { 0 };
    let conversations = shop.store.flagged(from, FLAGGED_PER_PAGE).await?;
    let end = from + FLAGGED_PER_PAGE;
    let next = (page.flagged > end as u64).then(|| with_query(HOME, &[("from", end)]));
    let cards = requests::cards(&shop, &page, &conversations, false).await?;
    let orders = shop.store.unfinished_orders_without_chat().await?;
    let order_tasks = orders.into_iter().filter_map(|order| OrderTask::of(order, &page)).collect();
    render(&AttentionPage { page, conversations, cards, order_tasks, is_first: from == 0, next })
}

#[derive(Template)]
#[template(path = "console/inbox/list.html")]
struct ListPage {
    page: Frame,
    list_filter: ListFilter,
    conversations: Vec<Conversation>,
    next: Option<String>,
}

/// The list's filter as its form sends it, where an empty value means any.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct ListFilter {
    channel: String,
    state: String,
    day: String,
    before: Option<u64>,
}

impl ListFilter {
    fn is_set(&self) -> bool {
        [&self.channel, &self.state, &self.day].iter().any(|choice| !choice.is_empty())
    }
}

async fn list(
    shop: CurrentShop,
    page: Frame,
    Query(list_filter): Query<ListFilter>,
    Query(search): Query<search::Search>,
) -> PageResult {
    if search.is_asked() {
        return search::results(&shop, page, search).await;
    }
    let filter = ConversationFilter {
        channel: chosen(&page, &list_filter.channel, page.t("Kênh", "channel"))?,
        state: chosen(&page, &list_filter.state, page.t("Trạng thái", "state"))?,
        day: chosen(&page, &list_filter.day, page.t("Ngày", "day"))?,
        before: list_filter.before,
    };
    let found = shop.store.conversations(&filter).await?;
    let next = found.next.map(|at| {
        with_query(CONVERSATIONS, &ListFilter { before: Some(at), ..list_filter.clone() })
    });
    render(&ListPage { page, list_filter, conversations: found.conversations, next })
}

fn chosen<T: FromStr>(page: &Viewer, value: &str, what: &str) -> Result<Option<T>, Problem> {
    let words = || page.t(format!("{what} không hợp lệ."), format!("There is no such {what}."));
    let parse = |value: &str| value.parse().map_err(|_| Problem::BadInput(words()));
    Some(value).filter(|value| !value.is_empty()).map(parse).transpose()
}
