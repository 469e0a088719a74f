//! The forms that carry a file.
//!
//! Such a form is `multipart/form-data`, names its file input `file`, and has its address in
//! [`paths::file_limit`](crate::console::paths::file_limit). Its handler takes the file as
//! `ReqData<SentFile>` and the other fields as from any form, with `Form<T>`. A file over the limit
//! reaches the handler too, without its bytes, so that the form can come back with what was typed.

use std::convert::Infallible;

use actix_web::{
    HttpMessage,
    dev::ServiceRequest,
    error::PayloadError,
    http::header::{CONTENT_LENGTH, CONTENT_TYPE, HeaderValue},
    web::{Bytes, block},
};
use futures_util::{StreamExt, stream};
use multer::{Constraints, Field, Multipart, SizeLimit};
use tokio::{runtime::Handle, sync::mpsc};

use super::{Problem, Staff};
use crate::{
    console::{MAX_FORM_BYTES, paths::FileLimit},
    domain::{Role, text::shorten},
    media::{self, PhotoError},
};

/// The most that is read of any form. The proxies in `deploy/` let no more through.
pub const MAX_FORM_MIB: usize = 64;

#[derive(Clone, Default)]
pub struct SentFile {
    pub name: String,
    /// Empty if no file was chosen, or if it is too large.
    pub bytes: Bytes,
    pub is_too_large: bool,
}

impl SentFile {
    pub fn is_chosen(&self) -> bool {
        self.is_too_large || !self.name.is_empty() || !self.bytes.is_empty()
    }

    /// The file as a shrunken JPEG, or `None` if none was chosen.
    pub async fn photo(&self) -> Result<Option<Vec<u8>>, PhotoError> {
        if self.is_too_large {
            return Err(PhotoError::TooManyBytes);
        }
        if !self.is_chosen() {
            return Ok(None);
        }
        media::shrink(self.bytes.clone()).await.map(Some)
    }
}

/// Takes the file out of the request, and leaves an ordinary form of the other fields.
pub async fn take_file(
    request: &mut ServiceRequest,
    staff: &Staff,
    limit: FileLimit,
) -> actix_web::Result<SentFile> {
    if limit.role == Role::Owner {
        staff.require_owner()?;
    }
    let too_large = || {
        Problem::BadInput(staff.t(
            format!("Tệp lớn hơn {} MiB. Hãy chọn tệp nhỏ hơn.", limit.mib),
            format!("The file is larger than {} MiB. Choose a smaller one.", limit.mib),
        ))
    };
    let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
    let length = header(CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
    if length.is_some_and(|length| length > MAX_FORM_MIB << 20) {
        return Err(too_large().into());
    }
    let boundary = multer::parse_boundary(header(CONTENT_TYPE).unwrap_or_default());
    let boundary = boundary.map_err(|_| Problem::StaleForm)?;

    // The form is parsed on another thread, since searching this much would hold up the webhooks.
    let (chunks, mut received) = mpsc::channel::<Bytes>(4);
    let body = stream::poll_fn(move |context| received.poll_recv(context));
    let sizes = SizeLimit::new().whole_stream((MAX_FORM_MIB << 20) as u64);
    let constraints = Constraints::new().size_limit(sizes);
    let form = Multipart::with_constraints(body.map(Ok::<_, Infallible>), boundary, constraints);
    let runtime = Handle::current();
    let parsing = block(move || runtime.block_on(split(form, limit.mib << 20)));
    let mut payload = request.take_payload();
    while let Some(chunk) = payload.next().await {
        if chunks.send(chunk?).await.is_err() {
            break;
        }
    }
    drop(chunks);
    let (fields, file) = parsing.await?.map_err(|error| match error {
        multer::Error::StreamSizeExceeded { .. } => too_large().into(),
        multer::Error::FieldSizeExceeded { .. } => PayloadError::Overflow.into(),
        _ => actix_web::Error::from(Problem::StaleForm),
    })?;

    let headers = request.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/x-www-form-urlencoded"));
    headers.insert(CONTENT_LENGTH, fields.len().into());
    request.set_payload(Bytes::from(fields).into());
    Ok(file)
}

/// The form's text fields, URL-encoded, and its file.
async fn split(mut form: Multipart<'_>, max_bytes: usize) -> multer::Result<(String, SentFile)> {
    let (mut fields, mut file, mut room) = (Vec::new(), SentFile::default(), MAX_FORM_BYTES);
    while let Some(field) = form.next_field().await? {
        let name = field.name().unwrap_or_default().to_owned();
        if name == "file" {
            let name = shorten(field.file_name().unwrap_or_default(), 100);
            let bytes = read_up_to(field, max_bytes).await?;
            let is_too_large = bytes.is_none();
            file = SentFile { name, bytes: bytes.unwrap_or_default().into(), is_too_large };
            continue;
        }
        let too_long =
            || multer::Error::FieldSizeExceeded { limit: MAX_FORM_BYTES as u64, field_name: None };
        let value = read_up_to(field, room).await?.ok_or_else(too_long)?;
        room = room.checked_sub(name.len() + value.len() + "=&".len()).ok_or_else(too_long)?;
        fields.push((name, String::from_utf8_lossy(&value).into_owned()));
    }
    Ok((serde_urlencoded::to_string(fields).expect("they are pairs of text"), file))
}

/// Reads a field, or gives `None` if it is longer than `max_bytes`. The form then skips the rest of it.
async fn read_up_to(mut field: Field<'_>, max_bytes: usize) -> multer::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = field.chunk().await? {
        if bytes.len() + chunk.len() > max_bytes {
            return Ok(None);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(Some(bytes))
}
