//! Erasing a customer, after a page that says what goes with them.

use actix_web::web::{Form, Path};
use askama::Template;
use serde::Deserialize;

use super::{address, find};
use crate::{
    console::{Flash, Frame, PageResult, Problem, paths, render},
    domain::{Actor, BookedOrder, ConversationNo},
    ordering::effects_of_erasure,
    shop::Shop,
    store::Conversation,
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/conversation/erase.html")]
struct ErasePage {
    page: Frame,
    c: Conversation,
    /// Those that are open or due a refund.
    orders: Vec<BookedOrder>,
}

impl ErasePage {
    async fn load(shop: &Shop, page: Frame, no: ConversationNo) -> Result<Self, Problem> {
        page.require_owner()?;
        let c = find(shop, no).await?;
        Ok(Self { orders: shop.store.unfinished_orders_of(&c.customer).await?, c, page })
    }

    fn effects(&self) -> Vec<String> {
        let changes = Vec::from_iter(self.c.waiting_changes());
        effects_of_erasure(&self.orders, &changes, self.page.language)
    }

    /// The requests, orders and money that the page warns of.
    fn warned_of(&self) -> String {
        let requests = self.c.requests().map(|(seq, _)| seq.0.to_string());
        let orders = self
            .orders
            .iter()
            .map(|it| format!("{}:{}:{}", it.number, it.paid().0, it.left_over().0));
        requests.chain(orders).collect::<Vec<_>>().join(" ")
    }
}

pub async fn confirm(shop: CurrentShop, page: Frame, no: Path<ConversationNo>) -> PageResult {
    render(&ErasePage::load(&shop, page, *no).await?)
}

#[derive(Deserialize)]
pub struct EraseForm {
    warned_of: Option<String>,
}

pub async fn erase(
    shop: CurrentShop,
    page: Frame,
    no: Path<ConversationNo>,
    shown: Form<EraseForm>,
) -> PageResult {
    let now = ErasePage::load(&shop, page, *no).await?;
    let page = &now.page;
    if shown.warned_of.as_ref().is_some_and(|shown| *shown != now.warned_of()) {
        let words = page.t(
            "Chưa xóa, vì đơn của khách vừa thay đổi. Hãy đọc lại.",
            "Not erased, because their orders have just changed. Read this again.",
        );
        return Ok(Flash::refused(words).then(&format!("{}/erase", address(*no))));
    }
    shop.store.erase(Some(&now.c.customer), None, Actor::Text(page.name.clone())).await?;
    let words = page.t("Đã xóa dữ liệu của khách.", "The customer is erased.");
    Ok(Flash::done(words).then(paths::CONVERSATIONS))
}
