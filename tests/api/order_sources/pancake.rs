//! A fake of Pancake POS, and the preset's tests.

use serde_json::{Value, json};

use super::system::{KEY, System, ask_as_owner, found, matches, payment, with};
use crate::support::{
    Response, World, assert_has, assert_lacks,
    order_source::{DECOY, ORDERS, Sample, doctor_on_orders, get_order},
    platforms::messenger::PAGE_ID,
};

const PRESET: &str = "preset = 'pancake'";

pub fn order(sample: &Sample) -> Value {
    let item = |name| json!({"quantity": 2, "variation_info": {"name": name, "detail": null}});
    let number = sample.number.parse::<u64>();
    json!({
        "id": number.clone().map_or(json!(sample.number), Value::from),
        "system_id": number.unwrap_or(77),
        "status": 12,
        "bill_full_name": "Nguyễn Thị Lan",
        "bill_phone_number": sample.phone,
        "shipping_address": {"phone_number": "09*****001", "address": "45 Lê Lợi"},
        "items": Value::from_iter(sample.items.iter().map(item)),
        "order_currency": "VND",
        "total_price": 49000, "total_discount": 10000, "shipping_fee": 15000, "surcharge": 0,
        "is_free_shipping": false,
        "cod": 54000, "prepaid": 0, "cash": 0, "transfer_money": 0,
        "partner": null,
        "inserted_at": sample.placed_at().strftime("%FT%T%.6f").to_string(),
        "conversation_id": sample.psid.map(|psid| format!("{PAGE_ID}_{psid}")),
    })
}

/// A refused key and an unknown order both come with status 200.
pub fn start(orders: Vec<Value>) -> System {
    let failure = |message| Response::new(200, json!({"success": false, "message": message}));
    System::start(move |request| {
        if request.query("api_key").as_deref() != Some(KEY) {
            return failure("api_key is invalid");
        }
        let data = match request.url.path_segments().unwrap().collect::<Vec<_>>()[..] {
            ["orders", id] => {
                let is_it = |value: &Value| value.to_string().trim_matches('"') == id;
                orders.iter().find(|it| is_it(&it["id"]) || is_it(&it["system_id"])).cloned()
            }
            ["orders"] => {
                let term = request.query("search").unwrap_or_default();
                let size = request.query("page_size").map_or(30, |size| size.parse().unwrap());
                let fits = |order: &&Value| {
                    matches(order, &["/id"], DECOY)
                        || matches(order, &["/id", "/bill_phone_number"], &term)
                };
                Some(orders.iter().filter(fits).take(size).cloned().collect())
            }
            _ => return Response::new(404, ""),
        };
        match data {
            Some(data) => Response::new(200, json!({"success": true, "data": data})),
            None => failure("order not found"),
        }
    })
}

/// A shop with order 1041 alone, changed so.
fn shop_with(changes: Value) -> (System, World) {
    let system = start(vec![with(order(&ORDERS[2]), changes)]);
    let world = system.world(PRESET);
    (system, world)
}

#[test]
fn a_conversation_proves_a_chat_only_on_our_page_and_a_new_code_is_unknown() {
    let ask = |page_id: &str| {
        let chat = format!("{page_id}_7003");
        let (_system, world) = shop_with(json!({"status": 99, "conversation_id": chat}));
        get_order(&world.start(), "7003", "hello", "1041")
    };

    let found = ask(PAGE_ID);

    assert_has(&found.result, "2 × sesame bun");
    assert_eq!(found.json()["status"], "unknown");
    assert!(ask("555").is_error);
}

#[test]
fn either_number_finds_the_order_and_is_its_label() {
    let (_system, world) = shop_with(json!({"id": "270101KNYFGH69", "system_id": 315}));
    let world = world.start();

    for (psid, asked, label) in
        [("7001", "315", "315"), ("7002", "270101knyfgh69", "270101KNYFGH69")]
    {
        assert_eq!(ask_as_owner(&world, psid, asked).json()["order_id"], label);
    }
    assert_eq!(get_order(&world, "7002", "hello", "latest").json()["total"], "54.000đ");
    assert_eq!(found(&world, "315").unwrap().number.as_str(), "270101KNYFGH69");
}

#[test]
fn a_custom_number_is_found_as_it_is_typed() {
    for number in ["DH-2027-001", "SO/2027/15", "dh15", "576461413038785752", "web_hn/15", "A.7_2"]
    {
        let (_system, world) = shop_with(json!({"id": number}));
        let world = world.start();
        assert_eq!(ask_as_owner(&world, "7001", number).json()["order_id"], number);
        assert_eq!(get_order(&world, "7001", "hello", "latest").json()["total"], "54.000đ");
    }
}

#[test]
fn the_total_and_the_payment_are_the_customers() {
    for (changes, total, told) in [
        (json!({}), "54.000đ", "cash on delivery, paid 0đ, collect 54.000đ"),
        (
            json!({"is_free_shipping": true, "surcharge": 1000, "cod": 0, "cash": 40000}),
            "40.000đ",
            "paid 40.000đ, collect 0đ",
        ),
        (
            json!({"prepaid": 20000, "transfer_money": 20000, "cod": 34000}),
            "54.000đ",
            "cash on delivery, paid 20.000đ, collect 34.000đ",
        ),
        (json!({"status": 16}), "54.000đ", "paid"),
        (json!({"status": 6}), "54.000đ", "paid 0đ"),
    ] {
        let (_system, world) = shop_with(changes);
        let order = found(&world, "1041").unwrap();
        assert_eq!(payment(&order), told);
        assert_eq!(order.total.unwrap().to_string(), total);
    }
}

#[test]
fn the_parcel_and_the_variant_are_kept() {
    let (_system, world) = shop_with(json!({
        "partner": {"partner_name": "GHN", "extend_code": "LK7X9Q"},
        "items": [{"quantity": 1, "variation_info": {"name": "Áo thun", "detail": "Size: M"}}],
    }));

    let order = found(&world, "1041").unwrap();

    assert_eq!([order.courier.unwrap(), order.tracking_code.unwrap()], ["GHN", "LK7X9Q"]);
    assert_eq!(order.items, ["1 × Áo thun (Size: M)"]);
}

#[test]
fn a_stranger_cannot_tell_an_unknown_order_from_a_real_one_even_with_a_bad_date() {
    let (system, world) = shop_with(json!({"inserted_at": "0000-00-00 00:00:00"}));
    let world = world.start();
    let ask = |psid, number| {
        let result = get_order(&world, psid, "hello", number).result;
        (result, std::mem::take(&mut *system.asked.lock().unwrap()).len())
    };

    let (real, unknown) = (ask("7001", "1041"), ask("7002", "1042"));

    assert_eq!(real, unknown);
    assert_lacks(&unknown.0, "cannot be checked");
    assert_eq!(ask_as_owner(&world, "7003", "1041").json()["status"], "preparing");
    assert!(doctor_on_orders(&world).starts_with("ok"));
    assert_has(&world.log(), "placed_at is left out");
    assert_lacks(&world.log(), "ERROR");
}

#[test]
fn a_refused_key_is_never_no_such_order() {
    let system = start(Vec::new());
    for settings in [PRESET.to_owned(), format!("{PRESET}\nby_number = '/orders/{{id}}'")] {
        assert!(doctor_on_orders(&system.world(&settings)).starts_with("ok"));
        let world = system.world(&settings).env("PANCAKE_API_KEY", "revoked").start();

        assert_has(&get_order(&world, "7001", "hello", "1041").result, "cannot be checked");
        assert_has(&doctor_on_orders(&world), "by_number: the answer is an error; check the key");
    }
}
