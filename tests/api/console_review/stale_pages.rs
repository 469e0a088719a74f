//! Forms that are sent twice, or from a page that a colleague has made out of date.

use std::thread;

use super::{DISMISS, LESSONS, NOTE, REMOVE, REVIEW, field, given_back, passes_on, teach};
use crate::support::{PASSWORD, World, assert_has, assert_lacks, between};

fn logged(world: &World, action: &str) -> usize {
    world.audit(&[]).iter().filter(|line| line["action"] == action).count()
}

/// What a page's form for its newest lesson sends, with this answer.
fn edit<'a>(page: &'a str, answer: &'a str) -> [(&'static str, &'a str); 4] {
    let [id, shown] = ["id", "shown"].map(|name| (name, field(page, name)));
    [id, shown, ("question", "Parking?"), ("answer", answer)]
}

#[test]
fn a_lesson_that_was_edited_meanwhile_is_neither_overwritten_nor_removed() {
    let world = World::running();
    let owner = world.owner();
    let old = teach(&owner, "Parking?", "Behind the shop");
    owner.submit(LESSONS, &edit(&old, "Across the road"));

    assert_has(&owner.submit(REMOVE, &edit(&old, "")), "it was not removed");
    let asked = given_back(&owner, LESSONS, &edit(&old, "In front"));

    assert_has(between(&asked, "<blockquote>", "</blockquote>"), "Across the road");
    assert_has(&asked, "In front</textarea>");
    assert_has(&owner.page(LESSONS), "Across the road");
    assert_lacks(&owner.submit(LESSONS, &edit(&asked, "In front")), "Across the road");
}

#[test]
fn an_old_page_does_not_bring_a_removed_lesson_back() {
    let world = World::running();
    let owner = world.owner();
    let old = teach(&owner, "Parking?", "Behind the shop");
    owner.submit(REMOVE, &edit(&old, ""));

    assert_has(&given_back(&owner, LESSONS, &edit(&old, "In front")), "was removed");
    let page = owner.submit(REMOVE, &edit(&old, ""));

    assert_has(&page, "already removed");
    assert_has(&page, "Lessons · 0");
    assert_eq!(logged(&world, "unteach"), 1);
}

#[test]
fn a_second_lesson_from_one_review_item_needs_confirming() {
    let world = World::running();
    let owner = world.owner();
    passes_on(&world, "When do you close?");
    let old = owner.page(REVIEW);
    let lesson = |question, answer| {
        vec![("reviewed", field(&old, "reviewed")), ("question", question), ("answer", answer)]
    };
    owner.submit(LESSONS, &lesson("When do you close?", "At nine"));

    let mut second = lesson("Closing time?", "At ten");
    assert_has(&given_back(&owner, LESSONS, &second), "was dealt with");
    assert_eq!(logged(&world, "teach"), 1);

    second.push(("allows_second_lesson", "true"));
    owner.submit(LESSONS, &second);
    assert_eq!(logged(&world, "teach"), 2);
}

#[test]
fn a_form_that_is_sent_twice_acts_once() {
    let world = World::running();
    passes_on(&world, "Is there parking?");
    passes_on(&world, "Is there wifi?");
    let owner = world.owner();
    let list = owner.page(REVIEW);
    let (newer, older) = list.split_once("</article>").unwrap();
    let lesson = [("reviewed", field(older, "reviewed")), ("question", "Park?"), ("answer", "Yes")];

    for (path, form, action) in [
        (LESSONS, &lesson[..], "teach"),
        (DISMISS, &[("id", field(newer, "id"))], "dismiss"),
        (NOTE, &[("note", "Closing at 6")], "note"),
        ("/console/menu", &[("item", "black coffee"), ("sold_out", "true")], "sold_out"),
    ] {
        owner.submit(path, form);
        assert_lacks(&owner.submit(path, form), r#"role="alert""#);
        assert_eq!(logged(&world, action), 1, "{action}");
    }
}

#[test]
fn a_colleagues_note_is_neither_overwritten_nor_removed_unseen() {
    let world = World::running();
    let (lan, minh) = (world.owner(), world.staff());
    let old = lan.submit(NOTE, &[("note", "Closing at 6")]);
    let shown = ("shown", field(&old, "shown"));
    minh.submit(NOTE, &[shown, ("note", "Out of mango")]);

    assert_has(&given_back(&lan, NOTE, &[shown]), "Out of mango");
    let asked = given_back(&lan, NOTE, &[shown, ("note", "Closing at 5")]);

    assert_has(&asked, "Out of mango");
    assert_has(&asked, r#"value="Closing at 5""#);
    assert_has(&minh.page(REVIEW), "Out of mango");
    let chosen = [("shown", field(&asked, "shown")), ("note", "Closing at 5")];
    assert_has(&lan.submit(NOTE, &chosen), "Closing at 5");
}

#[test]
fn of_lessons_on_one_question_that_are_sent_together_one_is_saved() {
    let world = World::running();
    world.add_account("Lan", &[]);
    let browsers = [(); 6].map(|()| {
        let browser = world.browser();
        browser.sign_in("Lan", PASSWORD);
        (browser.csrf(), browser)
    });

    let sending = browsers.map(|(csrf, browser)| {
        thread::spawn(move || {
            let answer = format!("Answer {}", csrf.replace(char::is_numeric, "x"));
            let form = [("csrf", csrf.as_str()), ("question", "Parking?"), ("answer", &answer)];
            browser.post_bare(LESSONS, &form).status
        })
    });

    let mut statuses = sending.map(|thread| thread.join().unwrap());
    statuses.sort();
    assert_eq!(statuses, [303, 409, 409, 409, 409, 409]);
}
