use crate::{
    scenarios::{self, Answer, Call, Who},
    support::{Reply, Signal, World, assert_has, assert_lacks, until},
};

fn read_answer(printed: &str) -> Answer {
    let mut pieces = printed.split("bot> ");
    let lines: Vec<_> = pieces.next().unwrap().lines().map(str::trim).collect();
    let call = |pair: &[&str]| {
        let (tool, input) = pair[0].strip_prefix("tool: ")?.split_once(' ')?;
        let (outcome, result) = pair[1].split_once(": ")?;
        Some(Call {
            tool: tool.to_owned(),
            input: serde_json::from_str(input.trim_end_matches(" (look-ahead)")).unwrap(),
            result: result.to_owned(),
            is_error: outcome == "error",
        })
    };
    Answer {
        calls: lines.windows(2).filter_map(call).collect(),
        replies: pieces.map(str::to_owned).collect(),
    }
}

#[test]
fn the_scenarios_work_in_chat() {
    let world = World::blank();
    scenarios::check_all(|who, text| {
        let output = match who {
            Who::Known => world.cli(&["chat", "--known", text]),
            Who::Stranger => world.cli(&["chat", text]),
        };
        read_answer(&output.success())
    });
}

#[test]
fn chat_shows_pictures_and_buttons_in_words_and_goes_on_when_nothing_is_replied() {
    let world = World::blank();
    let mut chat = world.spawn(&["chat"]);

    chat.type_in("menu\n👍\n👍\n1 bac xiu, pick up, 0901000003\nok\n");

    let printed = chat.finish().success();
    for expected in [
        "[picture: /pictures/menu]",
        "(no reply)",
        "[buttons: Đặt đơn | Không đặt]",
        "request confirmed: order SB1001-",
    ] {
        assert_has(&printed, expected);
    }
}

#[test]
fn with_no_shop_file_or_key_chat_says_what_it_uses() {
    let output = World::blank().cli(&["chat", "hello"]);

    assert_has(&output.stderr, "the sample shop");
    assert_has(&output.stderr, "scripted");
}

#[test]
fn the_scripted_model_answers_from_the_owners_shop_file() {
    let shop = r#"name = "Lá"
info = "Open 9:00 to 17:00 on weekdays. There is free parking behind the shop."
[menu]
"oolong tea" = 41000
"#;
    let world = World::blank().file("shop.toml", shop);
    let mut chat = world.spawn(&["chat"]);

    chat.type_in(
        "When do you open?\n\nhow much is oolong tea\nIs there parking?\nDo you deliver?\n",
    );

    let printed = chat.finish().success();
    for expected in
        ["Open 9:00 to 17:00", "oolong tea: 41.000đ", "free parking", "tool: call_staff"]
    {
        assert_has(&printed, expected);
    }
    assert_lacks(&printed, "Mộc");
    assert_lacks(&printed, "5 km");
}

#[test]
fn a_shop_file_that_is_named_and_missing_is_an_error() {
    let world = World::blank().env("SHOP_FILE", "tea.toml");

    assert_has(&world.cli(&["chat", "hello"]).failure(), "tea.toml: no such file");
}

#[test]
fn chat_uses_claude_with_a_key_and_keeps_its_text_from_the_terminal() {
    let world = World::new();
    world.model.queue([Reply::text("plain \u{1b}[2J text")]);

    let printed = world.cli(&["chat", "hello"]).success();

    assert_has(&printed, "plain ");
    assert_lacks(&printed, "\u{1b}");
    assert!(world.platforms.delivered().is_empty());
    assert!(world.audit(&[]).is_empty());
}

#[test]
fn a_spent_budget_ends_the_chat_instead_of_leaving_it_unanswered() {
    let world = World::blank().env("DAILY_BUDGET_USD", "0");
    let mut chat = world.spawn(&["chat"]);

    chat.type_in("hello\nanyone there?\n");

    let output = chat.finish();
    assert_has(&output.stdout, "flagged for staff: budget");
    assert_has(&output.failure(), "DAILY_BUDGET_USD");
}

#[test]
fn a_message_that_messenger_would_not_take_is_refused() {
    let world = World::blank();
    assert_has(&world.cli(&["chat", " "]).failure(), "1 to 2000 characters");

    let mut chat = world.spawn(&["chat"]);
    chat.type_in(&format!("{}\nWhat time do you open?\n", "a".repeat(2001)));

    let output = chat.finish();
    assert_has(&output.stderr, "1 to 2000 characters");
    assert_has(&output.success(), "6:30");
}

#[test]
fn ctrl_c_ends_a_chat_that_waits_for_input() {
    let world = World::blank();
    let mut chat = world.spawn(&["chat"]);
    chat.type_in("hello\n");
    until("the answer", || chat.stdout().contains("bot> "));

    chat.signal(Signal::SIGINT);

    until("the chat to end", || !chat.is_running());
    chat.finish().success();
}
