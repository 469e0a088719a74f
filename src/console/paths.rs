//! Addresses of pages that other pages or the guard refer to.

pub const HOME: &str = "/console/";
pub const MENU: &str = "/console/menu";
pub const ORDERS: &str = "/console/orders";
pub const UPLOAD: &str = "/console/upload";
