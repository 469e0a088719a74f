//! Random, seeded sequences of messages, staff actions, pauses and restarts leave no customer unattended.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use fastrand::Rng;
use jiff::SignedDuration;
use serde_json::json;

use crate::{
    attention::pause_shop,
    support::{
        Browser, Gate, Marker, Mishap, Reply, Signal, World,
        platforms::{messenger, now_ms},
        until,
    },
};

const CUSTOMERS: usize = 2;
const STEPS: usize = 90;
/// A reply from a platform's inbox answers the messages that are older than this.
const TYPING_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
enum Step {
    Write,
    AskForAPerson,
    WriteInAnotherApp,
    /// The platform refuses the next send for good.
    RefuseSend,
    /// Staff load the page that their later taps are made on.
    Look,
    Reply,
    Tap(&'static str),
    ReplyFromInbox,
    PauseShop(bool),
    PassMinutes(i64),
    Restart(Signal),
    /// The model hangs for the next three steps, so that they meet an answer under way.
    HoldModel,
}

const CHOICES: [Step; 24] = {
    use Step::*;
    #[rustfmt::skip]
    let choices = [
        Write, Write, Write, Write, Write, AskForAPerson, Look, Look, Look, Reply, Reply, Tap("take_over"),
        Tap("hand_back"), Tap("resolve"), ReplyFromInbox, PauseShop(true), PauseShop(false), PassMinutes(1),
        PassMinutes(31), Restart(Signal::SIGTERM), Restart(Signal::SIGKILL), HoldModel,
        WriteInAnotherApp, RefuseSend,
    ];
    choices
};

/// What the test knows of one conversation, from outside.
struct Chat {
    id: String,
    address: String,
    page: String,
    /// Messages that staff have not answered, each with when it was sent.
    unanswered: Vec<(Marker, i64)>,
}

struct Run {
    world: World,
    staff: Browser,
    chats: Vec<Chat>,
    refuse_next: Arc<AtomicBool>,
    /// Holds the markers that the bot cannot answer: those of refused replies, and those sent to another app.
    left_to_staff: Arc<Mutex<String>>,
}

impl Run {
    fn start() -> Self {
        let world = World::new().env("MAX_ANSWERS_PER_HOUR", "1000").movable_clock().start();
        world.model.script(|turn| {
            match turn.calls().is_empty() && turn.question().contains("person") {
                true => Reply::call("call_staff", json!({"reason": "They asked"})),
                false => turn.read_back(),
            }
        });
        let staff = world.staff();
        let open = |no| {
            let (id, address) = (format!("700{no}"), format!("/console/conversations/{no}"));
            world.messenger(&id).ask("hello");
            Chat { page: String::new(), id, address, unanswered: Vec::new() }
        };
        // The staff's account is the first conversation: the shop's own.
        let chats = (2..2 + CUSTOMERS).map(open).collect();
        let (refuse_next, left_to_staff) = <(Arc<AtomicBool>, Arc<Mutex<String>>)>::default();
        let (refuses, refused) = (refuse_next.clone(), left_to_staff.clone());
        world.platforms.script(move |sent| {
            refuses.swap(false, Ordering::SeqCst).then(|| {
                refused.lock().unwrap().push_str(&sent.text);
                Mishap::Rejected(messenger::error(400, 551, 0))
            })
        });
        Self { world, staff, chats, refuse_next, left_to_staff }
    }

    fn take(&mut self, step: Step, chat: usize) {
        let Self { world, staff, chats, refuse_next, left_to_staff } = self;
        let Chat { id, address, page, unanswered } = &mut chats[chat];
        if page.is_empty() || matches!(step, Step::Look) {
            *page = staff.page(address);
        }
        match step {
            Step::Write | Step::AskForAPerson => {
                let text = if matches!(step, Step::Write) { "hello" } else { "a person please" };
                let sent_at = now_ms();
                unanswered.push((world.messenger(id).say(text), sent_at));
            }
            Step::WriteInAnotherApp => {
                let (marker, sent_at) = (Marker::new(), now_ms());
                let event = messenger::text(id, &marker.to_string());
                let entry = json!({"id": messenger::PAGE_ID, "standby": [event]});
                world.messenger(id).post(&json!({"object": "page", "entry": [entry]}));
                left_to_staff.lock().unwrap().push_str(&marker.to_string());
                unanswered.push((marker, sent_at));
            }
            Step::RefuseSend => refuse_next.store(true, Ordering::SeqCst),
            Step::Reply => {
                let text = format!("staff {}", Marker::new());
                staff.submit_from(page, address, &[("text", &text)]);
                unanswered.retain(|(marker, _)| !marker.is_in(page));
            }
            Step::Tap(action) if page.contains(&format!("{address}/{action}")) => {
                let next = staff.submit_from(page, &format!("{address}/{action}"), &[]);
                if next.contains("Resolved.") {
                    unanswered.retain(|(marker, _)| !marker.is_in(page));
                } else if next.contains("Handed back to the bot.") {
                    let left = left_to_staff.lock().unwrap();
                    unanswered.retain(|(marker, _)| !(marker.is_in(page) && marker.is_in(&left)));
                }
            }
            Step::ReplyFromInbox => {
                let echo = messenger::echo(id, messenger::INBOX_APP_ID, "The owner here");
                world.messenger(id).post(&messenger::batch([echo]));
                let shown_before = now_ms() - TYPING_TIME.as_millis() as i64;
                unanswered.retain(|(_, sent_at)| *sent_at >= shown_before);
            }
            Step::PauseShop(paused) => pause_shop(staff, paused),
            Step::PassMinutes(minutes) => {
                world.advance_clock(SignedDuration::from_mins(minutes));
            }
            Step::Restart(signal) => {
                world.stop_bot(world.bots.len() - 1, signal);
                world.lapse_leases();
                world.start_bot();
                *staff = std::mem::replace(staff, world.browser()).moved_to(&world.url(""));
            }
            Step::Tap(_) | Step::Look | Step::HoldModel => {}
        }
    }

    /// Whether each message has been answered, or else is in `excused`.
    fn is_answered(&self, chat: &Chat, excused: &str) -> bool {
        let replies = self.world.messenger(&chat.id).replies().concat() + excused;
        chat.unanswered.iter().all(|(marker, _)| marker.is_in(&replies))
    }

    fn is_attended(&self, chat: &Chat) -> bool {
        self.is_answered(chat, "") || self.staff.needs_attention(&chat.address)
    }
}

fn holds_for(seed: u64) {
    let (mut run, mut rng, mut trail) = (Run::start(), Rng::with_seed(seed), Vec::new());
    let mut held: Option<(Gate, usize)> = None;
    for index in 0..STEPS {
        let (step, chat) = (rng.choice(CHOICES).unwrap(), rng.usize(..CUSTOMERS));
        // These two wait for the answers under way.
        let needs_the_model = matches!(step, Step::PassMinutes(_) | Step::Restart(Signal::SIGTERM));
        held.take_if(|(_, until)| needs_the_model || index > *until);
        trail.push((step, chat));
        run.take(step, chat);
        if matches!(step, Step::HoldModel) && held.is_none() {
            held = Some((run.world.model.hold(), index + 3));
        }
        if held.is_none() {
            let what = format!("every chat to be answered or flagged, with seed {seed}: {trail:?}");
            until(&what, || run.chats.iter().all(|chat| run.is_attended(chat)));
        }
    }

    // A flag for something else could hide a message that nobody has. With no pause left, the bot shows it.
    drop(held);
    run.take(Step::PauseShop(false), 0);
    run.take(Step::PassMinutes(31), 0);
    let what = format!("the bot to answer the rest, with seed {seed}: {trail:?}");
    until(&what, || {
        let left = run.left_to_staff.lock().unwrap().clone();
        run.chats.iter().all(|chat| run.is_answered(chat, &left) && run.is_attended(chat))
    });
}

#[test]
fn every_message_is_answered_or_in_needs_attention_after_each_step() {
    std::thread::scope(|scope| {
        for seed in 1..=4 {
            scope.spawn(move || holds_for(seed));
        }
    });
}
