//! Fakes of Messenger, Instagram, Zalo OA and Zalo Bot. This file has what they share; each has its wire format beside it.

mod files;
pub mod instagram;
mod late_messages;
pub mod messenger;
mod webhooks;
pub mod zalo_bot;
pub mod zalo_oa;

use std::{
    collections::{HashMap, VecDeque},
    mem,
    sync::{
        Arc, Mutex, MutexGuard, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use serde_json::Value;

pub use self::webhooks::{PUBLIC_URL, Webhook};
use super::{
    Gate, Response, clock,
    gate::Doorway,
    http::{self, Request, Server},
    wait::{PATIENCE, within},
};

pub const BASE_URLS: [&str; 6] = [
    "PUSH_API_BASE",
    "TELEGRAM_API_BASE",
    "MESSENGER_API_BASE",
    "ZALO_OA_API_BASE",
    "ZALO_OAUTH_BASE",
    "ZALO_BOT_API_BASE",
];

pub const SETTINGS: [(&str, &str); 13] = [
    ("MESSENGER_APP_ID", messenger::APP_ID),
    ("MESSENGER_APP_SECRET", messenger::APP_SECRET),
    ("MESSENGER_VERIFY_TOKEN", messenger::VERIFY_TOKEN),
    ("MESSENGER_PAGE_ID", messenger::PAGE_ID),
    ("MESSENGER_PAGE_TOKEN", messenger::PAGE_TOKEN),
    ("INSTAGRAM_ACCOUNT_ID", instagram::ACCOUNT_ID),
    ("ZALO_APP_ID", zalo_oa::APP_ID),
    ("ZALO_APP_SECRET", zalo_oa::APP_SECRET),
    ("ZALO_OA_ID", zalo_oa::OA_ID),
    ("ZALO_OA_SECRET_KEY", zalo_oa::SECRET_KEY),
    ("ZALO_OA_REFRESH_TOKEN", zalo_oa::FIRST_REFRESH_TOKEN),
    ("ZALO_BOT_TOKEN", zalo_bot::TOKEN),
    ("ZALO_BOT_SECRET", zalo_bot::SECRET),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Channel {
    Messenger,
    ZaloOa,
    ZaloBot,
    Instagram,
}

/// One call to a send API.
#[derive(Clone, Debug)]
pub struct Sent {
    pub channel: Channel,
    pub to: String,
    pub text: String,
    pub body: Value,
    /// Only on Messenger and Instagram.
    pub message_id: String,
    pub at: Instant,
}

/// How a send goes wrong.
#[derive(Clone, Debug)]
pub enum Mishap {
    /// The platform answers this, and delivers nothing.
    Rejected(Response),
    /// The platform answers this, and delivers all the same.
    DeliveredBut(Response),
    CutBeforeDelivery,
    CutAfterDelivery,
}

pub struct Platforms {
    shared: Arc<Shared>,
    server: Server,
}

/// Delivers webhooks from any thread, and again until they are acknowledged or the test is over.
pub struct Courier(Weak<Shared>);

type Script = Arc<dyn Fn(&Sent) -> Option<Mishap> + Send + Sync>;

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    doorway: Doorway,
    profile_doorway: Doorway,
    webhook_doorway: Doorway,
    files: files::Files,
}

#[derive(Default)]
struct State {
    subscribers: VecDeque<String>,
    mishaps: VecDeque<Mishap>,
    script: Option<Script>,
    no_echoes: bool,
    attempts: Vec<Sent>,
    delivered: Vec<Sent>,
    typing: Vec<(Channel, String)>,
    texts: Vec<String>,
    refusals: Vec<String>,
    page_fields: Vec<String>,
    webhooks: HashMap<Channel, Webhook>,
    webhook_mishap: Option<Mishap>,
    /// The channels whose first token no longer works.
    reset_tokens: Vec<Channel>,
    names: HashMap<String, String>,
    tokens: zalo_oa::Tokens,
    instagram: instagram::Account,
    meta_customers: HashMap<String, Channel>,
    /// When each of them last wrote, in milliseconds.
    last_wrote: HashMap<String, i64>,
    grants: late_messages::Grants,
}

/// What a platform makes of one call.
enum Verdict {
    Send {
        sent: Sent,
        receipt: Value,
        echo: Option<Value>,
    },
    Typing {
        channel: Channel,
        to: String,
        receipt: Value,
    },
    Profile {
        id: String,
        known: fn(&str) -> Value,
        unknown: Response,
    },
    SetWebhook(Channel, Webhook),
    Answer(Response),
    /// The call is wrong, and so is the bot that made it.
    Refuse(&'static str, Response),
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::Messenger, Self::ZaloOa, Self::ZaloBot, Self::Instagram];

    /// Where its events arrive.
    pub fn webhook_path(self) -> String {
        format!("/webhooks/{}", if self == Self::Instagram { Self::Messenger } else { self })
    }

    /// The webhook body for a text from this customer, sent now.
    pub fn text_event(self, id: &str, text: &str) -> Value {
        match self {
            Self::Messenger => messenger::batch([messenger::text(id, text)]),
            Self::Instagram => instagram::batch([messenger::text(id, text)]),
            Self::ZaloOa => zalo_oa::text(id, text),
            Self::ZaloBot => zalo_bot::text(id, text),
        }
    }
}

impl Platforms {
    pub fn start() -> Self {
        let shared = Arc::<Shared>::default();
        let handler = shared.clone();
        Self { shared, server: Server::start(move |request| handler.handle(&request)) }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn subscribe(&self, bot_url: &str) {
        self.state().subscribers.push_back(bot_url.to_owned());
    }

    pub fn unsubscribe(&self, bot_url: &str) {
        self.state().subscribers.retain(|url| url != bot_url);
    }

    /// Delivers a webhook, once, signed as the platform would.
    pub fn post(&self, channel: Channel, body: &Value) -> Response {
        self.shared.post(channel, body, None, PATIENCE)
    }

    pub fn post_signed_with(&self, channel: Channel, body: &Value, secret: &str) -> Response {
        self.shared.post(channel, body, Some(secret), PATIENCE)
    }

    pub fn courier(&self) -> Courier {
        Courier(Arc::downgrade(&self.shared))
    }

    /// The next sends go wrong like this, one each.
    pub fn queue(&self, mishaps: impl IntoIterator<Item = Mishap>) {
        self.state().mishaps.extend(mishaps);
    }

    /// Decides for each send whether it goes wrong.
    pub fn script(&self, script: impl Fn(&Sent) -> Option<Mishap> + Send + Sync + 'static) {
        self.state().script = Some(Arc::new(script));
    }

    /// Sends are recorded as attempts, then wait at the gate before they are delivered.
    pub fn hold(&self) -> Gate {
        self.shared.doorway.close()
    }

    /// Gives a customer a profile that the bot may read.
    pub fn name(&self, id: &str, name: &str) {
        self.state().names.insert(id.to_owned(), name.to_owned());
    }

    pub fn hold_profiles(&self) -> Gate {
        self.shared.profile_doorway.close()
    }

    /// As when the shop has not subscribed to echoes.
    pub fn stop_echoes(&self) {
        self.state().no_echoes = true;
    }

    pub fn attempts(&self) -> Vec<Sent> {
        self.state().attempts.clone()
    }

    pub fn delivered(&self) -> Vec<Sent> {
        self.state().delivered.clone()
    }

    /// Drops the messages kept so far, so that a long run need not hold them all.
    pub fn forget_messages(&self) {
        let mut state = self.state();
        state.attempts.clear();
        state.delivered.clear();
        state.texts.clear();
    }

    pub fn delivered_to(&self, channel: Channel, id: &str) -> Vec<String> {
        let state = self.state();
        let theirs = state.delivered.iter().filter(|sent| sent.channel == channel && sent.to == id);
        theirs.map(|sent| sent.text.clone()).collect()
    }

    pub fn showed_typing(&self, channel: Channel, id: &str) -> bool {
        self.state().typing.contains(&(channel, id.to_owned()))
    }

    /// The webhook fields that the app has subscribed to on the Page. It starts with none.
    pub fn page_fields(&self) -> Vec<String> {
        self.state().page_fields.clone()
    }

    /// As Meta does after an hour of failed webhooks.
    pub fn drop_page_subscription(&self) {
        self.state().page_fields.clear();
    }

    /// Reads or changes Zalo's side of the OA's tokens.
    pub fn zalo_tokens<T>(&self, with: impl FnOnce(&mut zalo_oa::Tokens) -> T) -> T {
        with(&mut self.state().tokens)
    }

    /// The text of every message that went either way.
    pub fn texts(&self) -> Vec<String> {
        self.state().texts.clone()
    }

    /// Why requests were refused. A test that expects refusals takes them, or fails at its end.
    pub fn take_refusals(&self) -> Vec<String> {
        mem::take(&mut self.state().refusals)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.shared.state()
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn post(
        &self,
        channel: Channel,
        body: &Value,
        secret: Option<&str>,
        limit: Duration,
    ) -> Response {
        let bot = {
            let mut state = self.state();
            collect_texts(body, &mut state.texts);
            state.note_meta_customers(channel, body);
            let Some(bot) = state.subscribers.pop_front() else {
                return Response::new(0, "no bot is running");
            };
            state.subscribers.push_back(bot.clone());
            bot
        };
        let (header, proof, wire) = match channel {
            Channel::Messenger | Channel::Instagram => {
                messenger::seal(body, secret.unwrap_or(messenger::APP_SECRET))
            }
            Channel::ZaloOa => zalo_oa::seal(body, secret.unwrap_or(zalo_oa::SECRET_KEY)),
            Channel::ZaloBot => {
                let set = self.state().webhooks.get(&channel).map(|it| it.secret.clone());
                zalo_bot::seal(body, secret.or(set.as_deref()).unwrap_or(zalo_bot::SECRET))
            }
        };
        http::post_within(limit, &(bot + &channel.webhook_path()), &[(header, &proof)], &wire)
    }

    fn handle(self: &Arc<Self>, request: &Request) -> Option<Response> {
        // As the bot's HTTPS proxy, it lets nothing through.
        if request.method == "CONNECT" {
            return None;
        }
        let path = request.url.path();
        let verdict = if let Some(number) = path.strip_prefix(files::FOLDER) {
            let refuse = |why| Verdict::Refuse(why, Response::new(404, why));
            self.files.serve(number, request).map_or_else(refuse, Verdict::Answer)
        } else if path.starts_with("/bot") {
            zalo_bot::judge(request, &self.state())
        } else if path.contains("/oa/") {
            let bot = self.state().subscribers.front().cloned();
            zalo_oa::judge_picture(request, bot)
                .unwrap_or_else(|| zalo_oa::judge(request, &mut self.state().tokens))
        } else {
            messenger::judge(request, &mut self.state())
        };
        match verdict {
            Verdict::Send { sent, receipt, echo } => self.send(sent, &receipt, echo),
            Verdict::Typing { channel, to, receipt } => {
                self.state().typing.push((channel, to));
                Some(Response::new(200, receipt))
            }
            Verdict::Profile { id, known, unknown } => {
                self.profile_doorway.pass();
                Some(
                    self.state()
                        .names
                        .get(&id)
                        .map_or(unknown, |name| Response::new(200, known(name))),
                )
            }
            Verdict::SetWebhook(channel, webhook) => self.set_webhook(channel, webhook),
            Verdict::Answer(response) => Some(response),
            Verdict::Refuse(why, response) => {
                self.state().refusals.push(format!("{path}: {why}: {}", request.body));
                Some(response)
            }
        }
    }

    fn send(
        self: &Arc<Self>,
        sent: Sent,
        receipt: &Value,
        echo: Option<Value>,
    ) -> Option<Response> {
        let (queued, script) = {
            let mut state = self.state();
            state.attempts.push(sent.clone());
            state.texts.push(sent.text.clone());
            (state.mishaps.pop_front(), state.script.clone())
        };
        self.doorway.pass();
        let response = match queued.or_else(|| script?(&sent)) {
            Some(Mishap::Rejected(response)) => return Some(response),
            Some(Mishap::CutBeforeDelivery) => return None,
            Some(Mishap::CutAfterDelivery) => None,
            Some(Mishap::DeliveredBut(response)) => Some(response),
            None => Some(Response::new(200, receipt)),
        };
        let mut state = self.state();
        if let Some(echo) = echo.filter(|_| !state.no_echoes) {
            // On its own thread: a real echo may come before or after the send's response.
            let (courier, channel) = (Courier(Arc::downgrade(self)), sent.channel);
            clock::spawn(move || courier.deliver(channel, &echo));
        }
        state.delivered.push(sent);
        response
    }
}

impl Sent {
    /// A picture's text is its address. `None` for what no platform takes: a missing recipient, or text that is blank or too long.
    fn new(channel: Channel, to: &Value, text: &Value, body: &Value) -> Option<Self> {
        let (to, text) = (to.as_str()?.to_owned(), text.as_str()?.to_owned());
        let fits = !text.trim().is_empty() && text.encode_utf16().count() <= 2000;
        fits.then(|| Self {
            channel,
            to,
            text,
            body: body.clone(),
            message_id: String::new(),
            at: Instant::now(),
        })
    }
}

impl Courier {
    /// Posts to one process after another, past a frozen one too. False if none ever gave a 200.
    pub fn deliver(&self, channel: Channel, body: &Value) -> bool {
        let post = |shared: Arc<Shared>| shared.post(channel, body, None, Duration::from_secs(1));
        let outcome = within(PATIENCE, || match self.0.upgrade().map(post) {
            Some(response) => (response.status == 200).then_some(true),
            None => Some(false),
        });
        outcome == Some(true)
    }
}

fn collect_texts(value: &Value, texts: &mut Vec<String>) {
    texts.extend(value["text"].as_str().map(str::to_owned));
    let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
    for inner in fields.chain(value.as_array().into_iter().flatten()) {
        collect_texts(inner, texts);
    }
}

fn new_id() -> String {
    static MADE: AtomicU64 = AtomicU64::new(1);
    format!("mid{:x}", MADE.fetch_add(1, Ordering::Relaxed))
}

/// Milliseconds since 1970, as all the platforms give times.
pub fn now_ms() -> i64 {
    clock::now().as_millisecond()
}
