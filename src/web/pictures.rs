//! The owner's named pictures and those of the menu, for the platforms to fetch. Only files that the profile lists are served.

use actix_web::{
    HttpResponse, Result,
    error::{ErrorNotFound, ErrorServiceUnavailable},
    web::Path,
};

use super::CurrentShop;
use crate::{catalogue::Picture, shop::attachment};

pub async fn file(name: Path<String>, shop: CurrentShop) -> Result<HttpResponse> {
    let (profile, missing) =
        (shop.profile.load_full(), || ErrorNotFound("There is no such picture."));
    let Some(Picture::File(file)) = profile.picture(&name) else { return Err(missing()) };
    let bytes = attachment(&shop.store, &file.to_string_lossy()).await;
    let bytes = bytes.map_err(|_| ErrorServiceUnavailable("Try again."))?.ok_or_else(missing)?;
    Ok(HttpResponse::Ok()
        .content_type(Picture::content_type(file).ok_or_else(missing)?)
        .body(bytes))
}
