use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use jiff::SignedDuration;
use serde_json::json;

use super::{PAGE, PASSED_TO_STAFF, copy_on, last_attachment, png, with_files, with_urls};
use crate::{
    catalogue::searching::clothes_shop,
    console_photos::sideways_jpeg,
    ordering::answer,
    payments,
    support::{
        Channel, Customer, Reply, Response, Server, Signal, World, assert_has, assert_lacks,
        platforms::{zalo_bot, zalo_oa},
        until,
    },
};

/// Sends one small photo with the text, and gives the reply.
#[track_caller]
fn show(world: &World, customer: &Customer, text: &str) -> String {
    answer(customer, &with_files(world, customer, "image", &[png(40, 20)], text))
}

#[test]
fn the_model_sees_a_photo_once_for_about_a_thousand_tokens_and_can_search_from_it() {
    let world = clothes_shop();
    let customer = world.messenger("7001");
    world.model.queue([Reply::call("search_shop", json!({"query": "váy hoa nhí"}))]);

    let reply =
        answer(&customer, &with_files(&world, &customer, "image", &[png(1500, 1000)], "giá?"));

    assert_has(&reply, "250.000");
    let [image] = &world.model.last().images()[..] else { panic!("not one image") };
    assert_eq!((image.width(), image.height()), (1060, 707));
    assert!(customer.events("handover").is_empty());
    customer.ask("and in red?");
    assert!(world.model.last().images().is_empty());
    assert!(world.model.last().shows("[image] giá?"));
}

#[test]
fn a_photo_with_a_question_straight_after_it_gets_one_answer_on_every_channel() {
    let world = World::running();
    for channel in [Channel::Messenger, Channel::ZaloOa, Channel::ZaloBot] {
        let (customer, url) =
            (world.customer(channel, "7001"), world.platforms.host(Response::file(png(40, 20))));
        customer.post(&match channel {
            Channel::ZaloOa => zalo_oa::attachment("7001", "image", json!({"url": url})),
            Channel::ZaloBot => zalo_bot::event("7001", "image", json!({"photo_url": url})),
            _ => with_urls(&customer, "image", [url], ""),
        });

        customer.ask("do you have this?");

        until("the chat to rest", || world.is_idle());
        assert_eq!(customer.replies().len(), 1);
        let [turn] = &world.model.take_turns()[..] else { panic!("not one call on {channel}") };
        assert_eq!(turn.images().len(), 1);
    }
}

#[test]
fn a_photo_alone_is_answered_and_staff_see_it_upright_after_its_link_has_lapsed() {
    let world = World::running();
    let customer = world.messenger("7001");

    assert_has(
        &answer(&customer, &with_files(&world, &customer, "image", &[sideways_jpeg()], "")),
        "Heard",
    );

    world.platforms.expire_files();
    let staff = world.staff();
    let address = copy_on(&staff.page(PAGE));
    let copy = staff.get(&address);
    assert_eq!(copy.header("content-type"), Some("image/jpeg"));
    assert_eq!(image::load_from_memory(&copy.file).unwrap().to_rgb8().dimensions(), (20, 40));
    assert_lacks(&String::from_utf8_lossy(&copy.file), "my house");
    assert_eq!(world.browser().get(&address).status, 303);
    assert_eq!(world.get(&address.replace("/console/media", "/photos")).status, 404);

    world.cli(&["backup", "all"]).success();
    let restored = World::new().file("all", world.read("all"));
    restored.cli(&["restore", "all"]).success();
    let restored = restored.start();
    assert_eq!(restored.owner().get(&address).file, copy.file);

    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    assert_eq!(staff.get(&address).status, 404);
    for family in ["*:cop*", "*:ids:*"] {
        assert_eq!(world.redis.query::<Vec<String>>(&["KEYS", family]), [""; 0]);
    }
}

#[test]
fn a_turn_shows_four_photos_and_staff_get_the_rest() {
    let world = World::running();
    let customer = world.messenger("7001");

    let reply =
        answer(&customer, &with_files(&world, &customer, "image", &vec![png(8, 8); 6], "these?"));

    assert_eq!(world.model.last().images().len(), 4);
    assert_has(&reply, PASSED_TO_STAFF);
    assert_eq!(world.staff().page(PAGE).matches("<img src=\"/console/media/").count(), 6);
}

#[test]
fn a_transfers_screenshot_goes_to_staff_and_not_to_the_model() {
    let world = payments::shop().start();
    let (staff, payer, other) = (world.staff(), world.messenger("7001"), world.messenger("7002"));
    payments::unpaid(&world, &staff, &payer);

    assert_has(&show(&world, &payer, ""), PASSED_TO_STAFF);
    assert_has(&show(&world, &other, "mình ck rồi nhé"), "cho nhân viên xem");

    payer.flagged("attachment");
    other.flagged("attachment");
    assert_has(&staff.page("/console/conversations/2"), "so the bot did not look at it");
    assert!(world.model.turns().iter().all(|turn| turn.images().is_empty()));
    assert_eq!(staff.get(&copy_on(&staff.page("/console/conversations/2"))).status, 200);
}

#[test]
fn asking_whether_one_can_pay_by_transfer_does_not_make_a_photo_a_receipt() {
    let world = World::running();
    for (psid, text) in
        [("7001", "cái này ck được ko"), ("7002", "can I pay for this by transfer?")]
    {
        show(&world, &world.messenger(psid), text);
        assert_eq!(world.model.last().images().len(), 1, "{text}");
    }
}

#[test]
fn a_photo_that_came_while_the_model_was_down_is_seen_in_the_next_turn() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.model.queue([Reply::error(401, "invalid x-api-key")]);
    show(&world, &customer, "this?");

    for images in [1, 0] {
        customer.ask("well?");
        assert_eq!(world.model.last().images().len(), images);
    }
}

#[test]
fn with_photos_turned_off_none_is_fetched_and_the_privacy_page_says_so() {
    let world = World::new().shop_setting("read_photos = false").start();

    assert_has(&show(&world, &world.messenger("7001"), ""), PASSED_TO_STAFF);

    assert_eq!((world.platforms.fetches(), world.model.calls()), (0, 0));
    assert_has(&world.get("/privacy").body, "Photos, files and staff notes are not");
    assert_has(&World::running().get("/privacy").body, "So are your photos");
}

#[test]
fn a_photo_that_cannot_be_had_goes_to_staff_and_breaks_no_later_turn() {
    let world = World::running();
    let was_reached = Arc::new(AtomicBool::new(false));
    let reached = was_reached.clone();
    let elsewhere = Server::start(move |_| {
        reached.store(true, Ordering::SeqCst);
        Some(Response::file(png(8, 8)))
    });
    let host = |response| world.platforms.host(response);
    let redirect = |to: &str| host(Response::new(302, "").with_header("location", to));
    let mut vast = sideways_jpeg();
    let frame = vast.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    vast[frame + 5..frame + 9].fill(0x30);
    let far = (0..4).fold(host(Response::file(png(8, 8))), |url, _| redirect(&url));
    let cases = [
        (elsewhere.url(), "foreign_host"),
        (redirect(&elsewhere.url()), "foreign_host"),
        ("https://fbcdn.net.example.com/a.jpg".to_owned(), "foreign_host"),
        ("https://notfbcdn.net/a.jpg".to_owned(), "foreign_host"),
        ("https://scontent.fbcdn.net:8443/a.jpg".to_owned(), "foreign_host"),
        // The platform's own host, which the proxy cuts off.
        ("https://scontent.xx.fbcdn.net/a.jpg".to_owned(), "not_fetched"),
        (far, "not_fetched"),
        (host(Response::new(403, "URL expired")), "not_fetched"),
        (host(Response::new(200, "<html>")), "unreadable"),
        (host(Response::file(&png(64, 64)[..40])), "unreadable"),
        (host(Response::file(vast)), "too_large"),
        (host(Response::file(vec![0; 21 << 20])), "too_large"),
    ];
    for ((url, problem), psid) in cases.into_iter().zip(7001..) {
        let customer = world.messenger(&psid.to_string());
        assert_has(
            &answer(&customer, &with_urls(&customer, "image", [url.clone()], "")),
            PASSED_TO_STAFF,
        );
        assert_eq!(last_attachment(&customer)["problem"], problem, "{url}");
        customer.ask("hello?");
    }
    assert!(!was_reached.load(Ordering::SeqCst));
    assert_has(&world.staff().page(PAGE), "The bot did not open it");

    let customer = world.messenger("8001");
    answer(
        &customer,
        &with_urls(&customer, "image", [redirect(&host(Response::file(png(8, 8))))], "this?"),
    );
    assert_eq!(world.model.last().images().len(), 1);
}

#[test]
fn a_host_that_hangs_holds_up_neither_the_webhook_nor_another_customer() {
    let world = World::running();
    let (customer, gate) = (world.messenger("7001"), world.platforms.hold_files());

    customer.post(&with_files(&world, &customer, "image", &[png(8, 8)], ""));

    gate.wait_for(1);
    world.messenger("7002").ask("hello");
    assert!(customer.replies().is_empty());
    assert_has(&customer.reply(0), PASSED_TO_STAFF);
}

#[test]
fn a_crash_during_a_fetch_loses_nothing() {
    let mut world = World::new().movable_clock().start();
    let gate = world.platforms.hold_files();
    let customer = world.messenger("7001");
    customer.post(&with_files(&world, &customer, "image", &[png(8, 8)], "this?"));
    gate.wait_for(1);

    world.restart(Signal::SIGKILL);
    gate.open();
    world.lapse_leases();

    world.messenger("7001").reply(0);
    assert_eq!(world.model.last().images().len(), 1);
}

#[test]
fn a_model_that_refuses_the_photo_answers_without_it_and_staff_are_called() {
    let world = World::running();
    world.model.queue([Reply::error(400, "Could not process image")]);
    let customer = world.messenger("7001");

    let reply = show(&world, &customer, "this?");

    assert_has(&reply, "Heard");
    assert_has(&reply, PASSED_TO_STAFF);
    assert!(world.model.last().images().is_empty());
    customer.flagged("attachment");
}

#[test]
fn a_photo_sent_while_staff_have_the_chat_is_kept_for_them_until_it_expires() {
    let mut world = World::new().env("RETENTION_DAYS", "7").movable_clock().start();
    let customer = world.messenger("7001");
    customer.ask("hello");
    let staff = world.staff();
    staff.submit(PAGE, &[("text", "Lan here"), ("nonce", "a")]);

    customer.post(&with_files(&world, &customer, "image", &[png(8, 8)], "this one"));

    until("the copy", || staff.page(PAGE).contains("/console/media/"));
    assert_eq!(world.model.calls(), 1);
    world.advance_clock(SignedDuration::from_hours(5 * 24));
    until("the chat to rest", || world.is_idle());
    world.messenger("7001").ask("hello again");
    until("the delivery", || world.is_idle());
    world.advance_clock(SignedDuration::from_hours(3 * 24));
    world.restart(Signal::SIGTERM);
    until("the copy to expire", || {
        world.redis.query::<Vec<String>>(&["KEYS", "*:cop*"]).is_empty()
    });
    assert!(!world.messenger("7001").audit().is_empty());
}

#[test]
fn one_customer_has_sixty_files_fetched_in_a_day() {
    let world = World::running();
    let customer = world.messenger("7001");
    for _ in 0..7 {
        answer(&customer, &with_files(&world, &customer, "image", &vec![png(2, 2); 10], "more"));
    }
    assert_eq!(world.platforms.fetches(), 60);
    assert!(world.model.last().images().is_empty());
}
