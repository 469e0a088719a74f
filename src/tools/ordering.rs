//! Translates between the model and `ordering`, for the two ordering tools.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Context, ToolOutput};
use crate::{
    access::Denied,
    domain::{PayBy, Phone, Refusal, Request, When, list_choices},
    ordering::{
        self, Availability, UnpricedItem,
        pricing::{MAX_ITEMS, MAX_TEXT_CHARS},
        promotions,
    },
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wanted {
    /// The product's name, or its code
    name: String,
    /// Its size or colour, if it has variants
    variant: Option<String>,
    /// For each unit, by name. Units with other options are another item
    options: Option<Vec<String>>,
    quantity: i64,
    /// Such as less ice. A note is never priced, so it cannot add a size or a topping
    note: Option<String>,
}

pub fn unpriced(wanted: Vec<Wanted>) -> Vec<UnpricedItem> {
    let item = |Wanted { name, variant, options, quantity, note }| {
        let options = options.unwrap_or_default();
        UnpricedItem { name, variant, options, quantity, note, ..UnpricedItem::default() }
    };
    wanted.into_iter().map(item).collect()
}

pub async fn own_phone(typed: &str, context: &Context<'_>) -> Result<Phone, ToolOutput> {
    let phone = super::read_phone(typed)?;
    context.access.check_own_phone(&phone).await?;
    Ok(phone)
}

/// Checks what only Redis knows: that the goods are in stock, and that a promotion code is not used up.
pub async fn check_on_sale(request: &Request, context: &Context<'_>) -> Result<(), ToolOutput> {
    let Context { profile, store, customer, .. } = *context;
    let (items, had) = request.items_after_and_before();
    let stock =
        Availability::of_items(items, &profile.catalogue, context.staff_settings, store).await?;
    stock.check(items, had)?;
    if let Some((promotion, _)) = request.new_promotion()
        && promotions::is_used_up(promotion, Some(customer), None, profile, store).await?
    {
        return Err(Refusal::PromotionUsed.into());
    }
    Ok(())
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
            Refusal::NotOnMenu { asked, similar } if similar.is_empty() => format!(
                "{asked:?} is not on the menu. Use a name from the menu, or ask the customer."
            ),
            Refusal::NotOnMenu { asked, similar } => format!(
                "{asked:?} is not on the menu. Similar: {}. Use one if it is clearly meant, or ask the customer.",
                list_choices(&similar)
            ),
            Refusal::SeveralOnMenu { asked, choices } => format!(
                "{asked:?} fits several menu items: {}. Ask the customer which, and give its code or exact name.",
                list_choices(&choices)
            ),
            Refusal::ProductsUnread => "The shop's products cannot be checked just now. Call staff.".to_owned(),
            Refusal::VariantNeeded { product, choices } if choices.is_empty() => {
                format!("{product} has no sizes or colours. Leave variant out, and tell the customer.")
            }
            Refusal::VariantNeeded { product, choices } => format!(
                "{product} needs one of these as its variant: {}. Ask the customer which, unless they have said.",
                list_choices(&choices)
            ),
            Refusal::UnknownOption { product, asked, choices } if choices.is_empty() => {
                format!("{product} has no options, so {asked:?} cannot be added. A wish that costs nothing can be a note.")
            }
            Refusal::UnknownOption { product, asked, choices } => format!(
                "{asked:?} is not one of the options of {product}: {}. Use one of them, or ask the customer.",
                list_choices(&choices)
            ),
            Refusal::OptionCount { product, least, most, choices } => format!(
                "{product} takes {least} to {most} of these options: {}. Ask the customer which.",
                list_choices(&choices)
            ),
            Refusal::NoPrice { name } => format!("Only staff can name the price of {name}. Call staff."),
            Refusal::OutOfStock { name, left: 0 } => {
                format!("{name} is sold out. Tell the customer and offer something else.")
            }
            Refusal::OutOfStock { name, left } => {
                format!("{name} has only {left} left. Tell the customer, and ask what they want.")
            }
            Refusal::ZoneNeeded { choices } => format!(
                "A delivery needs one of these as its zone: {}. Ask the customer if the address does not show which, \
                 and call staff if it is in none.",
                list_choices(&choices)
            ),
            Refusal::UnknownPromotion => {
                "There is no such promotion code. Ask the customer to check it, or order without it.".to_owned()
            }
            Refusal::PromotionOver => "That promotion is over. Say so, and order without it.".to_owned(),
            Refusal::PromotionFrom { total } => {
                format!("That code is for goods of {total} or more. Say so, and ask whether to add something or go without it.")
            }
            Refusal::PromotionUsed => {
                "That code is for one order a customer, and they have used it. Say so, and order without it.".to_owned()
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
