//! The list of channels, and the adapters of those that a shop has set up.

use std::{any::Any, sync::Arc};

use arc_swap::ArcSwap;
use strum::VariantArray;

use super::{Adapter, Failure, Platform, Rules, SendError, Sent, Setup};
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
        Channel::Instagram => Registration::of::<super::instagram::Instagram>(),
    }
}

/// A channel's rules, whether or not it is set up.
pub fn rules(channel: Channel) -> &'static Rules {
    registration(channel).rules
}

/// The channel whose webhook address and set-up page serve this one. For most, that is itself.
pub fn host(channel: Channel) -> Channel {
    rules(channel).connected_through.unwrap_or(channel)
}

/// How the console connects a channel. `None` if only the environment does.
pub fn setup(channel: Channel) -> Option<&'static dyn Setup> {
    registration(host(channel)).setup
}

/// The checked settings of every channel that is set up.
#[derive(Clone)]
pub struct ChannelSettings(Vec<Entry<AdapterFactory>>);

/// The adapter of every channel that is set up.
pub struct Channels {
    adapters: ArcSwap<Vec<Entry<Arc<dyn Adapter>>>>,
    http: reqwest::Client,
    store: Store,
}

#[derive(Clone)]
struct Entry<T> {
    channel: Channel,
    /// Those of its settings that can change while the bot runs.
    changeable: Env,
    value: T,
}

/// Holds one channel's settings, whatever their type, until Redis is there to make its adapter.
type AdapterFactory = Arc<dyn Fn(reqwest::Client, Store) -> Arc<dyn Adapter> + Send + Sync>;

struct Registration {
    rules: &'static Rules,
    setup: Option<&'static dyn Setup>,
    read_settings: fn(&Env) -> Result<Option<AdapterFactory>, SettingError>,
}

impl Registration {
    fn of<P: Platform>() -> Self {
        let read_settings = |env: &Env| {
            Ok(P::settings(env)?.map(|settings| -> AdapterFactory {
                Arc::new(move |http, store| Arc::new(P::new(settings.clone(), http, store)))
            }))
        };
        Self { rules: P::RULES, setup: P::SETUP, read_settings }
    }
}

impl ChannelSettings {
    pub fn from_env(env: &Env) -> Result<Self, SettingError> {
        let mut set_up = Vec::new();
        for &channel in Channel::VARIANTS {
            let Some(value) = (registration(channel).read_settings)(env)? else { continue };
            let mut changeable = Env::default();
            changeable.fill_from(env, setup(channel).map_or(&[], |it| it.form().variables));
            set_up.push(Entry { channel, changeable, value });
        }
        Ok(Self(set_up))
    }
}

impl Channels {
    pub fn new(settings: &ChannelSettings, http: reqwest::Client, store: Store) -> Self {
        let channels = Self { adapters: ArcSwap::default(), http, store };
        channels.update(settings);
        channels
    }

    /// Puts new settings in use. An adapter whose settings are the same is kept, since it may be
    /// renewing a token.
    pub fn update(&self, settings: &ChannelSettings) {
        let old = self.adapters.load();
        let adapters = settings.0.iter().map(|Entry { channel, changeable, value: factory }| {
            let kept = old.iter().find(|it| it.channel == *channel && it.changeable == *changeable);
            kept.cloned().unwrap_or_else(|| Entry {
                channel: *channel,
                changeable: changeable.clone(),
                value: factory(self.http.clone(), self.store.clone()),
            })
        });
        self.adapters.store(Arc::new(adapters.collect()));
    }

    /// An adapter from other settings, which is not put in use.
    pub fn make(&self, channel: Channel, settings: &ChannelSettings) -> Option<Arc<dyn Adapter>> {
        let factory = &settings.0.iter().find(|it| it.channel == channel)?.value;
        Some(factory(self.http.clone(), self.store.clone()))
    }

    pub fn all(&self) -> Vec<(Channel, Arc<dyn Adapter>)> {
        self.adapters.load().iter().map(|it| (it.channel, it.value.clone())).collect()
    }

    pub fn enabled(&self) -> Vec<Channel> {
        self.adapters.load().iter().map(|it| it.channel).collect()
    }

    /// `None` if the channel is not set up.
    pub fn get(&self, channel: Channel) -> Option<Arc<dyn Adapter>> {
        self.adapters.load().iter().find(|it| it.channel == channel).map(|it| it.value.clone())
    }

    /// An adapter by its type, for a page that only its platform has.
    pub fn find<A: Adapter>(&self) -> Option<Arc<A>> {
        let mut adapters = self.all().into_iter();
        adapters.find_map(|(_, adapter)| (adapter as Arc<dyn Any + Send + Sync>).downcast().ok())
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
        for (_, adapter) in self.all() {
            adapter.settle().await;
        }
    }

    fn adapter_of(&self, customer: &CustomerId) -> Result<Arc<dyn Adapter>, SendError> {
        let missing = || Failure::Credentials.because(Reason::ChannelNotSetUp);
        self.get(customer.channel()).ok_or_else(missing)
    }
}
