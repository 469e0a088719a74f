//! Serving the copies of customers' photos and voice notes, to staff who are signed in.

use actix_web::{
    HttpResponse,
    http::{
        StatusCode,
        header::{self, ContentRange, ContentRangeSpec, Range},
    },
    web::{Bytes, Header, Path},
};

use crate::{
    console::{PageResult, Problem},
    domain::MediaId,
    web::CurrentShop,
};

pub fn address(id: &MediaId) -> String {
    format!("/console/media/{id}")
}

/// Serves a stored photo or voice note. It honours `Range`, without which Safari plays no sound.
pub async fn serve(
    shop: CurrentShop,
    id: Path<MediaId>,
    range: Option<Header<Range>>,
) -> PageResult {
    let format = id.format().ok_or(Problem::NotFound)?;
    let file = Bytes::from(shop.store.copy(&id).await?.ok_or(Problem::NotFound)?);
    let length = file.len() as u64;
    let mut response = HttpResponse::Ok();
    response
        .content_type(format.mime())
        .insert_header((header::ACCEPT_RANGES, "bytes"))
        .insert_header((header::CACHE_CONTROL, "private, no-store"));
    let part = match range.map(Header::into_inner) {
        Some(Range::Bytes(ranges)) => ranges.first().and_then(|it| it.to_satisfiable_range(length)),
        _ => None,
    };
    let Some((first, last)) = part else { return Ok(response.body(file)) };
    Ok(response
        .status(StatusCode::PARTIAL_CONTENT)
        .insert_header(ContentRange(ContentRangeSpec::Bytes {
            range: part,
            instance_length: Some(length),
        }))
        .body(file.slice(first as usize..=last as usize)))
}
