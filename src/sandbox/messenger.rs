//! A stand-in for Messenger: it signs customers' messages for the webhook, and takes the bot's sends.

use std::{
    collections::HashMap,
    net::SocketAddr,
    str::FromStr,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

use actix_web::{HttpResponse, web};
use anyhow::Context;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{comments::Comments, photo::SamplePhoto, webhook};
use crate::{
    channel::messenger::SIGNATURE_HEADER,
    config::Env,
    crypto::{body_signature, random_token},
    domain::{Button, CustomerId},
};

const APP_ID: &str = "3003";
pub(super) const PAGE_ID: &str = "1001";
/// A placeholder for the bot's address, which has no port yet when it is set. Pictures under it are kept as paths.
const PUBLIC_URL: &str = "http://sandbox.invalid";
const MAX_TEXT_CHARS: usize = 2000;

pub struct Messenger {
    app_secret: String,
    client: reqwest::Client,
    threads: Mutex<HashMap<String, Thread>>,
    subscribed_fields: Mutex<Vec<String>>,
    pub(super) comments: Comments,
    base_url: OnceLock<String>,
}

/// What Messenger lets a customer send.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Text(String);

#[derive(Debug, thiserror::Error)]
#[error("a message has 1 to {MAX_TEXT_CHARS} characters")]
pub struct BadText;

/// A conversation as the customer's app shows it.
#[derive(Clone, Default, Serialize)]
pub struct Thread {
    pub bubbles: Vec<Bubble>,
    pub typing: bool,
}

#[derive(Clone, Serialize)]
pub struct Bubble {
    /// Messenger's id for it, by which it is quoted.
    #[serde(skip)]
    pub(super) id: String,
    pub from: Sender,
    /// Empty for a picture.
    pub text: String,
    /// An address, or a path on the bot.
    pub picture: Option<String>,
    pub buttons: Vec<Button>,
    /// The words of the post, if the text is a comment under one.
    pub post: Option<String>,
    pub time: Timestamp,
}

impl Bubble {
    pub(super) fn new(from: Sender, text: &str) -> Self {
        Self {
            id: message_id(),
            from,
            text: text.to_owned(),
            picture: None,
            buttons: Vec::new(),
            post: None,
            time: Timestamp::now(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sender {
    Customer,
    Shop,
}

#[derive(Deserialize)]
struct SendRequest {
    recipient: Recipient,
    message: Option<Message>,
    sender_action: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Recipient {
    Id(String),
    CommentId(String),
}

#[derive(Deserialize)]
struct Message {
    #[serde(default)]
    text: String,
    #[serde(default)]
    attachment: Value,
    #[serde(default)]
    quick_replies: Vec<Button>,
}

#[derive(Deserialize)]
struct Subscription {
    subscribed_fields: String,
}

impl Text {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Text {
    type Error = BadText;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl FromStr for Text {
    type Err = BadText;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let fits = (1..=MAX_TEXT_CHARS).contains(&text.chars().count());
        fits.then(|| Self(text.to_owned())).ok_or(BadText)
    }
}

impl Messenger {
    pub fn new() -> anyhow::Result<Self> {
        let client = webhook::client()?;
        let (threads, subscribed_fields, base_url, comments) = Default::default();
        Ok(Self {
            app_secret: random_token(),
            client,
            threads,
            subscribed_fields,
            base_url,
            comments,
        })
    }

    /// Points the bot's Messenger channel at this stand-in, which is served at `base_url`.
    pub fn connect(&self, env: &mut Env, base_url: &str) {
        self.base_url.get_or_init(|| base_url.to_owned());
        env.set("MESSENGER_APP_ID", APP_ID);
        env.set("MESSENGER_APP_SECRET", &self.app_secret);
        env.set("MESSENGER_VERIFY_TOKEN", "demo-verify-token");
        env.set("MESSENGER_PAGE_ID", PAGE_ID);
        env.set("MESSENGER_PAGE_TOKEN", "demo-page-token");
        env.set("MESSENGER_API_BASE", base_url);
        env.set("PUBLIC_URL", PUBLIC_URL);
    }

    /// Delivers a customer's message to the webhook of the bot at `bot`.
    pub async fn deliver(
        &self,
        bot: SocketAddr,
        customer: &CustomerId,
        Text(text): &Text,
        payload: Option<&str>,
    ) -> anyhow::Result<()> {
        // First, since the answer can arrive before the webhook's own response does.
        self.add(customer.platform_id(), Bubble::new(Sender::Customer, text));
        let mut message = json!({"mid": message_id(), "text": text});
        if let Some(payload) = payload {
            message["quick_reply"] = json!({"payload": payload});
        }
        self.post(bot, customer, message).await
    }

    pub async fn deliver_quote(
        &self,
        bot: SocketAddr,
        customer: &CustomerId,
        quoted: &Bubble,
        Text(text): &Text,
    ) -> anyhow::Result<()> {
        self.add(customer.platform_id(), Bubble::new(Sender::Customer, text));
        let message = json!({"mid": message_id(), "text": text, "reply_to": {"mid": quoted.id}});
        self.post(bot, customer, message).await
    }

    pub async fn deliver_pin(
        &self,
        bot: SocketAddr,
        customer: &CustomerId,
        [lat, long]: [f64; 2],
    ) -> anyhow::Result<()> {
        self.add(customer.platform_id(), Bubble::new(Sender::Customer, &format!("{lat}, {long}")));
        let pin =
            json!({"type": "location", "payload": {"coordinates": {"lat": lat, "long": long}}});
        self.post(bot, customer, json!({"mid": message_id(), "attachments": [pin]})).await
    }

    pub async fn deliver_photo(
        &self,
        bot: SocketAddr,
        customer: &CustomerId,
        photo: SamplePhoto,
        Text(text): &Text,
    ) -> anyhow::Result<()> {
        let picture = Bubble { picture: Some(photo.path()), ..Bubble::new(Sender::Customer, "") };
        self.add(customer.platform_id(), picture);
        self.add(customer.platform_id(), Bubble::new(Sender::Customer, text));
        let url = self.base_url.get().context("no bot is connected")?.clone() + &photo.path();
        let attachments = [json!({"type": "image", "payload": {"url": url}})];
        self.post(
            bot,
            customer,
            json!({"mid": message_id(), "text": text, "attachments": attachments}),
        )
        .await
    }

    async fn post(
        &self,
        bot: SocketAddr,
        customer: &CustomerId,
        message: Value,
    ) -> anyhow::Result<()> {
        let now = Timestamp::now().as_millisecond();
        let entry = json!({"id": PAGE_ID, "time": now, "messaging": [{
            "sender": {"id": customer.platform_id()},
            "recipient": {"id": PAGE_ID},
            "timestamp": now,
            "message": message,
        }]});
        self.post_entry(bot, entry).await
    }

    pub(super) async fn post_entry(&self, bot: SocketAddr, entry: Value) -> anyhow::Result<()> {
        let body = json!({"object": "page", "entry": [entry]}).to_string();
        let signature = body_signature(&self.app_secret.as_str().into(), &body);

        let request = self.client.post(format!("http://{bot}/webhooks/messenger"));
        let request = request.header(SIGNATURE_HEADER, signature);
        webhook::post(request, body).await.context("the webhook did not take the message")
    }

    pub fn thread(&self, customer: &CustomerId) -> Thread {
        self.threads().get(customer.platform_id()).cloned().unwrap_or_default()
    }

    pub(super) fn add(&self, psid: &str, bubble: Bubble) {
        let mut threads = self.threads();
        let thread = threads.entry(psid.to_owned()).or_default();
        thread.typing &= bubble.from == Sender::Customer;
        thread.bubbles.push(bubble);
    }

    fn set_typing(&self, psid: &str, typing: bool) {
        if let Some(thread) = self.threads().get_mut(psid) {
            // A quick answer can overtake its own typing indicator.
            let waiting = thread.bubbles.last().is_some_and(|last| last.from == Sender::Customer);
            thread.typing = typing && waiting;
        }
    }

    fn subscribed_fields(&self) -> MutexGuard<'_, Vec<String>> {
        self.subscribed_fields.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn threads(&self) -> MutexGuard<'_, HashMap<String, Thread>> {
        self.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The part of the Graph API that the bot calls. It needs the [`Messenger`] as app data.
pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/{version}/{page}/messages", web::post().to(send)).service(
        web::resource("/{version}/{page}/subscribed_apps").get(subscriptions).post(subscribe),
    );
}

async fn send(messenger: web::Data<Messenger>, request: web::Json<SendRequest>) -> HttpResponse {
    let psid = &match &request.recipient {
        Recipient::Id(psid) => psid.clone(),
        Recipient::CommentId(id) if let Some(author) = messenger.comments.author_of(id) => author,
        Recipient::CommentId(_) => return HttpResponse::BadRequest().finish(),
    };
    if let Some(message) = &request.message {
        let url = message.attachment["payload"]["url"].as_str();
        let picture = url.map(|url| url.strip_prefix(PUBLIC_URL).unwrap_or(url).to_owned());
        let buttons = message.quick_replies.clone();
        let bubble = Bubble { picture, buttons, ..Bubble::new(Sender::Shop, &message.text) };
        let sent = json!({"recipient_id": psid, "message_id": bubble.id});
        messenger.add(psid, bubble);
        return HttpResponse::Ok().json(sent);
    }
    if let Some(action @ ("typing_on" | "typing_off")) = request.sender_action.as_deref() {
        messenger.set_typing(psid, action == "typing_on");
    }
    HttpResponse::Ok().json(json!({"recipient_id": psid}))
}

async fn subscribe(
    messenger: web::Data<Messenger>,
    query: web::Query<Subscription>,
) -> HttpResponse {
    let fields = query.subscribed_fields.split(',').map(str::to_owned);
    *messenger.subscribed_fields() = fields.collect();
    HttpResponse::Ok().json(json!({"success": true}))
}

async fn subscriptions(messenger: web::Data<Messenger>) -> HttpResponse {
    let fields = messenger.subscribed_fields().clone();
    HttpResponse::Ok().json(json!({"data": [{"id": APP_ID, "subscribed_fields": fields}]}))
}

fn message_id() -> String {
    format!("m_{:032x}", fastrand::u128(..))
}
