use jiff::civil::DateTime;

use super::Dong;

/// Why an order or a change cannot be taken. The model, the customer and staff each get their own words for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// No items, or too many.
    ItemCount,
    NotOnMenu {
        asked: String,
        similar: Vec<String>,
    },
    SeveralOnMenu {
        asked: String,
        choices: Vec<String>,
    },
    /// The shop's source of products has not been read, so an item may well exist.
    ProductsUnread,
    /// The size or colour is missing or unknown. With no `choices`, the product comes in one kind.
    VariantNeeded {
        product: String,
        choices: Vec<String>,
    },
    UnknownOption {
        product: String,
        asked: String,
        choices: Vec<String>,
    },
    /// Too few or too many of one group's `choices`.
    OptionCount {
        product: String,
        least: usize,
        most: usize,
        choices: Vec<String>,
    },
    /// Only staff can name its price.
    NoPrice {
        name: String,
    },
    /// There are fewer than were asked for.
    OutOfStock {
        name: String,
        left: u32,
    },
    /// The delivery zone is missing or unknown.
    ZoneNeeded {
        choices: Vec<String>,
    },
    UnknownPromotion,
    PromotionOver,
    /// The goods cost less than the promotion's `total`.
    PromotionFrom {
        total: Dong,
    },
    PromotionUsed,
    /// Less than 1, or more than `most`.
    Quantity {
        most: u32,
    },
    TextTooLong,
    /// The shop is closed when the order is wanted. `opens_at` is its next opening, if one is known.
    Closed {
        opens_at: Option<DateTime>,
    },
    TimeHasPassed,
    /// The shop no longer takes orders in the chat.
    OrderingOff,
    GroupChat,
    TooManyUndecided,
    /// The order has left the shop, or is finished.
    LeftTheShop,
    /// The order is no longer as the customer saw it.
    OrderChanged,
    /// The order is already as they ask.
    NothingToChange,
}

/// The choices of a refusal in one line, cut off where there are very many.
pub fn list_choices(choices: &[String]) -> String {
    const MAX_LISTED: usize = 60;
    let listed = choices[..choices.len().min(MAX_LISTED)].join("; ");
    if choices.len() > MAX_LISTED { listed + "; …" } else { listed }
}
