//! The list of channels, and the adapters of those that a shop has set up.

use std::{any::Any, sync::Arc};

use strum::VariantArray;

use super::{Adapter, Failure, Platform, Rules, SendError, Sent};
use crate::{
    config::{Env, SettingError},
    domain::{Channel, CustomerId, Part, PartId, Reason},
    store::Store,
};

/// The one place that names every channel's folder.
fn registration(channel: Channel) -> Registration {
    match channel {
        Channel::Messenger => Registration::of::<super::messenger::Messenger>(),
        Channel::ZaloOa => Registration::of::<super::zalo_oa::ZaloOa>(),
        Channel::ZaloBot => Registration::of::<super::zalo_bot::ZaloBot>(),
    }
}

/// A channel's rules, whether or not it is set up.
pub fn rules(channel: Channel) -> &'static Rules {
    registration(channel).rules
}

/// The checked settings of every channel that is set up.
#[derive(Clone)]
pub struct ChannelSettings(Vec<(Channel, AdapterFactory)>);

/// The adapter of every channel that is set up.
pub struct Channels(Vec<(Channel, Arc<dyn Adapter>)>);

/// Holds one channel's settings, whatever their type, until Redis is there to make its adapter.
type AdapterFactory = Arc<dyn Fn(reqwest::Client, Store) -> Arc<dyn Adapter> + Send + Sync>;

struct Registration {
    rules: &'static Rules,
    read_settings: fn(&Env) -> Result<Option<AdapterFactory>, SettingError>,
}

impl Registration {
    fn of<P: Platform>() -> Self {
        let read_settings = |env: &Env| {
            Ok(P::settings(env)?.map(|settings| -> AdapterFactory {
                Arc::new(move |http, store| Arc::new(P::new(settings.clone(), http, store)))
            }))
        };
        Self { rules: P::RULES, read_settings }
    }
}

impl ChannelSettings {
    pub fn from_env(env: &Env) -> Result<Self, SettingError> {
        let mut set_up = Vec::new();
        for &channel in Channel::VARIANTS {
            let factory = (registration(channel).read_settings)(env)?;
            set_up.extend(factory.map(|factory| (channel, factory)));
        }
        Ok(Self(set_up))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Channels {
    pub fn new(settings: &ChannelSettings, http: reqwest::Client, store: Store) -> Self {
        let factories = settings.0.iter();
        Self(factories.map(|(channel, new)| (*channel, new(http.clone(), store.clone()))).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Channel, &Arc<dyn Adapter>)> {
        self.0.iter().map(|(channel, adapter)| (*channel, adapter))
    }

    pub fn enabled(&self) -> Vec<Channel> {
        self.iter().map(|(channel, _)| channel).collect()
    }

    /// `None` if the channel is not set up.
    pub fn get(&self, channel: Channel) -> Option<&Arc<dyn Adapter>> {
        self.iter().find_map(|(other, adapter)| (other == channel).then_some(adapter))
    }

    /// An adapter by its type, for a page that only its platform has.
    pub fn find<A: Adapter>(&self) -> Option<&A> {
        self.iter().find_map(|(_, adapter)| (&**adapter as &dyn Any).downcast_ref())
    }

    /// See [`Adapter::prepare`].
    pub async fn prepare(&self, customer: &CustomerId) -> Result<(), SendError> {
        self.adapter_of(customer)?.prepare(customer.platform_id()).await
    }

    /// See [`Adapter::send`].
    pub async fn send(
        &self,
        customer: &CustomerId,
        id: Option<&PartId>,
        part: &Part,
    ) -> Result<Sent, SendError> {
        self.adapter_of(customer)?.send(customer.platform_id(), id, part).await
    }

    /// The customer's name, if the platform gives it.
    pub async fn name_of(&self, customer: &CustomerId) -> Option<String> {
        let name = self.get(customer.channel())?.name_of(customer.platform_id()).await;
        name.filter(|name| !name.trim().is_empty())
    }

    /// See [`Adapter::settle`].
    pub async fn settle(&self) {
        for (_, adapter) in &self.0 {
            adapter.settle().await;
        }
    }

    fn adapter_of(&self, customer: &CustomerId) -> Result<&Arc<dyn Adapter>, SendError> {
        let missing = || Failure::Credentials.because(Reason::ChannelNotSetUp);
        self.get(customer.channel()).ok_or_else(missing)
    }
}
