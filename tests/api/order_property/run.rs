//! One seed's run: takes each step, waits for the bot, and has what happened judged.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use fastrand::Rng;
use jiff::{SignedDuration, tz::TimeZone};
use serde_json::Value;

use super::{
    Check,
    agreement::{self, Beliefs},
    consent::{self, LastSaid, Meaning},
    customers::{CHATS, friend_of},
    ledger::{Event, Ledger},
    model::{About, Call, Model},
    order::{Book, dong, number_in},
    pages::Pages,
    shop::{ITEMS, Shop},
    staff::{Action, Deed, Staff, Tap},
    steps::{self, Kill, Message, Situation, Step},
    told::{self, Ask, Obstacle, Said},
};
use crate::support::{
    Browser, Mishap, Sent, Signal, World, between, clock, platforms::now_ms, until,
};

/// How long the bot waits for the echo of a send that a kill cut short.
const ECHO_WAIT: SignedDuration = SignedDuration::from_secs(5);

pub struct Run {
    trail: Trail,
    world: World,
    owner: Browser,
    model: Model,
    rng: Rng,
    /// As they were after the last step.
    pages: Pages,
    ledger: Ledger,
    beliefs: Beliefs,
    chats: [ChatState; CHATS.len()],
    old_pages: Vec<Tap>,
    is_shop_paused: bool,
    loses_sends: Arc<AtomicBool>,
    /// How many of the platforms' deliveries have been judged.
    heard: usize,
    /// Staff's tap in this step, with the console's words for having carried it out.
    done: Option<(Deed, String)>,
}

#[derive(Default)]
struct ChatState {
    last_said: LastSaid,
    /// The two buttons of each summary, oldest first.
    buttons: Vec<Value>,
    /// The newest summary's, where the fake gives one.
    summary_id: Option<String>,
    webhooks: Vec<Value>,
    delayed_yes: Option<Value>,
    about: Option<About>,
}

/// The steps so far and what customers were told, which are printed if the run fails.
struct Trail {
    seed: u64,
    lines: Vec<String>,
}

impl Drop for Trail {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("--- steps of ORDER_SEED={}\n{}", self.seed, self.lines.join("\n"));
        }
    }
}

impl Run {
    pub fn start(seed: u64) -> Self {
        let shop = Shop::new(if seed.is_multiple_of(2) { 90_000 } else { 1 });
        let world = World::new()
            .file("shop.toml", shop.file())
            .env("MAX_ANSWERS_PER_HOUR", "10000")
            .env("DAILY_BUDGET_USD", "10000")
            .movable_clock();
        world.advance_clock(until_the_shops_midnight());
        let world = world.start();
        let owner = world.owner();
        for chat in &CHATS {
            world.customer(chat.channel, chat.id).ask("hello");
        }
        until("the greetings to end", || world.is_idle());
        world.model.take_turns();
        let loses_sends = Arc::<AtomicBool>::default();
        let loses = loses_sends.clone();
        world
            .platforms
            .script(move |_| loses.swap(false, SeqCst).then_some(Mishap::CutBeforeDelivery));
        Self {
            trail: Trail { seed, lines: Vec::new() },
            model: Model::install(&world),
            rng: Rng::with_seed(seed),
            pages: Pages::load(&owner),
            ledger: Ledger::new(shop),
            beliefs: Beliefs::default(),
            chats: Default::default(),
            old_pages: Vec::new(),
            is_shop_paused: false,
            heard: world.platforms.delivered().len(),
            done: None,
            loses_sends,
            world,
            owner,
        }
    }

    /// Gives the outcomes that occurred.
    pub fn take_steps(mut self, count: u64) -> Vec<&'static str> {
        let mut chat = 0;
        for _ in 0..count {
            // Messenger most often, since only it has buttons.
            if self.rng.u8(..4) == 0 {
                chat = self.rng.choice([0, 0, 1, 2]).unwrap();
            }
            let now = Situation {
                has_draft: self.ledger.drafts[chat].is_some(),
                has_waiting_change: self.ledger.waiting_in(chat).next().is_some(),
                is_taken_over: self.pages.is_taken_over(chat),
                is_shop_paused: self.is_shop_paused,
            };
            let (step, kill) = (steps::step(&mut self.rng, &now), steps::kill(&mut self.rng));
            self.take(chat, step, kill);
        }
        self.take(0, Step::Staff(Action::PauseShop(false)), None);
        self.take(0, Step::PassHalfAnHour, None);
        for chat in 0..CHATS.len() {
            self.take(chat, Step::Send(vec![Message::Ask(Call::LookUp)]), None);
        }
        self.ledger.outcomes
    }

    fn take(&mut self, chat: usize, step: Step, kill: Option<Kill>) {
        self.trail.lines.push(format!("chat {chat}: {step:?}, kill: {kill:?}"));
        match kill {
            Some(kill) => self.act_with_kill(chat, &step, kill),
            None => self.act(chat, &step),
        }
        until("the bot to be idle", || self.is_idle());
        // A late echo, or a message after the one that got the summary, can count as something said.
        let is_burst = matches!(&step, Step::Send(messages) if messages.len() > 1);
        let is_orderly = kill.is_none() && (!is_burst || CHATS[chat].sends_bursts_whole());
        if let Err(fault) = self.judge(chat, is_orderly) {
            panic!("with ORDER_SEED={}: {fault}", self.trail.seed);
        }
    }

    /// Messages that wait for a pause to end are no work for now.
    fn is_idle(&self) -> bool {
        self.due_within(60_000) == 0
    }

    fn due_within(&self, ms: i64) -> u64 {
        self.world.redis.query(&["ZCOUNT", "{shopbot}:due", "-inf", &(now_ms() + ms).to_string()])
    }

    fn is_paused(&self, chat: usize) -> bool {
        self.is_shop_paused || self.pages.is_taken_over(chat)
    }

    fn act(&mut self, chat: usize, step: &Step) {
        match step {
            Step::Send(messages) => {
                let webhooks = self.write(chat, messages);
                webhooks.iter().for_each(|webhook| post(&self.world, chat, webhook));
            }
            Step::Redeliver => {
                let recent = self.chats[chat].webhooks.iter().rev().take(4);
                self.rng.choice(recent).into_iter().for_each(|it| post(&self.world, chat, it));
            }
            Step::Staff(action) => {
                if let Some(tap) = self.prepare(*action, chat) {
                    self.submit(tap);
                }
            }
            Step::OpenPage(action) => {
                let tap = self.prepare(*action, chat);
                self.old_pages.extend(tap);
            }
            Step::TapOnOldPage => {
                if let Some(tap) = self.rng.choice(self.old_pages.iter().rev().take(3)).cloned() {
                    self.submit(tap);
                    self.ledger.outcomes.extend(self.done.is_none().then_some("old page refused"));
                }
            }
            Step::Race(yes, action) => self.race(chat, *yes, *action),
            Step::RaisePrice => self.raise_price(),
            Step::PassHalfAnHour => self.world.advance_clock(SignedDuration::from_mins(31)),
        }
    }

    fn act_with_kill(&mut self, chat: usize, step: &Step, kill: Kill) {
        if kill == Kill::BeforeTheStep || matches!(step, Step::PassHalfAnHour) {
            self.kill_and_restart(|| {});
            return self.act(chat, step);
        }
        let gate = match kill {
            Kill::InTheModelCall => Some(self.world.model.hold()),
            Kill::InTheSend { .. } => Some(self.world.platforms.hold()),
            _ => None,
        };
        self.act(chat, step);
        if let Some(gate) = &gate {
            until("the bot to reach the gate, or be idle", || gate.arrived() > 0 || self.is_idle());
        }
        let is_at_gate = gate.as_ref().is_some_and(|gate| gate.arrived() > 0);
        self.ledger.outcomes.extend(is_at_gate.then_some("kill with work under way"));
        self.loses_sends.store(is_at_gate && kill == Kill::InTheSend { arrives: false }, SeqCst);
        self.kill_and_restart(|| drop(gate));
        // The platform may not have had its 200.
        self.chats[chat].webhooks.last().into_iter().for_each(|it| post(&self.world, chat, it));
    }

    fn kill_and_restart(&mut self, while_down: impl FnOnce()) {
        self.world.stop_bot(self.world.bots.len() - 1, Signal::SIGKILL);
        while_down();
        self.world.lapse_leases();
        self.world.start_bot();
        let owner = std::mem::replace(&mut self.owner, self.world.browser());
        self.owner = owner.moved_to(&self.world.url(""));
        until("the lapsed leases to be taken up", || self.due_within(0) == 0);
        self.world.advance_clock(ECHO_WAIT);
    }

    /// Makes the webhooks for these messages, and notes whether they answer the chat's draft.
    fn write(&mut self, chat: usize, messages: &[Message]) -> Vec<Value> {
        let (webhooks, meanings): (Vec<_>, Vec<_>) =
            messages.iter().map(|&message| self.message(chat, message)).unzip();
        // A message without words, in a chat that staff have, may be an answer to them.
        let is_for_staff = self.pages.is_taken_over(chat)
            && messages
                .iter()
                .any(|it| matches!(it, Message::Typed("👍", _) | Message::Photo { .. }));
        let state = &mut self.chats[chat];
        if is_for_staff && state.last_said == LastSaid::Yes {
            state.last_said = LastSaid::Perhaps;
        }
        if let Some(draft) = &self.ledger.drafts[chat] {
            let together = CHATS[chat].sends_bursts_whole();
            let consents = consent::among(&meanings, &draft.ask, state.last_said, together);
            let is_void = consents.is_empty() && meanings.contains(&Meaning::Yes);
            self.ledger.consents[chat] = consents;
            self.ledger.outcomes.extend(is_void.then_some("yes that does not count"));
        }
        if meanings.iter().any(|&meaning| meaning != Meaning::Thanks) {
            state.last_said = LastSaid::No;
        }
        let webhooks = CHATS[chat].burst(webhooks);
        state.webhooks.extend(webhooks.clone());
        webhooks
    }

    fn message(&mut self, chat: usize, message: Message) -> (Value, Meaning) {
        let (customer, state) = (&CHATS[chat], &mut self.chats[chat]);
        let other =
            |webhook: Option<Value>| (webhook.unwrap_or(customer.text("hmm")), Meaning::Other);
        match message {
            Message::Typed(text, meaning) => (customer.text(text), meaning),
            Message::Ask(call) => {
                let (words, about) = self.model.plan(call, chat, &self.ledger, &mut self.rng);
                (state.about, state.delayed_yes) = (about, Some(customer.text("ok")));
                other(Some(customer.text(&words)))
            }
            Message::Tap { confirms, is_newest } => {
                let recent = state.buttons.iter().rev().take(if is_newest { 1 } else { 4 });
                let Some(buttons) = self.rng.choice(recent) else {
                    return (customer.text("ok"), Meaning::Yes);
                };
                let is_current =
                    self.ledger.drafts[chat].is_some() && state.buttons.last() == Some(buttons);
                let meaning = if is_current { Meaning::Tap { confirms } } else { Meaning::Other };
                (customer.tap(&buttons[usize::from(!confirms)]), meaning)
            }
            Message::Photo { caption } => {
                other(Some(customer.photo(caption, &self.world.platforms.url())))
            }
            Message::EditedYes => other(customer.edited_yes()),
            Message::YesQuotingAnother => other(customer.yes_quoting("older")),
            Message::YesQuotingTheSummary => {
                let quoting = state.summary_id.as_ref().and_then(|id| customer.yes_quoting(id));
                (quoting.unwrap_or(customer.text("ok")), Meaning::Yes)
            }
            Message::DelayedYes => other(state.delayed_yes.take()),
        }
    }

    fn prepare(&mut self, action: Action, chat: usize) -> Option<Tap> {
        let Self { owner: browser, pages, ledger, rng, .. } = self;
        Staff { browser, pages, ledger, rng }.prepare(action, chat)
    }

    fn submit(&mut self, tap: Tap) {
        let words = tap.form.submit(&self.owner);
        self.trail.lines.push(format!("    {} {:?}: {words:?}", tap.form.path, tap.deed));
        if let Deed::PauseShop(paused) = tap.deed {
            self.is_shop_paused = paused;
        }
        self.done = words.map(|words| (tap.deed.clone(), words));
        self.old_pages.push(tap);
    }

    fn race(&mut self, chat: usize, yes: Message, action: Action) {
        let tap = self.prepare(action, chat);
        let (webhook, courier) =
            (self.write(chat, &[yes]).remove(0), self.world.platforms.courier());
        // Staff's tap takes longer to reach its write, so the yes sets off after a few pages of its own.
        let (head_start, health) = (self.rng.u8(..6), self.world.url("/readyz"));
        let customer = clock::spawn(move || {
            (0..head_start).for_each(|_| _ = crate::support::get(&health));
            courier.deliver(CHATS[chat].channel, &webhook)
        });
        if let Some(tap) = tap {
            self.submit(tap);
            self.ledger.outcomes.push("race");
        }
        assert!(customer.join().unwrap());
        if self.done.is_some() {
            self.ledger.consents[chat].iter_mut().for_each(|consent| consent.is_certain = false);
        }
    }

    fn raise_price(&mut self) {
        let item = self.rng.choice(ITEMS).unwrap();
        let price = self.ledger.shop.raise_price(item);
        self.world.write("shop.new", self.ledger.shop.file());
        std::fs::rename(self.world.path("shop.new"), self.world.path("shop.toml")).unwrap();
        until("the new price", || {
            let menu = self.owner.page("/console/menu");
            dong(between(&menu, &format!("<b>{item}</b>"), "</small>")) == price
        });
    }

    fn judge(&mut self, chat: usize, is_orderly: bool) -> Check {
        self.pages = Pages::load(&self.owner);
        let (before, book) = (self.ledger.book.clone(), self.pages.book());
        let messages = self.new_messages();
        let told = self.told(&messages, &book, is_orderly);
        self.ledger = self.explain(&told, &book)?;

        for (chat, sent) in &messages {
            self.beliefs.hear(*chat, &sent.text, &self.ledger)?;
        }
        self.beliefs.agree_with(&book)?;
        agreement::export_agrees(&self.pages, &book)?;
        agreement::cards_agree(&self.pages, &self.ledger)?;
        let active = Vec::from_iter(messages.iter().map(|(chat, _)| *chat).chain([chat]));
        for turn in self.world.model.take_turns() {
            agreement::model_agrees(&turn, &active, [&before, &book])?;
            let has_orders = !agreement::orders_shown_to_model(&turn, chat).is_empty();
            self.ledger.outcomes.extend(has_orders.then_some("model shown an order"));
        }
        Ok(())
    }

    /// What each chat has received in this step. A message that a kill made the bot send twice counts once.
    fn new_messages(&mut self) -> Vec<(usize, Sent)> {
        let delivered = self.world.platforms.delivered().split_off(self.heard);
        self.heard += delivered.len();
        let chat_of = |sent: &Sent| CHATS.iter().position(|chat| chat.id == sent.to).unwrap();
        let mut messages = Vec::from_iter(delivered.into_iter().map(|sent| (chat_of(&sent), sent)));
        messages.sort_by_key(|(chat, _)| *chat);
        messages.dedup_by_key(|(_, sent)| sent.body.clone());
        let lines = messages.iter().map(|(chat, sent)| format!("    to {chat}: {:?}", sent.text));
        self.trail.lines.extend(lines);
        messages
    }

    /// Reads the messages, and notes each chat's buttons and whether a summary came last.
    fn told(&mut self, messages: &[(usize, Sent)], book: &Book, is_orderly: bool) -> Vec<Event> {
        let (mut events, mut repeats_draft) = (Vec::new(), false);
        for &(chat, ref sent) in messages {
            let is_certain = is_orderly && !self.is_paused(chat);
            let state = &mut self.chats[chat];
            state.last_said = LastSaid::No;
            let mut said = told::said(&sent.text);
            if let Some(Said::Summary { ask, number }) = &mut said {
                state.last_said = if is_certain { LastSaid::Yes } else { LastSaid::Perhaps };
                state.summary_id = Some(sent.message_id.clone()).filter(|id| !id.is_empty());
                state.buttons.extend(sent.body["message"].get("quick_replies").cloned());
                if number.is_none() && !matches!(ask, Ask::Order { .. }) {
                    *number = state.order_asked_about(chat, book);
                }
            }
            let asks_again = match said {
                Some(Said::OldButton) => self.ledger.drafts[chat].is_some(),
                Some(Said::Refused(it)) => matches!(it, Obstacle::PriceChanged | Obstacle::Expired),
                _ => false,
            };
            events.extend(said.map(|said| Event::Told { chat, said, repeats_draft }));
            repeats_draft = asks_again;
        }
        events
    }

    /// The ledger after this step. Staff's tap may have come at any point among the messages.
    fn explain(&mut self, told: &[Event], book: &Book) -> Result<Ledger, String> {
        let Some((deed, words)) = self.done.take() else { return self.ledger.after(told, book) };
        let entered = told.iter().find_map(|event| match event {
            Event::Told { said: Said::Entered(number), .. } => Some(number.clone()),
            _ => None,
        });
        let done = [Event::Done { deed: deed.into(), new_number: entered.or(number_in(&words)) }];
        let mut faults = Vec::new();
        for place in 0..=told.len() {
            match self.ledger.after(&[&told[..place], &done, &told[place..]].concat(), book) {
                Ok(ledger) => return Ok(ledger),
                Err(fault) => faults.push(fault),
            }
        }
        faults.dedup();
        Err(faults.join("\nor else "))
    }
}

impl ChatState {
    fn order_asked_about(&self, chat: usize, book: &Book) -> Option<String> {
        match self.about.as_ref()? {
            About::Number(number) => Some(number.clone()),
            About::FriendsLatest => {
                let latest = book.iter().rfind(|(_, order)| order.chat == Some(friend_of(chat)));
                latest.map(|(number, _)| number.clone())
            }
        }
    }
}

fn post(world: &World, chat: usize, webhook: &Value) {
    world.platforms.post(CHATS[chat].channel, webhook).assert_ok();
}

/// A run starts just after it, so that all its orders are of one day.
fn until_the_shops_midnight() -> SignedDuration {
    let now = TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(clock::now());
    SignedDuration::from_hours(24 - i64::from(now.hour()))
}
