use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Capabilities, Context, Label, Tool, ToolOutput,
    ordering::{Wanted, ask_to_confirm, price},
};
use crate::{
    domain::{Change, Request},
    ordering::pricing::one_line,
};

pub struct RequestOrderChange;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// As for get_order
    order_id: String,
    add_items: Option<Vec<Wanted>>,
    cancel: Option<bool>,
    /// Any other change, in a sentence
    other: Option<String>,
}

impl Tool for RequestOrderChange {
    const NAME: &'static str = "request_order_change";
    const LABEL: Label = Label { vi: "Đổi đơn", en: "Change an order" };
    const DESCRIPTION: &'static str = "Shows the customer a change to an existing order to confirm; staff then approve it. \
        Call it when they want to add items, cancel or change something else, with exactly one of add_items, cancel \
        and other. It fails once the order has left the shop. It changes nothing by itself and returns no decision.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.takes_orders
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let added = input.add_items.filter(|items| !items.is_empty());
        let change = match (added, input.cancel == Some(true), one_line(input.other)?) {
            (Some(items), false, None) => Change::Add(price(items, context)?),
            (None, true, None) => Change::Cancel,
            (None, false, Some(words)) => Change::Other(words),
            _ => {
                return Err(ToolOutput::say(
                    "Give exactly one of add_items, cancel and other. Call again.",
                ));
            }
        };
        let view = context.access.order(input.order_id.trim()).await?;
        let outcome = ask_to_confirm(Request::Change(view.permit(change)?), context)?;
        Ok(ToolOutput { proof: Some(view.proof), ..outcome })
    }
}
