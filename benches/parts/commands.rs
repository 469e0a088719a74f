//! The commands that an owner runs on a store with a long past.

use std::{
    fs,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use crate::{
    common::{
        history, holds, load,
        measure::{mebibytes, milliseconds, peak_memory, reset_peak_memory, resident_memory},
        table::{self, Figures, figures},
    },
    support::{Signal, World},
};

pub fn run() {
    table::by_size("Commands", "audit events", 100_000, measure);
}

fn measure(events: usize) -> Figures {
    let mut world = load::unlimited().start();
    history::fill(&world, events);
    let mut rows = figures([("Redis's memory", mebibytes(load::redis_bytes(&world)))]);
    holds::log_slow_commands(&world);
    rows.push(command(&world, "audit --format jsonl"));
    rows.push(command(&world, "audit --customer messenger:7001"));
    let back_up = || load::beside_webhooks(&world, || command(&world, "backup FILE"));
    let ((backup, longest), growth) = redis_growth(&world, back_up);
    rows.push(backup);
    rows.extend(figures([
        ("The longest wait of a webhook meanwhile", milliseconds(longest)),
        ("The growth of Redis's memory meanwhile", growth),
        ("The backup's size", mebibytes(fs::metadata(world.path("FILE")).unwrap().len())),
    ]));
    rows.push(command(&world, "forget messenger:7001 --yes"));
    world.stop_bot(0, Signal::SIGTERM);
    rows.push(command(&world, "restore --replace FILE"));
    rows.extend(figures([(
        "The longest hold of Redis by any of these",
        holds::slowest_command(&world),
    )]));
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

/// Also gives how far Redis's resident memory rose meanwhile. Unlike `used_memory`, that counts Lua's.
fn redis_growth<T>(world: &World, work: impl FnOnce() -> T) -> (T, String) {
    let redis = load::redis_process(world);
    reset_peak_memory(redis);
    let (before, result) = (resident_memory(redis).unwrap(), work());
    let growth = peak_memory(redis).unwrap().saturating_sub(before);
    (result, format!("{}, {:.1}%", mebibytes(growth), 100.0 * growth as f64 / before as f64))
}
