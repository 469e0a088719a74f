//! The shop's own URL, which alerts are posted to.

use std::sync::{Arc, Mutex};

use jiff::SignedDuration;
use serde_json::Value;

use super::{Request, Response, World, clock, http::Server, until, wait_for};

pub const SECRET: &str = "alert-hushhush";

pub struct AlertUrl {
    state: Arc<Mutex<State>>,
    server: Server,
}

#[derive(Clone)]
pub struct Post {
    pub signature: String,
    pub body: String,
    status: u16,
}

struct State {
    status: u16,
    posts: Vec<Post>,
}

impl AlertUrl {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(State { status: 200, posts: Vec::new() }));
        let shared = state.clone();
        let server = Server::start(move |request| {
            let mut state = shared.lock().unwrap();
            let signature = request.header("x-shopbot-signature").unwrap_or("").to_owned();
            let status = refusal_by_team_chat(&request).unwrap_or(state.status);
            state.posts.push(Post { signature, body: request.body, status });
            Some(Response::new(status, "{}"))
        });
        Self { state, server }
    }

    pub fn url(&self) -> String {
        format!("{}/hook-hushhush", self.server.url())
    }

    /// An address of the shape that Discord gives. Posts to it must be in Discord's format.
    pub fn discord_url(&self) -> String {
        format!("{}/api/webhooks/1234567890123456789/hushhush", self.server.url())
    }

    /// The same for Google Chat.
    pub fn google_chat_url(&self) -> String {
        format!("{}/v1/spaces/AAAA/messages?key=k&token=hushhush", self.server.url())
    }

    pub fn answer_with(&self, status: u16) {
        self.state.lock().unwrap().status = status;
    }

    pub fn accepted(&self) -> Vec<Post> {
        let state = self.state.lock().unwrap();
        state.posts.iter().filter(|post| post.status == 200).cloned().collect()
    }

    #[track_caller]
    pub fn wait_for_a_refusal(&self) {
        until("an alert to be refused", || {
            self.state.lock().unwrap().posts.iter().any(|post| post.status != 200)
        });
    }

    /// Every accepted alert, once there are at least `count`. One post may hold several.
    #[track_caller]
    pub fn lines(&self, count: usize) -> Vec<Value> {
        wait_for(&format!("{count} alert(s)"), || {
            let of = |post: &Post| post.json()["alerts"].as_array().unwrap().clone();
            let lines: Vec<_> = self.accepted().iter().flat_map(of).collect();
            (lines.len() >= count).then_some(lines)
        })
    }

    /// Waits until the bot has struck off what it sent, which would otherwise fall due again.
    #[track_caller]
    pub fn pass_minutes(&self, world: &World, minutes: i64) {
        let soon = (clock::now() + SignedDuration::from_secs(31)).as_millisecond().to_string();
        until("sent alerts to be settled", || {
            world.redis.query::<u64>(&["ZCOUNT", "{shopbot}:alerts:url", "-inf", &soon]) == 0
        });
        world.advance_clock(SignedDuration::from_mins(minutes));
    }
}

impl Post {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

fn refusal_by_team_chat(request: &Request) -> Option<u16> {
    let (path, body) = (request.url.path(), request.json());
    let fits = |field: &str, most| {
        body[field].as_str().is_some_and(|text| (1..=most).contains(&text.chars().count()))
    };
    let is_refused = path.starts_with("/api/webhooks/") && !fits("content", 2000)
        || path.starts_with("/v1/spaces/") && (!fits("text", 4000) || body.as_object()?.len() > 1);
    is_refused.then_some(400)
}
