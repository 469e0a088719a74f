//! The photos that staff send, for the platforms to fetch. A platform cannot sign in, so the address is the secret.

use actix_web::{
    HttpResponse, Result,
    error::{ErrorNotFound, ErrorServiceUnavailable},
    http::header::{CACHE_CONTROL, ContentType},
    web::Path,
};

use super::CurrentShop;
use crate::domain::PhotoId;

pub async fn file(id: Path<PhotoId>, shop: CurrentShop) -> Result<HttpResponse> {
    let jpeg = shop.store.photo(&id).await;
    let jpeg = jpeg.map_err(|_| ErrorServiceUnavailable("Try again in a moment."))?;
    Ok(HttpResponse::Ok()
        .content_type(ContentType::jpeg())
        // No shared cache keeps it past an erasure.
        .insert_header((CACHE_CONTROL, "private, max-age=3600"))
        .insert_header(("x-robots-tag", "noindex"))
        .body(jpeg.ok_or_else(|| ErrorNotFound("There is no such photo."))?))
}
