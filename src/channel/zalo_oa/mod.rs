//! A Zalo Official Account (OA), through Zalo's OpenAPI.

mod connect;
mod oauth;
mod receive;
mod send;
mod settings;
mod token;

use futures_util::future::BoxFuture;
use jiff::SignedDuration;

use self::token::TokenKeeper;
use super::{Adapter, Call, Echo, Platform, Rejection, Rules, Sent};
use crate::{
    config::{Env, SettingError},
    domain::{Language, Part, PartId},
    store::{Store, StoreError},
};

pub use self::{
    connect::{Callback, ConnectError, Connector},
    receive::receive,
    settings::{ZaloOaSettings, verification_code},
};
pub use super::Notice;

/// An anonymous visitor is reached by two ids. This stands between them in the customer's id.
const ANONYMOUS_SEPARATOR: char = '.';

pub struct ZaloOa {
    settings: ZaloOaSettings,
    http: reqwest::Client,
    tokens: TokenKeeper,
    pub connector: Connector,
}

impl Platform for ZaloOa {
    const RULES: &'static Rules = &Rules {
        name: "Zalo OA",
        site: "Zalo",
        proof_header: "x-zevent-signature",
        connected_through: None,
        // Zalo saves a webhook's address only if its probe, which is unsigned, gets a 200.
        acknowledges_rejected: true,
        max_text_bytes: 1999,
        max_picture_bytes: Some(1_000_000),
        reply_window: Some(SignedDuration::from_hours(48)),
        staff_reply_window: None,
        takes_templates: false,
        echo: Echo::ByMessageId,
        media_domains: super::ZALO_MEDIA_DOMAINS,
        fault_title: ("Không gửi được tin qua Zalo OA", "Zalo OA takes no replies"),
        fault_advice: (
            "Zalo từ chối tin của OA hoặc không phản hồi. Nếu kéo dài, hãy kiểm tra gói dịch vụ và hạn mức của OA, rồi nhờ chủ cửa hàng kết nối lại.",
            "Zalo refuses the OA's replies or does not answer. If it lasts, check the OA's plan and quota, and have the owner connect it again.",
        ),
    };

    type Settings = ZaloOaSettings;

    fn settings(env: &Env) -> Result<Option<ZaloOaSettings>, SettingError> {
        ZaloOaSettings::from_env(env)
    }

    fn new(settings: ZaloOaSettings, http: reqwest::Client, store: Store) -> Self {
        let tokens = TokenKeeper::new(settings.clone(), http.clone(), store.clone());
        let connector = Connector { settings: settings.clone(), store, tokens: tokens.clone() };
        Self { settings, http, tokens, connector }
    }
}

impl Adapter for ZaloOa {
    fn receive(&self, proof: Option<&[u8]>, body: &[u8]) -> Result<Vec<Notice>, Rejection> {
        receive(&self.settings, proof, body).map(Vec::from_iter)
    }

    fn send<'a>(&'a self, to: &'a str, _: Option<&'a PartId>, part: &'a Part) -> Call<'a, Sent> {
        Box::pin(self.send_part(to, part))
    }

    fn prepare<'a>(&'a self, _: &'a str) -> Call<'a> {
        Box::pin(self.ensure_token())
    }

    fn api_base(&self) -> &str {
        &self.settings.api_base
    }

    fn check(&self) -> Call<'_> {
        Box::pin(self.check_token())
    }

    fn account(&self, _: Language) -> BoxFuture<'_, Result<Option<String>, StoreError>> {
        Box::pin(async {
            let tokens = self.connector.store.zalo_tokens().await?;
            Ok(tokens.map(|_| format!("OA {}", self.settings.oa_id)))
        })
    }

    fn name_of<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Option<String>> {
        Box::pin(self.fetch_name(id))
    }

    fn upkeep(&self) -> Call<'_> {
        Box::pin(self.renew_token_early())
    }

    /// Exiting during a refresh would lose the new token pair.
    fn settle(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.tokens.settle())
    }
}
