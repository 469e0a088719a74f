use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{PAGE, id_of, message, quoting, text, unsend};
use crate::{
    catalogue::searching::clothes_shop,
    media::{copy_on, png, with_files},
    ordering::answer,
    support::{
        Customer, Mishap, Reply, World, assert_has, assert_lacks, platforms::messenger, until,
    },
};

fn edit(customer: &Customer, id: &str, text: &str) -> Value {
    let edit = json!({"mid": id, "text": text, "num_edit": 1});
    messenger::batch([messenger::event(&customer.id, "message_edit", edit)])
}

#[test]
fn an_edit_during_the_answer_replaces_its_message_and_keeps_its_quote() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.model.queue([Reply::text("Flan or pudding?")]);
    answer(&customer, &customer.text_event("hello"));
    let quoted = world.platforms.delivered().pop().unwrap().message_id;
    let (first, id) = message(&customer, json!({"text": "two flans", "reply_to": {"mid": quoted}}));
    let gate = world.model.hold();
    customer.post(&first);
    gate.wait_for(1);

    customer.post(&edit(&customer, &id, "three flans"));
    gate.open();

    customer.reply(1);
    until("the chat to rest", || world.is_idle());
    assert_eq!(customer.replies().len(), 2);
    let turn = world.model.last();
    assert_has(&turn.question(), "[Replying to your message \"Flan or pudding?\"] three flans");
    assert!(!turn.shows("two flans"));
    let page = world.staff().page(PAGE);
    assert_eq!(
        (page.matches("from-customer replaced").count(), page.matches("· Edited").count()),
        (1, 2)
    );
}

#[test]
fn an_answered_message_that_is_edited_leaves_the_history_whichever_webhook_comes_first() {
    let world = World::one_at_a_time();
    for (psid, edit_is_first) in [("7001", false), ("7002", true)] {
        let customer = world.messenger(psid);
        let (original, id) = text(&customer, "to 45 Le Loi");
        let edited = edit(&customer, &id, "to 54 Le Loi");
        let (first, second) = if edit_is_first { (edited, original) } else { (original, edited) };
        answer(&customer, &first);
        customer.post(&second);
        world.drain();

        customer.ask("where to?");

        let turn = world.model.last();
        assert!(turn.shows("54 Le Loi") && !turn.shows("45 Le Loi"));
    }
}

#[test]
fn an_unsent_message_is_erased_in_every_version_with_its_photo_and_the_searches_that_repeat_it() {
    let world = clothes_shop();
    world.model.script(|_| Reply::text("Yes."));
    let customer = world.messenger("7001");
    let photo = with_files(
        &world,
        &customer,
        "image",
        &[png(8, 8)],
        "váy hoa nhí cho \"Tuyết\", 0901000007",
    );
    answer(&customer, &photo);
    answer(&customer, &edit(&customer, id_of(&photo), "váy hoa nhí cho bé Tuyết"));
    answer(&customer, &quoting(&customer, id_of(&photo), "size M?"));
    let staff = world.staff();
    let copy = copy_on(&staff.page(PAGE));
    until("the chat to rest", || world.is_idle());
    assert_eq!(customer.events("tool_call").len(), 3);

    for _redelivered in 0..2 {
        customer.post(&unsend(&customer, id_of(&photo)));
    }

    assert_lacks(&world.redis.dump(), "Tuyết");
    assert_eq!(staff.get(&copy).status, 404);
    assert_eq!(staff.page(PAGE).matches("unsent a message").count(), 2);
    assert_lacks(&staff.page("/console/conversations?q=0901000007"), &format!("href=\"{PAGE}"));
    assert_eq!(customer.events("tool_call").len(), 3);
    answer(&customer, &quoting(&customer, id_of(&photo), "and that?"));
    assert!(!world.model.last().shows("Tuyết") && world.model.last().images().is_empty());
}

#[test]
fn an_unsent_phone_no_longer_proves_an_order_even_for_the_turn_under_way() {
    let world = World::running();
    let customer = world.messenger("7001");
    let (phone, id) = text(&customer, "my phone is 0901000001");
    answer(&customer, &phone);
    let gate = world.model.hold();
    let marker = customer.say("what is in order 1041?");
    gate.wait_for(1);
    assert!(world.model.last().shows("coconut mocha"));

    customer.post(&unsend(&customer, &id));
    gate.open();

    assert_lacks(&customer.answer_to(&marker), "coconut mocha");
    assert!(!world.model.last().shows("my phone is"));
}

#[test]
fn a_message_that_is_unsent_before_its_answer_goes_out_gets_none() {
    let world = World::one_at_a_time();
    let [thinking, fetching, sending, overtaken] =
        ["7001", "7002", "7003", "7004"].map(|id| world.messenger(id));

    let (gate, (event, id)) = (world.model.hold(), text(&thinking, "wrong chat"));
    thinking.post(&event);
    gate.wait_for(1);
    thinking.post(&unsend(&thinking, &id));
    gate.open();

    let gate = world.platforms.hold_files();
    let photo = with_files(&world, &fetching, "image", &[png(8, 8)], "wrong chat");
    fetching.post(&photo);
    gate.wait_for(1);
    fetching.post(&unsend(&fetching, id_of(&photo)));
    gate.open();

    world
        .platforms
        .script(|sent| (sent.to == "7003").then(|| Mishap::Rejected(messenger::error(500, 2, 0))));
    let (event, id) = text(&sending, "wrong chat");
    sending.post(&event);
    sending.audited(json!({"outcome": "retrying"}));
    sending.post(&unsend(&sending, &id));
    sending.audited(json!({"outcome": "cancelled"}));

    let (event, id) = text(&overtaken, "wrong chat");
    overtaken.post(&unsend(&overtaken, &id));
    overtaken.post(&event);

    world.drain();
    until("the chats to rest", || world.is_idle());
    assert_eq!(world.platforms.delivered().len(), 1);
    assert_lacks(&world.redis.dump(), "wrong chat");
    assert_eq!(world.redis.query::<Vec<String>>(&["KEYS", "*:cop*"]), [""; 0]);
}

#[test]
fn unsending_the_last_message_that_waits_for_staff_leaves_nothing_to_attend_to() {
    let world = World::running();
    let customer = world.messenger("7001");
    customer.ask("hello");
    let staff = world.staff();
    staff.submit_from(&staff.page(PAGE), &format!("{PAGE}/take_over"), &[]);
    let messages = ["wrong chat", "sorry"].map(|words| text(&customer, words));
    messages.iter().for_each(|(event, _)| customer.post(event));

    for ((_, id), is_waiting) in messages.iter().zip([true, false]) {
        customer.post(&unsend(&customer, id));
        assert_eq!(staff.needs_attention(PAGE), is_waiting);
    }
}

#[test]
fn unsending_does_not_reset_the_hours_limit() {
    let world = World::new().env("MAX_ANSWERS_PER_HOUR", "1").start();
    let customer = world.messenger("7001");
    let (event, id) = text(&customer, "hello");
    answer(&customer, &event);
    customer.post(&unsend(&customer, &id));

    customer.exchange("again");

    customer.flagged("flood");
}

#[test]
fn a_late_message_says_when_it_was_sent() {
    let world = World::running();
    let customer = world.messenger("7001");
    let (mut late, _) = text(&customer, "deliver in an hour");
    let sent_at = crate::support::clock::now() - SignedDuration::from_hours(3);
    late["entry"][0]["messaging"][0]["timestamp"] = sent_at.as_millisecond().into();

    answer(&customer, &late);

    let time = sent_at.in_tz("Asia/Ho_Chi_Minh").unwrap().strftime("%F %R").to_string();
    assert_has(
        &world.model.last().question(),
        &format!("[Sent {time}, and delivered late] deliver"),
    );
    assert_has(&world.staff().page(PAGE), "Came late, sent");
    customer.ask("hello?");
    assert_lacks(&world.model.last().question(), "late");
}

#[test]
fn an_older_edit_that_comes_late_does_not_undo_an_answered_newer_one() {
    let world = World::one_at_a_time();
    let customer = world.messenger("7001");
    let (original, id) = text(&customer, "to 45 Le Loi");
    let [mut older, mut newer] =
        ["to 54 Le Loi", "to 64 Le Loi"].map(|to| edit(&customer, &id, to));
    older["entry"][0]["messaging"][0]["timestamp"] =
        (crate::support::platforms::now_ms() - 500).into();
    newer["entry"][0]["messaging"][0]["message_edit"]["num_edit"] = 2.into();
    answer(&customer, &original);
    answer(&customer, &newer);

    customer.post(&older);

    customer.ask("where to?");
    assert!(world.model.last().shows("64 Le Loi") && !world.model.last().shows("54 Le Loi"));
}

#[test]
fn a_photo_is_still_seen_when_its_words_are_edited_during_the_download() {
    let world = World::running();
    let customer = world.messenger("7001");
    let gate = world.platforms.hold_files();
    let photo = with_files(&world, &customer, "image", &[png(8, 8)], "how mich?");
    customer.post(&photo);
    gate.wait_for(1);

    customer.post(&edit(&customer, id_of(&photo), "how much?"));
    gate.open();

    customer.reply(0);
    assert_eq!(world.model.last().images().len(), 1);
    assert!(customer.events("handover").is_empty());
}

#[test]
fn a_photo_that_several_waiting_messages_quote_is_paid_for_once() {
    let world = World::running();
    let customer = world.messenger("7001");
    let gate = world.platforms.hold_files();
    let photo = with_files(&world, &customer, "image", &[png(8, 8)], "this");
    customer.post(&photo);
    gate.wait_for(1);

    for question in ["price?", "size?", "colour?", "stock?"] {
        customer.post(&quoting(&customer, id_of(&photo), question));
    }
    gate.open();

    customer.reply(0);
    assert_eq!(world.model.last().images().len(), 1);
}

#[test]
fn a_search_that_a_turn_makes_after_an_unsending_does_not_bring_the_words_back() {
    let world = clothes_shop();
    world.model.queue([Reply::call("search_shop", json!({"query": "váy cho bé Tuyết"}))]);
    let customer = world.messenger("7001");
    let (gate, (event, id)) = (world.model.hold(), text(&customer, "váy cho bé Tuyết"));
    customer.post(&event);
    gate.wait_for(1);

    customer.post(&unsend(&customer, &id));
    gate.open();

    until("the chat to rest", || world.is_idle());
    assert_lacks(&world.redis.dump(), "Tuyết");
}

#[test]
fn unsending_a_few_letters_leaves_other_messages_searches_on_record() {
    let world = clothes_shop();
    let customer = world.messenger("7001");
    let (slip, id) = text(&customer, "h");
    answer(&customer, &slip);
    answer(&customer, &customer.text_event("váy hoa nhí"));

    customer.post(&unsend(&customer, &id));

    assert_eq!(customer.events("tool_call").pop().unwrap()["input"]["query"], "váy hoa nhí");
}
