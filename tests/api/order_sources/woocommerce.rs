//! A fake of WooCommerce's REST API, and the preset's tests.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::system::{KEY, System, ask_as_owner, found, matches, payment, with};
use crate::support::{
    Request, Response, World, assert_has, assert_lacks,
    order_source::{self, DECOY, ORDERS, Sample, doctor_on_orders, get_order},
};

const PRESET: &str = "preset = 'woocommerce'";

pub fn order(sample: &Sample) -> Value {
    let item = |name| json!({"name": name, "quantity": 2, "meta_data": []});
    json!({
        "id": sample.number.parse().unwrap_or(77),
        "number": sample.number,
        "status": "processing",
        "currency": "VND",
        "total": "54000.00",
        "billing": {"first_name": "Lan", "address_1": "45 Lê Lợi", "phone": sample.phone},
        "shipping": {"phone": ""},
        "payment_method": "cod",
        "date_paid": null,
        "date_created_gmt": sample.placed_at().strftime("%FT%T").to_string(),
        "line_items": Value::from_iter(sample.items.iter().map(item)),
        "meta_data": [],
    })
}

pub fn start(orders: Vec<Value>) -> System {
    System::start(move |request| answer(&orders, request, request.header("authorization")))
}

/// `authorization` is the header as the host passes it on.
fn answer(orders: &[Value], request: &Request, authorization: Option<&str>) -> Response {
    let error = |status: u16, code| {
        Response::new(status, json!({"code": code, "message": "…", "data": {"status": status}}))
    };
    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{KEY}:{KEY}")));
    let has_key = |name| request.query(name).as_deref() == Some(KEY);
    if authorization != Some(&basic) && !(has_key("consumer_key") && has_key("consumer_secret")) {
        return error(401, "woocommerce_rest_cannot_view");
    }
    let Some(rest) = request.url.path().strip_prefix("/wp-json/wc/v3/orders") else {
        return error(404, "rest_no_route");
    };
    if let Some(id) = rest.strip_prefix('/') {
        let Ok(id) = id.parse::<u64>() else { return error(404, "rest_no_route") };
        return match orders.iter().find(|order| order["id"] == id) {
            Some(order) => Response::new(200, order),
            None => error(404, "woocommerce_rest_shop_order_invalid_id"),
        };
    }
    let Ok(size @ 1..=100) = request.query("per_page").map_or(Ok(10), |size| size.parse()) else {
        return error(400, "rest_invalid_param");
    };
    // Only a plugin that keeps a number in the order's meta_data makes it searchable.
    let searched = ["/id", "/billing/phone", "/meta_data/0/value"];
    let term = request.query("search").unwrap_or_default();
    let fits = |order: &&Value| {
        order["number"] == DECOY || order["number"] == *term || matches(order, &searched, &term)
    };
    Response::new(200, Value::from_iter(orders.iter().filter(fits).take(size).cloned()))
}

/// A shop with order 1041 alone, changed so.
fn shop_with(changes: Value) -> (System, World) {
    let system = start(vec![with(order(&ORDERS[2]), changes)]);
    let world = system.world(PRESET);
    (system, world)
}

#[test]
fn a_total_is_told_in_the_orders_currency() {
    let (_system, world) = shop_with(json!({"currency": "USD", "total": "39.00"}));

    assert_eq!(ask_as_owner(&world.start(), "7001", "1041").json()["total"], "39.00 USD");
}

#[test]
fn a_line_has_plain_text_and_its_variants_but_nothing_that_a_customer_typed() {
    let meta = |key, name, value| json!({"id": 1, "key": key, "value": "slug", "display_key": name, "display_value": value});
    let (_system, world) = shop_with(json!({"line_items": [{
        "name": "Tom &amp;amp; Jerry&#8217;s <span class=\"new\">tee</span> &ndash; 2 < 3",
        "quantity": 1,
        "meta_data": [
            meta("pa_mau", "Màu", "<p>Đen &amp; trắng</p>\n"),
            meta("size", "Size", "M"),
            meta("_reduced_stock", "_reduced_stock", "1"),
            meta("Gift message", "Gift message", "Happy birthday, Lan"),
            meta("parcel-address", "Address", "45 Lê Lợi"),
        ],
    }]}));

    let found = ask_as_owner(&world.start(), "7001", "1041").json();

    assert_eq!(found["items"], "1 × Tom & Jerry’s tee – 2 < 3 (Màu: Đen & trắng, Size: M)");
}

#[test]
fn the_payment_follows_from_the_method_the_status_and_the_date_paid() {
    let paid_at = "2027-01-02T08:00:00";
    for (changes, told) in [
        (json!({}), "cash on delivery, collect 54.000đ"),
        (json!({"status": "cancelled"}), ""),
        (json!({"status": "completed", "date_paid": paid_at}), "paid, paid 54.000đ"),
        (json!({"status": "on-hold", "payment_method": "bacs"}), "unpaid"),
        (json!({"payment_method": "bacs", "date_paid": paid_at}), "paid, paid 54.000đ"),
        (json!({"status": "refunded", "date_paid": paid_at}), "refunded"),
    ] {
        let (_system, world) = shop_with(changes);
        assert_eq!(payment(&found(&world, "1041").unwrap()), told);
    }
}

#[test]
fn a_tracking_plugins_parcel_is_kept() {
    let parcel = json!({"tracking_provider": "", "custom_tracking_provider": "GHTK", "tracking_number": "S1.A2"});
    let (_system, world) = shop_with(json!({"meta_data": [
        {"id": 1, "key": "is_vat_exempt", "value": "no"},
        {"id": 2, "key": "_wc_shipment_tracking_items", "value": [parcel]},
    ]}));

    let order = found(&world, "1041").unwrap();

    assert_eq!([order.courier.unwrap(), order.tracking_code.unwrap()], ["GHTK", "S1.A2"]);
}

#[test]
fn a_plugins_number_finds_its_own_order_and_not_the_one_with_that_id() {
    let numbered =
        |id: u32, number: &str| with(order(&ORDERS[2]), json!({"id": id, "number": number}));
    let numbers =
        [(15, "9"), (900, "15"), (901, "SO/2027/15"), (902, "DH-2027-001"), (903, "web-0903")];
    let system = start(numbers.map(|(id, number)| numbered(id, number)).into());
    let world = system.world(PRESET).start();

    for (id, number) in numbers {
        let found = ask_as_owner(&world, &format!("7{id}"), number);
        assert_eq!(found.json()["order_id"], number);
    }
}

#[test]
fn notices_and_html_around_the_json_are_ignored() {
    let notice = "<br />\n<b>Warning</b>: Undefined array key [0] in <b>{main}</b><br />\n";
    for (before, after) in [("\u{feff}\u{feff}", ""), (notice, "\n<!-- cached [1] -->")] {
        let orders = [order(&ORDERS[2])];
        let system = System::start(move |request| {
            let Response { body, .. } = answer(&orders, request, request.header("authorization"));
            // Once PHP has printed something, the status stays 200.
            Response::new(200, format!("{before}{body}{after}"))
        });
        let world = system.world(PRESET).start();

        assert_eq!(ask_as_owner(&world, "7001", "1041").json()["status"], "preparing");
        assert!(doctor_on_orders(&world).starts_with("ok"));
    }
}

#[test]
fn a_host_that_drops_the_header_gets_the_key_in_the_query_and_no_log_does() {
    let orders: Vec<_> = ORDERS.iter().map(order).collect();
    let system = System::start(move |request| answer(&orders, request, None));
    let world = system.world(PRESET).start();

    order_source::answers_under_the_access_rule(&world);
    order_source::cannot_check_during_an_outage(&world, |up| system.set_up(up));
    let refused = doctor_on_orders(&system.world(PRESET).env("WOOCOMMERCE_SECRET", "revoked"));
    assert_has(&refused, "HTTP 401");

    let _never_answers = system.instead.lock().unwrap();
    assert_has(&get_order(&world, "7001", "hello", "1041").result, "cannot be checked");
    assert_lacks(&(world.log() + &refused), KEY);
}

#[test]
fn a_host_that_keeps_the_header_never_gets_the_key_in_the_query() {
    let (system, world) = shop_with(json!({}));

    assert!(doctor_on_orders(&world).starts_with("ok"));

    assert!(system.asked.lock().unwrap().iter().all(|it| !it.url.as_str().contains(KEY)));
}
