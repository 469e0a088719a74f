use std::{fs, net::TcpListener};

use serde_json::{Value, json};

use crate::{
    scenarios::{self, Answer, Call, Who},
    support::{Browser, Process, Reply, Signal, World, assert_has, between, get, post, wait_for},
};

const KNOWN: &str = "2002";

struct Demo {
    process: Process,
    url: String,
}

impl Demo {
    fn start(world: &World) -> Self {
        let mut process = world.spawn(&["demo"]);
        let url = process.url_after("is open at ");
        Self { process, url }
    }

    fn console(&self) -> Browser {
        let printed = wait_for("the sign-in", || {
            Some(self.process.stdout()).filter(|text| text.contains("Ctrl-C"))
        });
        let browser = Browser::at(&self.url);
        browser.sign_in(between(&printed, "name: ", ","), between(&printed, "password: ", ")"));
        browser
    }

    fn conversation_url(&self, psid: &str) -> String {
        format!("{}/demo/conversations/{psid}", self.url)
    }

    fn ask(&self, psid: &str, text: &str) -> Answer {
        let url = self.conversation_url(psid);
        let before = get(&url).json();
        assert_eq!(post(&url, &[], &json!({"text": text}).to_string()).status, 204);
        let (records, bubbles) = wait_for("the reply's delivery", || {
            let now = get(&url).json();
            let new = |list: &str| {
                now[list].as_array().unwrap()[before[list].as_array().unwrap().len()..].to_vec()
            };
            let delivered = new("records").iter().any(|record| record["outcome"] == "delivered");
            delivered.then(|| (new("records"), new("bubbles")))
        });
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let calls =
            records.iter().filter(|record| record["event"] == "tool_call").map(|call| Call {
                tool: text(&call["tool"]),
                input: call["input"].clone(),
                result: text(&call["result"]),
                is_error: call["is_error"] == true,
            });
        let replies = bubbles.iter().filter(|bubble| bubble["from"] == "shop");
        Answer {
            calls: calls.collect(),
            replies: replies.map(|reply| text(&reply["text"])).collect(),
        }
    }
}

#[test]
fn the_scenarios_work_in_the_demo() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let mut strangers = 9000..;

    scenarios::check_all(|who, text| match who {
        Who::Known => demo.ask(KNOWN, text),
        Who::Stranger => demo.ask(&strangers.next().unwrap().to_string(), text),
    });

    assert_has(&demo.process.stdout(), "scripted model");
    assert_eq!(get(&format!("{}/demo/about", demo.url)).json()["scripted"], true);
    assert_eq!(world.model.calls(), 0);
}

#[test]
fn the_scripted_model_gets_by_in_both_languages() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let questions = [
        ("Do you deliver?", "within 5 km"),
        ("phí ship bao nhiêu vậy", "phí giao 15.000đ"),
        ("don 150000 co freeship ko", "miễn phí"),
        ("How much is a salt coffee?", "salt coffee: 35.000đ"),
        ("cafe sua bao nhieu", "cà phê sữa: 29.000đ"),
        ("Cho mình xem menu", "bánh mì trứng: 25.000đ"),
        ("hello", "Ask me about"),
        ("where is my order?", "What is the order number"),
        ("đơn #1042, sđt +84 901 000 002", "đơn 1042 đang giao"),
        ("0909.999.999", "chưa tìm thấy đơn nào"),
    ];
    for ((question, expected), psid) in questions.into_iter().zip(9000..) {
        assert_has(&demo.ask(&psid.to_string(), question).replies[0], expected);
    }
}

#[test]
fn the_scripted_model_takes_orders_as_people_write_them() {
    let world = World::blank();
    let demo = Demo::start(&world);
    #[rustfmt::skip]
    let chats: [(&[&str], &[&str]); 17] = [
        (&["2 bac xiu with less ice please, deliver to 45 Le Loi, 0901000003"], &["2 × bac xiu (with less ice)", "to: 45 Le Loi\n"]),
        (&["cho mình 2 ly cà phê sữa ít đá và 1 bánh mì trứng giao tới 5 Hai Bà Trưng, Quận 1, sđt 0901 000 003"], &["2 × milk coffee (ít đá)", "1 × egg banh mi:", "tới: 5 Hai Bà Trưng, Quận 1\n"]),
        (&["2 cafe den 3 cafe muoi 45 le loi 0901000003"], &["2 × black coffee", "3 × salt coffee", "miễn phí", "tới: 45 le loi\n"]),
        (&["I'd like two black coffees and an egg banh mi, I will pick it up. 0901000003"], &["2 × black coffee:", "Total: 75.000đ", "Pick-up"]),
        (&["1 bac xiu"], &["địa chỉ nào", "số điện thoại"]),
        (&["I want to order", "a salt coffee", "5 le loi", "0901000003"], &["Please check", "1 × salt coffee", "to: 5 le loi\n"]),
        (&["1 bac xiu, 45 Le Loi, 0901000003", "thêm 1 bánh mì trứng"], &["1 × bac xiu", "Tổng: 72.000đ"]),
        (&["1 bac xiu", "What time do you open?"], &["6:30"]),
        (&["2 tra dao, 45 Le Loi, 0901000003"], &["không có món \"tra dao\""]),
        (&["2 tra dao, 45 Le Loi, 0901000003", "2 bac xiu"], &["Tổng: 79.000đ"]),
        (&["99 bac xiu, 45 Le Loi, 0901000003"], &["số lượng"]),
        (&["add a bac xiu, my phone is 0901000002"], &["has left the shop"]),
        (&["Please cancel my order", "0901000001", "1041"], &["A request to cancel order 1041"]),
        (&["cho minh hoi bac xiu co ngot khong"], &["bạc xỉu: 32.000đ"]),
        (&["2 Trà Đào, 45 Le Loi, 0901000003"], &["không có món \"Trà Đào\""]),
        (&["1 bac xiu, 45 Le Loi, 0901000003, giao luc 3h chieu"], &["tới: 45 Le Loi\nThời gian: 3h chieu"]),
        (&["2 bac xiu bao nhieu"], &["bạc xỉu: 32.000đ"]),
    ];
    for ((messages, expected), psid) in chats.into_iter().zip(9000..) {
        let answers: Vec<_> =
            messages.iter().map(|text| demo.ask(&psid.to_string(), text)).collect();
        let last = answers.last().unwrap().replies.join("\n");
        expected.iter().for_each(|words| assert_has(&last, words));
    }
}

#[test]
fn the_scripted_model_uses_the_owners_answers_and_note() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let console = demo.console();
    console.submit(
        "/console/review/lessons",
        &[("question", "Có chỗ đậu xe không?"), ("answer", "Có, ở sau quán.")],
    );
    console.submit("/console/review/note", &[("note", "Hôm nay quán đóng cửa lúc 18:00.")]);

    assert_has(&demo.ask("9000", "quan co cho dau xe ko").replies[0], "ở sau quán");
    assert_has(&demo.ask("9001", "Mấy giờ đóng cửa?").replies[0], "18:00");
    assert_has(&demo.ask("9002", "Do you deliver?").replies[0], "within 5 km");
}

#[test]
fn a_stranger_who_then_gives_the_phone_sees_the_order() {
    let world = World::blank();
    let demo = Demo::start(&world);
    for (psid, question) in [("9000", "What is in order 1041?"), ("9001", "Has 1041 arrived?")] {
        demo.ask(psid, question);

        let answer = demo.ask(psid, "0901 000 001");

        assert_eq!(
            answer.replies,
            ["Order 1041 is being made.\nItems: milk coffee, egg banh mi\nTotal: 54.000đ"]
        );
    }
}

#[test]
fn the_scripted_model_calls_staff_for_what_it_cannot_settle() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let questions = ["I want a refund", "cho mình gặp nhân viên", "Is there parking for a car?"];
    for (question, psid) in questions.into_iter().zip(9000..) {
        let answer = demo.ask(&psid.to_string(), question);
        let tools: Vec<_> = answer.calls.iter().map(|call| &call.tool).collect();
        assert_eq!(tools, ["call_staff"], "{question}");
    }
}

#[test]
fn with_a_key_the_demo_uses_claude_but_never_the_live_redis_or_channels() {
    let world = World::new();
    world.model.queue([Reply::text("Claude speaking")]);
    let demo = Demo::start(&world);

    assert_has(&demo.ask("9000", "hello").replies[0], "Claude speaking");

    assert_eq!(get(&format!("{}/demo/about", demo.url)).json()["model"], "claude-sonnet-5-6");
    assert!(world.platforms.delivered().is_empty());
    assert!(world.audit(&[]).is_empty());
}

#[test]
fn the_console_starts_with_sample_chats_that_cost_nothing() {
    for world in [World::blank(), World::new()] {
        let demo = Demo::start(&world);

        let waiting = demo.console().page("/console/");

        for words in
            ["<title>(3) ", "Lê Quốc Bảo", "Khách phàn nàn", "Đỗ Hoàng Yến", "Sent a photo"]
        {
            assert_has(&waiting, words);
        }
        assert_eq!(world.model.calls(), 0);
        assert_eq!(get(&demo.conversation_url(KNOWN)).json()["records"], json!([]));
    }
}

#[test]
fn a_reply_from_the_console_shows_in_the_chat_page() {
    let world = World::blank();
    let demo = Demo::start(&world);
    demo.ask(KNOWN, "I want a refund");
    let console = demo.console();
    let found = console.page("/console/conversations?q=messenger:2002");

    console.submit(
        between(&found, r#"class="entry" href=""#, "\""),
        &[("text", "Of course"), ("nonce", "a")],
    );

    wait_for("the reply", || {
        (get(&demo.conversation_url(KNOWN)).json()["bubbles"][2]["text"] == "Of course")
            .then_some(())
    });
}

#[test]
fn the_page_and_its_files_are_inside_the_binary() {
    let world = World::blank();
    let demo = Demo::start(&world);

    let page = get(&demo.url);

    assert_has(page.header("content-security-policy").unwrap(), "default-src 'self'");
    let linked: Vec<_> = page.body.split('"').filter(|part| part.starts_with("/demo/")).collect();
    assert!(linked.contains(&"/demo/page.js"));
    for path in linked.into_iter().chain(["/demo/draw.js", "/demo/words.js"]) {
        get(&format!("{}{path}", demo.url)).assert_ok();
    }
}

#[test]
fn the_page_refuses_other_sites_and_bad_messages() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let url = demo.conversation_url(KNOWN);
    let hello = r#"{"text": "hello"}"#;

    assert_eq!(post(&url, &[("origin", "http://shop.example")], hello).status, 403);
    assert_eq!(post(&url, &[("host", "shop.example")], hello).status, 403);
    assert_eq!(post(&url, &[], r#"{"text": " "}"#).status, 400);
    assert_eq!(post(&url, &[], &json!({"text": "a".repeat(2001)}).to_string()).status, 400);
    assert_eq!(get(&url).json()["bubbles"], json!([]));
    assert_eq!(post(&url, &[("origin", &demo.url)], hello).status, 204);
}

#[test]
fn the_demo_stays_on_loopback_and_finds_a_free_port() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for bind in ["0.0.0.0:0".to_owned(), taken.local_addr().unwrap().to_string()] {
        let world = World::blank().env("BIND", &bind);
        get(&Demo::start(&world).url).assert_ok();
    }
}

#[test]
fn ctrl_c_leaves_nothing_behind() {
    let temporary = tempfile::tempdir().unwrap();
    let world = World::blank().env("TMPDIR", temporary.path().to_str().unwrap());
    let mut demo = Demo::start(&world);
    demo.ask(KNOWN, "hello");
    assert_ne!(fs::read_dir(temporary.path()).unwrap().count(), 0);

    demo.process.stop(Signal::SIGINT).success();

    for folder in [temporary.path(), world.folder()] {
        assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    }
}
