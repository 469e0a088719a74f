use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Capabilities, Context, Label, Tool, ToolOutput};
use crate::domain::{Dong, Stage, audit::ProofKind};

pub struct SendPaymentDetails;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// As for get_order
    order_id: String,
}

impl Tool for SendPaymentDetails {
    const NAME: &'static str = "send_payment_details";
    const LABEL: Label =
        Label { vi: "Gửi thông tin chuyển khoản", en: "Send payment details" };
    const DESCRIPTION: &'static str = "Sends the bank account, amount, memo and QR code for an accepted order, and ends your \
        turn. Call it when the customer asks how to transfer, or for the code again. Never write bank details yourself. \
        An order to be paid by transfer gets them by itself once it is accepted.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.takes_transfers
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let view = context.access.order(input.order_id.trim()).await?;
        // The memo holds the order's number, which a phone alone must not learn.
        if view.proof == ProofKind::PhoneOnly {
            return Err(ToolOutput::say(
                "That needs the order number as well as the phone. Ask for it.",
            ));
        } else if !view.in_book {
            return Err(ToolOutput::say("This order is not paid through the chat. Call staff."));
        }
        let order = context.access.booked(&view).await?;
        if order.stage == Stage::Placed {
            return Err(ToolOutput::say(
                "Staff have yet to accept the order. The details are sent then if it is to be paid by transfer; if it is not, change its pay_by.",
            ));
        } else if order.left_to_pay() == Dong(0) {
            return Err(ToolOutput::say("Nothing is left to pay for this order. Say so."));
        }
        let mut extras = context.reply_extras();
        if !extras.orders_to_pay.iter().any(|other| other.number == order.number) {
            extras.orders_to_pay.push(order);
        }
        Ok(ToolOutput { proof: Some(view.proof), ..ToolOutput::json(&json!({ "status": "sent" })) })
    }
}
