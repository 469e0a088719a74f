//! The style sheet, script, icons and the guides' pictures, at addresses that change with their content.

use std::sync::LazyLock;

use actix_web::{HttpResponse, http::header};

use super::guide;
use crate::crypto::sha256;

/// Each file's name, content type and text.
const FILES: &[(&str, &str, &str)] = &[
    (
        "console.css",
        "text/css; charset=utf-8",
        concat!(
            include_str!("palette.css"),
            include_str!("console.css"),
            include_str!("accounts.css"),
            include_str!("inbox.css"),
            include_str!("conversation.css"),
            include_str!("composer.css"),
            include_str!("reports.css"),
            include_str!("setup.css"),
            include_str!("profile.css"),
            include_str!("notifications.css"),
            include_str!("catalogue.css"),
            include_str!("orders.css"),
            include_str!("guide.css"),
            include_str!("taps.css")
        ),
    ),
    (
        "console.js",
        "text/javascript; charset=utf-8",
        concat!(
            include_str!("taps.js"),
            include_str!("copy.js"),
            include_str!("console.js"),
            include_str!("order-form.js"),
            include_str!("chime.js"),
            include_str!("notifications.js"),
            include_str!("conversation.js"),
            include_str!("composer.js")
        ),
    ),
    ("icon.svg", "image/svg+xml", include_str!("icon.svg")),
];

/// For the home screen and notifications, which take no SVG. Each is drawn from `icon.svg`.
const PNG_FILES: &[(&str, &[u8])] = &[
    ("badge.png", include_bytes!("badge.png")),
    ("icon-192.png", include_bytes!("icon-192.png")),
    ("icon-512.png", include_bytes!("icon-512.png")),
    ("icon-maskable.png", include_bytes!("icon-maskable.png")),
];

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let contents: Vec<_> = all_files().map(|(.., bytes)| bytes).collect();
    hex::encode(&sha256(&contents)[..6])
});

pub fn address(name: &str) -> String {
    format!("/console/assets/{}/{name}", *VERSION)
}

pub fn serve(version: &str, name: &str) -> Option<HttpResponse> {
    let (_, content_type, bytes) = all_files().find(|(known, ..)| *known == name)?;
    // During an upgrade, a page of one build can ask a process of another.
    let caching =
        if version == *VERSION { "public, max-age=31536000, immutable" } else { "no-store" };
    Some(
        HttpResponse::Ok()
            .content_type(content_type)
            .insert_header((header::CACHE_CONTROL, caching))
            .body(bytes),
    )
}

fn all_files() -> impl Iterator<Item = (&'static str, &'static str, &'static [u8])> {
    let texts = FILES.iter().map(|&(name, kind, text)| (name, kind, text.as_bytes()));
    let pictures = PNG_FILES.iter().chain(guide::PICTURES);
    texts.chain(pictures.map(|&(name, bytes)| (name, "image/png", bytes)))
}
