//! What a channel implements so that the owner can connect it in the console.

use futures_util::future::BoxFuture;

use super::SendError;
use crate::config::{Env, SecretForm, SetupError, Words};

pub struct SetupAttempt {
    /// The process's variables, with what the owner pasted.
    pub env: Env,
    /// What is stored now, and stays in use unless the attempt succeeds.
    pub earlier: Env,
    pub http: reqwest::Client,
}

/// Something that the platform lets only the owner do, once the channel is connected.
pub struct ManualStep {
    pub title: &'static str,
    pub help: Words,
    /// What she copies to the platform's site, each with its label there.
    pub values: Vec<(Words, String)>,
}

pub trait Setup: Sync {
    fn form(&self) -> &'static SecretForm;

    /// Checks the pasted values with the platform, and sets the rest of the form's variables.
    /// It changes nothing at the platform.
    fn complete<'a>(&self, attempt: &'a mut SetupAttempt) -> BoxFuture<'a, Result<(), SetupError>>;

    /// Has the platform send its events to `url`. Every process takes the attempt's secrets meanwhile,
    /// since a platform tries the address before it answers.
    fn subscribe<'a>(
        &self,
        attempt: &'a SetupAttempt,
        url: &'a str,
    ) -> BoxFuture<'a, Result<(), SetupError>>;

    /// `connected` holds the variables in use, and `url` is the webhook's address.
    fn manual_step(&self, _connected: &Env, _url: &str) -> Option<ManualStep> {
        None
    }
}

impl From<SendError> for SetupError {
    fn from(error: SendError) -> Self {
        Self::Failed(error.cause)
    }
}
