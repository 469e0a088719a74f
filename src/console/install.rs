//! What lets a browser put the console on the home screen. A browser asks for these without a session.

use actix_web::{HttpResponse, http::header};
use serde_json::json;

use super::{HOME, assets};
use crate::web::CurrentShop;

/// The light page's colour in `palette.css`.
const PAGE_COLOUR: &str = "#f4f2ed";

pub async fn manifest(shop: CurrentShop) -> HttpResponse {
    let profile = shop.profile.load();
    let icon = |name, sizes, purpose| json!({ "src": assets::address(name), "sizes": sizes, "type": "image/png", "purpose": purpose });
    let manifest = json!({
        "id": HOME,
        "name": profile.name,
        "lang": profile.language,
        "start_url": HOME,
        "scope": HOME,
        "display": "standalone",
        "background_color": PAGE_COLOUR,
        "theme_color": PAGE_COLOUR,
        "icons": [
            icon("icon-192.png", "192x192", "any"),
            icon("icon-512.png", "512x512", "any"),
            icon("icon-maskable.png", "512x512", "maskable"),
        ],
    });
    at_a_fixed_address("application/manifest+json", manifest.to_string())
}

/// Serves the service worker. It is not among the assets, since a worker's address sets its scope and may never change.
pub async fn service_worker() -> HttpResponse {
    let script = include_str!("assets/service-worker.js");
    at_a_fixed_address("text/javascript; charset=utf-8", script.to_owned())
}

fn at_a_fixed_address(content_type: &'static str, body: String) -> HttpResponse {
    HttpResponse::Ok()
        .content_type(content_type)
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .body(body)
}
