//! Where platforms reach the bot.

use actix_web::HttpRequest;

use crate::shop::Shop;

/// `PUBLIC_URL`, or else the address that is being browsed. It has no trailing slash.
pub fn public_url(shop: &Shop, request: &HttpRequest) -> String {
    let connection = request.connection_info();
    let as_browsed = || format!("{}://{}", connection.scheme(), connection.host());
    shop.settings.public_url.clone().unwrap_or_else(as_browsed)
}
