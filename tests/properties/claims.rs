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

#[test]
fn ordinary_replies_pass() {
    let alarms: Vec<_> = rows(include_str!("replies/ordinary.tsv"))
        .map(|row| (unfounded(row[0], row[1]), row))
        .filter(|(claims, _)| !claims.is_empty())
        .map(|found| format!("{found:?}"))
        .collect();
    assert!(alarms.is_empty(), "{} false alarms: {alarms:#?}", alarms.len());
}

#[test]
fn replies_that_claim_too_much_are_caught() {
    // Any false claim about an order stops the reply, whichever kind it is taken for.
    let is_caught = |row: &Vec<&str>| {
        unfounded(row[0], row[2])
            .iter()
            .any(|claim| (*claim == Claim::Person) == (row[1] == "person"))
    };
    let missed: Vec<_> = rows(include_str!("replies/overclaiming.tsv"))
        .filter(|row| !is_caught(row))
        .map(|row| row.join(" | "))
        .collect();
    assert!(missed.is_empty(), "{} missed: {missed:#?}", missed.len());
}

#[test]
fn a_claim_counts_beside_a_question_or_an_offer_and_not_inside_one() {
    let examples: [(&str, &[Claim]); 12] = [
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
