//! A full order book: one order is really placed and approved, then copied inside Redis.

use std::time::Duration;

use serde_json::json;

use crate::support::{Browser, Reply, World, until};

/// The longest period that Overview shows.
const DAYS: u32 = 30;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Adds one order of the book for each of `ARGV[2]` to `ARGV[3]`, each `ARGV[4]` microseconds older than the
/// last. They are copies of the order `ARGV[1]`, at the stage `ARGV[5]`.
const COPY: &str = "local original, gap, stage = '{shopbot}:order:' .. ARGV[1], ARGV[4], ARGV[5]
for n = tonumber(ARGV[2]), tonumber(ARGV[3]) do
  local number = 'SB' .. (1000 + redis.call('INCR', '{shopbot}:orders:serial')) .. '-100'
  local copy, at = '{shopbot}:order:' .. number, string.format('%d', redis.call('HGET', original, 'at') - n * gap)
  redis.call('COPY', original, copy)
  redis.call('HSET', copy, 'at', at, 'stage', stage)
  redis.call('ZADD', '{shopbot}:orders', at, number)
  if stage ~= 'delivered' then redis.call('ZADD', '{shopbot}:orders:open', at, number) end
end";
/// Few enough that Redis goes on answering the bot.
const COPIES_IN_A_SCRIPT: usize = 5000;

/// Adds `open` orders a second apart, and `delivered` ones over the last 30 days. Gives an open one's number.
pub fn fill(world: &World, staff: &Browser, open: usize, delivered: usize) -> String {
    let number = place(world);
    staff.submit(&format!("/console/orders/{number}/approve"), &[]);
    copy(world, &number, open, Duration::from_secs(1), "being_made");
    copy(world, &number, delivered, (DAY * DAYS).div_f64(delivered as f64), "delivered");
    number
}

/// Lists the `count` oldest orders as delivered before their transfer came.
pub fn mark_overdue(world: &World, count: usize) {
    let last = (count - 1).to_string();
    world.redis.query::<u64>(&[
        "ZRANGESTORE",
        "{shopbot}:orders:overdue",
        "{shopbot}:orders",
        "0",
        &last,
    ]);
}

fn place(world: &World) -> String {
    let customer = world.messenger("6001");
    let items = json!([
        {"name": "black coffee", "quantity": 2, "note": "less ice"},
        {"name": "egg banh mi", "quantity": 1},
    ]);
    let order = json!({"items": items, "phone": "0901000009", "address": "45 Le Loi"});
    world.model.queue([Reply::call("request_order", order)]);
    customer.exchange("two coffees and a banh mi to 45 Le Loi, 0901000009");
    until("the summary to be recorded", || world.is_idle());
    customer.send("ok");
    customer.reply(1);
    world.redis.query::<Vec<String>>(&["ZRANGE", "{shopbot}:orders", "0", "0"]).remove(0)
}

fn copy(world: &World, number: &str, count: usize, gap: Duration, stage: &str) {
    let (script, mut connection) = (redis::Script::new(COPY), world.redis.connect().unwrap());
    for first in (1..=count).step_by(COPIES_IN_A_SCRIPT) {
        let last = count.min(first + COPIES_IN_A_SCRIPT - 1);
        let mut call = script.arg(number);
        call.arg(first).arg(last).arg(gap.as_micros().to_string()).arg(stage);
        call.invoke::<()>(&mut connection).unwrap();
    }
}
