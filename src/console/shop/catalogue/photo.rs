//! The picture of a form. It is stored as soon as it is sent, so that a form that comes back still has it.

use std::path::Path;

use actix_web::{HttpResponse, http::header, web::Query};
use serde::Deserialize;

use super::PICTURES;
use crate::{
    catalogue::Picture,
    config::Attachment,
    console::{PageResult, Problem, Staff, access::SentFile, shop::form::ShopForm, with_query},
    domain::Language,
    shop::{Shop, attachment},
    web::CurrentShop,
};

/// Puts any file that was sent in the form's field `picture`, or notes why not.
pub async fn take(shop: &Shop, form: &mut ShopForm, file: &SentFile) -> Result<(), Problem> {
    let jpeg = match file.photo().await {
        Ok(Some(jpeg)) => jpeg,
        Ok(None) => return Ok(()),
        Err(error) => {
            form.refuse("file", (&error.words(Language::Vi), &error.words(Language::En)));
            return Ok(());
        }
    };
    let stem = Path::new(&file.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or("photo");
    let picture = Attachment::new(&format!("{stem}.jpg"), jpeg);
    let reference = picture.reference.clone();
    match shop.add_attachment(picture).await? {
        Ok(()) => {
            form.replace("picture", reference);
            form.replace("removes_picture", "");
        }
        Err(why) => form.refuse("file", (&why.words(Language::Vi), &why.words(Language::En))),
    }
    Ok(())
}

pub fn chosen(form: &ShopForm) -> Option<Picture> {
    let kept = Some(form.get("picture")).filter(|_| !form.is_ticked("removes_picture"));
    kept?.to_owned().try_into().ok()
}

/// Where the console shows a picture from, given as the profile writes it.
pub fn address(picture: &str) -> String {
    match Attachment::digest_in(picture) {
        Some(_) => with_query(&format!("{PICTURES}/file"), &[("reference", picture)]),
        None => picture.to_owned(),
    }
}

#[derive(Deserialize)]
pub struct PictureQuery {
    reference: String,
}

/// Serves an uploaded picture to the owner. Unlike `/pictures`, it also serves one that is not saved yet.
pub async fn serve(shop: CurrentShop, staff: Staff, query: Query<PictureQuery>) -> PageResult {
    staff.require_owner()?;
    let content_type = Picture::content_type(query.reference.as_ref()).ok_or(Problem::NotFound)?;
    let bytes = attachment(&shop.store, &query.reference).await?.ok_or(Problem::NotFound)?;
    let caching = (header::CACHE_CONTROL, "private, max-age=31536000, immutable");
    Ok(HttpResponse::Ok().content_type(content_type).insert_header(caching).body(bytes))
}
