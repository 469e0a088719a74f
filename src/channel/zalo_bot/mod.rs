//! Zalo's Bot Platform, which shares no token or format with an Official Account.

mod receive;
mod send;
mod settings;
mod setup;

use futures_util::future::BoxFuture;

pub use self::{receive::receive, settings::ZaloBotSettings};
use super::{
    Adapter, Call, Echo, Finding, LARGE_BODY_BYTES, Notice, Platform, Rejection, Rules, Sent, Setup,
};
use crate::{
    config::{Env, SettingError},
    crypto::is_secret,
    domain::{Part, PartId},
    store::Store,
};

pub struct ZaloBot {
    settings: ZaloBotSettings,
    http: reqwest::Client,
}

impl Platform for ZaloBot {
    const RULES: &'static Rules = &Rules {
        name: "Zalo Bot",
        site: "Zalo",
        proof_header: "x-bot-api-secret-token",
        connected_through: None,
        acknowledges_rejected: false,
        max_text_bytes: 1999,
        max_picture_bytes: None,
        reply_window: None,
        staff_reply_window: None,
        takes_templates: false,
        echo: Echo::Never,
        media_domains: super::ZALO_MEDIA_DOMAINS,
        fault_title: ("Không gửi được tin qua Zalo Bot", "Zalo Bot takes no replies"),
        fault_advice: (
            "Zalo từ chối bot này hoặc không phản hồi. Nếu kéo dài, hãy kiểm tra mã và hạn mức trong Zalo Bot Creator.",
            "Zalo refuses this bot or does not answer. If it lasts, check its token and quota in Zalo Bot Creator.",
        ),
    };
    const SETUP: Option<&'static dyn Setup> = Some(&setup::ZaloBotSetup);

    type Settings = ZaloBotSettings;

    fn settings(env: &Env) -> Result<Option<ZaloBotSettings>, SettingError> {
        ZaloBotSettings::from_env(env)
    }

    fn new(settings: ZaloBotSettings, http: reqwest::Client, _: Store) -> Self {
        Self { settings, http }
    }
}

impl Adapter for ZaloBot {
    fn receive(&self, proof: Option<&[u8]>, body: &[u8]) -> Result<Vec<Notice>, Rejection> {
        if body.len() > LARGE_BODY_BYTES
            && !is_secret(proof.unwrap_or_default(), &self.settings.secret)
        {
            return Err(Rejection::Unsigned);
        }
        Ok(Vec::from_iter(receive(&self.settings, proof, body)?.map(Notice::Event)))
    }

    fn send<'a>(&'a self, to: &'a str, _: Option<&'a PartId>, part: &'a Part) -> Call<'a, Sent> {
        Box::pin(self.send_part(to, part))
    }

    fn prepare<'a>(&'a self, to: &'a str) -> Call<'a> {
        Box::pin(self.show_typing(to))
    }

    fn api_base(&self) -> &str {
        &self.settings.api_base
    }

    fn check(&self) -> Call<'_> {
        Box::pin(self.check_token())
    }

    fn examine(&self) -> BoxFuture<'_, Vec<Finding>> {
        Box::pin(async { vec![self.examine_token_and_webhook().await] })
    }
}
