//! One turn: from the waiting messages to a committed reply.

use std::{future::pending, mem::take, sync::Arc, time::Duration};

use jiff::{SignedDuration, Timestamp};

use super::{
    Worker,
    memory::is_too_long,
    photos::Photos,
    reply::ReplyBuilder,
    transcript::{self, Transcript},
};
use crate::{
    access::{Access, Asker},
    agent::{NoAnswer, Question},
    channel,
    domain::{
        ChatOrders, Content, CustomerId, Fault, FlagReason, Reason, StaffSettings,
        audit::{Event, Record},
    },
    model::ErrorKind,
    ordering::Consent,
    orders::AllOrders,
    payments::switch_to_transfer,
    sentences::Notice,
    store::{Lease, Next, StoreError, Turn},
    tools::{Capabilities, Context, ReplyExtras},
};

const MAX_TRIES: u32 = 5;
const MAX_RERUNS: u32 = 2;
/// Once a customer has waited this long, a reply goes out even if they have written again.
const MAX_WAIT_FOR_BURST: SignedDuration = SignedDuration::from_secs(10);

const HEARD_PHONE_NOTE: &str = " [The phone may be misheard, so no lookup takes it yet. \
    The chat reads it back after your reply: do not ask for it yourself]";

/// Whom a turn answers.
#[derive(Clone, Copy)]
pub(super) struct Asking<'a> {
    pub customer: &'a CustomerId,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Customer,
    /// An owner is trying the bot, so the turn uses up no guess and no order number.
    Trial,
    /// As a trial, and it finds no order, since its reply is kept where erasure does not reach.
    Case,
}

impl<'a> From<&'a Lease> for Asking<'a> {
    fn from(lease: &'a Lease) -> Self {
        Self { customer: &lease.customer, purpose: Purpose::Customer }
    }
}

impl Worker {
    /// `reruns` counts the replies just discarded because the customer wrote again.
    pub(super) async fn answer(
        &self,
        lease: &Lease,
        turn: &Turn,
        reruns: u32,
    ) -> Result<Next, StoreError> {
        self.staff_settings_as_of(turn).await?;
        let profile = self.shop.profile.load_full();
        let waiting = turn.waiting();
        if !turn.has_name && !turn.introduced {
            self.shop.fetch_name_later(&lease.customer);
        }
        let mut reply = ReplyBuilder::new(&profile, lease.customer.channel(), turn);
        reply.note_language(contents(&waiting));
        let consent = Consent::among(&turn.messages(), reply.chat.draft.as_ref());
        if let Some(consent) = consent.filter(|_| turn.tries < MAX_TRIES) {
            return Box::pin(self.settle(lease, turn, consent, reply)).await;
        } else if turn.is_with_staff {
            return Box::pin(self.shop.store.pass_to_staff(lease, turn.reads())).await;
        }
        if !channel::is_in_window(lease.customer.channel(), turn.last_heard) {
            reply.commit.effects.push(Event::flag(FlagReason::Undelivered));
        } else if turn.tries >= MAX_TRIES || waiting.is_empty() {
            reply.memory.withhold(&reply.commit.reads);
            reply.apologise(&Reason::TurnKeptFailing);
        } else if !self.react(lease, turn, &waiting, &mut reply).await {
            Box::pin(self.shop.store.release(lease, Duration::ZERO)).await?;
            return Ok(Next { step: None, postponed: true });
        }
        let is_patient = waiting
            .iter()
            .all(|record| Timestamp::now().duration_since(record.time) < MAX_WAIT_FOR_BURST);
        let yields_to_burst = reply.is_by_model() && reruns < MAX_RERUNS && is_patient;
        reply.commit.yields_below = yields_to_burst.then_some(self.shop.customer_budget());
        Box::pin(self.shop.store.commit(lease, reply.finish())).await
    }

    /// Logs a write or read that ends a turn early. Its messages stay waiting.
    pub(super) fn note_lost_turn(&self, error: &StoreError) {
        self.shop.note_store_error(error);
        self.shop.metrics.failure("store");
        tracing::error!("a turn was given up, and will be tried again: {error}");
    }

    /// Also brings the profile up to date, since an edit of that changes their version too.
    pub(super) async fn staff_settings_as_of(
        &self,
        turn: &Turn,
    ) -> Result<Arc<StaffSettings>, StoreError> {
        let staff_settings = self.staff_settings.load_full();
        if staff_settings.version == turn.settings_version {
            return Ok(staff_settings);
        }
        Box::pin(self.reload_staff_settings()).await
    }

    async fn reload_staff_settings(&self) -> Result<Arc<StaffSettings>, StoreError> {
        let staff_settings = Arc::new(self.shop.store.staff_settings().await?);
        self.shop.refresh_profile().await?;
        self.shop.refresh_connections().await?;
        self.staff_settings.store(staff_settings.clone());
        Ok(staff_settings)
    }

    /// False if the answer turned out not to be wanted.
    async fn react(
        &self,
        lease: &Lease,
        turn: &Turn,
        waiting: &[Record],
        reply: &mut ReplyBuilder<'_>,
    ) -> bool {
        if reply.profile.read_photos {
            let (store, mut earlier, unseen) =
                (&self.shop.store, turn.quoted(), &reply.memory.unseen);
            if !unseen.is_empty() {
                earlier.extend(turn.history().into_iter().filter(|it| unseen.contains(&it.seq)));
            }
            match Box::pin(Photos::choose(store, waiting, &earlier, &reply.chat, &reply.memory))
                .await
            {
                Ok(photos) => reply.photos = photos,
                Err(error) => {
                    self.note_lost_turn(&error);
                    return false;
                }
            }
        }
        let is_readable = contents(waiting).any(|content| reply.photos.make_readable(content));
        let needs_eyes = contents(waiting).any(|content| reply.photos.leave_to_staff(content));
        let has_too_long = contents(waiting).any(is_too_long);
        if is_readable {
            if !self.shop.agent.model().has_key() {
                reply.leave_to_staff();
            } else if turn.spent_today >= self.shop.daily_budget() {
                self.shop.faults.raise(Fault::Budget, &Reason::BudgetSpent).await;
                reply.tell(Notice::Budget);
            } else if turn.spent_on_customer >= self.shop.customer_budget()
                || !reply.memory.take_answer(self.shop.settings.answers_per_hour, turn.discarded)
            {
                reply.tell(Notice::Flood);
            } else if !self.consult(lease, turn, waiting, reply).await {
                return false;
            }
        }
        let notices = [
            (Notice::TooLong, has_too_long),
            (Notice::Attachment, needs_eyes),
            (Notice::Flood, turn.overflowed),
            (Notice::Sticker, !is_readable && !needs_eyes && !has_too_long),
        ];
        notices
            .into_iter()
            .filter(|(_, applies)| *applies)
            .for_each(|(notice, _)| reply.tell(notice));
        true
    }

    async fn consult(
        &self,
        lease: &Lease,
        turn: &Turn,
        waiting: &[Record],
        reply: &mut ReplyBuilder<'_>,
    ) -> bool {
        let typing = async {
            // Only a courtesy: it never holds the answer up, and a fault will show when the reply is sent.
            let _ = Box::pin(self.shop.channels.prepare(&lease.customer)).await;
            pending().await
        };
        let reads = &turn.reads();
        let record = |events: Vec<Event>| async move {
            let wanted = self.shop.store.record(lease, reads, &events).await;
            wanted.inspect_err(|error| self.note_lost_turn(error)).unwrap_or(false)
        };
        let answer = tokio::select! {
            biased;
            answer = self.ask_agent(lease.into(), turn, waiting, reply, record) => answer,
            never = typing => never,
        };
        Box::pin(self.shop.note_model_calls(&lease.customer)).await;
        match answer {
            Ok(answer) => match self.add_answer(&lease.customer, answer, reply).await {
                Ok(()) if reply.is_by_model() => self.shop.faults.clear(Fault::Budget).await,
                Ok(()) => {}
                Err(error) => {
                    self.note_lost_turn(&error);
                    return false;
                }
            },
            Err(NoAnswer::Unwanted) => return false,
            Err(why) => {
                self.shop.metrics.failure("no_answer");
                match &why {
                    NoAnswer::Refused => reply.memory.withhold(&reply.commit.reads),
                    // Its fault is logged, once for all customers.
                    NoAnswer::ModelFailed(error) if error.kind != ErrorKind::BadRequest => {}
                    _ => tracing::warn!("no answer: {why}"),
                }
                reply.commit.is_outage = matches!(why, NoAnswer::ModelFailed(_));
                if reply.commit.is_outage {
                    reply.memory.note_unseen(waiting);
                }
                reply.apologise(&why.reason());
            }
        }
        true
    }

    /// Adds the agent's answer to the reply, with what the tools' results mean for an order's money.
    pub(super) async fn add_answer(
        &self,
        customer: &CustomerId,
        (markdown, extras): (String, ReplyExtras),
        reply: &mut ReplyBuilder<'_>,
    ) -> Result<(), StoreError> {
        let text = channel::plain_text(&markdown);
        if text.trim().is_empty() && !extras.ends_turn() {
            reply.apologise(&Reason::AnswerHadNoText);
            return Ok(());
        }
        let payments = self.shop.payments(reply.profile);
        reply.paid_before = payments.paid_before(extras.request.as_ref()).await?;
        for order in &extras.orders_to_pay {
            let Some(request) = payments.request(order, reply.language()).await? else { continue };
            reply.ask_to_pay(request);
            reply.commit.order_updates.extend(switch_to_transfer(order, customer));
        }
        reply.answer(text, extras);
        Ok(())
    }

    /// Runs the agent on the waiting messages. `record` is as for [`Agent::answer`](crate::agent::Agent::answer).
    pub(super) async fn ask_agent<F: Future<Output = bool>>(
        &self,
        Asking { customer, purpose }: Asking<'_>,
        turn: &Turn,
        waiting: &[Record],
        reply: &mut ReplyBuilder<'_>,
        record: impl Fn(Vec<Event>) -> F,
    ) -> Result<(String, ReplyExtras), NoAnswer> {
        let ReplyBuilder { profile, memory, commit, chat, photos, .. } = reply;
        let staff_settings =
            self.staff_settings_as_of(turn).await.inspect_err(|error| self.note_lost_turn(error));
        let staff_settings = staff_settings.map_err(|_| NoAnswer::Unwanted)?;
        let history = turn.history();
        let mentions = memory.learn(turn, &history, waiting).await;
        let in_group = contents(waiting).any(|content| content.group);
        let asker = Asker {
            customer,
            texts: transcript::latest_texts(history.iter().chain(waiting), memory),
            proof: take(&mut memory.proof),
            links: &turn.links,
            in_group,
        };
        let orders = match purpose {
            Purpose::Case => AllOrders::none(),
            Purpose::Customer | Purpose::Trial => AllOrders {
                own: &self.shop.orders,
                book: staff_settings.has_book.then_some(&self.shop.store),
            },
        };
        let no_orders = ChatOrders::default();
        let context = Context {
            profile,
            capabilities: Capabilities::of(profile, Some(&self.shop.orders)),
            staff_settings: &staff_settings,
            access: Access::new(asker, profile, &staff_settings, orders, &self.shop.store)
                .counting_guesses(purpose == Purpose::Customer),
            store: &self.shop.store,
            customer,
            public_url: self.shop.settings.public_url.as_deref(),
            in_group,
            chat: if in_group { &no_orders } else { chat },
            extras: Default::default(),
        };
        let quoted = turn.quoted();
        let quotable = history.iter().chain(&quoted).collect();
        let transcript = Transcript { memory, profile, quotable };
        // The waiting messages come first, so that a photo which they quote stands beside the question.
        let mut waiting = transcript.lines(waiting, photos);
        let (history, history_from) = transcript.history(&history, photos);
        memory.history_from = history_from;
        if let (Some(_), Some(last)) = (memory.heard_phone(), waiting.last_mut()) {
            last.text.push_str(HEARD_PHONE_NOTE);
        }

        let record = |events: Vec<Event>| {
            self.shop.metrics.model_calls(&events);
            record(events)
        };
        let question =
            Question { history: &history, waiting: &waiting, mentions, context: &context };
        let answer = self.shop.agent.answer(question, &mut commit.events, record).await;
        self.shop.metrics.model_calls(&commit.events);
        memory.proof = take(&mut context.access.proof());
        let reply_extras = take(&mut *context.reply_extras());
        Ok((answer?, reply_extras))
    }
}

fn contents(records: &[Record]) -> impl Iterator<Item = &Content> {
    records.iter().filter_map(|record| match &record.event {
        Event::MessageIn(content) => Some(content),
        _ => None,
    })
}
