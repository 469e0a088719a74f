//! The page that a one-time link opens. Opening it changes nothing, since chat apps open links to
//! preview them; sending its form spends the link.

use actix_web::{
    HttpRequest,
    http::StatusCode,
    web::{Form, Query},
};
use askama::Template;
use serde::Deserialize;

use super::{Password, RecoveryCode, guessing::check_password, require_same_origin, start_session};
use crate::{
    console::{
        HOME, PageResult, Problem, Viewer, frame::render_with_status, paths::SETUP, redirect,
        render, with_query,
    },
    crypto::random_token,
    domain::{
        Account, AccountLink, Grant, Role,
        audit::{Event, StaffAction},
    },
    shop::Shop,
    store::{AccountChange, AccountOutcome, Authority},
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/access/join.html")]
struct JoinPage<'a> {
    page: &'a Viewer,
    /// `None` if the link does not work.
    link: Option<&'a AccountLink>,
    form: &'a JoinForm,
    refusal: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct JoinForm {
    token: String,
    name: String,
    password: String,
    again: String,
    /// See [`RecoveryCode::from_form`].
    seed: String,
    /// The link makes the first owner. The form says so, since a second tap finds the link gone.
    is_first: bool,
}

#[derive(Deserialize)]
pub struct LinkQuery {
    #[serde(default)]
    token: String,
}

enum JoinOutcome {
    Done(Account),
    /// The form was refused, for this reason in the viewer's language. The link still works.
    Refused(String),
    LinkGone,
}

/// A link's address under `base`. The token is in the query, which the proxies do not log.
pub fn link_address(base: &str, token: &str) -> String {
    with_query(&format!("{base}/console/join"), &[("token", token)])
}

pub async fn join_page(
    shop: CurrentShop,
    request: HttpRequest,
    query: Query<LinkQuery>,
) -> PageResult {
    let (page, token) = (&Viewer::of(&shop, &request), query.into_inner().token);
    let Some(link) = find_link(&shop, &token).await? else { return dead_link(page) };
    let is_first = matches!(link.grant, Grant::FirstOwner);
    let form = &JoinForm { token, seed: random_token(), is_first, ..JoinForm::default() };
    render(&JoinPage { page, link: Some(&link), form, refusal: None })
}

pub async fn join(shop: CurrentShop, request: HttpRequest, form: Form<JoinForm>) -> PageResult {
    require_same_origin(&request)?;
    let (page, form) = (&Viewer::of(&shop, &request), &*form);
    let link = find_link(&shop, &form.token).await?;
    let outcome = match &link {
        Some(link) => use_link(&shop, page, link, form).await?,
        None => JoinOutcome::LinkGone,
    };
    let account = match outcome {
        JoinOutcome::Done(account) => account,
        JoinOutcome::Refused(words) => {
            return render(&JoinPage { page, link: link.as_ref(), form, refusal: Some(words) });
        }
        // After a double tap the form's name and password are an account's, so it is a sign-in.
        JoinOutcome::LinkGone => {
            match check_password(&shop, &request, &form.name, &form.password).await? {
                Ok(account) => account,
                Err(_) => return dead_link(page),
            }
        }
    };
    let next = if form.is_first { SETUP } else { HOME };
    let code = RecoveryCode::from_form(&form.seed, &account);
    let response =
        if code.is_of(&account) { code.show(page, &account, next)? } else { redirect(next) };
    start_session(&shop, &request, &account, response).await
}

async fn find_link(shop: &Shop, token: &str) -> Result<Option<AccountLink>, Problem> {
    Ok(shop.store.account_links().await?.into_iter().find(|link| link.has_token(token)))
}

async fn use_link(
    shop: &Shop,
    page: &Viewer,
    link: &AccountLink,
    form: &JoinForm,
) -> Result<JoinOutcome, Problem> {
    let before = match link.grant.account() {
        Some(name) => shop.store.account(name).await?,
        None => None,
    };
    let (name, role) = match (&link.grant, &before) {
        (Grant::FirstOwner, _) => (form.name.parse(), Role::Owner),
        (Grant::Invitation { role }, _) => (form.name.parse(), *role),
        (Grant::PasswordReset { .. }, Some(before)) => (Ok(before.name.clone()), before.role),
        (Grant::PasswordReset { .. }, None) => return Ok(JoinOutcome::LinkGone),
    };
    let Ok(name) = name else {
        let words = page.t(
            "Tên cần từ 1 đến 40 ký tự, chỉ gồm chữ, số, dấu cách và . _ - @",
            "A name has 1 to 40 letters, digits, spaces or . _ - @",
        );
        return Ok(JoinOutcome::Refused(words.into()));
    };
    let after = match Password::choose(&form.password, &form.again, page).await {
        Ok(hash) => RecoveryCode::renew(&form.seed, Account::new(name, role, hash)),
        Err(words) => return Ok(JoinOutcome::Refused(words)),
    };
    let (change, event) = match &before {
        Some(before) => (
            AccountChange::Update { before, after: &after },
            Event::by_staff(after.name.as_str(), StaffAction::ResetPassword, None),
        ),
        None => {
            let by = link.made_by.as_ref().unwrap_or(&after.name).as_str();
            let event = Event::by_staff(by, StaffAction::AddAccount, Some(after.label()));
            (AccountChange::Add(&after), event)
        }
    };
    Ok(match shop.store.change_account(change, Authority::Link(link), &event).await? {
        AccountOutcome::Done => JoinOutcome::Done(after),
        AccountOutcome::Stale => {
            let words = page.t(
                "Tên này đã có người dùng. Hãy chọn tên khác.",
                "That name is taken. Choose another.",
            );
            JoinOutcome::Refused(words.into())
        }
        _ => JoinOutcome::LinkGone,
    })
}

fn dead_link(page: &Viewer) -> PageResult {
    let gone = JoinPage { page, link: None, form: &JoinForm::default(), refusal: None };
    render_with_status(&gone, StatusCode::GONE)
}
