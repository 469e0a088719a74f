//! How many model calls a day's mix of messages takes, and what a long chat's answers cost.
//!
//! A model wrote the messages in `data/day.tsv` without sight of the code. Do not tune look-ahead to them.

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::{
    common::{
        bill::Bill,
        load,
        table::{self, figures},
    },
    support::{Customer, Reply, Turn, World, shop, until},
};

const DRINKS: &str = "trà sữa,cà phê,sinh tố,sữa chua,soda,trà,đá xay,nước ép,latte,matcha";
const FLAVOURS: &str = "đào,vải,dâu,xoài,dừa,bơ,chanh,cam,táo,nho,ổi,dứa,bạc hà,khoai môn,việt quất,chanh dây,\
    hạt dẻ,caramel,socola,vani,mật ong,gừng,sen,nhãn,bưởi,chuối,mãng cầu,dưa hấu,kiwi,hạnh nhân";
const ADDRESS: &str = "45 Lê Lợi, quận 1";
const ORDERED: &str = "ginger soda";
const ANSWER: &str = "Dạ món này bên mình còn ạ, giá 35.000đ một ly. Bạn muốn lấy mấy ly thì nhắn mình địa chỉ \
    và số điện thoại nhé!";

#[derive(Clone)]
struct Message {
    kind: &'static str,
    wording: &'static str,
    /// Makes its customer, order and phone differ from all others.
    serial: usize,
}

pub fn run() {
    let rows = include_str!("../data/day.tsv").lines().skip(1).flat_map(|row| row.split_once('\t'));
    let messages: Vec<_> =
        rows.zip(0..).map(|((kind, wording), serial)| Message { kind, wording, serial }).collect();
    let world = cafe(&messages).start();
    count_calls(&world, &messages);
    price_long_chats(&world, &messages);
}

fn count_calls(world: &World, messages: &[Message]) {
    let mut by_kind = IndexMap::<_, Vec<usize>>::new();
    for message in messages {
        let customer = load::customer(world, message.serial);
        lead_up_to(world, &customer, message);
        let calls = exchange(world, &customer, message).len();
        by_kind.entry(message.kind).or_default().push(calls);
    }
    by_kind.insert("All", by_kind.values().flatten().copied().collect());
    table::heading(
        "A day's mix",
        &["", "Messages", "That need the model", "Model calls for each of those"],
    );
    for (kind, calls) in by_kind {
        let needing = calls.iter().filter(|&&calls| calls > 0).count();
        let mean = calls.iter().sum::<usize>() as f64 / needing.max(1) as f64;
        println!("| {} | {} | {needing} | {mean:.2} |", kind.replace('_', " "), calls.len());
    }
}

/// Each chat asks 19 questions over and over, so that its 20th is the same as its first.
fn price_long_chats(world: &World, messages: &[Message]) {
    let is_question = |it: &&Message| ["product_question", "shop_question"].contains(&it.kind);
    let mut questions: Vec<_> = messages.iter().filter(is_question).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut questions);
    let (mut bill, mut costs) = (Bill::default(), [0.0; 57]);
    let mut ask = |customer: &Customer, message| -> f64 {
        exchange(world, customer, message).iter().map(|it| bill.charge(&it.request, ANSWER)).sum()
    };
    // The shop's prompt is cached by then, or the first answer would be the dearest by far.
    ask(&world.messenger("6000"), questions[0]);
    for (questions, psid) in questions.chunks_exact(19).zip(6001..) {
        let customer = world.messenger(&psid.to_string());
        for (cost, question) in costs.iter_mut().zip(questions.iter().cycle()) {
            *cost += ask(&customer, question);
        }
    }
    let ratio = |cost: f64, to: f64| format!("{:.2}×", cost / to);
    let sum = |costs: &[f64]| costs.iter().sum::<f64>();
    let rows = figures([
        ("The 20th answer, against the first", ratio(costs[19], costs[0])),
        ("The 21st, where the history is cut, against the second", ratio(costs[20], costs[1])),
        (
            "The 20th to 57th, against the first 19",
            ratio(sum(&costs[19..]) / 2.0, sum(&costs[..19])),
        ),
    ]);
    table::print("A long chat", &[("Model cost".to_owned(), rows)]);
}

/// Its 300 drinks are too many for the prompt, so they are searched.
fn cafe(messages: &[Message]) -> World {
    let drink =
        |serial| format!("\"{}\" = {{ variants = {{ M = 35000, L = 42000 }} }}\n", product(serial));
    let menu = format!("[menu]\n{}", String::from_iter((0..300).map(drink)));
    let pictures = "[pictures]\nmenu = \"https://cdn.example.com/menu.png\"";
    let placed = shop::minutes_ago(30);
    let asked_about = messages.iter().filter(|message| message.kind == "order_question");
    let row = |it: &Message| {
        format!("{},{},{ORDERED},being made,{placed},41000,\n", it.number(), it.phone())
    };
    load::unlimited()
        .file("shop.toml", format!("{}\n{pictures}\n", shop::FILE.replace("[menu]\n", &menu)))
        .orders(&format!("{}\n{}", shop::COLUMNS, String::from_iter(asked_about.map(row))))
}

fn product(serial: usize) -> String {
    let (drink, flavour) = (serial % 10, serial / 10 % 30);
    format!(
        "{} {}",
        DRINKS.split(',').nth(drink).unwrap(),
        FLAVOURS.split(',').nth(flavour).unwrap()
    )
}

/// Makes the summary or the order that the message is about.
fn lead_up_to(world: &World, customer: &Customer, message: &Message) {
    let step = |kind, wording| exchange(world, customer, &Message { kind, wording, ..*message });
    if ["confirmation", "change", "returning_question", "the_usual"].contains(&message.kind) {
        step("order", "1 {product} M, {address}, {phone}");
        if message.kind != "confirmation" {
            assert!(step("confirmation", "ok").is_empty(), "the order was not placed");
        }
    }
}

/// Gives the requests that answering it took.
fn exchange(world: &World, customer: &Customer, message: &Message) -> Vec<Turn> {
    let (before, asked) = (customer.replies().len(), message.clone());
    world.model.script(move |turn| asked.fewest_calls(turn));
    customer.send(&message.text());
    let reply = customer.reply(before);
    until("the reply to be recorded", || world.is_idle());
    assert!(
        !reply.contains("can't answer") && !reply.contains("chưa trả lời được"),
        "{}",
        message.text()
    );
    world.model.take_turns()
}

impl Message {
    fn number(&self) -> String {
        (1041 + self.serial).to_string()
    }

    fn phone(&self) -> String {
        format!("0902{:06}", self.serial)
    }

    fn text(&self) -> String {
        let text =
            self.wording.replace("{order}", &self.number()).replace("{phone}", &self.phone());
        let text =
            text.replace("{product}", &product(7 * self.serial)).replace("{address}", ADDRESS);
        text.replace("{product2}", &product(7 * self.serial + 13))
    }

    /// The stand-in. It asks only for what it needs and has not been shown.
    fn fewest_calls(&self, turn: &Turn) -> Reply {
        let calls = turn.calls();
        let has_seen = |text: &str| calls.iter().any(|call| call.result.contains(text));
        let items = |serial| json!([{"name": product(serial), "variant": "M", "quantity": 1}]);
        let has = |placeholder| self.wording.contains(placeholder);
        let (tool, input): (_, Value) = match self.kind {
            "order_question" if has("{order}") && !has_seen(ORDERED) => {
                ("get_order", json!({"order_id": self.number()}))
            }
            "order_question" if !has_seen("being made") => match calls.last() {
                Some(found) if found.tool == "find_order_by_phone" => ("get_order", found.json()),
                _ => ("find_order_by_phone", json!({"phone": self.phone()})),
            },
            "product_question" if !has_seen(&product(7 * self.serial)) => {
                ("search_shop", json!({"query": product(7 * self.serial)}))
            }
            "returning_question" | "the_usual"
                if !turn.question().contains("This chat's order") =>
            {
                ("get_order", json!({"order_id": "latest"}))
            }
            // A yes that code does not know gets the summary again.
            "order" | "confirmation" | "the_usual" => (
                "request_order",
                json!({"items": items(7 * self.serial), "phone": self.phone(), "address": ADDRESS}),
            ),
            "change" => {
                let (field, value) = match (has("{product2}"), has("{address}")) {
                    (true, _) => ("add_items", items(7 * self.serial + 13)),
                    (_, true) => ("address", json!("12 Nguyễn Huệ")),
                    _ => ("cancel", json!(true)),
                };
                ("request_order_change", json!({"order_id": "latest", field: value}))
            }
            "complaint" => ("call_staff", json!({"reason": "A complaint", "reply": ANSWER})),
            "picture" => ("send_picture", json!({"name": "menu", "reply": ANSWER})),
            _ => return Reply::text(ANSWER),
        };
        Reply::call(tool, input)
    }
}
