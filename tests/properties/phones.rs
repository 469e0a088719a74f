use proptest::{collection::vec, prelude::*, sample::select};
use shopbot::domain::Phone;

use crate::seeded;

fn read(text: &str) -> Option<String> {
    text.parse::<Phone>().ok().map(|phone| phone.to_string())
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn every_spelling_of_a_vietnamese_phone_reads_the_same(
        national in "[35789][0-9]{8}|2[0-9]{9}",
        prefix in select(vec!["0", "", "84", "+84", "0084", "(+84) ", "+84 (0)"]),
        gaps in vec(select(vec!["", "", " ", ".", "-", "\u{a0}"]), 10),
    ) {
        let spaced: String = national.chars().zip(gaps).map(|(digit, gap)| format!("{digit}{gap}")).collect();
        prop_assert_eq!(read(&format!("{prefix}{spaced}")), Some(format!("0{national}")));
    }

    #[test]
    fn a_phone_that_was_read_reads_as_itself(text in "[+0]{0,2}(84)?[0-9]{7,12}|.{0,16}") {
        if let Some(phone) = read(&text) {
            prop_assert_eq!(read(&phone), Some(phone));
        }
    }

    #[test]
    fn order_numbers_and_prices_are_no_phones(text in "#?[0-9]{1,8}|[0-9]{1,2}\\.000\\.000") {
        prop_assert_eq!(read(&text), None);
    }
}

#[test]
fn retired_prefixes_and_foreign_phones_are_read() {
    assert_eq!(read("0168 123 4567").as_deref(), Some("0381234567"));
    assert_eq!(read("+1 (415) 555-0123").as_deref(), Some("+14155550123"));
}
