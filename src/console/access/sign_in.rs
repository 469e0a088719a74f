//! Signing in and out.

use actix_web::{
    HttpRequest, HttpResponse,
    web::{Form, Query},
};
use askama::Template;
use serde::Deserialize;

use super::{
    Staff,
    guessing::{check_password, device_cookie},
    identify, require_same_origin,
};
use crate::{
    console::{
        PageResult, Viewer,
        frame::{cookies, within_console},
        notifications, paths, redirect, render,
    },
    crypto::random_token,
    domain::Account,
    shop::Shop,
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/access/sign_in.html")]
struct SignInPage<'a> {
    page: &'a Viewer,
    /// There is no account at all.
    closed: bool,
    next: &'a str,
    name: &'a str,
    refusal: Option<String>,
}

#[derive(Deserialize)]
pub struct Destination {
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
pub struct Attempt {
    name: String,
    password: String,
    #[serde(default)]
    next: String,
}

pub async fn sign_in_page(
    shop: CurrentShop,
    request: HttpRequest,
    destination: Query<Destination>,
) -> PageResult {
    let next = within_console(&destination.next);
    if identify(&shop, &request).await?.is_some() {
        return Ok(redirect(next));
    }
    let (page, closed) = (&Viewer::of(&shop, &request), shop.store.accounts().await?.is_empty());
    render(&SignInPage { page, closed, next, name: "", refusal: None })
}

pub async fn sign_in(shop: CurrentShop, request: HttpRequest, form: Form<Attempt>) -> PageResult {
    require_same_origin(&request)?;
    if shop.store.accounts().await?.is_empty() {
        return Ok(redirect(paths::SIGN_IN));
    }
    let (page, next) = (&Viewer::of(&shop, &request), within_console(&form.next));
    match check_password(&shop, &request, &form.name, &form.password).await? {
        Ok(account) => start_session(&shop, &request, &account, redirect(next)).await,
        Err(refused) => {
            let wrong = page.t("Sai tên hoặc mật khẩu.", "Wrong name or password.");
            let refusal = Some(refused.words(page, wrong));
            let again = SignInPage { page, closed: false, next, name: &form.name, refusal };
            Ok(refused.set_status_of(render(&again)?))
        }
    }
}

/// Signs in the browser that gets `response`.
pub async fn start_session(
    shop: &Shop,
    request: &HttpRequest,
    account: &Account,
    mut response: HttpResponse,
) -> PageResult {
    let token = random_token();
    shop.store.open_session(&token, account, cookies::SESSION.lasts).await?;
    cookies::SESSION.set(&mut response, &token);
    cookies::DEVICE.set(&mut response, &device_cookie(account, &random_token()));
    cookies::PUSH.renew(request, &mut response);
    Ok(response)
}

pub async fn sign_out(shop: CurrentShop, request: HttpRequest, staff: Staff) -> PageResult {
    let token = cookies::SESSION.read(&request).unwrap_or_default();
    notifications::forget_browser(&shop, &request).await?;
    shop.store.close_session(&token, &staff.name).await?;
    let mut response = redirect(paths::SIGN_IN);
    cookies::SESSION.clear(&mut response);
    Ok(response)
}
