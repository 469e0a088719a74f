use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, Tool, ToolOutput};
use crate::config::Profile;

pub struct FindOrderByPhone;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// A phone that the customer typed in this chat
    phone: String,
}

impl Tool for FindOrderByPhone {
    const NAME: &'static str = "find_order_by_phone";
    const DESCRIPTION: &'static str = "Finds the latest order of a phone. Call it when the customer asks about an order \
        and gives a phone but no order number. It returns only an order_id to pass to get_order, no status and no older \
        orders. An id that starts with \"latest\" is not the order's number: never show it to the customer.";
    type Input = Input;

    fn is_offered(profile: &Profile) -> bool {
        profile.has_orders()
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let view = context.access.latest_by_phone(&super::read_phone(&input.phone)?).await?;
        Ok(ToolOutput {
            proof: Some(view.proof),
            ..ToolOutput::json(&json!({ "order_id": view.order_id }))
        })
    }
}
