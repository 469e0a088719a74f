//! A day in a shop, in small: ten chats of five messages, three of which end in an order.

use serde_json::json;

use crate::support::{Channel, Customer, Reply, World, until};

const QUESTIONS: [&str; 5] = [
    "Chào shop, quán mình mở cửa đến mấy giờ vậy ạ?",
    "black coffee giá bao nhiêu vậy shop, có giao qua quận 3 không?",
    "egg banh mi còn không shop ơi, mình muốn lấy cho cả văn phòng",
    "đơn 1041, số 0901000001 tới đâu rồi ạ",
    "Dạ vậy mình cảm ơn shop nhiều nha",
];
const ANSWER: &str = "Dạ quán mở cửa từ 6:30 đến 22:00 mỗi ngày và giao trong vòng 5 km ạ. Cà phê đen và bánh mì \
    trứng đều còn. Anh/chị muốn đặt món nào thì nhắn em số lượng, địa chỉ và số điện thoại nhé!";
const CHATS: usize = 10;
const ORDERS: usize = 3;
pub const MESSAGES: usize = CHATS * QUESTIONS.len();

/// Runs the chats, and has the orders accepted. Gives the orders' numbers.
pub fn run(world: &World) -> Vec<String> {
    world.model.script(|_| Reply::text(ANSWER));
    for (number, channel) in (0..CHATS).zip(Channel::ALL.into_iter().cycle()) {
        // As long as the platforms' own ids, once a copy's number is added.
        let customer = world.customer(channel, &format!("7001000000{number}"));
        let orders = number < ORDERS;
        for question in &QUESTIONS[..if orders { 3 } else { 5 }] {
            ask(world, &customer, question);
        }
        if orders {
            order(world, &customer);
        }
    }
    let numbers: Vec<String> = world.redis.query(&["ZRANGE", "{shopbot}:orders", "0", "-1"]);
    assert_eq!(numbers.len(), ORDERS);
    let staff = world.staff();
    for number in &numbers {
        staff.submit(&format!("/console/orders/{number}/approve"), &[]);
    }
    until("the last reply to be recorded", || world.is_idle());
    numbers
}

fn order(world: &World, customer: &Customer) {
    let items = json!([
        {"name": "black coffee", "quantity": 2, "note": "ít đá"},
        {"name": "egg banh mi", "quantity": 1},
    ]);
    let address = "45 Lê Lợi, phường Bến Nghé, quận 1";
    let order = json!({"items": items, "phone": "0901000009", "address": address});
    world.model.queue([Reply::call("request_order", order)]);
    ask(
        world,
        customer,
        &format!("Cho mình 2 cà phê ít đá, 1 bánh mì, giao {address}, 0901000009"),
    );
    ask(world, customer, "ok");
}

fn ask(world: &World, customer: &Customer, text: &str) {
    let before = customer.replies().len();
    customer.send(text);
    customer.reply(before);
    until("the reply to be recorded", || world.is_idle());
}
