//! Translates between the model and `ordering`, for the two ordering tools.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, ToolOutput};
use crate::{
    access::Denied,
    domain::{PayBy, Phone, Refusal, Request, When},
    ordering::{
        self,
        pricing::{MAX_ITEMS, MAX_TEXT_CHARS, UnpricedItem},
    },
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wanted {
    /// As on the menu
    name: String,
    quantity: i64,
    /// Such as less ice
    note: Option<String>,
}

pub fn unpriced(wanted: Vec<Wanted>) -> Vec<UnpricedItem> {
    let item = |Wanted { name, quantity, note }| UnpricedItem {
        name,
        quantity,
        note,
        price: None,
        old_price: None,
    };
    wanted.into_iter().map(item).collect()
}

pub async fn own_phone(typed: &str, context: &Context<'_>) -> Result<Phone, ToolOutput> {
    let phone = super::read_phone(typed)?;
    context.access.check_own_phone(&phone).await?;
    Ok(phone)
}

/// Ends the turn with a summary of the request, for the customer to confirm.
pub fn ask_to_confirm(request: Request, context: &Context) -> Result<ToolOutput, ToolOutput> {
    ordering::check_may_request(&request, context.chat, context.in_group)?;
    let mut extras = context.reply_extras();
    if extras.request.is_some() {
        return Err(ToolOutput::say(
            "Not taken: a chat has one summary at a time, and another call of this round has made it.",
        ));
    }
    extras.request = Some(request);
    Ok(ToolOutput::json(&json!({
        "status": "awaiting the customer's confirmation; nothing is ordered or changed yet",
    })))
}

impl From<Refusal> for ToolOutput {
    fn from(refusal: Refusal) -> Self {
        Self::say(match refusal {
            Refusal::ItemCount => format!(
                "Give 1 to {MAX_ITEMS} items. Ask what the customer wants, or call staff for more."
            ),
            Refusal::NotOnMenu { asked } => format!(
                "{asked:?} is not on the menu. Use a name from the menu, or ask the customer."
            ),
            Refusal::SeveralOnMenu { asked } => {
                format!("{asked:?} fits several menu items. Ask the customer which.")
            }
            Refusal::SoldOut { menu_name } => {
                format!("{menu_name} is sold out. Tell the customer and offer something else.")
            }
            Refusal::Quantity { most } => format!(
                "A quantity is 1 to {most}. Check it with the customer, and call staff for a larger order."
            ),
            Refusal::TextTooLong => format!(
                "A note, name, address or time has at most {MAX_TEXT_CHARS} characters. Shorten it."
            ),
            Refusal::Closed { opens_at: Some(time) } => format!(
                "The shop is closed at that time, and next opens at {}. Say so, and offer to take the order for then or later.",
                time.strftime(When::FORMAT)
            ),
            Refusal::Closed { opens_at: None } | Refusal::OrderingOff => {
                "The shop is closed and takes no orders. Say so.".to_owned()
            }
            Refusal::TimeHasPassed => "That time has passed. Ask the customer when they want it.".to_owned(),
            Refusal::GroupChat => {
                "Orders are not taken in a group chat. Ask the customer to write to the shop in private.".to_owned()
            }
            Refusal::TooManyUndecided => {
                "Staff have yet to decide this customer's earlier requests. Ask them to wait.".to_owned()
            }
            Refusal::LeftTheShop => return Denied::LeftTheShop.into(),
            Refusal::OrderChanged => "The order has just changed. Look it up again.".to_owned(),
            Refusal::NothingToChange => {
                "The order is already like that. Say so. To take back a request that waits, give only cancel: false.".to_owned()
            }
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Way {
    Cash,
    Transfer,
}

impl From<Way> for PayBy {
    fn from(way: Way) -> Self {
        match way {
            Way::Cash => Self::Cash,
            Way::Transfer => Self::Transfer,
        }
    }
}
