//! Connecting Messenger, Instagram and the Zalo Bot.

use std::thread;

use super::{
    MESSENGER, ZALO_BOT, connect, is_done, over_https, owner_over_https, paste, refused, said_at,
    without_channels,
};
use crate::support::{
    Channel, Mishap, PASSWORD, Response, assert_has, assert_lacks, between,
    platforms::{PUBLIC_URL, instagram, messenger, zalo_bot},
    status, until,
};

#[test]
fn a_channel_works_at_once_on_every_process_and_a_new_token_frees_the_replies_that_waited() {
    let world = without_channels().env("PUBLIC_URL", PUBLIC_URL).start().start();
    let owner = world.owner();
    let channels = [(Channel::Messenger, &MESSENGER[..]), (Channel::ZaloBot, &ZALO_BOT[..])];

    for (channel, fields) in channels {
        let service = channel.to_string();
        let part = service.replace('-', "_");
        connect(&owner, &service, fields);
        // Webhooks go to the processes in turn.
        let customers = ["7001", "7002"].map(|id| world.customer(channel, id));
        let markers = customers.each_ref().map(|customer| customer.say("hello"));
        customers.iter().zip(&markers).for_each(|(it, marker)| drop(it.answer_to(marker)));

        let token = world.platforms.reset_token(channel);
        let waiting = customers[0].say("are you there?");
        let page = format!("href=\"/console/setup/{service}\"");
        assert_has(&status::faulty_part(&owner, &part), &page);
        // The app's secret is left empty, and so kept.
        let renewed = [(fields[fields.len() - 1].0, token), MESSENGER[0]];
        connect(&owner, &service, &renewed);
        customers[0].answer_to(&waiting);
        until("the fault to end", || status::part(&owner, &part).contains("No faults"));
    }
    assert!(world.platforms.page_fields().contains(&"message_echoes".to_owned()));
    world.zalo_oa("7003").ask("hello");
    world.cli(&["doctor"]).success();

    owner.submit("/console/setup/messenger/remove", &[("password", PASSWORD)]);
    assert_eq!(world.get("/webhooks/messenger").status, 404);
}

#[test]
fn a_message_that_comes_before_the_platform_has_answered_is_not_lost() {
    let world = without_channels();
    // Another Page of the same app, whose adapter finds nothing in the new Page's events.
    let earlier = [("MESSENGER_PAGE_ID", "1"), ("MESSENGER_VERIFY_TOKEN", "earlier")];
    for (name, value) in MESSENGER.into_iter().chain(earlier) {
        world.redis.query::<u64>(&["HSET", "{shopbot}:secrets", name, value]);
    }
    let world = world.start().start();
    let owner = owner_over_https(&world);

    for (channel, fields) in [(Channel::Messenger, &MESSENGER[..]), (Channel::ZaloBot, &ZALO_BOT)] {
        let (service, customer) = (channel.to_string(), world.customer(channel, "7001"));
        let marker = thread::scope(|scope| {
            let (gate, service) = (world.platforms.hold_webhooks(), &service);
            let other_tab = owner.clone();
            scope.spawn(move || connect(&other_tab, service, fields));
            gate.wait_for(1);
            assert_has(&refused(paste(&owner, service, fields)), "is under way");
            customer.say("hello")
        });
        customer.answer_to(&marker);
    }
}

#[test]
fn a_wrong_value_is_named_and_leaves_the_working_set_up_as_it_was() {
    let world = without_channels().start();
    let plain = world.owner();
    assert_has(&refused(paste(&plain, "zalo-bot", &ZALO_BOT)), "needs an https:// address");
    let owner = over_https(plain.clone(), "bot.example.com");
    connect(&owner, "messenger", &MESSENGER);
    connect(&owner, "zalo-bot", &ZALO_BOT);
    let webhooks = || [Channel::Messenger, Channel::ZaloBot].map(|it| world.platforms.webhook(it));
    let working = webhooks();

    for (field, value, words) in [
        ("MESSENGER_APP_ID", "hushhush", "right form"),
        ("MESSENGER_APP_ID", "", "Fill this in"),
        ("MESSENGER_APP_SECRET", "other-hushhush", "does not accept"),
        ("MESSENGER_PAGE_TOKEN", "other-hushhush", "not valid"),
        ("MESSENGER_PAGE_TOKEN", messenger::USER_TOKEN, "not a Page"),
        ("MESSENGER_PAGE_TOKEN", messenger::EXPIRING_TOKEN, "will expire"),
        ("MESSENGER_PAGE_TOKEN", messenger::SEND_ONLY_TOKEN, "pages_manage_metadata"),
    ] {
        let fields = MESSENGER.map(|(name, good)| (name, if name == field { value } else { good }));
        assert_has(&said_at(&refused(paste(&owner, "messenger", &fields)), field), words);
    }
    let page = refused(paste(&owner, "zalo-bot", &[("ZALO_BOT_TOKEN", "8080:other-hushhush")]));
    assert_has(&said_at(&page, "ZALO_BOT_TOKEN"), "does not accept");
    assert_eq!(world.platforms.take_refusals().len(), 2);

    let elsewhere = over_https(plain, "closed.example.com");
    for (service, fields, failure) in [
        ("messenger", &MESSENGER[..], messenger::error(500, 2, 0)),
        ("zalo-bot", &ZALO_BOT, zalo_bot::error(500)),
    ] {
        assert_has(&refused(paste(&elsewhere, service, fields)), "could not reach");
        let timed_out = Mishap::DeliveredBut(Response::new(504, ""));
        for mishap in [Mishap::Rejected(failure), Mishap::CutAfterDelivery, timed_out] {
            world.platforms.fail_next_webhook(mishap);
            assert_has(&refused(paste(&owner, service, fields)), "Connecting failed");
        }
    }

    assert_eq!(webhooks(), working);
    world.messenger("7001").ask("hello");
    world.zalo_bot("7002").ask("hello");
    assert!(is_done(&owner, "channel"));
    assert_lacks(&owner.page("/console/status"), "<pre");
}

#[test]
fn connecting_messenger_finds_instagram_and_says_what_is_left_to_do() {
    let world = without_channels().start().start();
    let owner = owner_over_https(&world);
    let step = || {
        between(&owner.page("/console/setup/messenger"), "id=\"manual-step\"", "</section>")
            .to_owned()
    };
    world.platforms.change_instagram(|account| account.is_permitted = false);
    connect(&owner, "messenger", &MESSENGER);
    assert_has(&step(), "instagram_manage_messages");
    assert_has(&status::part(&owner, "instagram"), "href=\"/console/setup/messenger\"");
    world.instagram("7001").send("hello");
    assert!(world.instagram("7001").audit().is_empty());

    world.platforms.change_instagram(|it| (it.is_permitted, it.has_webhook) = (true, false));
    connect(&owner, "messenger", &MESSENGER);
    let webhook = world.platforms.webhook(Channel::Messenger).unwrap();
    assert_has(&step(), &webhook.url);
    assert_has(&step(), &webhook.secret);
    let part = status::faulty_part(&owner, "instagram");
    assert_has(&part, instagram::ACCOUNT_ID);
    assert_has(&part, "no webhook");

    world.platforms.change_instagram(|account| account.has_webhook = true);
    // Webhooks go to the processes in turn.
    ["7001", "7002"].iter().for_each(|id| drop(world.instagram(id).ask("hello")));
    until("the fault to end", || status::part(&owner, "instagram").contains("No faults"));

    world.platforms.change_instagram(|account| account.is_linked = false);
    connect(&owner, "messenger", &MESSENGER);
    assert_has(&status::part(&owner, "instagram"), "Not set up");
}
