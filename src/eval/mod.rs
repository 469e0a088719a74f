//! Test conversations, run through the real bot in a sandbox and judged by code.

mod judge;
mod suite;

use std::{path::Path, time::Duration};

use anyhow::Context;
use tokio::time::{Instant, sleep, timeout};

pub use self::suite::{Case, Suite};
use crate::{
    config::Env,
    domain::{
        Usd,
        audit::{Event, Record, Seq},
    },
    sandbox::{Customers, Sandbox, ShopCopy},
};

const POLL: Duration = Duration::from_millis(10);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);

/// One run of one case.
pub struct Trial {
    /// Empty if it passed.
    pub faults: Vec<String>,
    pub records: Vec<Record>,
    /// For each turn, until its reply was out.
    pub waits: Vec<Duration>,
}

impl Trial {
    /// Each run has a Redis of its own, so that no history, proof or count of guesses carries over.
    pub async fn run(
        case: &Case,
        env: &Env,
        shop_file: &Path,
        copy: Option<&ShopCopy>,
    ) -> anyhow::Result<Self> {
        let sandbox = Sandbox::start(env, Some(shop_file), copy).await?;
        let trial = Self::converse(case, &sandbox.customers).await;
        sandbox.stop().await;
        trial
    }

    pub fn model_calls(&self) -> impl Iterator<Item = Usd> {
        self.records.iter().filter_map(|record| match &record.event {
            Event::ModelCall(call) => Some(call.cost_usd),
            _ => None,
        })
    }

    async fn converse(case: &Case, customers: &Customers) -> anyhow::Result<Self> {
        let customer = case.customer();
        let (mut records, mut waits, mut last_turn) = (Vec::new(), Vec::new(), 0);
        for turn in &case.say {
            let began = Instant::now();
            for text in turn.all() {
                customers.say(&customer, text).await?;
            }
            let settled = async {
                while !customers.is_idle().await? {
                    sleep(POLL).await;
                }
                anyhow::Ok(())
            };
            timeout(ANSWER_TIMEOUT, settled).await.context("the bot did not answer")??;
            waits.push(began.elapsed());
            last_turn = records.len();
            records.extend(customers.conversation(&customer, Seq(last_turn as u64)).await?.records);
        }
        Ok(Self { faults: judge::faults(case, &records, &records[last_turn..]), records, waits })
    }
}
