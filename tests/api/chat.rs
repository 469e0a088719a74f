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

/// The scripted model's reply to each line of one chat.
fn replies_to(world: &World, lines: &[&str]) -> Vec<String> {
    let mut chat = world.spawn(&["chat"]);
    chat.type_in(&(lines.join("\n") + "\n"));
    let replies = read_answer(&chat.finish().success()).replies;
    let without_calls = |reply: &String| reply.split("tool: ").next().unwrap().to_owned();
    replies.iter().map(without_calls).collect()
}

#[test]
fn the_scripted_model_reads_a_menu_line_with_all_its_parts() {
    let shop = r#"name = "Lá"
[menu.oolong]
variants = { small = 30000, "extra large" = { price = 41000, stock = 0 } }
code = "OL"
also = ["wulong"]
options = ["milk"]
picture = "https://shop.example/oolong.png"
[options.milk]
choices = { oat = 6000, fresh = 0 }
"#;
    let world = World::blank().file("shop.toml", shop);

    let replies = replies_to(
        &world,
        &["How much is wulong?", "I want 1 OL small with oat, pick up, 0901000003"],
    );

    assert_has(&replies[0], "• oolong: small 30.000đ; extra large 41.000đ (sold out)\n");
    assert_has(&replies[0], "Options: oat +6.000đ; fresh\n");
    assert_has(&replies[1], "1 × oolong small + oat: 36.000đ");
}

#[test]
fn the_scripted_model_reads_out_what_a_search_found() {
    let shop = "name = 'Lá'\ndocuments = ['returns.md']\n[products]\nfile = 'products.csv'";
    // Too many for the prompt to list.
    let others: String = (0..600).map(|n| format!("cotton socks {n},S{n},20000,5\n")).collect();
    let products = "name,sku,price,stock\nlinen shirt,V105,250000,3\nstraw hat,V106,90000,0\n";
    let world = World::blank()
        .file("shop.toml", shop)
        .file("products.csv", format!("{products}{others}"))
        .file("returns.md", "# Returns\nReturns are taken within 7 days.");

    #[rustfmt::skip]
    let (questions, answers): (Vec<_>, Vec<_>) = [
        ("Are returns taken?", "Returns are taken within 7 days."),
        ("How much is the linen shirt?", "• linen shirt: 250.000đ\n"),
        ("Is it in stock?", "• linen shirt: 250.000đ\n"),
        ("V106 còn không", "• straw hat: 90.000đ (đã hết)"),
        ("Is there parking for a car?", "passed this on"),
    ].into_iter().unzip();
    let replies = replies_to(&world, &questions);

    for (turn, expected) in answers.into_iter().enumerate() {
        assert_has(&replies[turn], expected);
    }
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
