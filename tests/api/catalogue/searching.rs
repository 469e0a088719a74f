//! A catalogue that is too large for the prompt, and the shop's documents.

use serde_json::{Value, json};

use super::{just, place, refused, save};
use crate::{
    approvals::page_of,
    support::{Customer, Reply, World, assert_has, assert_lacks, between, until},
};

const RETURNS: &str = "# Đổi trả\n\nKhách được đổi trả trong 7 ngày nếu còn nguyên tem mác.\n\n# Bảo hành\n\nKhóa kéo được bảo hành 6 tháng.\n";

/// 1,000 shirts in three sizes, and one dress in 100 variants.
pub fn clothes_shop() -> World {
    let mut file = "Mã hàng,Tên hàng,Nhóm hàng,Thuộc tính,Giá bán,Tồn kho,Hình ảnh\n".to_owned();
    for (number, size) in (1000..2000).flat_map(|number| ["S", "M", "L"].map(|size| (number, size)))
    {
        file += &format!("AT{number}{size},Áo thun mẫu {number},Áo,SIZE:{size},150000,5,\n");
    }
    for length in 1..=100 {
        file += &format!(
            "VH{length},Váy hoa nhí,Váy,DÀI:{length}cm,250000,2,https://example.com/vay.jpg\n"
        );
    }
    let shop = "name = 'Áo'\nlanguage = 'en'\ndocuments = ['returns.md']\n[products]\nfile = 'products.csv'\n";
    World::new()
        .file("shop.toml", shop)
        .file("products.csv", file)
        .file("returns.md", RETURNS)
        .start()
}

/// What look-ahead found for a question, which must cost one model call.
#[track_caller]
fn found(world: &World, customer: &Customer, question: &str) -> Value {
    let before = world.model.calls();
    world.model.queue([Reply::text("Dạ.")]);
    crate::ordering::told(customer, question);
    assert_eq!(world.model.calls(), before + 1);
    let turn = world.model.last();
    assert!(turn.request.to_string().chars().count() < 20_000);
    turn.calls()
        .iter()
        .find(|call| call.tool == "search_shop")
        .map_or(Value::Null, |call| call.json())
}

#[test]
fn a_product_question_and_its_follow_up_cost_one_model_call_each() {
    let world = clothes_shop();
    let customer = world.messenger("7001");
    place(&world, &world.messenger("7002"), just("AT1500M", 2));

    let shirt = &found(&world, &customer, "ao thun mau 1500 gia bn shop")["products"][0];
    assert_eq!(shirt["name"], "Áo thun mẫu 1500");
    assert_eq!(shirt["variants"]["M [AT1500M]"], "150.000đ, 3 left");
    for follow_up in ["size L còn ko", "cái áo đó còn không", "giá sao shop"] {
        assert_eq!(&found(&world, &customer, follow_up)["products"][0], shirt, "{follow_up}");
    }
    assert_eq!(found(&world, &world.messenger("7003"), "ok cảm ơn shop"), Value::Null);
}

#[test]
fn of_very_many_variants_those_that_were_asked_for_are_shown() {
    let world = clothes_shop();
    let dress =
        &found(&world, &world.messenger("7001"), "váy hoa nhí 97cm còn không")["products"][0];
    assert_eq!(dress["variants"]["97cm [VH97]"], "250.000đ, 2 left");
    assert_eq!(dress["variants_not_shown"], 76);
}

#[test]
fn a_name_that_is_nearly_right_is_refused_with_the_nearest() {
    let world = clothes_shop();
    assert_has(
        &refused(&world, &world.messenger("7001"), just("váy hoa", 1)),
        "Similar: Váy hoa nhí",
    );
}

#[test]
fn a_documents_passage_is_found_shown_under_why_and_read_again_when_it_is_saved() {
    let world = clothes_shop();
    let (customer, staff) = (world.messenger("7001"), world.staff());

    let passage = &found(&world, &customer, "doi tra trong bao lau vay shop")["passages"][0];
    assert_eq!(passage["document"], "returns.md");
    assert_has(
        &staff.page(&page_of(&staff, &customer)),
        "đổi trả trong 7 ngày nếu còn nguyên tem mác.</blockquote>",
    );

    save(&world, "returns.md", &RETURNS.replace("7 ngày", "14 ngày"));
    until("the new text", || found(&world, &customer, "đổi trả").to_string().contains("14 ngày"));
}

#[test]
fn a_products_picture_is_sent_from_its_source_or_from_the_bots_own_address() {
    let menu = "name = 'Áo'\n[menu]\n'áo / quần' = { price = 90000, picture = 'set.png' }\n[products]\nfile = 'products.csv'";
    let world = World::new()
        .env("PUBLIC_URL", "https://shop.example")
        .file("shop.toml", menu)
        .file("set.png", "a picture")
        .file(
            "products.csv",
            "Mã hàng,Tên hàng,Giá bán,Hình ảnh\nV1,Váy,250000,https://example.com/vay.jpg\n",
        )
        .start();
    let customer = world.messenger("7001");
    let picture_of = |name: &str| {
        let before = world.platforms.delivered().len();
        world.model.queue([Reply::call("send_picture", json!({"name": name}))]);
        customer.ask("a picture, please");
        until("the picture", || world.platforms.delivered().len() == before + 2);
        let sent = world.platforms.delivered().pop().unwrap();
        sent.body["message"]["attachment"]["payload"]["url"].as_str().unwrap().to_owned()
    };

    assert_eq!(picture_of("v1"), "https://example.com/vay.jpg");
    let own = picture_of("ao quan");
    assert_eq!(world.get(own.strip_prefix("https://shop.example").unwrap()).body, "a picture");
}

#[test]
fn the_menu_page_is_paged_and_searched_and_a_switch_returns_to_where_it_was() {
    let world = clothes_shop();
    let staff = world.staff();
    let first = staff.page("/console/menu");
    assert_has(&first, "1–40 / 1,001");
    assert_lacks(&first, "mẫu 1040");
    assert_has(&staff.page(between(&first, "rel=\"next\" href=\"", "\"")), "mẫu 1040");
    assert_has(&staff.page("/console/menu?from=99999"), "1,001–1,001 / 1,001");

    let after =
        staff.submit("/console/menu?q=thun+1777", &[("item", "AT1777L"), ("sold_out", "true")]);
    assert_has(&after, "Áo thun mẫu 1777 L: sold out");
    assert_eq!(after.matches("class=\"product\"").count(), 1);
    assert_eq!(staff.page("/console/menu?off=true").matches("class=\"product\"").count(), 1);
    assert_has(&staff.page("/console/menu?q=%3Cb%3Ezzz"), "No product matches");
    assert_has(&staff.page("/console/menu/suggestions?q=thun+1777"), "Áo thun mẫu 1777 M");
    assert!(staff.page("/console/orders/new").len() < 30_000);
}
