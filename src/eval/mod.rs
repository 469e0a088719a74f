//! Test conversations, run through the real bot in a sandbox and judged by code.

mod case;
mod message;
mod suite;

use std::{path::Path, time::Duration};

use anyhow::Context;
use tokio::time::{Instant, sleep, timeout};

pub use self::{case::Case, suite::Suite};
use crate::{
    config::{Env, Profile},
    domain::{
        Shortfall, StaffSettingsChange, Usd,
        audit::{Event, Record, Seq},
    },
    sandbox::{Customers, Sandbox, Sender, ShopCopy},
    store::BookIndex,
};

const POLL: Duration = Duration::from_millis(10);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_ORDERS: usize = 50;

/// One run of one case.
pub struct Trial {
    /// Each way in which the run fell short. Empty if it passed.
    pub faults: Vec<Shortfall>,
    pub records: Vec<Record>,
    /// How long each turn took until its reply was out.
    pub waits: Vec<Duration>,
}

impl Trial {
    /// Runs the case once, on a Redis of its own, so that no history, proof or count of guesses carries over.
    pub async fn run(
        case: &Case,
        env: &Env,
        shop_file: &Path,
        profile: &Profile,
        copy: Option<&ShopCopy>,
    ) -> anyhow::Result<Self> {
        let sandbox = Sandbox::start(env, Some(shop_file), copy).await?;
        let trial = Self::converse(case, &sandbox.customers, profile).await;
        sandbox.stop().await;
        trial
    }

    pub fn model_calls(&self) -> impl Iterator<Item = Usd> {
        self.records.iter().filter_map(|record| match &record.event {
            Event::ModelCall(call) => Some(call.cost_usd),
            _ => None,
        })
    }

    async fn converse(
        case: &Case,
        customers: &Customers,
        profile: &Profile,
    ) -> anyhow::Result<Self> {
        for name in &case.sold_out {
            let product = profile.catalogue.products().iter().find(|it| it.name == *name);
            let product = product.with_context(|| format!("the shop has no product {name:?}"))?;
            let (switch, name) = (product.id.0.clone(), name.clone());
            let change = StaffSettingsChange::SoldOut { switch, name, sold_out: true };
            customers.store.change_staff_settings("eval", change).await?;
        }
        let customer = case.customer();
        let (mut records, mut waits, mut last_turn) = (Vec::new(), Vec::new(), 0);
        let mut replies = Vec::new();
        for turn in &case.say {
            let began = Instant::now();
            for message in turn.all() {
                message.send(customers, &customer, &replies).await?;
            }
            let settled = async {
                while customers.store.listed_comments(0, 1).await?.waiting > 0
                    || !customers.is_idle().await?
                {
                    sleep(POLL).await;
                }
                anyhow::Ok(())
            };
            timeout(ANSWER_TIMEOUT, settled).await.context("the bot did not answer")??;
            waits.push(began.elapsed());
            last_turn = records.len();
            let conversation = customers.conversation(&customer, Seq(last_turn as u64)).await?;
            records.extend(conversation.records);
            replies
                .push(conversation.thread.bubbles.into_iter().rfind(|it| it.from == Sender::Shop));
        }
        let mut faults = case.checks().judge(&records, &records[last_turn..]);
        let booked =
            customers.store.book(BookIndex::Chat(&customer), None, None, MAX_ORDERS).await?;
        faults.extend(case.judge_orders(&booked));
        Ok(Self { faults, records, waits })
    }
}
