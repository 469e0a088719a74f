//! Staff's own orders and edits, and the slip.

use serde_json::json;

use super::{ORDERS, accepted, book, card, change, exported, items, models_notes, placed};
use crate::{
    approvals::{HOME, add_banh_mi, approve, confirmed, page_of},
    ordering::{answer, cafe, order, tap},
    support::{
        Browser, Customer,
        alerts::{self, AlertUrl},
        assert_has, assert_lacks, between, wait_for,
    },
};

pub const NEW: &str = "/console/orders/new";
const TWO_BAC_XIU: [(&str, &str); 5] = [
    ("item", "bạc xỉu"),
    ("quantity", "2"),
    ("note", "it da"),
    ("phone", "0901000009"),
    ("address", "45 Le Loi"),
];

fn new_in_chat(staff: &Browser, customer: &Customer) -> String {
    between(
        &staff.page(&page_of(staff, customer)),
        "id=\"new-order\" class=\"button small\" href=\"",
        "\"",
    )
    .to_owned()
}

#[track_caller]
fn field(page: &str, name: &str) -> String {
    html_escape::decode_html_entities(between(page, &format!("name=\"{name}\" value=\""), "\""))
        .into_owned()
}

/// Taps Save on a form that was drawn earlier, and gives the page that follows.
#[track_caller]
pub fn save_from(staff: &Browser, page: &str, path: &str, fields: &[(&str, &str)]) -> String {
    let hidden =
        ["nonce", "version", "orders_seen", "opened_as"].map(|name| (name, field(page, name)));
    let hidden = hidden.each_ref().map(|(name, value)| (*name, value.as_str()));
    let response = staff.post(path, &[&hidden[..], fields, &[("do", "save")]].concat());
    response.header("location").map_or(response.body.clone(), |next| staff.page(next))
}

#[track_caller]
pub fn save(staff: &Browser, path: &str, fields: &[(&str, &str)]) -> String {
    save_from(staff, &staff.page(path), path, fields)
}

#[test]
fn staff_enter_an_order_without_a_chat_once_and_the_shops_url_hears_of_it() {
    let url = AlertUrl::start();
    let world = cafe().env("ALERT_URL", &url.url()).env("ALERT_SECRET", alerts::SECRET).start();
    let lan = world.owner();
    let page = lan.page(NEW);
    let fields = [
        ("item", "BAC XIU"),
        ("quantity", "2"),
        ("item", "Bánh <b>kem</b>"),
        ("price", "120k"),
        ("item", ""),
        ("quantity", ""),
        ("fee", "20.000"),
        ("discount", "4000"),
        ("name", "=Huy"),
        ("phone", "0901 000 009"),
        ("address", "45 Le Loi"),
        ("time", "2031-01-05T15:00"),
        ("tracking_code", "GHN123"),
        ("staff_note", "ring twice"),
    ];

    assert_has(&save_from(&lan, &page, NEW, &fields), "200.000đ in all");
    assert_has(&save_from(&lan, &page, NEW, &fields), "had already been saved");

    let [row] = &exported(&lan)[..] else { panic!("not one order") };
    let expected = json!({
        "order_id": row["order_id"], "placed_at": row["placed_at"], "status": "being made",
        "items": "2 × bạc xỉu; 1 × Bánh <b>kem</b>", "delivery_fee": "20000", "total": "200000", "phone": "0901 000 009",
        "address": "45 Le Loi", "wanted_at": "2031-01-05 15:00", "changes": "", "chat_id": "", "discount": "4000",
        "recipient": "'=Huy", "tracking_code": "GHN123", "staff_note": "ring twice", "sold_by": "staff",
        "pay_by": "", "paid": "0", "payment_status": "unpaid", "zone": "", "promotion": "", "promotion_given": "0",
    });
    assert_eq!(*row, expected);
    let number = row["order_id"].as_str().unwrap();
    let slip = lan.page(&format!("{ORDERS}/{number}/slip"));
    for part in [number, "200.000đ", "45 Le Loi", "15:00, Sunday 5 Jan 2031"] {
        assert_has(&slip, part);
    }
    for hidden in ["ring twice", "<b>kem"] {
        assert_lacks(&slip, hidden);
    }
    let event = wait_for("the event", || url.accepted().pop()).json();
    assert_eq!(
        [&event["event"], &event["order_id"], &event["order"]["total"]],
        [&json!("order_updated"), &json!(number), &json!(200000)]
    );
    assert_lacks(event["text"].as_str().unwrap(), "Le Loi");
}

#[test]
fn a_wrong_form_names_the_cause_keeps_what_was_typed_and_saves_nothing() {
    let world = cafe().start();
    let lan = world.owner();
    let coffee = ("item", "black coffee");
    let cases: [(&[(&str, &str)], &str); 9] = [
        (&[], "1 to 30 lines"),
        (&[("item", "pho")], "is not on the menu"),
        (&[("item", "tra dua")], "fits several items"),
        (&[coffee, ("quantity", "1.5")], "A quantity is"),
        (&[coffee, ("price", "25")], "is not clear"),
        (&[coffee, ("discount", "30k")], "more than the items cost"),
        (&[coffee, ("fee", "15k")], "no address"),
        (&[coffee, ("phone", "12")], "not a phone"),
        (&[coffee, ("item", ""), ("price", "5k")], "has no item"),
    ];
    for (fields, cause) in cases {
        let page = save(&lan, NEW, &[fields, &[("name", "Huy")]].concat());
        assert_has(&page, cause);
        assert_has(&page, "name=\"name\" value=\"Huy\"");
    }
    assert_has(&lan.post(NEW, &[coffee, ("do", "preview")]).body, "<b>25.000đ</b>");
    assert!(book(&lan).is_empty());
}

#[test]
fn an_order_from_a_chat_is_filled_from_its_draft_and_takes_its_place() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 2);
    let (confirm, path) = (tap(&world, 0), new_in_chat(&lan, &customer));
    for value in ["bạc xỉu", "it da", "0901000009", "45 Le Loi"] {
        assert_has(&lan.page(&path), &format!("value=\"{value}\""));
    }

    save(&lan, &path, &[&TWO_BAC_XIU[..], &[("discount", "9k"), ("staff_note", "paid")]].concat());

    let told = customer.reply(1);
    assert_has(&told, "Discount: 9.000đ\nDelivery: 15.000đ\nTotal: 70.000đ");
    assert_lacks(&told, "paid");
    assert_has(&answer(&customer, &confirm()), "this tap changed nothing");
    assert_eq!(book(&lan), ["being made 70000"]);
}

#[test]
fn a_form_whose_draft_the_customer_has_placed_meanwhile_does_not_double_it() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    order(&world, &customer, 2);
    let path = new_in_chat(&lan, &customer);
    let page = lan.page(&path);
    answer(&customer, &tap(&world, 0)());

    let version = between(&page, "name=\"version\" value=\"", "\"");
    let previewed = lan
        .post(&path, &[&TWO_BAC_XIU[..], &[("version", version), ("do", "preview")]].concat())
        .body;
    let refused = save_from(&lan, &previewed, &path, &TWO_BAC_XIU);

    assert_has(&refused, "Not saved");
    assert_has(&refused, "already has the open order");
    assert_eq!(book(&lan), ["placed 79000"]);
}

#[test]
fn an_edit_tells_the_customer_what_changed_and_outlasts_their_own_change() {
    let world = cafe().start();
    let (lan, customer) = (world.owner(), world.messenger("7001"));
    let number = accepted(&world, &lan, &customer);
    let path = format!("{ORDERS}/{number}/edit");
    let edit = |more: &[(&str, &str)]| save(&lan, &path, &[&TWO_BAC_XIU[..], more].concat());

    assert_lacks(&edit(&[("staff_note", "regular")]), "being told");
    edit(&[
        ("item", "egg banh mi"),
        ("price", "0"),
        ("fee", "30k"),
        ("discount", "10k"),
        ("tracking_code", "GHN123"),
        ("staff_note", "regular"),
    ]);

    let expected = format!(
        "Order {number} has been changed:\nAdded: 1 × egg banh mi: 0đ\nDiscount: 10.000đ\nDelivery: 30.000đ\nTracking code: GHN123\nTotal: 84.000đ"
    );
    assert_eq!(customer.reply(3), expected);
    assert_has(&card(&lan, &number), "regular");
    assert_lacks(&models_notes(&world, &customer), "regular");
    let summary =
        change(&world, &customer, json!({"items": items(&[("bac xiu", 5), ("egg banh mi", 2)])}));
    assert_has(
        &summary,
        "• 1 × egg banh mi: 0đ\n• 1 × egg banh mi: 25.000đ\nDiscount: 10.000đ\nDelivery: 30.000đ\nTotal: 205.000đ",
    );
}

#[test]
fn of_two_who_edit_one_order_the_second_is_shown_the_firsts_change() {
    let world = cafe().start();
    let (lan, minh) = (world.owner(), world.staff());
    let number = placed(&world, &world.messenger("7001"));
    let path = format!("{ORDERS}/{number}/edit");
    let (page, coffee) = (minh.page(&path), [("item", "black coffee")]);
    save(&lan, &path, &[("item", "egg banh mi"), ("quantity", "3")]);

    let refused = save_from(&minh, &page, &path, &coffee);

    assert_has(&refused, "Not saved");
    assert_has(&refused, "75.000đ");
    assert_eq!(book(&lan), ["placed 75000"]);
    save_from(&minh, &refused, &path, &coffee);
    assert_eq!(book(&lan), ["placed 25000"]);
    assert_has(&lan.page(HOME), "black coffee");
}

#[test]
fn an_edited_phone_moves_the_order_and_an_erased_customer_gets_no_details_back() {
    let world = cafe().start();
    let (lan, stranger) = (world.owner(), world.zalo_oa("8001"));
    let number = placed(&world, &world.messenger("7001"));
    let path = format!("{ORDERS}/{number}/edit");
    save(
        &lan,
        &path,
        &[
            ("item", "black coffee"),
            ("phone", "0901000008"),
            ("address", "45 Le Loi"),
            ("name", "Huy"),
        ],
    );
    assert_lacks(&stranger.ask("0901000009"), "waiting to be accepted");
    assert_has(&stranger.ask("0901000008"), "waiting to be accepted");

    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    save(&lan, &path, &[("item", "black coffee"), ("quantity", "2"), ("name", "Huy")]);

    let row = exported(&lan).remove(0);
    assert_eq!(
        ["status", "total", "phone", "address", "recipient"].map(|name| row[name].clone()),
        ["declined", "65000", "", "", ""]
    );
}

#[test]
fn editing_one_line_leaves_the_price_of_another_line_of_the_same_item() {
    let world = cafe().start();
    let lan = world.owner();
    save(&lan, NEW, &[("item", "bạc xỉu"), ("quantity", "2"), ("item", "bạc xỉu"), ("price", "0")]);
    let path = format!("{ORDERS}/{}/edit", exported(&lan)[0]["order_id"].as_str().unwrap());
    assert_has(&lan.page(&path), "name=\"old_price\" value=\"0\"");

    save(
        &lan,
        &path,
        &[
            ("item", "bạc xỉu"),
            ("old_price", "32000"),
            ("quantity", "1"),
            ("item", "bạc xỉu"),
            ("old_price", "0"),
        ],
    );

    assert_eq!(book(&lan), ["being made 32000"]);
}

#[test]
fn a_form_that_comes_back_after_a_colleagues_edit_keeps_only_the_fields_that_were_altered() {
    let world = cafe().start();
    let (lan, minh) = (world.owner(), world.staff());
    let path = format!("{ORDERS}/{}/edit", placed(&world, &world.messenger("7001")));
    let page = minh.page(&path);
    save(
        &lan,
        &path,
        &[&TWO_BAC_XIU[..], &[("address", "7 Hai Ba Trung"), ("name", "Huy")]].concat(),
    );

    let again = save_from(&minh, &page, &path, &[&TWO_BAC_XIU[..], &[("discount", "5k")]].concat());

    assert_eq!(
        ["address", "name", "discount"].map(|name| field(&again, name)),
        ["7 Hai Ba Trung", "Huy", "5k"]
    );
}

#[test]
fn of_two_who_enter_an_order_for_one_chat_the_second_is_asked_first() {
    let world = cafe().start();
    let (lan, minh, customer) = (world.owner(), world.staff(), world.messenger("7001"));
    customer.ask("hello");
    let path = new_in_chat(&lan, &customer);
    let page = minh.page(&path);
    save(&lan, &path, &TWO_BAC_XIU);

    let asked = save_from(&minh, &page, &path, &TWO_BAC_XIU);

    assert_has(&asked, "Not saved");
    assert_eq!(book(&lan).len(), 1);
    save_from(&minh, &asked, &path, &TWO_BAC_XIU);
    assert_eq!(book(&lan).len(), 2);
}

#[test]
fn a_waiting_change_is_approved_on_top_of_a_discount_and_never_made_twice() {
    let world = cafe().start();
    let lan = world.owner();
    let banh_mi = [("item", "egg banh mi"), ("note", "no chili")];
    for (id, edit, told) in
        [("7001", &[][..], "Added: 1 × egg banh mi"), ("7002", &banh_mi, "is now as you asked")]
    {
        let customer = world.messenger(id);
        let number = accepted(&world, &lan, &customer);
        confirmed(&world, &customer, "more", "request_order_change", add_banh_mi("latest"));
        save(
            &lan,
            &format!("{ORDERS}/{number}/edit"),
            &[&TWO_BAC_XIU[..], edit, &[("discount", "4k")]].concat(),
        );
        customer.reply(5);

        let reply = approve(&lan, &customer);

        assert_has(&reply, told);
        assert_has(&reply, "Total: 100.000đ");
    }
    assert_eq!(book(&lan), ["being made 100000"; 2]);
}
