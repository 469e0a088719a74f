use serde_json::json;

use super::*;
use crate::support::{assert_has, assert_lacks};

#[test]
fn one_tap_teaches_and_saves_one_case_that_the_wrong_reply_fails_in_shopbot_eval_too() {
    let world = World::running();
    let owner = world.owner();
    let chat = [
        ("What time do you open tomorrow?", "At 6:30."),
        ("And when do you close on Sundays?", "We close at 10 pm."),
    ];
    let item = marked_wrong(&world, &owner, &chat);
    for _double_tap in 0..2 {
        let tap = correct(&owner, &item, "Closing on Sundays", "On Sundays we close at 18:00.");
        assert_has(&owner.page(tap.header("location").unwrap()), ">18:00</textarea>");
    }
    let case = json!({"name": "Closing on Sundays", "say": [chat[1].0], "states": ["18:00"], "never_states": ["22:00"]});
    assert_eq!(saved(&owner), [case]);
    let log = world.audit(&[]);
    let saves: Vec<_> = log.iter().filter(|line| line["action"] == "save_case").collect();
    assert!(matches!(saves[..], [save] if save["customer"] == "shop" && save["detail"].is_null()));

    world.write("cases.toml", owner.page(DOWNLOAD));
    world.model.script(|_| Reply::text("We close at 10 pm."));
    assert_has(&world.cli(&["eval", "cases.toml", "-k", "1"]).stdout, "a reply has \"22:00\"");
    // It passes only if the sandbox has her lesson.
    world.model.script(|turn| {
        Reply::text(if turn.shows("close at 18:00") { "At 6 pm." } else { "No idea." })
    });
    world.cli(&["eval", "cases.toml", "-k", "1"]).success();
}

#[test]
fn a_follow_up_keeps_the_turn_before_it_and_nothing_leads_back_to_the_customer() {
    let world = World::running();
    let owner = world.owner();
    let first = "Mình tên Trần Thị Hoa, sđt 0901 000 777, hoa.tran@mail.test, đơn #55821, giao 12/3 Lê Lợi, Quận 1 nhé https://maps.app.goo.gl/xyz";
    let chat = [(first, "Bạn cần gì ạ?"), ("phí ship?", "Chị Hoa ơi, phí là 15.000đ.")];
    let item = marked_wrong(&world, &owner, &chat);
    assert_eq!(correct(&owner, &item, "Phí giao", "Phí giao là 20k.").status, 303);
    world.cli(&["forget", "messenger:7101", "--yes"]).success();

    let say =
        "Mình tên Khách, sđt 0900000000, khach@example.com, đơn #9999, giao 1 Đường Mẫu nhé (link)";
    let case = json!({"name": "Phí giao", "say": [say, "phí ship?"], "states": ["20.000đ"], "never_states": ["15.000đ"]});
    assert_eq!(saved(&owner), [case]);
    let stored = world.redis.query::<Vec<String>>(&["HVALS", "{shopbot}:cases"]).concat();
    assert_lacks(&stored, "7101");
    world.cli(&["backup", "backup.jsonl"]).success();
    assert_has(&world.read("backup.jsonl"), "1 Đường Mẫu");
    assert_lacks(&world.read("backup.jsonl"), "Lê Lợi");
}

#[test]
fn a_question_that_was_passed_on_must_be_answered_without_staff() {
    let world = World::running();
    let owner = world.owner();
    world.model.queue([Reply::call("call_staff", json!({"reason": "Unknown"}))]);
    crate::ordering::told(&world.messenger("7001"), "quán có chỗ đậu xe không");
    let item =
        between(&owner.page("/console/review"), r#"name="reviewed" value=""#, "\"").to_owned();
    correct(&owner, &item, "Đậu xe", "Có bãi giữ xe ở sân sau, miễn phí.");
    let case = &saved(&owner)[0];
    assert_eq!(case["reply_has"], json!([["bãi giữ", "sân sau", "miễn phí"]]));
    assert_eq!(case["flagged"], false);
}

#[test]
fn a_case_that_could_never_fail_comes_back_to_be_completed_and_can_be_edited_and_removed() {
    let world = World::running();
    let owner = world.owner();
    let item = marked_wrong(&world, &owner, &[("Do you have wifi there?", "Yes, we have wifi.")]);
    let refused = correct(&owner, &item, "Wifi", "Yes, we have wifi!");
    assert_eq!(refused.status, 422);
    for words in ["The lesson is saved", "could never fail", "Do you have wifi there?</textarea>"] {
        assert_has(&refused.body, words);
    }
    for (has, lacks, why) in [
        ("|", "", "could never fail"),
        ("free | assistant", "", "Every reply has “assistant”"),
        ("20k", "20.000đ", "both needed and forbidden"),
    ] {
        assert_has(&write_case(&owner, "wifi?", has, lacks).body, why);
    }
    assert!(saved(&owner).is_empty());

    let made = write_case(&owner, "wifi?", "password", "");
    let id = made.header("location").unwrap().split_once("id=").unwrap().1;
    let form = owner.page(made.header("location").unwrap());
    let shown = between(&form, "name=\"shown\" value=\"", "\"").replace("&#34;", "\"");
    let edit = [
        ("id", id),
        ("shown", &shown),
        ("name", "Wifi"),
        ("say", "wifi? 0901000777"),
        ("has", ""),
        ("lacks", "no wifi"),
    ];
    owner.submit(EDIT, &edit);
    assert_eq!(
        saved(&owner),
        [json!({"name": "Wifi", "say": ["wifi? 0900000000"], "reply_lacks": ["no wifi"]})]
    );
    assert_has(&owner.submit("/console/review/cases/remove", &[("id", id)]), "No tests yet");
    // From a tab that still shows the removed case.
    owner.post(EDIT, &edit);
    assert_has(&owner.page(CASES), "No tests yet");
}

#[test]
fn there_is_room_for_a_hundred_and_only_for_an_owner() {
    let world = World::running();
    let (owner, staff) = (world.owner(), world.staff());
    for number in 0..100 {
        assert_eq!(write_case(&owner, &format!("question {number}"), "yes", "").status, 303);
    }
    assert_has(&write_case(&owner, "one more", "yes", "").body, "room for 100 tests");

    assert_lacks(&staff.page("/console/review"), CASES);
    for path in [CASES, EDIT, DOWNLOAD] {
        assert_eq!(staff.get(path).status, 403, "{path}");
    }
    let fields =
        ["question", "answer", "name", "say", "has", "lacks", "id"].map(|name| (name, "text"));
    for action in ["", "/edit", "/remove", "/run", "/stop"] {
        assert_eq!(staff.post(&format!("{CASES}{action}"), &fields).status, 403, "{action}");
    }
}
