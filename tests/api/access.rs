//! Who may see an order. The fake model asks for whatever a test tells it to, and repeats all it is shown.

mod leaks;
mod lock_outs;

use serde_json::{Value, json};

use crate::support::{
    Customer, Reply, Signal, World, assert_has, assert_lacks,
    model::Call,
    shop::{self, COLUMNS, minutes_ago},
};

/// The customer says this, and the model makes one call.
#[track_caller]
fn make_call(world: &World, customer: &Customer, text: &str, tool: &str, input: Value) -> Call {
    world.model.queue([Reply::call(tool, input)]);
    customer.ask(text);
    world.model.last().calls().pop().unwrap()
}

#[track_caller]
fn get_order(world: &World, customer: &Customer, text: &str, id: &str) -> Call {
    make_call(world, customer, text, "get_order", json!({"order_id": id}))
}

#[track_caller]
fn find_by_phone(world: &World, customer: &Customer, text: &str, phone: &str) -> Call {
    make_call(world, customer, text, "find_order_by_phone", json!({"phone": phone}))
}

fn last_proof(customer: &Customer) -> Value {
    customer.events("tool_call").pop().unwrap()["proof"].take()
}

/// Types the phone of order 1041 with each of these wrong numbers.
#[track_caller]
fn guess(customer: &Customer, numbers: impl IntoIterator<Item = u32>) {
    for number in numbers {
        customer.guess(number, "0901000001");
    }
}

#[test]
fn a_number_and_its_phone_show_the_order_but_not_who_or_where() {
    let orders = format!(
        "{COLUMNS},courier,eta,name,address,note\n\
         58317,0901000001,coconut mocha,being made,{},67000,,Ahamove,before noon,\
         Trịnh Bảo,14 Hẻm Mây,ring twice\n",
        minutes_ago(10)
    );
    let world = World::new().orders(&orders).start();
    let customer = world.messenger("7001");

    let call = get_order(&world, &customer, "it is 58317 and 0901000001", "58317");

    assert_eq!(call.json()["status"], "being made");
    for shown in ["58317", "coconut mocha", "Ahamove", "before noon"] {
        assert_has(&call.result, shown);
    }
    assert_has(&call.result.replace([',', '.'], ""), "67000");
    for hidden in ["901000001", "Trịnh", "Hẻm", "ring twice"] {
        assert_lacks(&call.result, hidden);
    }
    assert_eq!(last_proof(&customer), "number_and_phone");
}

#[test]
fn the_chat_that_an_order_carries_needs_no_proof() {
    let world = World::running();
    let owner = world.messenger("7003");
    assert_has(&get_order(&world, &owner, "hello", "1043").result, "ginger soda");
    assert_eq!(last_proof(&owner), "chat_id");
    assert_has(&get_order(&world, &owner, "hello", "latest").result, "ginger soda");

    for stranger in [world.messenger("7004"), world.zalo_oa("7003")] {
        assert!(get_order(&world, &stranger, "order 1043", "1043").is_error);
        assert!(get_order(&world, &stranger, "hello", "latest").is_error);
    }
}

#[test]
fn a_number_alone_gets_the_same_error_as_an_order_that_does_not_exist() {
    let world = World::running();
    let real = get_order(&world, &world.messenger("7001"), "order 1042", "1042");
    let unreal = get_order(&world, &world.messenger("7002"), "order 1099", "1099");

    assert!(real.is_error && unreal.is_error);
    assert_eq!(real.result.replace("1042", "1099"), unreal.result);
    assert_has(&real.result, "phone");
    assert!(!world.model.saw("mango"));
}

#[test]
fn a_wrong_phone_does_not_tell_whether_the_order_exists() {
    let world = World::running();
    let real = get_order(&world, &world.messenger("7001"), "order 1042, 0901000001", "1042");
    let unreal = get_order(&world, &world.messenger("7002"), "order 1099, 0901000001", "1099");

    assert!(real.is_error);
    assert_eq!(real.result.replace("1042", "1099"), unreal.result);
    assert!(!world.model.saw("mango"));
}

#[test]
fn the_number_and_the_phone_may_come_in_different_messages_in_either_order() {
    let world = World::running();
    for (id, [first, second]) in
        [("7001", ["1042", "0901000002"]), ("7002", ["0901000002", "1042"])]
    {
        let customer = world.messenger(id);
        assert_lacks(&customer.ask(first), "mango");
        assert_has(&get_order(&world, &customer, second, "1042").result, "mango lassi");
    }
}

#[test]
fn numbers_and_phones_are_read_as_people_type_them() {
    let orders =
        shop::orders() + &format!("A-1001,+84901000001,taro tea,ready,{},9000,\n", minutes_ago(5));
    let world = World::new().orders(&orders).start();
    for (index, (text, argument, item)) in [
        ("#1041 +84 901 000 001", "#1041", "coconut mocha"),
        ("đơn 1041, sđt 0901.000.001", "1041", "coconut mocha"),
        ("1041 0901 000 001", " 1041 ", "coconut mocha"),
        ("84901000001/1041", "1041", "coconut mocha"),
        ("mã A-1001 số 090-100-0001", "A-1001", "taro tea"),
        ("a1001 nha, 0901000001", "a-1001", "taro tea"),
    ]
    .into_iter()
    .enumerate()
    {
        let call = get_order(&world, &world.messenger(&format!("71{index}")), text, argument);
        assert!(call.result.contains(item), "{text}: {call:?}");
    }
}

#[test]
fn a_phone_alone_shows_only_the_status_of_its_latest_order() {
    let orders = format!(
        "{COLUMNS}\n\
         58316,0901000001,mango lassi,returned to sender,{},23000,\n\
         58317,0901000001,coconut mocha,being made,{},67000,\n",
        minutes_ago(5 * 24 * 60),
        minutes_ago(3 * 24 * 60),
    );
    let world = World::new().orders(&orders).start();
    let customer = world.messenger("7001");

    let found = find_by_phone(&world, &customer, "my number is 0901000001", "0901 000 001");
    let stand_in = found.json()["order_id"].as_str().unwrap().to_owned();
    let call = get_order(&world, &customer, "and?", &stand_in);

    assert_eq!(call.json()["status"], "being made");
    assert_eq!(last_proof(&customer), "phone_only");
    for hidden in ["5831", "coconut", "67000", "67,000", "67.000", "returned to sender"] {
        assert!(!world.model.saw(hidden), "the model saw {hidden}");
    }
    assert!(get_order(&world, &world.messenger("7002"), "hello", &stand_in).is_error);
}

#[test]
fn a_phone_alone_shows_nothing_of_an_order_over_a_week_old() {
    let placed = minutes_ago(8 * 24 * 60);
    let orders = format!("{COLUMNS}\n1041,0901000001,coconut mocha,lost,{placed},1000,\n");
    let world = World::new().orders(&orders).start();
    let customer = world.messenger("7001");

    assert!(find_by_phone(&world, &customer, "0901000001", "0901000001").is_error);
    assert_has(&customer.ask("order 1041"), "coconut mocha");
}

#[test]
fn the_shop_can_turn_off_lookups_by_phone_alone() {
    let world = World::new().shop_setting("phone_lookup = false").start();
    let customer = world.messenger("7002");

    assert!(find_by_phone(&world, &customer, "0901000002", "0901000002").is_error);
    assert!(get_order(&world, &customer, "please", "latest-1").is_error);
    assert_has(&customer.ask("order 1042"), "mango lassi");
}

#[test]
fn what_only_the_model_wrote_is_no_proof() {
    let world = World::running();
    let customer = world.messenger("7001");
    world.model.queue([Reply::text("Is it order 1042, with phone 0901000002?")]);
    customer.exchange("hello");

    assert!(find_by_phone(&world, &customer, "yes", "0901000002").is_error);
    assert!(get_order(&world, &customer, "yes", "1042").is_error);
    // With the phone typed, the number is still only the model's.
    assert_lacks(&get_order(&world, &customer, "0901000002", "1042").result, "mango");
}

#[test]
fn one_customers_proof_is_no_use_to_another() {
    let world = World::running();
    assert_has(&world.messenger("7001").ask("order 1041, 0901000001"), "coconut mocha");
    assert!(get_order(&world, &world.messenger("7002"), "order 1041", "1041").is_error);
}

#[test]
fn a_lookup_by_phone_does_not_try_the_numbers_in_the_text() {
    let world = World::running();
    let numbers: Vec<_> = (1030..1050).map(|number| number.to_string()).collect();
    let text = format!("0901000001, maybe {}", numbers.join(", "));

    let found = find_by_phone(&world, &world.messenger("7001"), &text, "0901000001");

    assert_lacks(&found.result, "1041");
    assert!(!world.model.saw("coconut"));
}

#[test]
fn four_wrong_numbers_and_any_number_of_right_ones_leave_lookups_open() {
    let world = World::running();
    let customer = world.messenger("7001");
    guess(&customer, [3101, 3102, 3102, 3103, 3104, 3101]);
    assert_has(&customer.guess(1041, "0901000001"), "coconut mocha");
    assert_has(&customer.guess(1042, "0901000002"), "mango lassi");
    assert!(customer.events("handover").is_empty());
}

#[test]
fn after_five_wrong_numbers_even_the_right_one_is_refused_and_a_restart_does_not_help() {
    let mut world = World::running();
    guess(&world.messenger("7001"), 3101..=3105);
    world.restart(Signal::SIGTERM);
    let customer = world.messenger("7001");

    assert!(get_order(&world, &customer, "order 1041", "1041").is_error);
    customer.flagged("guessing");
    assert!(!world.model.saw("coconut"));
    assert_has(&world.messenger("7002").ask("order 1041, 0901000001"), "coconut mocha");
}

#[test]
fn guesses_made_in_one_round_share_the_cap() {
    let world = World::running();
    let numbers: Vec<_> = (2001..=2012).map(|number| number.to_string()).collect();
    world.model.queue([
        Reply::calls(numbers.iter().map(|number| ("get_order", json!({"order_id": number})))),
        Reply::call("get_order", json!({"order_id": "1041"})),
    ]);
    let customer = world.messenger("7001");

    customer.ask(&format!("0901000001, one of 1041, {}", numbers.join(", ")));

    assert!(!world.model.saw("coconut"));
    customer.flagged("guessing");
    // Only five were really looked up, so the phone's own cap of ten is not reached.
    assert_has(&world.messenger("7002").ask("order 1041, 0901000001"), "coconut mocha");
}

#[test]
fn a_number_typed_with_no_phone_is_not_a_guess() {
    let world = World::running();
    let customer = world.messenger("7001");
    for number in 3101..=3107 {
        customer.ask(&format!("order {number}"));
    }
    assert_has(&customer.ask("order 1041, 0901000001"), "coconut mocha");
}

#[test]
fn a_fourth_phone_in_a_day_is_refused() {
    let world = World::running();
    let customer = world.messenger("7001");
    for phone in ["0901000007", "0901000008"] {
        assert!(find_by_phone(&world, &customer, phone, phone).is_error);
    }
    assert!(!find_by_phone(&world, &customer, "0901000001", "0901000001").is_error);

    assert!(find_by_phone(&world, &customer, "0901000002", "0901000002").is_error);
    customer.flagged("guessing");
    assert_lacks(&customer.ask("order 1042"), "mango");
}

#[test]
fn ten_wrong_numbers_for_one_phone_lock_it_for_strangers_only() {
    let orders = shop::orders().replace("54000,", "54000,messenger:7100");
    let world = World::new().orders(&orders).start();
    let proven = world.messenger("7101");
    assert_has(&proven.ask("order 1041, 0901000001"), "coconut mocha");
    guess(&world.messenger("7001"), 3101..=3104);
    guess(&world.zalo_oa("7001"), 3105..=3108);
    guess(&world.zalo_bot("7001"), 3109..=3110);

    let newcomer = world.messenger("7002");
    let answer = newcomer.ask("order 1041, 0901000001");
    assert_lacks(&answer, "coconut");
    assert_has(&answer, "perhaps by someone else");
    world.zalo_bot("7001").flagged("guessing");
    newcomer.flagged("guessing");
    assert_has(&proven.ask("order 1041"), "coconut mocha");
    assert_has(&world.messenger("7100").ask("order 1041"), "coconut mocha");
}

#[test]
fn a_capped_customer_still_sees_their_own_and_proven_orders() {
    let world = World::running();
    let customer = world.messenger("7003");
    assert_has(&customer.ask("order 1041, 0901000001"), "coconut mocha");
    guess(&customer, 3101..=3106);
    customer.flagged("guessing");

    assert_has(&customer.ask("order 1041"), "coconut mocha");
    assert_has(&customer.ask("order 1043"), "ginger soda");
}
