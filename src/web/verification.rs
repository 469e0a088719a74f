//! How each platform checks that this address is the shop's.

use std::sync::Arc;

use actix_web::{
    HttpRequest, HttpResponse,
    http::header::{ContentType, X_CONTENT_TYPE_OPTIONS},
    web::Path,
};

use super::{CurrentShop, adapters::read_with_any};
use crate::{
    channel::{Adapter, Rejection, zalo_oa},
    domain::Channel,
};

pub async fn handshake(channel: Channel, request: HttpRequest, shop: CurrentShop) -> HttpResponse {
    let read = async |adapter: Arc<dyn Adapter>| adapter.handshake(request.query_string());
    let Ok(reading) = read_with_any(&shop, channel, read, |_| true).await else {
        return HttpResponse::ServiceUnavailable().finish();
    };
    match reading {
        None => HttpResponse::NotFound().finish(),
        Some(Ok(challenge)) => HttpResponse::Ok()
            .content_type(ContentType::plaintext())
            .insert_header((X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .body(challenge),
        Some(Err(Rejection::Malformed)) => {
            HttpResponse::BadRequest().body("The query cannot be read.")
        }
        Some(Err(_)) => {
            HttpResponse::Forbidden().body("The mode or verify token is missing or wrong.")
        }
    }
}

/// Serves Zalo's domain verification page, but only for the configured code: any other would let a
/// stranger's app claim the domain.
pub async fn zalo_domain(asked: Path<String>, shop: CurrentShop) -> HttpResponse {
    let code = zalo_oa::verification_code(&shop.settings.env).expect("it was checked at start");
    let Some(code) = code.filter(|code| *code == *asked) else {
        return HttpResponse::NotFound().finish();
    };
    // The setting holds only letters, digits, - and _, so it needs no escaping.
    HttpResponse::Ok().content_type(ContentType::html()).body(format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta property="zalo-platform-site-verification" name="zalo-platform-site-verification" content="{code}" />
<title>Zalo site verification</title>
</head>
<body></body>
</html>
"#
    ))
}
