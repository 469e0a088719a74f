//! Pages, redirects and errors, and the headers that they all get.

use std::fmt::Display;

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{
        StatusCode,
        header::{self, ContentType, HeaderValue},
    },
    middleware::Next,
};
use askama::Template;
use serde::{Deserialize, Serialize};

use super::{Viewer, cookies};
use crate::{console::HOME, store::StoreError, web::CurrentShop};

/// Images may come from outside, since a sticker, or a photo that was not fetched, stays on the platform's servers.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' https:; media-src 'self'; manifest-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'";

pub type PageResult = Result<HttpResponse, Problem>;

/// Ends a request with an error page.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("no such page")]
    NotFound,
    #[error("only the owner may do this")]
    OwnerOnly,
    #[error("the form did not come from this session")]
    StaleForm,
    /// What is wrong with the input, in the viewer's language.
    #[error("{0}")]
    BadInput(String),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Render(#[from] askama::Error),
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::OwnerOnly | Self::StaleForm => StatusCode::FORBIDDEN,
            Self::BadInput(_) => StatusCode::BAD_REQUEST,
            Self::Store(_) => StatusCode::SERVICE_UNAVAILABLE,
            Self::Render(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

/// A line that the next page shows once.
#[derive(Serialize, Deserialize)]
pub struct Flash {
    pub text: String,
    pub is_bad: bool,
}

impl Flash {
    pub fn done(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_bad: false }
    }

    /// The confirmation of a change to what the bot knows.
    pub fn saved(viewer: &Viewer) -> Self {
        Self::done(viewer.t(
            "Đã lưu. Bot dùng từ tin nhắn tới.",
            "Saved. The bot uses it from the next message.",
        ))
    }

    pub fn refused(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_bad: true }
    }

    /// Redirects to the page that shows it.
    pub fn then(&self, location: &str) -> HttpResponse {
        let mut response = redirect(location);
        let json = serde_json::to_vec(self).expect("it is plain data");
        cookies::FLASH.set(&mut response, &hex::encode(json));
        response
    }

    /// Redirects to `page`, scrolled to the element with this id. After a refusal the page stays at the top,
    /// where the refusal is shown.
    pub fn then_scroll_to(&self, page: &str, id: impl Display) -> HttpResponse {
        if self.is_bad { self.then(page) } else { self.then(&format!("{page}#{id}")) }
    }

    /// The flash in the request's cookie. A refresh gets none, so that it is kept for a page that staff see.
    pub(super) fn waiting(request: &HttpRequest) -> Option<Self> {
        let stored = cookies::FLASH.read(request).filter(|_| !is_refresh(request))?;
        serde_json::from_slice(&hex::decode(stored).ok()?).ok()
    }
}

pub fn render(page: &impl Template) -> PageResult {
    Ok(HttpResponse::Ok().content_type(ContentType::html()).body(page.render()?))
}

/// A page that gives a form back, with what was typed and why it was refused.
pub fn render_refused(page: &impl Template) -> PageResult {
    render_with_status(page, StatusCode::UNPROCESSABLE_ENTITY)
}

pub fn render_with_status(page: &impl Template, status: StatusCode) -> PageResult {
    Ok(with_status(render(page)?, status))
}

pub fn with_status(mut response: HttpResponse, status: StatusCode) -> HttpResponse {
    *response.status_mut() = status;
    response
}

pub fn redirect(location: &str) -> HttpResponse {
    HttpResponse::SeeOther().insert_header((header::LOCATION, location)).finish()
}

/// Adds a query string to `path`. `query` is a flat struct or a list of pairs.
pub fn with_query(path: &str, query: &impl Serialize) -> String {
    match serde_urlencoded::to_string(query).expect("a query is flat") {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}

/// `address` if it is one of the console's, and otherwise the first page.
pub fn within_console(address: &str) -> &str {
    let is_plain = address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    let path = address.split('?').next().unwrap_or_default();
    if is_plain && path.starts_with(HOME) && !path.contains(['.', '%']) { address } else { HOME }
}

/// Middleware for the whole console: turns errors into pages, clears a flash that was shown, and adds the
/// security headers.
pub async fn finish_response(
    shop: CurrentShop,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let (request, mut response) = next.call(request).await?.into_parts();
    if let Some(error) = response.error() {
        response = error_page(&Viewer::of(&shop, &request), error)?;
    }
    let is_page = response.headers().contains_key(header::CONTENT_TYPE)
        && !response.headers().contains_key(header::CACHE_CONTROL);
    if is_page && Flash::waiting(&request).is_some() {
        cookies::FLASH.clear(&mut response);
    }
    cookies::secure(&request, &mut response);

    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if !headers.contains_key(header::CACHE_CONTROL) {
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    Ok(ServiceResponse::new(request, response))
}

/// Whether the script sent this request to refresh a page that is already open.
pub(super) fn is_refresh(request: &HttpRequest) -> bool {
    request.headers().contains_key("x-refresh")
}

#[derive(Template)]
#[template(path = "console/frame/error.html")]
struct ErrorPage<'a> {
    page: &'a Viewer,
    heading: &'a str,
    advice: &'a str,
}

fn error_page(page: &Viewer, error: &actix_web::Error) -> PageResult {
    let status = error.as_response_error().status_code();
    let refused = page.t("Không thực hiện được", "That did not work");
    let (heading, advice) = match (error.as_error(), status) {
        (Some(Problem::OwnerOnly), _) => (
            page.t("Chỉ dành cho chủ cửa hàng", "Only the owner can do this"),
            page.t("Hãy nhờ chủ cửa hàng làm việc này.", "Ask someone with an owner's account."),
        ),
        (Some(Problem::StaleForm), _) => (
            page.t("Trang đã cũ", "That page was out of date"),
            page.t(
                "Chưa có gì thay đổi. Hãy tải lại trang đó rồi thử lại.",
                "Nothing was changed. Reload that page and try again.",
            ),
        ),
        (Some(Problem::BadInput(words)), _) => (refused, words.as_str()),
        (_, StatusCode::NOT_FOUND) => (
            page.t("Không tìm thấy", "Nothing is here"),
            page.t(
                "Đường dẫn sai, hoặc nội dung đã bị xóa.",
                "The address is wrong, or what was here has been erased.",
            ),
        ),
        (_, StatusCode::PAYLOAD_TOO_LARGE) => {
            (refused, page.t("Nội dung quá dài.", "That is too much text."))
        }
        _ if status.is_client_error() => (
            refused,
            page.t(
                "Đường dẫn hoặc biểu mẫu có giá trị không hợp lệ.",
                "The address or form holds a value that is not valid.",
            ),
        ),
        _ => {
            tracing::error!("a console page failed: {error}");
            let advice = page.t(
                "Không đọc hoặc ghi được dữ liệu. Hãy thử lại sau ít phút.",
                "The shop's data cannot be reached. Try again in a moment.",
            );
            (refused, advice)
        }
    };
    render_with_status(&ErrorPage { page, heading, advice }, status)
}
