//! Long names, addresses and amounts, on a phone and on the slip's paper.

use serde_json::{Value, json};

use super::{CHAT, ORDERS, ask_to_change, is_told, opened_at, place, show_summary};
use crate::{
    browser::PHONE,
    support::{Customer, World, assert_has, assert_lacks, shop},
};

const NAME: &str = "Nguyễn Thị Hoàng Phương Hồng Nhung";
const DISH: &str = "mâm cỗ cưới truyền thống mười hai món đặc biệt của bếp trưởng";
const ADDRESS: &str = "Căn 1204, tháp B, chung cư Hoàng Anh Gia Lai 3, đường Nguyễn Hữu Thọ, Nhà Bè \
    https://maps.example/place/0123456789abcdefghijklmnopqrstuvwxyz0123456789";

/// 80 mm in CSS pixels, rounded up.
const PAPER: u32 = 303;

/// The slip's texts that reach into the 4 mm at each side, which a printer leaves blank.
const OUTSIDE_THE_PRINTED_WIDTH: &str = "(() => {
    const texts = document.createTreeWalker(document.querySelector('.slip'), NodeFilter.SHOW_TEXT);
    const outside = [], mm = 96 / 25.4;
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\\S+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            const { left, right } = range.getBoundingClientRect();
            if (left < 4 * mm - 1 || right > 76 * mm + 1) outside.push(word[0]);
        }
    }
    return outside;
})()";

fn caterer() -> World {
    let menu = format!("[menu]\n\"{DISH}\" = 98765000");
    let world = World::new().file("shop.toml", shop::FILE.replace("[menu]", &menu));
    world.platforms.name("7001", NAME);
    world.shop_setting("delivery_fee = 1250000").start()
}

fn banquet() -> Value {
    json!({
        "items": [
            {"name": DISH, "quantity": 50, "note": "không".repeat(20)},
            {"name": "black coffee", "quantity": 1},
        ],
        "phone": "0901000009",
        "name": NAME,
        "address": ADDRESS,
        "when": "sáng mai, sau khi nhà trai tới và trước giờ làm lễ gia tiên",
    })
}

/// Gives the order's number.
fn accepted_banquet(world: &World, customer: &Customer) -> String {
    let number = place(world, customer, banquet());
    let fields = [
        ("version", "1"),
        ("do", "save"),
        ("item", DISH),
        ("quantity", "50"),
        ("note", &"không".repeat(20)),
        ("discount", "12.345.000"),
        ("name", NAME),
        ("phone", "0901000009"),
        ("address", ADDRESS),
        ("tracking_code", &"SPXVN0123456789".repeat(4)),
        ("staff_note", "Khách quen, đã cọc một nửa"),
    ];
    let staff = world.staff();
    staff.submit(&format!("{ORDERS}/{number}/edit"), &fields);
    staff.submit(&format!("{ORDERS}/{number}/approve"), &[]);
    is_told(customer, &["has accepted"]);
    number
}

#[test]
fn no_ordering_page_is_wider_than_a_phone_in_either_language() {
    let world = caterer();
    let customer = world.messenger("7001");
    let number = accepted_banquet(&world, &customer);
    let more = json!([{"name": DISH, "quantity": 50, "note": "cay".repeat(30)}]);
    ask_to_change(&world, &customer, json!({"order_id": number, "add_items": more}));
    place(&world, &customer, banquet());
    show_summary(&world, &customer, "request_order", banquet());
    let browser = opened_at(&world, ORDERS);

    for language in ["vi", "en"] {
        browser.open(&world.url(&format!("/console/language?to={language}")));
        for page in [
            "/console/",
            ORDERS,
            &format!("{ORDERS}/new?chat=1"),
            &format!("{ORDERS}/{number}/edit"),
            &format!("{ORDERS}/{number}/slip"),
            "/console/overview?days=30",
            CHAT,
        ] {
            browser.open(&world.url(page));
            browser.sees("mâm cỗ cưới");
            assert_eq!(browser.overflowing(), [""; 0], "{language} {page}");
            browser
                .evaluate("document.querySelectorAll('details').forEach((it) => it.open = true)");
            assert_eq!(browser.overflowing(), [""; 0], "{language} {page}, unfolded");
            assert_eq!(browser.evaluate("innerWidth"), PHONE);
        }
        browser.click("#who [popovertarget]");
        browser.sees_in("#open-orders", &[&number]);
        assert_eq!(browser.overflowing(), [""; 0], "{language}, open orders");
    }
}

#[test]
fn a_chats_header_shows_a_usual_name_in_full_beside_new_order() {
    let world = World::running();
    world.platforms.name("7001", "Trần Thị Mai Anh");
    world.messenger("7001").ask("hello");
    let browser = opened_at(&world, CHAT);
    let is_clipped = "[...document.querySelectorAll('#who .name > *')]
        .some((part) => part.scrollWidth > part.clientWidth)";

    for language in ["vi", "en"] {
        browser.open(&world.url(&format!("/console/language?to={language}&next={CHAT}")));
        browser.sees_in("#who", &["Trần Thị Mai", "Anh"]);
        browser.aim_at("#new-order");
        assert_eq!(browser.evaluate(is_clipped), false, "{language}");
    }
}

#[test]
fn the_owners_buttons_leave_the_title_of_orders_on_one_line() {
    let world = World::running();
    let browser = opened_at(&world, ORDERS);

    for language in ["vi", "en"] {
        browser.open(&world.url(&format!("/console/language?to={language}&next={ORDERS}")));
        let height = browser.evaluate("document.querySelector('h1').offsetHeight");
        assert!(height.as_u64().unwrap() < 40, "{language}: {height} px");
    }
}

#[test]
fn the_slip_prints_on_80_mm_paper_with_nothing_cut_off() {
    let world = caterer();
    let number = accepted_banquet(&world, &world.messenger("7001"));
    let browser = opened_at(&world, ORDERS);
    browser.press("Print slip");
    browser.sees_in(".slip", &[&number, DISH, "4.927.155.000đ", NAME, "Nhà Bè", "SPXVN"]);
    browser.evaluate("window.print = () => sessionStorage.printed = true");
    browser.click("[data-print]");
    assert_eq!(browser.evaluate("sessionStorage.printed"), "true");
    let slip = browser.evaluate("location.pathname");

    for language in ["vi", "en"] {
        let next = slip.as_str().unwrap();
        browser.open(&world.url(&format!("/console/language?to={language}&next={next}")));
        browser.emulate_print(PAPER);

        assert_eq!(browser.printed_widths(), [80.0], "{language}");
        assert_eq!(browser.evaluate(OUTSIDE_THE_PRINTED_WIDTH), json!([]), "{language}");
        assert_eq!(browser.overflowing(), [""; 0], "{language}");
        let printed = browser.text();
        assert!(printed.starts_with("Mộc"), "the buttons are printed:\n{printed}");
        assert_has(&printed, "0901000009");
        assert_lacks(&printed, "Khách quen");
    }
}
