//! Products as tills, web shops and owners write them down.

use std::collections::HashSet;

use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};
use shopbot::{
    catalogue::{Picture, Product, Stock},
    products::from_table::{self, Hints, Import},
};

use crate::{
    orders_exports::workbook,
    support::{World, assert_has, assert_lacks},
};

pub const KIOTVIET: &str = include_str!("product_exports/kiotviet.csv");
pub const WOOCOMMERCE: &str = include_str!("product_exports/woocommerce.csv");
const SHOPIFY: &str = include_str!("product_exports/shopify.csv");
/// Every cost price in these files.
pub const COST: &str = "777";

fn read(file: impl AsRef<[u8]>) -> Import {
    read_at("2027-01-01T00:00Z", file)
}

fn read_at(time: &str, file: impl AsRef<[u8]>) -> Import {
    let mut hints = Hints::default();
    hints.time = Some(time.parse().unwrap());
    let import = from_table::parse(file.as_ref(), &hints).unwrap();
    assert_lacks(&format!("{import:?}"), COST);
    import
}

fn refusal(file: &str) -> String {
    from_table::parse(file.as_bytes(), &Hints::default()).unwrap_err().to_string()
}

/// Each variant as `product's id > its id: its name, price, stock`.
fn listed(products: &[Product]) -> Vec<String> {
    let lines = products.iter().flat_map(|product| {
        product.variants.iter().map(|it| {
            let price = it.price.map_or("staff".to_owned(), |price| price.0.to_string());
            format!("{} > {}: {}, {price}, {:?}", product.id, it.id, it.name, it.stock)
        })
    });
    lines.collect()
}

fn remarks(Import { report, .. }: &Import) -> String {
    let lists = [&report.skipped, &report.unread, &report.duplicates];
    lists.iter().flat_map(|list| &list.first).map(|remark| format!("{remark}\n")).collect()
}

/// Reads `file`, which must give `variants` and no remark.
#[track_caller]
fn assert_reads(file: impl AsRef<[u8]>, variants: &[&str]) -> Import {
    let import = read(file);
    assert_eq!(listed(&import.products), variants);
    assert_eq!(remarks(&import), "");
    import
}

fn url(name: &str) -> Option<Picture> {
    Some(Picture::Url(format!("https://img.example/{name}.jpg")))
}

fn typed_workbook(rows: &[&str], change: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (cells, row) in rows.iter().zip(0..) {
        sheet.write_row(row, 0, cells.split(',')).unwrap();
    }
    change(sheet);
    workbook.save_to_buffer().unwrap()
}

mod exports;
mod invariants;
mod typed;

#[test]
fn check_shows_columns_counts_samples_and_what_was_left_out() {
    let file =
        format!("{KIOTVIET}Hàng hóa,Khác,SP040,Nơ\u{202e}\u{1b}[2J,35,777,vài,0,,,1,,,,1,1\n");

    let shown = World::blank().file("export", file).cli(&["products", "check", "export"]).success();

    for line in [
        "  price           Giá bán\n",
        "Not kept: Giá vốn, Tồn nhỏ nhất, Quy đổi\n",
        "Products: 4, with 6 variants, of which 2 sold out\n",
        "    Đen / M | SP001 | 150.000đ | 1200 in stock\n",
        "Prices left to staff: 2\n  Gói quà\n",
        "Rows left out: 2 inactive",
        "  line 9: column Giá bán: this is too little to be đồng",
    ] {
        assert_has(&shown, line);
    }
    [COST, "\u{1b}", "\u{202e}"].iter().for_each(|text| assert_lacks(&shown, text));
}

#[test]
fn check_without_a_file_reads_the_shop_files_source_with_its_columns() {
    let shop = "name = 'Shop'\n[products]\nfile = 'menu.csv'\n[products.columns]\nprice = 'Tại quán'\nstock = ''";
    let world = World::blank()
        .file("shop.toml", shop)
        .file("menu.csv", "Tên,Giá,Tại quán,SL\nTrà,30k,25k,0\n");

    let shown = world.cli(&["products", "check"]).success();

    assert_has(&shown, "with 1 variant, of which");
    assert_has(&shown, "  Trà\n    25.000đ\n");
    assert_has(&shown, "Not kept: Giá, SL\n");
    world.write("shop.toml", "name = 'Shop'");
    assert_has(&world.cli(&["products", "check"]).failure(), "the shop file has no [products]");
}
