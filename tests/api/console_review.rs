//! Teaching the bot from the console.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use serde_json::json;

use crate::support::{
    Browser, Reply, World, assert_has, assert_lacks, between, platforms::messenger, until,
};

mod charges;
mod stale_pages;

const REVIEW: &str = "/console/review";
const LESSONS: &str = "/console/review/lessons";
const REMOVE: &str = "/console/review/lessons/remove";
const DISMISS: &str = "/console/review/dismiss";
const NOTE: &str = "/console/review/note";

fn passes_on(world: &World, question: &str) {
    world.model.queue([Reply::call("call_staff", json!({"reason": "not in the shop file"}))]);
    world.messenger("7001").ask(question);
}

fn teach(owner: &Browser, question: &str, answer: &str) -> String {
    owner.submit(LESSONS, &[("question", question), ("answer", answer)])
}

/// The value of the page's first field of this name.
fn field<'a>(page: &'a str, name: &str) -> &'a str {
    between(page, &format!(r#"name="{name}" value=""#), "\"")
}

/// Posts a form that must be given back, and gives that page.
#[track_caller]
fn given_back(browser: &Browser, path: &str, fields: &[(&str, &str)]) -> String {
    let response = browser.post(path, fields);
    assert_eq!(response.status, 409, "{}", response.body);
    response.body
}

/// Marks each of the bot's replies to 7001 as wrong, and gives the questions on Review, oldest first.
fn questions_of_replies(world: &World, owner: &Browser) -> Vec<String> {
    for reply in world.messenger("7001").events("reply") {
        let seq = reply["seq"].to_string();
        let fields = [("reply", seq.as_str())];
        owner.submit("/console/conversations/1/mark_wrong", &fields);
    }
    let page = owner.page(REVIEW);
    let mut questions: Vec<_> =
        page.split("<dt>Customer</dt>").skip(1).map(|rest| between(rest, "<dd", "</dd>")).collect();
    questions.reverse();
    questions.into_iter().map(str::to_owned).collect()
}

fn next_prompt(world: &World) -> String {
    world.messenger("7002").ask("hello");
    let turn = world.model.last();
    let note = turn.question().split_once("<today>").map(|(_, note)| note.to_owned());
    format!("{}{}", turn.request["system"], note.unwrap_or_default())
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
    assert_has(&owner.submit(DISMISS, &[("id", item)]), "Nothing to review");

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

    let edited = [("id", field(&page, "id")), ("shown", field(&page, "shown"))];
    let texts = [("question", "Where to park?"), ("answer", "In front")];
    let page = owner.submit(LESSONS, &[edited, texts].concat());
    let noted = owner.submit(NOTE, &[("note", "Đóng cửa lúc 6 giờ")]);
    let prompt = next_prompt(&world);
    assert_has(&prompt, "In front");
    assert_has(&prompt, "Đóng cửa lúc 6 giờ");
    assert_lacks(&prompt, "Behind the shop");

    owner.submit(REMOVE, &[("id", field(&page, "id")), ("shown", field(&page, "shown"))]);
    assert_lacks(&next_prompt(&world), "In front");
    owner.submit(NOTE, &[("shown", field(&noted, "shown"))]);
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
fn a_lesson_replaces_one_with_the_same_question_only_when_the_owner_chooses() {
    let world = World::running();
    let owner = world.owner();
    teach(&owner, "Parking?", "Behind the shop");
    let texts = [("question", "parking "), ("answer", "In <front>")];

    let asked = given_back(&owner, LESSONS, &texts);

    assert_has(between(&asked, "<blockquote>", "</blockquote>"), "Behind the shop");
    assert_has(&asked, "In &#60;front&#62;</textarea>");
    assert_has(&next_prompt(&world), "Behind the shop");

    let chosen = [texts[0], texts[1], ("replaces", field(&asked, "replaces"))];
    for _ in 0..2 {
        let page = owner.submit(LESSONS, &chosen);
        assert_has(&page, "Lessons · 1");
        assert_lacks(&page, "Behind the shop");
    }
}

#[test]
fn an_edit_that_takes_another_lessons_question_asks_and_leaves_one_lesson() {
    let world = World::running();
    let owner = world.owner();
    teach(&owner, "Có bàn không?", "Ten tables");
    let page = teach(&owner, "Có bán không?", "Yes");
    let mut form = vec![("id", field(&page, "id")), ("shown", field(&page, "shown"))];
    form.extend([("question", "Có bàn không?"), ("answer", "Two tables")]);

    let asked = given_back(&owner, LESSONS, &form);
    form.push(("replaces", field(&asked, "replaces")));

    let page = owner.submit(LESSONS, &form);
    assert_has(&page, "Lessons · 1");
    assert_has(&page, "Two tables");
}

#[test]
fn the_form_holds_none_of_the_customers_words() {
    let world = World::running();
    passes_on(&world, "Mình là Hoa, 12 Lê Lợi, 0901000001. Có giao không?");

    let list = world.owner().page(REVIEW);

    assert_has(&list, "12 Lê Lợi");
    let form = between(&list, r#"name="reviewed""#, "</form>");
    for private in ["Hoa", "Lê Lợi", "0901000001"] {
        assert_lacks(form, private);
    }
}

#[test]
fn a_phone_that_is_not_the_shops_reaches_the_prompt_only_once_it_is_allowed() {
    let world = World::new();
    let file = world.read("shop.toml").replace("We deliver", "Call 0901 000 009. We deliver");
    let world = world.file("shop.toml", file).start();
    let owner = world.owner();
    teach(&owner, "Hotline?", "+84901000009");

    let lesson = vec![("question", "Courier?"), ("answer", "Call 090.100.0001")];
    for (path, mut form) in [(LESSONS, lesson), (NOTE, vec![("note", "Call 090.100.0001")])] {
        let before = next_prompt(&world);
        let asked = given_back(&owner, path, &form);
        given_back(&owner, path, &[&form[..], &[("allowed_phones", "0901000002")]].concat());
        assert_eq!(next_prompt(&world), before);

        form.push(("allowed_phones", field(&asked, "allowed_phones")));
        assert_has(&owner.submit(path, &form), "Call 090.100.0001");
    }
}

#[test]
fn each_reply_in_a_burst_is_shown_with_the_message_that_it_answered() {
    let world = World::running();
    let customer = world.messenger("7001");
    let gate = world.model.hold();
    customer.send("first");
    gate.wait_for(1);
    for (calls, text) in [(2, "second"), (3, "third")] {
        customer.send(text);
        gate.admit_one();
        gate.wait_for(calls);
    }
    // Only two drafts in a row are discarded, so the third goes out without having read the next message.
    assert_eq!(customer.events("draft_discarded").len(), 2);
    let owner = world.owner();
    let last = customer.say("fourth");
    gate.open();
    customer.answer_to(&last);

    let questions = questions_of_replies(&world, &owner);

    let asked = |question: &String| {
        ["first", "second", "third", "fourth"].map(|word| question.contains(word))
    };
    let expected = [[true, true, true, false], [false, false, false, true]];
    assert_eq!(Vec::from_iter(questions.iter().map(asked)), expected);
}

#[test]
fn a_long_burst_is_shown_whole_and_its_link_opens_the_hand_over() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.model.queue([Reply::call("call_staff", json!({"reason": "not in the shop file"}))]);
    let lines = (0..28).map(|line| messenger::text("7001", &format!("line {line};")));
    customer.post(&messenger::batch(lines));
    let handover = customer.flagged("staff_called");
    until("the reply", || world.is_idle());

    let list = world.staff().page(REVIEW);

    (0..28).for_each(|line| assert_has(between(&list, "<dd", "</dd>"), &format!("line {line};")));
    assert_has(&list, "<dt>Bot</dt>");
    assert_has(between(&list, r#"class="onward""#, ">"), &format!("#e{}\"", handover["seq"]));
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

    let refused = given_back(&owner, LESSONS, &[("question", "One more?"), ("answer", "No room")]);
    assert_has(&refused, "There is room for 200 lessons");
    assert_has(&refused, "One more?</textarea>");
    let longest = format!("{}\r\nạ", "ạ".repeat(598));
    let texts = [("question", "Question 7"), ("answer", &longest)];
    let asked = given_back(&owner, LESSONS, &texts);
    let page =
        owner.submit(LESSONS, &[texts[0], texts[1], ("replaces", field(&asked, "replaces"))]);

    assert_lacks(&page, "One more?");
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
    assert_eq!(staff.post(REMOVE, &[("id", "1")]).status, 403);
    assert_eq!(staff.post(DISMISS, &[("id", "1.1")]).status, 403);
}

#[test]
fn an_outage_of_the_model_puts_nothing_on_the_list_and_a_refusal_does() {
    let world = World::running();
    world.model.script(|_| Reply::error(401, "invalid x-api-key"));
    for id in ["7001", "7002"] {
        world.messenger(id).exchange("hello");
    }
    let owner = world.owner();
    assert_has(&owner.page("/console/review"), "Nothing to review");

    world.model.queue([Reply::text("No").stopped_by("refusal")]);
    world.messenger("7003").exchange("an odd question");

    assert_has(&owner.page("/console/review"), "an odd question");
}
