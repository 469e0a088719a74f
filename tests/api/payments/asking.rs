//! The QR code and the same details as text.

use serde_json::json;

use super::{PUBLIC_URL, by_transfer, shop, told_after, unpaid};
use crate::{
    approvals::{add_banh_mi, approve, confirmed, ordered},
    order_life::{exported, last_number},
    ordering::{answer, cafe, offered, refusal, tap, told},
    support::{
        Reply, World,
        alerts::{self, AlertUrl},
        assert_has, assert_lacks, bank, until,
    },
};

/// Fetches the picture that a message ends in, and reads it as a bank's app would.
#[track_caller]
fn scan(world: &World, told: &str) -> String {
    let path = told.rsplit(PUBLIC_URL).next().unwrap();
    let file = ureq::get(world.url(path)).call().unwrap().into_body().read_to_vec().unwrap();
    let mut png = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    let side = png.next_frame(&mut pixels).unwrap().width as usize;
    let mut image =
        rqrr::PreparedImage::prepare_from_greyscale(side, side, |x, y| pixels[y * side + x]);
    image.detect_grids()[0].decode().unwrap().1
}

#[test]
fn acceptance_sends_the_details_and_a_code_that_holds_the_same() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    assert_has(
        &offered(&world, &customer, "hello", "request_order", by_transfer()),
        "Payment: bank transfer",
    );
    assert_lacks(&told(&customer, "ok"), bank::ACCOUNT);

    let sent = told_after(&world, &customer, || approve(&lan, &customer));

    let memo = last_number(&customer).replace('-', "");
    assert_has(
        &sent,
        &format!(
            "Bank: Vietcombank\nAccount: 0123456789\nHolder: NGUYEN VAN A\nAmount: 79.000đ\nMemo: {memo}\n"
        ),
    );
    let start = "00020101021238540010A00000072701240006970436011001234567890208QRIBFTTA53037045405790005802VN";
    assert_has(&scan(&world, &sent), &format!("{start}62130809{memo}6304"));
    let path = sent.rsplit(PUBLIC_URL).next().unwrap();
    for altered in
        [path.replace("/79000/", "/1000/"), format!("/pay/79000/{memo}/{}.png", "0".repeat(64))]
    {
        assert_eq!(world.get(&altered).status, 404);
    }
}

#[test]
fn without_a_public_address_there_is_only_the_text_and_a_cash_order_gets_neither() {
    let world = cafe().shop_setting(bank::SETTING).start();
    let (lan, customer, cash) = (world.owner(), world.zalo_bot("7001"), world.messenger("7002"));
    unpaid(&world, &lan, &customer);
    ordered(&world, &cash);

    assert_lacks(&told_after(&world, &cash, || approve(&lan, &cash)), bank::ACCOUNT);
    assert_has(customer.replies().last().unwrap(), "Amount: 79.000đ");
}

#[test]
fn an_order_that_is_accepted_automatically_is_asked_for_at_once_with_vietinbanks_keyword() {
    let world = shop().shop_setting("auto_accept_under = 300000");
    let file = world.read("shop.toml").replace("Vietcombank", "vietin bank");
    let world = world.file("shop.toml", file).start();
    let customer = world.zalo_oa("8001");
    offered(&world, &customer, "hello", "request_order", by_transfer());

    let sent = told_after(&world, &customer, || told(&customer, "ok"));

    let memo = format!("SEVQR {}", last_number(&customer).replace('-', ""));
    assert!(sent.starts_with("The shop has accepted"), "{sent}");
    assert_has(&sent, &format!("Memo: {memo}"));
    assert_has(&scan(&world, &sent), &format!("0815{memo}6304"));
}

#[test]
fn the_customer_can_ask_again_with_one_model_call_and_a_phone_alone_cannot() {
    let world = shop().start();
    let (lan, customer, stranger) =
        (world.owner(), world.messenger("7001"), world.messenger("7002"));
    unpaid(&world, &lan, &customer);
    let calls = world.model.calls();
    world.model.queue([Reply::call("send_payment_details", json!({"order_id": "latest"}))]);

    let sent = told_after(&world, &customer, || told(&customer, "the QR again?"));

    assert_has(&scan(&world, &sent), "540579000");
    assert_eq!(world.model.calls(), calls + 1);
    let by_phone = json!({"order_id": "latest-1"});
    assert_has(
        &refusal(&world, &stranger, "0901000009", "send_payment_details", by_phone),
        "needs the order number",
    );
}

#[test]
fn a_higher_total_asks_for_the_rest() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = unpaid(&world, &lan, &customer);
    told_after(&world, &customer, || world.sepay(&bank::sepay_transfer(1, 79000, &number)));
    confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));

    let sent = told_after(&world, &customer, || approve(&lan, &customer));

    assert_has(&sent, "Amount: 25.000đ");
    assert_has(&scan(&world, &sent), "540525000");
}

#[test]
fn a_wrong_bank_or_account_stops_the_start_with_the_choices() {
    for (right, wrong, cause) in [
        ("Vietcombank", "Vietcomband", "one of Vietcombank, VietinBank, BIDV"),
        ("\"0123456789\"", "123456789", "in quotes"),
        ("0123456789", "0123/456", "4 to 19 digits or letters"),
    ] {
        let world = cafe().shop_setting(&bank::SETTING.replace(right, wrong));
        assert_has(&world.cli(&["serve"]).failure(), cause);
    }
}

#[test]
fn another_account_is_alerted_and_logged_and_ends_the_old_codes() {
    let url = AlertUrl::start();
    let world = shop().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start();
    let customer = world.messenger("7001");
    unpaid(&world, &world.owner(), &customer);
    let old_code = customer.replies().pop().unwrap().replace(PUBLIC_URL, "");

    world.write("shop.toml", world.read("shop.toml").replace(bank::ACCOUNT, "9988776655"));

    until("the alert", || {
        url.accepted().iter().any(|post| post.body.contains("pay into has been changed"))
    });
    let logged =
        world.audit(&[]).into_iter().filter(|line| line["event"] == "bank_account_changed");
    assert_eq!(
        Vec::from_iter(logged.map(|line| line["account"].clone())),
        ["Vietcombank 9988776655 (NGUYEN VAN A)"]
    );
    assert_eq!(world.get(&old_code).status, 404);
}

#[test]
fn a_customer_who_turns_to_transfer_while_the_order_waits_is_asked_on_acceptance() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    ordered(&world, &customer);
    offered(
        &world,
        &customer,
        "by transfer",
        "request_order_change",
        json!({"order_id": "latest", "pay_by": "transfer"}),
    );
    told(&customer, "ok");

    assert_has(&told_after(&world, &customer, || approve(&lan, &customer)), "Amount: 79.000đ");
}

#[test]
fn a_cash_order_whose_customer_asks_for_the_code_gets_a_new_one_when_its_total_changes() {
    let world = shop().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    ordered(&world, &customer);
    told_after(&world, &customer, || approve(&lan, &customer));
    offered(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
    let confirm = tap(&world, 0);
    world.model.queue([Reply::call("send_payment_details", json!({"order_id": "latest"}))]);

    assert_has(&told_after(&world, &customer, || customer.send("QR?")), "Amount: 79.000đ");

    assert_eq!(exported(&lan)[0]["pay_by"], "transfer");
    assert_has(&answer(&customer, &confirm()), "our staff");
    assert_has(&told_after(&world, &customer, || approve(&lan, &customer)), "Amount: 104.000đ");
}

#[test]
fn a_code_that_another_chat_asks_for_or_that_is_discarded_leaves_the_order_as_it_was() {
    let world = shop().start();
    let (lan, customer, friend) = (world.owner(), world.messenger("7001"), world.messenger("7002"));
    ordered(&world, &customer);
    told_after(&world, &customer, || approve(&lan, &customer));
    let number = last_number(&customer);
    let details = || Reply::call("send_payment_details", json!({"order_id": number}));
    world.model.queue([details(), details(), Reply::text("Cash it is.")]);

    let sent = told_after(&world, &friend, || friend.send(&format!("QR for {number} 0901000009")));
    let gate = world.model.hold();
    customer.send("QR?");
    gate.wait_for(1);
    customer.send("no, I'll pay cash");
    gate.open();

    until("the queue to empty", || world.is_idle());
    assert_has(&sent, "Amount: 79.000đ");
    assert_ne!(exported(&lan)[0]["pay_by"], "transfer");
}
