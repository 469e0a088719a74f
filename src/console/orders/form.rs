//! Entering and editing an order. A form that is not saved comes back as it was typed.

use std::mem::replace;

use actix_web::web::{Form, Path, Query};
use askama::Template;
use serde::Deserialize;

use super::{fields::Fields, find};
use crate::{
    console::{
        Flash, Frame, PageResult, Problem,
        frame::within_console,
        paths::{self, ORDERS},
        render, render_refused,
        requests::{item_warnings, outcome_flash},
    },
    crypto::random_token,
    domain::{BookedOrder, ConversationNo, Item, OrderDetails, Request, audit::Seq},
    ordering::{Availability, ChatAsSeen, Moved},
    shop::Shop,
    store::Conversation,
    web::CurrentShop,
};

type Pairs = Form<Vec<(String, String)>>;

#[derive(Deserialize)]
pub struct Target {
    /// The conversation that a new order is for.
    chat: Option<ConversationNo>,
    /// Where to go after saving an edit.
    next: Option<String>,
}

#[derive(Template)]
#[template(path = "console/orders/form.html")]
struct FormPage {
    page: Frame,
    /// The order to edit. `None` for a new one.
    order: Option<BookedOrder>,
    conversation: Option<Conversation>,
    fields: Fields,
    /// What the fields start from: the order, the chat's draft or nothing.
    base: OrderDetails,
    /// What `base` is: the order's revision or the draft's seq. Saving fails if that has changed.
    version: String,
    /// The numbers of the chat's open orders when the form was opened, as JSON.
    orders_seen: String,
    /// The fields as they were when the form was opened, as JSON. They tell which ones staff have altered.
    opened_as: String,
    nonce: String,
    back: String,
    /// The order that the fields make, once they are right.
    preview: Option<OrderDetails>,
    warnings: Vec<String>,
    error: Option<String>,
    /// The order has changed under the form, so it is shown as it is now.
    shows_current: bool,
}

pub async fn new(shop: CurrentShop, page: Frame, target: Query<Target>) -> PageResult {
    FormPage::for_new(&shop, page, &target).await?.filled().show(&shop).await
}

pub async fn edit(
    shop: CurrentShop,
    page: Frame,
    number: Path<String>,
    target: Query<Target>,
) -> PageResult {
    FormPage::for_edit(&shop, page, &number, &target).await?.filled().show(&shop).await
}

pub async fn create(
    shop: CurrentShop,
    page: Frame,
    target: Query<Target>,
    pairs: Pairs,
) -> PageResult {
    let mut form = FormPage::for_new(&shop, page, &target).await?;
    let draft = value(&pairs, "version").parse().ok().map(Seq);
    // The draft that the form was filled from stays its version until Save, which then checks it.
    if form.version != value(&pairs, "version") {
        (form.base, form.version) = (OrderDetails::default(), value(&pairs, "version").to_owned());
    }
    let orders_now = replace(&mut form.orders_seen, value(&pairs, "orders_seen").to_owned());
    let seen = ChatAsSeen { draft, open_orders: serde_json::from_str(&form.orders_seen).ok() };
    let Some(details) = form.read_posted(&pairs) else { return form.show(&shop).await };
    // The nonce includes the fields, since the Back button lets staff enter another order in a used form.
    let nonce = format!("{} {}", form.nonce, serde_json::json!(form.fields));
    let (total, warnings) = (details.total(), form.item_warnings(&shop).await?);
    let (number, moved) =
        form.page.ordering(&shop).create(details, form.conversation.as_ref(), seen, nonce).await?;
    shop.wake_worker();
    if moved == Moved::Outdated {
        (form.version, form.orders_seen) = (String::new(), orders_now);
        form.error = Some(form.page.t(
            "Chưa lưu: khách vừa có đơn mới, hoặc bản nháp vừa thay đổi. Hãy xem lại hội thoại để không lên trùng đơn. Bấm Lưu lần nữa sẽ tạo một đơn mới.",
            "Not saved: this customer has just got an order, or their draft has changed. Look at the chat, so as not to enter the order twice. Saving again makes a new order.",
        ).into());
        return form.show(&shop).await;
    }
    let done = form.page.t(
        format!("Đã lên đơn {number}, tổng {total}"),
        format!("Entered {number}, {total} in all"),
    );
    let already = form.page.t("Đơn này đã được lưu rồi.", "That order had already been saved.");
    Ok(with_warnings(outcome_flash(&form.page, moved, &done, already), &warnings).then(&form.back))
}

pub async fn save(
    shop: CurrentShop,
    page: Frame,
    number: Path<String>,
    target: Query<Target>,
    pairs: Pairs,
) -> PageResult {
    let mut form = FormPage::for_edit(&shop, page, &number, &target).await?;
    let is_as_shown = value(&pairs, "version") == form.version;
    let (details, order) = (form.read_posted(&pairs), form.order.clone().ok_or(Problem::NotFound)?);
    let warnings = form.item_warnings(&shop).await?;
    let moved = match &details {
        // The second of a double tap.
        Some(details) if *details == order.details => Moved::Already,
        _ if !is_as_shown => Moved::Outdated,
        Some(details) => form.page.ordering(&shop).edit(&order, details.clone()).await?,
        None => return form.show(&shop).await,
    };
    shop.wake_worker();
    let Some(details) = details.filter(|_| moved != Moved::Outdated) else {
        let now = FormPage::for_edit(&shop, form.page, &number, &target).await?.filled();
        let opened = serde_json::from_str(&form.opened_as).unwrap_or_default();
        let fields = form.fields.rebase(&opened, Fields::of(&now.base));
        let error = Some(now.page.t(
            "Chưa lưu: đơn vừa thay đổi, và hiện như dưới đây. Những ô bạn đã sửa vẫn còn; hãy xem lại rồi bấm Lưu lần nữa.",
            "Not saved: the order has just changed, and is now as below. The fields that you altered are kept: check them, and save again.",
        ).into());
        return FormPage { fields, error, preview: None, shows_current: true, ..now }
            .show(&shop)
            .await;
    };
    let (number, total) = (&order.number, details.total());
    let done = form
        .page
        .t(format!("Đã lưu đơn {number}, tổng {total}"), format!("Saved {number}, {total} in all"));
    let already = form
        .page
        .t("Đơn đã đúng như vậy, nên không có gì thay đổi.", "The order was already like that.");
    Ok(with_warnings(outcome_flash(&form.page, moved, &done, already), &warnings).then(&form.back))
}

impl FormPage {
    async fn for_new(shop: &Shop, page: Frame, target: &Target) -> Result<Self, Problem> {
        let Some(no) = target.chat else { return Ok(Self::blank(page, ORDERS)) };
        let conversation = shop.store.conversation(no).await?.ok_or(Problem::NotFound)?;
        let mut form = Self::blank(page, &paths::conversation(no));
        if let Some((seq, Request::Order(details))) =
            conversation.draft().map(|draft| (draft.seq, draft.request))
        {
            (form.base, form.version) = (*details, seq.0.to_string());
        }
        let open = shop.store.open_orders_of(&conversation.customer).await?;
        form.warnings.extend(open.iter().map(|order| {
            let (number, items) = (&order.number, Item::labels(&order.details.items));
            form.page.t(
                format!("Khách này đang có đơn {number}: {items}."),
                format!("This customer already has the open order {number}: {items}."),
            )
        }));
        let numbers = Vec::from_iter(open.iter().map(|order| &order.number));
        let orders_seen = serde_json::json!(numbers).to_string();
        Ok(Self { conversation: Some(conversation), orders_seen, ..form })
    }

    async fn for_edit(
        shop: &Shop,
        page: Frame,
        number: &str,
        target: &Target,
    ) -> Result<Self, Problem> {
        let order = find(shop, number).await?;
        Ok(Self {
            conversation: shop.store.conversation_of(&order).await?,
            base: order.details.clone(),
            version: order.revision.to_string(),
            order: Some(order),
            ..Self::blank(page, target.next.as_deref().map_or(ORDERS, within_console))
        })
    }

    fn blank(page: Frame, back: &str) -> Self {
        Self {
            page,
            order: None,
            conversation: None,
            fields: Fields::default(),
            base: OrderDetails::default(),
            version: String::new(),
            orders_seen: String::new(),
            opened_as: String::new(),
            nonce: random_token(),
            back: back.to_owned(),
            preview: None,
            warnings: Vec::new(),
            error: None,
            shows_current: false,
        }
    }

    fn filled(self) -> Self {
        let preview = Some(self.base.clone()).filter(|base| !base.items.is_empty());
        let fields = Fields::of(&self.base);
        Self { opened_as: serde_json::json!(fields).to_string(), fields, preview, ..self }
    }

    /// Takes in what was posted. Gives the order only if it is right and staff tapped Save.
    fn read_posted(&mut self, pairs: &[(String, String)]) -> Option<OrderDetails> {
        (self.fields, self.nonce) = (Fields::read(pairs), value(pairs, "nonce").to_owned());
        value(pairs, "opened_as").clone_into(&mut self.opened_as);
        match self.fields.order(&self.base, &self.page) {
            Ok(order) => self.preview = Some(order),
            Err(error) => self.error = Some(error),
        }
        self.preview.clone().filter(|_| value(pairs, "do") == "save")
    }

    /// Warnings of low stock and uncharged toppings, for the items that the fields add to the order.
    async fn item_warnings(&self, shop: &Shop) -> Result<Vec<String>, Problem> {
        let Some(OrderDetails { items, .. }) = &self.preview else { return Ok(Vec::new()) };
        let had = self.order.as_ref().map_or(&[][..], |order| &order.details.items);
        let (catalogue, settings) =
            (&self.page.profile.catalogue, shop.store.staff_settings().await?);
        let stock = Availability::of_items(items, catalogue, &settings, &shop.store).await?;
        Ok(item_warnings(&Item::missing_from(items, had), stock.shortages(items, had), &self.page))
    }

    async fn show(mut self, shop: &Shop) -> PageResult {
        self.warnings.extend(self.item_warnings(shop).await?);
        if self.error.is_some() { render_refused(&self) } else { render(&self) }
    }

    fn is_anonymised(&self) -> bool {
        self.order.as_ref().is_some_and(|order| order.is_anonymised)
    }
}

/// Adds the first few warnings to a flash, since staff who saved without working out the total have not
/// seen them. Its cookie has no room for all.
fn with_warnings(flash: Flash, warnings: &[String]) -> Flash {
    match warnings {
        [] => flash,
        _ => Flash::refused(format!(
            "{} {}",
            flash.text,
            warnings[..warnings.len().min(3)].join(" ")
        )),
    }
}

fn value<'a>(pairs: &'a [(String, String)], name: &str) -> &'a str {
    pairs.iter().find(|(other, _)| other == name).map_or("", |(_, value)| value)
}
