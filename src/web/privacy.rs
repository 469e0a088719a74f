//! The privacy and deletion notice, for customers and for Meta's app settings.

use actix_web::{HttpResponse, Result, error::ErrorInternalServerError};
use askama::Template;

use super::CurrentShop;
use crate::{config::CommentsConfig, domain::Language, http::public_host, store::NightlyBackups};

#[derive(Template)]
#[template(path = "web/privacy.html")]
struct Notice<'a> {
    shop: &'a str,
    days: i64,
    /// `None` if shopbot makes no backups by itself.
    backup_days: Option<usize>,
    reads_photos: bool,
    comments: &'a CommentsConfig,
    transcriber: Option<Service>,
    languages: [Language; 2],
}

/// Where customers' data is sent.
enum Service {
    OwnServer,
    At(String),
}

impl Service {
    fn at(url: &str) -> Self {
        public_host(url).map_or(Self::OwnServer, Self::At)
    }

    fn words(&self, language: Language) -> String {
        match self {
            Self::OwnServer => {
                language.pick("trên máy chủ của cửa hàng", "on the shop's own server").to_owned()
            }
            Self::At(host) => language.pick(format!("tại {host}"), format!("at {host}")),
        }
    }
}

pub async fn page(shop: CurrentShop) -> Result<HttpResponse> {
    let profile = shop.profile.load();
    let notice = Notice {
        shop: &profile.name,
        days: shop.settings.store.retention.as_hours() / 24,
        backup_days: shop.nightly_backups().map(|_| NightlyBackups::KEPT),
        reads_photos: profile.read_photos,
        comments: &profile.comments,
        transcriber: shop.settings.transcription.as_ref().map(|it| Service::at(&it.url)),
        languages: [profile.language, profile.language.pick(Language::En, Language::Vi)],
    };
    Ok(HttpResponse::Ok()
        .content_type("text/html; charset=utf-8")
        .insert_header(("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'"))
        .body(notice.render().map_err(ErrorInternalServerError)?))
}
