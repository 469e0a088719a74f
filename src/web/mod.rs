//! HTTP from the platforms and banks: verify, store, and only then acknowledge.

mod adapters;
mod current_shop;
mod events;
mod health;
mod payments;
mod photos;
mod pictures;
mod privacy;
mod verification;

use actix_web::web::{self, PayloadConfig, ServiceConfig};
use strum::VariantArray;

use crate::{channel::host, domain::Channel, payments::BankService};

pub use self::current_shop::CurrentShop;

pub const MAX_BODY_BYTES: usize = 4 << 20;

pub fn routes(config: &mut ServiceConfig) {
    let mut webhooks = web::scope("/webhooks").app_data(PayloadConfig::new(MAX_BODY_BYTES));
    for &channel in Channel::VARIANTS.iter().filter(|&&channel| host(channel) == channel) {
        let handshake = move |request, shop| verification::handshake(channel, request, shop);
        let webhook = move |request, body, shop| events::webhook(channel, request, body, shop);
        let path = format!("/{channel}");
        webhooks =
            webhooks.route(&path, web::get().to(handshake)).route(&path, web::post().to(webhook));
    }
    for &service in BankService::VARIANTS {
        let webhook = move |request, body, shop| payments::webhook(service, request, body, shop);
        let limit = PayloadConfig::new(payments::MAX_BODY_BYTES);
        webhooks =
            webhooks.service(web::resource(format!("/{service}")).app_data(limit).post(webhook));
    }
    config
        .service(webhooks)
        .route("/pay/{amount}/{memo}/{signature}.png", web::get().to(payments::qr_code))
        .route("/photos/{id}.jpg", web::get().to(photos::file))
        .route("/pictures/{name}", web::get().to(pictures::file))
        .route("/privacy", web::get().to(privacy::page))
        .route("/healthz", web::get().to(health::alive))
        .route("/readyz", web::get().to(health::ready))
        .route("/zalo_verifier{code}.html", web::get().to(verification::zalo_domain));
}
