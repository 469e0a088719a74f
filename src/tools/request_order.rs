use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Capabilities, Context, Label, Tool, ToolOutput,
    ordering::{Wanted, Way, ask_to_confirm, check_on_sale, own_phone, unpriced},
};
use crate::{
    domain::{OrderDetails, Request},
    ordering::pricing::{delivery_address, one_line, wanted_time},
};

pub struct RequestOrder;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    items: Vec<Wanted>,
    /// One that the customer typed, or that of their last order
    phone: String,
    /// Leave out for pick-up
    address: Option<String>,
    /// YYYY-MM-DD HH:MM, or their own words if they name no exact time. Leave out for as soon as possible
    when: Option<String>,
    /// The recipient's, if the customer gave it
    name: Option<String>,
    /// Leave out unless the customer has said
    pay_by: Option<Way>,
    /// The one of <delivery_zones> that the address is in, if the shop has zones
    zone: Option<String>,
    /// A code that the customer gave
    promotion: Option<String>,
}

impl Tool for RequestOrder {
    const NAME: &'static str = "request_order";
    const LABEL: Label = Label { vi: "Đặt đơn", en: "New order" };
    const DESCRIPTION: &'static str = "Prices a new order and shows the customer a summary to confirm. Call it once you \
        have the items, a phone, and an address or pick-up, without asking for confirmation yourself. To alter a summary \
        that is not confirmed, or show it again, call it with the whole order. It never replaces a placed order: change \
        that with request_order_change. The summary ends your turn, so write text before the call only to answer \
        something else that they asked, and ask nothing in it.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.takes_orders
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let pricing = context.pricing();
        let items = pricing.items(unpriced(input.items), &[])?;
        let address = delivery_address(input.address)?;
        let order = OrderDetails {
            zone: pricing.zone(input.zone.as_deref(), address.is_some())?,
            promotion: pricing.promotion(one_line(input.promotion)?.as_deref(), &items, None)?,
            items,
            address,
            when: wanted_time(input.when)?,
            name: one_line(input.name)?,
            pay_by: input.pay_by.map(Into::into),
            ..OrderDetails::default()
        };
        pricing.check_time(order.wanted())?;
        // First, so that nobody is asked for a phone only to hear that their item is sold out.
        check_on_sale(&Request::Order(order.clone().into()), context).await?;
        let order = OrderDetails { phone: Some(own_phone(&input.phone, context).await?), ..order };
        ask_to_confirm(Request::Order(pricing.with_fee(order, None).into()), context)
    }
}
