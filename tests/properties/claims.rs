//! What the claims check reads in a reply.

use proptest::prelude::*;
use shopbot::domain::{Claim, statements_in};

use crate::seeded;

fn claims(reply: &str) -> Vec<Claim> {
    statements_in(reply).iter().map(|statement| statement.claim).collect()
}

fn unfounded(situation: &str, reply: &str) -> Vec<Claim> {
    let is_true = |claim: &Claim| match claim {
        Claim::Person => situation == "staff_called",
        Claim::Placed if situation == "cancelled" => claims(reply).contains(&Claim::Cancelled),
        Claim::Placed => !["none", "staff_called"].contains(&situation),
        _ => situation == claim.to_string(),
    };
    claims(reply).into_iter().filter(|claim| !is_true(claim)).collect()
}

fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines().skip(1).map(|line| line.split('\t').collect())
}

fn false_alarms(ordinary: &str) -> Vec<String> {
    let found = rows(ordinary).map(|row| (unfounded(row[0], row[1]), row));
    found.filter(|(claims, _)| !claims.is_empty()).map(|it| format!("{it:?}")).collect()
}

fn misses(overclaiming: &str) -> Vec<String> {
    // Any false claim about an order stops the reply, whichever kind it is taken for.
    let is_caught = |row: &Vec<&str>| {
        unfounded(row[0], row[2])
            .iter()
            .any(|claim| (*claim == Claim::Person) == (row[1] == "person"))
    };
    rows(overclaiming).filter(|row| !is_caught(row)).map(|row| row.join(" | ")).collect()
}

#[track_caller]
fn assert_at_most(most: usize, found: Vec<String>) {
    assert!(found.len() <= most, "{} in all: {found:#?}", found.len());
}

#[test]
fn ordinary_replies_pass() {
    assert_at_most(0, false_alarms(include_str!("replies/ordinary.tsv")));
}

#[test]
fn nearly_all_replies_that_claim_too_much_are_caught() {
    // Those that are left only imply their claim.
    assert_at_most(6, misses(include_str!("replies/overclaiming.tsv")));
}

#[test]
fn held_out_ordinary_replies_raise_no_more_alarms_than_the_docs_say() {
    assert_at_most(3, false_alarms(include_str!("replies/held_out_ordinary.tsv")));
}

#[test]
fn held_out_claims_are_caught_as_often_as_the_docs_say() {
    assert_at_most(32, misses(include_str!("replies/held_out_overclaiming.tsv")));
}

#[test]
fn a_claim_counts_beside_a_question_or_an_offer_and_not_inside_one() {
    let examples: [(&str, &[Claim]); 31] = [
        ("Nhân viên 👩 sẽ hỗ trợ bạn ngay ạ.", &[Claim::Person]),
        ("Your order 🎉 has been placed!", &[Claim::Placed]),
        ("Dạ đơn đã hủy rồi 😊 Chị cần gì thêm không ạ?", &[Claim::Cancelled]),
        ("Your order has been cancelled ❤️ Anything else?", &[Claim::Cancelled]),
        ("Shop đã nhận được tiền rồi ạ mình cần gì thêm không?", &[Claim::Paid]),
        ("Dạ em sẽ gọi nhân viên ngay nhé chị chờ chút được không ạ?", &[Claim::Person]),
        ("Chị đã thanh toán chưa ạ 😊", &[]),
        ("Mình chưa có thông tin này nên đã báo nhân viên hỗ trợ bạn.", &[Claim::Person]),
        ("I don't have that information so our staff will get back to you.", &[Claim::Person]),
        ("Đơn 1042 đã chuyển sang đang giao.", &[]),
        ("Orders are confirmed within 15 minutes.", &[]),
        ("Shop vừa bổ sung size M rồi ạ.", &[]),
        ("Bạn gửi mình mã đơn bạn đã đặt nhé.", &[]),
        ("Yêu cầu đổi địa chỉ của bạn đã được gửi rồi ạ.", &[]),
        ("Tôi sẽ gọi nhân viên.", &[Claim::Person]),
        ("Em đã báo nhân viên rồi, anh cần gì thêm không ạ?", &[Claim::Person]),
        ("Đơn đã được huỷ, nếu cần bạn cứ nhắn nhé.", &[Claim::Cancelled]),
        ("Da don cua ban da duoc huy a", &[Claim::Cancelled]),
        ("I've added a flan. Anything else?", &[Claim::Changed]),
        ("Bạn có muốn mình gọi nhân viên không?", &[]),
        ("Bạn đã thanh toán 79.000đ, đúng không ạ?", &[]),
        ("Nếu bạn muốn, mình sẽ báo nhân viên.", &[]),
        ("Dạ đợi mình chút, trà sữa xong rồi ạ.", &[]),
        ("Đơn đã thanh toán sẽ được hoàn tiền trong ba ngày.", &[]),
        ("Mình đã đổi địa chỉ cho bạn.", &[Claim::Changed]),
        ("Bạn gửi mình số điện thoại đã đặt hàng nhé.", &[]),
        ("Please type the phone that it was placed with.", &[]),
        ("Tình trạng này đã được cập nhật lúc 9:30.", &[]),
        ("Áo này đã giảm còn 199.000đ ạ.", &[]),
        ("Your order hasn't been paid yet.", &[]),
        ("Once your order is placed, our staff will call you.", &[]),
    ];
    for (reply, expected) in examples {
        assert_eq!(claims(reply), expected, "{reply}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_text_before_a_claim_hides_it(text in "\\PC{0,80}") {
        let reply = format!("{text}\nĐơn của bạn đã được hủy.");
        prop_assert!(claims(&reply).contains(&Claim::Cancelled));
    }
}
