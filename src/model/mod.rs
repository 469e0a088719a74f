//! The Messages API, at Anthropic or any other server. Its JSON stays in here: callers send a [`Dialogue`] and get
//! a [`Completion`]. This file chooses between the first model and its fallback.

mod catalogue;
mod dialogue;
mod endpoint;
mod error;
mod messages;
mod reading;
mod request;
mod response;

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use tokio::time::Instant;

use self::endpoint::{Endpoint, Patience};
pub use self::{
    catalogue::Tariff,
    dialogue::{Dialogue, Media, Role, ToolResult, ToolRound, ToolUse, Verbatim},
    error::{ErrorKind, ModelError},
    reading::{
        DocumentTranscript, MenuTranscript, PriceTranscript, READING_TIMEOUT, ReadError, Transcript,
    },
    request::{Prefix, Request, ToolSpec},
    response::Completion,
};
use crate::{
    config::{ApiKey, ModelSettings},
    domain::audit::Event,
};

/// Opens a dialogue that does not begin where the chat did.
pub const EARLIER_NOT_SHOWN: &str = "[Earlier messages are not shown]";

const MAX_RETRIES: u32 = 2;
/// Shorter than a turn's time, so that a request that hangs is tried once more.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
/// The time for all of a turn's model calls, so that an apology is out within Meta's 30 seconds.
const TURN_TIMEOUT: Duration = Duration::from_secs(27);

/// Which of the two models.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    First,
    Fallback,
}

pub struct Model {
    first: Endpoint,
    fallback: Option<Endpoint>,
    /// The first has failed, so calls go straight to the fallback until a probe passes.
    is_first_set_aside: AtomicBool,
    request_timeout: Duration,
    turn_timeout: Duration,
}

impl Model {
    pub fn new(settings: &ModelSettings, key: Option<&ApiKey>, http: reqwest::Client) -> Self {
        let fallback =
            settings.fallback.as_ref().map(|it| Endpoint::new(it, Place::Fallback, http.clone()));
        // A slow model gets the time for a lookup and then its answer, or for its try and then the fallback's.
        let turn_timeout = settings.timeout.map_or(TURN_TIMEOUT, |it| TURN_TIMEOUT.max(2 * it));
        let model = Self {
            first: Endpoint::new(&settings.first, Place::First, http),
            fallback,
            is_first_set_aside: false.into(),
            request_timeout: settings.timeout.unwrap_or(REQUEST_TIMEOUT),
            turn_timeout,
        };
        model.set_key(key);
        model
    }

    /// Whether any model has the key that it needs. Otherwise every call fails and nothing is sent.
    pub fn has_key(&self) -> bool {
        self.is_set_up(Place::First) || self.is_set_up(Place::Fallback)
    }

    pub fn is_set_up(&self, place: Place) -> bool {
        self.endpoint(place).is_some_and(Endpoint::is_set_up)
    }

    pub fn set_key(&self, key: Option<&ApiKey>) {
        [&self.first].into_iter().chain(&self.fallback).for_each(|it| it.set_claude_key(key));
    }

    pub fn turn_timeout(&self) -> Duration {
        self.turn_timeout
    }

    /// The model that the next call goes to.
    pub fn in_use(&self) -> Place {
        let skips_first = self.is_first_set_aside.load(Relaxed) || !self.first.is_set_up();
        if skips_first && self.is_set_up(Place::Fallback) { Place::Fallback } else { Place::First }
    }

    /// How this model's last call ended, if nobody has asked since.
    pub fn take_outcome(&self, place: Place) -> Option<Result<(), ModelError>> {
        self.endpoint(place)?.take_outcome()
    }

    /// Asks the model in use, and the other if that fails. Every attempt is added to `log`.
    pub async fn complete(
        &self,
        request: &Request<'_>,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        // The fallback is the first's retry, and keeps half of the time.
        let half = (request.deadline - Instant::now()) / 2;
        self.complete_with_timeout(request, self.request_timeout, half, log).await
    }

    /// Asks one model alone, with the time that a customer's call would give it.
    pub async fn probe(&self, place: Place, request: &Request<'_>) -> Result<(), ModelError> {
        let timeout = match (place, &self.fallback) {
            (Place::First, Some(_)) => self.request_timeout.min(self.turn_timeout / 2),
            _ => self.request_timeout,
        };
        let patience = Patience { timeout, retries: MAX_RETRIES };
        self.ask(place, request, patience, &mut Vec::new()).await.map(drop)
    }

    /// `timeout` is for each attempt. The fallback takes over after `firsts_share` at the latest.
    async fn complete_with_timeout(
        &self,
        request: &Request<'_>,
        timeout: Duration,
        firsts_share: Duration,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        let (in_use, patience) = (self.in_use(), Patience { timeout, retries: MAX_RETRIES });
        let other = if in_use == Place::First { Place::Fallback } else { Place::First };
        if !self.is_set_up(other) {
            return self.ask(in_use, request, patience, log).await;
        }
        let first_try = match in_use {
            Place::First => Patience { timeout: timeout.min(firsts_share), retries: 0 },
            Place::Fallback => patience,
        };
        let error = match Box::pin(self.ask(in_use, request, first_try, log)).await {
            // The caller can mend a refused request, while the first, which is down, would use up its time.
            Err(error) if in_use == Place::Fallback && error.kind == ErrorKind::BadRequest => {
                return Err(error);
            }
            Err(error) if Instant::now() < request.deadline => error,
            outcome => return outcome,
        };
        let outcome = Box::pin(self.ask(other, request, patience, log)).await;
        // A refusal of the request is the one error that the caller can mend.
        outcome.map_err(|second| if error.kind == ErrorKind::BadRequest { error } else { second })
    }

    async fn ask(
        &self,
        place: Place,
        request: &Request<'_>,
        patience: Patience,
        log: &mut Vec<Event>,
    ) -> Result<Completion, ModelError> {
        let endpoint = self.endpoint(place).ok_or_else(ModelError::no_key)?;
        let outcome = endpoint.complete(request, patience, log).await;
        if place == Place::First {
            let is_down = outcome.as_ref().is_err_and(|error| error.kind != ErrorKind::BadRequest);
            self.is_first_set_aside.store(is_down, Relaxed);
        }
        outcome
    }

    fn endpoint(&self, place: Place) -> Option<&Endpoint> {
        match place {
            Place::First => Some(&self.first),
            Place::Fallback => self.fallback.as_ref(),
        }
    }
}
