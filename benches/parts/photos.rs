//! What a customer's photo adds to their own answer, to other customers' and to the bot's memory.

use std::{
    io::Cursor,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

use image::{Rgb, RgbImage, codecs::jpeg::JpegEncoder};
use serde_json::json;

use crate::{
    common::{
        load::{self, median_wait},
        measure::{mebibytes, median_of, milliseconds, peak_memory, reset_peak_memory},
        sized,
        table::{self, Figures, figures},
    },
    support::{Response, World, platforms::messenger, until},
};

const RUNS: usize = 11;

pub fn run() {
    let sizes = [("1.2 megapixels", 1280, 960), ("12 megapixels", 4032, 3024)];
    table::print(
        "Photos",
        &sizes.map(|(name, width, height)| (name.to_owned(), measure(width, height))),
    );
}

/// Gradients with grain, which compress about as a phone's photo does.
fn photo(width: u32, height: u32) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    let picture = RgbImage::from_fn(width, height, |x, y| {
        let grain = random.u32(..16);
        Rgb([x * 200 / width, y * 200 / height, (x + y) % 97].map(|level| (level + grain) as u8))
    });
    let mut jpeg = Cursor::new(Vec::new());
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 90)).unwrap();
    jpeg.into_inner()
}

fn measure(width: u32, height: u32) -> Figures {
    let (world, file) = (load::unlimited().start(), photo(width, height));
    let (size, url) = (mebibytes(file.len() as u64), world.platforms.host(Response::file(file)));
    let text =
        |run: usize| (world.messenger(&(7001 + run).to_string()), "do you deliver?".to_owned());
    let plain = median_wait(&world, RUNS, "", text);
    let alone =
        median_of((0..RUNS).map(|run| answer_times(&world, &url, 8001 + run, 1)[0]).collect());

    let (bot, is_over) = (world.bots[0].process.id(), AtomicBool::new(false));
    reset_peak_memory(bot);
    let (crowd, bystanders) = thread::scope(|scope| {
        let bystanders = scope.spawn(|| bystanders_times(&world, &is_over));
        let crowd = answer_times(&world, &url, 9001, sized(50));
        is_over.store(true, Ordering::SeqCst);
        (crowd, bystanders.join().unwrap())
    });
    assert!(
        world.model.turns().iter().filter(|turn| turn.shows("base64")).count()
            == RUNS + crowd.len()
    );
    figures([
        ("The file", size),
        ("An answer to a text", milliseconds(plain)),
        ("An answer to a photo with a text", milliseconds(alone)),
        ("50 photos at once: the last answer", milliseconds(*crowd.iter().max().unwrap())),
        ("Meanwhile, an answer to a text", milliseconds(median_of(bystanders))),
        ("Meanwhile, the bot's peak memory", mebibytes(peak_memory(bot).unwrap())),
    ])
}

/// Sends the photo from `count` customers in one webhook, and gives the wait for each answer.
fn answer_times(world: &World, url: &str, first_id: usize, count: usize) -> Vec<Duration> {
    let ids = Vec::from_iter((first_id..first_id + count).map(|id| id.to_string()));
    let message =
        json!({"text": "this one?", "attachments": [{"type": "image", "payload": {"url": url}}]});
    let batch = messenger::batch(ids.iter().map(|id| messenger::message(id, message.clone())));
    let start = Instant::now();
    world.messenger(&ids[0]).post(&batch);
    until("every answer", || ids.iter().all(|id| !world.messenger(id).replies().is_empty()));
    let answers = world.platforms.delivered().into_iter().filter(|sent| ids.contains(&sent.to));
    answers.map(|sent| sent.at - start).collect()
}

/// One text after another, until told to stop.
fn bystanders_times(world: &World, is_over: &AtomicBool) -> Vec<Duration> {
    let ask = |id: usize| {
        let (customer, start) = (world.messenger(&id.to_string()), Instant::now());
        customer.ask("do you deliver?");
        thread::sleep(Duration::from_millis(50));
        world.platforms.delivered().iter().rfind(|sent| sent.to == customer.id).unwrap().at - start
    };
    (20_000..).take_while(|_| !is_over.load(Ordering::SeqCst)).map(ask).collect()
}
