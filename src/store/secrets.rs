//! The keys and tokens that the owner set in the console, and how far her set-up has come.

use std::collections::HashMap;

use redis::{AsyncCommands, ExistenceCheck, SetExpiry, SetOptions};
use serde::Serialize;
use strum::VariantArray;

use super::{
    Store, StoreError,
    entry::Entry,
    script::{
        json_text,
        shared::{KEY_SECRETS, KEY_SETUP},
    },
};
use crate::{
    config::{Env, Service},
    domain::{
        Channel,
        audit::{Event, StaffAction},
    },
};

const STAGED: &str = "secrets:staged";
/// Longer than the calls that subscribe a channel can take.
const STAGED_SECONDS: u64 = 60;
const HIDDEN: &str = "hidden";

#[derive(Clone, Default)]
pub struct SetupProgress {
    /// The channels that have delivered a reply to a customer's message since they were connected.
    pub answered: Vec<Channel>,
    /// The checklist's banner is no longer shown.
    pub is_hidden: bool,
}

#[derive(Serialize)]
pub(super) struct SecretsArgs<'a> {
    remove: &'static [&'static str],
    set: HashMap<&'static str, &'a str>,
    answered_field: Option<String>,
    entry: Entry,
}

impl Store {
    pub async fn secrets(&self) -> Result<Env, StoreError> {
        Ok(self.secrets_and_progress().await?.0)
    }

    pub async fn secrets_and_progress(&self) -> Result<(Env, SetupProgress), StoreError> {
        let (secrets, marks): (HashMap<String, String>, Vec<String>) = redis::pipe()
            .hgetall(self.key(KEY_SECRETS))
            .hkeys(self.key(KEY_SETUP))
            .query_async(&mut self.redis.clone())
            .await?;
        let channels = Channel::VARIANTS.iter().copied();
        let progress = SetupProgress {
            answered: channels.filter(|&it| marks.contains(&answered_field(it))).collect(),
            is_hidden: marks.iter().any(|mark| mark == HIDDEN),
        };
        Ok((secrets.into(), progress))
    }

    /// Stores the service's variables from `values`, or with `None` removes them. Only its name is logged.
    pub async fn set_secrets(
        &self,
        staff: &str,
        service: Service,
        values: Option<&Env>,
    ) -> Result<(), StoreError> {
        let action = values.map_or(StaffAction::RemoveSecret, |_| StaffAction::SetSecret);
        let args = SecretsArgs {
            remove: service.form.variables,
            set: values.map(|values| variables_of(service, values)).unwrap_or_default(),
            answered_field: service.channel().map(answered_field),
            entry: Entry::from(&Event::by_staff(staff, action, Some(service.name.to_owned()))),
        };
        self.run(&args).await.map(drop)
    }

    /// Shows every process the secrets that a platform is about to try. False while another attempt does.
    pub async fn stage_secrets(&self, service: Service, values: &Env) -> Result<bool, StoreError> {
        let once = SetOptions::default()
            .conditional_set(ExistenceCheck::NX)
            .with_expiration(SetExpiry::EX(STAGED_SECONDS));
        let (key, json) = (self.key_of(STAGED, service), json_text(&variables_of(service, values)));
        Ok(self.redis.clone().set_options(key, json, once).await?)
    }

    pub async fn staged_secrets(&self, service: Service) -> Result<Option<Env>, StoreError> {
        let values: Option<HashMap<_, _>> = self.get_json(self.key_of(STAGED, service)).await?;
        Ok(values.map(Env::from))
    }

    pub async fn unstage_secrets(&self, service: Service) -> Result<(), StoreError> {
        Ok(self.redis.clone().del(self.key_of(STAGED, service)).await?)
    }

    pub async fn note_answered(&self, channel: Channel) -> Result<(), StoreError> {
        Ok(self.redis.clone().hset(self.key(KEY_SETUP), answered_field(channel), 1).await?)
    }

    pub async fn hide_setup(&self) -> Result<(), StoreError> {
        Ok(self.redis.clone().hset(self.key(KEY_SETUP), HIDDEN, 1).await?)
    }
}

fn variables_of(service: Service, values: &Env) -> HashMap<&'static str, &str> {
    service.form.variables.iter().filter_map(|&name| Some((name, values.get(name)?))).collect()
}

fn answered_field(channel: Channel) -> String {
    format!("answered:{channel}")
}
