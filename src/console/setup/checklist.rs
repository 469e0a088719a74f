//! How far each step has come, from what is stored and what the last real attempts did.

use strum::VariantArray;

use crate::{
    alerts::is_anyone_alerted,
    config::Service,
    console::{Viewer, paths},
    domain::{Channel, Fault},
    shop::Shop,
    store::StoreError,
};

/// How far a step has come. The variants go from worst to best, for `min` and `max`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    ToDo,
    Failing,
    Done,
}

pub struct Checklist {
    pub information: State,
    pub products: State,
    pub claude: State,
    pub channels: Vec<Link>,
    pub test_message: State,
    pub notifications: State,
    /// The bank services. They are optional, so they are not a step.
    pub banks: Vec<Link>,
}

/// A service, and the page that sets it up.
pub struct Link {
    pub name: &'static str,
    pub path: String,
    pub state: State,
}

impl State {
    fn of(is_set_up: bool, is_failing: bool) -> Self {
        match (is_set_up, is_failing) {
            (false, _) => Self::ToDo,
            (true, true) => Self::Failing,
            (true, false) => Self::Done,
        }
    }
}

impl Checklist {
    pub const STEPS: usize = 5;

    pub async fn load(shop: &Shop, viewer: &Viewer, faults: &[Fault]) -> Result<Self, StoreError> {
        let (connections, profile) = (shop.connections(), &viewer.profile);
        let mut channels = Vec::new();
        for &channel in Channel::VARIANTS {
            let (adapter, service) = (shop.channels.get(channel), Service::of_channel(channel));
            let account = match &adapter {
                Some(adapter) => adapter.account(viewer.language).await?,
                None if service.is_none() => continue,
                None => None,
            };
            channels.push(Link {
                name: viewer.channel(channel),
                path: service.map_or(paths::STATUS.to_owned(), paths::service),
                state: State::of(account.is_some(), faults.contains(&channel.into())),
            });
        }
        let answered = shop.setup_progress().answered;
        let has_answered = shop.channels.enabled().iter().any(|it| answered.contains(it));
        let bank = |service: Service| Link {
            name: service.name,
            path: paths::service(service),
            state: State::of(connections.has(service), false),
        };
        Ok(Self {
            information: State::of(profile.is_named() && !profile.info.trim().is_empty(), false),
            products: State::of(
                profile.catalogue.has_products(),
                faults.contains(&Fault::Products),
            ),
            claude: State::of(shop.agent.model().has_key(), faults.contains(&Fault::Model)),
            channels,
            test_message: State::of(has_answered, false),
            notifications: State::of(
                is_anyone_alerted(&shop.settings.alerts, &shop.channels, &shop.store).await?,
                false,
            ),
            banks: Service::BANKS.map(bank).into(),
        })
    }

    pub fn shop(&self) -> State {
        self.information.min(self.products)
    }

    pub fn channel(&self) -> State {
        self.channels.iter().map(|link| link.state).max().unwrap_or(State::ToDo)
    }

    pub fn steps_done(&self) -> usize {
        let steps: [_; Self::STEPS] =
            [self.shop(), self.claude, self.channel(), self.test_message, self.notifications];
        steps.iter().filter(|&&step| step == State::Done).count()
    }
}

/// How many steps the owner's banner says are left. It is 0 for good once she has hidden it or finished, since a
/// later fault has a banner of its own.
pub async fn steps_left(
    shop: &Shop,
    viewer: &Viewer,
    faults: &[Fault],
) -> Result<usize, StoreError> {
    shop.refresh_connections().await?;
    if shop.setup_progress().is_hidden {
        return Ok(0);
    }
    let left = Checklist::STEPS - Checklist::load(shop, viewer, faults).await?.steps_done();
    if left == 0 {
        // A full Redis must not close the console, and the next page tries again.
        let _ = shop.store.hide_setup().await;
    }
    Ok(left)
}
