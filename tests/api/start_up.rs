//! Wrong settings and shop files stop `serve` with one message that says what to mend.

use std::{
    fs::{self, Permissions},
    net::TcpListener,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use crate::support::{Process, SECRET, Signal, World, assert_has, assert_lacks, shop, until};

#[track_caller]
fn complaint(world: &World) -> String {
    let message = world.cli(&["serve"]).failure();
    assert_eq!(message.lines().count(), 1, "{message}");
    assert_lacks(&message, SECRET);
    message
}

#[test]
fn a_wrong_setting_is_named_and_its_value_is_not_repeated() {
    for (name, value) in [
        ("BIND", "8080"),
        ("MAX_TURNS", "0"),
        ("MAX_TURNS", "five"),
        ("MAX_CONCURRENT_ANSWERS", "-1"),
        ("DAILY_BUDGET_USD", "$5"),
        ("DAILY_BUDGET_USD", "NaN"),
        ("RETENTION_DAYS", "0"),
        ("REDIS_URL", "http://:hushhush@127.0.0.1"),
        ("REDIS_PREFIX", "my {shop}"),
        ("ANTHROPIC_BASE_URL", "127.0.0.1"),
        ("ANTHROPIC_API_KEY", "Bearer hushhush"),
        ("MESSENGER_PAGE_ID", "my-page"),
        ("INSTAGRAM_ACCOUNT_ID", "@my.shop"),
        ("ZALO_OA_ID", "1.357e18"),
        ("ZALO_BOT_SECRET", "short"),
    ] {
        let message = complaint(&World::new().env(name, value));
        assert_has(&message, &format!("{name} must be"));
    }
}

#[test]
fn half_a_channel_names_the_missing_half() {
    for (present, missing) in [
        ("MESSENGER_APP_ID", &["MESSENGER_APP_SECRET", "MESSENGER_PAGE_TOKEN"][..]),
        ("ZALO_APP_ID", &["ZALO_OA_SECRET_KEY"]),
        ("ZALO_BOT_TOKEN", &["ZALO_BOT_SECRET"]),
    ] {
        let message =
            complaint(&missing.iter().fold(World::new(), |world, name| world.env(name, "")));
        missing.iter().for_each(|name| assert_has(&message, name));
        assert_lacks(&message, present);
    }
}

#[test]
fn a_port_in_use_is_blamed_on_bind() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let world = World::new().env("BIND", &taken.local_addr().unwrap().to_string());
    assert_has(&complaint(&world), "BIND");
}

#[test]
fn a_redis_that_is_not_there_is_blamed_on_redis_url() {
    let mut world = World::new();
    world.redis.kill();
    assert_has(&complaint(&world), "REDIS_URL");
}

#[test]
fn a_missing_shop_file_points_to_init() {
    let message = complaint(&World::new().env("SHOP_FILE", "elsewhere.toml"));
    assert_has(&message, "elsewhere.toml");
    assert_has(&message, "shopbot init");
}

#[test]
fn a_mistake_in_the_shop_file_is_named_with_its_line() {
    for (right, wrong, line) in [
        ("name = \"Mộc\"", "name = \"Mộc", 1),
        ("language = \"en\"", "language = \"fr\"", 2),
        ("language =", "langauge =", 2),
        ("Asia/Ho_Chi_Minh", "Saigon time", 3),
        ("\"black coffee\" = 25000", "\"black coffee\" = -1", 10),
    ] {
        let message = complaint(&World::new().file("shop.toml", shop::FILE.replace(right, wrong)));
        assert_has(&message, &format!("shop.toml, line {line}"));
    }
}

#[test]
fn a_broken_line_in_dot_env_is_named_but_not_quoted() {
    let message = complaint(&World::new().file(".env", "MAX_TURNS=3\nkey is hushhush\n"));
    assert_has(&message, ".env, line 2");
}

#[test]
fn files_saved_by_notepad_work_and_the_environment_beats_dot_env() {
    let notepad = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let world = World::new()
        .file("shop.toml", notepad(shop::FILE))
        .file(".env", notepad("MODEL=claude-haiku-5-5\nMAX_TURNS=\nBIND=nonsense\n"))
        .start();

    world.messenger("7001").ask("hello");

    let turn = world.model.last();
    assert_eq!(turn.request["model"], "claude-haiku-5-5");
    assert!(turn.shows("Mộc") && !turn.shows("\\r"));
}

#[test]
fn a_shop_without_orders_still_answers() {
    let shop = shop::FILE.split("[orders]").next().unwrap();
    let world = World::new().file("shop.toml", shop).start();
    assert_lacks(&world.messenger("7001").ask("order 1041, 0901000001"), "coconut");
}

#[test]
fn without_redis_url_the_bot_keeps_a_private_redis_that_audit_can_read() {
    let mut world = World::new().env("REDIS_URL", "").start();
    world.get("/healthz").assert_ok();
    world.messenger("7001").ask("remember the lychee");
    assert_eq!(world.messenger("7001").events("message_in").len(), 1);

    world.stop_bot(0, Signal::SIGTERM).success();
    assert_eq!(world.messenger("7001").events("message_in").len(), 1);

    world.start_bot();
    world.messenger("7001").ask("hello again");
    assert!(world.model.last().shows("lychee"));
}

#[test]
fn a_shop_file_broken_while_running_is_reported_and_a_mended_one_is_taken_up() {
    let world = World::running();

    world.write("shop.toml", "name = ");
    until("the fault", || world.log().contains("shop.toml, line 1"));
    world.messenger("7001").ask("hello");
    assert!(world.model.last().shows("6:30 to 22:00"));

    world.write("shop.toml", shop::FILE.replace("22:00", "23:00"));
    until("the recovery", || world.audit(&[]).iter().any(|line| line["event"] == "recovered"));
    world.messenger("7001").ask("hello");
    assert!(world.model.last().shows("6:30 to 23:00"));
}

#[test]
fn where_apt_has_only_redis_6_the_installer_says_how_to_get_a_newer_one() {
    let world = World::blank();
    // Ubuntu 22.04, as root. PATH holds nothing else, so no real package manager runs.
    for (name, script) in [
        ("id", "echo 0"),
        ("apt-get", r#"[ "$1" = update ]"#),
        ("apt-cache", r#"[ "$3" = redis-server ] && echo 'Version: 5:6.0.16-1ubuntu1'"#),
    ] {
        world.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(world.path(name), Permissions::from_mode(0o755)).unwrap();
    }
    symlink(which::which("sed").unwrap(), world.path("sed")).unwrap();
    let mut installer = Command::new("/bin/sh");
    installer.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/install-redis.sh"));

    let advice = Process::spawn(installer.env("PATH", world.folder())).finish().failure();

    assert_has(&advice, "Ubuntu 22.04");
    assert_has(&advice, "https://packages.redis.io/deb");
}

#[test]
fn redis_compiles_every_script() {
    let world = World::new();
    for (_, script) in shopbot::store::assembled_scripts() {
        assert_eq!(world.redis.query::<String>(&["SCRIPT", "LOAD", &script]).len(), 40);
    }
}
