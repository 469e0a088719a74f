//! A turn of an owner's trial chat. It is built as a customer's is, and then stored in the trial instead of committed.

use std::{
    mem::take,
    sync::{Arc, Mutex},
};

use futures_util::FutureExt;
use jiff::{SignedDuration, Timestamp};

use super::{
    Worker,
    answer::{Asking, Purpose},
    reply::ReplyBuilder,
};
use crate::{
    agent::NoAnswer,
    domain::{
        Channel, Content, CustomerId, OrderUpdate, Reason, StaffName, Stage,
        audit::{Event, SEARCH_SHOP, StaffAction, ToolCall},
    },
    model::Model,
    ordering::Consent,
    store::{StoreError, Trial, TrialEffect, Turn},
};

/// The most messages in a trial chat. With their answers they fill a customer's history.
pub const MAX_TRIAL_MESSAGES: usize = 20;
/// A turn that has outlasted the model's time by this much was lost in a crash.
const TURN_GRACE: SignedDuration = SignedDuration::from_secs(13);
/// Replies are laid out as for this channel, which has buttons.
const CHANNEL: Channel = Channel::Messenger;

/// Why a trial's message was not taken.
#[derive(Clone, Copy)]
pub enum TrialRefusal {
    StillAnswering,
    Full,
    BudgetSpent,
}

impl Worker {
    /// Adds the owner's message to her trial chat, and then the bot's answer. A repeated `nonce` changes nothing.
    pub async fn try_out(
        self: &Arc<Self>,
        owner: StaffName,
        message: Content,
        nonce: String,
    ) -> Result<Result<(), TrialRefusal>, StoreError> {
        let store = &self.shop.store;
        let mut trial = store.trial(&owner).await?;
        if trial.nonce == nonce {
            return Ok(Ok(()));
        }
        if let Some(refusal) = self.trial_refusal(&trial).await? {
            return Ok(Err(refusal));
        }
        trial.append(&Event::MessageIn(message));
        (trial.nonce, trial.buttons) = (nonce, Vec::new());
        if !store.save_trial(&owner, &mut trial).await? {
            let is_repeat = store.trial(&owner).await?.nonce == trial.nonce;
            return Ok(if is_repeat { Ok(()) } else { Err(TrialRefusal::StillAnswering) });
        }
        // A job of its own, so that its cost is counted even if the browser leaves.
        let worker = self.clone();
        let job = self.jobs.spawn(async move {
            let store = &worker.shop.store;
            store.log(&Event::by_staff(owner.as_str(), StaffAction::TryBot, None)).await?;
            worker.answer_trial(&mut trial, Purpose::Trial).await?;
            store.save_trial(&owner, &mut trial).await
        });
        job.await.map_err(|_panic| StoreError::Unreadable)?.map(|_| Ok(()))
    }

    async fn trial_refusal(&self, trial: &Trial) -> Result<Option<TrialRefusal>, StoreError> {
        let records = trial.records();
        let messages = records.iter().filter(|record| matches!(record.event, Event::MessageIn(_)));
        Ok(if is_answering(trial, self.shop.agent.model()) {
            Some(TrialRefusal::StillAnswering)
        } else if messages.count() >= MAX_TRIAL_MESSAGES {
            Some(TrialRefusal::Full)
        } else if self.is_budget_spent().await? {
            Some(TrialRefusal::BudgetSpent)
        } else {
            None
        })
    }

    pub(super) async fn is_budget_spent(&self) -> Result<bool, StoreError> {
        let figures = self.shop.store.day_figures(&[self.shop.profile.load().today()]).await?;
        Ok(figures.iter().any(|day| day.cost >= self.shop.daily_budget()))
    }

    /// Adds the answer to the last message. If the model could not be reached, that is an apology, and this gives why.
    pub(super) async fn answer_trial(
        &self,
        trial: &mut Trial,
        purpose: Purpose,
    ) -> Result<Option<Reason>, StoreError> {
        let turn = trial.turn(self.shop.store.staff_settings().await?.version.as_deref())?;
        // Takes up what the owner has just changed, which is usually what she is trying.
        self.staff_settings_as_of(&turn).await?;
        let profile = self.shop.profile.load_full();
        let messages = turn.messages();
        // Messenger's ids are all digits, so this one owns no order.
        let customer = CustomerId::new(CHANNEL, "trial").expect("the id is plain");
        let asking = Asking { customer: &customer, purpose };
        let mut reply = ReplyBuilder::new(&profile, CHANNEL, &turn);
        reply.note_language(messages.iter().map(|message| &message.content));

        if let Some(consent) = Consent::among(&messages, reply.chat.draft.as_ref()) {
            let settlement = Box::pin(self.settlement(asking, &turn, consent, reply)).await?;
            if settlement.update.chats.iter().any(|chat| chat.closes_draft.is_some()) {
                trial.close_draft();
            }
            let reply = trial.append_reply(settlement.reply);
            trial.effects.extend(effect(&settlement.update).map(|effect| (reply, effect)));
            return Ok(None);
        }

        let (events, outage) = Box::pin(self.consult_in_trial(asking, &turn, &mut reply)).await?;
        let commit = reply.finish();
        for event in events.iter().chain(&commit.effects) {
            trial.append(event);
        }
        if commit.drops_draft.is_some() {
            trial.close_draft();
        }
        if let Some(reply) = commit.reply {
            trial.append_reply(reply);
        }
        (trial.memory, trial.language) = (Some(commit.memory), commit.language);
        Ok(outage)
    }

    /// Puts the agent's answer or an apology in the reply, and gives the turn's events and any outage.
    /// A failure raises no fault.
    async fn consult_in_trial(
        &self,
        asking: Asking<'_>,
        turn: &Turn,
        reply: &mut ReplyBuilder<'_>,
    ) -> Result<(Vec<Event>, Option<Reason>), StoreError> {
        let all_events = Mutex::new(Vec::new());
        let audit = |events: Vec<Event>| {
            let audited: Vec<_> = events.iter().filter_map(for_shops_log).collect();
            all_events.lock().expect("no holder panics").extend(events);
            async move { self.shop.store.audit_trial(&audited).await }
        };
        let record = |events| audit(events).map(|written| written.is_ok());
        let answer = self.ask_agent(asking, turn, &turn.waiting(), reply, record).await;
        audit(take(&mut reply.commit.events)).await?;
        let outage = match &answer {
            Err(why @ NoAnswer::ModelFailed(_)) => Some(why.reason()),
            Err(NoAnswer::Unwanted) => Some(StoreError::Slow.reason()),
            _ => None,
        };
        match answer {
            Ok(answer) => self.add_answer(asking.customer, answer, reply).await?,
            // Only a failed write to Redis stops a trial's turn.
            Err(NoAnswer::Unwanted) => reply.apologise(&StoreError::Slow.reason()),
            Err(why) => {
                if matches!(why, NoAnswer::Refused) {
                    reply.memory.withhold(&reply.commit.reads);
                }
                reply.apologise(&why.reason());
            }
        }
        Ok((all_events.into_inner().expect("no holder panics"), outage))
    }
}

/// Whether the last message's turn is under way.
pub fn is_answering(trial: &Trial, model: &Model) -> bool {
    trial.records().last().is_some_and(|last| {
        matches!(last.event, Event::MessageIn(_))
            && Timestamp::now() < last.time + model.turn_timeout() + TURN_GRACE
    })
}

/// What the update would have done, if more than drop a draft.
fn effect(update: &OrderUpdate) -> Option<TrialEffect> {
    let opens_request = update.chats.iter().any(|chat| chat.opens_request.is_some());
    match update.order.as_ref().map(|write| &write.after) {
        Some(order) if order.stage == Stage::Placed => Some(TrialEffect::Placed(order.total())),
        Some(order) => Some(TrialEffect::Accepted(order.total())),
        None => opens_request.then_some(TrialEffect::Requested),
    }
}

/// A call as the shop's log takes it. That log outlives erasures, so a call that may hold a real customer's phone
/// or order goes in without its input and result.
fn for_shops_log(event: &Event) -> Option<Event> {
    match event {
        Event::ToolCall(call) if call.tool != SEARCH_SHOP => Some(Event::ToolCall(ToolCall {
            input: serde_json::json!({}),
            result: "…".to_owned(),
            ..call.clone()
        })),
        Event::ToolCall(_) | Event::ModelCall(_) => Some(event.clone()),
        _ => None,
    }
}
