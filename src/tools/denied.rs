//! What the model is told when the access rule says no.

use super::ToolOutput;
use crate::{access::Denied, domain::FlagReason};

impl From<Denied> for ToolOutput {
    fn from(denied: Denied) -> Self {
        let advice = match denied {
            Denied::NoMatch => {
                "No order matches. Ask the customer to check the order number and to type the phone it was placed with."
            }
            Denied::NoRecentOrder => {
                "That phone has no order in the last 7 days. Ask the customer to check it, or for the order number."
            }
            Denied::PhoneNotTyped => {
                "The customer has not typed that phone in this chat. Ask for the phone they ordered with."
            }
            Denied::PhoneNotTheirs => {
                "The customer has neither typed that phone nor ordered with it here. Ask them to type their phone."
            }
            Denied::PhoneLookupOff => {
                "This shop needs the order number as well as the phone. Ask for it."
            }
            Denied::TooManyGuesses => {
                "Too many different phones or numbers were tried, so lookups are closed for this chat. \
                 Staff have been called: say that a person will check. Do not try again."
            }
            Denied::PhoneClosed => {
                "Too many wrong numbers have been tried with that phone, perhaps by someone else, so it cannot be used \
                 here for now. Staff have been called: say that a person will check the order. Do not try again."
            }
            Denied::ShopsOwnPhone => {
                "That is the shop's own phone, which finds no order. Ask for the customer's phone, or call staff."
            }
            Denied::Deferred => return Self { is_deferred: true, ..Self::default() },
            Denied::GroupChat => {
                "Orders are not shown in a group chat. Ask the customer to write to the shop in private."
            }
            Denied::NeedsNumber => {
                "With only a phone, items can be added and nothing else. Ask for the order number, or call staff."
            }
            Denied::LeftTheShop => {
                "That order has left the shop or is closed, so it cannot be changed. Say so, and offer a new order or call staff."
            }
            Denied::CannotCheck => {
                "Orders cannot be checked just now; this says nothing about the order. \
                 Ask the customer to try again shortly, or call staff."
            }
        };
        let flag = matches!(denied, Denied::TooManyGuesses | Denied::PhoneClosed)
            .then_some((FlagReason::Guessing, None));
        Self { flag, ..Self::say(advice) }
    }
}
