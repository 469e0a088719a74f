//! The privacy and deletion notice, for customers and for Meta's app settings.

use actix_web::{HttpResponse, Result, error::ErrorInternalServerError};
use askama::Template;

use super::CurrentShop;
use crate::{
    config::{CommentsConfig, ModelServer, ModelSettings},
    domain::Language,
    http::public_host,
    store::NightlyBackups,
};

#[derive(Template)]
#[template(path = "web/privacy.html")]
struct Notice<'a> {
    shop: &'a str,
    days: i64,
    /// `None` if shopbot makes no backups by itself.
    backup_days: Option<usize>,
    reads_photos: bool,
    comments: &'a CommentsConfig,
    models: &'a ModelSettings,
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

/// A model, who runs it and where.
fn model_words(server: &ModelServer, language: &Language) -> String {
    let place = Service::at(&server.base_url);
    if !server.is_at_anthropic() && !server.name.contains("claude") {
        let (name, place) = (&server.name, place.words(*language));
        return language.pick(
            format!("mô hình AI {name}, chạy {place}"),
            format!("the AI model {name}, which runs {place}"),
        );
    }
    let claude = language.pick(
        "Claude, mô hình AI của Anthropic, chạy trên máy chủ của Anthropic ở ngoài Việt Nam",
        "Claude, an AI model that runs on Anthropic's servers outside Vietnam",
    );
    match place {
        Service::At(host) if !server.is_at_anthropic() => {
            language.pick(format!("{claude}, qua {host}"), format!("{claude}, by way of {host}"))
        }
        _ => claude.to_owned(),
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
        models: &shop.settings.model,
        transcriber: shop.settings.transcription.as_ref().map(|it| Service::at(&it.url)),
        languages: [profile.language, profile.language.pick(Language::En, Language::Vi)],
    };
    Ok(HttpResponse::Ok()
        .content_type("text/html; charset=utf-8")
        .insert_header(("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'"))
        .body(notice.render().map_err(ErrorInternalServerError)?))
}
