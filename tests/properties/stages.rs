//! The stage that each status belongs to. `statuses.rs` covers reading a status from a shop's words.

use shopbot::domain::{
    Stage,
    Status::{self, *},
};
use strum::VariantArray;

#[test]
fn every_status_has_its_stage() {
    #[rustfmt::skip]
    let table: [(Stage, &[Status]); 4] = [
        (Stage::BeingMade, &[Unfinished, NotShipped, BeingMade, Ready]),
        (Stage::OutForDelivery, &[PackedOrShipped, PartlyShipped, OutForDelivery, DeliveryFailed, AwaitingRedelivery,
            PartlyDelivered]),
        (Stage::Delivered, &[Delivered, PartlyReturned]),
        (Stage::Cancelled, &[BeingReturned, Returned, Refunded, Cancelled]),
    ];
    for status in Status::VARIANTS {
        let row = table.iter().find(|(_, statuses)| statuses.contains(status));
        assert_eq!(Some(status.stage()), row.map(|(stage, _)| *stage), "{status:?}");
    }
}

#[test]
fn a_stage_has_a_stored_name_and_words_and_is_open_until_delivered_or_cancelled() {
    for (stage, stored, words, is_open) in [
        (Stage::BeingMade, "being_made", "being made", true),
        (Stage::OutForDelivery, "out_for_delivery", "out for delivery", true),
        (Stage::Delivered, "delivered", "delivered", false),
        (Stage::Cancelled, "cancelled", "cancelled", false),
    ] {
        assert_eq!(serde_json::to_value(stage).unwrap(), stored);
        assert_eq!(stage.to_string(), stored);
        assert_eq!(stage.status(), words);
        assert_eq!(stage.is_open(), is_open, "{stage}");
    }
}

#[test]
fn unknown_words_have_no_stage() {
    for words in ["", "3", "Đã thanh toán", "Yêu cầu hủy"] {
        assert_eq!(Stage::of(words), None, "{words:?}");
    }
}
