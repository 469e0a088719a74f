//! The forms that carry a file.

use std::{convert::Infallible, future::ready};

use actix_web::{
    dev::ServiceRequest,
    http::header::{CONTENT_LENGTH, CONTENT_TYPE},
    web::{Bytes, Payload, block},
};
use futures_util::stream;
use multer::Multipart;
use tokio::runtime::Handle;

use super::{Problem, Staff};
use crate::domain::text::shorten;

pub const LARGEST_MIB: usize = 64;

#[derive(Clone, Default)]
pub struct SentFile {
    pub name: String,
    pub bytes: Bytes,
}

/// The form's CSRF token and its file. Only an owner may make the bot hold this much.
pub async fn read(
    request: &mut ServiceRequest,
    staff: &Staff,
) -> actix_web::Result<(String, SentFile)> {
    staff.require_owner()?;
    let too_large = || {
        Problem::BadInput(staff.t(
            format!("Tệp lớn hơn {LARGEST_MIB} MiB. Hãy xuất ít dòng hơn."),
            format!("The file is larger than {LARGEST_MIB} MiB. Export fewer rows."),
        ))
    };
    let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
    let length = header(CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
    if length.is_some_and(|length| length > LARGEST_MIB << 20) {
        return Err(too_large().into());
    }
    let boundary = multer::parse_boundary(header(CONTENT_TYPE).unwrap_or_default());
    let boundary = boundary.map_err(|_| Problem::StaleForm)?;
    let payload = request.extract::<Payload>().await?;
    let body = payload.to_bytes_limited(LARGEST_MIB << 20).await.map_err(|_| too_large())??;
    let form = Multipart::new(stream::once(ready(Ok::<_, Infallible>(body))), boundary);
    // Searching and copying this much would hold up the webhooks.
    let runtime = Handle::current();
    let fields = block(move || runtime.block_on(fields(form))).await?;
    Ok(fields.map_err(|_| Problem::StaleForm)?)
}

async fn fields(mut form: Multipart<'_>) -> multer::Result<(String, SentFile)> {
    let (mut csrf, mut file) = Default::default();
    while let Some(field) = form.next_field().await? {
        match field.name() {
            Some("csrf") => csrf = field.text().await?,
            Some("file") => {
                let name = shorten(field.file_name().unwrap_or_default(), 100);
                file = SentFile { name, bytes: field.bytes().await? };
            }
            _ => {}
        }
    }
    Ok((csrf, file))
}
