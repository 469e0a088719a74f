//! How each platform checks that this address is the shop's.

use actix_web::{
    HttpResponse,
    http::header::{ContentType, X_CONTENT_TYPE_OPTIONS},
    web::{Path, Query},
};

use super::CurrentShop;
use crate::channel::messenger::Handshake;

pub async fn messenger_handshake(
    Query(handshake): Query<Handshake>,
    shop: CurrentShop,
) -> HttpResponse {
    let Some(settings) = &shop.settings.channels.messenger else {
        return HttpResponse::NotFound().finish();
    };
    match handshake.answer(settings) {
        Some(challenge) => HttpResponse::Ok()
            .content_type(ContentType::plaintext())
            .insert_header((X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .body(challenge),
        None => HttpResponse::Forbidden().body("The mode or verify token is missing or wrong."),
    }
}

/// Only for the configured code: any other would let a stranger's app claim the domain.
pub async fn zalo_domain(asked: Path<String>, shop: CurrentShop) -> HttpResponse {
    let Some(code) =
        shop.settings.channels.zalo_verification_code.as_ref().filter(|&code| *code == *asked)
    else {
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
