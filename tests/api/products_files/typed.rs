use super::*;

#[test]
fn a_menu_has_a_title_headings_and_a_price_for_each_size() {
    let Import { products, .. } = assert_reads(
        include_str!("../product_exports/typed.csv"),
        &[
            "Trà sữa trân châu > Trà sữa trân châu / M: M, 30000, Uncounted",
            "Trà sữa trân châu > Trà sữa trân châu / L: L, 35000, Uncounted",
            "Trà sữa khoai môn > Trà sữa khoai môn / M: M, 32000, Out",
            "Bánh kem > Bánh kem / M: M, staff, Uncounted",
        ],
    );

    let categories: Vec<_> = products.iter().map(|it| it.category.as_deref().unwrap()).collect();
    assert_eq!(categories, ["TRÀ SỮA", "TRÀ SỮA", "Bánh"]);
    assert_eq!(products[0].also, ["tstc", "trà sữa tc"]);
}

#[test]
fn a_name_that_only_folds_to_the_title_of_a_sum_is_a_product() {
    let products = read("Tên,Giá\nCồng,900k\nChiêng,700k\nCộng,1600k\n").products;
    assert_eq!(Vec::from_iter(products.iter().map(|it| &*it.name)), ["Cồng", "Chiêng"]);
}

#[test]
fn a_name_alone_is_a_heading_only_where_the_table_shows_that() {
    let names = |file: &str| -> Vec<_> {
        let products = read(format!("Tên,Giá\n{file}")).products.into_iter();
        products.map(|it| format!("{}/{}", it.category.unwrap_or_default(), it.name)).collect()
    };

    assert_eq!(names("Trà,\nTrà đào,30k\nQuả,\nNa,60k\n"), ["Trà/Trà đào", "Quả/Na"]);
    assert_eq!(names("Trà đào,30k\nBánh kem,\nFlan,9k\n"), ["/Trà đào", "/Bánh kem", "/Flan"]);
    assert_eq!(names("BÁNH,\nBánh kem,\nFlan,9k\n"), ["BÁNH/Bánh kem", "BÁNH/Flan"]);
    assert_eq!(names("Trà đào,30k\nTopping,Giá\nThạch,5k\n"), ["/Trà đào", "Topping/Thạch"]);
}

#[test]
fn further_variants_leave_the_name_blank_and_a_cell_may_list_sizes() {
    assert_reads(
        "Mã,Tên,Size,Màu,Giá,Tồn\nA1,Áo,M,Đen,100k,2\nA1,,L,,110k,hết\n,Quần,\"S, M\",,200k,\n,Mũ,\"S, M\",,50k,3\n,Sữa,\"1,5 lít\",,40k,\n",
        &[
            "A1 > A1 / Đen / M: Đen / M, 100000, Counted(2)",
            "A1 > A1 / Đen / L: Đen / L, 110000, Out",
            "Quần > Quần / S: S, 200000, Uncounted",
            "Quần > Quần / M: M, 200000, Uncounted",
            "Mũ > Mũ / S: S, 50000, Counted(3)",
            "Mũ > Mũ / M: M, 50000, Counted(3)",
            "Sữa > Sữa / 1,5 lít: 1,5 lít, 40000, Uncounted",
        ],
    );
}

#[test]
fn a_merged_name_or_price_holds_for_each_row_but_a_merged_count_does_not() {
    let file = typed_workbook(&["Tên,Size,Giá,Tồn", ",M", ",L"], |sheet| {
        for (column, value) in [(0, "Áo"), (2, "100k"), (3, "5")] {
            sheet.merge_range(1, column, 2, column, value, &Format::new()).unwrap();
        }
    });

    let import = read(file);

    assert_eq!(
        listed(&import.products),
        ["Áo > Áo / M: M, 100000, Unreadable", "Áo > Áo / L: L, 100000, Unreadable"]
    );
    assert_has(&remarks(&import), "line 3: column Tồn: the cell is merged over several");
}

#[test]
fn a_formulas_error_is_neither_unlimited_stock_nor_the_name_above() {
    let file =
        typed_workbook(&["Tên,Size,Giá,Tồn", "Áo,M,100k", ",S,200k,1", ",L,210k,1"], |sheet| {
            for (row, column) in [(1, 3), (2, 0)] {
                sheet.write_formula(row, column, Formula::new("=X1").set_result("#REF!")).unwrap();
            }
        });

    let import = read(file);

    assert_eq!(listed(&import.products), ["Áo > Áo / M: M, 100000, Unreadable"]);
    assert_eq!((import.report.skipped.count, import.report.unread.count), (2, 1));
}

#[test]
fn a_price_is_never_guessed() {
    for (cell, price, remark) in [
        ("35k", Some(35_000), ""),
        ("35.000 VNĐ", Some(35_000), ""),
        ("9000.0", Some(9000), ""),
        ("500đ", Some(500), ""),
        ("0", None, ""),
        ("Liên hệ", None, ""),
        ("35", None, "too little to be đồng"),
        ("39.00", None, "too little to be đồng"),
        ("$3900", None, "not in đồng"),
        ("30k-40k", None, "expected a whole number"),
        ("-35000", None, "expected a whole number"),
        ("35.00đ", None, "expected a whole number"),
        ("35.0000đ", None, "expected a whole number"),
        ("12.500.0", None, "expected a whole number"),
        ("12.500.00", None, "expected a whole number"),
    ] {
        let import = read(format!("Tên,Giá\nTrà,{cell}\n"));

        assert_eq!(import.products[0].variants[0].price.map(|it| it.0), price, "{cell}");
        assert_eq!(remarks(&import).is_empty(), remark.is_empty(), "{cell}");
        assert_has(&remarks(&import), remark);
    }
    let with_currency = read("Name,Price,Currency\nTea,3900,USD\nCake,35,VND\n");
    assert_eq!(with_currency.report.unread.count, 2);
}

#[test]
fn stock_that_cannot_be_read_is_sold_out_and_reported() {
    use Stock::*;
    for (cell, stock, is_reported) in [
        ("", Uncounted, false),
        ("Còn hàng", Uncounted, false),
        ("HẾT", Out, false),
        ("còn 12 cái", Counted(12), false),
        ("1.200", Counted(1200), false),
        ("2,5", Counted(2), false),
        ("-3", Counted(0), false),
        ("sắp về", Unreadable, true),
        ("5-10", Unreadable, true),
        ("về ngày 12", Unreadable, true),
        ("99999999999", Unreadable, true),
        ("#N/A", Unreadable, true),
    ] {
        let Import { products, report } = read(format!("Tên;Giá;Tồn kho\nTrà;30k;{cell}\n"));

        assert_eq!(
            (products[0].variants[0].stock, report.unread.count > 0),
            (stock, is_reported),
            "{cell}"
        );
    }
}

#[test]
fn a_1_under_in_stock_is_a_count_unless_another_column_has_those() {
    assert_reads("Tên,Giá,Còn hàng\nTrà,30k,1\n", &["Trà > Trà: , 30000, Counted(1)"]);
    assert_reads("Tên,Giá,Còn hàng,Tồn\nTrà,30k,1,9\n", &["Trà > Trà: , 30000, Counted(9)"]);
}

#[test]
fn duplicates_are_reported_and_no_price_is_chosen_between_them() {
    let import = read(
        "Mã,Tên,Giá,Tồn\n,Trà,30k,5\n,trà,35k,2\nB1,Bánh,10k,\nB1,Kẹo,5k,\nN1,Nơ,8k,\nN2,Nơ,9k,\n",
    );

    assert_eq!(
        listed(&import.products),
        [
            "Trà > Trà: , staff, Counted(2)",
            "Bánh > Bánh: , 10000, Uncounted",
            "Kẹo > Kẹo: , 5000, Uncounted",
            "Nơ > N1: N1, 8000, Uncounted",
            "Nơ > N2: N2, 9000, Uncounted",
        ]
    );
    for remark in [
        "line 3: this repeats line 2 at another price",
        "line 5: another product on line 4",
        "line 7: line 6 has the same name",
    ] {
        assert_has(&remarks(&import), remark);
    }
}

#[test]
fn texts_are_bounded_and_a_picture_is_never_a_path() {
    let long = "dài ".repeat(500);
    let import = read(format!(
        "Tên,Giá,ĐVT,Mô tả,Ảnh\n\"Bò\nkhô {long}\",90k,kg,{long},../a.png\nGà,9k,,,file:///a.png\n"
    ));

    let product = &import.products[0];
    let description = product.description.as_ref().unwrap();
    assert!(product.name.starts_with("Bò khô dài") && product.name.chars().count() == 150);
    assert!(description.starts_with("ĐVT: kg. dài"));
    assert_eq!(description.chars().count(), Product::MAX_DESCRIPTION_CHARS);
    assert!(import.products.iter().all(|product| product.picture.is_none()));
    assert_eq!(import.report.unread.count, 2);
}

#[test]
fn a_table_that_cannot_be_trusted_is_refused() {
    for (file, words) in [
        ("Tên,Giá\n", "there are no products below the header"),
        ("Tên,Giá,Trạng thái\nTrà,30k,Ngừng bán\n", "every product is hidden"),
        ("Tên,Giá\n,30k\n", "no product can be read; line 2"),
        (
            "Tên,Giá vốn,Giá nhập M,Giá so sánh,Giá sỉ\nTrà,1k,2k,3k,4k\n",
            "no column is named price",
        ),
        ("Tên,Giá,Giá\nTrà,30k,35k\n", "two columns are named Giá"),
        ("Tên,Giá,Tồn\nTrà,35,000,4\n", "line 2: this row has more cells"),
        (
            "Tên,Giá,Giá vốn\nTrà,30k,9k\nTên,Giá vốn,Giá\nBánh,2k,8k\n",
            "line 3: this header differs",
        ),
    ] {
        assert_has(&refusal(file), words);
    }
}

#[test]
fn a_cost_price_cannot_be_named_or_slip_into_the_price() {
    for (field, header) in
        [("price", "Giá vốn"), ("description", "Giá vốn"), ("price", "Giá so sánh")]
    {
        let hints = Hints::new(&[(field.to_owned(), header.to_owned())].into());
        let rows = [["Tên", "Giá", header], ["Trà", "30k", "9k"]]
            .map(|row| row.map(String::from).to_vec());

        assert_has(
            &from_table::from_rows(&rows, &hints).unwrap_err().to_string(),
            "are never read",
        );
    }
    let shifted = read("Tên,Size,Giá,Giá vốn\nBánh,30000,7770\nTrà,M,30000,7770\n");
    assert_has(&remarks(&shifted), "line 2: this row has fewer cells");
}

#[test]
fn a_second_header_in_another_order_is_refused_although_a_header_has_a_digit() {
    let file = "Nhóm hàng(3 Cấp),Tên hàng,Giá bán,Giá vốn\nTrà,Trà đào,30000,17770\n\
                Nhóm hàng(2 cấp),Tên hàng,Giá vốn,Giá bán\nTrà,Trà vải,17770,30000\n";

    assert_has(&refusal(file), "line 3: this header differs from the one on line 1");
}

#[test]
fn a_sale_date_without_a_year_leaves_the_price_to_staff() {
    for dates in ["01/02,", ",28/02"] {
        let import =
            read(format!("name,price,sale_price,sale_from,sale_until\nTrà,30k,20k,{dates}\n"));

        assert_eq!(import.products[0].variants[0].price, None, "{dates}");
        assert_has(&remarks(&import), "expected a date");
    }
}
