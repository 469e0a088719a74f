//! A run of the owner's test cases. Each is a trial chat that is stored nowhere and can see no order.

use std::{future::pending, sync::Arc};

use tokio::time::sleep;

use super::{Worker, answer::Purpose};
use crate::{
    blocking,
    cases::{Checks, shop_digest},
    domain::{CaseResult, Content, Reason, RunEnd, SavedCase, ShopDigest, audit::Event},
    store::{LEASE, RunLease, StoreError, Trial},
};

impl Worker {
    /// Starts a run in the background, of all cases or of those with no result. False if one is under way.
    pub async fn run_cases(
        self: &Arc<Self>,
        owner: &str,
        only_the_rest: bool,
    ) -> Result<bool, StoreError> {
        let Some(lease) = self.shop.store.start_case_run(owner, only_the_rest).await? else {
            return Ok(false);
        };
        let worker = self.clone();
        self.jobs.spawn(async move {
            let end = tokio::select! {
                end = Box::pin(worker.run_each_case(&lease)) => end,
                never = worker.keep_run_leased(&lease) => never,
            };
            let end = end.unwrap_or_else(|error| {
                tracing::warn!("a run of the test cases was given up: {error}");
                RunEnd::Interrupted
            });
            // If this fails, the lease lapses and the run shows as interrupted.
            let _ = worker.shop.store.finish_case_run(&lease, &end).await;
        });
        Ok(true)
    }

    /// A digest of all that the bot knows of the shop now, including what was changed a moment ago.
    pub async fn shop_digest(&self) -> Result<ShopDigest, StoreError> {
        let (shop, settings) = (&self.shop, self.shop.store.staff_settings().await?);
        shop.refresh_profile().await?;
        let (profile, model) = (shop.profile.load_full(), shop.settings.model.first.name.clone());
        // It reads every product.
        Ok(blocking::run(move || shop_digest(&profile, &settings, &model)).await)
    }

    /// Runs the cases that have no result, one at a time, so that customers keep nearly all of the model's rate limit.
    async fn run_each_case(&self, lease: &RunLease) -> Result<RunEnd, StoreError> {
        let store = &self.shop.store;
        self.shop.refresh_connections().await?;
        for listed in store.cases().await?.cases.iter().filter(|listed| listed.result.is_none()) {
            match self.run_case(lease, &listed.case).await? {
                Ok(result) => store.record_case(lease, listed, &result).await?,
                Err(end) => return Ok(end),
            }
        }
        Ok(RunEnd::Finished)
    }

    /// The case's result, or why the run ends without one.
    async fn run_case(
        &self,
        lease: &RunLease,
        case: &SavedCase,
    ) -> Result<Result<CaseResult, RunEnd>, StoreError> {
        let shop = self.shop_digest().await?;
        let (mut chat, mut replies, mut last_turn) = (Trial::default(), Vec::new(), 0);
        for text in &case.say {
            if let Some(end) = self.reason_to_end(lease).await? {
                return Ok(Err(end));
            }
            last_turn = chat.append(&Event::MessageIn(Content::text(text))).0 as usize;
            if let Some(outage) = self.answer_trial(&mut chat, Purpose::Case).await? {
                return Ok(Err(RunEnd::ModelDown(outage)));
            }
            let reply = chat.records().into_iter().skip(last_turn).find_map(|it| match it.event {
                Event::Reply { text, .. } => Some(text),
                _ => None,
            });
            replies.push(reply.unwrap_or_default());
        }
        let records = chat.records();
        let shortfalls = Checks::from(case).judge(&records, &records[last_turn..]);
        let is_by_fallback = records
            .iter()
            .any(|it| matches!(&it.event, Event::ModelCall(call) if call.is_fallback));
        Ok(Ok(CaseResult { shortfalls, replies, shop, is_by_fallback }))
    }

    async fn reason_to_end(&self, lease: &RunLease) -> Result<Option<RunEnd>, StoreError> {
        Ok(if self.stopping.is_cancelled() || !self.shop.store.renew_case_run(lease).await? {
            Some(RunEnd::Interrupted)
        } else if !self.shop.agent.model().has_key() {
            Some(RunEnd::ModelDown(Reason::NoApiKey))
        } else if self.is_budget_spent().await? {
            Some(RunEnd::BudgetSpent)
        } else {
            None
        })
    }

    /// Renews the lease. Never returns: a turn under way is finished even without the lease, so that its cost
    /// is counted.
    async fn keep_run_leased<T>(&self, lease: &RunLease) -> T {
        loop {
            sleep(LEASE / 3).await;
            if let Ok(false) = self.shop.store.renew_case_run(lease).await {
                return pending().await;
            }
        }
    }
}
