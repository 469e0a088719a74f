//! Translates between the model and `ordering::pricing`, for the two ordering tools.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, ToolOutput};
use crate::{
    domain::{Item, Request},
    ordering::pricing::{
        self, InvalidRequest, MAX_ITEMS, MAX_QUANTITY, MAX_TEXT_CHARS, UnpricedItem,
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

pub fn price(wanted: Vec<Wanted>, context: &Context) -> Result<Vec<Item>, InvalidRequest> {
    let items = wanted.into_iter().map(|Wanted { name, quantity, note }| UnpricedItem {
        name,
        quantity,
        note,
    });
    pricing::price_items(items.collect(), context.profile, context.staff_settings)
}

/// Adds the request to the reply, which then ends in a summary for the customer to confirm.
pub fn ask_to_confirm(request: Request, context: &Context) -> Result<ToolOutput, ToolOutput> {
    pricing::check_may_request(context.in_group, context.undecided_requests)?;
    context.reply_extras().request = Some(request);
    Ok(ToolOutput::json(&json!({
        "status": "awaiting the customer's confirmation; nothing is ordered or changed yet",
        "next": "A summary with prices follows your reply. Write one short sentence, without items or prices.",
    })))
}

impl From<InvalidRequest> for ToolOutput {
    fn from(invalid: InvalidRequest) -> Self {
        Self::say(match invalid {
            InvalidRequest::ItemCount => format!(
                "Give 1 to {MAX_ITEMS} items. Ask what the customer wants, or call staff for more."
            ),
            InvalidRequest::NotOnMenu { asked } => format!(
                "{asked:?} is not on the menu. Use a name from the menu, or ask the customer."
            ),
            InvalidRequest::SeveralOnMenu { asked } => {
                format!("{asked:?} fits several menu items. Ask the customer which.")
            }
            InvalidRequest::SoldOut { menu_name } => {
                format!("{menu_name} is sold out. Tell the customer and offer something else.")
            }
            InvalidRequest::Quantity => format!(
                "A quantity is 1 to {MAX_QUANTITY}. Check it with the customer, and call staff for a larger order."
            ),
            InvalidRequest::TextTooLong => format!(
                "A note, address or time has at most {MAX_TEXT_CHARS} characters. Shorten it."
            ),
            InvalidRequest::GroupChat => {
                "Orders are not taken in a group chat. Ask the customer to write to the shop in private.".to_owned()
            }
            InvalidRequest::TooManyUndecided => {
                "Staff have yet to decide this customer's earlier requests. Ask them to wait.".to_owned()
            }
        })
    }
}
