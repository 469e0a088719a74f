//! What the two ordering tools share: pricing items from the menu, and asking the customer to confirm.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, ToolOutput};
use crate::domain::{Item, Request};

const MAX_QUANTITY: i64 = 50;
const MAX_ITEMS: usize = 30;
const MAX_TEXT_CHARS: usize = 200;
const MAX_UNDECIDED: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wanted {
    /// As on the menu
    name: String,
    quantity: i64,
    /// Such as less ice
    note: Option<String>,
}

pub fn price(wanted: Vec<Wanted>, context: &Context) -> Result<Vec<Item>, ToolOutput> {
    if wanted.is_empty() || wanted.len() > MAX_ITEMS {
        return Err(ToolOutput::say(format!(
            "Give 1 to {MAX_ITEMS} items. Ask what the customer wants, or call staff for more."
        )));
    }
    let price_one = |Wanted { name, quantity, note }| {
        let listed = match context.profile.menu.called(&name)[..] {
            [listed] => listed,
            [] => {
                return Err(ToolOutput::say(format!(
                    "{name:?} is not on the menu. Use a name from the menu, or ask the customer."
                )));
            }
            _ => {
                return Err(ToolOutput::say(format!(
                    "{name:?} fits several menu items. Ask the customer which."
                )));
            }
        };
        if context.staff_settings.sold_out.contains(listed.name) {
            return Err(ToolOutput::say(format!(
                "{} is sold out. Tell the customer and offer something else.",
                listed.name
            )));
        }
        if !(1..=MAX_QUANTITY).contains(&quantity) {
            return Err(ToolOutput::say(format!(
                "A quantity is 1 to {MAX_QUANTITY}. Check it with the customer, and call staff for a larger order."
            )));
        }
        Ok(Item {
            name: listed.name.to_owned(),
            quantity: quantity as u32,
            price: listed.price,
            note: one_line(note)?,
        })
    };
    wanted.into_iter().map(price_one).collect()
}

/// Free text from the model, kept to one line so that it cannot pass for another line of the summary.
pub fn one_line(text: Option<String>) -> Result<Option<String>, ToolOutput> {
    let line = text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > MAX_TEXT_CHARS {
        return Err(ToolOutput::say(format!(
            "A note, address or time has at most {MAX_TEXT_CHARS} characters. Shorten it."
        )));
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

pub fn ask_to_confirm(request: Request, context: &Context) -> Result<ToolOutput, ToolOutput> {
    if context.in_group {
        return Err(ToolOutput::say(
            "Orders are not taken in a group chat. Ask the customer to write to the shop in private.",
        ));
    }
    if context.undecided_requests >= MAX_UNDECIDED {
        return Err(ToolOutput::say(
            "Staff have yet to decide this customer's earlier requests. Ask them to wait.",
        ));
    }
    context.reply_extras().request = Some(request);
    Ok(ToolOutput::json(&json!({
        "status": "awaiting the customer's confirmation; nothing is ordered or changed yet",
        "next": "A summary with prices follows your reply. Write one short sentence, without items or prices.",
    })))
}
