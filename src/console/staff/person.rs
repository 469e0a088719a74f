//! One person's page: their role, a link that resets their password, and removing them.

use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use super::{acting_owner, links, refuse};
use crate::{
    console::{
        Flash, Frame, PageResult, Problem, Staff, access::confirm_password, paths, redirect, render,
    },
    domain::{
        Account, Grant, Role, StaffName,
        audit::{Event, StaffAction},
    },
    shop::Shop,
    store::{AccountChange, AccountOutcome, Authority},
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/staff/person.html")]
struct PersonPage {
    page: Frame,
    person: Account,
    is_me: bool,
    is_last_owner: bool,
}

#[derive(Deserialize)]
pub struct PersonQuery {
    name: StaffName,
}

/// The fields that all of the page's forms share.
#[derive(Deserialize)]
pub struct PersonForm {
    name: StaffName,
    /// The [version](Account::version) that the page showed.
    seen: String,
    /// The acting owner's password, where the form asks for it.
    #[serde(default)]
    current: String,
}

pub async fn show(shop: CurrentShop, page: Frame, query: Query<PersonQuery>) -> PageResult {
    page.require_owner()?;
    let accounts = shop.store.accounts().await?;
    let person = accounts.iter().find(|account| account.name.key() == query.name.key());
    let person = person.cloned().ok_or(Problem::NotFound)?;
    let owners = accounts.iter().filter(|account| account.is_owner()).count();
    let (is_me, is_last_owner) =
        (person.name.as_str() == page.name, person.is_owner() && owners == 1);
    render(&PersonPage { page, person, is_me, is_last_owner })
}

/// Gives the person the other role than the page showed.
pub async fn change_role(shop: CurrentShop, staff: Staff, form: Form<PersonForm>) -> PageResult {
    let me = acting_owner(&shop, &staff).await?;
    let Some(before) = as_seen(&shop, &form).await? else {
        return refuse(&staff, AccountOutcome::Stale);
    };
    let role = if before.is_owner() { Role::Staff } else { Role::Owner };
    if role == Role::Owner
        && let Err(words) = confirm_password(&shop, &staff, &form.current).await?
    {
        return Ok(Flash::refused(words).then(&paths::person(&before)));
    }
    let after = Account { role, recovery: None, ..before.clone() };
    let change = AccountChange::Update { before: &before, after: &after };
    let event = Event::by_staff(&staff.name, StaffAction::ChangeRole, Some(after.label()));
    let outcome = shop.store.change_account(change, Authority::Owner(&me), &event).await?;
    if outcome != AccountOutcome::Done {
        return refuse(&staff, outcome);
    }
    let next = if is_same_person(&me, &after) { paths::ACCOUNT } else { paths::STAFF };
    Ok(Flash::done(format!("{}: {}", after.name, staff.role(role))).then(next))
}

pub async fn reset_password(shop: CurrentShop, staff: Staff, form: Form<PersonForm>) -> PageResult {
    let me = acting_owner(&shop, &staff).await?;
    let Some(person) = as_seen(&shop, &form).await? else {
        return refuse(&staff, AccountOutcome::Stale);
    };
    if person.is_owner()
        && let Err(words) = confirm_password(&shop, &staff, &form.current).await?
    {
        return Ok(Flash::refused(words).then(&paths::person(&person)));
    }
    let grant = Grant::PasswordReset { name: person.name.clone() };
    links::make(&shop, &staff, me, grant, Some(&person)).await
}

pub async fn remove(shop: CurrentShop, staff: Staff, form: Form<PersonForm>) -> PageResult {
    let me = acting_owner(&shop, &staff).await?;
    let Some(person) = as_seen(&shop, &form).await? else {
        return refuse(&staff, AccountOutcome::Stale);
    };
    let (change, name) = (AccountChange::Remove(&person), &person.name);
    let event = Event::by_staff(&staff.name, StaffAction::RemoveAccount, Some(name.to_string()));
    let outcome = shop.store.change_account(change, Authority::Owner(&me), &event).await?;
    if outcome != AccountOutcome::Done {
        return refuse(&staff, outcome);
    }
    if is_same_person(&me, &person) {
        return Ok(redirect(paths::SIGN_IN));
    }
    let done = staff.t(format!("Đã xóa tài khoản {name}"), format!("Removed {name}"));
    Ok(Flash::done(done).then(paths::STAFF))
}

/// The form's account, unless it has changed or gone since the page was drawn.
async fn as_seen(shop: &Shop, form: &PersonForm) -> Result<Option<Account>, Problem> {
    Ok(shop.store.account(&form.name).await?.filter(|account| account.version() == form.seen))
}

fn is_same_person(one: &Account, other: &Account) -> bool {
    one.name.key() == other.name.key()
}
