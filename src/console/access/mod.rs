//! Authentication: sessions, CSRF checks, signing in, invitations and password recovery.

mod file_form;
mod guessing;
mod join;
mod password;
mod recover;
mod recovery_code;
mod sign_in;

use actix_web::{
    HttpMessage, HttpRequest,
    body::BoxBody,
    dev::{ServiceRequest, ServiceResponse},
    middleware::Next,
    web::Bytes,
};
use serde::Deserialize;
use subtle::ConstantTimeEq;

pub use self::{
    file_form::{MAX_FORM_MIB, SentFile},
    guessing::confirm_password,
    join::{join, join_page, link_address},
    password::Password,
    recover::{recover, recover_page},
    recovery_code::RecoveryCode,
    sign_in::{sign_in, sign_in_page, sign_out, start_session},
};
use super::{HOME, Problem, Staff, Viewer, frame::cookies, paths, redirect, with_query};
use crate::{crypto::hmac_hex, domain::Account, shop::Shop, web::CurrentShop};

/// Lets through only signed-in staff, and of their forms only those that came from the console.
pub async fn guard(
    shop: CurrentShop,
    mut request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let staff = match identify(&shop, request.request()).await {
        Ok(Some(staff)) => staff,
        Ok(None) => {
            let sign_in = with_query(paths::SIGN_IN, &[("next", return_address(&request))]);
            return Ok(request.into_response(redirect(&sign_in)));
        }
        Err(problem) => return Ok(request.error_response(problem)),
    };
    if !request.method().is_safe()
        && let Err(error) = check_form(&mut request, &staff).await
    {
        return Ok(request.error_response(error));
    }
    request.extensions_mut().insert(staff);
    next.call(request).await
}

/// The account of whoever is signed in.
pub async fn own_account(shop: &Shop, staff: &Staff) -> Result<Account, Problem> {
    let name = staff.name.parse().map_err(|_| Problem::StaleForm)?;
    shop.store.account(&name).await?.ok_or(Problem::StaleForm)
}

async fn identify(shop: &Shop, request: &HttpRequest) -> Result<Option<Staff>, Problem> {
    let Some(token) = cookies::SESSION.read(request) else { return Ok(None) };
    // Another process may have saved the form that led here.
    let (account, _) = tokio::try_join!(shop.store.signed_in(&token), shop.refresh_profile())?;
    Ok(account.map(|account| Staff {
        name: account.name.to_string(),
        role: account.role,
        csrf: sign(&token, "csrf"),
        viewer: Viewer::of(shop, request),
    }))
}

/// Where to go after signing in: the requested page, or the first page after a POST, whose address may
/// have no page.
fn return_address(request: &ServiceRequest) -> &str {
    let page = request.uri().path_and_query().filter(|_| request.method().is_safe());
    page.map_or(HOME, |page| page.as_str())
}

/// Checks a form's CSRF token, and moves any file into the request's extensions as a [`SentFile`].
async fn check_form(request: &mut ServiceRequest, staff: &Staff) -> actix_web::Result<()> {
    #[derive(Deserialize)]
    struct Form {
        csrf: String,
    }
    let file = match paths::file_limit(request) {
        Some(limit) => file_form::take_file(request, staff, limit).await?,
        None => SentFile::default(),
    };
    request.extensions_mut().insert(file);
    let body = request.extract::<Bytes>().await?;
    let form = serde_urlencoded::from_bytes::<Form>(&body).map_err(|_| Problem::StaleForm)?;
    request.set_payload(body.into());
    Ok(constant_time_eq(&form.csrf, &staff.csrf).then_some(()).ok_or(Problem::StaleForm)?)
}

/// Refuses a form that the browser says came from another site. It protects the forms that have no
/// session, and so no CSRF token.
fn require_same_origin(request: &HttpRequest) -> Result<(), Problem> {
    let site = request.headers().get("sec-fetch-site");
    site.is_none_or(|site| site == "same-origin").then_some(()).ok_or(Problem::StaleForm)
}

pub fn sign(key: &str, text: &str) -> String {
    hmac_hex(&key.into(), text)
}

fn constant_time_eq(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}
