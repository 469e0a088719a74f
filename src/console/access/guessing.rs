//! Checking passwords and recovery codes, under the limits on guessing.

use std::{net::IpAddr, time::Duration};

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header},
};

use super::{Password, Staff, constant_time_eq, own_account, sign};
use crate::{
    console::{Problem, Viewer, frame::cookies},
    domain::{Account, StaffName},
    http::client_address,
    shop::Shop,
    store::Tally,
};

/// How long a wrong guess counts against the limits below.
const WINDOW: Duration = Duration::from_secs(15 * 60);
/// Wrong guesses for one name, from one address or one known browser.
const MAX_PER_GUESSER: u32 = 10;
/// Wrong guesses for one name, from anywhere.
const MAX_PER_NAME: u32 = 20;
/// Wrong guesses from one address, for all names together. It is higher, since a shop's staff share the address of its Wi-Fi.
const MAX_PER_ADDRESS: u32 = 50;

/// What is being guessed. Each has its own tallies, so someone who has tried every password that she
/// could think of can still use her recovery code.
#[derive(Clone, Copy, PartialEq)]
pub enum Secret {
    Password,
    RecoveryCode,
}

#[derive(Clone, Copy)]
pub enum Refusal {
    Wrong,
    Blocked { wait: Duration },
}

impl Refusal {
    /// The refusal in the viewer's language. `wrong` is the form's own text for a wrong guess.
    pub fn words(self, page: &Viewer, wrong: &str) -> String {
        let Self::Blocked { wait } = self else { return wrong.to_owned() };
        let minutes = wait.as_secs() / 60 + 1;
        page.t(
            format!("Sai quá nhiều lần. Hãy thử lại sau {minutes} phút."),
            format!("Too many wrong attempts. Try again in {minutes} min."),
        )
    }

    /// Sets a response's status to 403, or to 429 with `Retry-After`.
    pub fn set_status_of(self, mut response: HttpResponse) -> HttpResponse {
        *response.status_mut() = match self {
            Self::Wrong => StatusCode::FORBIDDEN,
            Self::Blocked { wait } => {
                response.headers_mut().insert(header::RETRY_AFTER, wait.as_secs().into());
                StatusCode::TOO_MANY_REQUESTS
            }
        };
        response
    }
}

/// The account that has this name and password.
pub async fn check_password(
    shop: &Shop,
    request: &HttpRequest,
    name: &str,
    typed: &str,
) -> Result<Result<Account, Refusal>, Problem> {
    let is_right = async |account: &Account| Password::new(typed).matches(account).await;
    check_guess(shop, request, name, Secret::Password, is_right).await
}

/// The account of this name, if `is_right` accepts it.
pub async fn check_guess(
    shop: &Shop,
    request: &HttpRequest,
    name: &str,
    secret: Secret,
    is_right: impl AsyncFnOnce(&Account) -> bool,
) -> Result<Result<Account, Refusal>, Problem> {
    let accounts = shop.store.accounts().await?;
    let Some(anyone) = accounts.first() else { return Ok(Err(Refusal::Wrong)) };
    let name = name.parse().as_ref().map(StaffName::key).unwrap_or_default();
    let account = accounts.iter().find(|account| account.name.key() == name);
    let mut tallies = tallies(shop, request, &name, account, &accounts);
    if secret == Secret::RecoveryCode {
        tallies.iter_mut().for_each(|tally| tally.of.insert_str(0, "recovery "));
    }
    // An unknown name is checked against some account too, so that it takes as long as a known one.
    let check = async {
        let is_right = is_right(account.unwrap_or(anyone)).await;
        account.filter(|_| is_right).cloned()
    };
    within_limits(shop, &tallies, check).await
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
    let account = own_account(shop, staff).await?;
    let of = format!("signed in {}", password_stamp(&account));
    let check = async { Password::new(typed).matches(&account).await.then_some(()) };
    let checked = within_limits(shop, &[Tally { of, most: MAX_PER_GUESSER }], check).await?;
    Ok(checked.map_err(|refusal| refusal.words(staff, staff.t("Sai mật khẩu.", "Wrong password."))))
}

/// Runs `check` unless a tally is full. The attempt is counted first, so that parallel guesses cannot pass
/// the limit, and is refunded if `check` gives `Some`.
async fn within_limits<T>(
    shop: &Shop,
    tallies: &[Tally],
    check: impl Future<Output = Option<T>>,
) -> Result<Result<T, Refusal>, Problem> {
    if let Some(wait) = shop.store.count_attempt(tallies, WINDOW).await? {
        return Ok(Err(Refusal::Blocked { wait }));
    }
    let Some(found) = check.await else { return Ok(Err(Refusal::Wrong)) };
    shop.store.refund_attempt(tallies).await?;
    Ok(Ok(found))
}

/// The rate-limit counters that a guess counts against.
///
/// A browser that has signed in to the account before has a tally of its own, so no stranger can lock it
/// out. Each tally is named after the passwords that it guards, so a new password starts it from zero.
fn tallies(
    shop: &Shop,
    request: &HttpRequest,
    name: &str,
    account: Option<&Account>,
    accounts: &[Account],
) -> Vec<Tally> {
    if let (Some(account), Some(cookie)) = (account, cookies::DEVICE.read(request))
        && let Some((device, _)) = cookie.split_once('.')
        && constant_time_eq(&cookie, &device_cookie(account, device))
    {
        return vec![Tally { of: format!("device {device}"), most: MAX_PER_GUESSER }];
    }
    let address = match client_address(request, &shop.settings.trusted_proxies) {
        IpAddr::V4(address) => address.to_string(),
        // One subscriber has a whole /64.
        IpAddr::V6(address) => format!("{:x?}", &address.segments()[..4]),
    };

    let password = account.map(password_stamp).unwrap_or_default();
    let all_passwords: String = accounts.iter().map(password_stamp).collect();
    vec![
        Tally { of: format!("guesser {address} {name} {password}"), most: MAX_PER_GUESSER },
        Tally { of: format!("name {name} {password}"), most: MAX_PER_NAME },
        Tally { of: format!("address {address} {all_passwords}"), most: MAX_PER_ADDRESS },
    ]
}

/// Stands for the account's password in a tally's name, without giving its hash away.
fn password_stamp(account: &Account) -> String {
    sign(&account.password_hash, "tally")
}

/// The cookie that proves that a browser has signed in to this account. A new password makes it invalid.
pub fn device_cookie(account: &Account, device: &str) -> String {
    format!("{device}.{}", sign(&account.password_hash, &format!("device {device}")))
}
