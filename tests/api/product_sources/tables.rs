//! Products from a file and from a Google Sheet.

use std::{
    fs::File,
    sync::{Arc, Mutex},
    time::{Duration, UNIX_EPOCH},
};

use jiff::Timestamp;

use super::{Opened, lines};
use crate::support::{World, assert_has, google, until};

const FILE: &str = "[products]\nfile = 'products.csv'\n";
const HEADER: &str = "Mã hàng,Tên hàng,Giá bán,Tồn kho";

#[test]
fn a_file_is_due_at_first_and_then_once_it_has_settled_on_a_change() {
    let mut opened = Opened::new(FILE);
    opened.world.write("products.csv", format!("{HEADER}\nSP1,Nón lá,50000,3\n"));
    let saved_at = Timestamp::from_second(1_600_000_000).unwrap();
    let file = File::options().write(true).open(opened.world.path("products.csv")).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(1_600_000_000)).unwrap();
    let looks = |opened: &mut Opened| [(); 3].map(|()| opened.source.is_due());
    assert!(opened.source.is_due());

    let imported = opened.read().unwrap();

    assert_eq!(lines(&imported.products), ["SP1 | Nón lá |  | 50.000đ | 3"]);
    assert_eq!(imported.saved_at, saved_at);
    assert!(imported.read_at > saved_at && imported.report.is_some());
    assert_eq!(looks(&mut opened), [false; 3]);

    opened.world.write("products.csv", format!("{HEADER}\nSP1,Nón lá,55000,12\n"));

    assert_eq!(looks(&mut opened), [false, true, false]);
    assert_eq!(lines(&opened.products()), ["SP1 | Nón lá |  | 55.000đ | 12"]);

    opened.world.write("products.csv", format!("{HEADER}\nSP1,Nón lá,55000,1"));
    assert_has(&opened.failure(), "products.csv, line 2");
}

#[test]
fn a_missing_or_bad_file_is_named_and_is_read_again_when_it_is_mended() {
    let mut opened = Opened::new(&format!("{FILE}[products.columns]\nprice = 'Khách trả'"));
    assert_has(&opened.read().err().unwrap().to_string(), "products.csv");
    assert!(!opened.source.is_due());

    opened.world.write("products.csv", format!("{HEADER}\nSP1,Nón lá,50000,3\n"));
    until("the new file", || opened.source.is_due());
    let error = opened.failure();
    assert_has(&error, "products.csv");
    assert_has(&error, "Khách trả");

    opened.world.write("products.csv", format!("{HEADER},Khách trả\nSP1,Nón lá,50000,3,45000\n"));
    until("the mended file", || opened.source.is_due());
    assert_eq!(lines(&opened.products()), ["SP1 | Nón lá |  | 45.000đ | 3"]);
}

#[test]
fn a_sheet_is_read_and_is_tried_again_soon_after_a_failure() {
    let table = [HEADER, "SP1,Nón lá,50.000,3", "SP2,Quạt,20.000,"].map(str::to_owned);
    let rows = Arc::new(Mutex::new(Some(table.to_vec())));
    let (server, key) = google::start(&rows);
    let tables = format!(
        "[products.sheet]\nid = 'https://docs.google.com/spreadsheets/d/sheet-1/edit#gid=1234'
         key_file_env = 'GOOGLE_KEY_FILE'\npoll_seconds = 3600\napi_base = '{}'",
        server.url()
    );
    let mut opened = Opened::try_in(World::blank().file("key.json", key), &tables).unwrap();
    assert!(opened.source.is_due());

    let imported = opened.read().unwrap();

    let expected = ["SP1 | Nón lá |  | 50.000đ | 3", "SP2 | Quạt |  | 20.000đ | Uncounted"];
    assert_eq!(lines(&imported.products), expected);
    assert_eq!(imported.saved_at, imported.read_at);
    assert!(!opened.source.is_due());

    *rows.lock().unwrap() = None;
    assert_eq!(opened.failure(), "[products.sheet]: the answer was HTTP 503");
    until("another try", || opened.source.is_due());

    *rows.lock().unwrap() = Some(vec!["Ngày,Thu,Chi".to_owned()]);
    assert_has(&opened.failure(), "[products.sheet]");
}
