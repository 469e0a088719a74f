//! How many messages a day a server with 1 GB holds: the bot and its private Redis, filled under that limit.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use crate::{
    common::{
        cgroup::Cgroup,
        history, load,
        measure::{mebibytes, milliseconds},
        sized,
        table::{self, figures},
        traffic,
    },
    support::{Signal, World, until},
};

const MIB: u64 = 1 << 20;
const LIMIT: u64 = 1_000_000_000;
/// Of the limit, what must stay free for Linux and the proxy, which are outside the group.
const FOR_THE_SYSTEM: u64 = 200 * MIB;
/// The fill stops here. The rest is for the pages that change while Redis rewrites its file.
const FULL: u64 = 660 * MIB;
const RETENTION_DAYS: usize = 90;
/// More than fit.
const MAX_COPIES: usize = 10_000;
/// Each pool of files: its keys, its index and the bytes at which it drops its oldest.
const POOLS: [(&str, &str, u64); 2] =
    [("photo", "photos", 64 * MIB), ("copy", "copies", 128 * MIB)];
const PHOTO_BYTES: usize = 150_000;
const PATIENCE: Duration = Duration::from_secs(600);

pub fn run() {
    let group = Cgroup::with_memory(LIMIT);
    let mut world = group.hold(|| load::unlimited().env("REDIS_URL", "").start());
    let socket = world.path("data/redis.sock");
    world.redis.give_way_to(&socket);
    let orders = traffic::run(&world);

    // Once it thaws, the bot finds a past with no backup, and makes the night's.
    world.freeze_bot(0);
    let copies = fill(&world, &orders, || group.held() >= sized(FULL as usize) as u64);
    let (filled, redis_bytes) = (group.held(), load::redis_bytes(&world));
    world.redis.query::<()>(&["CONFIG", "SET", "appendonly", "yes"]);
    peak_until(&group, || is_rewritten(&world));
    world.thaw_bot(0);

    until("the backup to begin", || world.redis.query(&["EXISTS", "{shopbot}:backup"]));
    let start = Instant::now();
    world.redis.query::<()>(&["BGREWRITEAOF"]);
    let (peak, longest) = load::beside_webhooks(&world, || {
        peak_until(&group, || backup_bytes(&world).is_some() && is_rewritten(&world))
    });
    let time = start.elapsed();
    until("every answer", || world.is_idle());
    world.stop_bot(0, Signal::SIGTERM).success();

    let restart = Instant::now();
    group.hold(|| world.start_bot());
    let restart = restart.elapsed();
    assert_eq!(group.kills(), 0, "a process ran out of memory");
    assert!(peak + FOR_THE_SYSTEM <= LIMIT, "{} leaves the system too little", mebibytes(peak));

    let messages = (copies + 1) * traffic::MESSAGES;
    let rows = figures([
        ("Customers' messages held", messages.to_string()),
        ("Orders held", ((copies + 1) * orders.len()).to_string()),
        ("Messages a day, kept for 90 days", (messages / RETENTION_DAYS).to_string()),
        ("Redis's memory, with both pools of photos full", mebibytes(redis_bytes)),
        ("The memory of the bot and Redis", mebibytes(filled)),
        ("Its peak in a nightly backup and a rewrite at once", mebibytes(peak)),
        ("The time that those took", milliseconds(time)),
        ("The longest wait of a webhook meanwhile", milliseconds(longest)),
        ("The backup's size", mebibytes(backup_bytes(&world).unwrap())),
        ("A restart, to ready", milliseconds(restart)),
    ]);
    table::print("Capacity", &[("Under 1 GB".to_owned(), rows)]);
}

/// Adds photos, then copies of the traffic until the store `is_full`. Gives the number of copies.
fn fill(world: &World, orders: &[String], is_full: impl Fn() -> bool) -> usize {
    let mut redis = world.redis.connect().unwrap();
    world.redis.query::<()>(&["CONFIG", "SET", "appendonly", "no"]);
    for (family, index, bytes) in POOLS {
        for id in 0..sized(bytes as usize / PHOTO_BYTES) {
            let photo: String = (0..PHOTO_BYTES / 1000).map(|_| fastrand::alphanumeric()).collect();
            let mut add = redis::pipe();
            add.set(format!("{{shopbot}}:{family}:{id}"), photo.repeat(1000));
            add.zadd(format!("{{shopbot}}:{index}"), format!("1 {id}"), id)
                .exec(&mut redis)
                .unwrap();
        }
    }
    // A mark lasts two days of the ninety.
    let marks = world.redis.query::<Vec<String>>(&["KEYS", "{shopbot}:seen:*"]).len();
    let marks = (2 * marks).div_ceil(RETENTION_DAYS);
    let (script, mut copies) = (redis::Script::new(include_str!("capacity.lua")), 0);
    history::multiply(world, MAX_COPIES, |made| {
        script.arg(made).arg(marks).arg(orders).invoke::<()>(&mut redis).unwrap();
        copies = made;
        !is_full()
    });
    assert!(copies < MAX_COPIES, "the store is not full");
    copies
}

/// The most that the group held until the work `is_done`.
fn peak_until(group: &Cgroup, is_done: impl Fn() -> bool) -> u64 {
    let (start, mut peak) = (Instant::now(), group.held());
    while !is_done() {
        assert!(start.elapsed() < PATIENCE && group.kills() == 0, "the work did not end");
        peak = peak.max(group.held());
        thread::sleep(Duration::from_millis(20));
    }
    peak
}

fn is_rewritten(world: &World) -> bool {
    let info: String = world.redis.query(&["INFO", "persistence"]);
    assert!(info.contains("aof_last_bgrewrite_status:ok"), "the rewrite failed");
    info.contains("aof_rewrite_in_progress:0") && info.contains("aof_rewrite_scheduled:0")
}

fn backup_bytes(world: &World) -> Option<u64> {
    let mut files = fs::read_dir(world.path("data/backups")).ok()?.flatten();
    let backup = files.find(|file| file.path().extension().is_some_and(|it| it == "backup"))?;
    Some(backup.metadata().ok()?.len())
}
