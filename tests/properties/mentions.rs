//! Phones and order numbers, as people type them in a sentence.

use proptest::{collection::vec, prelude::*, sample::select};
use shopbot::domain::{Mentions, OrderNumber, Phone};
use unicode_normalization::UnicodeNormalization;

use crate::seeded;

/// A mobile phone, and one way to type it.
fn typed_phone() -> impl Strategy<Value = (Phone, String)> {
    let prefix = select(vec!["0", "84", "+84", "+84 ", "(+84) ", "0084 ", "+84 (0)"]);
    let cuts = select(vec![vec![], vec![3, 6], vec![2, 5], vec![2, 6], vec![1, 3, 5, 7]]);
    let gap = select(vec![" ", ".", "-", "\u{a0}", " - "]);
    ("[35789][0-9]{8}", prefix, cuts, gap).prop_map(|(national, prefix, cuts, gap)| {
        let mut grouped = national.clone();
        cuts.iter().rev().for_each(|&at| grouped.insert_str(at, gap));
        (format!("0{national}").parse().unwrap(), format!("{prefix}{grouped}"))
    })
}

fn marker() -> impl Strategy<Value = &'static str> {
    select(vec![
        "#",
        "# ",
        "order ",
        "Order #",
        "order no. ",
        "my order number is ",
        "đơn ",
        "ĐƠN ",
        "đơn",
        "don hang ",
        "mã đơn: ",
        "mã đơn hàng của mình là ",
        "đơn số ",
    ])
}

fn number(text: &str) -> OrderNumber {
    text.parse().unwrap()
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn a_phone_is_found_in_a_sentence_and_gives_no_order(
        before in select(vec!["", "sđt ", "sdt:", "SĐT", "my phone is ", "cho 2 ly, số ", "📞"]),
        (phone, typed) in typed_phone(),
        after in select(vec!["", ".", " nhé", "ạ", ", thanks", "\nkiểm tra giúp", " 2 ly"]),
    ) {
        let mentions = Mentions::in_text(&format!("{before}{typed}{after}"));
        prop_assert_eq!(mentions.phones, [phone]);
        prop_assert_eq!(mentions.marked, [""; 0]);
    }

    #[test]
    fn a_number_and_a_phone_are_told_apart_in_either_order(
        marker in marker(),
        digits in "[1-9][0-9]{2,4}[1-9]",
        (phone, typed) in typed_phone(),
        between in select(vec![" ", ", ", "\n", " - ", " sđt ", "/"]),
        phone_first: bool,
    ) {
        let text = match phone_first {
            true => format!("{typed}{between}{marker}{digits}"),
            false => format!("{marker}{digits}{between}{typed}"),
        };
        let mentions = Mentions::in_text(&text);
        prop_assert_eq!(mentions.phones, [phone], "{}", text);
        prop_assert!(mentions.numbers.contains(&number(&digits)), "{}", text);
        prop_assert_eq!(mentions.marked, [digits], "{}", text);
    }

    #[test]
    fn a_phone_after_the_word_order_is_not_the_orders_number(
        marker in select(vec!["đơn ", "đơn của ", "order ", "đơn hàng số "]),
        (phone, typed) in typed_phone(),
    ) {
        let mentions = Mentions::in_text(&format!("{marker}{typed}"));
        prop_assert_eq!(mentions.phones, [phone]);
        prop_assert_eq!(mentions.marked, [""; 0]);
    }

    #[test]
    fn two_phones_are_both_found(
        phones in vec(typed_phone(), 2),
        between in select(vec![" ", ", ", " hoặc ", "/", "\n", " - "]),
    ) {
        let (phones, typed): (Vec<_>, Vec<_>) = phones.into_iter().unzip();
        prop_assert_eq!(Mentions::in_text(&typed.join(between)).phones, phones);
    }

    #[test]
    fn a_number_with_letters_is_read_however_it_is_joined(
        marker in select(vec!["#", "order ", "mã đơn "]),
        series in select(vec!["A", "DH", "HD"]),
        joint in select(vec!["", "-", " ", "_"]),
        digits in "[1-9][0-9]{2,4}[1-9]",
        after in select(vec!["", "?", ".", " ạ", " tới đâu rồi"]),
    ) {
        let mentions = Mentions::in_text(&format!("{marker}{series}{joint}{digits}{after}"));
        let marked: Vec<_> = mentions.marked.iter().map(|typed| number(typed)).collect();
        prop_assert_eq!(marked, [number(&format!("{series}{digits}"))]);
    }

    #[test]
    fn quantities_prices_and_times_are_not_marked_as_orders(
        marker in select(vec!["order ", "đơn ", "đơn hàng "]),
        amount in "[1-9][0-9]? ly|[1-9][0-9]{1,2}(k|K|\\.000|\\.000đ|,000|000đ)|1?[0-9](h|h30|:30)",
    ) {
        prop_assert_eq!(Mentions::in_text(&format!("{marker}{amount}")).marked, [""; 0]);
    }

    #[test]
    fn the_keyboards_way_with_accents_and_digits_changes_nothing(
        marker in marker(),
        digits in "[1-9][0-9]{3}",
        (_, typed) in typed_phone(),
    ) {
        let text = format!("{marker}{digits}, số {typed}");
        let widen = |c: char| c.to_digit(10).and_then(|d| char::from_u32(0xff10 + d)).unwrap_or(c);
        let other: String = text.nfd().map(widen).collect();
        prop_assert_eq!(Mentions::in_text(&other), Mentions::in_text(&text));
    }

    #[test]
    fn no_text_yields_a_number_whose_digits_it_lacks(text in "([0-9]{1,5}|[ #+./()-]|đơn|A|\\PC){0,24}") {
        let digits = |text: &str| text.nfkc().filter(char::is_ascii_digit).collect::<String>();
        for number in Mentions::in_text(&text).numbers {
            prop_assert!(digits(&text).contains(&digits(number.as_str())), "{}", number);
        }
    }
}

/// Whatever an order source may hold as a number.
fn any_number() -> impl Strategy<Value = String> {
    prop_oneof![
        "[0-9]{6}[A-Z0-9]{8}",
        "[0-9]{1,19}",
        "[A-Za-z]{2,12}",
        "#?[A-Za-zĐ0-9]{1,8}([-_/. ][A-Za-z0-9]{1,7}){0,3}",
        "[A-Z0-9]{1,40}",
    ]
}

proptest! {
    #![proptest_config(seeded(4096))]

    #[test]
    fn any_number_that_a_source_can_hold_is_found_as_it_is_typed(
        before in prop_oneof![marker(), select(vec!["", "0901000001 ", "kiểm tra giúp: ", "("])],
        typed in any_number(),
        after in select(vec!["", "?", ".", ")", " nhé", " 0901000001", "\nsđt 0901000001"]),
    ) {
        let text = format!("{before}{}{typed}{after}", if before == "đơn" { " " } else { "" });
        prop_assert!(number(&typed).is_written_in(&text), "{}", text);
        // One word with a digit is also remembered, for a phone that comes much later.
        if typed.contains(|c: char| c.is_ascii_digit()) && !typed.contains(' ') {
            prop_assert!(Mentions::in_text(&text).numbers.contains(&number(&typed)), "{}", text);
        }
    }

    #[test]
    fn a_number_is_not_found_inside_a_longer_word(typed in "[A-Z0-9]{1,12}", more in "[A-Z0-9]{1,3}") {
        for text in [format!("{more}{typed}"), format!("{typed}{more}")] {
            prop_assert!(!number(&typed).is_written_in(&text), "{}", text);
        }
    }

    #[test]
    fn a_marketplaces_number_is_marked_whole(
        marker in marker(),
        typed in "2[5-9][01][0-9][0-3][0-9][A-Z][A-Z0-9]{7}|5[0-9]{17}|(SO|ID|NO|MA|HD|LA)-?[1-9][0-9]{3,6}|[A-Z]{2,5}[0-9]{3}[-/][0-9]{2}",
        after in select(vec!["", "?", ".", " nhé", "nhé", " 0901000001"]),
    ) {
        // Letters that touch a word cannot be told from it.
        let gap = if marker == "đơn" { " " } else { "" };
        let after = if typed.ends_with(char::is_alphabetic) && after == "nhé" { "" } else { after };
        prop_assert_eq!(Mentions::in_text(&format!("{marker}{gap}{typed}{after}")).marked, [typed]);
    }
}

#[test]
fn nothing_is_marked_where_only_part_of_a_number_could_be() {
    let marked = |text| Mentions::in_text(text).marked;
    for text in ["đơn DH 2027 001", "MA123 còn không", "#sale", "đơn 250ml", "đơn 12/345 Lê Lợi"]
    {
        assert_eq!(marked(text), [""; 0], "{text}");
    }
    assert_eq!(marked("đơn 1041/1042"), ["1041", "1042"]);
    assert_eq!(marked("don 1041nha"), ["1041"]);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn merged_messages_mention_what_one_would_and_survive_storing(
        messages in vec((marker(), "104[1-4]", typed_phone()), 0..5),
    ) {
        let texts: Vec<_> =
            messages.iter().map(|(marker, digits, (_, phone))| format!("{marker}{digits}, {phone}")).collect();
        let stored = texts.iter().map(|text| serde_json::to_string(&Mentions::in_text(text)).unwrap());
        let each: Vec<Mentions> = stored.map(|json| serde_json::from_str(&json).unwrap()).collect();
        prop_assert_eq!(Mentions::merge(&each), Mentions::in_text(&texts.join(";\n")));
    }
}

#[test]
fn empty_lists_are_not_stored() {
    let stored = |text| serde_json::to_string(&Mentions::in_text(text)).unwrap();
    assert_eq!(stored("xin chào"), "{}");
    assert_eq!(stored("1041"), r#"{"numbers":["1041"]}"#);
    assert!(serde_json::from_str::<Mentions>("{}").unwrap().is_empty());
}

#[test]
fn of_a_long_list_the_first_orders_and_both_ends_are_kept() {
    let text: String = (1000..1200).map(|n| format!("#{n}, 090100{n}; ")).collect();
    let Mentions { phones, numbers, marked } = Mentions::in_text(&text);

    assert_eq!(marked, Vec::from_iter((1000..1010).map(|n| n.to_string())));
    assert_eq!((phones.len(), numbers.len()), (16, 100));
    assert_eq!([phones[0].as_str(), phones[15].as_str()], ["0901001000", "0901001199"]);
    assert!(numbers.contains(&number("1000")) && numbers.contains(&number("1199")));
}

#[test]
fn a_number_at_the_end_of_what_is_read_is_not_cut_into_another() {
    let mentions = Mentions::in_text(&format!("#1041{}#10425", " ".repeat(4990)));
    assert_eq!((mentions.numbers, mentions.marked), (vec![number("1041")], vec!["1041".into()]));
}

#[test]
fn mentions_and_the_proof_stay_small_whatever_is_typed() {
    let shapes = crate::awkward::messages();
    let each: Vec<_> = shapes.iter().map(|shape| Mentions::in_text(&shape.input(20_000))).collect();
    let mut proof = shopbot::access::Proof::default();
    for mentions in each.iter().chain([&Mentions::merge(&each)]) {
        proof.add(mentions);
        assert!(serde_json::to_string(mentions).unwrap().len() < 6000, "{mentions:?}");
        assert!(serde_json::to_string(&proof).unwrap().len() < 6000, "{proof:?}");
    }
}
