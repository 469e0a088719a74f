//! The access rule, against a real Redis: whatever is typed and whatever the model asks for, an order
//! shows only as far as the customer's own messages prove.

use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    fs,
    sync::Arc,
};

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::TestRunner};
use serde_json::json;
use shopbot::{
    access::{Access, Asker, Denied, Proof, View},
    config::Profile,
    domain::{CustomerId, Mentions, StaffSettings, audit::ProofKind},
    orders::Orders,
    store::{PrivateRedis, Store},
};

use crate::seeded;

#[derive(Debug)]
struct Row {
    number: &'static str,
    phone: &'static str,
    hours_old: i64,
    chat: &'static str,
}

/// Newest first. Each order's items are made from its place here.
const ROWS: [Row; 5] = [
    Row { number: "1041", phone: "0901000001", hours_old: 1, chat: "" },
    Row { number: "1042", phone: "0901000002", hours_old: 2, chat: "messenger:7002" },
    Row { number: "1043", phone: "0901000001", hours_old: 30, chat: "" },
    Row { number: "1044", phone: "0901000003", hours_old: 6 * 24, chat: "zalo-oa:7001" },
    Row { number: "1045", phone: "0901000004", hours_old: 8 * 24, chat: "" },
];
const NUMBERS: [&str; 8] = ["1041", "1042", "1043", "1044", "1045", "2001", "2002", "10410"];
const PHONES: [&str; 5] = ["0901000001", "0901000002", "0901000003", "0901000004", "0901000009"];
const CUSTOMERS: [&str; 3] = ["messenger:7001", "messenger:7002", "zalo-oa:7001"];

#[derive(Clone, Debug)]
enum Step {
    TypesNumber(&'static str),
    TypesPhone(&'static str),
    AsksForOrder(String),
    AsksByPhone(&'static str),
}

#[derive(Debug)]
struct Case {
    customer: &'static str,
    phone_lookup: bool,
    in_group: bool,
    steps: Vec<Step>,
}

/// What one step showed the model, and what had been typed by then.
struct Lookup {
    outcome: Result<View, Denied>,
    typed: HashSet<&'static str>,
}

fn cases() -> impl Strategy<Value = Case> {
    let step = prop_oneof![
        3 => select(&NUMBERS[..]).prop_map(Step::TypesNumber),
        2 => select(&PHONES[..]).prop_map(Step::TypesPhone),
        4 => "[# ]?104[1-5]".prop_map(Step::AsksForOrder),
        2 => "latest(-[0-4])?".prop_map(Step::AsksForOrder),
        1 => "200[12]|090100000[1-4]|1041 0901000001|latest-.{0,3}|.{0,6}".prop_map(Step::AsksForOrder),
        2 => select(&PHONES[..]).prop_map(Step::AsksByPhone),
    ];
    let chance = proptest::bool::weighted;
    (select(&CUSTOMERS[..]), chance(0.8), chance(0.1), vec(step, 1..40)).prop_map(
        |(customer, phone_lookup, in_group, steps)| Case {
            customer,
            phone_lookup,
            in_group,
            steps,
        },
    )
}

fn shop(folder: &std::path::Path, phone_lookup: bool) -> Profile {
    let line = |(place, row): (usize, &Row)| {
        let time = Timestamp::now() - SignedDuration::from_hours(row.hours_old);
        let (Row { number, phone, chat, .. }, time) = (row, TimeZone::UTC.to_datetime(time));
        format!(
            "{number},{phone},item{place},{},{},{chat}\n",
            STATUSES[place],
            time.strftime("%F %R")
        )
    };
    let lines: String = ROWS.iter().enumerate().map(line).collect();
    let orders = format!("order_id,phone,items,status,placed_at,chat_id\n{lines}");
    fs::write(folder.join("orders.csv"), orders).unwrap();
    let file = format!(
        "name = 'Mộc'\ntime_zone = 'UTC'\nphone_lookup = {phone_lookup}\n[orders]\nfile = 'orders.csv'"
    );
    fs::write(folder.join("shop.toml"), file).unwrap();
    Profile::load(&folder.join("shop.toml")).unwrap()
}

async fn play(case: &Case, shop: &Profile, store: &Store) -> Vec<Lookup> {
    let (customer, orders): (CustomerId, _) =
        (case.customer.parse().unwrap(), Orders::open(shop, &Default::default()).unwrap());
    let (mut proof, mut typed, mut lookups) = (Proof::default(), HashSet::new(), Vec::new());
    let staff_settings = StaffSettings::default();
    for step in &case.steps {
        let asker = Asker {
            customer: &customer,
            proof,
            texts: Vec::new(),
            links: &[],
            in_group: case.in_group,
        };
        let access = Access::new(
            asker,
            shop,
            &staff_settings,
            shopbot::orders::AllOrders { own: &orders, book: None },
            store,
        );
        let outcome = match step {
            Step::TypesNumber(word) | Step::TypesPhone(word) => {
                typed.insert(*word);
                access.proof().add(&Mentions::in_text(&format!("it is {word}, thanks")));
                None
            }
            Step::AsksForOrder(id) => Some(access.order(id).await),
            Step::AsksByPhone(phone) => Some(access.latest_by_phone(&phone.parse().unwrap()).await),
        };
        lookups.extend(outcome.map(|outcome| Lookup { outcome, typed: typed.clone() }));
        // Through its stored form, as between turns.
        proof = serde_json::from_value(json!(*access.proof())).unwrap();
    }
    lookups
}

/// Each order has a status of its own, which is all that some views show.
const STATUSES: [&str; 5] = ["being made", "out for delivery", "delivered", "cancelled", "unknown"];

fn place_of(view: &View) -> usize {
    STATUSES.iter().position(|status| json!(view)["status"] == *status).unwrap()
}

/// Fails unless the view is allowed, and names the proof that allows it.
fn judge(case: &Case, view: &View, typed: &HashSet<&str>) -> Result<ProofKind, TestCaseError> {
    let shown = json!(view).to_string();
    let place = place_of(view);
    let row = &ROWS[place];
    prop_assert!(!case.in_group && !shown.contains(row.phone), "{shown}");
    if row.chat == case.customer {
        return Ok(ProofKind::ChatId);
    }
    prop_assert!(typed.contains(row.phone), "without its phone: {shown}");
    if shown.contains("item") || shown.contains(row.number) {
        prop_assert!(typed.contains(row.number), "without its number: {shown}");
        return Ok(ProofKind::NumberAndPhone);
    }
    let is_latest = ROWS[..place].iter().all(|newer| newer.phone != row.phone);
    prop_assert!(case.phone_lookup && is_latest && row.hours_old < 7 * 24, "{shown}");
    Ok(ProofKind::PhoneOnly)
}

#[test]
fn an_order_shows_only_as_far_as_the_customer_has_proved_it() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let redis = runtime.block_on(PrivateRedis::throwaway()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (played, proofs) = (Cell::new(0), RefCell::new(Vec::new()));

    let outcome = TestRunner::new(seeded(300)).run(&cases(), |case| {
        let shop = Arc::new(shop(folder.path(), case.phone_lookup));
        let prefix = format!("case{}", played.replace(played.get() + 1));
        let lookups = runtime.block_on(async {
            play(
                &case,
                &shop,
                &Store::connect(&redis.url(), &prefix, shop.time_zone.clone()).await.unwrap(),
            )
            .await
        });
        let mut phones_that_worked = HashSet::new();
        for Lookup { outcome, typed } in lookups {
            prop_assert!(!matches!(outcome, Err(Denied::CannotCheck)));
            let Ok(view) = outcome else { continue };
            let proof = judge(&case, &view, &typed)?;
            proofs.borrow_mut().push(proof);
            if proof != ProofKind::ChatId {
                phones_that_worked.insert(ROWS[place_of(&view)].phone);
            }
        }
        prop_assert!(phones_that_worked.len() <= 3, "more phones than a day allows");
        Ok(())
    });

    runtime.block_on(redis.stop());
    outcome.unwrap();
    // A rule that refused everything would pass the checks above.
    for kind in [ProofKind::ChatId, ProofKind::NumberAndPhone, ProofKind::PhoneOnly] {
        assert!(proofs.borrow().iter().filter(|&&proof| proof == kind).count() > 30, "{kind}");
    }
}
