//! Instagram's direct messages, through the Facebook Page that the account is linked to.

mod settings;
mod setup;

use futures_util::future::BoxFuture;
use jiff::SignedDuration;

pub use self::settings::InstagramSettings;
pub(super) use self::{settings::ACCOUNT_ID, setup::manual_step};
use super::{
    Adapter, Call, Echo, Failure, Finding, Notice, Platform, Rejection, Rules, SendError, Sent,
    meta::{self, Account, CommentApi, Comments, Graph, comment_events},
};
use crate::{
    config::{Env, SettingError},
    domain::{Channel, Inbound, Language, Part, PartId, Reason},
    store::{Store, StoreError},
};

/// What the Page's token needs, beside what Messenger asks of it.
pub(super) const PERMISSIONS: [&str; 2] = ["instagram_basic", "instagram_manage_messages"];
/// What Meta's webhooks call an Instagram account.
const OBJECT: &str = "instagram";

pub struct Instagram {
    settings: InstagramSettings,
    graph: Graph,
}

/// The events of this shop's Instagram account, oldest first.
pub fn receive(
    settings: &InstagramSettings,
    signature: Option<&[u8]>,
    body: &[u8],
) -> Result<Vec<Inbound>, Rejection> {
    meta::receive(&account(settings), signature, body)
}

fn account(InstagramSettings { page, account_id }: &InstagramSettings) -> Account<'_> {
    Account { channel: Channel::Instagram, object: OBJECT, id: account_id, settings: page }
}

impl Platform for Instagram {
    const RULES: &'static Rules = &Rules {
        name: "Instagram",
        site: "Instagram",
        proof_header: meta::SIGNATURE_HEADER,
        connected_through: Some(Channel::Messenger),
        acknowledges_rejected: false,
        max_text_bytes: 1000,
        max_picture_bytes: Some(8_000_000),
        reply_window: Some(SignedDuration::from_hours(24)),
        staff_reply_window: Some(meta::HUMAN_AGENT_WINDOW),
        takes_templates: false,
        echo: Echo::Unmarked,
        media_domains: meta::MEDIA_DOMAINS,
        fault_title: ("Không gửi được tin qua Instagram", "Instagram takes no replies"),
        fault_advice: (
            "Instagram từ chối tin của cửa hàng, không phản hồi, hoặc chưa được cài đặt xong. Instagram dùng mã truy cập Trang của Messenger. Hãy trả lời khách trong ứng dụng Instagram cho đến khi sửa xong.",
            "Instagram refuses the shop's replies, does not answer, or is not fully set up. It uses Messenger's Page token. Answer customers in the Instagram app until it is mended.",
        ),
    };

    type Settings = InstagramSettings;

    fn settings(env: &Env) -> Result<Option<InstagramSettings>, SettingError> {
        InstagramSettings::from_env(env)
    }

    fn new(settings: InstagramSettings, http: reqwest::Client, _: Store) -> Self {
        let graph = Graph::new(Self::RULES.name, settings.page.clone(), http);
        Self { settings, graph }
    }
}

impl Instagram {
    /// Fails unless messages can both arrive and go out, as far as Meta tells without a send.
    async fn check_connection(&self) -> Result<(), SendError> {
        self.graph.check_token(&PERMISSIONS).await?;
        let linked = self.graph.instagram_account().await?;
        if linked.as_ref() != Some(&self.settings.account_id) {
            Err(Failure::Credentials.because(Reason::InstagramNotLinked))
        } else if !self.graph.has_app_webhook(OBJECT, "messages").await? {
            Err(Failure::Credentials.because(Reason::InstagramHasNoWebhook))
        } else {
            Ok(())
        }
    }
}

impl Adapter for Instagram {
    fn receive(&self, proof: Option<&[u8]>, body: &[u8]) -> Result<Vec<Notice>, Rejection> {
        let events = receive(&self.settings, proof, body)?.into_iter().map(Notice::Event);
        let comments = comment_events(&CommentApi::INSTAGRAM, &self.settings.account_id, body);
        Ok(events.chain(comments.into_iter().map(Notice::Comment)).collect())
    }

    fn send<'a>(&'a self, to: &'a str, id: Option<&'a PartId>, part: &'a Part) -> Call<'a, Sent> {
        Box::pin(self.graph.send_part(to, id, part))
    }

    fn prepare<'a>(&'a self, to: &'a str) -> Call<'a> {
        Box::pin(self.graph.show_typing(to))
    }

    fn api_base(&self) -> &str {
        &self.settings.page.api_base
    }

    fn check(&self) -> Call<'_> {
        Box::pin(self.check_connection())
    }

    fn examine(&self) -> BoxFuture<'_, Vec<Finding>> {
        let words = "the account is linked to the Page, and the app has a webhook for it";
        Box::pin(async { vec![self.check_connection().await.map(|()| words.to_owned())] })
    }

    fn account(&self, language: Language) -> BoxFuture<'_, Result<Option<String>, StoreError>> {
        let account =
            format!("{} {}", language.pick("Tài khoản", "Account"), self.settings.account_id);
        Box::pin(async { Ok(Some(account)) })
    }

    fn name_of<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Option<String>> {
        Box::pin(async { self.graph.profile(id, &["name", "username"]).await?.into_iter().next() })
    }

    fn comments(&self) -> Option<Comments<'_>> {
        Some(Comments { graph: &self.graph, api: &CommentApi::INSTAGRAM })
    }

    /// Only the owner can mend the link or the webhook. Without them no message arrives, so no
    /// failed send would tell her.
    fn upkeep(&self) -> Call<'_> {
        self.check()
    }
}
