//! HTTP from the platforms: verify, store, and only then acknowledge.

mod current_shop;
mod events;
mod health;
mod pictures;
mod privacy;
mod verification;

use actix_web::web::{self, PayloadConfig, ServiceConfig};

pub use self::current_shop::CurrentShop;

pub const MAX_BODY_BYTES: usize = 4 << 20;

pub fn routes(config: &mut ServiceConfig) {
    let webhooks = web::scope("/webhooks")
        .app_data(PayloadConfig::new(MAX_BODY_BYTES))
        .route("/messenger", web::get().to(verification::messenger_handshake))
        .route("/messenger", web::post().to(events::messenger))
        .route("/zalo-oa", web::post().to(events::zalo_oa))
        .route("/zalo-bot", web::post().to(events::zalo_bot));
    config
        .service(webhooks)
        .route("/pictures/{name}", web::get().to(pictures::file))
        .route("/privacy", web::get().to(privacy::page))
        .route("/healthz", web::get().to(health::alive))
        .route("/readyz", web::get().to(health::ready))
        .route("/zalo_verifier{code}.html", web::get().to(verification::zalo_domain));
}
