//! What the two ordering tools share: pricing items from the menu, and asking the customer to confirm.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, Outcome};
use crate::domain::{Item, Request};

const MOST_OF_ONE: i64 = 50;
const MOST_ITEMS: usize = 30;
const LONGEST_TEXT: usize = 200;
const MOST_UNDECIDED: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wanted {
    /// As on the menu
    name: String,
    quantity: i64,
    /// Such as less ice
    note: Option<String>,
}

pub fn price(wanted: Vec<Wanted>, context: &Context) -> Result<Vec<Item>, Outcome> {
    if wanted.is_empty() || wanted.len() > MOST_ITEMS {
        return Err(Outcome::say(format!(
            "Give 1 to {MOST_ITEMS} items. Ask what the customer wants, or call staff for more."
        )));
    }
    let price_one = |Wanted { name, quantity, note }| {
        let listed = match context.shop.menu.called(&name)[..] {
            [listed] => listed,
            [] => {
                return Err(Outcome::say(format!(
                    "{name:?} is not on the menu. Use a name from the menu, or ask the customer."
                )));
            }
            _ => {
                return Err(Outcome::say(format!(
                    "{name:?} fits several menu items. Ask the customer which."
                )));
            }
        };
        if context.desk.sold_out.contains(listed.name) {
            return Err(Outcome::say(format!(
                "{} is sold out. Tell the customer and offer something else.",
                listed.name
            )));
        }
        if !(1..=MOST_OF_ONE).contains(&quantity) {
            return Err(Outcome::say(format!(
                "A quantity is 1 to {MOST_OF_ONE}. Check it with the customer, and call staff for a larger order."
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
pub fn one_line(text: Option<String>) -> Result<Option<String>, Outcome> {
    let line = text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > LONGEST_TEXT {
        return Err(Outcome::say(format!(
            "A note, address or time has at most {LONGEST_TEXT} characters. Shorten it."
        )));
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

pub fn ask_to_confirm(request: Request, context: &Context) -> Result<Outcome, Outcome> {
    if context.in_group {
        return Err(Outcome::say(
            "Orders are not taken in a group chat. Ask the customer to write to the shop in private.",
        ));
    }
    if context.undecided_requests >= MOST_UNDECIDED {
        return Err(Outcome::say(
            "Staff have yet to decide this customer's earlier requests. Ask them to wait.",
        ));
    }
    context.enclosures().request = Some(request);
    Ok(Outcome::json(&json!({
        "status": "awaiting the customer's confirmation; nothing is ordered or changed yet",
        "next": "A summary with prices follows your reply. Write one short sentence, without items or prices.",
    })))
}
