//! What a spreadsheet shows, or does not really state, is read right or reported.

use std::{
    fs::File,
    time::{Duration, UNIX_EPOCH},
};

use jiff::Timestamp;
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

use crate::{
    heavy_input::Parts,
    support::{World, assert_has, assert_lacks},
};

const HEADER: &str =
    "order_id,phone,status,items,quantity,total,note,variant,currency,delivery_status,cancelled";
const ALL_READ: &str = "Rows skipped: 0\nCells not read: 0\n";

fn check_saved_on(day: &str, file: impl AsRef<[u8]>) -> String {
    let world = World::blank().file("export", file);
    let saved_at: Timestamp = format!("{day}T05:00Z").parse().unwrap();
    let file = File::options().write(true).open(world.path("export")).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(saved_at.as_second() as u64)).unwrap();
    world.cli(&["orders", "check", "export"]).success()
}

fn check(file: impl AsRef<[u8]>) -> String {
    check_saved_on("2027-01-02", file)
}

/// `rows` under [`HEADER`], as text, after `change`.
fn check_workbook(rows: &[&str], change: impl FnOnce(&mut Worksheet)) -> String {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (cells, row) in [HEADER].iter().chain(rows).zip(0..) {
        sheet.write_row(row, 0, cells.split(',')).unwrap();
    }
    change(sheet);
    check(workbook.save_to_buffer().unwrap())
}

fn merge(sheet: &mut Worksheet, rows: [u32; 2], columns: [u16; 2], text: &str) {
    sheet.merge_range(rows[0], columns[0], rows[1], columns[1], text, &Format::new()).unwrap();
}

fn check_dates(saved_on: &str, dates: &[&str]) -> String {
    let rows = dates.iter().zip(1..).map(|(date, id)| format!("{id},0901000001,new,{date}\n"));
    check_saved_on(
        saved_on,
        format!("order_id,phone,status,placed_at\n{}", rows.collect::<String>()),
    )
}

#[test]
fn dates_are_day_first_and_one_without_a_year_may_be_a_pre_order() {
    let november = ["2026-11-03", "2026-11-05", "2026-11-08"];
    for (saved_on, dates, expected) in [
        ("2026-11-05", ["03/11/2026", "05/11/2026", "08/11/2026"], november),
        ("2026-11-05", ["03/11", "05/11", "08/11"], november),
        ("2026-12-30", ["01/03", "29/12", "02/01"], ["2026-03-01", "2026-12-29", "2027-01-02"]),
        ("2027-01-02", ["31/12", "02/01", "15/02"], ["2026-12-31", "2027-01-02", "2026-02-15"]),
        ("2027-01-02", ["01/01", "16/01", "17/01"], ["2027-01-01", "2027-01-16", "2026-01-17"]),
    ] {
        let printed = check_dates(saved_on, &dates);
        expected.iter().for_each(|date| assert_has(&printed, date));
        assert_lacks(&printed, "month first");
    }
}

#[test]
fn dates_are_month_first_only_when_some_cannot_be_day_first() {
    let american = check_dates("2026-11-05", &["10/25/2026", "11/03/2026"]);
    ["month first", "2026-10-25", "2026-11-03"].iter().for_each(|it| assert_has(&american, it));

    let mixed = check_dates("2026-11-05", &["25/10/2026", "10/26/2026", "08/11/2026"]);
    for shown in ["2026-10-25", "2026-11-08", "line 3: column placed_at"] {
        assert_has(&mixed, shown);
    }
}

#[test]
fn a_phone_merged_over_two_orders_is_each_ones_and_a_total_is_neithers() {
    let printed = check_workbook(&["1,,new,tea", "2,,new,bun"], |sheet| {
        merge(sheet, [1, 2], [1, 1], "0901000001");
        merge(sheet, [1, 2], [5, 5], "90000");
    });
    assert_has(&printed, "  1 | 0901000001 | new | tea\n  2 | 0901000001 | new | bun\n");
    assert_has(&printed, "Cells not read: 2\n  line 2: column total: the cell is merged over");
}

#[test]
fn an_order_merged_over_its_item_rows_counts_everything_once() {
    let rows = [",0901000001,new,tea,2", ",0901000001,new,bun,1", "", ""];
    let printed = check_workbook(&rows, |sheet| {
        merge(sheet, [1, 2], [0, 0], "1");
        merge(sheet, [1, 2], [5, 5], "90000");
        for (cell, column) in "2,0901000002,new,tea,3".split(',').zip(0..) {
            merge(sheet, [3, 4], [column, column], cell);
        }
        merge(sheet, [5, 5], [0, 4], "Tổng cộng");
    });
    assert_has(&printed, "  1 | 0901000001 | new | 90.000đ | 2 × tea; 1 × bun\n");
    assert_has(&printed, &format!("  2 | 0901000002 | new | 3 × tea\n{ALL_READ}"));
}

#[test]
fn a_cell_merged_into_another_column_is_reported() {
    let printed = check_workbook(&["1,0901000001"], |sheet| merge(sheet, [1, 1], [2, 3], "new"));
    assert_has(&printed, "Cells not read: 1\n  line 2: column items: the cell is merged into");
}

#[test]
fn a_formula_is_read_by_its_saved_value_and_reported_without_one() {
    let printed = check_workbook(&["1,0901000001,new", "2,0901000002,new"], |sheet| {
        sheet.write(1, 5, Formula::new("=2*27000").set_result("54000")).unwrap();
        sheet.write(2, 5, Formula::new("=2*16000")).unwrap();
        sheet.write(2, 6, Formula::new("=1+1")).unwrap();
    });
    assert_has(&printed, "  1 | 0901000001 | new | 54.000đ\n  2 | 0901000002 | new\n");
    assert_has(&printed, "Cells not read: 1\n  line 3: column total: the formula has no saved");
}

fn inline_cells(cells: &str) -> String {
    cells.split(',').map(|it| format!(r#"<c t="inlineStr"><is><t>{it}</t></is></c>"#)).collect()
}

#[test]
fn a_formula_with_no_value_differs_from_one_whose_value_is_empty_or_zero() {
    let rows = [
        inline_cells("order_id,status,phone,total"),
        inline_cells("1,new") + "<c><f>X1</f></c><c><f>X2</f><v/></c>",
        inline_cells("2,new") + r#"<c t="str"><f>X1</f><v></v></c><c><f>X2</f><v>0</v></c>"#,
    ];
    let rows = rows.map(|cells| format!("<row>{cells}</row>")).concat();
    let printed = check(Parts { rows, ..Parts::default() }.zipped());
    assert_has(&printed, "  2 | no phone | new | 0đ\n");
    assert_has(&printed, "Cells not read: 2\n  line 2: column phone: the formula has no saved");
}

#[test]
fn an_error_value_is_reported_and_never_told() {
    let rows = ["1,#N/A,#REF!,tea", "#VALUE!,,,bun", ",,,cake"];
    let workbook = check_workbook(&rows, |sheet| {
        for (row, column, error) in [(1, 1, "#N/A"), (1, 2, "#REF!"), (2, 0, "#VALUE!")] {
            sheet.write(row, column, Formula::new("=X1").set_result(error)).unwrap();
        }
    });
    let csv = check(format!("{HEADER}\n{}\n", rows.join("\n")));
    for printed in [workbook, csv] {
        assert_has(&printed, "Orders: 1\n  1 | no phone | unknown | tea\nRows skipped: 2\n");
        assert_has(&printed, "line 3: column order_id: the cell shows a formula's error");
        assert_has(&printed, "Cells not read: 2\n  line 2: column phone: the cell shows");
    }
}

#[test]
fn a_number_format_gives_its_zeros_and_its_text() {
    for (column, value, format, shown) in [
        (0, 41, r#""DH"0000"#, "  DH0041 |"),
        (0, 12345, r#"\A\-000"#, "  A-12345 |"),
        (0, 41, r#""Đơn số "0"#, "  41 |"),
        (0, 41, "000000", "  000041 |"),
        (0, 1041, "#,##0.00", "  1041 |"),
        (1, 901000002, r"0000\ 000\ 000", "| 0901000002 |"),
        (5, 54, r#"#,##0"k""#, "54.000đ"),
        (5, 54000, r#"#,##0,"k""#, "54.000đ"),
        (5, 54000, r#"_-* #,##0\ [$₫-42A]_-;\-* #,##0;_-* "-"_-;_-@_-"#, "54.000đ"),
    ] {
        let printed = check_workbook(&["1,0901000001,new"], |sheet| {
            let format = Format::new().set_num_format(format);
            sheet.write_with_format(1, column, value, &format).unwrap();
        });
        assert_has(&printed, shown);
        assert_has(&printed, ALL_READ);
    }
    let printed = check_workbook(&["1,0901000001,new"], |sheet| {
        let format = |code| Format::new().set_num_format(code);
        sheet.write_with_format(1, 0, "41", &format(r#""DH"@"#)).unwrap();
        sheet.write_with_format(1, 5, 39, &format("\"$\"#,##0.00")).unwrap();
    });
    assert_has(&printed, "  DH41 |");
    assert_has(&printed, "| 39.00 $");
}

fn check_formatted(row: &str, column: u16, value: f64, format: &str) -> String {
    check_workbook(&[row], |sheet| {
        sheet.write_with_format(1, column, value, &Format::new().set_num_format(format)).unwrap();
    })
}

#[test]
fn a_format_gives_an_amount_its_currency_and_cents_and_a_quantity_nothing() {
    for (column, value, format, shown) in [
        (4, 2.0, r#""x"0"#, "| 2 × tea\n"),
        (4, 12.0, r#"0" chiếc""#, "| 12 × tea\n"),
        (5, 54000.0, r####"#"."###"."##0" đ""####, "| 54.000đ |"),
        (5, 54000.0, r#"#,##0"đ/đơn""#, "| 54.000đ |"),
        (5, 5000.0, "#,##0.00", "| 5.000đ |"),
        (5, 1234.567, r##""$"#,##0.00"##, "| 1234.57 $ |"),
        (5, 39.5, r##""$"#,##0.00"##, "| 39.50 $ |"),
        (5, 9999.0, r##""$"#,##0"##, "| 9999 $ |"),
    ] {
        let printed = check_formatted("1,0901000001,new,tea", column, value, format);
        assert_has(&printed, shown);
        assert_has(&printed, ALL_READ);
    }
}

#[test]
fn a_large_amount_that_only_its_format_calls_dollars_is_reported() {
    let check = |currency| {
        let row = format!("1,0901000001,new,tea,,,,,{currency}");
        check_formatted(&row, 5, 250_000.0, r#"_("$"* #,##0_)"#)
    };
    let printed = check("");
    assert_has(&printed, "  1 | 0901000001 | new | tea\n");
    assert_has(&printed, "line 2: column total: only the cell's format says dollars");
    assert_has(&check("USD"), &format!("| 250000 USD | tea\n{ALL_READ}"));
    assert_has(&check("VND"), &format!("| 250.000đ | tea\n{ALL_READ}"));
}

#[test]
fn an_unread_cell_is_not_taken_for_an_empty_one() {
    let rows = [
        "1,0901000001,Hoàn thành,tea,,,,,,#REF!",
        "2,0901000002,Đang giao,tea",
        "3,0901000003,new,tea,,2500",
        ",#REF!,#REF!,bun",
    ];
    let printed = check_workbook(&rows, |sheet| {
        sheet.write(2, 10, Formula::new("=X1")).unwrap();
        sheet.write(3, 8, Formula::new("=X1")).unwrap();
    });
    assert_has(&printed, "  1 | 0901000001 | unknown | tea\n  2 | 0901000002 | unknown | tea\n");
    assert_has(&printed, "  3 | 0901000003 | new | tea\nRows skipped: 1\n  line 5:");
}

#[test]
fn an_error_merged_over_two_orders_is_unread_in_both() {
    let printed = check_workbook(&["1,0901000001,done", "2,0901000002,done"], |sheet| {
        merge(sheet, [1, 2], [9, 9], "#REF!");
    });
    assert_has(&printed, "  2 | 0901000002 | unknown\nRows skipped: 0\nCells not read: 2\n");
}

#[test]
fn an_order_whose_first_number_is_an_error_goes_by_its_second() {
    let printed = check("Mã đơn,Mã đặt hàng,SĐT,Trạng thái\n#N/A,DH1,0901000001,Mới\n");
    assert_has(&printed, "  DH1 | 0901000001 | Mới\nRows skipped: 0\nCells not read: 1\n");
}

#[test]
fn a_row_without_its_last_cell_is_kept_despite_an_unreadable_amount() {
    for (header, cell) in [("Đã thanh toán", "đã ck"), ("Thu hộ", "đã ck"), ("Tổng tiền", "250")]
    {
        let printed = check(format!(
            "Mã đơn,SĐT,Trạng thái,Sản phẩm,{header},Ghi chú\n1,0901000001,Mới,Áo,{cell}\n"
        ));
        assert_has(&printed, "Orders: 1\n  1 | 0901000001 | Mới |");
    }
}

#[test]
fn a_product_or_variant_merged_over_item_rows_is_each_ones_and_a_quantity_is_neithers() {
    let printed = check_workbook(&["1,0901000001,new,,1,,,M", ",,,,2,,,L"], |sheet| {
        merge(sheet, [1, 2], [3, 3], "Áo");
    });
    assert_has(&printed, &format!("| 1 × Áo (M); 2 × Áo (L)\n{ALL_READ}"));

    let printed = check_workbook(&["1,0901000001,new,Áo", ",,,Quần"], |sheet| {
        merge(sheet, [1, 2], [4, 4], "2");
        merge(sheet, [1, 2], [7, 7], "M");
    });
    assert_has(&printed, "| new | Áo (M); Quần (M)\n");
    assert_has(&printed, "Cells not read: 2\n  line 2: column quantity: the cell is merged over");
}

#[test]
fn a_number_of_15_digits_is_exact_and_a_longer_one_is_reported() {
    let printed = check_workbook(&[",0901000001,new", ",0901000002,new"], |sheet| {
        sheet.write(1, 0, 987_654_321_098_765.0).unwrap();
        sheet.write(2, 0, 576_461_234_567_891_000.0).unwrap();
    });
    assert_has(&printed, "Orders: 1\n  987654321098765 |");
    assert_has(&printed, "line 3: column order_id: the spreadsheet has rounded");
}

#[test]
fn hidden_rows_rich_text_and_invisible_marks_are_read_as_plain_text() {
    let printed =
        check_workbook(&["1,0901\u{2060}000001,new", "2,0901000002,new,b\u{ad}un"], |sheet| {
            let (bold, plain) = (Format::new().set_bold(), Format::new());
            sheet.write_rich_string(1, 3, &[(&bold, "iced "), (&plain, "tea")]).unwrap();
            sheet.set_row_hidden(2).unwrap();
        });
    assert_has(&printed, "  1 | 0901000001 | new | iced tea\n  2 | 0901000002 | new | bun\n");
}

#[test]
fn dates_that_count_from_1904_are_read() {
    let (header, order) = ("order_id,phone,status,placed_at", "1,0901000001,new");
    let [header, order] = [header, order].map(inline_cells);
    let parts = Parts {
        workbook_properties: r#"<workbookPr date1904="1"/>"#.to_owned(),
        styles: r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs>"#.to_owned(),
        rows: format!(r#"<row>{header}</row><row>{order}<c s="1"><v>44927.5</v></c></row>"#),
        ..Parts::default()
    };
    assert_has(&check(parts.zipped()), "2027-01-02 12:00");
}
