//! My account: one's own password, and an owner's recovery code.

use actix_web::{
    HttpRequest,
    web::{self, Form, ServiceConfig},
};
use askama::Template;
use serde::Deserialize;

use super::{
    Flash, Frame, PageResult, Password, Staff,
    access::{RecoveryCode, confirm_password, own_account, start_session},
    notifications::this_device,
    paths::ACCOUNT,
    render,
};
use crate::{
    crypto::random_token,
    domain::{
        Account,
        audit::{Event, StaffAction},
    },
    store::{AccountChange, AccountOutcome, Authority},
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/account", web::get().to(show))
        .route("/account/password", web::post().to(change_password))
        .route("/account/recovery-code", web::post().to(make_recovery_code));
}

#[derive(Template)]
#[template(path = "console/account/page.html")]
struct AccountPage {
    page: Frame,
    account: Account,
    seed: String,
}

#[derive(Deserialize)]
struct PasswordForm {
    current: String,
    password: String,
    again: String,
}

#[derive(Deserialize)]
struct CodeForm {
    current: String,
    seen: String,
    /// See [`RecoveryCode::from_form`].
    seed: String,
}

async fn show(shop: CurrentShop, page: Frame) -> PageResult {
    let account = own_account(&shop, &page).await?;
    render(&AccountPage { page, account, seed: random_token() })
}

async fn change_password(
    shop: CurrentShop,
    request: HttpRequest,
    staff: Staff,
    form: Form<PasswordForm>,
) -> PageResult {
    let before = own_account(&shop, &staff).await?;
    if let Err(words) = confirm_password(&shop, &staff, &form.current).await? {
        return refuse(words);
    }
    let after = match Password::choose(&form.password, &form.again, &staff).await {
        Ok(password_hash) => Account { password_hash, ..before.clone() },
        Err(words) => return refuse(words),
    };
    let device = this_device(&shop, &staff, &request).await?;
    let change = AccountChange::Update { before: &before, after: &after };
    let event = Event::by_staff(&staff.name, StaffAction::ChangePassword, None);
    if shop.store.change_account(change, Authority::Holder, &event).await? != AccountOutcome::Done {
        return refuse_as_stale(&staff);
    }
    // A new password ends the account's notifications, but this device stays signed in.
    if let Some(device) = device {
        shop.store.add_device(&after, device).await?;
    }
    let done = staff.t(
        "Đã đổi mật khẩu và đăng xuất các thiết bị khác",
        "Password changed. Your other devices are signed out",
    );
    start_session(&shop, &request, &after, Flash::done(done).then(ACCOUNT)).await
}

async fn make_recovery_code(shop: CurrentShop, staff: Staff, form: Form<CodeForm>) -> PageResult {
    staff.require_owner()?;
    let before = own_account(&shop, &staff).await?;
    if let Err(words) = confirm_password(&shop, &staff, &form.current).await? {
        return refuse(words);
    }
    if before.version() == form.seen {
        let after = RecoveryCode::renew(&form.seed, before.clone());
        let change = AccountChange::Update { before: &before, after: &after };
        let event = Event::by_staff(&staff.name, StaffAction::MakeRecoveryCode, None);
        // What is stored afterwards decides, since the other half of a double tap makes the same code.
        let _ = shop.store.change_account(change, Authority::Holder, &event).await?;
    }
    let account = own_account(&shop, &staff).await?;
    let code = RecoveryCode::from_form(&form.seed, &account);
    if code.is_of(&account) {
        code.show(&staff, &account, ACCOUNT)
    } else {
        refuse_as_stale(&staff)
    }
}

fn refuse(words: impl Into<String>) -> PageResult {
    Ok(Flash::refused(words).then(ACCOUNT))
}

fn refuse_as_stale(staff: &Staff) -> PageResult {
    refuse(staff.t(
        "Tài khoản của bạn vừa thay đổi ở nơi khác. Hãy xem lại rồi thử lại.",
        "Your account has just changed elsewhere. Look again, then try again.",
    ))
}
