use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Capabilities, Context, Label, PlannedCall, Tool, ToolOutput};
use crate::domain::{Phone, audit::FIND_ORDER_BY_PHONE};

pub struct FindOrderByPhone;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// A phone that the customer typed in this chat
    phone: String,
}

impl FindOrderByPhone {
    pub fn call(phone: &Phone) -> PlannedCall {
        PlannedCall::of::<Self>(&Input { phone: phone.as_str().to_owned() })
    }
}

impl Tool for FindOrderByPhone {
    const NAME: &'static str = FIND_ORDER_BY_PHONE;
    const LABEL: Label = Label { vi: "Tra đơn theo điện thoại", en: "Order by phone" };
    const DESCRIPTION: &'static str = "Finds the latest order of a phone. Call it when the customer asks about an order \
        and gives a phone but no order number. It returns only an order_id to pass to get_order, no status and no older \
        orders. An id that starts with \"latest\" is not the order's number: never show it to the customer.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.has_orders
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let view = context.access.latest_by_phone(&super::read_phone(&input.phone)?).await?;
        Ok(ToolOutput {
            proof: Some(view.proof),
            ..ToolOutput::json(&json!({ "order_id": view.order_id }))
        })
    }
}
