//! A fake of Claude's Messages API.
//!
//! Unless scripted, it reads back the markers and tool results of the turn: the worst a model could do
//! with what it is shown.

mod media;
mod reply;
mod rules;
mod turn;

use std::{
    collections::VecDeque,
    mem,
    sync::{Arc, Mutex, MutexGuard},
};

pub use reply::{Reply, USAGE};
pub use rules::MODELS;
pub use turn::{Call, Turn};

use super::{
    Gate, Response,
    gate::Doorway,
    http::{Request, Server},
};

pub const API_KEY: &str = "sk-ant-hushhush";

pub struct Model {
    shared: Arc<Shared>,
    server: Server,
}

type Script = Arc<dyn Fn(&Turn) -> Reply + Send + Sync>;

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    doorway: Doorway,
}

#[derive(Default)]
struct State {
    queued: VecDeque<Reply>,
    script: Option<Script>,
    workspace: Option<String>,
    calls: usize,
    turns: Vec<Turn>,
    refusals: Vec<String>,
}

impl Model {
    pub fn start() -> Self {
        let shared = Arc::<Shared>::default();
        let handler = shared.clone();
        Self { shared, server: Server::start(move |request| handler.handle(&request)) }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// The next calls get these replies, one each, before the script has its say again.
    pub fn queue(&self, replies: impl IntoIterator<Item = Reply>) {
        self.state().queued.extend(replies);
    }

    pub fn script(&self, script: impl Fn(&Turn) -> Reply + Send + Sync + 'static) {
        self.state().script = Some(Arc::new(script));
    }

    /// Makes the key one that is not scoped to a workspace, so that each call must name this one.
    pub fn require_workspace(&self, id: &str) {
        self.state().workspace = Some(id.to_owned());
    }

    /// Calls are recorded as they arrive, then wait at the gate.
    pub fn hold(&self) -> Gate {
        self.shared.doorway.close()
    }

    pub fn calls(&self) -> usize {
        self.state().calls
    }

    /// Every accepted call, oldest first.
    pub fn turns(&self) -> Vec<Turn> {
        self.state().turns.clone()
    }

    /// Hands over the calls kept so far, so that a long run need not hold them all.
    pub fn take_turns(&self) -> Vec<Turn> {
        mem::take(&mut self.state().turns)
    }

    #[track_caller]
    pub fn last(&self) -> Turn {
        self.state().turns.last().cloned().expect("the model was never called")
    }

    /// Whether any request so far held this text.
    pub fn saw(&self, text: &str) -> bool {
        self.state().turns.iter().any(|turn| turn.shows(text))
    }

    /// Why requests were refused. A test that expects refusals takes them, or fails at its end.
    pub fn take_refusals(&self) -> Vec<String> {
        mem::take(&mut self.state().refusals)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.shared.state.lock().unwrap()
    }
}

impl Shared {
    fn handle(&self, request: &Request) -> Option<Response> {
        let turn = Turn::new(request.json());
        let workspace = self.state.lock().unwrap().workspace.clone();
        if let Err((status, why)) = admit(request, &turn, workspace.as_deref()) {
            self.state.lock().unwrap().refusals.push(format!("Messages API: {why}"));
            return Reply::error(status, &why).render(&turn, 0);
        }
        let (number, queued, script) = {
            let mut state = self.state.lock().unwrap();
            state.calls += 1;
            state.turns.push(turn.clone());
            (state.calls, state.queued.pop_front(), state.script.clone())
        };
        self.doorway.pass();
        let reply = queued.or_else(|| script.map(|script| script(&turn)));
        reply.unwrap_or_else(|| turn.read_back()).render(&turn, number)
    }
}

fn admit(request: &Request, turn: &Turn, workspace: Option<&str>) -> Result<(), (u16, String)> {
    if request.method != "POST" || request.url.path() != "/v1/messages" {
        return Err((404, format!("no {} {}", request.method, request.url.path())));
    }
    // llama.cpp's server asks for no key.
    let is_claude = turn.request["model"].as_str().is_none_or(|it| it.starts_with("claude-"));
    if is_claude && request.header("x-api-key").or(request.bearer()) != Some(API_KEY) {
        return Err((401, "wrong API key".to_owned()));
    }
    if !matches!(request.header("anthropic-version"), Some("2026-10-21" | "2023-06-01")) {
        return Err((400, "missing or unknown anthropic-version".to_owned()));
    }
    if request.header("anthropic-workspace-id") != workspace {
        return Err((400, "anthropic-workspace-id must name the key's workspace".to_owned()));
    }
    rules::check(&turn.request).map_err(|why| (400, why.to_string()))
}
