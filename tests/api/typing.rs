//! The ways that customers really type numbers and phones.

use shopbot::domain::Mentions;

#[test]
fn an_order_number_is_read_whatever_touches_it() {
    for text in [
        "đơn 1041.sđt 0901000001",
        "don 1041-sdt",
        "đơn 1041...sao lâu vậy",
        "đơn 1041nha",
        "Đơn1041nhé",
        "đơn số1041",
        "mã đơn là1041",
        "order no.1041",
        "madon1041",
        "đơn 1041, 123/4 Lê Lợi",
        "đơn 1041 k thấy giao",
        "#1041ạ",
        "mã 1041 tới đâu rồi",
        "#1041 hết bao nhiêu",
        "1041 0901000001",
        "sđt 0901000001, 1041",
    ] {
        let mentions = Mentions::in_text(text);
        assert_eq!(mentions.marked, ["1041"], "{text}");
        assert!(mentions.numbers.contains(&"1041".parse().unwrap()), "{text}");
    }
    assert_eq!(Mentions::in_text("orders 1041 and 9999").marked, ["1041", "9999"]);
    assert_eq!(Mentions::in_text("đơn web_hn/155, #ĐH0042.").marked, ["web_hn/155", "ĐH0042"]);
    assert_eq!(Mentions::in_text("đơn A 1001").marked, ["A-1001"]);
    let long = Mentions::in_text("đơn DH0301270001");
    assert_eq!((long.marked, long.phones), (vec!["DH0301270001".to_owned()], vec![]));
}

#[test]
fn prices_quantities_and_coupons_are_not_looked_up() {
    for text in [
        "đơn 150,000 có freeship ko",
        "đơn 150.000đ",
        "đơn 150000",
        "đơn 200 nghìn thì sao",
        "đơn 150k",
        "đơn 150 k",
        "đơn 200ng",
        "nhung ma 150 ngan",
        "nhưng mà 1500",
        "order 100 ly",
        "order 2 coffees",
        "mã SALE50 còn ko",
        "order 0901000001",
    ] {
        assert_eq!(Mentions::in_text(text).marked, [""; 0], "{text}");
    }
}

#[test]
fn a_phone_is_read_among_dates_and_a_date_is_no_phone() {
    for text in [
        "đơn 02.01 0901 000 001",
        "0901‑000‑001",
        "0901,000,001",
        "901 000 001",
        "sđt0901000001",
        "1041 +84 901 000 001",
    ] {
        assert_eq!(Mentions::in_text(text).phones, ["0901000001".parse().unwrap()], "{text}");
    }
    for text in ["03.01.2027 08:30", "05-01-2027 14h", "500 000 000"] {
        assert_eq!(Mentions::in_text(text).phones, [], "{text}");
    }
}
