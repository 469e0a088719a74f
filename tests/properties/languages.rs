use shopbot::{
    domain::Language::{En, Vi},
    sentences::language_of_message,
};

#[test]
fn a_message_has_a_language_only_when_that_is_clear() {
    for (text, language) in [
        ("Chào shop, mấy giờ mở cửa?", Some(Vi)),
        ("cho minh 2 to to, 1 to nho nhe", Some(Vi)),
        ("Do you deliver?", Some(En)),
        ("I want 2 bạc xỉu, please deliver to Lê Lợi", Some(En)),
        ("Cho 2 tô to, 1 tô nhỏ", None),
        ("Thế cái đỏ đó to không?", None),
        ("the cai do do to ko", None),
        ("Áo đỏ size to, ship Mỹ Tho", None),
        ("hi hi hi", None),
        ("order bac xiu, thanks", None),
    ] {
        assert_eq!(language_of_message(text), language, "{text}");
    }
}
