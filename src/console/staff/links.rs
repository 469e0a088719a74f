//! Making, showing and withdrawing one-time links.

use actix_web::{
    HttpRequest,
    web::{Form, Path},
};
use askama::Template;
use serde::Deserialize;

use super::{acting_owner, refuse};
use crate::{
    console::{
        Flash, Frame, PageResult, Problem, Staff,
        access::{confirm_password, link_address, sign},
        address::public_url,
        paths, redirect, render,
    },
    domain::{Account, AccountLink, Grant, Role},
    shop::Shop,
    store::AccountOutcome,
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/staff/link.html")]
struct LinkPage {
    page: Frame,
    link: AccountLink,
    /// `None` outside the session that made the link.
    address: Option<String>,
}

#[derive(Deserialize)]
pub struct Invitation {
    role: Role,
    #[serde(default)]
    current: String,
}

pub async fn invite(shop: CurrentShop, staff: Staff, form: Form<Invitation>) -> PageResult {
    let me = acting_owner(&shop, &staff).await?;
    if form.role == Role::Owner
        && let Err(words) = confirm_password(&shop, &staff, &form.current).await?
    {
        return Ok(Flash::refused(words).then(paths::STAFF));
    }
    make(&shop, &staff, me, Grant::Invitation { role: form.role }, None).await
}

/// Stores a link, and goes to the page that shows it. A reset link needs its `account`.
pub async fn make(
    shop: &Shop,
    staff: &Staff,
    me: Account,
    grant: Grant,
    account: Option<&Account>,
) -> PageResult {
    let (link, _) = AccountLink::new(grant, Some(me.name), |id| token(staff, id));
    match shop.store.add_account_link(&link, account).await? {
        AccountOutcome::Done => Ok(redirect(&paths::account_link(&link))),
        refusal => refuse(staff, refusal),
    }
}

pub async fn show(
    shop: CurrentShop,
    request: HttpRequest,
    page: Frame,
    id: Path<String>,
) -> PageResult {
    page.require_owner()?;
    let Some(link) = find(&shop, &id).await? else {
        return refuse(&page, AccountOutcome::LinkGone);
    };
    let base = public_url(&shop, &request);
    let token = token(&page, &link.id);
    let address = link.has_token(&token).then(|| link_address(&base, &token));
    render(&LinkPage { page, link, address })
}

pub async fn withdraw(shop: CurrentShop, staff: Staff, id: Path<String>) -> PageResult {
    let me = acting_owner(&shop, &staff).await?;
    let outcome = match find(&shop, &id).await? {
        Some(link) => shop.store.withdraw_account_link(&link, &me.name).await?,
        None => AccountOutcome::LinkGone,
    };
    if outcome != AccountOutcome::Done {
        return refuse(&staff, outcome);
    }
    Ok(Flash::done(staff.t("Đã thu hồi link", "Link withdrawn")).then(paths::STAFF))
}

async fn find(shop: &Shop, id: &str) -> Result<Option<AccountLink>, Problem> {
    Ok(shop.store.account_links().await?.into_iter().find(|link| link.id == id))
}

/// A link's token comes from the session's secret, so that session can show the link again, as when a
/// phone reloads the page, although no token is stored.
fn token(staff: &Staff, id: &str) -> String {
    sign(&staff.csrf, &format!("link {id}"))
}
