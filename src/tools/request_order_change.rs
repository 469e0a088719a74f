use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Capabilities, Context, Label, Tool, ToolOutput,
    ordering::{Wanted, Way, ask_to_confirm, check_on_sale, own_phone, unpriced},
};
use crate::{
    access::View,
    domain::{Change, OrderChange, Request, audit::ProofKind},
    ordering::{
        changes::{self, Edits},
        pricing::{delivery_address, one_line, wanted_time},
    },
};

/// The id of the chat's draft.
const DRAFT: &str = "draft";

pub struct RequestOrderChange;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// As for get_order, or "draft" to cancel a summary that is not confirmed
    order_id: String,
    add_items: Option<Vec<Wanted>>,
    /// The whole new list, with its variants, options and notes, to remove or alter items
    items: Option<Vec<Wanted>>,
    /// The new address, or "pick-up"
    address: Option<String>,
    /// With a new address, if the shop has zones
    zone: Option<String>,
    /// As for request_order, or "now"
    when: Option<String>,
    name: Option<String>,
    phone: Option<String>,
    pay_by: Option<Way>,
    promotion: Option<String>,
    /// true cancels the order. false, with nothing else, takes back this chat's request about it that waits for staff
    cancel: Option<bool>,
    /// Any other change, in a sentence. Not for an order whose number starts with SB
    other: Option<String>,
}

impl Tool for RequestOrderChange {
    const NAME: &'static str = "request_order_change";
    const LABEL: Label = Label { vi: "Đổi đơn", en: "Change an order" };
    const DESCRIPTION: &'static str = "Shows the customer a change to a placed order, or its cancellation, to confirm. \
        Give only what changes, repeating any change that the customer has been shown and has not confirmed. It works while the order waits to be accepted too, and fails once it has left the shop. \
        It changes nothing by itself. The summary ends your turn, as for request_order.";
    // Strict tools may have 24 optional inputs among them, and this one alone has 17.
    const IS_STRICT: bool = false;
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.takes_orders
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let (id, cancel, other) =
            (input.order_id.trim().to_owned(), input.cancel, one_line(input.other.clone())?);
        let edits = input.into_edits(context).await?;
        let changes_something = !edits.is_empty() || other.is_some();
        if matches!((changes_something, cancel), (true, Some(true)) | (false, None)) {
            return Err(ToolOutput::say("Give either cancel or what is to change. Call again."));
        }
        if id == DRAFT {
            return drop_draft(cancel, context);
        }
        let view = context.access.order(&id).await?;
        let request = match cancel {
            _ if changes_something => Request::Change(change(&view, edits, other, context).await?),
            Some(true) => Request::Change(cancellation(&view, context).await?),
            _ => withdrawal(&view, context)?,
        };
        check_on_sale(&request, context).await?;
        Ok(ToolOutput { proof: Some(view.proof), ..ask_to_confirm(request, context)? })
    }
}

impl Input {
    async fn into_edits(self, context: &Context<'_>) -> Result<Edits, ToolOutput> {
        let phone = match one_line(self.phone)? {
            Some(typed) => Some(own_phone(&typed, context).await?),
            None => None,
        };
        Ok(Edits {
            items: self.items.filter(|items| !items.is_empty()).map(unpriced),
            added_items: unpriced(self.add_items.unwrap_or_default()),
            address: one_line(self.address)?
                .map(|address| delivery_address(Some(address)))
                .transpose()?,
            when: one_line(self.when)?.map(|when| wanted_time(Some(when))).transpose()?,
            name: one_line(self.name)?,
            phone,
            zone: one_line(self.zone)?,
            promotion: one_line(self.promotion)?,
            pay_by: self.pay_by.map(Into::into),
        })
    }
}

async fn change(
    view: &View,
    edits: Edits,
    other: Option<String>,
    context: &Context<'_>,
) -> Result<OrderChange, ToolOutput> {
    view.permit_change(edits.only_adds() && other.is_none())?;
    if !view.in_book || view.proof == ProofKind::PhoneOnly {
        return Ok(view.request(changes::as_request(edits, other, context.pricing())?));
    }
    if other.is_some() {
        return Err(ToolOutput::say(
            "Words would not change this order. Give the whole new items with their notes, or the address, when, name \
             or phone. For anything else, call staff.",
        ));
    }
    let (asked, order) =
        (view.request(Change::Add(Vec::new())), context.access.booked(view).await?);
    Ok(changes::revise(asked, &order, edits, context.chat, context.pricing())?)
}

async fn cancellation(view: &View, context: &Context<'_>) -> Result<OrderChange, ToolOutput> {
    view.permit_change(false)?;
    let mut asked = view.request(Change::Cancel);
    // "Keep the order" on a second summary would leave the first cancellation waiting.
    if context
        .chat
        .waiting_changes()
        .any(|(_, it)| view.is_subject_of(it) && it.change == Change::Cancel)
    {
        return Err(ToolOutput::say(
            "Its cancellation is confirmed already, and waits for staff. Say so. To take that back, give only cancel: false.",
        ));
    }
    if view.in_book {
        asked.was = Some(changes::as_seen(&context.access.booked(view).await?, view.proof).into());
    }
    Ok(asked)
}

fn drop_draft(cancel: Option<bool>, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
    if context.chat.draft.is_none() {
        return Err(ToolOutput::say("This chat has no summary that waits for a yes."));
    } else if cancel != Some(true) {
        return Err(ToolOutput::say(
            "To alter a summary, make the call that showed it again, whole.",
        ));
    }
    context.reply_extras().drops_draft = true;
    Ok(ToolOutput::json(
        &json!({ "status": "the summary is dropped, and the customer is told what still stands" }),
    ))
}

fn withdrawal(view: &View, context: &Context<'_>) -> Result<Request, ToolOutput> {
    let waiting =
        context.chat.waiting_changes().filter(|(_, asked)| view.is_subject_of(asked)).last();
    let (request, asked) = waiting.ok_or_else(|| {
        ToolOutput::say("This chat has no request about that order that waits for staff. The order stays as it is.")
    })?;
    Ok(Request::Withdrawal { request, of: asked.clone() })
}
