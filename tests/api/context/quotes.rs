use serde_json::json;

use super::{PAGE, id_of, quoting, text};
use crate::{
    catalogue::searching::clothes_shop,
    media::{png, with_files},
    ordering::answer,
    support::{
        Reply, World, assert_has, assert_lacks, between,
        platforms::messenger::{self, INBOX_APP_ID},
        until,
    },
};

#[test]
fn a_quoted_reply_is_shown_to_the_model_and_searched_even_when_it_has_left_the_history() {
    let world = clothes_shop();
    let customer = world.messenger("7001");
    world.model.queue([Reply::text("Váy hoa nhí is new this week.")]);
    answer(&customer, &customer.text_event("anything new?"));
    let id = world.platforms.delivered().pop().unwrap().message_id;
    for _ in 0..40 {
        customer.ask("Áo thun mẫu 1001?");
    }
    let calls = world.model.calls();

    let reply = answer(&customer, &quoting(&customer, &id, "cái này còn ko"));

    let question = world.model.last().question();
    assert_has(
        &question,
        "[Replying to your message \"Váy hoa nhí is new this week.\"] cái này còn ko",
    );
    assert_has(&reply, "250.000");
    assert_eq!(world.model.calls(), calls + 1);
    let page = world.staff().page(PAGE);
    assert_has(between(&page, "class=\"context quote\"", "</a>"), "Váy hoa nhí is new this week.");
}

#[test]
fn a_quoted_picture_of_a_product_names_the_product() {
    let world = clothes_shop();
    let customer = world.messenger("7001");
    world.model.queue([Reply::call("send_picture", json!({"name": "Váy hoa nhí"}))]);
    customer.ask("show me");
    until("the picture", || world.is_idle());
    let picture = world.platforms.delivered().pop().unwrap();
    assert_eq!(picture.text, "https://example.com/vay.jpg");

    answer(&customer, &quoting(&customer, &picture.message_id, "giá?"));

    assert_has(&world.model.last().question(), "[Replying to your picture of \"Váy hoa nhí");
    assert_has(&world.staff().page(PAGE), "Bot: [Photo] Váy hoa nhí");
}

#[test]
fn a_customer_can_quote_their_own_photo_a_message_of_the_shop_or_one_that_is_unknown() {
    let world = World::new().shop_setting("auto_replies = ['Sale: flan at 9k']").start();
    let customer = world.messenger("7001");
    let photo = with_files(&world, &customer, "image", &[png(8, 8)], "hi");
    answer(&customer, &photo);
    let sale = messenger::batch([messenger::echo("7001", INBOX_APP_ID, "Sale: flan at 9k")]);
    world.messenger("7001").post(&sale);

    answer(&customer, &quoting(&customer, id_of(&photo), "this one"));
    assert_eq!(world.model.last().images().len(), 1);

    answer(&customer, &quoting(&customer, id_of(&sale), "still on?"));
    assert_has(
        &world.model.last().question(),
        "[Replying to the shop's message \"Sale: flan at 9k\"]",
    );

    answer(&customer, &quoting(&customer, "mid-from-last-year", "and this?"));
    assert_has(&world.model.last().question(), "[Replying to an earlier message] and this?");
}

#[test]
fn a_quote_reaches_no_other_chat_and_proves_no_order() {
    let world = World::running();
    let (owner, stranger) = (world.messenger("7001"), world.messenger("7002"));
    let (private, id) = text(&owner, "order 1041, phone 0901000001");
    answer(&owner, &private);
    answer(&stranger, &quoting(&stranger, &id, "what about this?"));
    assert!(!world.model.last().shows("1041"));

    world.model.queue([Reply::text("Is it order 1042, phone 0901000002?")]);
    answer(&stranger, &stranger.text_event("guess"));
    let id = world.platforms.delivered().pop().unwrap().message_id;
    world.model.queue([Reply::call("get_order", json!({"order_id": "1042"}))]);
    assert_lacks(&answer(&stranger, &quoting(&stranger, &id, "that one")), "mango lassi");
}

#[test]
fn an_old_message_that_is_quoted_many_times_does_not_hide_another_quote_from_staff() {
    let world = World::running();
    let customer = world.messenger("7001");
    let [flan, tea] = ["Flan is back.", "Tea is new."].map(|reply| {
        world.model.queue([Reply::text(reply)]);
        answer(&customer, &customer.text_event("anything new?"));
        world.platforms.delivered().pop().unwrap().message_id
    });
    let staff = world.staff();
    // Enough to push both replies off the page.
    for number in 0..210 {
        let text = format!("note {number}");
        let noted = staff.post(&format!("{PAGE}/note"), &[("text", &text), ("nonce", "a")]);
        assert_eq!(noted.status, 303);
    }

    answer(&customer, &quoting(&customer, &flan, "how much?"));
    for number in 0..10 {
        answer(&customer, &quoting(&customer, &tea, &format!("question {number}")));
    }

    let page = staff.page(PAGE);
    assert_has(between(&page, "class=\"context quote\"", "</a>"), "Flan is back.");
}
