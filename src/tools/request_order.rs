use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Capabilities, Context, Label, Tool, ToolOutput,
    ordering::{Wanted, ask_to_confirm, price},
};
use crate::{domain::Request, ordering::pricing::new_order};

pub struct RequestOrder;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    items: Vec<Wanted>,
    /// As the customer gave it
    phone: String,
    /// Leave out for pick-up
    address: Option<String>,
    /// Leave out for as soon as possible
    when: Option<String>,
}

impl Tool for RequestOrder {
    const NAME: &'static str = "request_order";
    const LABEL: Label = Label { vi: "Đặt đơn", en: "New order" };
    const DESCRIPTION: &'static str = "Prices a new order and shows the customer a summary to confirm; staff then approve it. \
        Call it once you have the items, a phone, and an address or pick-up, without asking for confirmation yourself. \
        To alter a summary that is not confirmed yet, call it again with the whole order. It returns no order number.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.takes_orders
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let items = price(input.items, context)?;
        let phone = super::read_phone(&input.phone)?;
        let order = new_order(items, phone, input.address, input.when, context.profile)?;
        ask_to_confirm(Request::Order(order), context)
    }
}
