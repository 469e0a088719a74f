//! What a channel implements.

use std::any::Any;

use futures_util::future::BoxFuture;

use super::{Comments, Notice, Rejection, Rules, SendError, Setup};
use crate::{
    config::{Env, SettingError},
    domain::{Language, Part, PartId},
    store::{Store, StoreError},
};

/// A call to a platform.
pub type Call<'a, T = ()> = BoxFuture<'a, Result<T, SendError>>;

/// One line of `shopbot doctor`: what works, or what does not and how to mend it.
pub type Finding = Result<String, SendError>;

/// A message that the platform took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    pub message_id: Option<String>,
}

/// How a channel is made: its rules, and an adapter from its settings.
pub trait Platform: Adapter + Sized {
    const RULES: &'static Rules;
    /// `None` if only the environment sets the channel up.
    const SETUP: Option<&'static dyn Setup> = None;

    type Settings: Clone + Send + Sync;

    /// `None` if the channel is not set up.
    fn settings(env: &Env) -> Result<Option<Self::Settings>, SettingError>;

    fn new(settings: Self::Settings, http: reqwest::Client, store: Store) -> Self;
}

/// The shop's account on one platform. `to` is the platform's id for a customer.
///
/// Only `send` may message a customer. The methods with a default are for platforms that need them.
pub trait Adapter: Any + Send + Sync {
    /// Verifies a webhook's raw body against `proof`, the value of [`Rules::proof_header`], and
    /// reads what concerns this account, oldest first.
    fn receive(&self, proof: Option<&[u8]>, body: &[u8]) -> Result<Vec<Notice>, Rejection>;

    /// Makes one attempt. The caller decides by [`super::Failure`] whether and when to try again.
    /// An alert to staff has no `id`.
    fn send<'a>(&'a self, to: &'a str, id: Option<&'a PartId>, part: &'a Part) -> Call<'a, Sent>;

    /// Gets ready to reply, by showing typing or renewing a token. Fails while the token is dead.
    fn prepare<'a>(&'a self, to: &'a str) -> Call<'a>;

    /// Where its API is. Media may be fetched from there too.
    fn api_base(&self) -> &str;

    /// Fails unless the platform answers and accepts the token.
    fn check(&self) -> Call<'_>;

    /// The checks of `shopbot doctor`.
    fn examine(&self) -> BoxFuture<'_, Vec<Finding>> {
        Box::pin(async {
            vec![self.check().await.map(|()| "the stored token is accepted".to_owned())]
        })
    }

    /// Names the account on the Status page. `None` while the owner has yet to connect it.
    fn account(&self, language: Language) -> BoxFuture<'_, Result<Option<String>, StoreError>> {
        Box::pin(async move { Ok(Some(language.pick("Đã cài đặt", "Set up").to_owned())) })
    }

    /// Answers the GET with which a platform checks the webhook's address. `None` if it makes none.
    fn handshake(&self, _query: &str) -> Option<Result<String, Rejection>> {
        None
    }

    /// Fetches a customer's name, where it does not come with their messages.
    fn name_of<'a>(&'a self, _id: &'a str) -> BoxFuture<'a, Option<String>> {
        Box::pin(async { None })
    }

    /// `None` if the platform has no posts to comment on.
    fn comments(&self) -> Option<Comments<'_>> {
        None
    }

    /// Keeps a token or subscription from lapsing. Called at start and every hour.
    fn upkeep(&self) -> Call<'_> {
        Box::pin(async { Ok(()) })
    }

    /// Waits for work that the process must not exit during, such as a token refresh.
    fn settle(&self) -> BoxFuture<'_, ()> {
        Box::pin(async {})
    }
}
