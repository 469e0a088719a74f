//! How fast a transfer is stored and told, and whether that depends on the size of the order book.

use std::time::{Duration, Instant};

use crate::{
    common::{
        book,
        measure::{median, median_of, milliseconds},
        sized,
        table::{self, Figures, figures},
    },
    support::{World, assert_has, bank, until},
};

const RUNS: usize = 11;
const PUBLIC_URL: &str = "https://bot.example.com";
/// More than fill the Payments page.
const LISTED_TRANSFERS: u64 = 40;

pub fn run() {
    let column = |orders| (format!("{orders} orders"), measure(orders));
    table::print("Payments", &[100, sized(100_000)].map(column));
}

fn measure(orders: usize) -> Figures {
    let world = World::new().shop_setting(bank::SETTING).env("PUBLIC_URL", PUBLIC_URL);
    let world = world.env("SEPAY_SECRET", bank::SEPAY_SECRET).start();
    let owner = world.owner();
    let number = book::fill(&world, &owner, orders / 10, orders);
    book::mark_overdue(&world, orders.div_ceil(100));
    for id in 0..LISTED_TRANSFERS {
        world.sepay(&bank::sepay_transfer(id, 50_000, "tien cafe")).assert_ok();
    }
    until("the queue to empty", || world.is_idle());

    let ids = (LISTED_TRANSFERS..).take(RUNS);
    let (to_the_200, to_the_notice) = ids.map(|id| pay_a_little(&world, &number, id)).unzip();
    // A short payment's notice ends with the code for the rest.
    let last_sent = world.platforms.delivered().pop().unwrap().text;
    let picture = world.url(last_sent.rsplit(PUBLIC_URL).next().unwrap());
    let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let fetch = || drop(client.get(&picture).call().unwrap().into_body().read_to_vec().unwrap());
    let open_page = || drop(owner.page("/console/payments"));
    figures([
        ("A SePay webhook, to its 200", milliseconds(median_of(to_the_200))),
        ("The same, to the customer's notice", milliseconds(median_of(to_the_notice))),
        ("The QR picture", milliseconds(median(RUNS, fetch))),
        ("`/console/payments`", milliseconds(median(RUNS, open_page))),
    ])
}

/// Gives the time to the webhook's 200, and to the notice's arrival at the platform.
fn pay_a_little(world: &World, number: &str, id: u64) -> (Duration, Duration) {
    let (earlier, start) = (world.platforms.delivered().len(), Instant::now());
    world.sepay(&bank::sepay_transfer(id, 1000, number)).assert_ok();
    let to_the_200 = start.elapsed();
    until("the notice to be sent", || world.is_idle());
    let notice = world.platforms.delivered().swap_remove(earlier);
    assert_has(&notice.text, "1.000đ");
    (to_the_200, notice.at - start)
}
