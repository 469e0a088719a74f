//! A live video's comments, and what they do to the chats beside them.

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::{
    common::{
        load,
        measure::{milliseconds, timed},
        sized,
        table::{self, Figures, figures},
    },
    support::{
        Channel, Turn, World,
        platforms::comments::{Action, Comment},
        until,
    },
};

const COMMENTS_A_MINUTE: u32 = 2000;
const CHATS_A_SECOND: u32 = 5;
/// Every so many comments, one holds a phone.
const PHONE_EVERY: usize = 10;
const BUDGET_USD: &str = "5";

pub fn run() {
    let comments = sized(COMMENTS_A_MINUTE as usize);
    let length = Duration::from_secs(60) * comments as u32 / COMMENTS_A_MINUTE;
    let columns =
        [0, comments].map(|count| (format!("{count} comments"), live_video(count, length)));
    table::print("A live video", &columns);
}

fn live_video(comments: usize, length: Duration) -> Figures {
    let world = load::unlimited().env("DAILY_BUDGET_USD", BUDGET_USD);
    let file =
        format!("{}\n[comments]\nreply = true\nhide_phones = true\n", world.read("shop.toml"));
    let world = world.file("shop.toml", file).start();
    load::slow_model(&world, Turn::read_back);
    let chats = (length.as_secs_f64() * f64::from(CHATS_A_SECOND)).ceil() as usize;

    let (waits, mut to_the_200) = thread::scope(|scope| {
        let commenting = scope.spawn(|| write_comments(&world, comments));
        let message = |number| (load::customer(&world, number), "hello".to_owned());
        (load::steady(&world, CHATS_A_SECOND, chats, message), commenting.join().unwrap())
    });
    to_the_200.sort();
    let memory = load::bot_memory(&world);
    let size =
        |name: &str| world.redis.query::<u64>(&["ZCARD", &format!("{{shopbot}}:comments:{name}")]);
    // The queue takes longer than one wait allows, so each wait is for some progress.
    while let left @ 1.. = size("due:messenger") {
        until("a comment to be dealt with", || size("due:messenger") < left);
    }

    let answered = world.platforms.delivered().len() - chats;
    let spent: f64 = (world.audit(&[]).iter())
        .filter(|line| line["customer"].as_str().is_some_and(|id| id.starts_with("messenger:5")))
        .filter_map(|line| line["cost_usd"].as_f64())
        .fold(0.0, |sum, cost| sum + cost);
    figures([
        ("A chat's answer, median", percentile(&waits, 50)),
        ("A chat's answer, 99th percentile", percentile(&waits, 99)),
        ("A comment's 200, median", percentile(&to_the_200, 50)),
        ("A comment's 200, 99th percentile", percentile(&to_the_200, 99)),
        ("Comments answered", answered.to_string()),
        ("Phones hidden", world.platforms.done(Action::Hide).len().to_string()),
        ("Comments listed for staff", size("listed").to_string()),
        ("Spent on comments", format!("${spent:.2} of ${BUDGET_USD}")),
        ("The bot's memory", memory),
    ])
}

/// Writes them on a fixed schedule, each in a webhook of its own, and gives the wait for each 200.
fn write_comments(world: &World, count: usize) -> Vec<Duration> {
    let start = Instant::now();
    thread::scope(|scope| {
        let write = |index: usize| {
            let due = start + Duration::from_secs(60) * index as u32 / COMMENTS_A_MINUTE;
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let has_phone = index.is_multiple_of(PHONE_EVERY);
            let text = if has_phone { "1 ly, 0901000007" } else { "giá?" };
            let comment = Comment::new(Channel::Messenger, &(5_000_000 + index).to_string(), text);
            scope.spawn(move || timed(|| world.platforms.comment([&comment])).1)
        };
        let posts: Vec<_> = (0..count).map(write).collect();
        posts.into_iter().map(|post| post.join().unwrap()).collect()
    })
}

/// `times` are sorted.
fn percentile(times: &[Duration], percent: usize) -> String {
    times.get(times.len() * percent / 100).map_or("–".to_owned(), |&time| milliseconds(time))
}
