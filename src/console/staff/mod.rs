//! Staff: the owner's list of accounts and of the links that still work.
//!
//! Whatever lets someone in as an owner asks for the acting owner's password. Otherwise whoever
//! borrowed her phone could make himself one.

mod links;
mod person;

use std::borrow::Borrow;

use actix_web::web::{self, ServiceConfig};
use askama::Template;

use super::{Flash, Frame, PageResult, Problem, Staff, Viewer, access::own_account, paths, render};
use crate::{
    domain::{Account, AccountLink, Grant, Role},
    shop::Shop,
    store::AccountOutcome,
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/staff", web::get().to(list))
        .route("/staff/invite", web::post().to(links::invite))
        .route("/staff/links/{id}", web::get().to(links::show))
        .route("/staff/links/{id}/withdraw", web::post().to(links::withdraw))
        .route("/staff/person", web::get().to(person::show))
        .route("/staff/person/remove", web::post().to(person::remove))
        .route("/staff/person/reset", web::post().to(person::reset_password))
        .route("/staff/person/role", web::post().to(person::change_role));
}

#[derive(Template)]
#[template(path = "console/staff/list.html")]
struct ListPage {
    page: Frame,
    me: Account,
    accounts: Vec<Account>,
    links: Vec<AccountLink>,
}

async fn list(shop: CurrentShop, page: Frame) -> PageResult {
    let me = acting_owner(&shop, &page).await?;
    let (mut accounts, links) =
        tokio::try_join!(shop.store.accounts(), shop.store.account_links())?;
    accounts.sort_by_key(|account| !account.is_owner());
    render(&ListPage { page, me, accounts, links })
}

async fn acting_owner(shop: &Shop, staff: &Staff) -> Result<Account, Problem> {
    staff.require_owner()?;
    own_account(shop, staff).await
}

/// Goes back to the list, which says why the store refused.
fn refuse(staff: &Staff, outcome: AccountOutcome) -> PageResult {
    let words = match outcome {
        AccountOutcome::NotOwner => return Err(Problem::OwnerOnly),
        AccountOutcome::LastOwner => staff.t(
            "Cửa hàng cần ít nhất một chủ shop. Hãy cho người khác làm chủ shop trước.",
            "The shop needs an owner. Make someone else an owner first.",
        ),
        AccountOutcome::LinkGone => staff.t(
            "Link đó đã được dùng, hết hạn hoặc bị thu hồi.",
            "That link was already used or withdrawn, or has expired.",
        ),
        AccountOutcome::Stale | AccountOutcome::Done => staff.t(
            "Tài khoản đó vừa thay đổi. Hãy xem lại rồi thử lại.",
            "That account has just changed. Look again, then try again.",
        ),
    };
    Ok(Flash::refused(words).then(paths::STAFF))
}

impl Viewer {
    fn role_rights(&self, role: impl Borrow<Role>) -> &'static str {
        match role.borrow() {
            Role::Owner => self.t(
                "Toàn quyền, kể cả cài đặt và xóa tài khoản của người khác.",
                "Can do everything, including settings and removing other people.",
            ),
            Role::Staff => self.t(
                "Trả lời khách, xử lý đơn và thanh toán.",
                "Answers customers, and handles orders and payments.",
            ),
        }
    }

    fn link_title(&self, link: &AccountLink) -> String {
        match &link.grant {
            Grant::FirstOwner => self.role(Role::Owner).to_owned(),
            Grant::Invitation { role } => {
                format!(
                    "{} {} · {}",
                    self.t("Lời mời", "Invitation"),
                    link.short_id(),
                    self.role(*role)
                )
            }
            Grant::PasswordReset { name } => {
                self.t(format!("Mật khẩu mới cho {name}"), format!("New password for {name}"))
            }
        }
    }
}
