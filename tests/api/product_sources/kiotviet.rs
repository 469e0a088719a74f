//! What KiotViet's products become.

use serde_json::{Value, json};
use shopbot::catalogue::{Picture, Product};

use super::{Opened, lines};
use crate::support::{
    assert_has, assert_lacks,
    kiotviet::{COST, KiotViet, inventory, product},
    with,
};

fn read(items: Vec<Value>) -> Vec<Product> {
    let kiotviet = KiotViet::start();
    kiotviet.shop().products = items;
    Opened::new(&kiotviet.table("products")).products()
}

fn shirt(id: u64, attributes: [(&str, &str); 2]) -> Value {
    let attributes =
        attributes.map(|(name, value)| json!({"attributeName": name, "attributeValue": value}));
    let master = (id > 1).then_some(1);
    let changes = json!({"hasVariants": true, "masterProductId": master, "attributes": attributes, "unit": "Cái"});
    with(product(id, &format!("AT{id}"), "Áo thun", 150_000, 3), changes)
}

fn shirts() -> Vec<Value> {
    vec![
        shirt(1, [("MÀU", "Đen"), ("SIZE", "M")]),
        product(2, "NL", "Nón lá", 50_000, 7),
        shirt(3, [("SIZE", "L"), ("MÀU", "Đen")]),
        shirt(4, [("MÀU", "Trắng"), ("SIZE", "M")]),
    ]
}

#[test]
fn variants_are_named_by_their_attributes_in_one_order() {
    let products = read(shirts());

    assert_eq!(products.len(), 2);
    assert_eq!(
        lines(&products),
        [
            "AT1 | Áo thun | Đen / M | 150.000đ | 3",
            "AT3 | Áo thun | Đen / L | 150.000đ | 3",
            "AT4 | Áo thun | Trắng / M | 150.000đ | 3",
            "NL | Nón lá |  | 50.000đ | 7",
        ]
    );
    assert!(products[0].variants.iter().all(|variant| variant.id != products[0].id));
    assert_eq!(products[1].id, products[1].variants[0].id);
    assert_eq!(products[0].category.as_deref(), Some("Hàng mới"));
}

#[test]
fn what_is_not_on_sale_is_left_out_and_the_rest_keeps_its_ids() {
    let before = read(shirts());
    for change in [json!({"isActive": false}), json!({"allowsSale": false})] {
        let mut items = shirts();
        for item in &mut items[..2] {
            *item = with(item.clone(), change.clone());
        }

        let after = read(items);

        assert_eq!(lines(&after).len(), 2);
        assert_eq!(after[0].id, before[0].id);
        assert_eq!(after[0].variants[1].id, before[0].variants[2].id);
    }
}

#[test]
fn each_unit_is_a_variant() {
    let case = json!({
        "unit": "Thùng", "masterUnitId": 5, "conversionValue": 24,
        "inventories": [inventory(1, "Kho", 2.083, 0.0)],
    });
    let pack = json!({"unit": "Lố", "masterUnitId": 3, "inventories": null});
    let products = read(vec![
        shirt(1, [("MÀU", "Đen"), ("SIZE", "M")]),
        shirt(3, [("MÀU", "Đen"), ("SIZE", "L")]),
        with(product(4, "AT3-LO", "Áo thun", 1_500_000, 0), pack),
        with(product(5, "BIA", "Bia", 15_000, 50), json!({"unit": "Lon"})),
        with(product(6, "BIA24", "Bia", 340_000, 0), case),
    ]);

    assert_eq!(products.len(), 2);
    assert_eq!(
        lines(&products)[1..],
        [
            "AT3 | Áo thun | Đen / L / Cái | 150.000đ | 3",
            "AT3-LO | Áo thun | Đen / L / Lố | 1.500.000đ | 0",
            "BIA | Bia | Lon | 15.000đ | 50",
            "BIA24 | Bia | Thùng | 340.000đ | 2",
        ]
    );
}

#[test]
fn stock_is_what_is_free_at_the_branch_or_at_all_of_them() {
    let kiotviet = KiotViet::start();
    let stocked = |id, [(first, reserved), (second, _)]: [(f64, f64); 2]| {
        let inventories =
            [inventory(11, "Quận 1", first, reserved), inventory(12, "Thủ Đức", second, 0.0)];
        with(product(id, &format!("SP{id}"), "Gạo", 0, 0), json!({"inventories": inventories}))
    };
    kiotviet.shop().products = vec![
        stocked(1, [(5.0, 2.0), (10.0, 0.0)]),
        stocked(2, [(1.0, 4.0), (-2.0, 0.0)]),
        stocked(3, [(2.3, 0.3), (0.5, 0.0)]),
        with(stocked(4, [(0.0, 0.0); 2]), json!({"type": 1})),
        with(stocked(5, [(0.0, 0.0); 2]), json!({"type": 3})),
    ];
    let open = |branch| Opened::new(&format!("{}{branch}", kiotviet.table("products")));

    for (branch, counts) in [
        ("", ["13", "0", "2"]),
        ("branch = 'quan 1'", ["3", "0", "2"]),
        ("branch = '12'", ["10", "0", "0"]),
    ] {
        let lines = lines(&open(branch).products());
        let stocks: Vec<_> = lines.iter().map(|it| it.split_once(" | ask | ").unwrap().1).collect();
        assert_eq!(stocks, [&counts[..], &["Uncounted"; 2]].concat(), "{branch}");
    }
    assert_has(&open("branch = 'Quận 2'").failure(), "one of: Quận 1, Thủ Đức");
}

#[test]
fn pictures_are_addresses_descriptions_are_plain_and_no_cost_is_kept() {
    let address = "https://cdn.example.com/a.jpg";
    let products = read(vec![
        with(
            product(1, "A", "Nón", 50_000, 1),
            json!({"images": ["secret.png", address], "description": "<p>Lá&nbsp;cọ</p>\n<p>Huế &amp; <b>bền</b></p>"}),
        ),
        with(
            product(2, "B", "Quạt", 20_000, 1),
            json!({"images": [{"Image": address}], "description": "dài ".repeat(500)}),
        ),
        with(
            product(3, "C", "Dù", 90_000, 1),
            json!({"images": ["/etc/a.png"], "description": "<br>"}),
        ),
    ]);

    let picture = Some(Picture::Url(address.to_owned()));
    let pictures: Vec<_> = products.iter().map(|product| &product.picture).collect();
    assert_eq!(pictures, [&picture, &picture, &None]);
    assert_eq!(products[0].description.as_deref(), Some("Lá cọ Huế & bền"));
    assert!(
        products[1].description.as_ref().unwrap().chars().count() <= Product::MAX_DESCRIPTION_CHARS
    );
    assert_eq!(products[2].description, None);
    assert_lacks(&format!("{products:?}"), &COST.to_string());
}

#[test]
fn a_shop_that_moves_from_the_export_to_the_api_keeps_its_ids() {
    let export =
        "Mã hàng,Tên hàng,Giá bán,Giá vốn,Tồn kho,ĐVT,Mã ĐVT Cơ bản,Thuộc tính,Mã HH Liên quan
AT1,Áo thun,150000,77777,3,Cái,,MÀU:Đen|SIZE:M,
NL,Nón lá,50000,77777,7,,,,
AT3,Áo thun,150000,77777,3,Cái,,MÀU:Đen|SIZE:L,AT1
AT4,Áo thun,150000,77777,3,Cái,,MÀU:Trắng|SIZE:M,AT1
BIA,Bia,15000,77777,48,Lon,,,
BIA24,Bia,340000,77777,2,Thùng,BIA,,
";
    let mut file = Opened::new("[products]\nfile = 'export.csv'");
    file.world.write("export.csv", export);
    let beer = [
        with(product(5, "BIA", "Bia", 15_000, 48), json!({"unit": "Lon"})),
        with(product(6, "BIA24", "Bia", 340_000, 2), json!({"unit": "Thùng", "masterUnitId": 5})),
    ];

    let (exported, fetched) = (file.products(), read([shirts(), beer.into()].concat()));

    let ids = |products: &[Product]| Vec::from_iter(products.iter().map(|it| it.id.clone()));
    assert_eq!(ids(&fetched), ids(&exported));
    assert_eq!(lines(&fetched), lines(&exported));
}
