//! What an order question costs under a steady load, with and without look-ahead.

use serde_json::json;

use crate::{
    common::{
        load::{self, mean, redis_bytes},
        measure::{cpu, mebibytes, milliseconds, peak_memory, timed},
        sized,
        table::{self, Figures, figures},
    },
    support::{Reply, Turn, assert_has, between, shop},
};

const RATE: u32 = 100;
const QUESTIONS: usize = 800;
/// Questions asked first, so that what is set up once is not counted for each answer.
const WARM_UP: usize = 30;
const FRESH: i64 = 15;
/// Look-ahead follows a phone only to an order of the last day, and a number only after a word like "order".
const TWO_DAYS_OLD: i64 = 48 * 60;

pub fn run() {
    let cases = [
        ("Number and phone", FRESH, "where is order NUMBER, phone PHONE,"),
        ("The same, no look-ahead", TWO_DAYS_OLD, "where is NUMBER, phone PHONE,"),
        ("Phone alone", FRESH, "where is it, phone PHONE,"),
        ("The same, no look-ahead", TWO_DAYS_OLD, "where is it, phone PHONE,"),
    ];
    let columns = cases.map(|(name, age, wording)| (name.to_owned(), measure(age, wording)));
    table::print("Answers", &columns);
}

fn measure(minutes_old: i64, wording: &str) -> Figures {
    let (count, placed) = (sized(QUESTIONS), shop::minutes_ago(minutes_old));
    let number = |n| format!("DH{}", 10_001 + n);
    let phone = |n| format!("0902{n:06}");
    let row = |n| format!("{},{},ginger soda,delivered,{placed},41000,\n", number(n), phone(n));
    let rows: String = (0..count + WARM_UP).map(row).collect();
    let mut world = load::unlimited().orders(&format!("{}\n{rows}", shop::COLUMNS));
    load::slow_model(&world, look_up_what_is_missing);
    let (_, start_up) = timed(|| world.start_bot());

    let processes = [world.bots[0].process.id(), world.redis.process().id()];
    let question = |n| {
        let text = wording.replace("NUMBER", &number(n)).replace("PHONE", &phone(n));
        (load::customer(&world, n), text)
    };
    load::steady(&world, RATE, WARM_UP, |n| question(count + n));
    let (cpu_before, bytes_before) = (processes.map(cpu), redis_bytes(&world));
    let calls_before = world.model.calls();
    let waits = load::steady(&world, RATE, count, question);
    let calls = world.model.calls() - calls_before;
    let [bot_cpu, redis_cpu] =
        [0, 1].map(|which| (cpu(processes[which]) - cpu_before[which]).div_f64(count as f64));
    for sent in world.platforms.delivered() {
        assert_has(&sent.text, "delivered");
    }
    figures([
        ("Wait, mean", milliseconds(mean(&waits))),
        ("Wait, 99th percentile", milliseconds(waits[count * 99 / 100])),
        ("Model calls for an answer", format!("{:.2}", calls as f64 / count as f64)),
        ("The bot's CPU for an answer", milliseconds(bot_cpu)),
        ("Redis's CPU for an answer", milliseconds(redis_cpu)),
        ("The bot's peak memory", mebibytes(peak_memory(processes[0]).unwrap())),
        (
            "Redis bytes for a new customer and one answer",
            ((redis_bytes(&world) - bytes_before) / count as u64).to_string(),
        ),
        ("Start, to ready", milliseconds(start_up)),
    ])
}

/// The fewest calls that a model needs to get from what it was shown to the order.
fn look_up_what_is_missing(turn: &Turn) -> Reply {
    let question = turn.question();
    match (turn.calls().last(), between(&question, "where is ", ",")) {
        (Some(call), _) if call.tool == "get_order" => turn.read_back(),
        (Some(found), _) => Reply::call("get_order", found.json()),
        (None, "it") => {
            Reply::call("find_order_by_phone", json!({"phone": between(&question, "phone ", ",")}))
        }
        (None, number) => Reply::call("get_order", json!({"order_id": number})),
    }
}
