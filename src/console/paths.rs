//! Addresses of pages that other pages or the guard refer to.

use actix_web::{HttpMessage, dev::ServiceRequest};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::access::MAX_FORM_MIB;
use crate::{
    config::Service,
    domain::{Account, AccountLink, ConversationNo, OrderNumber, Role},
    media,
};

pub const HOME: &str = "/console/";
pub const ACCOUNT: &str = "/console/account";
pub const AUDIT: &str = "/console/audit";
pub const COMMENTS: &str = "/console/comments";
pub const CONVERSATIONS: &str = "/console/conversations";
pub const OWNER_GUIDE: &str = "/console/guide/owner";
pub const STAFF_GUIDE: &str = "/console/guide/staff";
pub const MENU: &str = "/console/menu";
pub const NOTIFICATIONS: &str = "/console/notifications";
pub const ORDERS: &str = "/console/orders";
pub const PAYMENTS: &str = "/console/payments";
pub const REVIEW: &str = "/console/review";
pub const SIGN_IN: &str = "/console/sign-in";
pub const STAFF: &str = "/console/staff";
pub const SETUP: &str = "/console/setup";
pub const STATUS: &str = "/console/status";
pub const SHOP: &str = "/console/shop";
pub const SAVED_REPLIES: &str = "/console/saved-replies";
pub const TRY: &str = "/console/try";
pub const UPLOAD: &str = "/console/upload";
pub const PRODUCTS_UPLOAD: &str = "/console/products/upload";

/// How large a form's file may be, and who may make the bot hold that much.
#[derive(Clone, Copy)]
pub struct FileLimit {
    pub mib: usize,
    pub role: Role,
}

/// The limit on a request's file. `None` unless it is a multipart form, sent to an address that takes one.
pub fn file_limit(request: &ServiceRequest) -> Option<FileLimit> {
    if !request.content_type().eq_ignore_ascii_case("multipart/form-data") {
        return None;
    }
    let segments: Vec<_> = request.path().strip_prefix(HOME)?.split('/').collect();
    let (mib, role) = match segments[..] {
        ["conversations", _] => (media::MAX_UPLOAD_MIB, Role::Staff),
        ["shop", "documents" | "pictures" | "products", "edit" | "read"] => {
            (media::MAX_UPLOAD_MIB, Role::Owner)
        }
        ["upload"] | ["products", "upload"] => (MAX_FORM_MIB, Role::Owner),
        _ => return None,
    };
    Some(FileLimit { mib, role })
}

/// Where an owner sees and withdraws a one-time link.
pub fn account_link(link: &AccountLink) -> String {
    format!("{STAFF}/links/{}", link.id)
}

/// A person's page. The name is in the query and not the path, since `..` is a valid name.
pub fn person(account: &Account) -> String {
    format!("{STAFF}/person?name={}", utf8_percent_encode(account.name.as_str(), NON_ALPHANUMERIC))
}

pub fn conversation(no: ConversationNo) -> String {
    format!("{CONVERSATIONS}/{no}")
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
