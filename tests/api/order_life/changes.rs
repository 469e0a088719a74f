//! Changing and cancelling, before and after staff accept.

use serde_json::json;

use super::{
    ORDERS, accepted, book, card, change, exported, items, last_number, models_notes, placed,
};
use crate::{
    approvals::{HOME, add_banh_mi, approve, confirmed, form, looked_up},
    ordering::{answer, cafe, offered, refusal, tap, told},
    support::{
        World,
        alerts::{self, AlertUrl},
        assert_has, assert_lacks, between, until, wait_for,
    },
};

#[test]
fn a_waiting_order_is_changed_by_its_own_yes_and_approved_as_it_then_is() {
    let url = AlertUrl::start();
    let world = cafe().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    placed(&world, &customer);
    let (old_page, address) = (lan.page(HOME), form(&lan, "approve"));

    change(&world, &customer, add_banh_mi("latest"));
    assert_has(
        &told(&customer, "ok"),
        "Added: 1 × egg banh mi (no chili): 25.000đ\nTotal: 104.000đ",
    );

    assert_has(&lan.submit_from(&old_page, &address, &[]), "has just changed");
    assert_eq!(book(&lan), ["placed 104000"]);
    assert_has(&approve(&lan, &customer), "104.000đ");
    let event = wait_for("the approval", || {
        url.accepted()
            .iter()
            .map(|post| post.json())
            .find(|event| event["event"] == "request_approved")
    });
    assert_eq!(
        (&event["total"], &event["request"]["items"][1]["name"]),
        (&json!(104000), &json!("egg banh mi"))
    );
}

#[test]
fn a_waiting_order_is_cancelled_by_a_summary_whose_buttons_name_the_outcome() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = placed(&world, &customer);

    change(&world, &customer, json!({"cancel": true}));
    let buttons =
        world.platforms.delivered().pop().unwrap().body["message"]["quick_replies"].clone();
    assert_eq!(
        [&buttons[0]["title"], &buttons[1]["title"]],
        ["Cancel the order", "Keep the order"]
    );
    assert_has(&answer(&customer, &tap(&world, 1)()), "stays as it is");
    assert_eq!(book(&lan), ["placed 79000"]);

    change(&world, &customer, json!({"cancel": true}));
    assert_eq!(told(&customer, "Hủy đơn shop ạ"), format!("Your order {number} is cancelled."));
    assert_eq!(book(&lan), ["cancelled 79000"]);
    assert_has(&lan.page(HOME), "Nobody is waiting");
}

#[test]
fn a_correction_that_crosses_the_approval_goes_to_staff_and_makes_no_second_order() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    placed(&world, &customer);
    change(&world, &customer, json!({"items": items(&[("bac xiu", 3)])}));
    let confirm = tap(&world, 0);
    approve(&lan, &customer);

    assert_has(&answer(&customer, &confirm()), "to our staff");

    assert_eq!(book(&lan), ["being made 79000"]);
    approve(&lan, &customer);
    assert_eq!(book(&lan), ["being made 111000"]);
}

#[test]
fn customer_card_export_and_model_agree_after_each_approved_change() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = accepted(&world, &lan, &customer);
    let steps = [
        (
            json!({"add_items": items(&[("egg banh mi", 4)])}),
            "4 × egg banh mi",
            "164.000đ",
            "45 Le Loi",
        ),
        (json!({"items": items(&[("bac xiu", 2)])}), "2 × bạc xỉu", "79.000đ", "45 Le Loi"),
        (json!({"address": "7 Hai Ba Trung"}), "2 × bạc xỉu", "79.000đ", "7 Hai Ba Trung"),
        (json!({"address": "pick-up"}), "2 × bạc xỉu", "64.000đ", ""),
    ];
    for (input, last_item, total, address) in steps {
        assert_has(&change(&world, &customer, input), &format!("Total: {total}"));
        told(&customer, "ok");
        assert_has(&lan.page(HOME), total);

        assert_has(&approve(&lan, &customer), &format!("Total: {total}"));

        let (row, notes) = (exported(&lan).remove(0), models_notes(&world, &customer));
        assert!(row["items"].as_str().unwrap().ends_with(last_item), "{row}");
        assert_eq!([&row["total"], &row["address"]], [&total.replace(['.', 'đ'], ""), address]);
        for shown in [card(&lan, &number), notes] {
            assert_has(&shown, total);
            assert_has(&shown, address);
            assert_eq!(shown.contains("banh mi"), last_item.contains("banh mi"));
        }
    }
}

#[test]
fn words_that_would_change_nothing_are_refused_for_an_order_of_the_book() {
    let world = cafe().start();
    let customer = world.messenger("7001");
    placed(&world, &customer);
    let refused = |input| refusal(&world, &customer, "a change", "request_order_change", input);

    assert_has(&refused(json!({"order_id": "latest", "other": "bỏ bánh mì"})), "whole new items");
    assert_has(
        &refused(json!({"order_id": "latest", "address": "45 Le Loi"})),
        "already like that",
    );
    assert_has(&refused(json!({"order_id": "latest"})), "either cancel or");
    assert_has(&refused(json!({"order_id": "latest", "cancel": false})), "no request");
}

#[test]
fn cancelling_is_never_taken_for_dropping_an_addition_and_a_waiting_request_needs_a_summary_to_go()
{
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = accepted(&world, &lan, &customer);
    change(&world, &customer, add_banh_mi("latest"));
    assert_has(&told(&customer, "Hủy đơn shop ạ"), "Heard");
    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));

    assert_has(
        &change(&world, &customer, json!({"cancel": true})),
        "replaces your waiting request to add",
    );
    assert_has(&told(&customer, "hủy"), &format!("request to cancel order {number}"));
    assert_has(&told(&customer, "Hủy đơn shop ạ"), "Heard");
    assert_eq!(lan.page(HOME).matches("<article").count(), 1);
    assert_has(&card(&lan, &number), &format!("Cancel order {number}"));

    assert_has(
        &change(&world, &customer, json!({"cancel": false})),
        "Withdraw your request to cancel",
    );
    assert_has(&told(&customer, "ok"), "stands, and is being made");
    assert_has(&lan.page(HOME), "Nobody is waiting");
    assert_eq!(book(&lan), ["being made 79000"]);
}

#[test]
fn a_second_addition_includes_the_waiting_one_and_is_never_added_twice() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    accepted(&world, &lan, &customer);
    let coffee = json!({"add_items": items(&[("black coffee", 1)])});
    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
    assert_has(&change(&world, &customer, coffee.clone()), "Total: 129.000đ");
    let confirm = tap(&world, 0);
    approve(&lan, &customer);

    assert_has(
        &answer(&customer, &confirm()),
        "the order has just been updated, so nothing was ordered or changed",
    );

    assert_eq!(book(&lan), ["being made 104000"]);
    assert_has(&change(&world, &customer, coffee), "Total: 129.000đ");
}

#[test]
fn a_change_is_not_approved_over_an_edit_that_staff_made_since() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = accepted(&world, &lan, &customer);
    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
    let edit = format!("{ORDERS}/{number}/edit");
    let fields = [("item", "black coffee"), ("phone", "0901000008"), ("do", "save")];
    lan.submit_from(&lan.page(&edit), &edit, &fields);

    assert_has(&lan.submit(&form(&lan, "approve"), &[]), "edited after the customer asked");

    assert_eq!(book(&lan), ["being made 25000"]);
    until("the news of the edit", || world.is_idle());
    let before = customer.replies().len();
    lan.submit(&form(&lan, "decline"), &[]);
    assert_has(
        &customer.reply(before),
        &format!("declined your request to add 1 × egg banh mi to order {number}"),
    );
}

#[test]
fn another_chat_with_full_proof_changes_an_order_through_staff_and_sees_no_detail_of_it() {
    let world = cafe().start();
    let (lan, owner, friend) = (world.owner(), world.messenger("7001"), world.zalo_oa("8001"));
    let number = placed(&world, &owner);
    approve(&lan, &owner);
    let input = json!({"order_id": number, "items": items(&[("bac xiu", 2), ("black coffee", 1)])});

    confirmed(&world, &friend, &format!("{number}, 0901000009"), "request_order_change", input);
    let before = owner.replies().len();
    approve(&lan, &friend);

    assert_has(&owner.reply(before), "Added: 1 × black coffee: 25.000đ\nTotal: 104.000đ");
    for kept in ["it da", "45 Le Loi", "0901000009"] {
        assert_has(&card(&lan, &number), kept);
    }
    looked_up(&world, &friend, "and now", "latest");
    let seen = json!([friend.replies(), friend.audit(), world.model.last().request["messages"]])
        .to_string();
    for hidden in ["it da", "Le Loi"] {
        assert_lacks(&seen, hidden);
    }
}

#[test]
fn another_chats_yes_never_changes_a_waiting_order_by_itself() {
    let world = cafe().start();
    let (lan, friend) = (world.owner(), world.zalo_oa("8001"));
    let number = placed(&world, &world.messenger("7001"));
    let cancel = json!({"order_id": number, "cancel": true});

    confirmed(&world, &friend, &format!("{number}, 0901000009"), "request_order_change", cancel);

    assert_eq!(book(&lan), ["placed 79000"]);
    let page = lan.page(HOME);
    let of_friend = page.rsplit("<article").next().unwrap();
    lan.submit(between(of_friend, "method=\"post\" action=\"", "\""), &[]);
    assert_eq!(book(&lan), ["cancelled 79000"]);
    assert_has(&lan.page(HOME), "Nobody is waiting");
}

#[test]
fn a_pick_up_order_is_ready_and_never_out_for_delivery() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let pick_up = json!({"items": items(&[("bac xiu", 1)]), "phone": "0901000009"});
    confirmed(&world, &customer, "hello", "request_order", pick_up);
    approve(&lan, &customer);
    let number = last_number(&customer);
    assert_lacks(&card(&lan, &number), "Out for delivery");

    for (stage, words) in [("out_for_delivery", "ready for pick-up"), ("delivered", "picked up")] {
        let before = customer.replies().len();
        lan.submit(&format!("{ORDERS}/{number}"), &[("stage", stage)]);
        assert_eq!(customer.reply(before), format!("Your order {number} is {words}."));
        assert_has(&looked_up(&world, &customer, "and now", "latest"), words);
    }
}

#[test]
fn an_outside_order_takes_requests_in_words_and_once_cancelled_takes_no_more() {
    let world = World::running();
    let (minh, customer, text) = (world.staff(), world.messenger("7001"), "1041, 0901000001");
    let moved = json!({"order_id": "1041", "address": "7 Hai Ba Trung"});
    assert_has(
        &offered(&world, &customer, text, "request_order_change", moved),
        "Deliver to: 7 Hai Ba Trung",
    );
    confirmed(
        &world,
        &customer,
        text,
        "request_order_change",
        json!({"order_id": "1041", "cancel": true}),
    );
    assert_has(&minh.page(HOME), "make the change there yourself");

    assert_has(&minh.submit(&form(&minh, "approve"), &[]), "now make the change in the shop");

    customer.reply(3);
    assert_has(&looked_up(&world, &customer, "and now", "1041"), r#""status":"cancelled""#);
    assert_has(
        &refusal(&world, &customer, "more", "request_order_change", add_banh_mi("1041")),
        "is closed",
    );
}

#[test]
fn a_ready_order_that_is_to_be_delivered_after_all_is_being_made_again() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    confirmed(
        &world,
        &customer,
        "hello",
        "request_order",
        json!({"items": items(&[("bac xiu", 1)]), "phone": "0901000009"}),
    );
    approve(&lan, &customer);
    lan.submit(&format!("{ORDERS}/{}", last_number(&customer)), &[("stage", "ready")]);
    customer.reply(3);

    confirmed(
        &world,
        &customer,
        "bring it",
        "request_order_change",
        json!({"order_id": "latest", "address": "45 Le Loi"}),
    );
    approve(&lan, &customer);

    assert_eq!(book(&lan), ["being made 47000"]);
}

#[test]
fn a_waiting_cancellation_gets_no_second_summary_whose_keep_would_leave_it_waiting() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    accepted(&world, &lan, &customer);
    let cancel = json!({"order_id": "latest", "cancel": true});
    confirmed(&world, &customer, "never mind", "request_order_change", cancel.clone());

    assert_has(
        &refusal(&world, &customer, "never mind", "request_order_change", cancel),
        "confirmed already",
    );
}

#[test]
fn an_address_that_another_chat_gave_goes_when_that_chat_is_erased() {
    let world = cafe().start();
    let (lan, friend) = (world.owner(), world.zalo_oa("8765432"));
    let number = accepted(&world, &lan, &world.messenger("7001"));
    let moved = json!({"order_id": number, "address": "7 Hai Ba Trung"});
    confirmed(&world, &friend, &format!("{number}, 0901000009"), "request_order_change", moved);
    approve(&lan, &friend);

    world.cli(&["forget", &friend.to_string(), "--yes"]).success();

    assert_has(&card(&lan, &number), "7 Hai Ba Trung");
    lan.submit(&format!("{ORDERS}/{number}"), &[("stage", "delivered")]);
    assert_eq!(exported(&lan)[0]["address"], "");
    world.cli(&["backup", "all"]).success();
    assert_lacks(&world.read("all"), "8765432");
}
