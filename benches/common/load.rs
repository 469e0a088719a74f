//! Customers who write on a fixed schedule, however slowly they are answered.

use std::{
    collections::HashMap,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use super::measure::{mebibytes, median_of, resident_memory, timed};
use crate::support::{Channel, Customer, Marker, Reply, Turn, World, until};

const MODEL_TIME: Duration = Duration::from_millis(800);

/// With limits on spending and pace out of the way.
pub fn unlimited() -> World {
    World::new()
        .env("DAILY_BUDGET_USD", "100000")
        .env("MAX_ANSWERS_PER_HOUR", "100000")
        .env("MAX_CONCURRENT_ANSWERS", "1024")
}

pub fn slow_model(world: &World, reply: impl Fn(&Turn) -> Reply + Send + Sync + 'static) {
    world.model.script(move |turn| {
        thread::sleep(MODEL_TIME);
        reply(turn)
    });
}

/// Customers take the channels in turn.
pub fn customer(world: &World, number: usize) -> Customer<'_> {
    world.customer(Channel::ALL[number % Channel::ALL.len()], &(1_000_000 + number).to_string())
}

pub fn bot_memory(world: &World) -> String {
    mebibytes(resident_memory(world.bots[0].process.id()).unwrap())
}

pub fn redis_bytes(world: &World) -> u64 {
    world.redis.query::<redis::InfoDict>(&["INFO", "memory"]).get("used_memory").unwrap()
}

pub fn redis_process(world: &World) -> u32 {
    world.redis.query::<redis::InfoDict>(&["INFO", "server"]).get("process_id").unwrap()
}

/// Sends `count` messages at `rate` a second, and gives the wait for each answer, shortest first.
pub fn steady<'a>(
    world: &'a World,
    rate: u32,
    count: usize,
    message: impl Fn(usize) -> (Customer<'a>, String),
) -> Vec<Duration> {
    let (start, mut asked) = (Instant::now(), Vec::new());
    thread::scope(|scope| {
        for index in 0..count {
            let due = start + Duration::from_secs(index as u64) / rate;
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let ((customer, text), marker) = (message(index), Marker::new());
            asked.push((marker.to_string(), Instant::now()));
            scope.spawn(move || customer.send(&format!("{text} {marker}")));
        }
    });
    until("every answer", || world.is_idle());
    let mut answered = HashMap::new();
    for sent in world.platforms.delivered() {
        answered.extend(Marker::all_in(&sent.text).iter().map(|m| (m.to_string(), sent.at)));
    }
    let wait = |(marker, at)| *answered.get(&marker).expect("an answer to every message") - at;
    let mut waits: Vec<_> = asked.into_iter().map(wait).collect();
    waits.sort();
    waits
}

pub fn mean(times: &[Duration]) -> Duration {
    times.iter().sum::<Duration>().div_f64(times.len() as f64)
}

/// The median wait of `runs` questions, one at a time, whose answers must hold `expected`.
pub fn median_wait<'a>(
    world: &'a World,
    runs: usize,
    expected: &str,
    message: impl Fn(usize) -> (Customer<'a>, String),
) -> Duration {
    let (report, sends) = mpsc::channel();
    world.platforms.script(move |sent| {
        drop(report.send(sent.clone()));
        None
    });
    let wait = |run| {
        let ((customer, text), start) = (message(run), Instant::now());
        let marker = customer.say(&text);
        let sent = sends.recv_timeout(Duration::from_secs(45)).expect("an answer");
        assert!(marker.is_in(&sent.text) && sent.text.contains(expected), "{}", sent.text);
        until("the answer to be recorded", || world.is_idle());
        sent.at - start
    };
    median_of((0..runs).map(wait).collect())
}

/// Also gives the longest that a webhook took to get its 200 while the work ran, redeliveries included.
pub fn beside_webhooks<T: Send>(world: &World, work: impl FnOnce() -> T + Send) -> (T, Duration) {
    thread::scope(|scope| {
        let (work, mut longest) = (scope.spawn(work), Duration::ZERO);
        for number in (0..).take_while(|_| !work.is_finished()) {
            let customer = customer(world, number);
            let event = customer.text_event("hello");
            let deliver = || world.platforms.post(customer.channel, &event).status == 200;
            longest = longest.max(timed(|| until("a webhook to be taken", deliver)).1);
            thread::sleep(Duration::from_millis(20));
        }
        (work.join().unwrap(), longest)
    })
}
