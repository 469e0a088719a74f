//! A shop with a long past: a few conversations are really run, then copied back through time inside Redis.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::json;

use crate::support::{Channel, Reply, World, until};

const PREFIX: &str = "{shopbot}:";
const INDEXES: [&str; 2] = ["audit", "audit:notable"];
/// Within the default retention.
const SPAN: SignedDuration = SignedDuration::from_hours(80 * 24);

/// Gives a running, unused world at least this many audit events.
pub fn fill(world: &World, events: usize) {
    converse(world);
    let seeded = world.audit(&[]).iter().filter(|line| line["customer"] != "shop").count();
    multiply(world, events.div_ceil(seeded) - 1, |_| true);
}

/// Copies every conversation up to `copies` times, oldest first. `goes_on` is told how many are made so far.
pub fn multiply(world: &World, copies: usize, mut goes_on: impl FnMut(usize) -> bool) {
    let key = |name: &str| format!("{PREFIX}{name}");
    let redis = &world.redis;
    // Rewriting the append-only file would compete with what is measured.
    redis.query::<()>(&["CONFIG", "SET", "appendonly", "no"]);
    for index in INDEXES {
        redis.query::<()>(&["RENAME", &key(index), &key(&format!("seed:{index}"))]);
    }
    let today = key(&format!("day:{}", date_ago(SignedDuration::ZERO)));
    redis.query::<()>(&["COPY", &today, &key("seed:day")]);

    let (script, mut connection) =
        (redis::Script::new(include_str!("multiply.lua")), redis.connect().unwrap());
    for copy in (1..=copies).rev() {
        let age = SPAN / i32::try_from(copies).unwrap() * i32::try_from(copy).unwrap();
        let mut call = script.arg(PREFIX);
        call.arg(copy).arg(age.as_millis().to_string()).arg(date_ago(age));
        call.invoke::<()>(&mut connection).unwrap();
        if !goes_on(copies - copy + 1) {
            break;
        }
    }

    // A stream only grows at its end, so the originals go back last.
    for index in INDEXES {
        let seed = key(&format!("seed:{index}"));
        let entries: Vec<(String, Vec<String>)> = redis.query(&["XRANGE", &seed, "-", "+"]);
        for (id, fields) in entries {
            redis::cmd("XADD").arg(key(index)).arg(id).arg(fields).exec(&mut connection).unwrap();
        }
        redis.query::<()>(&["DEL", &seed, &key("seed:day")]);
    }
}

pub fn date_ago(age: SignedDuration) -> String {
    let zone = TimeZone::get("Asia/Ho_Chi_Minh").unwrap();
    zone.to_datetime(Timestamp::now() - age).date().to_string()
}

fn converse(world: &World) {
    for (number, channel) in (7001..).zip(Channel::ALL.into_iter().cycle().take(9)) {
        let customer = world.customer(channel, &number.to_string());
        customer.ask("Quán mở cửa đến mấy giờ vậy?");
        customer.ask(match number % 3 {
            0 => "đơn 1041, số 0901000001 tới đâu rồi",
            1 => "order 1042, phone 0901000002",
            _ => "cho mình hỏi đơn 9999",
        });
    }
    world.model.queue([Reply::call("call_staff", json!({"reason": "asks about a party"}))]);
    world.messenger("7010").ask("Quán có nhận đặt tiệc không?");
    until("the last reply to be recorded", || world.is_idle());
}
