//! Facebook Messenger, through a Page and Meta's Graph API.

mod examine;
mod policy;
mod setup;
mod templates;

use futures_util::{TryFutureExt, future::BoxFuture};
use jiff::SignedDuration;

use self::policy::policy_notices;
use super::{
    Adapter, Call, Echo, Finding, Notice, Platform, Rejection, Rules, Sent, Setup,
    meta::{self, Account, CommentApi, Comments, Graph, comment_events},
};
use crate::{
    config::{Env, SettingError},
    domain::{Channel, Inbound, Language, Part, PartId},
    store::{Store, StoreError},
};

pub use super::meta::{MessengerSettings, SIGNATURE_HEADER};

const PERMISSIONS: [&str; 1] = ["pages_messaging"];

/// The webhook fields that `receive` and `policy_notices` read.
const FIELDS: [&str; 9] = [
    "messages",
    "message_echoes",
    "message_edits",
    "message_reactions",
    "messaging_postbacks",
    "messaging_referrals",
    "messaging_handovers",
    "messaging_policy_enforcement",
    "standby",
];

pub struct Messenger {
    graph: Graph,
}

/// The events of this shop's Page, oldest first.
pub fn receive(
    settings: &MessengerSettings,
    signature: Option<&[u8]>,
    body: &[u8],
) -> Result<Vec<Inbound>, Rejection> {
    meta::receive(&account(settings), signature, body)
}

fn account(settings: &MessengerSettings) -> Account<'_> {
    Account { channel: Channel::Messenger, object: "page", id: &settings.page_id, settings }
}

impl Platform for Messenger {
    const RULES: &'static Rules = &Rules {
        name: "Messenger",
        site: "Facebook",
        proof_header: SIGNATURE_HEADER,
        connected_through: None,
        acknowledges_rejected: false,
        max_text_bytes: 1999,
        max_picture_bytes: None,
        reply_window: Some(SignedDuration::from_hours(24)),
        staff_reply_window: Some(meta::HUMAN_AGENT_WINDOW),
        takes_templates: true,
        echo: Echo::ByPartId,
        media_domains: meta::MEDIA_DOMAINS,
        fault_title: ("Không gửi được tin qua Messenger", "Messenger takes no replies"),
        fault_advice: (
            "Facebook từ chối tin của Trang hoặc không phản hồi. Thường do mã truy cập đã hết hiệu lực, hoặc Facebook đang gặp sự cố. Hãy trả lời khách trong hộp thư của Trang cho đến khi sửa xong.",
            "Facebook refuses the Page's replies or does not answer. Most often its token has lapsed, or Facebook has an outage. Answer customers in the Page's own inbox until it is mended.",
        ),
    };
    const SETUP: Option<&'static dyn Setup> = Some(&setup::MessengerSetup);

    type Settings = MessengerSettings;

    fn settings(env: &Env) -> Result<Option<MessengerSettings>, SettingError> {
        MessengerSettings::from_env(env)
    }

    fn new(settings: MessengerSettings, http: reqwest::Client, _: Store) -> Self {
        Self { graph: Graph::new(Self::RULES.name, settings, http) }
    }
}

impl Adapter for Messenger {
    fn receive(&self, proof: Option<&[u8]>, body: &[u8]) -> Result<Vec<Notice>, Rejection> {
        let events = receive(&self.graph.settings, proof, body)?.into_iter().map(Notice::Event);
        let policies = policy_notices(&self.graph.settings, body).into_iter().map(Notice::Policy);
        let comments = comment_events(&CommentApi::PAGE, &self.graph.settings.page_id, body);
        Ok(policies.chain(events).chain(comments.into_iter().map(Notice::Comment)).collect())
    }

    fn send<'a>(&'a self, to: &'a str, id: Option<&'a PartId>, part: &'a Part) -> Call<'a, Sent> {
        Box::pin(self.graph.send_part(to, id, part))
    }

    fn prepare<'a>(&'a self, to: &'a str) -> Call<'a> {
        Box::pin(self.graph.show_typing(to))
    }

    fn api_base(&self) -> &str {
        &self.graph.settings.api_base
    }

    fn check(&self) -> Call<'_> {
        Box::pin(self.graph.check_token(&PERMISSIONS).map_ok(drop))
    }

    fn examine(&self) -> BoxFuture<'_, Vec<Finding>> {
        Box::pin(async { vec![self.examine_token().await, self.examine_subscription().await] })
    }

    fn account(&self, language: Language) -> BoxFuture<'_, Result<Option<String>, StoreError>> {
        let page = format!("{} {}", language.pick("Trang", "Page"), self.graph.settings.page_id);
        Box::pin(async { Ok(Some(page)) })
    }

    fn handshake(&self, query: &str) -> Option<Result<String, Rejection>> {
        Some(meta::handshake(&self.graph.settings.verify_token, query))
    }

    fn name_of<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Option<String>> {
        Box::pin(async {
            Some(self.graph.profile(id, &["first_name", "last_name"]).await?.join(" "))
        })
    }

    fn comments(&self) -> Option<Comments<'_>> {
        Some(Comments { graph: &self.graph, api: &CommentApi::PAGE })
    }

    fn upkeep(&self) -> Call<'_> {
        Box::pin(self.graph.subscribe(&FIELDS))
    }
}
