//! Addresses of pages that other pages or the guard refer to.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    config::Service,
    domain::{ConversationNo, OrderNumber},
};

pub const HOME: &str = "/console/";
pub const MENU: &str = "/console/menu";
pub const ORDERS: &str = "/console/orders";
pub const PAYMENTS: &str = "/console/payments";
pub const SETUP: &str = "/console/setup";
pub const STATUS: &str = "/console/status";
pub const SHOP: &str = "/console/shop";
pub const UPLOAD: &str = "/console/upload";
pub const PRODUCTS_UPLOAD: &str = "/console/products/upload";

/// Whether the form at `path` carries a file.
pub fn takes_a_file(path: &str) -> bool {
    [UPLOAD, PRODUCTS_UPLOAD].contains(&path)
}

pub fn conversation(no: ConversationNo) -> String {
    format!("/console/conversations/{no}")
}

/// Where a service's key or token is set.
pub fn service(service: Service) -> String {
    format!("{SETUP}/{service}")
}

/// The form for a new order in this conversation.
pub fn new_order(no: ConversationNo) -> String {
    format!("{ORDERS}/new?chat={no}")
}

/// An order's form, which goes on to `next` once it is saved.
pub fn edit_order(number: &OrderNumber, next: &str) -> String {
    format!("{ORDERS}/{number}/edit?next={}", utf8_percent_encode(next, NON_ALPHANUMERIC))
}
