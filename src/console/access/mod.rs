//! Who is asking, and whether they may.

mod file_form;
mod password;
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
    file_form::{LARGEST_MIB, SentFile},
    password::Password,
    sign_in::{confirm_password, sign_in, sign_in_page, sign_out},
};
use super::{HOME, Problem, Staff, Viewer, frame::cookies, paths, redirect, with_query};
use crate::{crypto::hmac_hex, shop::Shop, web::CurrentShop};

/// Lets through only signed-in staff, and of their forms only those that came from the console.
pub async fn guard(
    shop: CurrentShop,
    mut request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let staff = match identify(&shop, request.request()).await {
        Ok(Some(staff)) => staff,
        Ok(None) => {
            let sign_in = with_query("/console/sign-in", &[("next", way_back(&request))]);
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

/// A form's address may not be a page, so only a page is returned to.
fn way_back(request: &ServiceRequest) -> &str {
    let page = request.uri().path_and_query().filter(|_| request.method().is_safe());
    page.map_or(HOME, |page| page.as_str())
}

async fn check_form(request: &mut ServiceRequest, staff: &Staff) -> actix_web::Result<()> {
    #[derive(Deserialize)]
    struct Form {
        csrf: String,
    }
    let csrf = if paths::takes_a_file(request.path()) {
        let (csrf, file) = file_form::read(request, staff).await?;
        request.extensions_mut().insert(file);
        csrf
    } else {
        let body = request.extract::<Bytes>().await?;
        let form = serde_urlencoded::from_bytes::<Form>(&body).map_err(|_| Problem::StaleForm)?;
        request.set_payload(body.into());
        form.csrf
    };
    Ok(is_same(&csrf, &staff.csrf).then_some(()).ok_or(Problem::StaleForm)?)
}

fn sign(key: &str, text: &str) -> String {
    hmac_hex(&key.into(), text)
}

fn is_same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}
