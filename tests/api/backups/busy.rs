//! A backup is of one instant, whatever happens while it is written.

use std::thread;

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{Keys, keys, restored};
use crate::{
    context,
    payments::{shop, unpaid},
    support::{
        Browser, Output, Process, Signal, World, assert_has, assert_lacks, bank::sepay_transfer,
        between, until,
    },
};

const STOCK: usize = 1000;
const BACKUPS: usize = 4;
const KEPT: &str = "{shopbot}:backup";

fn stocked_shop() -> World {
    let world = shop();
    let file = world.read("shop.toml").replace("32000,", &format!("32000, stock = {STOCK},"));
    world.file("shop.toml", file)
}

/// A new customer orders two units, and pays.
fn sell(world: &World, staff: &Browser, id: usize) {
    let number = unpaid(world, staff, &world.messenger(&id.to_string()));
    world.sepay(&sepay_transfer(id as u64, 79000, &number)).assert_ok();
    until("the thanks to be sent", || world.is_idle());
}

/// Makes a backup take many steps, with keys and an index that each need several.
fn pad(world: &World) {
    let script = "for n = 1, 10000 do
        redis.call('SET', '{shopbot}:padding:' .. n, n)
        redis.call('RPUSH', '{shopbot}:padding', n)
        redis.call('ZADD', '{shopbot}:terms', 0, 'padding' .. n .. ' 0')
    end
    redis.call('SET', '{shopbot}:padding:long', string.rep('ê', 200000))";
    world.redis.query::<()>(&["EVAL", script, "0"]);
}

/// A backup to `copy` that has begun and is frozen.
fn frozen_backup(world: &World) -> Process {
    pad(world);
    let mut redis = world.redis.connect().unwrap();
    // On a busy machine a backup can end before it is caught.
    for _ in 0..5 {
        let mut backup = world.spawn(&["backup", "copy"]);
        // Without a pause, since it is soon over.
        while backup.is_running() {
            if redis::cmd("EXISTS").arg(KEPT).query(&mut redis).unwrap() {
                backup.signal(Signal::SIGSTOP);
                if world.redis.query(&["PERSIST", KEPT]) {
                    return backup;
                }
                backup.signal(Signal::SIGCONT);
            }
        }
        backup.finish().success();
        std::fs::remove_file(world.path("copy")).unwrap();
    }
    panic!("no backup was caught");
}

fn thaw(mut backup: Process) -> Output {
    backup.signal(Signal::SIGCONT);
    backup.finish()
}

#[test]
fn sales_messages_and_an_erasure_during_a_backup_leave_it_exactly_as_the_store_was() {
    let world = stocked_shop().start();
    let owner = world.owner();
    (7001..7004).for_each(|id| sell(&world, &owner, id));
    let open = unpaid(&world, &owner, &world.messenger("7004"));
    let unsender = world.messenger("7009");
    let (message, id) = context::text(&unsender, "wrong chat");
    unsender.post(&message);
    until("the answer to be recorded", || !unsender.events("delivery").is_empty());
    let backup = frozen_backup(&world);
    let mut before = keys(&world);

    unsender.post(&context::unsend(&unsender, &id));
    world.sepay(&sepay_transfer(1, 79000, &open)).assert_ok();
    (7005..7008).for_each(|id| sell(&world, &owner, id));
    world.messenger("7002").ask("and order 1041, phone 0901000001?");
    let state: Value = serde_json::from_str(&before["c:messenger:7001"].1[0]).unwrap();
    let erase = format!("/console/conversations/{}/erase", state["no"]);
    let warned_of = between(&owner.page(&erase), "name=\"warned_of\" value=\"", "\"").to_owned();
    owner.submit(&erase, &[("warned_of", &warned_of)]);
    assert!(!keys(&world).contains_key("log:messenger:7001"));
    thaw(backup).success();

    let mut after = keys(&restored(&world, "copy"));
    // The backup's own key, what a restore sets, and the one count that is raised outside a script.
    for key in ["backup", "rewrite-at", "profile", "orders:serial"] {
        before.remove(key);
        after.remove(key);
    }
    // Alerts are taken off their queues by the clock.
    for key in before.keys().chain(after.keys()).filter(|key| !key.starts_with("alerts:")) {
        assert_eq!(after.get(key), before.get(key), "{key}");
    }
    assert_lacks(&world.redis.dump(), "messenger:7001");
}

#[test]
fn backups_under_load_restore_to_stores_that_agree_with_themselves() {
    let world = stocked_shop().start().start();
    let owner = world.owner();
    sell(&world, &owner, 7000);
    pad(&world);

    thread::scope(|scope| {
        let backing_up = scope.spawn(|| {
            for file in 0..BACKUPS {
                world.cli(&["backup", &file.to_string()]).success();
            }
        });
        for id in (7001..).take_while(|_| !backing_up.is_finished()) {
            sell(&world, &owner, id);
            // These are still waiting, or being answered, at some of the backups' instants.
            for other in 0..5 {
                world.zalo_bot(&format!("{id}{other}")).send("order 1041, phone 0901000001");
            }
            until("their answers", || world.is_idle());
        }
    });

    for file in 0..BACKUPS {
        let keys = keys(&restored(&world, &file.to_string()));
        assert_conversations_agree(&keys);
        assert_orders_agree(&keys);
    }
}

fn values<'a>(keys: &'a Keys, key: &str) -> &'a [String] {
    keys.get(key).map_or(&[], |(_, values)| values)
}

fn member<'a>(keys: &'a Keys, key: &str, member: &str) -> Option<&'a str> {
    values(keys, key).iter().find_map(|pair| pair.strip_prefix(member)?.strip_prefix(' '))
}

fn family<'a>(keys: &'a Keys, start: &str) -> Vec<&'a str> {
    keys.keys().filter_map(|key| key.strip_prefix(start)).collect()
}

fn assert_conversations_agree(keys: &Keys) {
    let (customers, mut terms) = (family(keys, "c:"), 0);
    assert_eq!(customers, family(keys, "log:"));
    assert_eq!(customers.len(), values(keys, "owners").len());
    for customer in customers {
        let state: Value =
            serde_json::from_str(&values(keys, &format!("c:{customer}"))[0]).unwrap();
        let (no, events) =
            (state["no"].to_string(), values(keys, &format!("log:{customer}")).len());
        assert_eq!(member(keys, "owners", &no), Some(customer));
        assert_eq!(state["next"], json!(events), "{customer}");
        let entries = values(keys, "audit").iter().map(|it| it.split(' ').collect::<Vec<_>>());
        let indexed = entries.filter(|it| it[2] == no).map(|it| it[6].parse::<usize>().unwrap());
        assert_eq!(indexed.sum::<usize>(), events, "{customer}");

        let is_flagged = member(keys, "flagged", &no).is_some();
        assert_eq!(is_flagged, !state["flags"].is_null(), "{state}");
        if !state["inbox"].is_null() || !state["outbox"].is_null() {
            assert!(is_flagged || member(keys, "due", customer).is_some(), "{state}");
        }
        for pair in values(keys, &format!("terms:{no}")) {
            let term = pair.rsplit_once(' ').unwrap().0;
            assert!(member(keys, "terms", &format!("{term} {no}")).is_some(), "{pair}");
            terms += 1;
        }
    }
    assert_eq!(values(keys, "terms").iter().filter(|it| !it.starts_with("padding")).count(), terms);
}

fn assert_orders_agree(keys: &Keys) {
    let numbers = family(keys, "order:");
    assert_eq!(numbers.len(), values(keys, "orders").len());
    let left = values(keys, "stock")[0].rsplit_once(' ').unwrap().1;
    assert_eq!(left, (STOCK - 2 * numbers.len()).to_string());
    let mut paid = 0;
    for number in numbers {
        let field = |name| member(keys, &format!("order:{number}"), name).unwrap();
        let (chat, is_paid) = (field("chat"), field("ledger").contains("79000"));
        assert!(member(keys, &format!("orders:of:{chat}"), number).is_some());
        assert!(member(keys, "orders:open", number).is_some());
        let log = values(keys, &format!("log:{chat}")).concat();
        assert_has(&log, number);
        assert_eq!(log.contains(r#""event":"payment"#), is_paid, "{log}");
        paid += usize::from(is_paid);
    }
    assert_eq!(family(keys, "transfer:").len(), paid);
}

#[test]
fn expiry_neither_fails_a_backup_nor_is_lost_to_it() {
    let mut world = World::new().movable_clock().start();
    world.messenger("7001").ask("durian please");
    until("the reply to be recorded", || world.is_idle());
    world.stop_bot(0, Signal::SIGTERM);
    world.advance_clock(SignedDuration::from_hours(91 * 24));
    let backup = frozen_backup(&world);

    // A bot runs expiry as it starts.
    world.start_bot();
    world.messenger("7002").ask("hello");
    thaw(backup).success();

    assert_has(&world.read("copy"), "durian");
    assert_conversations_agree(&keys(&restored(&world, "copy")));
    until("the old chat to expire", || {
        !world.redis.query::<bool>(&["EXISTS", "{shopbot}:c:messenger:7001"])
    });
}

#[test]
fn a_backup_that_cannot_be_whole_fails_and_leaves_no_file() {
    let lapse = ["DEL", KEPT];
    let older_bots_event = ["XADD", "{shopbot}:audit", "*", "no", "1", "seq", "9", "count", "1"];
    for (command, words) in [(&lapse[..], "run it again"), (&older_bots_event, "an older shopbot")]
    {
        let mut world = World::running();
        world.messenger("7001").ask("hello");
        world.stop_bot(0, Signal::SIGTERM);
        let backup = frozen_backup(&world);

        world.redis.query::<()>(command);

        assert_has(&thaw(backup).failure(), words);
        assert!(!world.path("copy").exists());
        world.cli(&["backup", "copy"]).success();
    }
}

#[test]
fn a_restore_clears_a_large_store_without_listing_all_its_keys_at_once() {
    let world = World::running();
    world.messenger("7001").ask("hello");
    world.cli(&["backup", "copy"]).success();
    let new = World::new();
    pad(&new);

    new.cli(&["restore", world.path("copy").to_str().unwrap()]).success();

    assert_lacks(&new.redis.query::<String>(&["INFO", "commandstats"]), "cmdstat_keys:");
    assert!(new.redis.query::<Vec<String>>(&["KEYS", "*padding*"]).is_empty());
}
