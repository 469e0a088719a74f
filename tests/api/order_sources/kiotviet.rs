//! KiotViet as a source of orders.

use serde_json::{Value, json};

use super::system::{ask_as_owner, found, payment, with};
use crate::support::{
    Response, SECRET, World, assert_has, assert_lacks,
    kiotviet::{KiotViet, RETAILER, business_error},
    order_source::{self, ORDERS, Sample, doctor_on_orders, get_order, shop_file},
    until,
};

const BUYER: u64 = 502;
const ORDER: u64 = 902;

fn lines(items: &[&str]) -> Value {
    items
        .iter()
        .map(|name| json!({"productName": name, "quantity": 2.0, "note": "gọi Lan"}))
        .collect()
}

fn order(sample: &Sample, index: u64) -> Value {
    let placed_at = sample.placed_at().in_tz("Asia/Ho_Chi_Minh").unwrap();
    json!({
        "id": 900 + index, "code": sample.number, "customerId": 500 + index, "customerName": "Nguyễn Thị Lan",
        "purchaseDate": placed_at.strftime("%FT%T.1230000").to_string(),
        "status": 5, "statusValue": "Đã xác nhận", "total": 54000.0, "totalPayment": 0.0,
        "orderDetails": lines(sample.items),
    })
}

/// The invoice `HD0007` of order 1041, with its delivery at this status.
fn invoice(delivery_status: u64) -> Value {
    let mut invoice = with(
        order(&ORDERS[2], 2),
        json!({
            "id": 7, "code": "HD0007", "orderId": ORDER, "orderCode": "1041", "status": 3,
            "statusValue": "Đang xử lý", "total": 69000.0, "totalPayment": 20000.0, "usingCod": true,
            "invoiceDetails": lines(ORDERS[2].items),
            "invoiceDelivery": {
                "status": delivery_status, "deliveryCode": "LK7X9Q", "priceCodPayment": 49000.0,
                "receiver": "Trần Văn Minh", "contactNumber": "0901000005", "address": "45 Lê Lợi",
                "partnerDelivery": {"name": "GHN", "contactNumber": "0901000006"},
            },
        }),
    );
    invoice.as_object_mut().unwrap().remove("orderDetails");
    invoice
}

/// An invoice that was made at the till, without an order.
fn sale(changes: Value) -> Value {
    with(with(invoice(2), json!({"orderId": null, "orderCode": null})), changes)
}

fn shop() -> (KiotViet, World) {
    let kiotviet = KiotViet::start();
    for (sample, index) in ORDERS.iter().zip(0..) {
        let psid = sample.psid.map(|psid| psid.parse::<u64>().unwrap());
        let mut shop = kiotviet.shop();
        shop.orders.push(order(sample, index));
        shop.customers.push(json!({
            "id": 500 + index, "name": "Nguyễn Thị Lan", "contactNumber": sample.phone, "psidFacebook": psid,
        }));
    }
    let tables = kiotviet.table("orders") + "[orders.statuses]\n'Đã xác nhận' = 'preparing'\n";
    let world = kiotviet.with_keys(World::new()).file("shop.toml", shop_file(&tables));
    (kiotviet, world)
}

#[test]
fn kiotviet_keeps_the_contract_even_if_it_ignores_filters() {
    for ignores_filters in [false, true] {
        let (kiotviet, world) = shop();
        let strangers = json!({"customerId": 500, "orderId": 900, "orderCode": "10410"});
        kiotviet.shop().invoices.push(with(invoice(3), strangers));
        kiotviet.shop().ignores_filters = ignores_filters;

        order_source::answers_under_the_access_rule(&world.start());
    }
}

#[test]
fn an_outage_or_the_rate_limit_is_cannot_check() {
    let (kiotviet, world) = shop();
    let world = world.start();
    world.messenger("7001").ask("order 1041, phone 0901000001");

    order_source::cannot_check_during_an_outage(&world, |up| {
        kiotviet.shop().gets_left = (!up).then_some(0);
    });

    assert_has(&world.log(), "used up this hour's calls");
}

#[test]
fn a_lookup_that_hangs_is_cannot_check() {
    let (kiotviet, world) = shop();
    let world = world.start();
    let gate = kiotviet.gate();

    assert_has(&get_order(&world, "7001", "hello", "1041").result, "cannot be checked");

    until("the fault", || world.log().contains("[orders.kiotviet] by_number: no answer came"));
    gate.open();
    assert_eq!(ask_as_owner(&world, "7002", "1041").json()["status"], "preparing");
}

#[test]
fn the_buyers_chat_needs_only_the_number_and_small_talk_costs_no_request() {
    let (kiotviet, world) = shop();
    kiotviet.shop().customers[2]["psidFacebook"] = json!(27_000_000_000_000_001_u64);
    let world = world.start();
    world.messenger("7001").ask("hello");
    assert_eq!(kiotviet.shop().gets, [""; 0]);

    assert_has(&get_order(&world, "27000000000000001", "hello", "1041").result, "sesame bun");
    assert!(get_order(&world, "27000000000000000", "hello", "1041").is_error);
}

#[test]
fn either_code_and_either_phone_show_the_parcel_and_no_name_or_address() {
    let (kiotviet, world) = shop();
    kiotviet.shop().invoices.push(invoice(2));
    let world = world.start();

    for (psid, asked, label, phone) in [
        ("7001", "1041", "1041", "0901000001"),
        ("7002", "1041", "1041", "0901000005"),
        ("7004", "hd0007", "HD0007", "0901000001"),
        ("7005", "HD-0007", "HD0007", "0901000005"),
    ] {
        let call = get_order(&world, psid, &format!("order {asked}, phone {phone}"), asked);
        assert_eq!(call.json()["order_id"], label, "{}", call.result);
        for shown in ["Đang giao hàng", "GHN", "LK7X9Q", "69.000đ", "49.000đ", "2 × sesame bun"]
        {
            assert_has(&call.result, shown);
        }
        assert_has(&get_order(&world, psid, "thanks", "latest").result, "LK7X9Q");
    }
    assert!(get_order(&world, "7006", "order HD0007, phone 0901000006", "HD0007").is_error);
    let by_phone = get_order(&world, "7007", "my phone is 0901000001", "latest-1");
    assert_eq!(by_phone.json()["status"], "out for delivery");
    for private in ["Thị Lan", "gọi Lan", "Văn Minh", "45 Lê Lợi", SECRET] {
        assert!(!world.model.saw(private), "{private}");
        assert_lacks(&world.log(), private);
    }
    assert_eq!(kiotviet.shop().sign_ins, 1);
}

#[test]
fn an_orders_invoices_give_its_status_and_payment() {
    let (kiotviet, world) = shop();
    let changed = |status, changes| with(invoice(status), changes);
    let half = |status| changed(status, json!({"invoiceDetails": lines(&["sesame bun"])}));
    let at_the_till =
        json!({"statusValue": "Hoàn thành", "invoiceDelivery": null, "totalPayment": 69000});
    let to_collect = "paid 20.000đ, collect 49.000đ";
    for (own_status, invoices, status, paid) in [
        ("Phiếu tạm", vec![], "Phiếu tạm", "paid 0đ"),
        ("Hoàn thành", vec![], "packed or on its way, not known to have arrived", "paid 0đ"),
        ("Hoàn thành", vec![invoice(1)], "Chờ xử lý", to_collect),
        ("Hoàn thành", vec![invoice(3)], "Giao thành công", ""),
        ("Hoàn thành", vec![invoice(5)], "Đã chuyển hoàn", "paid 20.000đ"),
        ("Hoàn thành", vec![invoice(99)], "unknown", to_collect),
        ("Hoàn thành", vec![invoice(6)], "Đang xử lý", to_collect),
        ("Hoàn thành", vec![changed(1, at_the_till)], "Hoàn thành", "paid, paid 69.000đ"),
        ("Phiếu tạm", vec![changed(3, json!({"statusValue": "Đã hủy"}))], "Phiếu tạm", "paid 0đ"),
        ("Đang giao hàng", vec![half(3)], "partly delivered", ""),
        ("Hoàn thành", vec![half(10), half(3)], "Chờ giao lại", ""),
    ] {
        kiotviet.shop().orders[2]["statusValue"] = json!(own_status);
        kiotviet.shop().invoices = invoices;

        let order = found(&world, "1041").unwrap();

        assert_eq!((&*order.status, &*payment(&order)), (status, paid));
        assert_eq!(order.items, ["2 × cà phê dừa", "2 × sesame bun"]);
    }
}

#[test]
fn an_edited_invoice_is_found_by_both_codes_and_is_not_told_as_cancelled() {
    let (kiotviet, world) = shop();
    kiotviet.shop().orders.clear();
    kiotviet.shop().invoices = vec![
        sale(json!({"code": "HD0007.01"})),
        sale(json!({"statusValue": "Đã hủy"})),
        sale(
            json!({"code": "HD0008", "statusValue": "Đã hủy", "purchaseDate": "2020-01-01T08:00:00"}),
        ),
    ];
    let world = world.start();

    let statuses = ["HD0007", "hd0007.01", "HD0008"].map(|it| found(&world, it).unwrap().status);

    assert_eq!(statuses, ["Đang giao hàng", "Đang giao hàng", "Đã hủy"]);
    let by_phone = get_order(&world, "7001", "my phone is 0901000001", "latest-1");
    assert_eq!(by_phone.json()["status"], "out for delivery");
}

#[test]
fn a_shop_with_ordering_off_has_its_invoices_found() {
    let (kiotviet, world) = shop();
    kiotviet.shop().ordering_is_off = true;
    kiotviet.shop().invoices.push(sale(json!({"customerId": BUYER})));
    let world = world.start();

    assert_has(&ask_as_owner(&world, "7001", "HD0007").result, "LK7X9Q");
    assert!(!get_order(&world, "7002", "my phone is 0901000001", "latest-1").is_error);
    assert!(doctor_on_orders(&world).starts_with("ok"));
}

#[test]
fn a_stranger_cannot_tell_a_real_order_by_the_answer_the_requests_or_a_late_failure() {
    let (kiotviet, world) = shop();
    kiotviet.shop().orders[2]["purchaseDate"] = json!({"odd": true});
    kiotviet.shop().invoices.push(sale(json!({"code": "1043", "customerId": null})));
    let world = world.start();
    let ask = |psid, number, gets_left| {
        kiotviet.shop().gets_left = gets_left;
        let result = get_order(&world, psid, "hello", number).result;
        (result, std::mem::take(&mut kiotviet.shop().gets).len())
    };

    let unknown = ask("7001", "1042", None);

    assert_lacks(&unknown.0, "cannot be checked");
    assert_eq!(ask("7002", "1041", None), unknown);
    assert_eq!(ask("7004", "1043", None), unknown);
    for (psid, number) in [("7005", "1041"), ("7006", "1042")] {
        assert_has(&ask(psid, number, Some(3)).0, "cannot be checked");
    }
}

#[test]
fn a_refusal_is_never_no_such_order_and_its_message_is_not_repeated() {
    let (kiotviet, world) = shop();
    for (answer, cause) in [
        (business_error("KvException", "Gian hàng hushhush đã hết hạn"), "(code KvException)"),
        (business_error("hushhush 1", "Gian hàng không tồn tại"), "KiotViet refused the request"),
        (Response::new(420, "<html>hushhush"), "KiotViet refused the request"),
        (Response::new(200, json!({"message": SECRET})), "not the JSON expected"),
        (Response::new(404, ""), "check the address"),
        (Response::new(503, SECRET), "HTTP 503"),
    ] {
        kiotviet.shop().instead = Some(answer);
        let line = doctor_on_orders(&world);
        assert_has(&line, "[orders.kiotviet] by_number");
        assert_has(&line, cause);
    }
}

#[test]
fn a_wrong_setting_is_named() {
    let (kiotviet, world) = shop();
    let table = kiotviet.table("orders");
    for (tables, named) in [
        (table.replace(RETAILER, "another"), "check retailer"),
        (table.replace(RETAILER, "https://tiemlan.kiotviet.vn"), "before .kiotviet.vn"),
        (table.replace("CLIENT_SECRET", "CLIENT_ID"), "refused the client id or secret"),
        (table.replace("CLIENT_SECRET", "OTHER"), "set KIOTVIET_OTHER"),
        (table.replace("KIOTVIET_CLIENT_SECRET", SECRET), "variable's name"),
        (format!("{table}branch = 'Kho'"), "are for [products.kiotviet]"),
        (format!("{table}[orders.columns]\nphone = 'SĐT'"), "is for a file or a sheet"),
    ] {
        world.write("shop.toml", shop_file(&tables));
        let error = world.cli(&["orders", "check"]).failure();
        assert_has(&error, named);
        assert_lacks(&error, SECRET);
    }
}
