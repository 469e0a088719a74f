//! Amounts, payments and tracking codes in an orders file, seen through `shopbot orders check`.

use crate::{
    orders_exports::{KIOTVIET, orders_in},
    support::{World, assert_has},
};

/// What is printed for one order with these further columns, after its status.
fn read(headers: &str, cells: &str) -> String {
    let printed = orders_in(format!("id;phone;status;{headers}\n1;0901000001;new;{cells}\n"));
    let rest = printed.split_once("| new").unwrap().1.trim_start_matches([' ', '|']);
    rest.replace("\nRows skipped: 0\nCells not read: ", " #").trim().to_owned()
}

#[test]
fn a_total_is_told_in_the_currency_that_the_order_or_the_cell_names() {
    for (total, currency, told) in [
        ("39.00", "USD", "39.00 USD"),
        ("1,250.50", "usd", "1,250.50 USD"),
        ("39.00", "SEK", "39.00 SEK"),
        ("$39.00", "AUD", "39.00 AUD"),
        ("$39.00", "", "39.00 $"),
        ("39,00 €", "", "39,00 €"),
        ("39.00 USD", "", "39.00 USD"),
        ("54000.00", "", "54.000đ"),
        ("54000.0000", "", "54.000đ"),
        ("54\u{200b}.000", "VNĐ", "54.000đ"),
        ("500.00", "VND", "500đ"),
        ("0.00", "", "0đ"),
    ] {
        assert_eq!(
            read("total;order_currency", &format!("{total};{currency}")),
            format!("{told} #0")
        );
    }
}

#[test]
fn a_total_whose_currency_or_figure_is_in_doubt_is_left_out_and_reported() {
    for (cells, cause) in [
        ("39.00;", "give its currency"),
        ("39;", "give its currency"),
        ("1,250.00;", "give its currency"),
        ("39 €;USD", "not in the order's currency"),
        ("$39;VND", "not in the order's currency"),
        ("39.000đ;USD", "not in the order's currency"),
        ("39.00;ask Lan", "to be a code"),
        ("54000;COD", "to be a code"),
        ("39 or 40;USD", "expected an amount"),
        ("0901 000 001 22 33;USD", "expected an amount"),
        ("39 cái;", "whole number of đồng"),
    ] {
        let printed = read("total;currency", cells);
        assert!(printed.starts_with("#1\n  line 2: column total"), "{cells}: {printed}");
        assert_has(&printed, cause);
    }
}

#[test]
fn payment_and_tracking_columns_are_taken_only_for_what_they_are() {
    for (headers, cells, told) in [
        (
            "Khách đã trả;Còn cần thu (COD)",
            "20,000;50,000",
            "paid: 20.000đ | to collect: 50.000đ #0",
        ),
        (
            "Đã cọc;Thu hộ;MVĐ",
            "100k;0;'0123",
            "paid: 100.000đ | to collect: 0đ | tracking: 0123 #0",
        ),
        ("Thanh toán", "Chưa thanh toán", "payment: Chưa thanh toán #0"),
        ("Đã thanh toán;COD", "x;x", "payment: paid #0"),
        ("Đã thanh toán", "FALSE", "payment: not paid #0"),
        ("Amount Paid;Currency", "9.50;EUR", "paid: 9.50 EUR #0"),
        ("Thanh toán", "Chuyển khoản", "#0"),
        ("Thanh toán", "54.000", "#0"),
        ("Thanh toán", "VCB", "#0"),
        ("Thanh toán", "CK chị Lan VCB", "#0"),
        ("Thanh toán", "Cổ", "#0"),
        ("Thanh toán", "Đã thanh toán (CK)", "payment: Đã thanh toán (CK) #0"),
        ("Financial Status", "partially_paid", "payment: partially_paid #0"),
        ("Đã cọc", "x", "#0"),
        ("Tổng tiền;Loại tiền", "54000;COD", "54.000đ #0"),
        ("Tổng tiền;Loại tiền;Loại tiền", "54000;Tiền mặt;CK", "54.000đ #0"),
        ("Phí COD;Phí thu hộ;Phương thức thanh toán;Paid at", "5000;5000;Thẻ;2027-01-02", "#0"),
        ("Tổng số tiền người mua thanh toán", "54000", "54.000đ #0"),
        ("COD;COD", "5000;54000", "#0"),
    ] {
        assert_eq!(read(headers, cells), told, "{headers}");
    }
    assert_has(&read("Mã vận đơn", "8.51E+11"), "tracking_code: the spreadsheet has rounded");
}

#[test]
fn an_order_in_two_parcels_has_both_codes() {
    assert_has(&orders_in(KIOTVIET.replacen("GHN1", "GHN0", 1)), "tracking: GHN0, GHN1\n");
}

#[test]
fn the_shop_file_names_the_columns_of_payment_and_tracking() {
    let named = "payment = 'A'\npaid = 'B'\ncod = 'C'\ntracking_code = 'D'\nvariant = 'E'";
    let world = World::new()
        .file(
            "shop.toml",
            format!("name = 'S'\n[orders]\nfile = 'orders.csv'\n[orders.columns]\n{named}"),
        )
        .orders("id,phone,status,item,A,B,C,D,E\n7,0901000001,new,áo,đã cọc,20k,30k,X1,đỏ\n");

    assert_has(
        &world.cli(&["orders", "check"]).success(),
        "áo (đỏ) | payment: đã cọc | paid: 20.000đ | to collect: 30.000đ | tracking: X1\n",
    );
}

#[test]
fn a_second_header_that_swaps_two_amounts_is_refused_although_a_header_has_a_digit() {
    let file = "id,phone,status,total,cod,Address1\n1,0901000001,new,54000,0,x\n\
                id,phone,status,cod,total,Address1\n2,0901000002,new,0,54000,x\n";

    let printed = World::blank().file("export", file).cli(&["orders", "check", "export"]).failure();

    assert_has(&printed, "this header differs from the one on line 1");
}

#[test]
fn a_cancellation_date_of_zeros_leaves_the_order_standing() {
    assert_eq!(read("Cancelled at", "0000-00-00 00:00:00"), "#0");
}
