//! Uploading a file of orders or of products: a preview first, and then the owner's yes.

mod orders;
mod products;
mod words;

use actix_web::{
    http::StatusCode,
    web::{self, Form, ServiceConfig},
};
use askama::Template;
use serde::Deserialize;

use self::words::Words;
use super::{
    Flash, Frame, PageResult, Problem, Staff, Viewer,
    access::{MAX_FORM_MIB, SentFile},
    paths, render,
};
use crate::{
    config::Profile,
    console::frame::with_status,
    products::upload::stands_in,
    shop::Shop,
    store::{Upload, UploadKind},
    table::Remarks,
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    let kinds = [
        (UploadKind::Orders, "/upload", web::post().to(orders::preview)),
        (UploadKind::Products, "/products/upload", web::post().to(products::preview)),
    ];
    for (kind, path, preview) in kinds {
        let confirm = move |shop, staff, form| confirm(kind, shop, staff, form);
        config
            .service(
                web::resource(path).get(move |shop, page| show(kind, shop, page)).route(preview),
            )
            .route(&format!("{path}/confirm"), web::post().to(confirm))
            .route(
                &format!("{path}/remove"),
                web::post().to(move |shop, staff| remove(kind, shop, staff)),
            );
    }
}

#[derive(Template)]
#[template(path = "console/upload/page.html")]
struct UploadPage {
    page: Frame,
    path: &'static str,
    words: Words,
    is_accepted: bool,
    /// Whether the shop file names a source.
    has_source: bool,
    upload: Option<Upload>,
    is_in_use: bool,
    refusal: Option<String>,
}

async fn show(kind: UploadKind, shop: CurrentShop, page: Frame) -> PageResult {
    page.require_owner()?;
    form(kind, &shop, page, None).await
}

/// The form again, with the reason why a file cannot be used.
async fn refuse(kind: UploadKind, shop: &Shop, reason: String, page: Frame) -> PageResult {
    Ok(with_status(form(kind, shop, page, Some(reason)).await?, StatusCode::BAD_REQUEST))
}

async fn form(kind: UploadKind, shop: &Shop, page: Frame, refusal: Option<String>) -> PageResult {
    let (upload, profile) = (shop.store.upload(kind).await?, &page.profile);
    let (has_source, is_in_use) = match kind {
        UploadKind::Orders => {
            shop.orders.follow_upload(&shop.store, profile).await?;
            (profile.orders.is_some(), shop.orders.uses_upload())
        }
        UploadKind::Products => (
            profile.products.is_some(),
            upload.as_ref().is_some_and(|it| stands_in(it.at, profile)),
        ),
    };
    let (path, words, is_accepted) =
        (path(kind), Words::of(kind, &page), is_accepted(kind, profile));
    render(&UploadPage { page, path, words, is_accepted, has_source, upload, is_in_use, refusal })
}

#[derive(Deserialize)]
struct Confirm {
    id: String,
}

async fn confirm(
    kind: UploadKind,
    shop: CurrentShop,
    staff: Staff,
    form: Form<Confirm>,
) -> PageResult {
    may_upload(kind, &staff)?;
    let flash = match shop.store.confirm_upload(kind, &staff.name, &form.id).await? {
        true => Flash::done(Words::of(kind, &staff).saved),
        false => Flash::refused(staff.t(
            "Bản xem trước đã hết hạn. Hãy tải tệp lên lại.",
            "That preview has expired. Upload the file again.",
        )),
    };
    Ok(flash.then(path(kind)))
}

async fn remove(kind: UploadKind, shop: CurrentShop, staff: Staff) -> PageResult {
    staff.require_owner()?;
    shop.store.remove_upload(kind, &staff.name).await?;
    Ok(Flash::done(staff.t("Đã gỡ tệp.", "The upload is removed.")).then(path(kind)))
}

fn may_upload(kind: UploadKind, staff: &Staff) -> Result<(), Problem> {
    staff.require_owner()?;
    let refusal = || Problem::BadInput(Words::of(kind, staff).not_accepted.to_owned());
    is_accepted(kind, &staff.profile).then_some(()).ok_or_else(refusal)
}

fn is_accepted(kind: UploadKind, profile: &Profile) -> bool {
    match kind {
        UploadKind::Orders => profile.accepts_uploads(),
        UploadKind::Products => profile.accepts_product_uploads(),
    }
}

fn path(kind: UploadKind) -> &'static str {
    match kind {
        UploadKind::Orders => paths::UPLOAD,
        UploadKind::Products => paths::PRODUCTS_UPLOAD,
    }
}

/// The lists that every preview has, under their titles.
fn remarks<'a, C>(
    viewer: &Viewer,
    skipped: &'a Remarks<C>,
    unread: &'a Remarks<C>,
) -> [(&'static str, &'a Remarks<C>); 2] {
    [
        (viewer.t("Dòng bị bỏ qua", "Rows skipped"), skipped),
        (viewer.t("Ô không đọc được", "Cells not read"), unread),
    ]
}
