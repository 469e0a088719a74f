use serde_json::json;

use super::{pancake, system::System, woocommerce};
use crate::{
    approvals,
    ordering::cafe,
    support::{
        Response, assert_has,
        order_source::{self, ORDERS, doctor_on_orders, get_order},
    },
};

#[test]
fn both_presets_keep_the_contract() {
    for (preset, system) in [
        ("pancake", pancake::start(ORDERS.iter().map(pancake::order).collect())),
        ("woocommerce", woocommerce::start(ORDERS.iter().map(woocommerce::order).collect())),
    ] {
        let world = system.world(&format!("preset = '{preset}'")).start();
        world.messenger("7003").ask("hello");
        assert!(system.asked.lock().unwrap().is_empty(), "no chat lookup is configured");

        order_source::answers_under_the_access_rule(&world);
        order_source::cannot_check_during_an_outage(&world, |up| system.set_up(up));
    }
}

#[test]
fn an_api_of_the_shops_own_gets_its_key_and_escaped_values() {
    let order = json!([{"no": 7, "state": "READY", "chat": "messenger:7003", "what": "taro tea"}]);
    for (auth, header, value) in [
        ("kind = 'bearer'", "authorization", "Bearer hushhush"),
        ("kind = 'header', name = 'X-Key'", "x-key", "hushhush"),
    ] {
        let order = order.clone();
        let system = System::start(move |_| Response::new(200, &order));
        let world = system.world(&format!(
            "auth = {{ {auth}, env = 'PANCAKE_API_KEY' }}
             by_number = '/orders/{{number}}'
             by_chat = '/orders?chat={{chat_id}}'
             fields = {{ order_id = 'no', status = 'state', chat_id = 'chat', items = 'what' }}
             [orders.statuses]
             ready = 'ready to collect'"
        ));

        let found = get_order(&world.start(), "7003", "hello", "latest");

        assert_eq!(found.json()["status"], "ready to collect");
        let request = system.asked.lock().unwrap().remove(0);
        assert_eq!(request.url.query(), Some("chat=messenger%3A7003"));
        assert_eq!(request.header(header), Some(value));
    }
}

#[test]
fn an_answer_that_is_not_orders_is_a_failure_and_never_no_such_order() {
    let system = woocommerce::start(Vec::new());
    let world = system.world("preset = 'woocommerce'");
    for (response, cause) in [
        (Response::new(404, ""), "HTTP 404"),
        (Response::new(200, "<html>hushhush"), "not the JSON"),
        (Response::new(200, "<html><script>\n[]\n</script>hushhush"), "not the JSON"),
        (Response::new(200, "[{\"number\": \"1\", \"refunds\":\n[]\n"), "not the JSON"),
        (Response::new(200, json!({"code": "woocommerce_rest_cannot_view"})), "check the key"),
        (Response::new(200, json!({"error": "hushhush"})), "has no order_id"),
        (Response::new(200, " ".repeat(5 << 20)), "larger than 4 MiB"),
    ] {
        *system.instead.lock().unwrap() = Some(response);
        assert_has(&doctor_on_orders(&world), cause);
    }
    let _never_answers = system.instead.lock().unwrap();
    assert_has(&doctor_on_orders(&world), "within 4 seconds");
}

#[test]
fn a_broken_search_does_not_show_which_numbers_exist() {
    let system = System::start(|request| match request.url.path() {
        "/orders/1041" => Response::new(200, json!({"no": 1041, "state": "ready"})),
        "/orders" => Response::new(500, ""),
        _ => Response::new(404, ""),
    });
    let world = system.world(
        "by_number = ['/orders/{id}', '/orders?q={number}']
         fields = { order_id = 'no', status = 'state' }",
    );
    let world = world.start();

    for number in ["1041", "1042"] {
        assert_has(&get_order(&world, "7001", "hello", number).result, "cannot be checked");
    }
}

#[test]
fn with_the_source_down_the_bot_starts_and_finds_the_built_in_books_orders() {
    let system = pancake::start(Vec::new());
    system.set_up(false);
    let world = cafe().env("PANCAKE_API_KEY", "hushhush");
    let table = system.table("preset = 'pancake'\nby_chat = '/orders?search={psid}'");
    let text = world.read("shop.toml").replace("[orders]\nfile = \"orders.csv\"\n", "");
    let world = world.file("shop.toml", format!("{text}\n{table}")).start();
    let customer = world.messenger("7001");
    approvals::ordered(&world, &customer);
    approvals::approve(&world.staff(), &customer);

    let by_chat = get_order(&world, "7001", "hello", "latest").json();

    let number = by_chat["order_id"].as_str().unwrap();
    assert_eq!(get_order(&world, "7001", "hello", number).json(), by_chat);
    assert_has(&get_order(&world, "7002", "hello", "latest").result, "cannot be checked");
}

#[test]
fn an_order_is_found_in_an_answer_of_thousands() {
    let order = |number| json!({"no": number, "state": "ready", "what": format!("tea {number}")});
    let orders = serde_json::Value::from_iter((1000..6000).map(order));
    let system = System::start(move |_| Response::new(200, &orders));
    let world = system.world(
        "by_number = '/orders?search={number}'
         fields = { order_id = 'no', status = 'state', items = 'what' }",
    );

    assert_eq!(super::system::found(&world, "4321").unwrap().items, ["tea 4321"]);
}
