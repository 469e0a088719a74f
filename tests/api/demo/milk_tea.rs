//! The demo's drink with sizes and toppings, and paying for it.

use serde_json::json;

use super::{Demo, KNOWN, known_customers_page};
use crate::support::{World, assert_has, get, post, until};

const ORDER: &str =
    "2 trà sữa L ít đá thêm trân châu và pudding, chuyển khoản, 45 Lê Lợi, 0901000003";

#[test]
fn the_size_toppings_and_way_to_pay_last_through_changes_and_the_usual() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let keeps_them = |message: &str| {
        let summary = demo.ask("9000", message).replies.join("\n");
        assert_has(&summary, "2 × trà sữa L + trân châu + pudding (ít đá): 100.000đ");
        assert_has(&summary, "Thanh toán: chuyển khoản");
        summary
    };

    keeps_them(ORDER);
    assert_has(&keeps_them("Cho mình thêm 1 trà sữa M với pudding nhé"), "M + pudding: 37.000đ");
    assert_has(&keeps_them("Giúp mình đổi địa chỉ thành 12 Nguyễn Huệ"), "12 Nguyễn Huệ");
    demo.confirm("9000");
    assert_has(&keeps_them("Cho mình như cũ nhé"), "M + pudding: 37.000đ");
}

#[test]
fn the_scripted_model_asks_for_a_size_and_says_what_cannot_be_had() {
    let world = World::blank();
    let demo = Demo::start(&world);
    #[rustfmt::skip]
    let chats: [(&[&str], &str); 9] = [
        (&["I want a milk tea, pick up, 0901000003"], "Which size of trà sữa would you like: M, L?"),
        (&["1 trà sữa size XL, ghé lấy, 0901000003"], "size nào ạ: M, L?"),
        (&["1 trà sữa size XL, ghé lấy, 0901000003", "L"], "1 × trà sữa L: 38.000đ"),
        (&["1 trà sữa và 2 trà sữa pudding, ghé lấy, 0901000003", "L", "size M nhé"], "L: 38.000đ\n• 2 × trà sữa M + pudding"),
        (&["1 bạc xỉu, ghé lấy, 0901000003", "thêm 1 trà sữa", "M"], "32.000đ\n• 1 × trà sữa M: 30.000đ"),
        (&["1 bạc xỉu, ghé lấy, 0901000003", "ok", "thêm 1 trà sữa", "M"], "Thêm: 1 × trà sữa M"),
        (&["1 trà sữa M không thêm trân châu, ghé lấy, 0901000003"], "M (không thêm trân châu): 30.000đ"),
        (&["1 bạc xỉu size L, ghé lấy, 0901000003"], "bạc xỉu chỉ có một size"),
        (&["15 trà sữa L và 6 trà sữa L pudding, ghé lấy, 0901000003"], "trà sữa L chỉ còn 20"),
    ];
    for (chat, psid) in chats.into_iter().zip(9000..) {
        demo.ends_with(psid, chat);
    }
}

#[test]
fn the_bank_pays_a_qr_code_once_however_often_it_is_asked() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let url = demo.conversation_url(KNOWN);
    let (chat, pay) = (|| get(&url).json(), || post(&format!("{url}/pay"), &[], "").status);
    demo.ask(KNOWN, ORDER);
    demo.confirm(KNOWN);
    assert_eq!((chat()["next"].take(), pay()), (json!({"step": "accept"}), 404));
    let console = demo.console();
    let page = console.page(&known_customers_page(&console));
    let approve = page.split('"').find(|part| part.ends_with("/approve")).unwrap();
    console.submit_from(&page, approve, &[]);
    until("the QR code", || chat()["next"] == json!({"step": "pay", "amount": "115.000đ"}));

    assert_eq!([pay(), pay()], [204, 204]);

    let paid = chat();
    let records = paid["records"].as_array().unwrap().iter();
    let payments = records.filter(|record| record["event"] == "payment");
    assert_eq!(payments.map(|payment| &payment["amount"]).collect::<Vec<_>>(), [115_000]);
    assert_eq!(paid["next"], json!(null));
}
