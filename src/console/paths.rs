//! Addresses of pages that other pages or the guard refer to.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::domain::{Account, AccountLink, ConversationNo, OrderNumber};

pub const HOME: &str = "/console/";
pub const ACCOUNT: &str = "/console/account";
pub const MENU: &str = "/console/menu";
pub const NOTIFICATIONS: &str = "/console/notifications";
pub const ORDERS: &str = "/console/orders";
pub const PAYMENTS: &str = "/console/payments";
pub const STAFF: &str = "/console/staff";
pub const SHOP: &str = "/console/shop";
pub const UPLOAD: &str = "/console/upload";
pub const PRODUCTS_UPLOAD: &str = "/console/products/upload";

/// Whether the form at `path` carries a file.
pub fn takes_a_file(path: &str) -> bool {
    [UPLOAD, PRODUCTS_UPLOAD].contains(&path)
}

/// Where an owner sees and withdraws a one-time link.
pub fn account_link(link: &AccountLink) -> String {
    format!("{STAFF}/links/{}", link.id)
}

/// The name is in the query, since `..` is a name too.
pub fn person(account: &Account) -> String {
    format!("{STAFF}/person?name={}", utf8_percent_encode(account.name.as_str(), NON_ALPHANUMERIC))
}

pub fn conversation(no: ConversationNo) -> String {
    format!("/console/conversations/{no}")
}

/// The form for a new order in this conversation.
pub fn new_order(no: ConversationNo) -> String {
    format!("{ORDERS}/new?chat={no}")
}

/// An order's form, which goes on to `next` once it is saved.
pub fn edit_order(number: &OrderNumber, next: &str) -> String {
    format!("{ORDERS}/{number}/edit?next={}", utf8_percent_encode(next, NON_ALPHANUMERIC))
}
