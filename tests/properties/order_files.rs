//! Any order number that a file is read to hold is found again.

use proptest::prelude::*;
use shopbot::{
    config::Profile,
    orders::{Checked, Orders, check_file},
};

use crate::seeded;

/// The number as the file's one order shows it, if the order was read, after checking that it is found by that.
fn found_as(cell: &str) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    let (file, shop) = (folder.path().join("orders.csv"), folder.path().join("shop.toml"));
    let cell = cell.replace('"', "\"\"");
    std::fs::write(&file, format!("\u{feff}id,phone,status\n\"{cell}\",0901000001,new\n")).unwrap();
    std::fs::write(&shop, "name = 'Shop'\n[orders]\nfile = 'orders.csv'").unwrap();
    let shop = Profile::load(&shop).unwrap();
    let Ok(Checked::Table(preview)) = check_file(&file, &shop) else { return None };
    assert_eq!(preview.samples.len(), preview.count);
    let label = preview.samples.first()?.label.clone();

    let orders = Orders::open(&shop, &Default::default()).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let found = runtime.block_on(orders.by_number(&label.parse().unwrap())).unwrap();
    assert_eq!(found.map(|order| order.label).as_ref(), Some(&label));
    Some(label)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_number_that_is_read_is_found(
        cell in "[0-9]{0,4}[0-9A-Ea-eĐđ１#_/.,'+=\" \t\u{a0}\u{1e}\u{1f}\u{200b}\u{301}-]{0,5}[0-9]{0,4}",
    ) {
        found_as(&cell);
    }

    #[test]
    fn a_marketplaces_number_is_read_as_it_is(cell in "[0-9]{6}[0-9A-Z]{8}|[0-9]{6}E[0-9]{7}|5[0-9]{17}") {
        prop_assert_eq!(found_as(&cell), Some(cell));
    }
}

#[test]
fn a_rounded_number_is_refused_and_invisible_marks_are_dropped() {
    for rounded in ["5.76E+17", "5,76461E+17", "6E+17", "5.76E17"] {
        assert_eq!(found_as(rounded), None, "{rounded}");
    }
    assert_eq!(found_as("A-10\u{200b}01").unwrap(), "A-1001");
}
