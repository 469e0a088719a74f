//! Erasing a customer, after a page that says what goes with them.

use actix_web::web::{Data, Form, Path};
use askama::Template;
use serde::Deserialize;

use super::{address, find};
use crate::{
    console::{Console, Flash, Frame, PageResult, Problem, inbox, render},
    domain::ConversationNo,
    store::{BookedOrder, Conversation},
};

#[derive(Template)]
#[template(path = "console/conversation/erase.html")]
struct ErasePage {
    page: Frame,
    c: Conversation,
    open_orders: Vec<BookedOrder>,
}

impl ErasePage {
    async fn load(console: &Console, page: Frame, no: ConversationNo) -> Result<Self, Problem> {
        page.require_owner()?;
        let c = find(console, no).await?;
        Ok(Self { open_orders: console.store.open_orders_of(&c.customer).await?, c, page })
    }

    /// The requests and orders that the page warns of.
    fn warned_of(&self) -> String {
        let requests = self.c.requests().map(|(record, _)| record.seq.0.to_string());
        let orders = self.open_orders.iter().map(|order| order.number.to_string());
        requests.chain(orders).collect::<Vec<_>>().join(" ")
    }
}

pub async fn confirm(console: Data<Console>, page: Frame, no: Path<ConversationNo>) -> PageResult {
    render(&ErasePage::load(&console, page, *no).await?)
}

#[derive(Deserialize)]
pub struct Shown {
    warned_of: Option<String>,
}

pub async fn erase(
    console: Data<Console>,
    page: Frame,
    no: Path<ConversationNo>,
    shown: Form<Shown>,
) -> PageResult {
    let now = ErasePage::load(&console, page, *no).await?;
    let page = &now.page;
    if shown.warned_of.as_ref().is_some_and(|shown| *shown != now.warned_of()) {
        let words = page.t(
            "Chưa xoá, vì đơn của khách vừa thay đổi. Hãy đọc lại.",
            "Not erased, because their orders have just changed. Read this again.",
        );
        return Ok(Flash::refused(words).then(&format!("{}/erase", address(*no))));
    }
    console.store.erase(Some(&now.c.customer), None, &page.name).await?;
    let words = page.t("Đã xoá dữ liệu của khách.", "The customer is erased.");
    Ok(Flash::done(words).then(inbox::PATH))
}
