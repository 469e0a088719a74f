//! Setting a new password with a recovery code.

use actix_web::{HttpRequest, web::Form};
use askama::Template;
use serde::Deserialize;

use super::{
    Password, RecoveryCode,
    guessing::{Refusal, Secret, check_guess},
    require_same_origin, start_session,
};
use crate::{
    console::{HOME, PageResult, Viewer, render},
    crypto::random_token,
    domain::{
        Account,
        audit::{Event, StaffAction},
    },
    store::{AccountChange, AccountOutcome, Authority},
    web::CurrentShop,
};

#[derive(Template)]
#[template(path = "console/access/recover.html")]
struct RecoverPage<'a> {
    page: &'a Viewer,
    form: &'a RecoverForm,
    refusal: Option<String>,
}

#[derive(Default, Deserialize)]
pub struct RecoverForm {
    name: String,
    code: String,
    password: String,
    again: String,
    /// See [`RecoveryCode::from_form`].
    seed: String,
}

pub async fn recover_page(shop: CurrentShop, request: HttpRequest) -> PageResult {
    let form = &RecoverForm { seed: random_token(), ..RecoverForm::default() };
    render(&RecoverPage { page: &Viewer::of(&shop, &request), form, refusal: None })
}

pub async fn recover(
    shop: CurrentShop,
    request: HttpRequest,
    form: Form<RecoverForm>,
) -> PageResult {
    require_same_origin(&request)?;
    let (page, form) = (&Viewer::of(&shop, &request), &*form);
    let refuse = |words| render(&RecoverPage { page, form, refusal: Some(words) });
    let refuse_guess = |refusal: Refusal| -> PageResult {
        let wrong = page.t("Sai tên hoặc mã khôi phục.", "Wrong name or recovery code.");
        Ok(refusal.set_status_of(refuse(refusal.words(page, wrong))?))
    };

    let code = RecoveryCode::typed(&form.code);
    let is_right = async |account: &Account| code.is_of(account) || form.has_set(account).await;
    let mut account =
        match check_guess(&shop, &request, &form.name, Secret::RecoveryCode, is_right).await? {
            Ok(account) => account,
            Err(refusal) => return refuse_guess(refusal),
        };
    if code.is_of(&account) {
        let password_hash = match Password::choose(&form.password, &form.again, page).await {
            Ok(hash) => hash,
            Err(words) => return refuse(words),
        };
        let after = RecoveryCode::renew(&form.seed, Account { password_hash, ..account.clone() });
        let change = AccountChange::Update { before: &account, after: &after };
        let event = Event::by_staff(account.name.as_str(), StaffAction::UseRecoveryCode, None);
        account = match shop.store.change_account(change, Authority::Holder, &event).await? {
            AccountOutcome::Done => after,
            // The other half of a double tap may have come first.
            _ => match shop.store.account(&account.name).await? {
                Some(latest) if form.has_set(&latest).await => latest,
                _ => return refuse_guess(Refusal::Wrong),
            },
        };
    }
    let shown = RecoveryCode::from_form(&form.seed, &account).show(page, &account, HOME)?;
    start_session(&shop, &request, &account, shown).await
}

impl RecoverForm {
    /// Whether this very form gave the account its password and code, and is now sent again.
    async fn has_set(&self, account: &Account) -> bool {
        RecoveryCode::from_form(&self.seed, account).is_of(account)
            && Password::new(&self.password).matches(account).await
    }
}
