//! Teaching the bot from the console.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::json;

use crate::support::{Browser, Reply, World, assert_has, assert_lacks, between};

const REVIEW: &str = "/console/review";
const LESSONS: &str = "/console/review/lessons";
const NOTE: &str = "/console/review/note";

fn passes_on(world: &World, question: &str) {
    world.model.queue([Reply::call("call_staff", json!({"reason": "not in the shop file"}))]);
    world.messenger("7001").ask(question);
}

fn teach(owner: &Browser, question: &str, answer: &str) -> String {
    owner.submit(LESSONS, &[("question", question), ("answer", answer)])
}

fn next_prompt(world: &World) -> String {
    world.messenger("7002").ask("hello");
    world.model.last().request["system"].to_string()
}

#[test]
fn a_question_that_the_bot_passed_on_is_listed_until_the_owner_answers_it() {
    let world = World::running();
    passes_on(&world, "Is there <b>parking</b>? I am Hoa");
    let owner = world.owner();

    let list = owner.page(REVIEW);
    assert_has(&list, "I am Hoa");
    assert_has(&list, "not in the shop file");
    assert_lacks(&list, "<b>parking");
    let item = between(&list, r#"name="reviewed" value=""#, "\"");
    let form =
        [("reviewed", item), ("question", "Is there parking?"), ("answer", "Behind the shop")];

    assert_has(&owner.submit(LESSONS, &form), "Nothing to review");
    let prompt = next_prompt(&world);
    assert_has(&prompt, "Behind the shop");
    assert_lacks(&prompt, "Hoa");
}

#[test]
fn a_dismissed_item_leaves_the_list_and_teaches_nothing() {
    let world = World::running();
    passes_on(&world, "Is there parking?");
    let owner = world.owner();
    let list = owner.page(REVIEW);

    let item = between(&list, r#"name="id" value=""#, "\"");
    assert_has(&owner.submit("/console/review/dismiss", &[("id", item)]), "Nothing to review");

    assert_lacks(&next_prompt(&world), "parking");
}

#[test]
fn erasing_a_customer_takes_their_question_off_the_list() {
    let world = World::running();
    passes_on(&world, "Is there parking?");

    world.cli(&["forget", "messenger:7001", "--yes"]).success();

    assert_has(&world.owner().page(REVIEW), "Nothing to review");
}

#[test]
fn lessons_and_the_note_reach_another_process_from_its_next_message() {
    let world = World::running().start();
    let owner = world.owner();
    world.platforms.unsubscribe(&world.url(""));
    assert_lacks(&next_prompt(&world), "Behind the shop");

    let page = teach(&owner, "Parking?", "Behind the shop");
    assert_has(&next_prompt(&world), "Behind the shop");

    let id = between(&page, r#"name="id" value=""#, "\"");
    owner.submit(LESSONS, &[("id", id), ("question", "Where to park?"), ("answer", "In front")]);
    owner.submit(NOTE, &[("note", "Đóng cửa lúc 6 giờ")]);
    let prompt = next_prompt(&world);
    assert_has(&prompt, "In front");
    assert_has(&prompt, "Đóng cửa lúc 6 giờ");
    assert_lacks(&prompt, "Behind the shop");

    owner.submit("/console/review/lessons/remove", &[("id", id)]);
    assert_lacks(&next_prompt(&world), "In front");
    owner.submit(NOTE, &[]);
    assert_lacks(&next_prompt(&world), "Đóng cửa");
}

#[test]
fn the_note_lapses_at_the_shops_midnight() {
    let world = World::running();
    let staff = world.staff();
    assert_has(&staff.submit(NOTE, &[("note", "Out of mango")]), "Out of mango");
    let stored: String = world.redis.query(&["HGET", "{shopbot}:desk", "note"]);
    let until = between(&stored, r#""until":""#, "\"");
    let lapses: Timestamp = until.parse().unwrap();
    assert_eq!(
        TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(lapses).time().to_string(),
        "00:00:00"
    );
    assert!(lapses.duration_since(Timestamp::now()) <= SignedDuration::from_hours(24));

    let yesterdays = stored.replace(until, &(lapses - SignedDuration::from_hours(24)).to_string());
    world.redis.query::<()>(&["HSET", "{shopbot}:desk", "note", &yesterdays]);

    assert_lacks(&next_prompt(&world), "Out of mango");
    assert_lacks(&staff.page(REVIEW), "Out of mango");
}

#[test]
fn a_question_taught_twice_keeps_only_the_newer_answer() {
    let world = World::running();
    let owner = world.owner();
    teach(&owner, "Parking?", "Behind the shop");

    let page = teach(&owner, "parking? ", "In front");

    assert_has(&page, "Lessons · 1");
    assert_lacks(&page, "Behind the shop");
}

#[test]
fn lessons_are_limited_in_length_and_number() {
    let world = World::running();
    let owner = world.owner();
    let csrf = owner.csrf();
    let post = |question: &str, answer: &str| {
        owner.post_bare(LESSONS, &[("csrf", &csrf), ("question", question), ("answer", answer)])
    };
    assert_has(&post("Long?", &"ạ".repeat(601)).body, "at most 600 characters");
    assert_eq!(post("Blank?", " ").status, 400);
    for number in 0..200 {
        assert_eq!(post(&format!("Question {number}"), "Yes").status, 303);
    }

    assert_lacks(&teach(&owner, "One more?", "No room"), "One more?");
    let longest = format!("{}\r\nạ", "ạ".repeat(598));
    let page = teach(&owner, "Question 7", &longest);

    assert_has(&page, &"ạ".repeat(598));
    assert_has(&page, "There is room for 200 lessons");
}

#[test]
fn only_the_owner_changes_lessons() {
    let world = World::running();
    passes_on(&world, "Is there parking?");
    let staff = world.staff();

    assert_has(&staff.page(REVIEW), "Is there parking?");
    assert_eq!(staff.post(LESSONS, &[("question", "Price?"), ("answer", "Free")]).status, 403);
    assert_eq!(staff.post("/console/review/lessons/remove", &[("id", "1")]).status, 403);
    assert_eq!(staff.post("/console/review/dismiss", &[("id", "1.1")]).status, 403);
}
