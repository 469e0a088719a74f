//! What every source of orders must do. Each is loaded with [`ORDERS`] in its own format.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{Reply, World, assert_has, assert_lacks, clock, model::Call, shop, until};

pub struct Sample {
    pub number: &'static str,
    pub phone: &'static str,
    pub items: &'static [&'static str],
    pub minutes_ago: i64,
    pub psid: Option<&'static str>,
}

/// A fuzzy source returns the newest order whatever it is asked.
pub const DECOY: &str = "10410";

/// Each has two of every item, costs 54,000 đồng, and has a status that means "preparing".
#[rustfmt::skip]
pub const ORDERS: [Sample; 4] = [
    Sample { number: DECOY, phone: "0901000002", items: &["ginger soda"], minutes_ago: 5, psid: Some("70031") },
    Sample { number: "1040", phone: "0901000001", items: &["mango lassi"], minutes_ago: 3000, psid: None },
    Sample { number: "1041", phone: "+84901000001", items: &["cà phê dừa", "sesame bun"], minutes_ago: 15, psid: None },
    Sample { number: "A-1001", phone: "84901000003", items: &["taro tea"], minutes_ago: 30, psid: Some("7003") },
];

/// For a source that keeps 2 for "preparing".
pub const STATUSES: &str = "[orders.statuses]\n2 = 'preparing'\n";

impl Sample {
    pub fn placed_at(&self) -> Timestamp {
        clock::now() - SignedDuration::from_mins(self.minutes_ago)
    }
}

/// The usual shop file, with these tables for its orders.
pub fn shop_file(tables: &str) -> String {
    shop::FILE.replace("[orders]\nfile = \"orders.csv\"\n", tables)
}

/// Creates the tables. `time` writes a time as a literal of `time_type`.
pub fn sql_tables(time_type: &str, time: impl Fn(Timestamp) -> String) -> String {
    let mut sql = format!(
        "CREATE TABLE orders (id bigint, code varchar(20), phone varchar(20), state smallint,
           created {time_type}, total decimal(12,3), psid bigint, courier text);
         CREATE TABLE items (order_id bigint, name text, quantity int);"
    );
    for (id, order) in ORDERS.iter().enumerate() {
        let (Sample { number, phone, .. }, created) = (order, time(order.placed_at()));
        let psid = order.psid.unwrap_or("NULL");
        sql += &format!(
            "INSERT INTO orders VALUES ({id}, '{number}', '{phone}', 2, '{created}', 54000, {psid}, NULL);"
        );
        for item in order.items {
            sql += &format!("INSERT INTO items VALUES ({id}, '{item}', 2);");
        }
    }
    sql
}

/// Fuzzy queries that every dialect takes.
pub fn sql_shop_file() -> String {
    let select = format!(
        "SELECT code AS order_id, phone, state AS status, created AS placed_at, total, psid, courier, \
         name AS item, quantity FROM orders JOIN items ON items.order_id = orders.id WHERE code = '{DECOY}' OR"
    );
    shop_file(&format!(
        r#"[orders.sql]
url_env = "ORDERS_DATABASE_URL"
by_number = "{select} code IN (:number, :number_dashed) OR id = :id; "
by_phone = "{select} phone IN (:phone, :phone_plus, :phone_country) -- it's not :this"
by_chat = "{select} CONCAT(psid, '') = :psid"
{STATUSES}"#
    ))
}

/// Customer `psid` says `text`, and the model asks for the order `id`.
#[track_caller]
pub fn get_order(world: &World, psid: &str, text: &str, id: &str) -> Call {
    world.model.queue([Reply::call("get_order", json!({"order_id": id}))]);
    world.messenger(psid).ask(text);
    world.model.last().calls().pop().unwrap()
}

#[track_caller]
pub fn answers_under_the_access_rule(world: &World) {
    let reply = world.messenger("7001").ask("order 1041, phone 0901000001");
    assert_has(&reply, "preparing");
    let found = get_order(world, "7001", "and again", "1041");
    for shown in ["cà phê dừa", "sesame bun"] {
        assert_has(&found.result, shown);
    }
    assert_has(&found.result.replace([',', '.'], ""), "54000");
    assert_lacks(&found.result.replace([',', '.'], ""), "540000");
    // The clock may have passed into a new minute or two since the orders were written.
    let placed_at = found.json()["placed_at"].clone();
    assert!((15..19).any(|ago| placed_at == shop::minutes_ago(ago)), "{placed_at}");

    let respelt = get_order(world, "7002", "order #a1001, phone +84 901 000 003", "#a1001");
    assert_has(&respelt.result, "taro tea");

    let by_phone = get_order(world, "7004", "my phone is 0901000001", "latest-1");
    assert_eq!(by_phone.json()["status"], "being made");
    assert_lacks(&by_phone.result, "sesame");

    for (psid, text, id) in [
        ("7005", "order 1041", "1041"),
        ("7006", "order 1041, phone 0901000002", "1041"),
        ("7007", "order 104, phone 0901000002", "104"),
        ("7008", "my phone is 0901000008", "latest-1"),
        ("7009", "hello", "latest"),
    ] {
        let refused = get_order(world, psid, text, id);
        assert!(refused.is_error, "{text}: {}", refused.result);
        assert_lacks(&refused.result, "cannot be checked");
    }
    assert!(!world.model.saw("ginger soda") && !world.model.saw("mango lassi"));
    assert!(doctor_on_orders(world).starts_with("ok"));
    world.cli(&["orders", "check"]).success();
}

#[track_caller]
pub fn finds_an_order_by_its_chat(world: &World) {
    assert_has(&get_order(world, "7003", "hello", "latest").result, "taro tea");
}

/// `set_up(false)` takes the source down, and `set_up(true)` brings it back.
#[track_caller]
pub fn cannot_check_during_an_outage(world: &World, mut set_up: impl FnMut(bool)) {
    // With no number or phone in the text, only the model's own call looks the order up.
    let ask = || get_order(world, "7001", "what time do you open", "1041");
    set_up(false);
    for _ in 0..2 {
        assert_has(&ask().result, "cannot be checked");
    }
    until("the fault", || world.log().contains("by_number"));
    assert_has(&doctor_on_orders(world), "FAIL");
    assert_has(&world.cli(&["orders", "check"]).failure(), "by_number");

    set_up(true);
    until("an answer", || ask().result.contains("preparing"));
    until("the fault to clear", || world.log().contains("working again"));
    assert_eq!(world.log().matches("ERROR").count(), 1, "{}", world.log());
}

#[track_caller]
pub fn doctor_on_orders(world: &World) -> String {
    let printed = world.cli(&["doctor"]).stdout;
    assert_lacks(&printed, super::SECRET);
    let line = printed.lines().find(|line| line.split_whitespace().nth(1) == Some("orders"));
    line.unwrap_or_else(|| panic!("{printed}")).to_owned()
}

/// What `doctor` says of a query. The shop file is put back afterwards.
#[track_caller]
pub fn doctor_on_query(world: &World, by_number: &str) -> String {
    let before = world.read("shop.toml");
    let query = Value::from(by_number);
    let table = format!("[orders.sql]\nurl_env = 'ORDERS_DATABASE_URL'\nby_number = {query}");
    world.write("shop.toml", shop_file(&table));
    let line = doctor_on_orders(world);
    world.write("shop.toml", before);
    line
}
