//! How fast the console's pages answer with a long audit log, and whether the export streams.

mod common;
#[path = "../tests/support/mod.rs"]
mod support;

use std::{
    io::{self, Read},
    time::Instant,
};

use common::{
    history::{self, date_ago},
    measure::{median, milliseconds, peak_memory, reset_peak_memory, timed},
};
use jiff::SignedDuration;
use support::{Browser, World};

const SIZES: [usize; 2] = [100_000, 1_000_000];
const RUNS: usize = 21;

type Figures = Vec<(String, String)>;

fn main() {
    let [small, large] = SIZES.map(measure);
    for ((what, small), (_, large)) in small.iter().zip(&large) {
        println!("{what:<52} {small:>12} {large:>12}");
    }
}

fn measure(events: usize) -> Figures {
    eprintln!("filling Redis with {events} audit events");
    let world = World::running();
    let mut figures = vec![("audit events".to_owned(), history::fill(&world, events).to_string())];
    let owner = world.owner();
    for page in pages() {
        let time = median(RUNS, || drop(owner.page(&page)));
        figures.push((page, milliseconds(time)));
    }
    figures.extend(export(&world, &owner));
    figures
}

fn pages() -> Vec<String> {
    let day = date_ago(SignedDuration::from_hours(40 * 24));
    let pages = [
        "",
        "conversations",
        "conversations?channel=zalo-oa",
        "conversations?state=flagged",
        &format!("conversations?day={day}"),
        "conversations?q=0901000001",
        "conversations?q=khach",
        "conversations?q=mo+cua",
        "conversations?q=never+said",
        "conversations/1",
        "review",
        "review/lessons",
        "audit",
        "audit?event=reply",
        "audit?event=handover",
        "audit?errors=true",
        "audit?tool=get_order",
        "audit?tool=find_order_by_phone",
        &format!("audit?to={day}T12:00"),
        "overview?days=30",
        "status",
    ];
    pages.iter().map(|page| format!("/console/{page}")).collect()
}

fn export(world: &World, owner: &Browser) -> Figures {
    let memory = || format!("{:.1} MiB", peak_memory(&world.bots[0].process));
    let (memory_before, csrf) = (memory(), owner.csrf());
    // Hashing the password at sign-in takes more than anything else, and would hide the export.
    reset_peak_memory(&world.bots[0].process);
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let request = client
        .post(world.url("/console/audit/export"))
        .header("cookie", format!("shopbot_session={}", owner.cookie("shopbot_session").unwrap()));

    let start = Instant::now();
    let (mut body, first_byte) = timed(|| {
        let mut body = request.send_form([("csrf", csrf)]).unwrap().into_body().into_reader();
        body.read_exact(&mut [0]).unwrap();
        body
    });
    let bytes = io::copy(&mut body, &mut io::sink()).unwrap();
    let figures = [
        ("export: first byte", milliseconds(first_byte)),
        ("export: last byte", format!("{:.1} s", start.elapsed().as_secs_f64())),
        ("export: size", format!("{} MiB", bytes >> 20)),
        ("export: the bot's peak memory", memory()),
        ("peak memory before it, sign-in included", memory_before),
    ];
    figures.map(|(what, figure)| (what.to_owned(), figure)).into()
}
