//! The commands that an owner runs on a store with a long past.

use std::{
    fs,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use crate::{
    common::{
        history, load,
        measure::{mebibytes, milliseconds, peak_memory, timed},
        table::{self, Figures, figures},
    },
    support::{Signal, World, until},
};

pub fn run() {
    table::by_size("Commands", "audit events", 100_000, measure);
}

fn measure(events: usize) -> Figures {
    let mut world = load::unlimited().start();
    history::fill(&world, events);
    let mut rows = figures([("Redis's memory", mebibytes(load::redis_bytes(&world)))]);
    rows.push(command(&world, "audit --format jsonl"));
    rows.push(command(&world, "audit --customer messenger:7001"));
    let (backup, longest) = beside_webhooks(&world, || command(&world, "backup FILE"));
    rows.push(backup);
    rows.extend(figures([
        ("The longest wait of a webhook meanwhile", milliseconds(longest)),
        ("The backup's size", mebibytes(fs::metadata(world.path("FILE")).unwrap().len())),
    ]));
    rows.push(command(&world, "forget messenger:7001 --yes"));
    world.stop_bot(0, Signal::SIGTERM);
    rows.push(command(&world, "restore --replace FILE"));
    rows
}

/// Its time and peak memory.
fn command(world: &World, line: &str) -> (String, String) {
    let (args, start): (Vec<_>, _) = (line.split(' ').collect(), Instant::now());
    let mut child = world.command(&args).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while let Some(bytes) = peak_memory(child.id()) {
        peak = bytes;
        thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success(), "`shopbot {line}` failed");
    (format!("`{line}`"), format!("{}, {}", milliseconds(start.elapsed()), mebibytes(peak)))
}

/// Also gives the longest that a webhook took to get its 200 while the work ran, redeliveries included.
fn beside_webhooks<T: Send>(world: &World, work: impl FnOnce() -> T + Send) -> (T, Duration) {
    thread::scope(|scope| {
        let (work, mut longest) = (scope.spawn(work), Duration::ZERO);
        for number in (0..).take_while(|_| !work.is_finished()) {
            let customer = load::customer(world, number);
            let event = customer.text_event("hello");
            let deliver = || world.platforms.post(customer.channel, &event).status == 200;
            longest = longest.max(timed(|| until("a webhook to be taken", deliver)).1);
            thread::sleep(Duration::from_millis(20));
        }
        (work.join().unwrap(), longest)
    })
}
