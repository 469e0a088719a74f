//! Selling what the shop really sells: sizes, toppings, zones, promotions, stock and a large catalogue.

mod editor;
mod imports;
mod prices;
mod promotions;
pub mod searching;
mod shop_file;
mod staff;
mod stock;

use serde_json::{Value, json};

use crate::{
    order_life::last_number,
    ordering::{offered, refusal, told},
    support::{Browser, Customer, World, assert_has, between},
};

const PHONE: &str = "0901000009";

pub const TEA_SHOP: &str = r#"name = "Trà"
language = "en"
free_delivery_from = "300k"

[menu]
"cà phê đen" = 25.000
"trà sữa" = { variants = { M = 30000, L = "38k" }, options = ["topping", "đường", "đá"], also = ["milk tea"] }
"bánh flan" = { price = 15000, stock = 3 }
"áo quán" = { price = 120000, variants = { "Đen / M" = { stock = 1, code = "AQ-DM" }, "Trắng / M" = { stock = 5 } } }

[options.topping]
choices = { "trân châu" = 5000, pudding = 7000 }
most = 3

[options."đường"]
choices = { "50%" = 0, "100%" = 0 }
most = 1

[options."đá"]
choices = { "50%" = 0, "không đá" = 0 }
most = 1

[delivery_zones]
"nội thành" = 15000
"ngoại thành" = 30000

[promotions.MAY20]
percent = 20
from_total = 100000

[promotions.HELLO]
amount = "10k"
once_per_customer = true

[promotions.OLD]
percent = 50
until = 2020-01-01
"#;

fn tea_shop() -> World {
    World::new().file("shop.toml", TEA_SHOP)
}

/// An order to pick up.
fn order_of(items: Value) -> Value {
    json!({"items": items, "phone": PHONE})
}

fn just(name: &str, quantity: u32) -> Value {
    order_of(json!([{"name": name, "quantity": quantity}]))
}

fn with(mut order: Value, more: Value) -> Value {
    order.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    order
}

#[track_caller]
fn summary(world: &World, customer: &Customer, order: Value) -> String {
    offered(world, customer, "hello", "request_order", order)
}

/// The error that the model gets for this order.
#[track_caller]
fn refused(world: &World, customer: &Customer, order: Value) -> String {
    refusal(world, customer, PHONE, "request_order", order)
}

/// Gives the order's number.
#[track_caller]
fn place(world: &World, customer: &Customer, order: Value) -> String {
    summary(world, customer, order);
    assert_has(&told(customer, "ok"), "is placed");
    last_number(customer)
}

#[track_caller]
fn change(world: &World, customer: &Customer, edits: Value) -> String {
    offered(
        world,
        customer,
        "a change",
        "request_order_change",
        with(edits, json!({"order_id": "latest"})),
    )
}

/// What the Menu page says under a product or variant.
#[track_caller]
pub fn on_menu_page(staff: &Browser, search: &str, name: &str) -> String {
    let page = staff
        .page(&format!("/console/menu?{}", serde_urlencoded::to_string([("q", search)]).unwrap()));
    between(&page, &format!("<b>{name}</b>"), "<button").to_owned()
}

/// Replaces a file in one step, as an editor does.
fn save(world: &World, name: &str, content: &str) {
    world.write("saving", content);
    std::fs::rename(world.path("saving"), world.path(name)).unwrap();
}
