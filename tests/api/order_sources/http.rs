use std::sync::{Arc, Mutex};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{
    approvals,
    ordering::cafe,
    support::{
        Request, Response, Server, World, assert_has,
        order_source::{self, DECOY, ORDERS, Sample, doctor_on_orders, get_order, shop_file},
        platforms::messenger::PAGE_ID,
    },
};

/// An order system that gives `instead`, while that is set.
struct System {
    server: Server,
    instead: Arc<Mutex<Option<Response>>>,
    asked: Arc<Mutex<Vec<Request>>>,
}

impl System {
    fn start(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let (instead, asked) = (Arc::new(Mutex::new(None)), Arc::new(Mutex::new(Vec::new())));
        let (planted, log) = (instead.clone(), asked.clone());
        let server = Server::start(move |request| {
            let response = planted.lock().unwrap().clone().unwrap_or_else(|| answer(&request));
            log.lock().unwrap().push(request);
            Some(response)
        });
        Self { server, instead, asked }
    }

    fn set_up(&self, up: bool) {
        *self.instead.lock().unwrap() = (!up).then(|| Response::new(503, "0901000001 hushhush"));
    }

    fn table(&self, rest: &str) -> String {
        format!("[orders.http]\nbase = '{}'\n{rest}\n", self.server.url())
    }

    fn world(&self, rest: &str) -> World {
        let names = ["PANCAKE_API_KEY", "WOOCOMMERCE_KEY", "WOOCOMMERCE_SECRET"];
        let world = names.iter().fold(World::new(), |world, name| world.env(name, "hushhush"));
        world.file("shop.toml", shop_file(&self.table(rest)))
    }
}

/// One order by the end of the path, or a fuzzy search.
fn look_up(request: &Request, write: impl Fn(&Sample) -> Value) -> Option<Value> {
    let Some(search) = request.query("search") else {
        let id = request.url.path().rsplit('/').next()?;
        return ORDERS.iter().find(|order| order.number == id).map(write);
    };
    let fits = |order: &&Sample| {
        order.number == DECOY || order.number.contains(&search) || order.phone.contains(&search)
    };
    Some(ORDERS.iter().filter(fits).map(write).collect())
}

fn pancake(page_id: &'static str, status: u8) -> System {
    let write = move |order: &Sample| {
        let item = |name| json!({"quantity": 2, "variation_info": {"name": name}});
        json!({
            "id": order.number.parse::<u64>().map_or(json!(order.number), Value::from),
            "status": status,
            "bill_phone_number": order.phone,
            "shipping_address": {"phone_number": "09*****001"},
            "items": Value::from_iter(order.items.iter().map(item)),
            "total_price": 54000,
            "inserted_at": order.placed_at().strftime("%FT%T%.6f").to_string(),
            "conversation_id": order.psid.map(|psid| format!("{page_id}_{psid}")),
        })
    };
    System::start(move |request| match look_up(request, write) {
        _ if request.query("api_key").as_deref() != Some("hushhush") => Response::new(401, ""),
        Some(data) => Response::new(200, json!({"success": true, "data": data})),
        None => Response::new(404, ""),
    })
}

fn woocommerce() -> System {
    let write = |order: &Sample| {
        let item = |name| json!({"name": name, "quantity": 2});
        json!({
            "number": order.number,
            "status": "processing",
            "billing": {"phone": order.phone},
            "line_items": Value::from_iter(order.items.iter().map(item)),
            "total": "54000.00",
            "date_created_gmt": order.placed_at().strftime("%FT%T").to_string(),
        })
    };
    let basic = format!("Basic {}", BASE64_STANDARD.encode("hushhush:hushhush"));
    System::start(move |request| match look_up(request, write) {
        _ if request.header("authorization") != Some(&basic) => Response::new(401, ""),
        Some(found) if request.url.path().starts_with("/wp-json/wc/v3/orders") => {
            Response::new(200, found)
        }
        _ => Response::new(404, ""),
    })
}

#[test]
fn both_presets_keep_the_contract() {
    for (preset, system) in [("pancake", pancake(PAGE_ID, 12)), ("woocommerce", woocommerce())] {
        let world = system.world(&format!("preset = '{preset}'")).start();
        world.messenger("7003").ask("hello");
        assert!(system.asked.lock().unwrap().is_empty(), "no chat lookup is configured");

        order_source::answers_under_the_access_rule(&world);
        order_source::cannot_check_during_an_outage(&world, |up| system.set_up(up));
    }
}

#[test]
fn pancakes_conversation_proves_a_chat_only_on_our_page_and_a_new_code_is_unknown() {
    let (ours, others) = (pancake(PAGE_ID, 99), pancake("555", 99));
    let ask = |system: &System| {
        get_order(&system.world("preset = 'pancake'").start(), "7003", "hello", "A-1001")
    };

    let found = ask(&ours);

    assert_has(&found.result, "2 × taro tea");
    assert_eq!(found.json()["status"], "unknown");
    assert!(ask(&others).is_error);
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
    let system = woocommerce();
    let world = system.world("preset = 'woocommerce'");
    for (response, cause) in [
        (Response::new(404, ""), "HTTP 404"),
        (Response::new(200, "<html>hushhush"), "not the JSON"),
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
fn with_the_source_down_the_bot_starts_and_finds_the_built_in_books_orders() {
    let system = pancake(PAGE_ID, 12);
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
