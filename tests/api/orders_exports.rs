//! Files as tills, web shops and owners make them, seen through `shopbot orders check`.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{World, assert_has, assert_lacks, shop};

#[path = "../../benches/common/orders.rs"]
pub mod generated;

pub const KIOTVIET: &str = include_str!("exports/kiotviet.csv");
pub const SHOPEE: &str = include_str!("exports/shopee.csv");

fn check(file: impl AsRef<[u8]>) -> String {
    World::blank().file("export", file).cli(&["orders", "check", "export"]).success()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    World::blank().file("export", file).cli(&["orders", "check", "export"]).failure()
}

/// What is printed from the count of orders on.
pub fn orders_in(file: impl AsRef<[u8]>) -> String {
    check(file).split_once("\n\n").unwrap().1.to_owned()
}

/// A cover sheet, then `csv` under a title on each of `sheets`, with numbers and times stored as such.
pub fn workbook(csv: &str, sheets: &[&str]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Báo cáo").unwrap();
    let as_time = Format::new().set_num_format("dd/mm/yyyy hh:mm");
    for name in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write(0, 1, "Danh sách hoá đơn").unwrap().write(3, 40, "a note aside").unwrap();
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
        for (record, row) in reader.records().zip(2..) {
            for (cell, column) in record.unwrap().iter().zip(1..) {
                let time = jiff::civil::DateTime::strptime("%d/%m/%Y %R", cell);
                match (cell.replace(',', "").parse::<f64>(), time) {
                    (Ok(number), _) => sheet.write(row, column, number),
                    (_, Ok(time)) => {
                        let time = ExcelDateTime::parse_from_str(&time.to_string()).unwrap();
                        sheet.write_with_format(row, column, &time, &as_time)
                    }
                    _ => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_kiotviet_export_reads_the_same_from_csv_and_xlsx() {
    let expected = "Orders: 3
  HD000041 | 0901000001, 0901000002 | Đang giao hàng | 2027-01-02 08:12 | 70.000đ | 2 × Cà phê sữa; 1 × Bánh mì | GHN | tracking: GHN1
  HD000042 | 0901000003 | Đã hủy | 2027-01-02 09:00 | 32.000đ | 1 × Bạc xỉu | tracking: GHN2
  HD000043 | no phone | Hoàn thành | 2027-01-02 09:30 | 32.000đ | 1 × Bạc xỉu
Rows skipped: 0
Cells not read: 0
";
    assert_eq!(orders_in(KIOTVIET), expected);
    assert_eq!(orders_in(workbook(KIOTVIET, &["Hoá đơn"])), expected);
    assert_has(&check(KIOTVIET), "total           Khách cần trả");
}

#[test]
fn an_orders_rows_may_spell_the_same_thing_differently() {
    let clean = orders_in(KIOTVIET);
    for (cell, to) in
        [(",GHN,", ",ghn.,"), (",2,", ",２,"), ("Khách Một", "chị Một"), ("70,000", "70k")]
    {
        assert_eq!(
            orders_in(KIOTVIET.replacen(cell, to, 1)).to_lowercase().replace("ghn.", "ghn"),
            clean.to_lowercase()
        );
    }
}

#[test]
fn a_long_file_reads_the_same_from_csv_and_xlsx() {
    let printed = orders_in(generated::csv(500));
    assert_has(&printed, "Orders: 500\n  DH0000000 | 0900000000 | đang pha | 2026-01-01 00:00");
    assert_eq!(orders_in(generated::xlsx(500)), printed);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let world = World::blank();
    std::fs::File::create(world.path("big")).unwrap().set_len(129 << 20).unwrap();
    assert_has(&world.cli(&["orders", "check", "big"]).failure(), "larger than 128 MiB");
}

#[test]
fn a_haravan_export_tells_fulfilled_from_delivered_and_a_cancellation_prevails() {
    let expected = "Orders: 2
  #100020 | 0901000002, 0901000001 | packed or on its way, not known to have arrived | 2027-01-01 10:00 | 330.000đ | 2 × Áo thun - M; 1 × Nón | payment: paid
  #100021 | 0901000003 | cancelled | 2027-01-02 10:00 | 130.000đ | 1 × Nón | payment: pending
Rows skipped: 0
Cells not read: 0
";
    assert_eq!(orders_in(include_str!("exports/haravan.csv")), expected);
}

#[test]
fn haravans_courier_column_prevails_over_its_fulfillment_column() {
    let export = include_str!("exports/haravan_vi.csv");
    let expected = "Orders: 5
  #1 | 0901000001 | not shipped yet | 130.000đ | Nón | payment: Chờ xử lý
  #2 | 0901000002 | packed or on its way, not known to have arrived | 130.000đ | Nón | payment: Đã thanh toán
  #3 | 0901000003 | Chờ lấy hàng | 130.000đ | Nón | payment: Chờ xử lý
  #4 | 0901000004 | Đã giao hàng | 130.000đ | Nón | payment: Đã thanh toán
  #5 | 0901000005 | not shipped yet | 130.000đ | Nón | payment: Chờ xử lý
Rows skipped: 0
Cells not read: 0
";
    assert_eq!(orders_in(export), expected);
    assert_has(&orders_in(export.replace("Trạng thái vận chuyển", "X")), "0901000004 | packed or");
    assert_has(&orders_in(export.replace("Chờ lấy hàng", "Hủy")), "but the order stands");
    assert_has(&orders_in("id,phone,Tình trạng giao hàng\n1,,Đã hoàn thành\n"), "Đã hoàn thành");
}

#[test]
fn of_several_statuses_the_right_one_prevails() {
    let told = |headers: &str, cells: &str, status: &str| {
        let printed = orders_in(format!("Mã đơn;SĐT;{headers}\n1;0901000001;{cells}\n"));
        assert_eq!(printed.lines().nth(1).unwrap().split(" | ").nth(2), Some(status), "{cells}");
    };
    let till = "Trạng thái;Trạng thái giao hàng";
    for status in ["Đã hủy, hết hàng", "Khách hủy ko lấy", "Huy", "Cancellation requested"]
    {
        told(till, &format!("{status};Đang giao"), status);
    }
    told(till, "Đang xử lý;Hủy giao hàng", "Đang xử lý");
    told("Trạng thái giao hàng;Tình trạng giao hàng", "Đã hủy;Đã hủy", "Đã hủy");
    told("Trạng thái;Trạng thái thanh toán", "Hoàn thành;Đã hoàn tiền", "Đã hoàn tiền");

    let haravan = "Tình trạng giao hàng;Trạng thái hủy";
    told(haravan, "Đã hoàn thành;No", "packed or on its way, not known to have arrived");
    told(&format!("{haravan};Tình trạng thanh toán"), "Đã giao hàng;No;paid", "Đã giao hàng");
}

#[test]
fn an_items_row_may_have_a_payment_or_a_tracking_code() {
    for (headers, cells) in [("Thanh toán,Mã vận đơn", "CK,A1"), ("Đã thanh toán,COD", "FALSE,0")]
    {
        let file = format!("id,phone,status,item,{headers}\n1,,new,Áo,{cells}\n,,,Quần,{cells}\n");
        assert_has(&orders_in(file), "| Áo; Quần |");
    }
}

#[test]
fn items_stay_apart_when_they_have_one_size_between_them() {
    let read = |quantity| {
        orders_in(format!("id,phone,status,item,SL,Size\n1,,new,Áo; Quần,{quantity},M\n"))
    };
    assert_has(&read("1; 2"), "| 1 × Áo; 2 × Quần\n");
    assert_has(&read("2"), "| Áo; Quần\n");
    assert_has(&read("2"), "column quantity: expected one number for each item");
}

#[test]
fn variants_that_cannot_be_paired_with_their_items_are_reported() {
    let read = |size| orders_in(format!("id,phone,status,item,Size\n1,,new,Áo; Quần,{size}\n"));
    for unpaired in ["M", "S; M; L"] {
        let printed = read(unpaired);
        assert_has(&printed, "| Áo; Quần\n");
        assert_has(&printed, "line 2: column variant: expected one variant for each item");
    }
    for sound in ["M; L", "Default Title", ""] {
        assert_has(&read(sound), "Cells not read: 0");
    }
}

#[test]
fn a_shopee_export_keeps_total_and_variant_and_its_masked_phones_are_explained() {
    let expected = "Orders: 2
  270101AB1CD2E3 | no phone | Đang giao | 2027-01-01 09:05 | 215.000đ | 1 × Áo thun (Đen,M); 1 × Áo thun (Đen,L) | SPX Express | tracking: SPXVN01
  270102KNYFGH70 | no phone | Chờ giao hàng | 2027-01-02 10:00 | 80.000đ | 2 × Nón
Rows skipped: 0
Cells not read: 0
";
    assert_eq!(orders_in(SHOPEE), expected);
    assert_has(&check(SHOPEE), "Orders with a masked phone: 2. A masked phone proves nothing");
}

#[test]
fn a_tiktok_shop_export_is_read_by_its_substatus_and_without_its_row_of_descriptions() {
    let expected = "Orders: 2
  576000000000000123 | no phone | Delivered | 2027-01-01 09:05 | 215.000đ | 2 × Áo thun (Đen, M) | J&T Express | tracking: 851000000001
  576000000000000124 | no phone | Awaiting collection | 2027-01-02 10:00 | 80.000đ | 1 × Nón
Rows skipped: 0
Cells not read: 0
";
    assert_eq!(orders_in(include_str!("exports/tiktok.csv")), expected);
}

#[test]
fn a_woocommerce_export_is_read_under_each_plugins_headers() {
    let export = include_str!("exports/woocommerce.csv");
    let expected = "Orders: 2
  727 | 0901000001, 0901000002 | Processing | 2027-01-01 09:05 | 39.00 USD | 2 × Mug
  728 | 0901000003 | Completed | 2027-01-02 10:00 | 130.000đ | 1 × Nón
Rows skipped: 0
Cells not read: 0
";
    for phone in ["Phone (Billing)", "Billing: Phone Number", "_billing_phone"] {
        assert_eq!(orders_in(export.replace("Phone (Billing)", phone)), expected);
    }
}

#[test]
fn a_pancake_export_needs_no_times_and_its_masked_phone_proves_nothing() {
    let expected = "Orders: 2
  512 | 0901000001 | Đã gửi hàng | 2 × Áo thun; 1 × Nón
  513 | no phone | Mới | 1 × Nón
Rows skipped: 0
Cells not read: 0
";
    assert_eq!(orders_in(include_str!("exports/pancake.csv")), expected);
    assert_has(&check(include_str!("exports/pancake.csv")), "Orders with a masked phone: 1.");
}

#[test]
fn a_shopify_export_has_its_order_columns_on_the_first_row_only() {
    let expected = "Orders: 3
  #1001 | 0901000001 | packed or on its way, not known to have arrived | 2027-01-01 10:00 | 330.000đ | 2 × Áo thun - M; 1 × Nón | payment: paid
  #1002 | 0901000004, 0901000003 | cancelled | 2027-01-02 10:00 | 130.000đ | 1 × Nón | payment: voided
  #1003 | +14155550123 | not shipped yet | 2027-01-02 11:00 | 25.00 USD | 1 × Nón | payment: paid
Rows skipped: 0
Cells not read: 0
";
    assert_eq!(orders_in(include_str!("exports/shopify.csv")), expected);
}

#[test]
fn in_a_typed_sheet_no_order_takes_the_items_of_one_without_a_number() {
    let expected = "Orders: 2
  A01 | 0901000001 | đang pha | 2027-01-02 08:30 | 74.000đ | 2 × Cà phê sữa; 1 × Bánh mì
  A03 | 0901000003 | đã giao | 2027-01-02 09:15 | 32.000đ | 1 × Bạc xỉu
Rows skipped: 3
  line 7: column order_id: the order has no number
  line 8: the item has no order above it
  line 10: column order_id: the order has no number
Cells not read: 0
";
    assert_eq!(orders_in(include_str!("exports/typed.csv")), expected);
}

#[test]
fn a_cell_that_cannot_be_read_is_left_out_and_reported() {
    let row = "1042,0901000002,tea,new,2027-01-02 09:00,32000,messenger:2003";
    for (cell, to, remark) in [
        ("0901000002", "09010000", "phone: expected"),
        ("0901000002", "9.01E+08", "phone: the spreadsheet has rounded"),
        ("2027-01-02 09:00", "31/02/2027", "placed_at"),
        ("32000", "32.5", "total"),
        ("32000", "-32000", "total"),
        ("messenger:2003", "2003", "chat_id"),
    ] {
        let [bad, empty] =
            [to, ""].map(|to| orders_in(format!("{}\n{}\n", shop::COLUMNS, row.replace(cell, to))));
        assert_has(
            &bad,
            &empty.replace("read: 0\n", &format!("read: 1\n  line 2: column {remark}")),
        );
    }
}

#[test]
fn rows_that_disagree_or_have_shifted_give_no_status_or_total() {
    let printed = orders_in(
        "id,phone,item,status,address,date,amount
1,0901000001,tea,new,,2027-01-02,20000
1,0901000001,cake,done,,2027-01-02,20000
2,0901000002,new,5 Sample Street,2027-01-02,20000.5
",
    );
    assert_has(&printed, "Orders: 1\n  1 | 0901000001 | unknown | 2027-01-02 00:00 | tea; cake\n");
    assert_has(&printed, "line 3: column status: the order's rows disagree");
    assert_has(&printed, "line 4 lacks a cell");
}

#[test]
fn the_shop_file_names_columns_and_statuses() {
    let named = "[orders.columns]\norder_id = 'Phiếu'\nphone = 'Liên hệ'\n[orders.statuses]\nx = 'delivered'";
    let world = World::new()
        .file("shop.toml", format!("name = 'Shop'\n[orders]\nfile = 'orders.csv'\n{named}"))
        .orders("phieu,SĐT,LIÊN HỆ,Status\n7,0901000009,0901000001,x\n");
    assert_has(&world.cli(&["orders", "check"]).success(), "  7 | 0901000001 | delivered\n");

    world.write("orders.csv", shop::orders());
    assert_has(&world.cli(&["orders", "check"]).failure(), "no column is named \"Liên hệ\"");
}

#[test]
fn a_workbook_that_is_ambiguous_cut_old_or_inflated_is_refused() {
    let whole = workbook(KIOTVIET, &["Hoá đơn"]);
    let mut inflated = ZipWriter::new(Cursor::new(Vec::new()));
    inflated.start_file("xl/sharedStrings.xml", SimpleFileOptions::default()).unwrap();
    inflated.write_all(&vec![b' '; 1 << 20]).unwrap();

    assert_has(&refusal(workbook(KIOTVIET, &["T1", "T2"])), "\"T1\" and \"T2\" both hold orders");
    assert_has(&refusal(&whole[..whole.len() / 2]), "not a whole xlsx workbook");
    assert_has(&refusal(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "old .xls workbook");
    assert_has(&refusal(inflated.finish().unwrap().into_inner()), "the workbook unpacks to over");
    assert_has(&refusal(workbook(&KIOTVIET.replace("Điện", "X"), &["T1"])), "line 3: no column");
}

#[test]
fn an_xlsx_answers_to_either_number_and_either_phone_and_keeps_the_rest_from_the_model() {
    let world = World::new()
        .file("shop.toml", "name = 'Shop'\n[orders]\nfile = 'orders.xlsx'")
        .file("orders.xlsx", workbook(&KIOTVIET.replace("0901000003", "09**"), &["Hoá đơn"]))
        .start();

    let (buyer, recipient) = (world.messenger("7001"), world.messenger("7002"));
    assert_has(&buyer.ask("order HD000041, phone 0901000001"), "Đang giao hàng");
    assert_has(&recipient.ask("order DH000017, phone 0901000002"), "Đang giao hàng");

    let shown = format!("{:?}", world.audit(&[]));
    assert_has(&shown, "2 × Cà phê sữa");
    ["Khách Một", "Đường Mẫu", "gọi trước"].iter().for_each(|cell| assert_lacks(&shown, cell));
    assert_has(&world.log(), "1 have only a masked phone");
}

#[test]
fn a_slip_that_would_mix_customers_up_or_read_an_address_as_a_status_is_refused() {
    let header = "Mã đơn,SĐT,Địa chỉ,Món,Trạng thái,Ghi chú\n1040,0901000009,1 Lê Lợi,Trà,Mới,\n";
    for (rows, cause) in [
        ("1041,0901000001,2 Lê Lợi,\"Trà,Mới,\n1042,0901000002,3 Lê Lợi,\"Bánh\",Mới,\n", "quote"),
        ("1041,0901000001,Hẻm 5, 12 Lê Lợi,Trà,Mới,\n", "more cells"),
        (
            "Mã đơn,SĐT,Món,Tên khách,Địa chỉ,Trạng thái\n1041,0901000001,Trà,Lan,2 Lê Lợi,Mới\n",
            "header differs",
        ),
    ] {
        let refusal = refusal(format!("{header}{rows}"));
        assert_has(&refusal, "line 3");
        assert_has(&refusal, cause);
    }
}

#[test]
fn a_row_that_may_be_another_customers_or_is_out_of_place_is_reported_and_not_used() {
    let header = "Mã đơn,SĐT,Món,Trạng thái,Địa chỉ\n1,0901000001,Trà,Mới,x\n";
    for rows in [
        ",,,,\n,,Thuốc,,y\n",
        "2,0901000002,Bánh,Mới,y\n1,,Thuốc,Đang giao,z\n",
        "2,0901000002,Mới,12 Phố Thuốc\n",
    ] {
        let report = check(format!("{header}{rows}"));
        assert_has(&report, "skipped: 1");
        assert_lacks(&report, "Thuốc");
    }
}
