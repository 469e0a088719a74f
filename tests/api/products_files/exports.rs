use super::*;

#[test]
fn kiotviet_has_a_row_for_each_variant_and_each_unit() {
    let variants = [
        "Áo thun trơn > SP002: Đen / L, 160000, Counted(0)",
        "Áo thun trơn > SP001: Đen / M, 150000, Counted(1200)",
        "Nước suối > SP010: Chai, 5000, Counted(27)",
        "Nước suối > SP011: Thùng, 110000, Counted(1)",
        "SP020 > SP020: , staff, Uncounted",
    ];

    let Import { products, report } = assert_reads(KIOTVIET, &variants);

    assert_reads(workbook(KIOTVIET, &["Hàng hóa"]), &variants);
    assert_eq!(products[0].category.as_deref(), Some("Áo > Áo thun"));
    assert_eq!((&products[0].picture, report.inactive), (&url("a"), 2));
}

#[test]
fn kiotviet_for_restaurants_says_which_stock_is_counted() {
    assert_reads(
        include_str!("../product_exports/kiotviet_fnb.csv"),
        &["TS01 > TS01: , 35000, Uncounted", "BA01 > BA01: , 12000, Counted(8)"],
    );
}

#[test]
fn sapo_names_a_product_once_and_has_a_stock_for_each_branch() {
    let Import { report, .. } = assert_reads(
        include_str!("../product_exports/sapo.csv"),
        &["vay-hoa > VH-S: S, 320000, Counted(5)", "vay-hoa > VH-M: M, 320000, Counted(0)"],
    );
    assert_eq!((report.inactive, report.picture_only), (2, 1));
    assert_reads(
        include_str!("../product_exports/sapo_older.csv"),
        &["Dép lê > DL38: 38, 95000, Counted(5)", "Dép lê > DL39: 39, 95000, Counted(6)"],
    );
}

#[test]
fn haravan_has_rows_for_pictures_and_html_in_descriptions() {
    let Import { products, report } = assert_reads(
        include_str!("../product_exports/haravan.csv"),
        &[
            "nen-thom > nen-thom / Quế: Quế, 180000, Counted(7)",
            "nen-thom > nen-thom / Sả: Sả, 180000, Uncounted",
        ],
    );

    assert_eq!(products[0].description.as_deref(), Some("Sáp ong cháy < 40 giờ"));
    assert_eq!([&products[0].picture, &products[0].variants[0].picture], [&url("n"), &url("que")]);
    assert_eq!((report.inactive, report.picture_only), (1, 1));
}

#[test]
fn shopify_is_read_under_its_old_headers_and_its_new() {
    let new_header = "URL handle,Title,Description,Type,Published on online store,Option1 name,Option1 value,\
        Option2 name,Option2 value,SKU,Inventory tracker,Inventory quantity,Price,Compare-at price,\
        Product image URL,Cost per item,Status";
    let variants = [
        "linen-shirt > LS-M: White / M, 450000, Counted(3)",
        "linen-shirt > linen-shirt / White / L: White / L, 470000, Counted(0)",
        "tote > tote: , 90000, Uncounted",
    ];

    let old = assert_reads(SHOPIFY, &variants);
    let new = read(format!("{new_header}\n{}", SHOPIFY.split_once('\n').unwrap().1));

    assert_eq!(new.products, old.products);
}

#[test]
fn woocommerce_is_read_in_english_and_in_vietnamese() {
    let vietnamese_header = "ID,Loại,Mã sản phẩm,Tên,Đã đăng,Mô tả ngắn,Ngày bắt đầu giảm giá,Ngày kết thúc giảm giá,\
        Còn hàng?,Kho,Giá khuyến mãi,Giá bán thường,Danh mục,Hình ảnh,Gốc,Tên thuộc tính 1,Giá trị thuộc tính 1,\
        Tên thuộc tính 2,Giá trị thuộc tính 2";
    let variants = [
        "HOOD > HOOD-B: Blue / M, 400000, Counted(4)",
        "HOOD > HOOD / Red / M: Red / M, 420000, Uncounted",
        "HOOD > HOOD / Red / L: Red / L, 420000, Uncounted",
        "BELT > BELT: , 200000, Out",
    ];

    let english = assert_reads(WOOCOMMERCE, &variants);
    let vietnamese =
        read(format!("{vietnamese_header}\n{}", WOOCOMMERCE.split_once('\n').unwrap().1));

    assert_eq!(vietnamese.products, english.products);
    assert_reads(WOOCOMMERCE.replace("44,var", "44.0,var").replace("1,", "1.0,"), &variants);
    let hoodie = &english.products[0];
    assert_eq!(
        (hoodie.name.as_str(), hoodie.description.as_deref()),
        ("Hoodie", Some("Warm and soft"))
    );
    assert_eq!((hoodie.category.as_deref(), &hoodie.picture), (Some("Clothes > Tops"), &url("h")));
}

#[test]
fn a_sale_price_counts_from_its_first_day_through_its_last_on_the_shops_clock() {
    let (start, end) = ("2027-02-28T17:00Z", "2027-03-08T17:00Z");
    for (time, price, next_change) in [
        ("2027-02-28T16:59Z", 200_000, Some(start)),
        (start, 150_000, Some(end)),
        ("2027-03-08T16:59Z", 150_000, Some(end)),
        (end, 200_000, None),
    ] {
        let Import { products, report } = read_at(time, WOOCOMMERCE);

        assert_eq!(products[1].variants[0].price.unwrap().0, price, "at {time}");
        assert_eq!(report.prices_change_at, next_change.map(|time| time.parse().unwrap()));
    }
    let undated = read(WOOCOMMERCE.replace("2027-03-08", "soon"));
    assert_eq!(undated.products[1].variants[0].price, None);
    assert_has(&remarks(&undated), "line 5: column Date sale price ends: expected a date");
}

#[test]
fn a_file_that_is_cut_off_in_a_row_is_refused() {
    let in_a_row = &SHOPIFY[..SHOPIFY.find("0000.00,600000.00,,").unwrap()];
    assert_has(&refusal(in_a_row), "line 3: the file ends in the middle of this row");

    // Only the file's earlier state shows that its last cell is cut.
    let world = World::blank().file("menu.csv", "Tên,Giá\nBánh,350000\n");
    let read = |previous| from_table::read(&world.path("menu.csv"), &Hints::default(), previous);
    let whole = read(None).unwrap().0.report;
    world.write("menu.csv", "Tên,Giá\nBánh,35000");
    assert_has(&read(Some(&whole)).unwrap_err().to_string(), "the file ends in the middle");
    let never_ended = read(None).unwrap().0.report;
    assert!(read(Some(&never_ended)).is_ok());
}
