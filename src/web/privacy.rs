//! The privacy and deletion notice, for customers and for Meta's app settings.

use actix_web::{HttpResponse, Result, error::ErrorInternalServerError};
use askama::Template;

use super::CurrentShop;
use crate::domain::Language;

#[derive(Template)]
#[template(path = "web/privacy.html")]
struct Notice<'a> {
    shop: &'a str,
    days: i64,
    languages: [Language; 2],
}

pub async fn page(shop: CurrentShop) -> Result<HttpResponse> {
    let profile = shop.profile.load();
    let notice = Notice {
        shop: &profile.name,
        days: shop.settings.store.retention.as_hours() / 24,
        languages: [profile.language, profile.language.pick(Language::En, Language::Vi)],
    };
    Ok(HttpResponse::Ok()
        .content_type("text/html; charset=utf-8")
        .insert_header(("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'"))
        .body(notice.render().map_err(ErrorInternalServerError)?))
}
