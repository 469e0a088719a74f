use jiff::civil::DateTime;

/// Why an order or a change cannot be taken. The model, the customer and staff each get their own words for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// No items, or too many.
    ItemCount,
    NotOnMenu {
        asked: String,
    },
    SeveralOnMenu {
        asked: String,
    },
    SoldOut {
        menu_name: String,
    },
    /// Less than 1, or more than `most`.
    Quantity {
        most: u32,
    },
    TextTooLong,
    /// At the time that the order is wanted. With the next opening after that, if one is known.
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
