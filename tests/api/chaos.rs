//! Every fault at once, while customers keep writing. `make chaos` runs it for longer.
//!
//! CHAOS_SEED fixes the order of the faults and the customers' pace, but not how threads interleave.

use std::{
    collections::HashSet,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, sleep},
    time::{Duration, Instant},
};

use fastrand::Rng;

use crate::support::{
    Channel, Marker, Mishap, Reply, Response, Signal, World,
    platforms::{Courier, messenger, zalo_bot, zalo_oa},
    until,
};

const PROCESSES: usize = 3;
const WRITERS: usize = 18;
/// Under the caps on waiting messages and on answers in an hour.
const MESSAGES_EACH: usize = 20;
/// Longer than a lease.
const FREEZE: Duration = Duration::from_secs(11);

#[derive(Clone, Copy, Debug)]
enum Blow {
    Kill,
    Terminate,
    Freeze,
    RestartRedis,
}

/// What one customer sent and had acknowledged.
struct Conversation {
    channel: Channel,
    id: String,
    said: Vec<Marker>,
}

/// Picks requests to go wrong, each once, since the bot rightly gives up on one that always does.
struct Luck(Mutex<(Rng, HashSet<String>)>);

#[test]
fn no_acknowledged_message_is_lost_answered_twice_or_answered_out_of_order() {
    let (seed, seconds) = (setting("CHAOS_SEED", 1041), setting("CHAOS_SECONDS", 12));
    println!("CHAOS_SEED={seed} CHAOS_SECONDS={seconds}");
    let mut rng = Rng::with_seed(seed);
    let mut world = World::new().env("DAILY_BUDGET_USD", "1000000");
    let running = (0..PROCESSES).map(|_| world.start_bot()).collect();
    // A kill between Zalo's spending a refresh token and its answer loses the token, whatever the bot does.
    world.zalo_oa("7999").ask("hello");
    upset_model(&world, Luck::new(rng.fork()));
    upset_platforms(&world, Luck::new(rng.fork()));

    let is_over = &AtomicBool::new(false);
    let end = Instant::now() + Duration::from_secs(seconds);
    let is_on = move || Instant::now() < end || !is_over.load(Ordering::Relaxed);
    let conversations: Vec<_> = thread::scope(|scope| {
        let start_writer = |writer| {
            let (courier, rng) = (world.platforms.courier(), rng.fork());
            scope.spawn(move || write(writer, &courier, rng, is_on))
        };
        let writers: Vec<_> = (0..WRITERS).map(start_writer).collect();
        let striker = scope.spawn(|| strike(&mut world, running, rng, end)).join();
        is_over.store(true, Ordering::Relaxed);
        striker.unwrap();
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });

    until("the queue to empty", || world.is_idle());
    for Conversation { channel, id, said } in &conversations {
        let mut replies = world.platforms.delivered_to(*channel, id);
        if *channel == Channel::ZaloBot {
            // It has no echoes, so a send whose outcome was never learned is rightly made again.
            replies.dedup();
        }
        assert_eq!(&Marker::all_in(&replies.concat()), said, "{channel}:{id}: {replies:#?}");
    }
    let messages: usize = conversations.iter().map(|conversation| conversation.said.len()).sum();
    println!("{messages} messages from {} customers were answered", conversations.len());
    assert!(messages > WRITERS);
}

fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a number"));
    std::env::var(name).map_or(default, parse)
}

/// Plays one customer after another.
fn write(
    writer: usize,
    courier: &Courier,
    mut rng: Rng,
    is_on: impl Fn() -> bool,
) -> Vec<Conversation> {
    let channel = Channel::ALL[writer % Channel::ALL.len()];
    let mut conversations = Vec::new();
    while is_on() {
        let id = format!("8{writer:02}{}", conversations.len());
        let (mut said, mut events) = (Vec::new(), Vec::new());
        while said.len() < MESSAGES_EACH && is_on() {
            let marker = Marker::new();
            let text = format!("{} {marker}", ["hello", "order 1041"][rng.usize(..2)]);
            let event = channel.text_event(&id, &text);
            assert!(courier.deliver(channel, &event), "no process took a webhook");
            said.push(marker);
            events.push(event);
            if rng.u8(..5) == 0 {
                courier.deliver(channel, &events[rng.usize(..events.len())]);
            }
            sleep(Duration::from_millis(rng.u64(..1000)));
        }
        conversations.push(Conversation { channel, id, said });
    }
    conversations
}

/// Deals rounds of every kind of blow until `end`. At most one process is frozen at a time.
fn strike(world: &mut World, mut running: Vec<usize>, mut rng: Rng, end: Instant) {
    while Instant::now() < end {
        let mut round = [Blow::Kill, Blow::Kill, Blow::Terminate, Blow::RestartRedis, Blow::Freeze];
        rng.shuffle(&mut round);
        let mut frozen = None;
        for blow in round {
            sleep(Duration::from_millis(rng.u64(300..1500)));
            println!("{blow:?}");
            let mut victim = || running.swap_remove(rng.usize(..running.len()));
            match blow {
                Blow::Kill | Blow::Terminate => {
                    let signal =
                        if matches!(blow, Blow::Kill) { Signal::SIGKILL } else { Signal::SIGTERM };
                    world.stop_bot(victim(), signal);
                    running.push(world.start_bot());
                }
                Blow::Freeze => {
                    let index = victim();
                    world.freeze_bot(index);
                    frozen = Some((index, Instant::now() + FREEZE));
                }
                Blow::RestartRedis => world.redis.restart(),
            }
        }
        let (index, thaw) = frozen.expect("every round has a freeze");
        sleep(thaw.saturating_duration_since(Instant::now()));
        world.thaw_bot(index);
        running.push(index);
        world.model.take_turns();
    }
}

fn upset_model(world: &World, luck: Luck) {
    world.model.script(move |turn| {
        luck.dawdle();
        let failures = [Reply::Cut, Reply::error(500, "failed"), Reply::error(529, "overloaded")];
        luck.pick(turn.question(), failures).unwrap_or_else(|| turn.read_back())
    });
}

fn upset_platforms(world: &World, luck: Luck) {
    world.platforms.script(move |sent| {
        luck.dawdle();
        let (failing, throttled) = match sent.channel {
            Channel::Messenger | Channel::Instagram => {
                (messenger::error(500, 2, 0), messenger::error(400, 613, 0))
            }
            // Its own code for throttling would hold the channel for up to a minute.
            Channel::ZaloOa => (zalo_oa::error(-200), Response::new(429, "")),
            Channel::ZaloBot => (zalo_bot::error(500), zalo_bot::error(429)),
        };
        let mishaps = [
            Mishap::Rejected(failing),
            Mishap::Rejected(throttled),
            Mishap::CutBeforeDelivery,
            Mishap::CutAfterDelivery,
        ];
        luck.pick(sent.text.clone(), mishaps)
    });
}

impl Luck {
    fn new(rng: Rng) -> Self {
        Self(Mutex::new((rng, HashSet::new())))
    }

    /// Slow answers are what lets a blow land in the middle of one.
    fn dawdle(&self) {
        let milliseconds = self.0.lock().unwrap().0.u64(..400);
        sleep(Duration::from_millis(milliseconds));
    }

    fn pick<T, const N: usize>(&self, request: String, failures: [T; N]) -> Option<T> {
        let (rng, failed) = &mut *self.0.lock().unwrap();
        (rng.u8(..8) == 0 && failed.insert(request)).then(|| rng.choice(failures))?
    }
}
