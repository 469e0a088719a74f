//! Tables of messages and what they mention. `mentions.rs` has the properties.

use shopbot::domain::{Mentions, Phone, phones_in, without_phones};

/// Fails with every row for which `read` gives something else.
#[track_caller]
fn check(rows: &[(&str, &[&str])], read: impl Fn(&str) -> Vec<String>) {
    let wrong: Vec<_> = rows
        .iter()
        .filter(|(text, expected)| read(text) != *expected)
        .map(|(text, expected)| format!("{text:?} gives {:?}, not {expected:?}", read(text)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn digits(phones: Vec<Phone>) -> Vec<String> {
    phones.iter().map(|phone| phone.as_str().to_owned()).collect()
}

#[test]
fn a_number_is_marked_only_where_the_customer_calls_it_an_order() {
    let rows: &[(&str, &[&str])] = &[
        ("#7", &["7"]),
        ("đơn 7", &[]),
        ("1041", &[]),
        ("đơn1041nhé", &["1041"]),
        ("đơn hd1041", &["hd1041"]),
        ("#1041 #1041", &["1041"]),
        // A list goes on while the numbers are of one length.
        ("đơn 1041 và 1042", &["1041", "1042"]),
        ("orders 1041, 1042 or 1043", &["1041", "1042", "1043"]),
        ("đơn 1041 và 2 ly nữa", &["1041"]),
        // "Mã" alone needs a question about progress, and "mà" is another word.
        ("mã 1041 còn không", &[]),
        ("mã 1041 tới đâu rồi", &["1041"]),
        ("mà 1041 tới đâu rồi", &[]),
        // A message that is only a number and a phone needs no marker.
        ("1041 0901000001", &["1041"]),
        ("sđt 0901000001, mã 1041", &["1041"]),
        ("giao tới 1041 Lê Lợi, 0901000001", &[]),
        // Prices, quantities and dates.
        ("đơn 150 nghìn", &[]),
        ("đơn 150000", &[]),
        ("đơn 100 ly", &[]),
        ("đơn 02/01/2027", &[]),
    ];
    check(rows, |text| Mentions::in_text(text).marked);
}

#[test]
fn any_word_with_a_digit_may_be_an_orders_number() {
    let rows: &[(&str, &[&str])] = &[
        ("xin chào", &[]),
        ("cho 2 ly", &["2"]),
        ("a-1001.", &["A1001", "1001"]),
        ("so1041nhe", &["SO1041NHE", "SO1041", "1041", "1041NHE"]),
    ];
    check(rows, |text| Mentions::in_text(text).numbers.iter().map(ToString::to_string).collect());
}

#[test]
fn a_customers_phone_is_told_from_other_digits() {
    let rows: &[(&str, &[&str])] = &[
        ("sdt0901000001", &["0901000001"]),
        ("09.01.23.45.67", &["0901234567"]),
        ("028 3822 1234", &["02838221234"]),
        ("901000001", &["0901000001"]),
        ("901 000 001", &["0901000001"]),
        ("090100000", &[]),
        ("#0901000001", &[]),
        ("DH0901000001", &[]),
        ("900000000", &[]),
        ("09-01-2027 10", &[]),
        ("03/01 - 05/01 10h", &[]),
    ];
    check(rows, |text| digits(Mentions::in_text(text).phones));
}

#[test]
fn a_shops_text_gives_all_its_phones() {
    let rows: &[(&str, &[&str])] = &[
        ("Hotline0901000001", &["0901000001"]),
        ("Gọi 𝟎𝟗𝟎𝟏 𝟎𝟎𝟎 𝟎𝟎𝟏 hoặc 0901.000.002", &["0901000001", "0901000002"]),
        ("Mở cửa 07:00-22:00 từ 03.01.2027", &[]),
    ];
    check(rows, |text| digits(phones_in(text)));
}

#[test]
fn a_phone_is_hidden_after_a_label_or_where_the_caller_says() {
    for (text, if_labelled, always) in [
        ("Đã giao, gọi 0901 000 001 nhé", "Đã giao, gọi … nhé", "Đã giao, gọi … nhé"),
        ("SĐT: +84901000001", "SĐT: …", "SĐT: …"),
        ("vận đơn 0901000001", "vận đơn 0901000001", "vận đơn …"),
        ("gọi 2 lần", "gọi 2 lần", "gọi 2 lần"),
    ] {
        assert_eq!(without_phones(text, |_, _| false), if_labelled);
        assert_eq!(without_phones(text, |_, _| true), always);
    }
}
