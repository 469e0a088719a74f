//! The privacy and deletion notice, for customers and for Meta's app settings.

use actix_web::{HttpResponse, Result, error::ErrorInternalServerError, web::Data};
use askama::Template;

use crate::config::{Language, Live, Profile, Settings};

#[derive(Template)]
#[template(path = "web/privacy.html")]
struct Notice<'a> {
    shop: &'a str,
    days: i64,
    languages: [Language; 2],
}

pub async fn page(profile: Data<Live<Profile>>, settings: Data<Settings>) -> Result<HttpResponse> {
    let profile = profile.load();
    let notice = Notice {
        shop: &profile.name,
        days: settings.store.retention.as_hours() / 24,
        languages: [profile.language, profile.language.pick(Language::En, Language::Vi)],
    };
    Ok(HttpResponse::Ok()
        .content_type("text/html; charset=utf-8")
        .insert_header(("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'"))
        .body(notice.render().map_err(ErrorInternalServerError)?))
}
