//! The style sheet, script and icon, at addresses that change with their content.

use std::sync::LazyLock;

use actix_web::{HttpResponse, http::header};

use crate::crypto::sha256;

/// Each file's name, content type and text.
const FILES: &[(&str, &str, &str)] = &[
    (
        "console.css",
        "text/css; charset=utf-8",
        concat!(
            include_str!("palette.css"),
            include_str!("console.css"),
            include_str!("inbox.css"),
            include_str!("conversation.css"),
            include_str!("shop.css"),
            include_str!("setup.css"),
            include_str!("profile.css"),
            include_str!("orders.css"),
            include_str!("taps.css")
        ),
    ),
    (
        "console.js",
        "text/javascript; charset=utf-8",
        concat!(
            include_str!("taps.js"),
            include_str!("console.js"),
            include_str!("conversation.js")
        ),
    ),
    ("icon.svg", "image/svg+xml", include_str!("icon.svg")),
];

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let texts: Vec<_> = FILES.iter().map(|(.., text)| text.as_bytes()).collect();
    hex::encode(&sha256(&texts)[..6])
});

pub fn address(name: &str) -> String {
    format!("/console/assets/{}/{name}", *VERSION)
}

pub fn serve(version: &str, name: &str) -> Option<HttpResponse> {
    let &(_, content_type, text) = FILES.iter().find(|(known, ..)| *known == name)?;
    // During an upgrade, a page of one build can ask a process of another.
    let caching =
        if version == *VERSION { "public, max-age=31536000, immutable" } else { "no-store" };
    Some(
        HttpResponse::Ok()
            .content_type(content_type)
            .insert_header((header::CACHE_CONTROL, caching))
            .body(text),
    )
}
