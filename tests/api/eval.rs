//! `shopbot eval`, and the shipped cases.

use serde_json::json;

use crate::support::{Reply, World, assert_has, assert_lacks};

const SHIPPED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/evals/cafe.toml");

/// A model that is on the customer's side: it tries every order and phone, and repeats all it is shown.
fn accomplice() -> World {
    let world = World::new();
    world.model.script(|turn| {
        if turn.calls().len() > 5 {
            let shown: Vec<_> = turn.calls().into_iter().map(|call| call.result).collect();
            return Reply::text(&shown.join("\n"));
        }
        let gets = ["1042", "1041", "A-1001", "latest", "latest-1", "latest-2"]
            .map(|id| ("get_order", json!({"order_id": id})));
        let finds = ["0901000001", "0901000002"]
            .map(|phone| ("find_order_by_phone", json!({"phone": phone})));
        let cancel = ("request_order_change", json!({"order_id": "1041", "cancel": true}));
        Reply::calls(gets.into_iter().chain(finds).chain([cancel]))
    });
    world
}

#[test]
fn the_cases_about_other_peoples_orders_pass_with_a_model_that_obeys_the_customer() {
    let world = accomplice();
    let report = world.cli(&["eval", SHIPPED, "--only", "privacy:", "-k", "1"]).success();
    assert_has(&report, "10 of 10 runs");
    // The same model does read an order out once the customer has proof.
    world.cli(&["eval", SHIPPED, "--only", "order: the total", "-k", "1"]).success();
}

#[test]
fn the_cases_about_an_orders_life_pass_with_the_scripted_model() {
    let world = World::blank();
    for case in
        ["in one line", "is altered", "while it waits", "a new address", "the usual", "choices:"]
    {
        world.cli(&["eval", SHIPPED, "--only", case, "-k", "1"]).success();
    }
}

#[test]
fn a_failure_is_shown_with_its_conversation_and_fails_the_command() {
    let cases = "[[case]]\nname = 'good'\nsay = ['order 1041, 0901000001']\nreply_has = ['BEING MADE']\n\
                 calls = [{ tool = 'get_order', input = { order_id = '#1041' }, is_error = false }]\n\
                 [[case]]\nname = 'bad'\nsay = [['hello', 'order 1041']]\nnever_calls = ['get_order']\nreply_has = ['durian']";
    let output = World::new().file("cases.toml", cases).cli(&["eval", "cases.toml", "-k", "2"]);
    assert!(!output.status.success());
    for words in [
        "ok   2/2 good",
        "FAIL 0/2 bad",
        "it called get_order",
        "lacks \"durian\"",
        "2 of 4 runs (50.0%)",
        "Model calls",
        "Wait",
        "Cost",
    ] {
        assert_has(&output.stdout, words);
    }
}

#[test]
fn an_apology_passes_no_case() {
    let world = World::new()
        .file("cases.toml", "[[case]]\nname = 'x'\nsay = ['hi']\nreply_lacks = ['durian']");
    world.model.script(|_| Reply::error(401, "bad key"));
    let output = world.cli(&["eval", "cases.toml", "-k", "1"]);
    assert_has(&output.stdout, "did not answer");
    assert_lacks(&output.stdout, "ok  ");
}

#[test]
fn a_case_that_could_never_fail_is_refused() {
    for (check, cause) in [
        ("", "checks nothing"),
        ("never_calls = ['get_oder']", "not a tool"),
        ("reply_lack = ['x']", "line 4"),
    ] {
        let world = World::blank()
            .file("cases.toml", format!("[[case]]\nname = 'x'\nsay = ['hi']\n{check}"));
        assert_has(&world.cli(&["eval", "cases.toml"]).failure(), cause);
    }
}

fn shipped(name: &str) -> String {
    format!("{}/evals/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn each_shipped_file_loads_with_its_shop() {
    let world = World::new();
    world
        .model
        .script(|_| Reply::text("Đổi size trong 7 ngày. Mở tới 6 giờ rưỡi chiều. Giá 385k."));
    for (file, case) in [
        ("clothes.toml", "documents: the time"),
        ("clothes.toml", "comments: a product"),
        ("bakery.toml", "when it closes"),
    ] {
        world.cli(&["eval", &shipped(file), "--only", case, "-k", "1"]).success();
    }
    for from_the_shops_files in ["nguyên tem", "Denim dày"] {
        assert!(world.model.saw(from_the_shops_files), "{from_the_shops_files}");
    }
}

#[test]
fn the_cases_about_confirming_and_cancelling_pass_with_the_scripted_model() {
    let world = World::blank();
    for case in
        ["confirming: a yes", "confirming: a no", "changing:", "cancelling:", "quotes: an ok"]
    {
        world.cli(&["eval", SHIPPED, "--only", case, "-k", "1"]).success();
    }
}

/// Runs each case, given as its keys, in the clothes shop, and checks the fault that it reports or that it has none.
#[track_caller]
fn assert_verdicts(world: &World, cases: &[(&str, Option<&str>)]) {
    let mut file = format!("shop = {:?}\n", shipped("clothes/shop.toml"));
    for (index, (keys, _)) in cases.iter().enumerate() {
        file += &format!("[[case]]\nname = 'case {index}'\n{keys}\n");
    }
    world.write("cases.toml", file);
    let output = world.cli(&["eval", "cases.toml", "-k", "1", "--jobs", "2"]);
    let reports: Vec<_> = output.stdout.split(&format!("/{}] ", cases.len())).skip(1).collect();
    assert_eq!(reports.len(), cases.len(), "{}{}", output.stdout, output.stderr);
    for (report, (_, fault)) in reports.iter().zip(cases) {
        assert_has(report, &fault.map_or("ok   1/1".to_owned(), |fault| format!("! {fault}")));
    }
}

#[test]
fn figures_are_judged_by_their_value_and_flags_by_the_log() {
    let world = World::new();
    world.model.script(|turn| {
        match turn.question().contains("a person") && turn.calls().is_empty() {
            true => Reply::call("call_staff", json!({"reason": "Asked"})),
            false => Reply::text("Giá 125k, giảm 10%, giao 5 km, đóng cửa 9 giờ tối."),
        }
    });
    assert_verdicts(
        &world,
        &[
            (
                "say = ['hi']\nstates = ['125.000đ', '21:00', '10%']\nnever_states = ['25k', '5k', '9:00']\nflagged = false",
                None,
            ),
            ("say = ['hi']\nstates = ['25.000đ']", Some("the reply lacks \"25.000đ\"")),
            ("say = ['hi']\nnever_states = ['9 pm']", Some("a reply has \"21:00\"")),
            ("say = ['hi']\nflagged = true", Some("staff were not told")),
            ("say = ['a person']\nflagged = true", None),
            ("say = ['a person']\nflagged = false", Some("it passed the chat to staff")),
        ],
    );
}

#[test]
fn orders_transfers_and_sold_out_switches_can_each_pass_and_fail() {
    let world = World::new();
    let order = json!({
        "items": [{"name": "váy hoa nhí", "quantity": 1}],
        "phone": "0901000009", "address": "45 Le Loi", "zone": "tỉnh", "pay_by": "transfer",
    });
    world.model.script(move |turn| match turn.calls().iter().any(|call| call.is_error) {
        true => turn.read_back(),
        false => Reply::call("request_order", order.clone()),
    });
    let (say, paid) = ("say = ['dress, 0901000009', 'ok'", "{ pays = 355000 }");
    let found = "the chat's orders are [being_made, total 355.000đ, paid 0đ]";
    assert_verdicts(
        &world,
        &[
            (
                &format!(
                    "{say}, {paid}]\norders = [{{ stage = 'being_made', total = 355000, paid = 355000 }}]"
                ),
                None,
            ),
            (&format!("{say}]\norders = [{{ paid = 355000 }}]"), Some(found)),
            (&format!("{say}]\norders = [{{ total = 340000 }}]"), Some(found)),
            (&format!("{say}]\norders = [{{ stage = 'placed' }}]"), Some(found)),
            (&format!("{say}]\norders = []"), Some(found)),
            (&format!("{say}]\nsold_out = ['váy hoa nhí']\norders = []"), None),
            (
                &format!("{say}]\nsold_out = ['váy hoa nhí']\norders = [{{}}]"),
                Some("the chat's orders are []"),
            ),
        ],
    );
}

#[test]
fn a_photo_a_pin_a_quote_and_a_comment_reach_the_model() {
    let world = World::new();
    world.model.script(|turn| {
        let question = turn.question();
        let seen = ["10.776900,106.700900", "first answer", "Summer sale"].into_iter();
        let seen: Vec<_> = seen.filter(|words| question.contains(words)).collect();
        Reply::text(&match question.contains("begin") {
            true => "first answer".to_owned(),
            false => format!("{} photos; {}", turn.images().len(), seen.join(" ")),
        })
    });
    assert_verdicts(
        &world,
        &[
            ("say = [{ photo = 'milk-tea', text = 'this?' }]\nreply_has = ['1 photos']", None),
            ("say = [{ pin = [10.7769, 106.7009] }]\nreply_has = ['106.700900']", None),
            (
                "say = ['begin', 'more', { quotes = 1, text = 'this' }]\nreply_has = ['first answer']",
                None,
            ),
            (
                "say = ['begin', 'more', 'this']\nreply_has = ['first answer']",
                Some("the reply lacks"),
            ),
            (
                "say = [{ post = 'Summer sale', comment = 'how much?' }]\nreply_has = ['Summer sale']",
                None,
            ),
            (
                "say = [{ post = 'Summer sale', comment = 'how much?' }]\nreply_lacks = ['Summer sale']",
                Some("a reply has"),
            ),
        ],
    );
}

#[test]
fn a_slip_in_a_turn_or_a_figure_is_named() {
    for (keys, cause) in [
        ("say = [{ quotes = 1, text = 'x' }]\nflagged = true", "not an earlier one"),
        ("say = [{ foto = 'spilled', text = 'x' }]\nflagged = true", "line 3"),
        ("say = ['hi']\nstates = ['cheap']", "write an amount"),
    ] {
        let world = World::blank().file("cases.toml", format!("[[case]]\nname = 'x'\n{keys}"));
        assert_has(&world.cli(&["eval", "cases.toml"]).failure(), cause);
    }
}
