//! The tool loop. It knows neither Redis nor any platform.

mod claims;
mod listing;
mod look_ahead;
mod preamble;
mod prompt;
mod round;
mod situation;

use std::{mem::take, time::Duration};

use jiff::Timestamp;
use tokio::time::Instant;

use self::round::Round;
use crate::{
    access::Denied,
    config::Profile,
    domain::{Mentions, Reason, StaffSettings, audit::Event},
    model::{
        Completion, ErrorKind, Model, ModelError, Place, Request, Role, ToolResult, ToolRound,
    },
    tools::{self, Capabilities, Context, GetOrder, Tool},
};

pub use self::prompt::{Line, Speaker};

/// The output limit of a call. Thinking counts towards it, so it is far more than a reply needs.
const DEFAULT_MAX_TOKENS: u32 = 4096;
/// The limit once a response has been cut off.
const RAISED_MAX_TOKENS: u32 = 16_000;

/// A comment's lease is not renewed, so even a slow model gets no longer for one.
const MAX_COMMENT_TURN: Duration = Duration::from_secs(40);

const UNSEEN_PICTURE: &str = "[A picture that could not be shown to you]";

pub struct Agent {
    model: Model,
    max_turns: u32,
    prefixes: prompt::PrefixCache,
    /// Comments have other tools, and so another prefix.
    comment_prefixes: prompt::PrefixCache,
}

pub struct Question<'a> {
    pub history: &'a [Line],
    pub waiting: &'a [Line],
    /// What the waiting messages mention.
    pub mentions: Mentions,
    pub context: &'a Context<'a>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.reason())]
pub enum NoAnswer {
    ModelFailed(ModelError),
    Refused,
    OutOfTurns,
    UnknownStop,
    UnfoundedClaim,
    Unwanted,
}

impl NoAnswer {
    pub fn reason(&self) -> Reason {
        match self {
            Self::ModelFailed(error) => error.summary.clone(),
            Self::Refused => Reason::ModelRefused,
            Self::OutOfTurns => Reason::OutOfTurns,
            Self::UnknownStop => Reason::UnknownStop,
            Self::UnfoundedClaim => Reason::UnfoundedClaim,
            Self::Unwanted => Reason::AnswerUnwanted,
        }
    }
}

impl Agent {
    pub fn new(model: Model, max_turns: u32) -> Self {
        Self {
            model,
            max_turns,
            prefixes: Default::default(),
            comment_prefixes: Default::default(),
        }
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Tests the key and the model with one real request in the shape of an order question, with a look-ahead round that found nothing.
    pub async fn probe(
        &self,
        place: Place,
        profile: &Profile,
        shop: Capabilities,
    ) -> Result<(), ModelError> {
        let question = Line::new(Speaker::Customer, Timestamp::now(), "Order #0?");
        let mut dialogue = prompt::dialogue(&[], &[question], profile, &situation::clock(profile));
        if GetOrder::is_offered(shop) {
            let call = GetOrder::call("0").into_tool_use(0);
            let text = tools::ToolOutput::from(Denied::NoMatch).text;
            let result = ToolResult { text, is_error: true };
            dialogue.add_tool_round(ToolRound {
                response: None,
                calls: vec![call],
                results: vec![result],
            });
        }
        let prefix = prompt::PrefixCache::default().get(profile, &StaffSettings::default(), shop);
        let request = Request {
            prefix: &prefix,
            dialogue: &dialogue,
            max_tokens: DEFAULT_MAX_TOKENS,
            may_use_tools: true,
            deadline: self.deadline(&[], shop),
        };
        self.model.probe(place, &request).await
    }

    /// Answers the waiting messages. Before each model call the events so far go to `record`, which says
    /// whether to go on; those after the last call are left in `events`. A tool that makes a summary
    /// ends the turn, and so does one that carries the reply.
    pub async fn answer<F: Future<Output = bool>>(
        &self,
        Question { history, waiting, mentions, context }: Question<'_>,
        events: &mut Vec<Event>,
        record: impl Fn(Vec<Event>) -> F,
    ) -> Result<String, NoAnswer> {
        let prefixes = if context.capabilities.is_for_comment {
            &self.comment_prefixes
        } else {
            &self.prefixes
        };
        let prefix = prefixes.get(context.profile, context.staff_settings, context.capabilities);
        let situation = Box::pin(situation::describe(context)).await;
        let after = |history| prompt::dialogue(history, waiting, context.profile, &situation);
        let mut dialogue = after(history);
        let deadline = self.deadline(waiting, context.capabilities);
        // Large futures are boxed, here and in the worker, so that a turn uses little memory while it waits for the model.
        let mut ahead = Box::pin(look_ahead::run(history, waiting, mentions, context)).await;
        events.append(&mut ahead.events);
        dialogue.add_tool_round(ahead.into_dialogue(None));

        let (mut max_tokens, mut calls_left) = (DEFAULT_MAX_TOKENS, self.max_turns);
        let mut may_rewrite = true;
        while calls_left > 0 {
            if !events.is_empty() && !Box::pin(record(take(events))).await {
                return Err(NoAnswer::Unwanted);
            }
            let may_use_tools = calls_left > 1;
            let request = Request {
                prefix: &prefix,
                dialogue: &dialogue,
                max_tokens,
                may_use_tools,
                deadline,
            };
            let outcome = match self.model.complete(&request, events).await {
                // One picture that the model cannot take fails the whole request.
                Err(error)
                    if error.kind == ErrorKind::BadRequest
                        && dialogue.hide_media(UNSEEN_PICTURE) =>
                {
                    context.reply_extras().has_unseen_photos = true;
                    continue;
                }
                outcome => outcome.map_err(NoAnswer::ModelFailed)?,
            };
            calls_left -= 1;
            let mut reply = None;
            match outcome {
                Completion::Answer(text) => reply = Some(text),
                Completion::ToolUse { response, calls, text } if may_use_tools => {
                    let mut round = Round::default();
                    Box::pin(round.run(calls, context)).await;
                    events.append(&mut round.events);
                    if context.reply_extras().ends_turn() {
                        context.reply_extras().has_left_one_out =
                            round.has_refused_another_request();
                        let text = round.replies_after(&text);
                        let text = claims::without_unfounded(&text, context, events);
                        return Ok(preamble::without_questions(&text));
                    }
                    reply = round.reply(context.profile);
                    dialogue.add_tool_round(round.into_dialogue(Some(response)));
                }
                Completion::Empty => {
                    dialogue.say(Role::User, "[Now write your reply to the customer]")
                }
                Completion::OutOfTokens => max_tokens = RAISED_MAX_TOKENS,
                Completion::ContextFull => dialogue = after(&[]),
                Completion::ToolUse { .. } | Completion::Malformed => {}
                Completion::Refusal => return Err(NoAnswer::Refused),
                Completion::Unknown => return Err(NoAnswer::UnknownStop),
            }
            let Some(reply) = reply else { continue };
            let Some(claim) = claims::unfounded(&reply, context).pop() else { return Ok(reply) };
            events.push(claim.withheld());
            if !take(&mut may_rewrite) || calls_left == 0 {
                return Err(NoAnswer::UnfoundedClaim);
            }
            dialogue.say(Role::Assistant, &reply);
            dialogue.say(Role::User, &claim.correction());
        }
        Err(NoAnswer::OutOfTurns)
    }

    /// When the turn must end. Its time counts from the first message, or from now if half of it has already gone.
    fn deadline(&self, waiting: &[Line], shop: Capabilities) -> Instant {
        let most = if shop.is_for_comment { MAX_COMMENT_TURN } else { Duration::MAX };
        let time = self.model.turn_timeout().min(most);
        let waited =
            waiting.first().map(|line| Timestamp::now().duration_since(line.time).unsigned_abs());
        Instant::now() + time - waited.filter(|waited| *waited < time / 2).unwrap_or_default()
    }
}
