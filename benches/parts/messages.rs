//! Channels, batches and long conversations, with a model that answers at once.

use crate::{
    common::{
        load::{self, median_wait},
        measure::{milliseconds, timed},
        table::{self, Figures, figures},
    },
    support::{Channel, platforms::messenger, until},
};

const RUNS: usize = 11;

pub fn run() {
    table::by_size("Channels", "characters", 150, channels);
    table::by_size("Batches", "events", 100, batch);
    table::by_size("A long history", "earlier answers", 100, long_history);
}

fn channels(length: usize) -> Figures {
    let world = load::unlimited().start();
    let text: String =
        "Quán có giao tới số 45 Lê Lợi không? ".chars().cycle().take(length).collect();
    let wait = |channel| {
        let message =
            |run: usize| (world.customer(channel, &(7001 + run).to_string()), text.clone());
        (format!("An answer on `{channel}`"), milliseconds(median_wait(&world, RUNS, "", message)))
    };
    Channel::ALL.map(wait).into()
}

fn batch(events: usize) -> Figures {
    let world = load::unlimited().start();
    let body =
        messenger::batch((0..events).map(|n| messenger::text(&(7001 + n).to_string(), "hi")));
    let (response, to_the_200) = timed(|| world.platforms.post(Channel::Messenger, &body));
    response.assert_ok();
    let (_, rest) = timed(|| until("every answer", || world.is_idle()));
    assert_eq!(world.platforms.delivered().len(), events);
    figures([
        ("To the 200", milliseconds(to_the_200)),
        ("To the last answer", milliseconds(to_the_200 + rest)),
    ])
}

fn long_history(answers: usize) -> Figures {
    let world = load::unlimited().start();
    let message = |_| (world.zalo_bot("7001"), "order 1041, phone 0901000001".to_owned());
    median_wait(&world, answers, "being made", message);
    figures([
        ("An answer", milliseconds(median_wait(&world, RUNS, "being made", message))),
        ("Bytes sent to the model", world.model.last().request.to_string().len().to_string()),
    ])
}
