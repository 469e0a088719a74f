//! What shopbot stores in its own words is shown in the console's language, and printed in English.

use serde_json::{Value, json};

use crate::support::{
    Browser, Channel, Customer, Mishap, Reply, Signal, World, assert_has, assert_lacks,
    platforms::{messenger, now_ms, zalo_oa},
    shop,
    status::faulty_part,
};

/// The first customer's. The shop's own log has number 1, since the owner signs in before.
const THREAD: &str = "/console/conversations/2";
const AUDIT: &str = "/console/audit";

fn vietnamese_owner(world: &World) -> Browser {
    let owner = world.owner();
    owner.get("/console/language?to=vi");
    owner
}

#[track_caller]
fn assert_translated(page: &str, english: &str, vietnamese: &str) {
    assert_has(page, vietnamese);
    assert_lacks(page, english);
}

fn react(customer: &Customer, emoji: &str) {
    let reaction = json!({"mid": "m_1", "action": "react", "emoji": emoji});
    customer.post(&messenger::batch([messenger::event("7001", "reaction", reaction)]));
}

#[test]
fn an_activity_is_stored_as_a_code_shown_in_vietnamese_and_printed_in_english() {
    let world = World::running();
    let (owner, customer) = (vietnamese_owner(&world), world.messenger("7001"));
    customer.ask("0901000099");
    react(&customer, "❤");

    customer.audited(json!({"event": "activity", "what": "reacted ❤"}));
    assert_has(&world.cli(&["audit", "--format", "csv"]).success(), ",activity,reacted ❤,");
    for page in [THREAD, AUDIT].map(|path| owner.page(path)) {
        assert_translated(&page, "reacted", "đã thả cảm xúc ❤");
        assert_translated(&page, "look-ahead found", "không thấy đơn nào của số");
    }
    let log: Vec<String> =
        world.redis.query(&["LRANGE", "{shopbot}:log:messenger:7001", "0", "-1"]);
    assert_has(&log.concat(), "reacted_with");
    owner.get("/console/language?to=en");
    assert_has(&owner.page(THREAD), "reacted ❤");
}

#[test]
fn the_cause_of_a_failed_send_and_of_its_fault_is_shown_in_vietnamese() {
    let world = World::running();
    let (owner, customer) = (vietnamese_owner(&world), world.messenger("7001"));
    world.platforms.script(|_| Some(Mishap::Rejected(messenger::error(400, 190, 463))));
    customer.say("hello");

    let english = "Messenger no longer accepts MESSENGER_PAGE_TOKEN (code 190/463)";
    customer.audited(json!({"event": "delivery", "cause": english}));
    assert_has(&world.cli(&["audit"]).success(), &format!("messenger: {english}"));
    for page in [faulty_part(&owner, "messenger"), owner.page(THREAD), owner.page(AUDIT)] {
        let vietnamese = "Messenger không còn chấp nhận MESSENGER_PAGE_TOKEN (mã 190/463)";
        assert_translated(&page, "no longer accepts", vietnamese);
    }
}

#[test]
fn a_cause_that_a_script_gives_is_shown_in_vietnamese() {
    let mut world = World::running();
    let held = world.platforms.hold();
    world.messenger("7001").say("hello");
    held.wait_for(1);
    world.restart(Signal::SIGKILL);

    let english = "the process stopped during the send";
    world.messenger("7001").audited(json!({"event": "delivery", "cause": english}));
    let audit = vietnamese_owner(&world).page(AUDIT);
    assert_translated(&audit, english, "bot bị dừng trong lúc gửi");
}

#[test]
fn an_apology_is_explained_in_vietnamese_beside_the_apis_own_message() {
    let world = World::running();
    let (owner, customer) = (vietnamese_owner(&world), world.messenger("7001"));
    world.model.script(|_| Reply::error(400, "the model refused"));
    customer.exchange("hello");

    let english = "the API refused the request (HTTP 400)";
    customer.audited(json!({"event": "handover", "note": english}));
    customer.audited(json!({"error": format!("{english}: the model refused")}));
    for path in [THREAD, AUDIT] {
        assert_translated(&owner.page(path), english, "API từ chối yêu cầu (HTTP 400)");
    }
    assert_has(&owner.page(THREAD), "(HTTP 400): the model refused");

    world.model.script(|_| Reply::text("No.").stopped_by("refusal"));
    world.messenger("7002").exchange("hello");
    let review = owner.page("/console/review");
    assert_translated(&review, "the model refused", "mô hình từ chối trả lời");
}

#[test]
fn metas_warning_keeps_its_own_words_and_a_bad_orders_file_is_explained() {
    let world = World::running();
    let owner = vietnamese_owner(&world);
    let notice = json!({"action": "warning", "reason": "Spam (code 7)"});
    let event = json!({
        "recipient": {"id": messenger::PAGE_ID}, "timestamp": now_ms(), "policy_enforcement": notice,
    });
    world.platforms.post(Channel::Messenger, &messenger::batch([event])).assert_ok();
    world.write("orders.csv", shop::orders().replace("status", "colour"));

    let warning = faulty_part(&owner, "page_warning");
    assert_translated(&warning, "Meta warned", "Meta đã cảnh cáo Trang: Spam (code 7)");
    let orders = faulty_part(&owner, "orders");
    assert_translated(&orders, "no column", "orders.csv, dòng 1: không có cột status");
    assert_translated(&orders, "last good version", "; bot vẫn dùng bản đọc được gần nhất");
}

#[test]
fn who_did_something_is_named_in_vietnamese() {
    let world = World::running();
    let (owner, customer) = (vietnamese_owner(&world), world.zalo_oa("7001"));
    customer.ask("hello");
    customer.post(&json!({
        "event_name": "user_withdraw", "app_id": zalo_oa::APP_ID, "oa_id": zalo_oa::OA_ID,
        "user_id": "7001", "timestamp": now_ms().to_string(),
    }));

    let (page, printed) = (owner.page(AUDIT), world.cli(&["audit", "--format", "jsonl"]).success());
    for (english, vietnamese) in [
        ("the command line", "dòng lệnh đã thêm tài khoản"),
        ("Lan (owner)", "Lan (chủ cửa hàng)"),
        ("the customer, through Zalo", "Bởi khách, qua Zalo"),
    ] {
        assert_translated(&page, english, vietnamese);
        assert_has(&printed, &format!("\"{english}\""));
    }
    assert_translated(&page, "Xoá", "Xóa khách");
}

#[test]
fn the_preview_words_our_own_statuses_and_leaves_the_shops() {
    let world = World::running();
    let owner = vietnamese_owner(&world);
    let file = "order_id,phone,status,payment\n1,0901000001,,yes\n2,0901000002,unfulfilled,no\n\
                3,0901000003,on the stove,\n";

    let page = owner.post_file("/console/upload", &owner.csrf(), file.as_bytes()).body;

    assert_translated(&page, "unknown", "không rõ");
    assert_translated(&page, "not shipped yet", "chưa gửi hàng");
    assert_translated(&page, ": paid", ": đã thanh toán");
    assert_translated(&page, "not paid", "chưa thanh toán");
    assert_has(&page, "on the stove");
}

/// Events as the first release stored them, each with its line in `shopbot audit` and its Vietnamese.
fn old_events() -> Vec<(Value, String, &'static str)> {
    let activity = |what: &str| (json!({"event": "activity", "what": what}), what.to_owned());
    let fault = |cause: &str| {
        (json!({"event": "fault", "fault": "orders", "cause": cause}), format!("orders: {cause}"))
    };
    let delivery = json!({"event": "delivery", "reply": 0, "outcome": "failed", "cause": "no send was confirmed"});
    let by_demo =
        json!({"event": "staff_action", "staff": "shopbot demo", "action": "add_account"});
    let apology = json!({"event": "handover", "reason": "no_answer", "note": "the model refused"});
    let events = [
        (activity("followed the OA"), "đã quan tâm OA"),
        (activity("reacted ❤"), "đã thả cảm xúc ❤"),
        (activity("did something else"), "did something else"),
        ((delivery, "failed: no send was confirmed".into()), "không lần gửi nào được xác nhận"),
        ((by_demo, "shopbot demo: add_account".into()), "bản dùng thử shopbot đã thêm tài khoản"),
        ((apology, "no_answer: the model refused".into()), "mô hình từ chối trả lời"),
        (fault("Zalo OA cannot reach this person (code -213)"), "tới người này (mã -213)"),
        (fault("cannot connect to Zalo Bot: timed out"), "kết nối được tới Zalo Bot: timed out"),
        (
            fault("[orders.http] by_number: the answer was HTTP 404; check the address"),
            "[orders.http] by_number: phản hồi là HTTP 404; hãy kiểm tra địa chỉ",
        ),
    ];
    events.into_iter().map(|((event, line), vietnamese)| (event, line, vietnamese)).collect()
}

#[test]
fn records_of_the_first_release_print_as_before_and_are_shown_in_vietnamese() {
    let world = World::running();
    let (owner, customer) = (vietnamese_owner(&world), world.messenger("7001"));
    customer.ask("hello");
    customer.audited(json!({"event": "delivery"}));
    for (nth, (event, ..)) in old_events().iter().enumerate() {
        // A reaction makes the place in the log that the old record then takes.
        react(&customer, &nth.to_string());
        let stored = json!([now_ms(), event]).to_string();
        let () = world.redis.query(&["LSET", "{shopbot}:log:messenger:7001", "-1", &stored]);
    }

    let (page, lines) = (owner.page(AUDIT), world.cli(&["audit"]).success());
    for (event, line, vietnamese) in old_events() {
        customer.audited(event);
        assert_has(&lines, &format!(" {line}\n"));
        assert_has(&page, vietnamese);
    }
}
