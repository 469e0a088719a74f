//! The server under each fake order system, and a way to read a source's whole order.

use std::sync::{Arc, Mutex};

use serde_json::Value;
use shopbot::{
    config::{Env, Profile},
    domain::Order,
    orders::Orders,
};

pub use crate::support::with;
use crate::support::{
    Request, Response, Server, World, kiotviet,
    model::Call,
    order_source::{get_order, shop_file},
};

pub const KEY: &str = "hushhush";
const KEY_NAMES: [&str; 3] = ["PANCAKE_API_KEY", "WOOCOMMERCE_KEY", "WOOCOMMERCE_SECRET"];

/// An order system that gives `instead` while that is set, and hangs while it is locked.
pub struct System {
    server: Server,
    pub instead: Arc<Mutex<Option<Response>>>,
    pub asked: Arc<Mutex<Vec<Request>>>,
}

impl System {
    pub fn start(answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let (instead, asked) = (Arc::new(Mutex::new(None)), Arc::new(Mutex::new(Vec::new())));
        let (planted, log) = (instead.clone(), asked.clone());
        let server = Server::start(move |request| {
            let planted = planted.lock().unwrap().clone();
            let response = match &*request.method {
                "GET" => planted.unwrap_or_else(|| answer(&request)),
                _ => Response::new(405, ""),
            };
            log.lock().unwrap().push(request);
            Some(response)
        });
        Self { server, instead, asked }
    }

    pub fn set_up(&self, up: bool) {
        *self.instead.lock().unwrap() = (!up).then(|| Response::new(503, "0901000001 hushhush"));
    }

    pub fn table(&self, rest: &str) -> String {
        format!("[orders.http]\nbase = '{}'\n{rest}\n", self.server.url())
    }

    pub fn world(&self, rest: &str) -> World {
        let world = KEY_NAMES.iter().fold(World::new(), |world, name| world.env(name, KEY));
        world.file("shop.toml", shop_file(&self.table(rest)))
    }
}

/// Whether a search for `term` finds an order by one of these JSON pointers.
pub fn matches(order: &Value, pointers: &[&str], term: &str) -> bool {
    let mut values = pointers.iter().filter_map(|pointer| order.pointer(pointer));
    values.any(|value| value.to_string().to_lowercase().contains(&term.to_lowercase()))
}

/// Customer `psid` asks for `number`, with the phone of order 1041.
#[track_caller]
pub fn ask_as_owner(world: &World, psid: &str, number: &str) -> Call {
    get_order(world, psid, &format!("order {number}, phone 0901000001"), number)
}

/// What the world's source gives for a number, before the access rule.
pub fn found(world: &World, number: &str) -> Option<Order> {
    let mut env = Env::default();
    KEY_NAMES.iter().for_each(|name| env.set(name, KEY));
    kiotviet::KEYS.iter().for_each(|(name, value)| env.set(name, value));
    env.set("ORDERS_DATABASE_URL", "sqlite:shop.db");
    let shop = Profile::load(&world.path("shop.toml")).unwrap();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        Orders::open(&shop, &env).unwrap().by_number(&number.parse().unwrap()).await.unwrap()
    })
}

/// The parts of an order's payment that are known, on one line.
pub fn payment(order: &Order) -> String {
    let payment = order.payment.clone();
    let paid = payment.paid.map(|paid| format!("paid {paid}"));
    let cod = payment.cod.map(|cod| format!("collect {cod}"));
    [payment.status, paid, cod].into_iter().flatten().collect::<Vec<_>>().join(", ")
}
