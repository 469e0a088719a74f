//! What a channel implements so that the owner can connect it in the console.

use futures_util::future::BoxFuture;

use super::SendError;
use crate::config::{Env, SecretForm, SetupError};

pub struct SetupAttempt {
    /// The process's variables, with what the owner pasted.
    pub env: Env,
    /// What is stored now, and stays in use unless the attempt succeeds.
    pub earlier: Env,
    pub http: reqwest::Client,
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
}

impl From<SendError> for SetupError {
    fn from(error: SendError) -> Self {
        Self::Failed(error.cause)
    }
}
