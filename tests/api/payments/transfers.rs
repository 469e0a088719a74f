//! What the banks' webhooks do, and what they must not.

use std::thread;

use serde_json::{Value, json};

use super::{PAYMENTS, by_transfer, money, shop, told_after, unpaid};
use crate::{
    approvals::{HOME, add_banh_mi, confirmed, looked_up},
    crashes::crash,
    order_life::{book, last_number, models_notes},
    ordering::{answer, cafe},
    support::{
        Mishap, assert_has, assert_lacks,
        bank::{self, casso_transfer, sepay_transfer},
        clock,
        platforms::messenger,
        post, until,
    },
};

#[test]
fn a_transfer_pays_its_order_once_however_often_and_by_whichever_service_it_comes() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    let memo = format!("NGUYỄN HUY chuyển/{}", number.replace('-', ""));

    let sent = told_after(&world, &customer, || {
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    assert_eq!(
                        world.sepay(&sepay_transfer(7, 79000, &memo)).json(),
                        json!({"success": true})
                    )
                });
            }
        });
        let mut same = casso_transfer(99, 79000, &memo);
        same["data"]["reference"] = "FT7".into();
        world.casso(&same).assert_ok();
    });

    assert_eq!(
        sent,
        format!("The shop has received 79.000đ for order {number}. It is paid in full, thank you!")
    );
    assert_eq!(money(&lan), ["79000 paid"]);
    assert_eq!(customer.events("payment").len(), 1);
    assert_has(&models_notes(&world, &customer), "Money received: 79.000đ (paid)");
    assert_has(&looked_up(&world, &customer, "got it?", "latest"), r#""payment_status":"paid""#);
    assert_lacks(&looked_up(&world, &world.messenger("7002"), "0901000009", "latest-1"), "paid");
    world.cli(&["backup", "all"]).success();
    assert_lacks(&world.read("all"), "HUY");
}

#[test]
fn a_memo_is_read_however_the_bank_mangles_it_and_a_short_payment_is_told_the_rest() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let plain = unpaid(&world, &lan, &customer).replace('-', "");
    let memos = [
        format!("MBVCB.123.{plain}.CT tu 0123"),
        format!("CT DEN:456 SEVQR {}", plain.to_lowercase()),
        format!("{} {}", &plain[..5], &plain[5..]),
        format!("{plain} 020127 SB"),
        format!("{plain}{plain}"),
    ];
    for (id, memo) in (1..).zip(memos) {
        let sent = told_after(&world, &customer, || {
            world.casso(&casso_transfer(id, 10000, &memo)).assert_ok()
        });

        let left = 79 - 10 * id;
        assert_has(&sent, &format!("{left}.000đ is still to pay"));
        assert_has(&sent, &format!("Amount: {left}.000đ"));
    }
    assert_eq!(money(&lan), ["50000 part paid"]);
}

#[test]
fn only_money_into_our_account_that_names_one_order_pays_it() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let [first, second] = [(); 2].map(|()| unpaid(&world, &lan, &customer));
    let with = |id, field: &str, value: Value| {
        let mut transfer = sepay_transfer(id, 79000, &first);
        transfer[field] = value;
        transfer
    };
    let strays = [
        sepay_transfer(1, 79000, "<b>tien cafe"),
        sepay_transfer(2, 158000, &format!("{first} {second}")),
        sepay_transfer(3, 79000, &first[..first.len() - 1]),
        with(4, "accountNumber", json!("5550001")),
        with(5, "transferType", json!("out")),
    ];

    let sent = told_after(&world, &customer, || {
        for transfer in strays.iter().chain(&strays) {
            assert_eq!(world.sepay(transfer).json(), json!({"success": false}), "{transfer}");
        }
        for ignored in [casso_transfer(0, 79000, &first), casso_transfer(6, -79000, &first)] {
            assert_eq!(world.casso(&ignored).json(), json!({"success": true}));
        }
    });
    let photo =
        messenger::attachment("7001", "image", json!({"url": "https://cdn.example/transfer.jpg"}));
    assert_has(&lan.page(HOME), "Nobody is waiting");
    answer(&customer, &messenger::batch([photo]));

    assert_eq!((sent.as_str(), money(&lan)), ("", vec!["0 unpaid".to_owned(); 2]));
    let page = lan.page(PAYMENTS);
    assert_eq!(page.matches("<article").count(), 4);
    assert_lacks(&page, "<b>tien");
    let mut virtual_account = with(7, "accountNumber", json!("5550001"));
    virtual_account["subAccount"] = bank::ACCOUNT.into();
    assert_eq!(world.sepay(&virtual_account).json(), json!({"success": true}));
}

#[test]
fn a_webhook_without_a_good_recent_signature_is_refused_and_shows_on_status() {
    let world = shop().start();
    let lan = world.owner();
    let number = unpaid(&world, &lan, &world.messenger("7001"));
    let (bot, now) = (world.url(""), clock::now().as_second());
    let (sepay, casso) = (sepay_transfer(1, 79000, &number), casso_transfer(1, 79000, &number));

    let refused = [
        post(&world.url("/webhooks/sepay"), &[], &sepay.to_string()),
        post(&world.url("/webhooks/casso"), &[], &casso.to_string()),
        bank::sepay_signed(&bot, &sepay, "wrong", now),
        bank::sepay_signed(&bot, &sepay, bank::SEPAY_SECRET, now - 400),
        bank::casso_signed(&bot, &casso, "wrong", now * 1000),
        bank::casso_signed(&bot, &casso, bank::CASSO_SECRET, (now - 3 * 86400) * 1000),
    ];

    assert_eq!(refused.map(|response| response.status), [403; 6]);
    assert_eq!(world.sepay(&json!({"id": 1})).status, 400);
    assert_eq!(money(&lan), ["0 unpaid"]);
    until("the fault", || lan.page("/console/status").contains("transfers arrive from"));
    assert_eq!(cafe().start().sepay(&sepay).status, 404);
}

#[test]
fn an_excess_and_money_for_a_cancelled_order_are_flagged() {
    let world = shop().start();
    let (lan, generous, late) = (world.owner(), world.messenger("7001"), world.messenger("7002"));
    let (first, second) = (unpaid(&world, &lan, &generous), unpaid(&world, &lan, &late));
    lan.submit(&format!("/console/orders/{second}"), &[("stage", "cancelled")]);

    let excess = told_after(&world, &generous, || world.sepay(&sepay_transfer(1, 100000, &first)));
    let for_nothing = told_after(&world, &late, || world.sepay(&sepay_transfer(2, 79000, &second)));

    assert_has(&excess, "21.000đ more than");
    assert_has(
        &for_nothing,
        "is cancelled, I've asked our staff to get in touch about the 79.000đ",
    );
    assert_lacks(&for_nothing, "paid in full");
    assert_eq!(lan.page(HOME).matches("A refund is due").count(), 2);
    assert_eq!(money(&lan), ["100000 refund due", "79000 refund due"]);
}

#[test]
fn once_money_has_arrived_staff_decide_a_change_to_a_waiting_order() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    confirmed(&world, &customer, "hello", "request_order", by_transfer());
    told_after(&world, &customer, || {
        world.sepay(&sepay_transfer(1, 79000, &last_number(&customer)))
    });

    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));

    assert_eq!(book(&lan), ["placed 79000"]);
    assert_has(&lan.page(HOME), "79.000đ has been paid for this order");
}

#[test]
fn a_transfer_that_cannot_be_stored_gets_no_200_and_one_that_got_it_survives_a_kill() {
    let mut world = shop().movable_clock().start();
    let number = unpaid(&world, &world.owner(), &world.messenger("7001"));
    let transfer = sepay_transfer(1, 79000, &number);
    world.redis.query::<()>(&["ACL", "SETUSER", "default", "-evalsha"]);
    assert_eq!(world.sepay(&transfer).status, 503);
    world.redis.query::<()>(&["ACL", "SETUSER", "default", "+evalsha"]);

    world.platforms.queue([Mishap::CutBeforeDelivery]);
    let gate = world.platforms.hold();
    world.sepay(&transfer).assert_ok();
    gate.wait_for(1);
    crash(&mut world);
    drop(gate);

    assert_eq!(world.sepay(&transfer).json(), json!({"success": true}));
    until("the queue to empty", || world.is_idle());
    assert_eq!(money(&world.owner()), ["79000 paid"]);
    assert_eq!(world.messenger("7001").replies().concat().matches("has received").count(), 1);
}
