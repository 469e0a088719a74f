//! CSV downloads, read a page at a time as the browser takes them.

use actix_web::{HttpResponse, http::header::ContentDisposition, web::Bytes};
use futures_util::{StreamExt, stream};

use crate::{config::Profile, store::StoreError};

/// Streams a CSV file. `read` gives the rows at a cursor, and the next cursor unless they are the last.
pub fn csv<Cursor: 'static>(
    name: &str,
    profile: &Profile,
    header: &'static str,
    start: Cursor,
    read: impl AsyncFn(Cursor) -> Result<(Vec<u8>, Option<Cursor>), StoreError> + 'static,
) -> HttpResponse {
    let rows = stream::try_unfold((read, Some(start)), async |(read, cursor)| {
        let Some(cursor) = cursor else { return Ok::<_, StoreError>(None) };
        let (rows, next) = read(cursor).await?;
        Ok(Some((Bytes::from(rows), (read, next))))
    });
    let head = stream::iter([Ok(Bytes::from(header))]);
    HttpResponse::Ok()
        .content_type("text/csv; charset=utf-8")
        .insert_header(ContentDisposition::attachment(format!("{name}-{}.csv", profile.today())))
        .streaming(head.chain(rows))
}
