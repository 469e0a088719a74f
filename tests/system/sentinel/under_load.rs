//! kill -9 of the primary while customers write, order and pay through two bot processes.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use super::cluster::Cluster;
use crate::support::{
    Channel, Customer, Marker, Reply, Signal, World,
    alerts::{self, AlertUrl},
    bank, between, clock, until, wait_for,
};

const TALKERS: usize = 3;
const BUYERS: usize = 4;
const PRICE: u64 = 50_000;
/// What docs/failover.md promises.
const MAX_SILENCE: Duration = Duration::from_secs(15);

/// Each webhook is delivered until it gets a 200, and never after that.
struct Load<'a> {
    world: &'a World,
    is_over: AtomicBool,
    customers: AtomicUsize,
    steps: AtomicUsize,
}

/// A message that got a 200.
struct Question {
    marker: Marker,
    first_sent: Instant,
}

impl<'a> Load<'a> {
    fn next_customer(&self) -> Option<Customer<'a>> {
        let id = 7100 + self.customers.fetch_add(1, Ordering::Relaxed);
        (!self.is_over.load(Ordering::Relaxed)).then(|| self.world.messenger(&id.to_string()))
    }

    fn send(&self, customer: &Customer, text: &str) {
        let event = customer.text_event(text);
        assert!(self.world.platforms.courier().deliver(Channel::Messenger, &event));
        self.steps.fetch_add(1, Ordering::Relaxed);
    }

    /// Each customer writes three times without waiting, and then waits for the last answer.
    fn talk(&self) -> Vec<Question> {
        let mut questions = Vec::new();
        while let Some(customer) = self.next_customer() {
            for _ in 0..3 {
                let (marker, first_sent) = (Marker::new(), Instant::now());
                self.send(&customer, &format!("hello {marker}"));
                questions.push(Question { marker, first_sent });
            }
            customer.answer_to(&questions.last().unwrap().marker);
        }
        questions
    }

    /// Each customer orders and pays. Gives the numbers that they were told to put in the memo.
    fn buy(&self) -> Vec<String> {
        let mut numbers = Vec::new();
        while let Some(customer) = self.next_customer() {
            self.send(&customer, "2 black coffee, 0901000009");
            told(&customer, "Your order:");
            self.confirm(&customer);
            let number = between(&told(&customer, "Amount:"), "Memo: ", "\n").trim().to_owned();
            let transfer = bank::sepay_transfer(customer.id.parse().unwrap(), PRICE, &number);
            let bot = &self.world.bots[numbers.len() % 2].url;
            until("the transfer to be taken", || {
                let now = clock::now().as_second();
                bank::sepay_signed(bot, &transfer, bank::SEPAY_SECRET, now).status == 200
            });
            told(&customer, "paid in full");
            numbers.push(number);
        }
        numbers
    }

    /// Taps the summary's button.
    fn confirm(&self, customer: &Customer) {
        let payload = wait_for("the summary's button", || {
            let sent = self.world.platforms.delivered().into_iter();
            sent.filter(|sent| sent.to == customer.id).find_map(|sent| {
                Some(sent.body.pointer("/message/quick_replies/0/payload")?.clone())
            })
        });
        let mut tap = customer.text_event("Confirm");
        tap["entry"][0]["messaging"][0]["message"]["quick_reply"] = json!({"payload": payload});
        assert!(self.world.platforms.courier().deliver(Channel::Messenger, &tap));
        self.steps.fetch_add(1, Ordering::Relaxed);
    }

    fn wait_for_steps(&self, count: usize) {
        let target = self.steps.load(Ordering::Relaxed) + count;
        until("the load to go on", || self.steps.load(Ordering::Relaxed) >= target);
    }
}

/// Ends the load, also when the test fails.
struct EndsLoad<'a>(&'a AtomicBool);

impl Drop for EndsLoad<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Waits for a reply with these words, and gives it with a line break at its end.
#[track_caller]
fn told(customer: &Customer, words: &str) -> String {
    wait_for(&format!("{customer} to be told {words:?}"), || {
        customer.replies().into_iter().find(|reply| reply.contains(words))
    }) + "\n"
}

fn as_memo(order_number: &str) -> String {
    order_number.replace('-', "")
}

fn shop(cluster: &Cluster, url: &AlertUrl) -> World {
    let world = (cluster.shop().shop_setting(bank::SETTING))
        .shop_setting("auto_accept_under = 300000")
        .env("SEPAY_SECRET", bank::SEPAY_SECRET)
        .env("DAILY_BUDGET_USD", "1000")
        .env("ALERT_URL", &url.url())
        .env("ALERT_SECRET", alerts::SECRET);
    world.model.script(|turn| {
        let has_ordered = turn.calls().iter().any(|call| call.tool == "request_order");
        if has_ordered || !turn.question().contains("2 black coffee") {
            return turn.read_back();
        }
        let items = json!([{"name": "black coffee", "quantity": 2}]);
        let order = json!({"items": items, "phone": "0901000009", "pay_by": "transfer"});
        Reply::call("request_order", order)
    });
    world.start().start()
}

/// The seed chooses the step of the load at which the primary dies.
fn kill_the_primary(seed: u64) {
    let (mut cluster, url) = (Cluster::start(), AlertUrl::start());
    let world = shop(&cluster, &url);
    let load = Load { world: &world, is_over: false.into(), customers: 0.into(), steps: 0.into() };

    let (killed, questions, numbers) = thread::scope(|scope| {
        let ends_load = EndsLoad(&load.is_over);
        let talkers = [(); TALKERS].map(|()| scope.spawn(|| load.talk()));
        let buyers = [(); BUYERS].map(|()| scope.spawn(|| load.buy()));
        load.wait_for_steps(fastrand::Rng::with_seed(seed).usize(60..160));
        cluster.servers[0].process.stop(Signal::SIGKILL);
        let killed = Instant::now();
        cluster.new_primary();
        load.wait_for_steps(60);
        drop(ends_load);
        let questions = Vec::from_iter(talkers.into_iter().flat_map(|it| it.join().unwrap()));
        (killed, questions, Vec::from_iter(buyers.into_iter().flat_map(|it| it.join().unwrap())))
    });

    let delivered = world.platforms.delivered();
    let answered_at = |question: &Question| {
        let answer = delivered.iter().find(|sent| question.marker.is_in(&sent.text));
        answer.unwrap_or_else(|| panic!("{} got a 200 and no answer", question.marker)).at
    };
    let waits = questions.iter().map(|it| answered_at(it).duration_since(it.first_sent));
    let longest_wait = waits.max().unwrap();
    let asked_later = questions.iter().filter(|question| question.first_sent > killed);
    let silence = asked_later.map(answered_at).min().unwrap() - killed;
    let different = BTreeSet::from_iter(delivered.iter().map(|sent| (&sent.to, &sent.text)));
    println!(
        "seed {seed}: answering again after {silence:.1?}, longest wait {longest_wait:.1?}; \
         {} questions, {} paid orders, {} replies repeated",
        questions.len(),
        numbers.len(),
        delivered.len() - different.len()
    );
    assert_each_order_is_booked_and_paid_once(&world, &numbers);
    assert_only_real_orders_were_posted(&url, &numbers);
    assert!(silence < MAX_SILENCE, "{silence:?}");
}

fn assert_each_order_is_booked_and_paid_once(world: &World, numbers: &[String]) {
    let csv = world.owner().post("/console/orders/export", &[]).body;
    let rows = csv::Reader::from_reader(csv.trim_start_matches('\u{feff}').as_bytes());
    let rows = rows.into_deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
    let mut booked =
        Vec::from_iter(rows.map(|row| (as_memo(&row["order_id"]), row["paid"].clone())));
    let mut told = Vec::from_iter(numbers.iter().map(|it| (it.clone(), PRICE.to_string())));
    booked.sort();
    told.sort();
    assert_eq!(booked, told);
    let payments = world.audit(&[]).into_iter().filter(|line| line["event"] == "payment");
    assert_eq!(payments.count(), numbers.len());
}

/// An event may be posted twice, but under one id. One that a failover interrupts comes half a minute later.
fn assert_only_real_orders_were_posted(url: &AlertUrl, numbers: &[String]) {
    let events = url.accepted().into_iter().map(|post| post.json());
    let mut ids = BTreeMap::<String, Value>::new();
    for event in events.filter(|event| event["event"] == "request_approved") {
        let number = as_memo(event["order_id"].as_str().unwrap());
        assert!(numbers.contains(&number), "{event}");
        assert_eq!(*ids.entry(number).or_insert(event["id"].clone()), event["id"]);
    }
    assert!(!ids.is_empty());
}

/// One after another, so that their load does not add up. `FAILOVER_SEEDS` sets how many.
#[test]
fn killing_the_primary_loses_no_message_and_doubles_no_order_or_payment() {
    let seeds = std::env::var("FAILOVER_SEEDS").map_or(3, |count| count.parse().unwrap());
    (1..=seeds).for_each(kill_the_primary);
}
