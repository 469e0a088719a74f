//! Whether the bot's memory stays flat under ten minutes of new and returning customers.

use crate::{
    common::{
        load::{self, bot_memory, mean, redis_bytes},
        measure::{mebibytes, milliseconds},
        sized, table,
    },
    support::Turn,
};

const MINUTES: usize = 10;
const RATE: u32 = 50;
const REGULARS: usize = 500;
const QUESTIONS: [&str; 3] =
    ["order 1041, phone 0901000001", "Quán mở cửa đến mấy giờ vậy?", "my phone is 0901000002"];

pub fn run() {
    let world = load::unlimited().start();
    load::slow_model(&world, Turn::read_back);
    let each_minute = sized(60 * RATE as usize);
    table::heading(
        "Soak",
        &["Minute", "Messages", "Wait, mean", "The bot's memory", "Redis's memory"],
    );
    for minute in 1..=MINUTES {
        let waits = load::steady(&world, RATE, each_minute, |index| {
            let n = (minute - 1) * each_minute + index;
            let who = if n.is_multiple_of(2) { n / 2 % REGULARS } else { REGULARS + n };
            (load::customer(&world, who), QUESTIONS[n / 7 % QUESTIONS.len()].to_owned())
        });
        world.model.take_turns();
        world.platforms.forget_messages();
        let (sent, wait) = (minute * each_minute, milliseconds(mean(&waits)));
        let (bot, redis) = (bot_memory(&world), mebibytes(redis_bytes(&world)));
        println!("| {minute} | {sent} | {wait} | {bot} | {redis} |");
    }
}
