//! The audit log and the overview in the console, and the names that they show.

use serde_json::json;

use crate::support::{
    Browser, Mishap, World, assert_has, assert_lacks, between, platforms::messenger, shop, until,
};

const EXPORT: &str = "/console/audit/export";

/// The text of each row.
fn rows(browser: &Browser, query: &str) -> Vec<String> {
    let page = browser.page(&format!("/console/audit?{query}"));
    let rows = page.split(r#"<li class="event">"#).skip(1);
    rows.map(|row| row.split("</li>").next().unwrap().to_owned()).collect()
}

fn settled(world: &World) {
    until("every reply to be recorded", || world.is_idle());
}

#[test]
fn the_log_is_filtered_by_event_tool_error_and_time() {
    let world = World::running();
    world.messenger("7001").ask("order 1041, phone 0901000001 <script>");
    world.messenger("7002").ask("order 9999");
    settled(&world);
    world.platforms.queue([Mishap::Rejected(messenger::error(400, 551, 1_545_041))]);
    world.messenger("7004").say("hello");
    world.messenger("7004").flagged("undelivered");
    let staff = world.staff();

    let messages = rows(&staff, "event=message_in&tool=&from=&to=");
    assert_eq!(messages.len(), 3);
    let link = between(&messages[2], r#"href=""#, "\"");
    assert!(link.starts_with("/console/conversations/1?") && link.ends_with("#e0"), "{link}");
    assert_lacks(&messages[2], "<script>");
    assert_eq!(rows(&staff, "tool=get_order").len(), 2);
    let errors = rows(&staff, "errors=true");
    assert_eq!(errors.len(), 2);
    assert_has(&errors[0], "Not delivered");
    assert_has(&errors[1], "9999");
    assert_has(&rows(&staff, "event=handover")[0], "A reply was not delivered");
    assert_has(&rows(&staff, "event=staff_action")[0], "Minh signed in");

    let [earlier, now] = [5, 0].map(|ago| shop::minutes_ago(ago).replace(' ', "T"));
    assert_eq!(rows(&staff, &format!("event=message_in&from={earlier}&to={now}")).len(), 3);
    assert_eq!(rows(&staff, &format!("to={earlier}")).len(), 0);
    staff.get("/console/language?to=vi");
    assert_has(&rows(&staff, "event=staff_action")[0], "Minh đã đăng nhập");
}

#[test]
fn a_filter_that_makes_no_sense_is_refused() {
    let world = World::running();
    let staff = world.staff();

    for query in ["from=soon", "to=9999-12-31T23:59", "event=nothing", "after=0-0", "after=x"] {
        assert_eq!(staff.get(&format!("/console/audit?{query}")).status, 400, "{query}");
    }
}

#[test]
fn pages_and_the_export_hold_every_event_once() {
    let world = World::running();
    for id in 7100..7190 {
        world.messenger(&id.to_string()).say("hello");
    }
    settled(&world);
    let owner = world.owner();

    let (mut shown, mut page) = (0, owner.page("/console/audit?event=reply"));
    loop {
        shown += page.matches(r#"<li class="event">"#).count();
        let Some((_, older)) = page.split_once(r#"rel="next""#) else { break };
        page = owner.page(&between(older, "href=\"", "\"").replace("&#38;", "&"));
    }
    assert_eq!(shown, 90);

    let exported = owner.post(EXPORT, &[]).body;
    assert_eq!(exported, world.cli(&["audit", "--format", "csv"]).success());
}

#[test]
fn long_messages_shorten_a_read_of_the_log_and_none_is_lost() {
    let world = World::running();
    for id in 7100..7130 {
        world.messenger(&id.to_string()).send(&"dài ".repeat(3000));
    }
    settled(&world);

    let exported = world.owner().post(EXPORT, &[("event", "message_in")]).body;

    assert_eq!(exported.lines().count(), 1 + 30);
}

#[test]
fn the_owner_alone_exports_the_filter_as_csv_and_that_is_logged() {
    let world = World::running();
    world.messenger("7001").ask("=SUM(A1), cà phê");
    assert_eq!(world.staff().post(EXPORT, &[]).status, 403);

    let export = world.owner().post(EXPORT, &[("event", "message_in"), ("errors", "false")]);

    assert_has(export.header("content-disposition").unwrap(), "attachment; filename=\"audit-");
    assert_eq!(export.header("transfer-encoding"), Some("chunked"));
    assert!(export.body.starts_with("\u{feff}time,customer,"));
    assert_eq!(export.body.lines().count(), 2);
    assert_has(&export.body, "\"'=SUM(A1), cà phê");
    let logged = world.audit(&[]).into_iter().filter(|line| line["action"] == "export");
    let logged: Vec<_> = logged.map(|line| json!([line["staff"], line["detail"]])).collect();
    assert_eq!(logged, [json!(["Lan", "event=message_in"])]);
}

#[test]
fn names_are_fetched_in_the_background_and_a_hanging_profile_call_delays_no_reply() {
    let world = World::running();
    world.platforms.name("7001", "Hoa Trần");
    world.platforms.name("7002", "Lê Văn Nam");
    let gate = world.platforms.hold_profiles();
    let staff = world.staff();

    world.messenger("7001").ask("hello");
    gate.wait_for(1);
    world.zalo_oa("7002").ask("hello");
    world.zalo_bot("7003").ask("hello");
    assert_eq!(gate.arrived(), 1, "the first call is still hanging");
    assert_has(&rows(&staff, "event=reply")[2], ">Customer ");
    gate.open();

    until("the names to be shown", || {
        let page = staff.page("/console/audit");
        ["Hoa Trần", "Lê Văn Nam", ">Khách<"].iter().all(|name| page.contains(name))
    });
}

#[test]
fn the_overview_counts_todays_conversations_and_those_that_needed_no_staff() {
    let world = World::new().env("DAILY_BUDGET_USD", "3").start();
    for id in ["7001", "7001", "7002", "7003"] {
        world.messenger(id).ask("hello");
    }
    let photo =
        messenger::attachment("7004", "image", json!({"url": "https://cdn.example.com/a.jpg"}));
    world.messenger("7004").post(&messenger::batch([photo]));
    world.messenger("7004").reply(0);
    settled(&world);
    let cost: f64 = world.audit(&[]).iter().filter_map(|line| line["cost_usd"].as_f64()).sum();

    let page = world.staff().page("/console/overview?days=7");

    let cells = |day: &str| -> Vec<_> {
        let row = between(page.rsplit("<table").next().unwrap(), &format!("{day}</th>"), "</tr>");
        row.split("<td>").skip(1).map(|cell| cell.trim_end_matches("</td>")).collect()
    };
    let today = cells("Today");
    assert_eq!([today[0], today[1]], ["4", "75%"]);
    assert!(today[2].ends_with('s'), "{today:?}");
    assert!((today[3][1..].parse::<f64>().unwrap() - cost).abs() < 0.0001, "{today:?}");
    assert_eq!(cells("Yesterday"), ["0", "–", "–", "$0.00"]);
    assert_eq!(page.matches("<rect").count(), 7 * 7);
    assert_has(&page, "Budget $3.00");
}
