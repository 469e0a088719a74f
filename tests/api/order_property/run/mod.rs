//! One seed's run: takes each step, waits for the bot, and has what happened judged.

mod act;
mod judge;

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
    agreement::Beliefs,
    consent::LastSaid,
    customers::CHATS,
    ledger::Ledger,
    model::{About, Call, Model},
    pages::Pages,
    shop::Shop,
    staff::{Action, Deed, Tap},
    steps::{self, Kill, Message, Situation, Step},
};
use crate::support::{Browser, Mishap, World, clock, platforms::now_ms, until};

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
        let shop = Shop::new(if seed.is_multiple_of(2) { 200_000 } else { 1 });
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
            pages: Pages::load(&owner, 0),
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
                self.pages = Pages::load(&self.owner, chat);
            }
            let is_noticed = self.chats[chat].last_said != LastSaid::No || self.rng.u8(..3) == 0;
            let now = Situation {
                has_draft: self.ledger.drafts[chat].is_some() && is_noticed,
                has_waiting_change: self.ledger.waiting_in(chat).next().is_some(),
                is_taken_over: self.pages.is_taken_over(),
                is_shop_paused: self.is_shop_paused,
            };
            let (step, kill) = (steps::step(&mut self.rng, &now), steps::kill(&mut self.rng));
            self.take(chat, step, kill);
        }
        // With every pause over, the model is asked about each chat's orders once more.
        self.take(chat, Step::Staff(Action::PauseShop(false)), None);
        self.take(chat, Step::PassHalfAnHour, None);
        for chat in 0..CHATS.len() {
            self.pages = Pages::load(&self.owner, chat);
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
}

/// A run starts just after it, so that all its orders are of one day.
fn until_the_shops_midnight() -> SignedDuration {
    let now = TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(clock::now());
    SignedDuration::from_hours(24 - i64::from(now.hour()))
}
