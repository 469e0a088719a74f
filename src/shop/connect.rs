//! Setting and removing a service's secrets for the owner. Nothing is stored until it has been tried.

use strum::VariantArray;

use super::Shop;
use crate::{
    agent::Agent,
    alerts::Attempt,
    channel::{self, Setup, SetupAttempt},
    config::{API_KEY, ApiKey, Env, Service, SetupError, WORKSPACE_ID},
    domain::{Channel, Reason},
    model::{Model, ModelError, Place},
    store::StoreError,
};

pub enum ConnectError {
    Refused(SetupError),
    /// A channel needs an HTTPS address for its webhook, and none is known.
    NoHttps,
    /// Another attempt to connect this channel has not ended.
    UnderWay,
    Store(StoreError),
}

impl Shop {
    /// Tries what the owner `pasted`, and only then puts it in use. A secret that she left empty stays as it is.
    pub async fn connect(
        &self,
        staff: &str,
        service: Service,
        pasted: &Env,
        webhook_url: Option<&str>,
    ) -> Result<(), ConnectError> {
        let earlier = self.store.secrets().await?;
        let mut env = self.settings.connections.env.clone();
        for field in service.form.fields {
            env.fill_from(pasted, &[field.variable]);
            if field.is_secret {
                env.fill_from(&earlier, &[field.variable]);
            }
            if env.get(field.variable).is_none() && !field.is_optional {
                return Err(SetupError::missing(field.variable).into());
            }
        }
        if let Some(setup) = service.channel().and_then(channel::setup) {
            let attempt = SetupAttempt { env, earlier, http: self.http.clone() };
            let url = webhook_url.ok_or(ConnectError::NoHttps)?;
            self.connect_channel(staff, service, setup, attempt, url).await?;
        } else {
            let parsed = self.settings.connections.with(service, &env).map_err(SetupError::from)?;
            // A bank's secret cannot be tried: only its webhooks prove it.
            if service == Service::CLAUDE {
                self.try_key(parsed.claude.as_ref()).await?;
            }
            self.store.set_secrets(staff, service, Some(&env)).await?;
        }
        Ok(self.apply_change(service, Attempt::Checked).await?)
    }

    pub async fn disconnect(&self, staff: &str, service: Service) -> Result<(), StoreError> {
        self.store.set_secrets(staff, service, None).await?;
        self.apply_change(service, Attempt::Worked).await
    }

    async fn connect_channel(
        &self,
        staff: &str,
        service: Service,
        setup: &dyn Setup,
        mut attempt: SetupAttempt,
        url: &str,
    ) -> Result<(), ConnectError> {
        setup.complete(&mut attempt).await?;
        if !self.store.stage_secrets(service, &attempt.env).await? {
            return Err(ConnectError::UnderWay);
        }
        let subscribe_and_store = async {
            setup.subscribe(&attempt, url).await?;
            Ok(self.store.set_secrets(staff, service, Some(&attempt.env)).await?)
        };
        let outcome = subscribe_and_store.await;
        // If this fails, they expire.
        let _ = self.store.unstage_secrets(service).await;
        outcome
    }

    async fn try_key(&self, key: Option<&ApiKey>) -> Result<(), SetupError> {
        let agent = Agent::new(Model::new(&self.settings.model, key, self.http.clone()), 1);
        agent
            .probe(Place::First, &self.profile.load_full(), self.capabilities())
            .await
            .map_err(key_refused)
    }

    /// Uses the change here at once, and tells the service's fault what it showed.
    async fn apply_change(&self, service: Service, shown: Attempt<'_>) -> Result<(), StoreError> {
        self.refresh_connections().await?;
        if let Some(fault) = service.fault() {
            // Another process may have raised it.
            self.faults.load().await?;
            self.faults.note(fault, shown).await;
        }
        // A channel that was connected through the service may have gone with the change.
        for &channel in Channel::VARIANTS {
            if Service::of_channel(channel) == Some(service) && self.channels.get(channel).is_none()
            {
                self.faults.clear(channel.into()).await;
            }
        }
        Ok(())
    }
}

/// Names the field that Anthropic's refusal is about, if it is about one.
fn key_refused(error: ModelError) -> SetupError {
    let Reason::WithStatus { cause, .. } = &error.summary else {
        return SetupError::Failed(error.summary);
    };
    match **cause {
        Reason::ApiRefusedKey => SetupError::Wrong {
            variable: API_KEY,
            why: (
                "Anthropic không chấp nhận khóa này. Hãy tạo khóa mới và sao chép đầy đủ.",
                "Anthropic does not accept this key. Create a new one, and copy all of it.",
            ),
        },
        Reason::WorkspaceNeeded => SetupError::Wrong {
            variable: WORKSPACE_ID,
            why: (
                "Khóa này cần đúng mã workspace của nó. Mã nằm ở mục Workspaces của Anthropic.",
                "This key needs the ID of its workspace, which Anthropic lists under Workspaces.",
            ),
        },
        _ => SetupError::Failed(error.summary),
    }
}

impl From<SetupError> for ConnectError {
    fn from(error: SetupError) -> Self {
        Self::Refused(error)
    }
}

impl From<StoreError> for ConnectError {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}
