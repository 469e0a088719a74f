//! One round of tool calls, with their results and their audit events.

use futures_util::future::join_all;
use indexmap::IndexSet;

use crate::{
    config::Profile,
    domain::audit::{Event, ToolCall},
    model::{ToolResult, ToolRound, ToolUse, Verbatim},
    sentences::{language_of_reply, with_staffs_return},
    tools::{
        self, CallStaff, Context, PlannedCall, RequestOrder, RequestOrderChange, SendPicture, Tool,
        ToolOutput,
    },
};

/// The most calls in one round. No real question needs more, and each call can cost a request to the shop's order system.
const MAX_CALLS: usize = 12;

#[derive(Default)]
pub struct Round {
    pub calls: Vec<ToolUse>,
    pub results: Vec<ToolResult>,
    pub events: Vec<Event>,
    /// The replies that the model wrote into its calls, each once.
    replies: IndexSet<String>,
    look_ahead: bool,
    /// How many calls code has chosen, deferred ones too.
    planned: usize,
}

impl Round {
    pub fn looking_ahead() -> Self {
        Self { look_ahead: true, ..Self::default() }
    }

    /// Runs calls that code chose.
    pub async fn run_planned(
        &mut self,
        calls: impl IntoIterator<Item = PlannedCall>,
        context: &Context<'_>,
    ) {
        let numbered = calls.into_iter().zip(self.planned..);
        let calls: Vec<_> = numbered.map(|(call, number)| call.into_tool_use(number)).collect();
        self.planned += calls.len();
        self.run(calls, context).await;
    }

    /// Runs the calls concurrently.
    pub async fn run(&mut self, calls: Vec<ToolUse>, context: &Context<'_>) {
        let outcomes = join_all(calls.iter().enumerate().map(|(index, call)| async move {
            if index >= MAX_CALLS {
                return Err(ToolOutput::say(
                    "Too many calls at once. Answer from the other results.",
                ));
            }
            tools::call(&call.name, &call.input, context).await
        }))
        .await;
        for (call, outcome) in calls.into_iter().zip(outcomes) {
            let is_error = outcome.is_err();
            let (Ok(outcome) | Err(outcome)) = outcome;
            let ToolOutput { text, proof, flag, reply, is_deferred: false } = outcome else {
                continue;
            };
            self.events.push(Event::ToolCall(ToolCall {
                tool: call.name.clone(),
                input: call.input.clone(),
                result: text.clone(),
                is_error,
                proof,
                look_ahead: self.look_ahead,
            }));
            self.events.extend(flag.map(|(reason, note)| Event::Handover { reason, note }));
            self.results.push(ToolResult { text, is_error });
            self.calls.push(call);
            self.replies.extend(reply);
        }
    }

    /// The reply that came with the calls, unless the model has a lookup or a failure to read first.
    pub fn reply(&self, profile: &Profile) -> Option<String> {
        let only_acts =
            |call: &ToolUse| [CallStaff::NAME, SendPicture::NAME].contains(&&*call.name);
        let is_final = self.calls.iter().all(only_acts) && self.first_error().is_none();
        let reply = Some(self.replies_after("")).filter(|reply| is_final && !reply.is_empty())?;
        let Some(call) = self.calls.iter().find(|call| call.name == CallStaff::NAME) else {
            return Some(reply);
        };
        // A reply that came only with a picture may not say that staff are called.
        call.input["reply"].as_str().filter(|reply| !reply.trim().is_empty())?;
        // The model has not read when they are back.
        let language = language_of_reply(&reply, profile.language);
        Some(with_staffs_return(reply, profile, language))
    }

    /// `text` and the replies that came with the calls, each once, as paragraphs.
    pub fn replies_after(&self, text: &str) -> String {
        let replies = self.replies.iter().map(String::as_str).filter(|reply| *reply != text);
        let paragraphs = [text].into_iter().filter(|text| !text.is_empty()).chain(replies);
        paragraphs.collect::<Vec<_>>().join("\n\n")
    }

    /// Whether an order or change failed that is not just a repeat of one that succeeded.
    pub fn has_refused_another_request(&self) -> bool {
        let calls = |failed| {
            let calls = self
                .calls
                .iter()
                .zip(&self.results)
                .filter(move |(_, result)| result.is_error == failed);
            calls.map(|(call, _)| call).filter(|call| {
                [RequestOrder::NAME, RequestOrderChange::NAME].contains(&&*call.name)
            })
        };
        calls(true).any(|refused| calls(false).all(|made| made.input != refused.input))
    }

    /// `response` is the one that made the calls, if a model did.
    pub fn into_dialogue(self, response: Option<Verbatim>) -> ToolRound {
        ToolRound { response, calls: self.calls, results: self.results }
    }

    pub fn first_error(&self) -> Option<&ToolUse> {
        self.calls.get(self.results.iter().position(|result| result.is_error)?)
    }
}
