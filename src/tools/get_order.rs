use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Capabilities, Context, Label, PlannedCall, Tool, ToolOutput};
use crate::{
    access::{LATEST, View},
    config::Profile,
    domain::{
        BookedOrder, FlagReason, Item, Language, OrderFacts,
        audit::{GET_ORDER, ProofKind},
    },
    sentences::order_lines,
};

pub struct GetOrder;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// The number as the customer typed it, an id from find_order_by_phone, or "latest" for this chat's own last order
    order_id: String,
}

impl GetOrder {
    pub fn call(order_id: &str) -> PlannedCall {
        PlannedCall::of::<Self>(&Input { order_id: order_id.to_owned() })
    }

    /// The order that a call with this input asked for.
    pub fn order_id_in(input: &Value) -> Option<String> {
        Input::deserialize(input).ok().map(|input| input.order_id)
    }
}

impl Tool for GetOrder {
    const NAME: &'static str = GET_ORDER;
    const LABEL: Label = Label { vi: "Tra đơn theo mã", en: "Order by number" };
    const DESCRIPTION: &'static str = "Gets an order's current status and, if the customer has shown that it is theirs, \
        its items, total, time, delivery and payment as the shop has recorded them. Call it whenever they ask about an \
        order and this turn has no result for it yet, once for each order, and never for a product's code. Only an order \
        placed in this chat comes with its notes, address and phone, and with the chat's earlier orders: use \"latest\" when \
        they want the same again. status_as_of, when present, is when the status was last updated: say so.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.has_orders
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let view = context.access.order(input.order_id.trim()).await?;
        let flag = view.is_late().then_some((FlagReason::Late, None));
        context.reply_extras().looked_up.push(view.facts.clone());
        let mut found = Found { view: &view, details: None, other_orders: Vec::new() };
        if view.proof == ProofKind::ChatId && view.in_book {
            found.details = Some(details(&context.access.booked(&view).await?));
        }
        if input.order_id.trim() == LATEST {
            let own = context.access.own_booked().await?;
            context.reply_extras().looked_up.extend(own.iter().map(OrderFacts::from));
            let others = own.iter().filter(|order| order.number.as_str() != view.order_id);
            found.other_orders = others.map(|order| headline(order, context.profile)).collect();
        }
        Ok(ToolOutput { proof: Some(view.proof), flag, ..ToolOutput::json(&found) })
    }
}

#[derive(Serialize)]
struct Found<'a> {
    #[serde(flatten)]
    view: &'a View,
    /// Only for an order that was placed from this chat.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_orders: Vec<String>,
}

fn details(order: &BookedOrder) -> String {
    order_lines(&order.details.for_own_chat(), Language::En).join("\n")
}

fn headline(order: &BookedOrder, profile: &Profile) -> String {
    let (time, items) = (profile.local_time(order.placed_at), Item::labels(&order.details.items));
    format!("{} of {time}, {}: {items}", order.number, order.stage.status())
}
