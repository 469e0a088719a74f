//! The two models' faults, and returning from the fallback to the first model.

use std::time::Duration;

use tokio::time::sleep;

use super::{Shop, health::HEALTH_POLL};
use crate::{
    alerts::{Attempt, Cause},
    domain::{CustomerId, Fault, Reason},
    model::{ErrorKind, Place},
};

const MAX_PROBE_WAIT: Duration = Duration::from_secs(60);

impl Shop {
    /// Tells each model's fault how its last call ended. `customer` is the one who was being answered.
    pub async fn note_model_calls(&self, customer: &CustomerId) {
        let model = self.agent.model();
        for (place, fault) in
            [(Place::First, Fault::Model), (Place::Fallback, Fault::FallbackModel)]
        {
            let Some(outcome) = model.take_outcome(place) else { continue };
            let is_covered = place == Place::First && model.in_use() == Place::Fallback;
            let attempt = match &outcome {
                Ok(()) => Attempt::Worked,
                Err(error) => match error.kind {
                    ErrorKind::BadRequest => Attempt::Refused(customer, &error.summary),
                    // One passing failure that no customer noticed is not worth an alert.
                    ErrorKind::Transient(_) if is_covered => {
                        Attempt::Failed(Cause::plain(&error.summary))
                    }
                    _ => Attempt::Broken(Cause::plain(&error.summary)),
                },
            };
            self.faults.note(fault, attempt).await;
        }
    }

    /// Probes the first model while the fallback answers, so that no customer has to try it. Never returns.
    pub(super) async fn return_to_first_model(&self) {
        let mut wait = HEALTH_POLL;
        loop {
            sleep(wait).await;
            if self.agent.model().in_use() == Place::First {
                wait = HEALTH_POLL;
                continue;
            }
            let problem = self.probe_model(Place::First).await;
            wait = if problem.is_some() { MAX_PROBE_WAIT.min(2 * wait) } else { HEALTH_POLL };
            self.faults.note(Fault::Model, Attempt::finding(problem.as_ref())).await;
        }
    }

    /// What is wrong with the model. One that is not set up has no fault, since Status says so.
    pub(super) async fn probe_model(&self, place: Place) -> Option<Reason> {
        if !self.agent.model().is_set_up(place) {
            return None;
        }
        let outcome = self.agent.probe(place, &self.profile.load_full(), self.capabilities()).await;
        // The caller reports this call.
        self.agent.model().take_outcome(place);
        // The probe holds no customer's words for the API's message to quote.
        outcome.err().map(|error| error.in_full())
    }
}
