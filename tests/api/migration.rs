//! Opening what version 0.1 stored, which is layout 1. `layout_1/README.md` says what each chat there has done.

use std::{collections::BTreeMap, net::TcpListener};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    approvals::{HOME, looked_up, page_of},
    ordering::{answer, cafe, delivery, refusal, told},
    support::{
        Browser, Customer, PASSWORD, Process, Signal, World,
        alerts::{self, AlertUrl},
        assert_has, assert_lacks, between, clock,
        platforms::{self, messenger},
        shop, until, wait_for,
    },
};

const BACKUP: &str = include_str!("layout_1/backup.jsonl");
const AUDIT_JSONL: &str = include_str!("layout_1/audit.jsonl");
const AUDIT_TEXT: &str = include_str!("layout_1/audit.txt");
const EXPORT: &str = include_str!("layout_1/orders.csv");

/// The chats whose order waits for staff, oldest first.
const WAITING_ORDERS: [&str; 3] = ["messenger:7020", "zalo-bot:7021", "messenger:7033"];

/// A row of the orders export, or the hash of an order.
type Fields = BTreeMap<String, String>;

/// Runs each check on the data as the release left it in Redis, and as `shopbot restore` puts it there.
macro_rules! in_place_and_restored {
    ($($check:ident),* $(,)?) => {
        mod in_place {
            $(#[test] fn $check() { super::$check(super::in_place()) })*
        }
        mod restored {
            $(#[test] fn $check() { super::$check(super::restored()) })*
        }
    };
}

in_place_and_restored![
    the_audit_log_prints_as_the_release_printed_it,
    the_export_keeps_its_columns_and_gains_the_waiting_orders,
    what_staff_set_and_what_the_bot_knew_still_hold,
    every_waiting_request_can_be_approved_and_is_posted,
    every_waiting_request_can_be_declined,
    an_approval_that_was_not_yet_posted_is_posted,
    an_old_button_or_a_typed_ok_confirms_an_open_summary,
    a_summary_that_replaces_an_order_leaves_one,
    erasing_a_chat_takes_only_its_own_words_from_anothers_order,
    forget_works_before_the_first_start,
    a_backup_before_the_first_start_is_of_layout_1_and_restores,
];

/// The release's shop two minutes after its backup, with an empty Redis and no bot running.
fn shop_at_the_time() -> World {
    let mut world = cafe().movable_clock();
    for (name, _) in platforms::SETTINGS {
        if name.starts_with("ZALO_OA") || name.starts_with("ZALO_APP") {
            world.set_env(name, "");
        }
    }
    let time = json_lines(BACKUP)[0]["shopbot_backup"]["time"].clone();
    let time: Timestamp = serde_json::from_value(time).unwrap();
    let ahead = time.duration_since(clock::now()).as_secs();
    world.advance_clock(SignedDuration::from_secs(ahead + 120));
    world.orders(&shop::orders())
}

fn in_place() -> World {
    let world = shop_at_the_time();
    load_keys(&world);
    world
}

fn restored() -> World {
    let world = shop_at_the_time().file("old.backup", BACKUP);
    world.cli(&["restore", "old.backup"]).success();
    world
}

/// Writes the backup's keys straight into Redis.
fn load_keys(world: &World) {
    let mut writes = redis::pipe();
    for data in json_lines(BACKUP).iter().filter_map(|line| line.get("data")) {
        let name = key(data["key"].as_str().unwrap());
        let values: Vec<String> = serde_json::from_value(data["values"].clone()).unwrap();
        let pairs = values.chunks(2);
        match data["kind"].as_str().unwrap() {
            "string" => writes.cmd("SET").arg(&name).arg(&values),
            "hash" => writes.cmd("HSET").arg(&name).arg(&values),
            "list" => writes.cmd("RPUSH").arg(&name).arg(&values),
            "zset" => {
                pairs.fold(&mut writes, |writes, pair| writes.zadd(&name, &pair[0], &pair[1]))
            }
            _ => pairs.fold(&mut writes, |writes, pair| {
                writes.cmd("XADD").arg(&name).arg(&pair[0]).arg(Vec::from_iter(pair[1].split(' ')))
            }),
        };
        if let Some(time) = data["expires_at"].as_i64() {
            writes.pexpire_at(&name, time);
        }
    }
    writes.exec(&mut world.redis.connect().unwrap()).unwrap();
}

fn key(name: &str) -> String {
    format!("{{shopbot}}:{name}")
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn layout(world: &World) -> u32 {
    world.redis.query(&["GET", &key("version")])
}

fn is_migrated(world: &World) -> bool {
    layout(world) == 2 && !world.redis.query::<bool>(&["EXISTS", &key("migrating")])
}

fn state_of(world: &World, chat: &str) -> Value {
    let state: String = world.redis.query(&["GET", &key(&format!("c:{chat}"))]);
    serde_json::from_str(&state).unwrap()
}

/// Signs in with an account that the release made.
#[track_caller]
fn signed_in(world: &World, name: &str) -> Browser {
    let browser = world.browser();
    assert_eq!(browser.sign_in(name, PASSWORD).status, 303);
    browser
}

fn rows(export: &str) -> Vec<Fields> {
    csv::Reader::from_reader(export.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn exported(owner: &Browser) -> Vec<Fields> {
    rows(&owner.post("/console/orders/export", &[]).body)
}

#[track_caller]
fn only_order_of(chat: &str, export: &[Fields]) -> Fields {
    let orders: Vec<_> = export.iter().filter(|row| row["chat_id"] == chat).collect();
    assert_eq!(orders.len(), 1, "{chat} has {orders:?}");
    orders[0].clone()
}

/// Fails unless the chat has one order, with these values in the export.
#[track_caller]
fn assert_order(owner: &Browser, chat: &str, expected: &[(&str, &str)]) {
    let order = only_order_of(chat, &exported(owner));
    for (column, value) in expected {
        assert_eq!(order[*column], *value, "{column} of {order:?}");
    }
}

/// The release's last `request_made` record in this chat.
fn last_request(chat: &str) -> Value {
    let is_it = |line: &Value| line["customer"] == chat && line["event"] == "request_made";
    json_lines(AUDIT_JSONL).into_iter().rfind(is_it).unwrap()
}

/// Approves or declines the one request on this customer's page, and waits for them to be told.
#[track_caller]
fn decide(staff: &Browser, customer: &Customer, choice: &str) -> String {
    let (page, before) = (staff.page(&page_of(staff, customer)), customer.replies().len());
    let address = between(between(&page, "class=\"verdict\"", "</form>"), "action=\"", "approve");
    let done = staff.submit_from(&page, &format!("{address}{choice}"), &[]);
    assert_has(&done, "The customer is being told");
    customer.reply(before)
}

fn customers_who_wait(world: &World) -> Vec<Customer<'_>> {
    let ids = ["7020", "7022", "7023", "7024", "7025", "7033"];
    ids.map(|id| world.messenger(id)).into_iter().chain([world.zalo_bot("7021")]).collect()
}

/// Taps the first button of the summary that the release left open.
#[track_caller]
fn tap_old_button(world: &World, customer: &Customer) -> String {
    let state =
        json_lines(BACKUP).into_iter().find(|line| line["data"]["key"] == format!("c:{customer}"));
    let state = json_lines(state.unwrap()["data"]["values"][0].as_str().unwrap()).remove(0);
    let payload = format!("shopbot:confirm:{}", state["offer"]["ticket"]);
    let message = json!({"text": "Confirm", "quick_reply": {"payload": payload}});
    let reply = answer(customer, &messenger::batch([messenger::message(&customer.id, message)]));
    until("the queue to empty", || world.is_idle());
    reply
}

fn alerting(world: World, url: &AlertUrl) -> World {
    world.env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start()
}

/// Waits for the approval event of a `request_made` record, and checks the fields that both versions document.
#[track_caller]
fn approval_of(made: &Value, world: &World, url: &AlertUrl) -> Value {
    let chat = made["customer"].as_str().unwrap();
    let id = format!("{}.{}", state_of(world, chat)["no"], made["seq"]);
    let event = wait_for(&format!("approval {id}"), || {
        url.accepted().iter().map(|post| post.json()).find(|event| event["id"] == id)
    });
    assert_eq!(event["event"], "request_approved");
    assert_eq!((&event["customer"], &event["staff"]), (&json!(chat), &json!("Minh")));
    assert_eq!(event["request"], made["request"]);
    let text = format!("Approved {}. ", event["order_id"].as_str().unwrap());
    assert_has(event["text"].as_str().unwrap(), &text);
    event["time"].as_str().unwrap().parse::<Timestamp>().unwrap();
    event
}

fn the_audit_log_prints_as_the_release_printed_it(mut world: World) {
    let assert_starts_alike = |world: &World| {
        for (format, old) in [("jsonl", AUDIT_JSONL), ("text", AUDIT_TEXT)] {
            let printed = world.cli(&["audit", "--format", format]).success();
            let mut lines = printed.lines();
            old.lines().for_each(|old| assert_eq!(lines.next(), Some(old)));
        }
    };
    assert_starts_alike(&world);
    assert_eq!(layout(&world), 1);
    world.start_bot();
    assert_starts_alike(&world);
}

fn the_export_keeps_its_columns_and_gains_the_waiting_orders(world: World) {
    let world = world.start();
    let lan = signed_in(&world, "Lan");
    let (placed, accepted): (Vec<_>, Vec<_>) =
        exported(&lan).into_iter().partition(|row| row["status"] == "placed");

    let old = rows(EXPORT);
    assert_eq!(accepted.len(), old.len());
    for (new, mut old) in accepted.into_iter().zip(old) {
        // A pick-up is no longer out for delivery.
        if old["chat_id"] == "messenger:7004" {
            old.insert("status".into(), "ready".into());
        }
        let kept: Fields = new.into_iter().filter(|(column, _)| old.contains_key(column)).collect();
        assert_eq!(kept, old);
    }
    let waiting: Vec<_> =
        placed.iter().rev().map(|row| (&*row["chat_id"], &*row["total"])).collect();
    assert_eq!(
        waiting,
        Vec::from_iter(WAITING_ORDERS.into_iter().zip(["79000", "25000", "47000"]))
    );

    // The sum of the old export's totals, less the two cancelled orders.
    assert_has(&lan.page("/console/orders"), "686.000đ");
}

#[test]
fn an_anonymised_order_stays_one_and_is_not_taken_for_a_pick_up() {
    let book = stored_book(&in_place().start());
    let anonymised = Vec::from_iter(book.iter().filter(|order| order.contains_key("anonymised")));
    let [order] = anonymised[..] else { panic!("{anonymised:?}") };
    assert_eq!(order["order"], order["anonymous:order"]);
    assert_eq!(json_lines(&order["order"])[0]["address"], "");
}

fn what_staff_set_and_what_the_bot_knew_still_hold(world: World) {
    let memory_of = |world: &World| {
        json_lines(state_of(world, "messenger:7012")["memory"].as_str().unwrap()).remove(0)
    };
    let old_memory = memory_of(&world);
    assert!(old_memory["told"]["confirmed"].is_number());
    let world = world.env("MAX_CONCURRENT_ANSWERS", "1").start();

    let same_again = looked_up(&world, &world.messenger("7006"), "như cũ nhé", "latest");
    for part in ["3 × bạc xỉu (ít đá)", "06 Lê Lợi", "0901000016"] {
        assert_has(&same_again, part);
    }
    assert_has(&world.model.last().request["system"].to_string(), "Behind the shop");
    let (customer, sold_out) = (world.messenger("7007"), delivery("trà dứa", 1));
    assert_has(&refusal(&world, &customer, "0901000009", "request_order", sold_out), "sold out");

    assert_has(&looked_up(&world, &world.messenger("7012"), "and now", "1041"), "egg banh mi");
    let memory = memory_of(&world);
    assert_eq!(memory["hour"][0], old_memory["hour"][0]);
    assert_eq!(memory["phones_typed"], old_memory["recent_phones"]);

    let blocked = world.messenger("7013");
    blocked.say("hello again");
    world.drain();
    assert_eq!(blocked.replies(), [""; 0]);
    assert_eq!(signed_in(&world, "Minh").post("/console/orders/export", &[]).status, 403);
}

fn every_waiting_request_can_be_approved_and_is_posted(world: World) {
    let url = AlertUrl::start();
    let world = alerting(world, &url);
    let (lan, minh) = (signed_in(&world, "Lan"), signed_in(&world, "Minh"));
    for customer in customers_who_wait(&world) {
        decide(&minh, &customer, "approve");
    }
    assert_has(&minh.page(HOME), "Nobody is waiting");

    let export = exported(&lan);
    for (chat, total, status, total_now) in [
        ("messenger:7020", 79000, "being made", 79000),
        ("zalo-bot:7021", 25000, "being made", 25000),
        ("messenger:7022", 25000, "being made", 72000),
        ("messenger:7023", 0, "cancelled", 47000),
        ("messenger:7024", 0, "being made", 50000),
    ] {
        let (event, row) =
            (approval_of(&last_request(chat), &world, &url), only_order_of(chat, &export));
        assert_eq!((&event["order_id"], &event["total"]), (&json!(row["order_id"]), &json!(total)));
        assert_eq!((&*row["status"], &row["total"]), (status, &total_now.to_string()));
        assert_eq!(
            (&event["order"]["status"], &event["order"]["total"]),
            (&json!(status), &json!(total_now))
        );
    }
    assert_eq!(only_order_of("messenger:7024", &export)["changes"], "waiting words");
    let outside = approval_of(&last_request("messenger:7025"), &world, &url);
    assert_eq!((&outside["order_id"], &outside["order"]), (&json!("1041"), &Value::Null));
}

fn every_waiting_request_can_be_declined(world: World) {
    let world = world.start();
    let lan = signed_in(&world, "Lan");
    let mut expected = exported(&lan);
    for customer in customers_who_wait(&world) {
        decide(&lan, &customer, "decline");
    }
    assert_has(&lan.page(HOME), "Nobody is waiting");
    for row in expected.iter_mut().filter(|row| row["status"] == "placed") {
        row.insert("status".into(), "declined".into());
    }
    assert_eq!(exported(&lan), expected);
}

fn an_approval_that_was_not_yet_posted_is_posted(world: World) {
    let url = AlertUrl::start();
    let world = alerting(world, &url);
    let number = &only_order_of("messenger:7024", &rows(EXPORT))["order_id"];
    // Its order and its addition, at 25.000đ each.
    for made in &world.messenger("7024").events("request_made")[..2] {
        let event = approval_of(made, &world, &url);
        assert_eq!((&event["order_id"], &event["total"]), (&json!(number), &json!(25000)));
        assert_eq!(event["order"]["total"], 50000);
    }
}

fn an_old_button_or_a_typed_ok_confirms_an_open_summary(world: World) {
    let world = world.start();
    let lan = signed_in(&world, "Lan");
    tap_old_button(&world, &world.messenger("7030"));
    assert_order(&lan, "messenger:7030", &[("status", "placed"), ("total", "47000")]);
    told(&world.zalo_bot("7031"), "ok");
    assert_order(&lan, "zalo-bot:7031", &[("status", "placed"), ("wanted_at", "sáng mai")]);

    let adding = world.messenger("7001");
    told(&adding, "ok");
    decide(&lan, &adding, "approve");
    let order = only_order_of("messenger:7001", &exported(&lan));
    assert_has(&order["items"], "(note of Nam); 1 × black coffee (open note)");
    assert_eq!(world.model.calls(), 0);
}

fn a_summary_that_replaces_an_order_leaves_one(world: World) {
    let world = world.start();
    let (lan, customer) = (signed_in(&world, "Lan"), world.messenger("7033"));
    assert_has(&tap_old_button(&world, &customer), "111.000đ");
    assert_has(&decide(&lan, &customer, "approve"), "111.000đ");
    let replaced =
        [("items", "3 × bạc xỉu (ít đá)"), ("address", "9 Hai Bà Trưng"), ("status", "being made")];
    assert_order(&lan, "messenger:7033", &replaced);
    assert!(!lan.needs_attention(&page_of(&lan, &customer)));
}

#[test]
fn a_replacing_summary_is_a_change_for_staff_once_they_have_accepted_the_first_order() {
    let world = in_place().start();
    let (lan, customer) = (signed_in(&world, "Lan"), world.messenger("7033"));
    decide(&lan, &customer, "approve");
    until("the queue to empty", || world.is_idle());
    tap_old_button(&world, &customer);
    assert_order(&lan, "messenger:7033", &[("total", "47000")]);
    decide(&lan, &customer, "approve");
    assert_order(&lan, "messenger:7033", &[("total", "111000")]);
}

#[test]
fn a_typed_ok_confirms_a_replacing_summary() {
    let world = in_place().start();
    told(&world.messenger("7033"), "ok");
    assert_order(&signed_in(&world, "Lan"), "messenger:7033", &[("total", "111000")]);
}

/// Fails unless Hoa's words, and no others, have left the order that three chats changed.
#[track_caller]
fn assert_hoa_is_erased(world: &World) {
    let items = "2 × bạc xỉu (ít đá); 1 × egg banh mi (own note); 1 × black coffee; 1 × trà dừa (note of Nam)";
    let left = [("items", items), ("changes", "own words"), ("total", "149000")];
    assert_order(&signed_in(world, "Lan"), "messenger:7001", &left);
    let book = format!("{:?}", stored_book(world));
    assert_lacks(&book, "of Hoa");
    assert_lacks(&book, "messenger:7002");
}

fn erasing_a_chat_takes_only_its_own_words_from_anothers_order(world: World) {
    let world = world.start();
    world.cli(&["forget", "messenger:7002", "--yes"]).success();
    assert_hoa_is_erased(&world);
}

fn forget_works_before_the_first_start(world: World) {
    for customer in ["messenger:7002", "messenger:7006"] {
        assert_has(&world.cli(&["forget", customer, "--yes"]).success(), "Erased");
    }
    assert!(is_migrated(&world));
    assert_lacks(&format!("{:?}", stored_book(&world)), "06 Lê Lợi");
    assert_hoa_is_erased(&world.start());
}

fn a_backup_before_the_first_start_is_of_layout_1_and_restores(mut world: World) {
    let layout_of_backup = |world: &World, file| {
        world.cli(&["backup", file]).success();
        json_lines(&world.read(file))[0]["shopbot_backup"]["layout"].clone()
    };
    assert_eq!(layout_of_backup(&world, "before"), 1);
    let migrated = result_of_a_start(&mut world);
    assert_eq!(layout_of_backup(&world, "after"), 2);

    for (file, its_layout) in [("before", 1), ("after", 2)] {
        world.cli(&["restore", "--replace", file]).success();
        assert_eq!(layout(&world), its_layout);
        assert_eq!(result_of_a_start(&mut world), migrated);
    }
}

#[test]
fn a_waiting_order_is_placed_at_the_time_of_its_yes() {
    let world = in_place().start();
    let yes = world.messenger("7020").events("request_confirmed").remove(0);
    let yes: Timestamp = serde_json::from_value(yes["time"].clone()).unwrap();
    let order = stored_book(&world).into_iter().find(|order| order["stage"] == "placed").unwrap();
    assert_eq!(order["at"].parse::<i64>().unwrap() / 1000, yes.as_millisecond());
}

#[test]
fn a_start_that_is_refused_leaves_the_data_to_the_release() {
    let mut world = in_place();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    world.set_env("BIND", &taken.local_addr().unwrap().to_string());
    assert_has(&world.cli(&["serve"]).failure(), "cannot listen");

    world.set_env("BIND", "127.0.0.1:0");
    world.redis.query::<()>(&["SET", &key("restoring"), "1"]);
    assert_has(&world.cli(&["serve"]).failure(), "restore");
    assert_has(&world.cli(&["forget", "messenger:7002", "--yes"]).failure(), "restore");
    assert_eq!(layout(&world), 1);
}

#[test]
fn a_damaged_order_is_named_and_does_not_stop_the_start() {
    let world = in_place();
    let number = &only_order_of("messenger:7007", &rows(EXPORT))["order_id"];
    world.redis.query::<()>(&["HSET", &key(&format!("order:{number}")), "order", "{"]);
    let world = world.start();
    assert_has(&world.log(), &format!("order {number} cannot be read"));
    assert_has(&looked_up(&world, &world.messenger("7006"), "hello", "latest"), "3 × bạc xỉu");
}

#[test]
fn a_start_after_a_kill_at_any_write_gives_the_same_result() {
    let mut world = shop_at_the_time();
    load_many_orders(&world);
    let expected = result_of_a_start(&mut world);

    let mut kills_half_way = 0;
    for writes in 1.. {
        load_many_orders(&world);
        hold_writes(&world);
        let mut bots = [world.spawn(&["serve"])];
        (0..writes).for_each(|_| allow_one_write_each(&world, &mut bots));
        bots[0].stop(Signal::SIGKILL);
        until("Redis to drop the held write", || held_writes(&world) == 0);
        release_writes(&world);

        let had_finished = is_migrated(&world);
        kills_half_way += u32::from(layout(&world) == 2 && !had_finished);
        assert!(result_of_a_start(&mut world) == expected, "killed after {writes} writes");
        if had_finished {
            break;
        }
    }
    // The mark, three batches of orders, three numbers with their orders, and one summary.
    assert!(kills_half_way >= 11, "{kills_half_way}");
}

#[test]
fn two_processes_that_start_at_once_give_the_result_of_one() {
    let mut world = shop_at_the_time();
    load_many_orders(&world);
    let expected = result_of_a_start(&mut world);

    load_many_orders(&world);
    hold_writes(&world);
    let mut bots = [world.spawn(&["serve"]), world.spawn(&["serve"])];
    while !is_migrated(&world) {
        allow_one_write_each(&world, &mut bots);
    }
    release_writes(&world);
    for bot in &mut bots {
        bot.url_after("listening on ");
        assert_has(&(bot.stdout() + &bot.stderr()), "bringing the stored data");
    }
    assert!(result(&world) == expected);
}

/// Puts the release's data in place of what is there, with enough copies of its first order for three batches.
fn load_many_orders(world: &World) {
    world.redis.query::<()>(&["FLUSHALL"]);
    load_keys(world);
    let (first, at): (String, i64) =
        world.redis.query::<Vec<_>>(&["ZRANGE", &key("orders"), "0", "0", "WITHSCORES"]).remove(0);
    let mut writes = redis::pipe();
    for copy in 1..=450 {
        let (number, at) = (format!("SB{copy}-100"), at - copy);
        let order = key(&format!("order:{number}"));
        writes.cmd("COPY").arg(key(&format!("order:{first}"))).arg(&order);
        writes.hset(&order, "at", at).zadd(key("orders"), number, at);
    }
    writes.exec(&mut world.redis.connect().unwrap()).unwrap();
}

fn hold_writes(world: &World) {
    world.redis.query::<()>(&["CLIENT", "PAUSE", "600000", "WRITE"]);
}

fn release_writes(world: &World) {
    world.redis.query::<()>(&["CLIENT", "UNPAUSE"]);
}

fn held_writes(world: &World) -> usize {
    let info: String = world.redis.query(&["INFO", "clients"]);
    between(&info, "blocked_clients:", "\r").parse().unwrap()
}

/// Lets the write through at which each bot is held. They are frozen meanwhile, so that their next is held too.
fn allow_one_write_each(world: &World, bots: &mut [Process]) {
    until("each bot to reach a write", || held_writes(world) >= bots.len());
    bots.iter_mut().for_each(|bot| bot.signal(Signal::SIGSTOP));
    release_writes(world);
    until("the writes to be made", || held_writes(world) == 0);
    hold_writes(world);
    bots.iter_mut().for_each(|bot| bot.signal(Signal::SIGCONT));
}

/// Every order's hash, oldest first. It leaves out the numbers, which are random.
fn stored_book(world: &World) -> Vec<Fields> {
    let numbers: Vec<String> = world.redis.query(&["ZRANGE", &key("orders"), "0", "-1"]);
    let mut reads = redis::pipe();
    for number in numbers {
        reads.hgetall(key(&format!("order:{number}")));
    }
    reads.query(&mut world.redis.connect().unwrap()).unwrap()
}

/// What a migration writes: the book, and the number of summaries in the chat whose open one it remakes.
#[track_caller]
fn result(world: &World) -> (Vec<Fields>, usize) {
    assert!(is_migrated(world));
    let book = stored_book(world);
    let placed = book.iter().filter(|order| order["stage"] == "placed");
    assert_eq!(Vec::from_iter(placed.map(|order| &order["chat"])), WAITING_ORDERS);
    (book, world.messenger("7033").events("request_made").len())
}

#[track_caller]
fn result_of_a_start(world: &mut World) -> (Vec<Fields>, usize) {
    let bot = world.start_bot();
    world.stop_bot(bot, Signal::SIGTERM);
    result(world)
}
