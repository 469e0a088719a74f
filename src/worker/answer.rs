//! One turn: from the waiting messages to a committed reply.

use std::{future::pending, mem::take, sync::Arc, time::Duration};

use jiff::{SignedDuration, Timestamp};

use super::{
    Worker,
    memory::Memory,
    notice::{Notice, disclosure, language_of},
    transcript::{self, is_too_long},
};
use crate::{
    access::{Access, Asker},
    agent::{NoAnswer, Question},
    channel,
    config::Shop,
    domain::{
        Content, Desk, Fault, FlagReason,
        audit::{Event, Record},
    },
    model::ErrorKind,
    store::{Commit, Lease, Next, Reply, StoreError, Turn},
    tools::Context,
};

const MOST_TRIES: u32 = 5;
const MOST_RERUNS: u32 = 2;
/// Once a customer has waited this long, a draft goes out even if they have written again.
const PATIENCE: SignedDuration = SignedDuration::from_secs(10);

/// A reply in the making.
struct Draft<'a> {
    shop: &'a Shop,
    memory: Memory,
    paragraphs: Vec<String>,
    by_model: bool,
    commit: Commit,
}

impl Worker {
    /// `reruns` counts the drafts just discarded because the customer wrote again.
    pub(super) async fn answer(
        &self,
        lease: &Lease,
        turn: Turn,
        reruns: u32,
    ) -> Result<Next, StoreError> {
        let shop = self.shop.load_full();
        let waiting = turn.waiting();
        if !turn.has_name && !turn.introduced {
            // A name is a nicety: with many waiting to be looked up, this one goes without.
            let _ = self.unnamed.try_send(lease.customer.clone());
        }
        let mut draft = Draft {
            shop: &shop,
            memory: Memory::read(turn.memory.as_deref()),
            paragraphs: Vec::new(),
            by_model: false,
            commit: Commit {
                reads: turn.reads(),
                saw_overflow: turn.overflowed,
                ..Commit::default()
            },
        };
        if !super::is_in_window(&lease.customer, turn.last_heard) {
            draft.commit.effects.push(Event::flag(FlagReason::Undelivered));
        } else if turn.tries >= MOST_TRIES || waiting.is_empty() {
            draft.memory.withhold(&draft.commit.reads);
            draft.apologise("the turn kept failing");
        } else if !self.react(lease, &turn, &waiting, &mut draft).await {
            self.store.release(lease, Duration::ZERO).await?;
            return Ok(Next { step: None, postponed: true });
        }
        let is_patient =
            waiting.iter().all(|record| Timestamp::now().duration_since(record.time) < PATIENCE);
        draft.commit.yields_to_burst = draft.by_model && reruns < MOST_RERUNS && is_patient;
        self.store.commit(lease, draft.finish(turn.introduced)).await
    }

    async fn desk_as_of(&self, turn: &Turn) -> Result<Arc<Desk>, StoreError> {
        let mut desk = self.desk.load_full();
        if desk.version != turn.desk_version {
            desk = Arc::new(self.store.desk().await?);
            self.desk.store(desk.clone());
        }
        Ok(desk)
    }

    /// False if the answer turned out not to be wanted.
    async fn react(
        &self,
        lease: &Lease,
        turn: &Turn,
        waiting: &[Record],
        draft: &mut Draft<'_>,
    ) -> bool {
        let any = |test: fn(&Content) -> bool| contents(waiting).any(test);
        let has_words = any(|content| content.has_words() && !is_too_long(content));
        if has_words {
            if turn.spent_today >= self.limits.daily_budget {
                self.faults
                    .raise(
                        Fault::Budget,
                        "today's DAILY_BUDGET_USD is spent; customers go to staff",
                    )
                    .await;
                draft.tell(Notice::Budget);
            } else if !draft.memory.take_answer(self.limits.answers_per_hour) {
                draft.tell(Notice::Flood);
            } else if !self.consult(lease, turn, waiting, draft).await {
                return false;
            }
        }
        let notices = [
            (Notice::TooLong, any(is_too_long)),
            (Notice::Attachment, any(Content::needs_eyes)),
            (Notice::Flood, turn.overflowed),
            (Notice::Sticker, !any(Content::has_words) && !any(Content::needs_eyes)),
        ];
        notices
            .into_iter()
            .filter(|(_, applies)| *applies)
            .for_each(|(notice, _)| draft.tell(notice));
        true
    }

    async fn consult(
        &self,
        lease: &Lease,
        turn: &Turn,
        waiting: &[Record],
        draft: &mut Draft<'_>,
    ) -> bool {
        let typing = async {
            // Only a courtesy: it never holds the answer up, and a fault will show when the reply is sent.
            let _ = self.channels.prepare(&lease.customer).await;
            pending().await
        };
        let answer = tokio::select! {
            biased;
            answer = self.ask_agent(lease, turn, waiting, draft) => answer,
            never = typing => never,
        };
        match answer.map(|markdown| channel::plain_text(&markdown)) {
            Ok(text) if text.trim().is_empty() => draft.apologise("the model's answer had no text"),
            Ok(text) => {
                draft.paragraphs.push(text);
                draft.by_model = true;
                draft.memory.answered();
                self.faults.clear(Fault::Model).await;
                self.faults.clear(Fault::Budget).await;
            }
            Err(NoAnswer::Unwanted) => return false,
            Err(why) => {
                self.metrics.failure("no_answer");
                match &why {
                    NoAnswer::Refused => draft.memory.withhold(&draft.commit.reads),
                    NoAnswer::ModelFailed(error) if error.kind != ErrorKind::BadRequest => {
                        self.faults.raise(Fault::Model, &error.summary).await;
                    }
                    _ => tracing::warn!("no answer: {why}"),
                }
                draft.apologise(&why.to_string());
            }
        }
        true
    }

    async fn ask_agent(
        &self,
        lease: &Lease,
        turn: &Turn,
        waiting: &[Record],
        draft: &mut Draft<'_>,
    ) -> Result<String, NoAnswer> {
        let Draft { shop, memory, commit, .. } = draft;
        let desk = self.desk_as_of(turn).await.map_err(|_| NoAnswer::Unwanted)?;
        let history = turn.history();
        memory.learn(history.iter().chain(waiting));
        let in_group = contents(waiting).any(|content| content.group);
        let asker = Asker {
            customer: &lease.customer,
            proof: take(&mut memory.proof),
            links: &turn.links,
            in_group,
        };
        let context = Context {
            shop,
            desk: &desk,
            access: Access::new(asker, shop, &self.orders, &self.store),
        };
        let (history, waiting) =
            (transcript::lines(&history, memory, shop), transcript::lines(waiting, memory, shop));

        let reads = &commit.reads;
        let record = |events: Vec<Event>| async move {
            self.metrics.model_calls(&events);
            self.store.record(lease, reads, &events).await.unwrap_or(false)
        };
        let question = Question { history: &history, waiting: &waiting, context: &context };
        let answer = self.agent.answer(question, &mut commit.events, record).await;
        self.metrics.model_calls(&commit.events);
        memory.proof = take(&mut context.access.proof());
        answer
    }
}

impl Draft<'_> {
    /// The flag is raised every time; the sentence is not repeated.
    fn tell(&mut self, notice: Notice) {
        self.tell_with_note(notice, None);
    }

    fn apologise(&mut self, why: &str) {
        self.tell_with_note(Notice::Apology, Some(why.to_owned()));
    }

    fn tell_with_note(&mut self, notice: Notice, note: Option<String>) {
        self.commit.effects.extend(notice.flag().map(|reason| Event::Handover { reason, note }));
        if self.memory.tell(notice) {
            self.paragraphs.push(notice.text(self.shop));
        }
    }

    fn finish(self, introduced: bool) -> Commit {
        let reply = (!self.paragraphs.is_empty()).then(|| {
            let body = self.paragraphs.join("\n\n");
            let opening =
                if introduced { String::new() } else { disclosure(self.shop, language_of(&body)) };
            let text = opening + &body;
            Reply { parts: channel::split(&text), text, perishable: self.by_model }
        });
        Commit { reply, memory: self.memory.write(), ..self.commit }
    }
}

fn contents(records: &[Record]) -> impl Iterator<Item = &Content> {
    records.iter().filter_map(|record| match &record.event {
        Event::MessageIn(content) => Some(content),
        _ => None,
    })
}
