//! Telegram's Bot API, with one bot and one chat.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Request, Response, Server, World, wait_for};

pub const TOKEN: &str = "123456:telegram-hushhush";
const CHAT_ID: &str = "-100200300";

pub struct Telegram {
    state: Arc<Mutex<State>>,
    server: Server,
}

#[derive(Default)]
struct State {
    refusal: Option<(u16, String)>,
    texts: Vec<String>,
}

impl Telegram {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let server = Server::start(move |request| {
            let mut state = shared.lock().unwrap();
            let broken_rule = broken_rule(&request).map(|(code, words)| (code, words.to_owned()));
            if let Some((code, description)) = broken_rule.or(state.refusal.clone()) {
                let error = json!({"ok": false, "error_code": code, "description": description});
                return Some(Response::new(code, error));
            }
            state.texts.push(request.json()["text"].as_str().unwrap().to_owned());
            Some(Response::new(200, json!({"ok": true, "result": {"message_id": 1}})))
        });
        Self { state, server }
    }

    /// The same world, with its alerts coming here.
    pub fn alerted_by(&self, world: World) -> World {
        let world = world.env("TELEGRAM_API_BASE", &self.server.url());
        world.env("ALERT_TELEGRAM_TOKEN", TOKEN).env("ALERT_TELEGRAM_CHAT_ID", CHAT_ID)
    }

    /// A status and its description, or `None` to take messages again.
    pub fn refuse_with(&self, refusal: Option<(u16, String)>) {
        self.state.lock().unwrap().refusal = refusal;
    }

    /// Every message that was taken, once there is one.
    #[track_caller]
    pub fn texts(&self) -> Vec<String> {
        wait_for("a Telegram message", || {
            Some(self.state.lock().unwrap().texts.clone()).filter(|texts| !texts.is_empty())
        })
    }
}

fn broken_rule(request: &Request) -> Option<(u16, &'static str)> {
    let message: Value = request.json();
    let length = message["text"].as_str().unwrap_or_default().encode_utf16().count();
    let is_json = request.header("content-type") == Some("application/json");
    if request.url.path() != format!("/bot{TOKEN}/sendMessage") {
        Some((401, "Unauthorized"))
    } else if !is_json || !(1..=4096).contains(&length) {
        Some((400, "Bad Request: message text is empty or too long"))
    } else if message["chat_id"] != CHAT_ID {
        Some((400, "Bad Request: chat not found"))
    } else {
        message.get("parse_mode").map(|_| (400, "Bad Request: can't parse entities"))
    }
}
