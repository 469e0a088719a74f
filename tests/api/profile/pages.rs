use serde_json::json;

use super::{OpenForm, assert_prompt, edits, save, undo, undoable};
use crate::{
    catalogue::TEA_SHOP,
    ordering::offered,
    support::{PASSWORD, World, assert_has, assert_lacks, bank, until},
};

const FORMS: [&str; 7] =
    ["information", "hours", "fees", "promotions", "payment", "after-24-hours", "budget"];

#[test]
fn only_an_owner_opens_the_pages_and_a_form_saved_untouched_changes_nothing() {
    let world = World::new()
        .file("shop.toml", TEA_SHOP)
        .shop_setting("opening_hours = '6:30 - 22:00'\nclosed_on = [2027-02-06]")
        .start();
    let (owner, staff) = (world.owner(), world.staff());

    for name in FORMS {
        save(&owner, name, &[("password", PASSWORD)]);
        let path = format!("/console/shop/{name}");
        assert_eq!([staff.get(&path).status, staff.post(&path, &[]).status], [403; 2]);
    }

    assert_has(&owner.page("/console/shop/history"), "No changes yet");
    assert_eq!(staff.get("/console/shop/history").status, 403);
    assert_eq!(staff.post("/console/shop/history/undo", &[("id", "1")]).status, 403);
    assert_lacks(&staff.page("/console/more"), "/console/shop");
}

#[test]
fn a_save_is_audited_and_in_force_from_the_next_message_and_page_on_every_process() {
    let world = World::running().start();
    let owner = world.owner();

    save(&owner, "information", &[("name", "Mộc Mới"), ("tone", "Call them dear.")]);
    let owner = owner.moved_to(&world.bots[0].url);
    assert_has(&owner.page("/console/shop"), "Mộc Mới");
    let hours = [("open", "weekly"), ("mon", "6h30-11h, 14-22"), ("closed_from", "2099-02-06")];
    save(&owner, "hours", &[&hours[..], &[("closed_to", "2099-02-07")]].concat());

    let told = ["Call them dear.", "mon: 06:30-11:00, 14:00-22:00", "tue: closed", "2099-02-07"];
    // Webhooks go to the processes in turn.
    (0..2).for_each(|_| assert_prompt(&world, &told, &[]));
    let first = &edits(&world)[0];
    assert_eq!(first["by"], "Lan");
    assert_eq!(
        first["changes"][0],
        json!({"path": ["name"], "before": "\"Mộc\"", "after": "\"Mộc Mới\""})
    );
}

#[test]
fn an_order_is_charged_the_zones_and_promotions_that_the_owner_typed() {
    let world = World::new().shop_setting("delivery_fee = 15000").start();
    let owner = world.owner();

    save(&owner, "fees", &[("charge", "zones"), ("zone.0", "Quận 1"), ("fee.0", "12k")]);
    save(&owner, "promotions", &[("code.0", "TET"), ("off.0", "10 %")]);

    let order = json!({
        "items": [{"name": "black coffee", "quantity": 2}], "phone": "0901000009",
        "address": "1 Lê Lợi", "zone": "Quận 1", "promotion": "TET",
    });
    let summary = offered(&world, &world.messenger("7001"), "hello", "request_order", order);
    assert_has(&summary, "57.000đ");
}

#[test]
fn a_mistake_is_explained_beside_what_was_typed() {
    let world = World::new().file("shop.toml", TEA_SHOP).start();
    let owner = world.owner();

    for (page, typed, words) in [
        ("information", [("name", " "), ("info", "Kept text")], "Fill this in"),
        ("information", [("name", "Trà"), ("time_zone", "Saturn")], "Write a time zone"),
        ("hours", [("open", "daily"), ("daily", "7-25")], "Write it as 06:30"),
        ("hours", [("closed_from", "2099-02-06"), ("closed_to", "2099-02-01")], "must follow"),
        ("fees", [("zone.2", "xa"), ("fee.2", "thirty")], "Write an amount"),
        ("fees", [("zone.2", "xa"), ("fee.2", "35")], "Does 35 mean 35.000đ?"),
        ("fees", [("zone.2", "xa"), ("fee.2", "35.000k")], "is 35.000.000đ"),
        ("promotions", [("off.3", "5%"), ("code.3", "may20")], "already listed"),
        ("promotions", [("code.3", "NEW"), ("off.3", "120%")], "1% to 100%"),
        ("promotions", [("code.3", "NEW"), ("off.3", "20.000k")], "is 20.000.000đ"),
        ("payment", [("bank", "ACB"), ("account", "12/3")], "4 to 19 digits"),
        ("budget", [("other", ""), ("daily_budget_usd", "50.000")], "number of dollars"),
    ] {
        let refused = OpenForm::at(&owner, page).send(&typed);
        assert_eq!(refused.status, 400, "{typed:?}");
        assert_has(&refused.body, words);
        assert_has(&refused.body, typed[1].1);
    }

    owner.get("/console/language?to=vi");
    assert_has(&OpenForm::at(&owner, "information").send(&[("name", "")]).body, "Hãy điền ô này");
    assert!(edits(&world).is_empty());
}

#[test]
fn edits_of_different_values_both_stand_and_of_the_same_the_second_is_shown_both() {
    let world = World::running();
    let owner = world.owner();
    let stale = OpenForm::at(&owner, "information");
    save(&owner, "information", &[("info", "First words")]);

    (0..2).for_each(|_| stale.save(&[("tone", "Brief")]));
    assert_prompt(&world, &["First words", "Brief"], &[]);
    let refused = stale.send(&[("info", "Second words")]);

    assert_eq!(refused.status, 409);
    assert_has(&refused.body, "First words</blockquote>");
    assert_has(&refused.body, "Second words</textarea>");
    OpenForm::on(&owner, "information", &refused.body).save(&[]);
    assert_prompt(&world, &["Second words", "Brief"], &["First words"]);
    assert_eq!(edits(&world).len(), 3);
}

#[test]
fn an_undo_is_done_once_and_not_over_a_later_change() {
    let world = World::running();
    let owner = world.owner();
    save(&owner, "information", &[("info", "First words")]);
    save(&owner, "information", &[("info", "Second words")]);
    let [second, first] = &undoable(&owner)[..] else { panic!("two revisions") };

    assert_has(&undo(&owner, first, ""), "a later change to: About the shop");
    (0..2).for_each(|_| assert_has(&undo(&owner, second, ""), "Undone."));
    undo(&owner, first, "");

    assert_prompt(&world, &["We deliver within 5 km"], &["First words", "Second words"]);
    assert_eq!(edits(&world).len(), 4);
}

#[test]
fn changing_the_bank_account_or_undoing_that_needs_the_password_and_is_reported() {
    let world = World::new().shop_setting(bank::SETTING).start();
    let owner = world.owner();
    let reports =
        || world.audit(&[]).iter().filter(|line| line["event"] == "bank_account_changed").count();
    let form = OpenForm::at(&owner, "payment");

    let refused = form.send(&[("account", "9988776655"), ("password", "a wrong guess")]);
    assert_has(&refused.body, "Wrong password");
    assert_lacks(&refused.body, "a wrong guess");
    form.save(&[("account", "9988776655"), ("password", PASSWORD)]);
    until("the report", || reports() == 1);

    let id = &undoable(&owner)[0];
    assert_has(&undo(&owner, id, ""), "Wrong password");
    undo(&owner, id, PASSWORD);
    until("the second report", || reports() == 2);
    assert_has(&owner.page("/console/shop/payment"), bank::ACCOUNT);
}

#[test]
fn the_budget_stops_the_model_unless_the_environment_sets_another() {
    let mut world = World::running();
    let owner = world.owner();

    save(&owner, "budget", &[("daily_budget_usd", "0")]);
    let customer = world.messenger("7001");
    customer.send("hello");
    customer.reply(0);
    assert_eq!(world.model.calls(), 0);

    world.set_env("DAILY_BUDGET_USD", "3");
    world.start_bot();
    let page = owner.moved_to(&world.url("")).page("/console/shop/budget");
    assert_has(&page, "$3.00");
    assert_has(&page, "DAILY_BUDGET_USD is set on the server");
}

#[test]
fn a_text_of_several_lines_can_be_edited_again() {
    let world = World::running();
    let owner = world.owner();

    OpenForm::at(&owner, "information").save(&[("info", "Free wifi.\nNo parking.")]);
    OpenForm::at(&owner, "information").save(&[("info", "Free wifi.\nFree parking.")]);

    super::assert_prompt(&world, &["Free parking."], &["No parking."]);
}

#[test]
fn an_amount_in_the_shops_information_points_to_the_page_that_sets_it() {
    let world = World::running();
    let owner = world.owner();
    let points_to_fees = |info| {
        OpenForm::at(&owner, "information").save(&[("info", info)]);
        owner.page("/console/shop/information").contains("Set delivery fees")
    };

    assert_eq!(["Ship 10k.", "Free wifi."].map(points_to_fees), [true, false]);
}

#[test]
fn a_week_a_promotion_and_the_closed_dates_keep_what_another_owner_changed_in_them() {
    let promotion = "promotions.TET = { amount = '20k', from_total = '100k' }";
    let world = World::new().shop_setting(promotion).start();
    let owner = world.owner();
    save(&owner, "hours", &[("open", "weekly"), ("mon", "7-20"), ("tue", "7-20")]);
    let [hours, promotions] = ["hours", "promotions"].map(|name| OpenForm::at(&owner, name));
    save(&owner, "hours", &[("mon", "8-21"), ("closed_from", "2099-02-06")]);
    save(&owner, "promotions", &[("off.0", "10%"), ("from_total.0", "150k")]);

    hours.save(&[("tue", "9-22"), ("closed_from", "2099-03-08")]);
    let refused = promotions.send(&[("off.0", "25k")]);
    assert_eq!(refused.status, 409);
    assert_lacks(&refused.body, "150.000đ");
    OpenForm::on(&owner, "promotions", &refused.body).save(&[]);

    let told = ["mon: 08:00-21:00", "tue: 09:00-22:00", "2099-02-06", "2099-03-08"];
    assert_prompt(&world, &told, &[]);
    let page = owner.page("/console/shop/promotions");
    ["25.000đ", "150.000đ"].iter().for_each(|amount| assert_has(&page, amount));
}
