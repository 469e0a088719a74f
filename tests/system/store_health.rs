//! Redis fills up or goes away.

mod bodies;
mod failover;
mod replicas;

use std::{fs, io, process::Command};

use jiff::SignedDuration;
use serde_json::json;

use crate::support::{
    Browser, PASSWORD, Process, World,
    alerts::{self, AlertUrl},
    assert_has, between, get,
    status::{faulty_part, part},
    until, wait_for,
};

const MIB: usize = 1 << 20;

fn alerting(url: &AlertUrl) -> World {
    World::new().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET)
}

/// Waits for an alert of this kind, and gives its text.
#[track_caller]
fn alerted(url: &AlertUrl, kind: &str) -> String {
    wait_for(kind, || {
        let line = url.lines(0).into_iter().find(|line| line["kind"] == kind)?;
        line["text"].as_str().map(str::to_owned)
    })
}

impl World {
    /// Runs a command of shopbot's through a `wrapper` that ends by executing its arguments.
    fn spawn_through(&self, wrapper: &[&str], args: &[&str]) -> Process {
        let inner = self.command(args);
        let env = inner.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let mut outer = Command::new(wrapper[0]);
        outer.args(&wrapper[1..]).arg(inner.get_program()).args(args);
        Process::spawn(outer.current_dir(self.folder()).env_clear().envs(env))
    }

    /// The process and its address.
    fn serve_through(&self, wrapper: &[&str]) -> (Process, String) {
        let mut bot = self.spawn_through(wrapper, &["serve"]);
        let url = bot.url_after("listening on ");
        self.platforms.subscribe(&url);
        (bot, url)
    }
}

#[test]
fn a_disk_is_warned_of_before_it_is_full_and_named_everywhere_once_it_is() {
    let url = AlertUrl::start();
    let world = alerting(&url).env("REDIS_URL", "");
    // In a user namespace, mounting needs no root.
    let mount = r#"mkdir data && mount -t tmpfs -o size=32m tmpfs data && exec "$@""#;
    let (bot, address) = world.serve_through(&["unshare", "-Urm", "sh", "-c", mount, "sh"]);
    let pid = bot.id().to_string();
    let beside_the_bot = ["nsenter", "-t", &pid, "-U", "-m", "-w", "--preserve-credentials"];
    let doctor = || world.spawn_through(&beside_the_bot, &["doctor"]).finish();
    let mut account =
        world.spawn_through(&beside_the_bot, &["staff", "add", "Lan", "--password-stdin"]);
    account.type_in(&format!("{PASSWORD}\n"));
    account.finish().success();
    let staff = Browser::at(&address);
    staff.sign_in("Lan", PASSWORD);
    let readiness = || get(&format!("{address}/readyz")).status;
    let (filler, data) = (format!("/proc/{pid}/cwd/data/filler"), world.path("data"));
    let named = format!("the disk that holds {}", data.canonicalize().unwrap().display());

    fs::write(&filler, vec![0; 30 * MIB]).unwrap();
    assert_eq!(alerted(&url, "fault_disk"), "The disk is nearly full");
    assert_has(&faulty_part(&staff, "disk"), &named);
    assert_has(&doctor().success(), &format!("warn  disk       {named}"));
    assert_eq!(readiness(), 200);

    let rest = format!("/proc/{pid}/cwd/data/more");
    assert_eq!(fs::write(rest, vec![0; 4 * MIB]).unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(readiness(), 503);
    assert_has(&alerted(&url, "fault_storage"), &format!("{named} is full"));
    let verdict = doctor();
    assert!(!verdict.status.success());
    assert_has(between(&verdict.stdout, "FAIL  disk", "\n"), "is full");

    fs::remove_file(filler).unwrap();
    until("readiness", || readiness() == 200);
    world.messenger("7001").ask("hello");
    until("both faults to end", || !staff.page("/console/status").contains("<pre"));
}

#[test]
fn a_nightly_backup_leaves_the_disk_that_messages_need() {
    let url = AlertUrl::start();
    let world = alerting(&url).env("REDIS_URL", "").movable_clock();
    let mount = r#"mkdir data && mount -t tmpfs -o size=32m tmpfs data && exec "$@""#;
    let (bot, _) = world.serve_through(&["unshare", "-Urm", "sh", "-c", mount, "sh"]);
    world.messenger("7001").ask("hello");
    let data = format!("/proc/{}/cwd/data", bot.id());
    // The backup would fit in the rest, but that is under a tenth of the disk.
    fs::write(format!("{data}/filler"), vec![0; 29 * MIB]).unwrap();

    world.advance_clock(SignedDuration::from_hours(24));

    assert_eq!(alerted(&url, "fault_backup"), "The nightly backup failed");
    assert_has(&bot.stderr(), "no room for a backup");
    assert_eq!(fs::read_dir(format!("{data}/backups")).unwrap().count(), 0);
    world.messenger("7002").ask("hello");
}

#[test]
fn readiness_and_doctor_need_a_write_that_really_reaches_the_disk() {
    for check in ["/readyz", "doctor"] {
        let mut world = World::new();
        let (bot, address) = world.serve_through(&["env"]);
        world.zalo_oa("7001").ask("hello");
        until("the last write", || world.is_idle());
        // One of the bot's own writes could end Redis before doctor reaches it.
        if check == "doctor" {
            drop(bot);
        }
        // From now on Redis cannot grow a file, which only a real write shows.
        let redis = world.redis.process().id().to_string();
        assert!(
            Command::new("prlimit")
                .args(["--pid", &redis, "--fsize=0", "--core=0"])
                .status()
                .unwrap()
                .success()
        );

        match check {
            "doctor" => assert_has(&world.cli(&["doctor"]).stdout, "cannot store a message"),
            path => assert_eq!(get(&format!("{address}{path}")).status, 503),
        }
    }
}

#[test]
fn memory_is_warned_of_before_redis_is_full_and_alerted_once_it_is() {
    let url = AlertUrl::start();
    let world = alerting(&url).start();
    let staff = world.staff();
    let limit = |bytes: usize| {
        world.redis.query::<()>(&["CONFIG", "SET", "maxmemory", &bytes.to_string()]);
    };
    let _: u64 = world.redis.query(&["SETRANGE", "filler", &(40 * MIB).to_string(), "x"]);
    let info: String = world.redis.query(&["INFO", "memory"]);
    let used: usize = between(&info, "used_memory:", "\r").parse().unwrap();

    limit(used + used / 8);
    alerted(&url, "fault_memory");
    assert_has(&faulty_part(&staff, "memory"), "maxmemory");
    assert_has(&world.cli(&["doctor"]).success(), "warn  memory");
    world.messenger("7001").ask("hello");

    limit(used / 2);
    assert_has(&alerted(&url, "fault_storage"), "OOM");
    assert_has(&world.cli(&["doctor"]).stdout, "cannot store a message");

    limit(0);
    until("both faults to end", || !staff.page("/console/status").contains("<pre"));
}

#[test]
fn with_redis_away_staff_are_alerted_without_it_and_the_outage_is_logged_afterwards() {
    let url = AlertUrl::start();
    let mut world = alerting(&url).env("ALERT_ZALO_CHAT_ID", "9900").start();
    let staff = world.staff();

    world.redis.kill();
    assert_has(&alerted(&url, "fault_storage"), "Messages cannot be stored");
    assert_has(&world.zalo_bot("9900").reply(0), "Messages cannot be stored");

    world.redis.restart();
    until("the record", || {
        let events = world.audit(&[]).into_iter().filter(|line| line["fault"] == "storage");
        events.map(|line| line["event"].clone()).eq([json!("fault"), json!("recovered")])
    });
    assert_has(&part(&staff, "storage"), "No faults");
    assert_eq!(url.lines(1).len(), 1);
}
