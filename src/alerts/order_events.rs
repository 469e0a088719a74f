//! What `ALERT_URL` is told of orders, for the shop's own system to act on. docs/ordering.md has the fields.

use serde_json::{Value, json};

use crate::{
    domain::{
        BookedOrder, Item, Language, OrderChange, OrderDetails, Request, RequestId, audit::Event,
    },
    ordering,
    store::{Approval, Store, StoreError},
};

/// The `request_approved` event. `None` if the approval's audit events cannot be read.
pub async fn approved(
    approval: &Approval,
    store: &Store,
    language: Language,
) -> Result<Option<Value>, StoreError> {
    let Some((
        Event::RequestMade { request },
        Event::RequestApproved { request: seq, staff, order_id, order },
    )) = approval.events()
    else {
        return Ok(None);
    };
    let (request, booked) = match order.map_or(request, Request::Order) {
        Request::Change(asked) => {
            let booked = store.booked_for(&asked).await?;
            (Request::Change(OrderChange { was: None, revised: None, ..asked }), booked)
        }
        request => {
            (request, store.booked(&order_id.parse().map_err(|_| StoreError::Unreadable)?).await?)
        }
    };
    let approved = language.pick("Đã duyệt", "Approved");
    Ok(Some(json!({
        "event": "request_approved",
        "id": RequestId::new(approval.no, seq),
        "text": format!("{approved} {order_id}. {}", ordering::describe(&request, language)),
        "order_id": order_id,
        "customer": approval.customer,
        "staff": staff.to_string(),
        "total": request.total(),
        "request": request,
        "order": booked.as_ref().map(order_json),
    })))
}

/// The `order_updated` event: the order was entered, edited, cancelled or reopened, or its payment changed.
pub fn updated(alert_id: &str, order: &BookedOrder, language: Language) -> Value {
    let stage = order.stage_words(language);
    json!({
        "event": "order_updated",
        "id": alert_id.rsplit(' ').next(),
        "text": format!("{} {} ({stage})", language.pick("Đã cập nhật đơn", "Updated"), headline(order)),
        "order_id": order.number,
        "customer": order.chat,
        "order": order_json(order),
    })
}

/// The order's number, items and total on one line, without the customer's words.
pub fn headline(order: &BookedOrder) -> String {
    format!("{}: {} = {}", order.number, Item::labels(&order.details.items), order.total())
}

/// The order as it is when the event is sent.
fn order_json(order: &BookedOrder) -> Value {
    let mut details = OrderDetails { contact_by: None, ..order.details.clone() };
    details.items.iter_mut().for_each(|item| (item.by, item.shared_stock) = (None, None));
    details.remarks.iter_mut().for_each(|remark| remark.by = None);
    let mut json = json!(details);
    (json["status"], json["total"], json["revision"]) =
        (json!(order.stage.status()), json!(order.total()), json!(order.revision));
    (json["paid"], json["payment_status"]) =
        (json!(order.paid()), json!(order.payment_status().words(Language::En)));
    if order.details.promotion.is_some() {
        json["promotion"]["given"] = json!(order.details.promotion_given());
    }
    json
}
