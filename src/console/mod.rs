//! The staff console: pages rendered on the server, with plain forms that work without JavaScript.
//!
//! A page is a handler that takes a [`Frame`] and a template that extends `frame/base.html` and holds the
//! frame as `page`. A form's handler takes [`Staff`] and ends in [`redirect`] or [`Flash::then`]; the guard
//! has checked the session and the form's `{{ page.csrf_field() }}` by then.

mod access;
mod account;
mod address;
mod assets;
mod audit;
mod comments;
mod conversation;
mod download;
mod frame;
mod guide;
mod inbox;
mod install;
mod menu;
mod notifications;
mod orders;
mod overview;
pub mod paths;
mod payments;
mod requests;
mod review;
mod saved_replies;
mod setup;
mod shop;
mod staff;
mod status;
mod trial;
mod upload;

use actix_web::{
    middleware::from_fn,
    web::{self, ServiceConfig},
};

use self::paths::HOME;

pub use self::{
    access::{Password, link_address},
    conversation::link_to_event,
    frame::{
        Flash, Frame, PageResult, Problem, Staff, Viewer, redirect, render, render_refused,
        with_query,
    },
};
/// Room for the longest reply in Vietnamese, where a letter can take nine bytes of a form.
const MAX_FORM_BYTES: usize = 128 << 10;

pub fn routes(config: &mut ServiceConfig) {
    let for_staff = web::scope("")
        .wrap(from_fn(access::guard))
        .configure(inbox::routes)
        .configure(conversation::routes)
        .configure(comments::routes)
        .configure(saved_replies::routes)
        .configure(trial::routes)
        .configure(requests::routes)
        .configure(orders::routes)
        .configure(payments::routes)
        .configure(upload::routes)
        .configure(menu::routes)
        .configure(review::routes)
        .configure(staff::routes)
        .configure(account::routes)
        .configure(shop::routes)
        .configure(audit::routes)
        .configure(setup::routes)
        .configure(status::routes)
        .configure(notifications::routes)
        .configure(guide::routes)
        .route("/overview", web::get().to(overview::show))
        .route("/more", web::get().to(frame::more))
        .route("/sign-out", web::post().to(access::sign_out))
        .default_service(web::to(async || PageResult::Err(Problem::NotFound)));
    let console = web::scope("/console")
        .app_data(web::PayloadConfig::new(MAX_FORM_BYTES))
        .app_data(web::FormConfig::default().limit(MAX_FORM_BYTES))
        .wrap(from_fn(frame::finish_response))
        .route("", web::get().to(async || redirect(HOME)))
        .route("/assets/{version}/{name}", web::get().to(asset))
        .route("/language", web::get().to(frame::switch_language))
        .route("/manifest.webmanifest", web::get().to(install::manifest))
        .route("/service-worker.js", web::get().to(install::service_worker))
        .route("/sign-in", web::get().to(access::sign_in_page))
        .route("/sign-in", web::post().to(access::sign_in))
        .route("/join", web::get().to(access::join_page))
        .route("/join", web::post().to(access::join))
        .route("/recover", web::get().to(access::recover_page))
        .route("/recover", web::post().to(access::recover))
        .service(for_staff);
    config.service(console);
}

/// A field's text, trimmed and with plain line ends.
fn typed_text(field: &str) -> String {
    field.trim().replace("\r\n", "\n")
}

async fn asset(path: web::Path<(String, String)>) -> PageResult {
    let (version, name) = path.into_inner();
    assets::serve(&version, &name).ok_or(Problem::NotFound)
}
