use std::{collections::BTreeMap, fs, net::TcpListener};

use serde_json::{Value, json};

use crate::{
    scenarios::{self, Answer, Call, Who},
    support::{
        Browser, Process, Reply, Signal, World, assert_has, assert_lacks, between, get, post,
        wait_for,
    },
};

mod comment;
mod milk_tea;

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

    /// The page's suggestions for this persona: each one's English label, and what it posts in `language`.
    fn suggestions(&self, persona: &str, language: &str) -> BTreeMap<String, Value> {
        let all = get(&format!("{}/demo/suggestions.json", self.url)).json();
        let label = |chip: &Value| chip["en"][0].as_str().unwrap().to_owned();
        let message = |chip: &Value| json!({"text": chip[language][1], "photo": chip["photo"]});
        all[persona].as_array().unwrap().iter().map(|chip| (label(chip), message(chip))).collect()
    }

    /// Taps the first button of the last message.
    fn confirm(&self, psid: &str) -> Answer {
        let chat = get(&self.conversation_url(psid)).json();
        let yes = &chat["bubbles"].as_array().unwrap().last().unwrap()["buttons"][0];
        self.send(psid, json!({"text": yes["title"], "payload": yes["payload"]}))
    }

    fn ask(&self, psid: &str, text: &str) -> Answer {
        self.send(psid, json!({"text": text}))
    }

    /// Sends the messages in one chat, and checks that the last is answered with `expected`.
    #[track_caller]
    fn ends_with(&self, psid: u32, (messages, expected): (&[&str], &str)) {
        let answers: Vec<_> =
            messages.iter().map(|text| self.ask(&psid.to_string(), text)).collect();
        assert_has(&answers.last().unwrap().replies.join("\n"), expected);
    }

    fn send(&self, psid: &str, message: Value) -> Answer {
        let url = self.conversation_url(psid);
        let before = get(&url).json();
        assert_eq!(post(&url, &[], &message.to_string()).status, 204);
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

/// Its path in the console.
fn known_customers_page(console: &Browser) -> String {
    let found = console.page(&format!("/console/conversations?q=messenger:{KNOWN}"));
    between(&found, r#"class="entry" href=""#, "\"").to_owned()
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
        ("How much is a salt coffee?", "cà phê muối: 35.000đ"),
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

/// A suggestion's label or `CONFIRM`, and words of its answer in English and in Vietnamese.
type Step = (&'static str, &'static str, &'static str);
const CONFIRM: &str = "the summary's first button";

/// Takes the steps in one chat, once in each language. Returns the suggestions that they leave out.
fn walk(persona: &str, steps: &[Step]) -> Vec<String> {
    let psid = if persona == "known" { KNOWN } else { "9000" };
    let mut unused = BTreeMap::new();
    for language in ["en", "vi"] {
        let world = World::blank();
        let demo = Demo::start(&world);
        unused = demo.suggestions(persona, language);
        for &(label, en, vi) in steps {
            let answer = match label {
                CONFIRM => demo.confirm(psid),
                _ => demo.send(psid, unused[label].clone()),
            };
            let has_picture = answer.calls.iter().any(|call| call.tool == "send_picture");
            assert_eq!(has_picture, label == "See the menu", "{label}");
            assert_has(&answer.replies.join("\n"), if language == "en" { en } else { vi });
        }
    }
    unused.into_keys().filter(|label| steps.iter().all(|step| step.0 != label)).collect()
}

#[test]
fn every_suggestion_works_in_one_chat() {
    #[rustfmt::skip]
    let unused = walk("known", &[
        ("Hours", "open from 6:30", "mở cửa từ 6:30"),
        ("Send a photo", "trà sữa: M 30.000đ", "Món trong ảnh là trà sữa"),
        ("See the menu", "bạc xỉu: 32.000đ", "bạc xỉu: 32.000đ"),
        ("No such order", "couldn't find order 1099", "chưa tìm thấy đơn 1099"),
        ("Place an order", "Total: 79.000đ\nDeliver to: 45 Le Loi", "Tổng: 79.000đ\nGiao tới: 45 Lê Lợi"),
        (CONFIRM, "is placed", "đã được đặt"),
        ("My order 1041", "Order 1041 is being made", "đơn 1041 đang chuẩn bị"),
        ("Add an item", "Change to order SB1002-", "Thay đổi đơn SB1002-"),
        (CONFIRM, "104.000đ", "104.000đ"),
        ("New address", "Total: 104.000đ\nDeliver to: 12 Nguyen Hue", "Tổng: 104.000đ\nGiao tới: 12 Nguyễn Huệ"),
        (CONFIRM, "12 Nguyen Hue", "12 Nguyễn Huệ"),
        ("New address", "already like that", "đã như vậy rồi"),
        ("Ask for a person", "passed this on", "chuyển cho nhân viên"),
        ("Cancel it", "cancel order SB1002-", "hủy đơn SB1002-"),
        (CONFIRM, "cancelled", "hủy"),
        ("Add an item", "can't be changed", "không đổi được"),
        ("The usual", "(with less ice): 64.000đ\n• 1 × bánh mì trứng", "(ít đá): 64.000đ\n• 1 × bánh mì trứng"),
        (CONFIRM, "104.000đ in all, is placed", "tổng 104.000đ, đã được đặt"),
        ("Milk tea, pay by QR", "2 × trà sữa L + pudding: 90.000đ", "2 × trà sữa L + trân châu: 86.000đ"),
    ]);
    assert!(unused.is_empty(), "{unused:?}");
}

#[test]
fn the_suggestions_work_before_an_order_is_placed() {
    #[rustfmt::skip]
    walk("known", &[
        ("The usual", "nothing to repeat", "chưa có đơn để đặt lại"),
        ("Add an item", "Add to order 1041", "Thêm vào đơn 1041"),
        ("New address", "Change to order 1041", "Thay đổi đơn 1041"),
        ("Cancel it", "cancel order 1041", "hủy đơn 1041"),
        (CONFIRM, "to our staff", "cho nhân viên duyệt"),
        ("Place an order", "Total: 79.000đ", "Tổng: 79.000đ"),
        ("Hours", "6:30", "6:30"),
        ("Cancel it", "nothing to cancel", "không cần hủy"),
        ("Add an item", "Total: 104.000đ", "Tổng: 104.000đ"),
        ("New address", "Deliver to: 12 Nguyen Hue", "Giao tới: 12 Nguyễn Huệ"),
        (CONFIRM, "104.000đ in all, is placed", "tổng 104.000đ, đã được đặt"),
    ]);
}

#[test]
fn every_suggestion_for_a_stranger_shows_what_its_proof_allows() {
    let status_only =
        ("Only a phone", "for that phone is being made", "điện thoại này đang chuẩn bị");
    #[rustfmt::skip]
    let unused = walk("stranger", &[
        ("Only a number", "couldn't find order 1042", "chưa tìm thấy đơn 1042"),
        status_only,
        ("Only a number", "couldn't find order 1042", "chưa tìm thấy đơn 1042"),
        ("Number and phone", "Items: bạc xỉu", "Món: bạc xỉu"),
        status_only,
        ("Add by phone", "Add to your latest order", "Thêm vào đơn gần nhất"),
        (CONFIRM, "to our staff", "cho nhân viên duyệt"),
    ]);
    assert!(unused.is_empty(), "{unused:?}");
}

#[test]
fn the_scripted_model_takes_typed_orders_in_its_fixed_form() {
    let world = World::blank();
    let demo = Demo::start(&world);
    const ORDER: &str = "1 bac xiu, 45 Le Loi, 0901000003";
    #[rustfmt::skip]
    let chats: [(&[&str], &str); 8] = [
        (&["2 ly cà phê sữa và 1 bánh mì trứng, 5 Hai Bà Trưng, Quận 1, sđt 0901 000 003"], "98.000đ\nGiao tới: 5 Hai Bà Trưng, Quận 1\n"),
        (&["I want 2 black coffees and an egg banh mi, pick up, 0901000003"], "Total: 75.000đ\nPick-up"),
        (&[ORDER, "What time do you open?", "ok"], "1 × bạc xỉu"),
        (&[ORDER, "ok", "Please cancel my order", "What time do you open?", "ok"], "A request to cancel"),
        (&[ORDER, "ok", "Where is my order?"], "is waiting to be accepted"),
        (&["99 bac xiu, 45 Le Loi, 0901000003"], "số lượng"),
        (&["Please cancel my order"], "with its number and the phone"),
        (&["Please cancel order 1041, my phone is 0901000001"], "A request to cancel order 1041"),
    ];
    for (chat, psid) in chats.into_iter().zip(9000..) {
        demo.ends_with(psid, chat);
    }
}

#[test]
fn the_scripted_model_says_what_it_is_rather_than_guess_at_an_order() {
    let world = World::blank();
    let demo = Demo::start(&world);
    let messages = [
        "I want to order",
        "cho mình 1 bạc xỉu",
        "2 trà đào, 45 Lê Lợi, 0901000003",
        "1 bạc xỉu và 2 trà đào, 45 Lê Lợi, 0901000003",
        "1 bạc xỉu, 2 cà phê đen, 45 Lê Lợi, 0901000003",
        "2 cafe den 3 cafe muoi, 45 Le Loi, 0901000003",
        "Can I change my order?",
    ];
    for (message, psid) in messages.into_iter().zip(9000..) {
        let answer = demo.ask(&psid.to_string(), message);
        assert_has(&answer.replies[0], "\"2 cà phê đen, 45 L");
        assert_lacks(&format!("{:?}", answer.calls), "request_order");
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
            ["Order 1041 is being made.\nItems: cà phê sữa, bánh mì trứng\nTotal: 54.000đ"]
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
fn the_trace_says_why_the_model_failed_in_the_words_of_the_pages_language() {
    let world = World::new();
    world.model.queue([Reply::error(401, "invalid x-api-key")]);
    let demo = Demo::start(&world);
    demo.ask("9000", "hello");

    let [vi, en] = ["vi", "en"].map(|language| {
        let chat = get(&format!("{}?language={language}", demo.conversation_url("9000"))).json();
        [("model_call", "error"), ("handover", "note")].map(|(event, field)| {
            let mut records = chat["records"].as_array().unwrap().iter();
            let record = records.find(|record| record["event"] == event).unwrap();
            record[field].as_str().unwrap().to_owned()
        })
    });

    for words in vi.iter().chain(&en) {
        assert!(!words.starts_with('{'), "{words}");
    }
    assert_ne!(vi, en);
}

#[test]
fn the_console_starts_with_sample_chats_that_cost_nothing() {
    for world in [World::blank(), World::new()] {
        let demo = Demo::start(&world);

        let waiting = demo.console().page("/console/");

        for words in
            ["<title>(3) ", "Lê Quốc Bảo", "Khách phàn nàn", "Đỗ Hoàng Yến", "Võ Minh Khoa"]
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

    console.submit(&known_customers_page(&console), &[("text", "Of course"), ("nonce", "a")]);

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
