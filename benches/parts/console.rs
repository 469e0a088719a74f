//! How fast the console's pages answer with a long audit log and a full order book, and whether the export streams.

use std::{
    io::{self, Read},
    time::Instant,
};

use jiff::SignedDuration;

use crate::{
    common::{
        book,
        history::{self, date_ago},
        holds::Holds,
        measure::{mebibytes, median, milliseconds, peak_memory, reset_peak_memory, timed},
        table::{self, Figures, figures},
    },
    support::{Browser, World},
};

const RUNS: usize = 11;

pub fn run() {
    table::by_size("Console", "audit events", 100_000, measure);
}

fn measure(events: usize) -> Figures {
    // The copied history has spent far more today than a shop would.
    let world = World::new().env("DAILY_BUDGET_USD", "100000").start();
    history::fill(&world, events);
    let owner = world.owner();
    let order = book::fill(&world, &owner, events / 100, events / 10);
    let holds = Holds::watch(&world);
    let time = |page: String| {
        // The order's number differs from run to run.
        let row = format!("`{}`", page.replace(&order, "NUMBER"));
        (row, milliseconds(median(RUNS, || drop(owner.page(&page)))))
    };
    let pages = pages(&order).into_iter().map(time).collect();
    [pages, export(&world, &owner), holds.figures(&world)].concat()
}

fn pages(order: &str) -> Vec<String> {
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
        "orders",
        "orders/new",
        &format!("orders/{order}/edit"),
        &format!("orders/{order}/slip"),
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
    let bot = world.bots[0].process.id();
    let memory = || mebibytes(peak_memory(bot).unwrap());
    let (memory_before, csrf) = (memory(), owner.csrf());
    // Hashing the password at sign-in takes more than anything else, and would hide the export.
    reset_peak_memory(bot);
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
    figures([
        ("Audit export: first byte", milliseconds(first_byte)),
        ("Audit export: last byte", milliseconds(start.elapsed())),
        ("Audit export: size", mebibytes(bytes)),
        ("Audit export: the bot's peak memory", memory()),
        ("Peak memory before it, sign-in included", memory_before),
    ])
}
