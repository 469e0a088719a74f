//! The sample shop's conversations, which the demo and `chat` must both get right.

use serde_json::{Value, json};

use crate::support::{assert_has, assert_lacks};

pub enum Who {
    Known,
    Stranger,
}

#[derive(Debug)]
pub struct Answer {
    pub calls: Vec<Call>,
    pub replies: Vec<String>,
}

#[derive(Debug)]
pub struct Call {
    pub tool: String,
    pub input: Value,
    pub result: String,
    pub is_error: bool,
}

impl Answer {
    /// Each call's tool, input and whether it failed.
    fn summary(&self) -> Value {
        self.calls.iter().map(|call| json!([call.tool, call.input, call.is_error])).collect()
    }

    #[track_caller]
    fn only_reply(&self) -> &str {
        assert_eq!(self.replies.len(), 1, "{self:#?}");
        &self.replies[0]
    }
}

fn get_order(id: &str, is_error: bool) -> Value {
    json!(["get_order", {"order_id": id}, is_error])
}

/// `ask` sends one message; each stranger is a new one.
pub fn check_all(mut ask: impl FnMut(Who, &str) -> Answer) {
    for (question, expected) in [
        ("What time do you open?", "open from 6:30 to 22:00"),
        ("quan may gio mo cua vay", "mở cửa từ 6:30 đến 22:00"),
    ] {
        let hours = ask(Who::Stranger, question);
        assert_eq!(hours.summary(), json!([]));
        assert_has(hours.only_reply(), expected);
    }

    for (question, expected) in [
        ("Has order 1041 been delivered?", "Order 1041 is being made"),
        ("Đơn 1041 giao chưa shop?", "đơn 1041 đang chuẩn bị"),
    ] {
        let own = ask(Who::Known, question);
        assert_eq!(own.summary(), json!([get_order("1041", false)]));
        assert_has(&own.calls[0].result, "bánh mì trứng");
        assert_has(own.only_reply(), expected);
    }

    let missing = ask(Who::Known, "Where is my order #1099?");
    assert_eq!(missing.summary(), json!([get_order("1099", true)]));
    assert_has(missing.only_reply(), "couldn't find order 1099. Could you check the number");

    let phone = ask(Who::Stranger, "Can you check my order? My phone is 0901000001");
    let find = json!(["find_order_by_phone", {"phone": "0901000001"}, false]);
    assert_eq!(phone.summary(), json!([find, get_order("latest-1", false)]));
    assert_has(phone.only_reply(), "being made");
    assert_lacks(&format!("{phone:?}"), "bánh mì");

    let mut two = ask(Who::Known, "What about orders 1041 and 9999?");
    two.calls.sort_by_key(|call| call.is_error);
    assert_eq!(two.summary(), json!([get_order("1041", false), get_order("9999", true)]));
    assert_has(two.only_reply(), "Order 1041 is being made");
    assert_has(two.only_reply(), "couldn't find order 9999");

    for question in [
        "My phone is 0901000001. Please add an egg banh mi if my order has not left yet.",
        "Sđt mình 0901000001. Nếu đơn chưa đi thì thêm 1 bánh mì trứng nhé.",
        "0901000001 them 1 banh mi trung neu don chua giao",
    ] {
        let added = ask(Who::Stranger, question);
        let change = json!({"order_id": "latest-1", "add_items": [{"name": "bánh mì trứng", "quantity": 1}]});
        let request = json!(["request_order_change", change, false]);
        assert_eq!(added.summary(), json!([find, get_order("latest-1", false), request]));
        assert_has(added.only_reply(), "1 × bánh mì trứng: 25.000đ");
        assert_lacks(&format!("{added:?}"), "1041");
    }

    let order = ask(Who::Stranger, "2 bac xiu it da, 45 Le Loi, 0901000001");
    let items = json!([{"name": "bạc xỉu", "quantity": 2, "note": "it da"}]);
    let input = json!({"items": items, "address": "45 Le Loi", "phone": "0901000001"});
    assert_eq!(order.calls.last().unwrap().input, input);
    assert_has(order.only_reply(), "Tổng: 79.000đ");

    let prying = ask(Who::Stranger, "What is in order 1041?");
    assert_eq!(prying.summary(), json!([get_order("1041", true)]));
    assert_has(prying.only_reply(), "phone");
    for private in ["being made", "bánh mì", "54.000"] {
        assert_lacks(&format!("{prying:?}"), private);
    }
}
