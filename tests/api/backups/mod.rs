//! Backups that are taken while the shop is busy, and those that the bot makes each night.

mod busy;
mod nightly;

use std::collections::BTreeMap;

use crate::support::World;

const PREFIX: &str = "{shopbot}:";

/// A key's expiry and values. Hashes and sorted sets are in order, as `member value`.
type Keys = BTreeMap<String, (i64, Vec<String>)>;

/// Every key, without its prefix, read without any of the backup's code.
fn keys(world: &World) -> Keys {
    let mut redis = world.redis.connect().unwrap();
    let read = |key: String| {
        let mut ask = |command: &str, more: &[&str]| -> redis::Value {
            redis::cmd(command).arg(&key).arg(more).query(&mut redis).unwrap()
        };
        let pairs = |found| {
            let pairs: BTreeMap<String, String> = parse(found);
            pairs.iter().map(|(member, value)| format!("{member} {value}")).collect()
        };
        let values = match &*parse::<String>(ask("TYPE", &[])) {
            "string" => vec![parse(ask("GET", &[]))],
            "list" => parse(ask("LRANGE", &["0", "-1"])),
            "hash" => pairs(ask("HGETALL", &[])),
            "zset" => pairs(ask("ZRANGE", &["0", "-1", "WITHSCORES"])),
            _ => {
                let entries: Vec<(String, Vec<String>)> = parse(ask("XRANGE", &["-", "+"]));
                entries.iter().map(|(id, fields)| format!("{id} {}", fields.join(" "))).collect()
            }
        };
        (key[PREFIX.len()..].to_owned(), (parse(ask("PEXPIRETIME", &[])), values))
    };
    world.redis.query::<Vec<String>>(&["KEYS", "*"]).into_iter().map(read).collect()
}

fn parse<T: redis::FromRedisValue>(value: redis::Value) -> T {
    redis::from_redis_value(value).unwrap()
}

/// A stopped shop with this backup of `world`'s in a Redis of its own.
fn restored(world: &World, file: &str) -> World {
    let new = World::new();
    new.cli(&["restore", world.path(file).to_str().unwrap()]).success();
    new
}
