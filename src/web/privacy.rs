//! The privacy and deletion notice, for customers and for Meta's app settings.

use actix_web::{HttpResponse, Result, error::ErrorInternalServerError, web::Data};
use askama::Template;

use crate::config::{Language, Live, Settings, Shop};

#[derive(Template)]
#[template(path = "web/privacy.html")]
struct Notice<'a> {
    shop: &'a str,
    days: i64,
    languages: [Language; 2],
}

pub async fn page(shop: Data<Live<Shop>>, settings: Data<Settings>) -> Result<HttpResponse> {
    let shop = shop.load();
    let notice = Notice {
        shop: &shop.name,
        days: settings.store.retention.as_hours() / 24,
        languages: [shop.language, shop.language.pick(Language::En, Language::Vi)],
    };
    Ok(HttpResponse::Ok()
        .content_type("text/html; charset=utf-8")
        .insert_header(("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'"))
        .body(notice.render().map_err(ErrorInternalServerError)?))
}
