use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Capabilities, Context, Label, PlannedCall, Tool, ToolOutput};
use crate::domain::{FlagReason, audit::GET_ORDER};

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
        order and this turn has no result for it yet, once for each order, and never for a product's code. It never \
        returns names, addresses or phones. status_as_of, when present, is when the status was last updated: say so.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.has_orders
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let view = context.access.order(input.order_id.trim()).await?;
        let flag = view.is_late().then_some((FlagReason::Late, None));
        Ok(ToolOutput { proof: Some(view.proof), flag, ..ToolOutput::json(&view) })
    }
}
