//! No command loses data.

use std::{fs, io::Write, process::Command};

use serde_json::json;

use crate::support::{Output, PASSWORD, Process, Signal, World, assert_has, until};

const RESTORE: [&str; 3] = ["restore", "--replace", "backup"];

/// Starts the bot and backs up `messenger:7001`. Then `messenger:7002` writes.
fn backed_up(world: World) -> World {
    let world = world.start();
    world.messenger("7001").ask("hello");
    world.messenger("7001").audited(json!({"event": "delivery"}));
    world.cli(&["backup", "backup"]).success();
    world.messenger("7002").ask("hello");
    world
}

fn on_a_shared_and_a_private_redis() -> impl Iterator<Item = World> {
    [World::new(), World::new().env("REDIS_URL", "")].into_iter().map(backed_up)
}

fn is_restored(world: &World) -> bool {
    assert!(!world.messenger("7001").audit().is_empty());
    world.messenger("7002").audit().is_empty()
}

#[track_caller]
fn assert_restore_is_refused(world: &World) {
    assert_has(&world.cli(&RESTORE).failure(), "a bot is running");
    assert!(!is_restored(world));
}

fn typed(mut command: Process, lines: &str) -> Output {
    command.type_in(lines);
    command.finish()
}

#[test]
fn a_restore_is_refused_while_a_bot_runs_or_is_frozen_and_works_once_it_is_killed() {
    for mut world in on_a_shared_and_a_private_redis() {
        assert_restore_is_refused(&world);
        world.freeze_bot(0);
        assert_restore_is_refused(&world);
        world.cli(&[&RESTORE[..], &["--assume-stopped"]].concat()).failure();

        world.stop_bot(0, Signal::SIGKILL);

        world.cli(&RESTORE).success();
        assert!(is_restored(&world));
    }
}

#[test]
fn a_restore_waits_for_the_last_of_its_own_shops_bots_even_on_a_managed_redis() {
    let world = World::new();
    let () = world.redis.query(&["ACL", "SETUSER", "default", "-client", "-config", "-info"]);
    let mut world = backed_up(world).start();
    let url = world.redis.url();
    let _other_prefix = World::new().env("REDIS_URL", &url).env("REDIS_PREFIX", "other").start();
    let _other_database = World::new().env("REDIS_URL", &format!("{url}?db=1")).start();

    world.stop_bot(0, Signal::SIGTERM);
    assert_restore_is_refused(&world);
    world.stop_bot(1, Signal::SIGTERM);

    world.cli(&RESTORE).success();
    assert!(is_restored(&world));
}

#[test]
fn a_bot_is_seen_again_after_redis_restarts() {
    let mut world = backed_up(World::new());

    world.redis.restart();

    until("the bot to be back", || {
        !world.redis.query::<Vec<String>>(&["PUBSUB", "CHANNELS"]).is_empty()
    });
    assert_restore_is_refused(&world);
}

#[test]
fn a_redis_that_cannot_tell_whether_a_bot_runs_is_restored_only_on_the_owners_word() {
    for refused in ["resetchannels", "-@pubsub"] {
        let world = World::new();
        let () = world.redis.query(&["ACL", "SETUSER", "default", refused]);
        let mut world = backed_up(world);

        assert_has(&world.cli(&RESTORE).failure(), "stop every bot and add --assume-stopped");
        assert!(!is_restored(&world));

        world.stop_bot(0, Signal::SIGTERM);
        world.cli(&[&RESTORE[..], &["--assume-stopped"]].concat()).success();
        assert!(is_restored(&world));
    }
}

#[test]
fn a_bot_does_not_start_during_a_restore() {
    for mut world in on_a_shared_and_a_private_redis() {
        world.stop_bot(0, Signal::SIGTERM);
        // A named pipe holds the restore for as long as nothing is written to it.
        assert!(Command::new("mkfifo").arg(world.path("slow")).status().unwrap().success());
        let mut restore = world.spawn(&["restore", "--replace", "slow"]);
        let mut pipe = fs::File::options().write(true).open(world.path("slow")).unwrap();

        let refusal = world.cli(&["serve"]).failure();
        assert!(refusal.contains("a restore") || refusal.contains("another shopbot"), "{refusal}");
        let refusal = world.cli(&RESTORE).failure();
        assert!(
            refusal.contains("a restore into") || refusal.contains("another restore"),
            "{refusal}"
        );

        let backup = world.read("backup");
        fs::rename(world.path("backup"), world.path("slow")).unwrap();
        pipe.write_all(backup.as_bytes()).unwrap();
        drop(pipe);
        restore.finish().success();
        world.start_bot();
        assert!(is_restored(&world));
    }
}

#[test]
fn a_command_without_the_bots_settings_names_the_likely_cause_and_makes_nothing() {
    let mut world = backed_up(World::new());
    let good = world.read("backup");
    let commands: [&[&str]; 4] = [
        &["backup", "backup"],
        &["backup", "another"],
        &["forget", "messenger:7001", "--yes"],
        &["staff", "remove", "Lan"],
    ];

    for (name, value, cause) in
        [("REDIS_PREFIX", "typo", "REDIS_PREFIX"), ("REDIS_URL", "", "REDIS_URL is not set")]
    {
        world.set_env(name, value);
        for command in commands {
            assert_has(&world.cli(command).failure(), cause);
        }
    }

    assert_eq!(world.read("backup"), good);
    assert!(!world.path("data").exists() && !world.path("another").exists());
    // Those that only read lose nothing, and a script may run them before the first customer.
    for command in [&["audit"][..], &["staff", "list"]] {
        let output = world.cli(command);
        assert_has(&output.stderr, "REDIS_URL is not set");
        assert_eq!(output.success(), "");
    }
}

#[test]
fn a_store_that_staff_add_made_by_mistake_does_not_pass_for_the_bots() {
    let world = backed_up(World::new()).env("REDIS_URL", "");
    let good = world.read("backup");

    let added = typed(world.spawn(&["staff", "add", "Lan", "--password-stdin"]), PASSWORD);

    assert_has(&added.stderr, "REDIS_URL is not set");
    for command in [&["backup", "backup"][..], &["forget", "messenger:7001", "--yes"]] {
        assert_has(&world.cli(command).failure(), "REDIS_URL is not set");
    }
    assert_eq!(world.read("backup"), good);
    world.cli(&["backup", "accounts-only"]).success();
}

#[test]
fn a_backup_replaces_no_other_file_and_clears_up_after_one_that_was_killed() {
    let world = backed_up(World::new()).file(".shopbot-partial-killed", "half a backup");
    let orders = world.read("orders.csv");

    assert_has(&world.cli(&["backup", "orders.csv"]).failure(), "is not a backup");
    world.cli(&["backup", "backup"]).success();

    assert_eq!(world.read("orders.csv"), orders);
    assert!(!world.path(".shopbot-partial-killed").exists());
}

#[test]
fn a_half_restored_store_does_not_replace_a_backup() {
    let world = backed_up(World::new());
    let good = world.read("backup");
    let () = world.redis.query(&["SET", "{shopbot}:restoring", "1"]);

    assert_has(&world.cli(&["backup", "backup"]).failure(), "has not finished");

    assert_eq!(world.read("backup"), good);
}

#[test]
fn a_full_redis_can_be_backed_up_and_erased_from() {
    let world = backed_up(World::new());
    let () = world.redis.query(&["CONFIG", "SET", "maxmemory", "1"]);

    world.cli(&["backup", "backup"]).success();
    world.cli(&["forget", "messenger:7001", "--yes"]).success();

    assert_has(&world.read("backup"), "log:messenger:7002");
    assert!(world.messenger("7001").audit().is_empty());
}

#[test]
fn forget_says_when_redis_keeps_the_text_in_its_files() {
    let world = backed_up(World::new());
    let () = world.redis.query(&["ACL", "SETUSER", "default", "-bgrewriteaof"]);

    let printed = world.cli(&["forget", "messenger:7001", "--yes"]).success();

    assert_has(&printed, "on its own schedule");
}

#[test]
fn the_last_owner_is_not_removed_or_demoted_without_a_yes() {
    let world = World::new();
    world.add_account("Lan", &[]);
    world.add_account("Minh", &[]);
    let list = || world.cli(&["staff", "list"]).success();
    let demote = ["staff", "add", "lan", "--role", "staff", "--password-stdin"];

    assert_has(&world.cli(&["staff", "remove", "lan"]).failure(), "--yes");
    assert_has(&typed(world.spawn(&["staff", "remove", "Lan"]), "n\n").failure(), "last owner");
    assert_has(&typed(world.spawn(&demote), PASSWORD).failure(), "last owner");
    assert_eq!(list(), "Lan\towner\nMinh\tstaff\n");

    world.add_account("Lan", &["--role", "staff", "--yes"]);
    world.add_account("Minh", &["--role", "owner"]);
    assert_eq!(list(), "Lan\tstaff\nMinh\towner\n");
    typed(world.spawn(&["staff", "remove", "Minh"]), "y\n").success();
    world.add_account("Lan", &["--role", "owner"]);
    world.cli(&["staff", "remove", "Lan", "--yes"]).success();
    assert_eq!(list(), "");
}

/// `script` is util-linux's, and gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_staff_add_asks_before_it_replaces_a_password() {
    let world = World::running();
    world.add_account("Lan", &[]);
    let add_and_answer = |answer: &str| {
        let shopbot = world.command(&[]);
        let mut script = Command::new("script");
        script.args(["-qec", r#""$SHOPBOT" staff add lan --password-stdin"#, "/dev/null"]);
        script
            .env_clear()
            .envs(shopbot.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut script = Process::spawn(
            script.env("SHOPBOT", shopbot.get_program()).current_dir(world.folder()),
        );
        script.type_in(&format!("another password\n{answer}\n"));
        until("the command to end", || !script.is_running());
        script.finish().stdout
    };

    assert_has(&add_and_answer("n"), "already has an account");
    assert_eq!(world.browser().sign_in("Lan", PASSWORD).status, 303);

    assert_has(&add_and_answer("y"), "has a new password");
    assert_eq!(world.browser().sign_in("Lan", "another password").status, 303);
}

#[test]
fn a_store_that_the_shop_has_moved_away_from_does_not_replace_a_later_backup() {
    let mut world = backed_up(World::new().env("REDIS_URL", ""));
    world.stop_bot(0, Signal::SIGTERM);
    world.set_env("REDIS_URL", &world.redis.url());
    world.cli(&["restore", "backup"]).success();
    world.start_bot();
    world.messenger("7003").ask("hello");
    world.cli(&["backup", "backup"]).success();
    let good = world.read("backup");

    world.set_env("REDIS_URL", "");

    assert_has(&world.cli(&["backup", "backup"]).failure(), "holds later events");
    assert_eq!(world.read("backup"), good);
}
