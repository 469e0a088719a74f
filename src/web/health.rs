//! `/healthz` and `/readyz`, for a proxy or a supervisor.

use actix_web::HttpResponse;

use super::CurrentShop;

pub async fn alive() -> &'static str {
    "ok"
}

pub async fn ready(shop: CurrentShop) -> HttpResponse {
    if shop.is_ready().await {
        HttpResponse::Ok().body("ok")
    } else {
        HttpResponse::ServiceUnavailable().body("Messages cannot be stored now.")
    }
}
