//! Signing in and out.

use std::{net::IpAddr, time::Duration};

use actix_web::{
    HttpRequest,
    http::{StatusCode, header},
    web::{Form, Query},
};
use askama::Template;
use serde::Deserialize;

use super::{Password, Staff, identify, is_same, sign};
use crate::{
    console::{
        PageResult, Problem, Viewer,
        frame::{cookies, within_console},
        redirect, render,
    },
    crypto::random_token,
    domain::{Account, StaffName},
    http::client_address,
    shop::Shop,
    store::Tally,
    web::CurrentShop,
};

/// How long wrong passwords count, and how many there may be.
const WINDOW: Duration = Duration::from_secs(15 * 60);
/// For one name, from one address or one known browser.
const MAX_PER_GUESSER: u32 = 10;
/// For one name, from anywhere.
const MAX_PER_NAME: u32 = 20;
/// For all names together. It is higher, since a shop's staff share the address of its Wi-Fi.
const MAX_PER_ADDRESS: u32 = 50;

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
    // With no session there is no token to check, but a browser says where a form came from.
    if request.headers().get("sec-fetch-site").is_some_and(|site| site != "same-origin") {
        return Err(Problem::StaleForm);
    }
    let (store, page) = (&shop.store, &Viewer::of(&shop, &request));
    let next = within_console(&form.next);
    let accounts = store.accounts().await?;
    let Some(anyone) = accounts.first() else { return Ok(redirect("/console/sign-in")) };
    let refuse = |status, words| -> PageResult {
        let refusal = Some(words);
        let mut response =
            render(&SignInPage { page, closed: false, next, name: &form.name, refusal })?;
        *response.status_mut() = status;
        Ok(response)
    };

    let name = form.name.parse().as_ref().map(StaffName::key).unwrap_or_default();
    let account = accounts.iter().find(|account| account.name.key() == name);
    let tallies = tallies(&shop, &request, &name, account, &accounts);
    if let Some(wait) = store.count_attempt(&tallies, WINDOW).await? {
        let mut response = refuse(StatusCode::TOO_MANY_REQUESTS, too_many_attempts(page, wait))?;
        response.headers_mut().insert(header::RETRY_AFTER, wait.as_secs().into());
        return Ok(response);
    }
    // An unknown name is checked against some hash too, so that it takes as long as a known one.
    let hash = account.unwrap_or(anyone).password_hash.clone();
    let is_right = Password::new(&form.password).matches(hash).await;
    let Some(account) = account.filter(|_| is_right) else {
        let words = page.t("Sai tên hoặc mật khẩu.", "Wrong name or password.");
        return refuse(StatusCode::FORBIDDEN, words.to_owned());
    };

    let token = random_token();
    store.refund_attempt(&tallies).await?;
    store.open_session(&token, account, cookies::SESSION.lasts).await?;
    let mut response = redirect(next);
    cookies::SESSION.set(&mut response, &token);
    cookies::DEVICE.set(&mut response, &device_mark(account, &random_token()));
    Ok(response)
}

pub async fn sign_out(shop: CurrentShop, request: HttpRequest, staff: Staff) -> PageResult {
    let token = cookies::SESSION.read(&request).unwrap_or_default();
    shop.store.close_session(&token, &staff.name).await?;
    let mut response = redirect("/console/sign-in");
    cookies::SESSION.clear(&mut response);
    Ok(response)
}

/// Checks the signed-in person's password, before something that a borrowed phone must not do.
/// The inner error says why not, in her language.
///
/// Wrong ones are limited as for a known browser: in a tally that no stranger can fill.
pub async fn confirm_password(
    shop: &Shop,
    staff: &Staff,
    typed: &str,
) -> Result<Result<(), String>, Problem> {
    let name: StaffName = staff.name.parse().map_err(|_| Problem::StaleForm)?;
    let account = shop.store.account(&name).await?.ok_or(Problem::StaleForm)?;
    let of = format!("signed in {}", sign(&account.password_hash, "tally"));
    let tallies = [Tally { of, most: MAX_PER_GUESSER }];
    if let Some(wait) = shop.store.count_attempt(&tallies, WINDOW).await? {
        return Ok(Err(too_many_attempts(staff, wait)));
    }
    if !Password::new(typed).matches(account.password_hash).await {
        return Ok(Err(staff.t("Sai mật khẩu.", "Wrong password.").to_owned()));
    }
    shop.store.refund_attempt(&tallies).await?;
    Ok(Ok(()))
}

fn too_many_attempts(page: &Viewer, wait: Duration) -> String {
    let minutes = wait.as_secs() / 60 + 1;
    page.t(
        format!("Sai quá nhiều lần. Hãy thử lại sau {minutes} phút."),
        format!("Too many wrong attempts. Try again in {minutes} min."),
    )
}

/// A browser that has signed in to the account before has a tally of its own, so no stranger can lock it
/// out. Each tally is named after the passwords that it guards, so a new password starts it from zero.
fn tallies(
    shop: &Shop,
    request: &HttpRequest,
    name: &str,
    account: Option<&Account>,
    accounts: &[Account],
) -> Vec<Tally> {
    if let (Some(account), Some(mark)) = (account, cookies::DEVICE.read(request))
        && let Some((device, _)) = mark.split_once('.')
        && is_same(&mark, &device_mark(account, device))
    {
        return vec![Tally { of: format!("device {device}"), most: MAX_PER_GUESSER }];
    }
    let place = match client_address(request, &shop.settings.trusted_proxies) {
        IpAddr::V4(address) => address.to_string(),
        // One subscriber has a whole /64.
        IpAddr::V6(address) => format!("{:x?}", &address.segments()[..4]),
    };
    let stamp = |account: &Account| sign(&account.password_hash, "tally");
    let password = account.map(stamp).unwrap_or_default();
    let all_passwords: String = accounts.iter().map(stamp).collect();
    vec![
        Tally { of: format!("guesser {place} {name} {password}"), most: MAX_PER_GUESSER },
        Tally { of: format!("name {name} {password}"), most: MAX_PER_NAME },
        Tally { of: format!("address {place} {all_passwords}"), most: MAX_PER_ADDRESS },
    ]
}

fn device_mark(account: &Account, device: &str) -> String {
    format!("{device}.{}", sign(&account.password_hash, &format!("device {device}")))
}
