//! Figures and personal details in the words of a test case. A model wrote the examples.

use std::path::Path;

use proptest::prelude::*;
use shopbot::{
    cases::{Figure, Scrubber},
    config::Profile,
    domain::audit::{Event, Record, Seq, ToolCall},
};

fn cafe() -> Profile {
    Profile::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("evals/shop.toml")).unwrap()
}

#[test]
fn figures_are_read_by_their_value() {
    for (text, figures) in [
        ("20k, 20.000đ, 20,000 VND, 20 nghìn hay 20000", "20.000đ"),
        ("1tr2, 1,5 triệu và 12.500₫", "1.200.000đ 1.500.000đ 12.500đ"),
        ("mở 6h30-21h, nghỉ 1 giờ trưa", "6:30 21:00 13:00"),
        ("9 giờ tối, 9 PM, 21:00", "21:00"),
        ("từ 7 giờ tới 8 giờ rưỡi", "7:00 8:30"),
        ("từ 12 giờ trưa tới 12 giờ tối", "12:00 0:00"),
        ("giảm 10 %", "10%"),
        ("5 km, 2 kg, 200g, đơn SB1000, 0901000000, 3 hộp", ""),
    ] {
        let found = Vec::from_iter(Figure::all_in(text).iter().map(Figure::to_string));
        assert_eq!(found.join(" "), figures, "{text}");
    }
}

#[test]
fn personal_details_get_stand_ins() {
    let profile = cafe();
    for (text, scrubbed) in [
        ("gọi +84 901.000.777 nha", "gọi 0900000000 nha"),
        ("sdt０９０１０００７７７", "0900000000"),
        ("đơn A-1001 và SB1002 tới đâu rồi", "đơn 9999 và 9999 tới đâu rồi"),
        ("stk 19036512345011", "stk 9999"),
        ("xem fb.com/hoa.tran hoặc @hoatran", "xem (link) hoặc (link)"),
        ("mình ở 10.776900, 106.700900", "mình ở (link)"),
        ("giao 45 le loi q1 nhe", "giao 1 Đường Mẫu nhe"),
        ("2 bạc xỉu, 45 Lê Lợi, Quận 1, ít đá", "2 bạc xỉu, 1 Đường Mẫu, ít đá"),
        ("địa chỉ: chung cư sunrise tháp b", "địa chỉ: 1 Đường Mẫu"),
        ("ship tới hẻm 51 cao thắng được không", "ship tới 1 Đường Mẫu được không"),
        ("em tên nguyễn thị bích, cho em hỏi", "em tên Khách, cho em hỏi"),
        ("gửi chị Trà, 12 ca van thinh", "gửi chị Khách, 1 Đường Mẫu"),
        ("giao 268 ly thuong kiet nhe", "giao 1 Đường Mẫu nhe"),
        ("tên nguyễn văn an nhé", "tên Khách nhé"),
        ("giao cho chị lan nhé", "giao cho chị Khách nhé"),
        (
            "I'm John Smith, deliver to 221B Baker Street please",
            "I'm Khách, deliver to 1 Đường Mẫu please",
        ),
    ] {
        assert_eq!(Scrubber::new(&profile).scrub(text), scrubbed);
    }
}

#[test]
fn what_a_question_is_about_stays() {
    let profile = cafe();
    for text in [
        "giao 2 ly Bạc Xỉu lúc 17h30 ngày 20/10 được không",
        "cho 10 trà sữa size L 50% đường 30% đá",
        "đơn 150.000đ có free ship không",
        "ship Đà Nẵng trả bằng Momo được không",
        "địa chỉ quán ở đâu",
        "cho em hỏi Mộc mở tới mấy giờ",
        "Are you open on Sunday? I need 12 croissants",
    ] {
        assert_eq!(Scrubber::new(&profile).scrub(text), text);
    }
}

#[test]
fn what_the_conversation_knows_is_removed_without_any_cue() {
    let input = serde_json::json!({"name": "Bích", "address": "cổng sau bệnh viện, gò vấp"});
    let (tool, result) = ("request_order".to_owned(), String::new());
    let call = ToolCall { tool, input, result, is_error: false, proof: None, look_ahead: false };
    let log = [Record {
        time: Default::default(),
        customer: None,
        seq: Seq(0),
        event: Event::ToolCall(call),
    }];
    let profile = cafe();
    let scrubber = Scrubber::new(&profile).knowing(Some("Đỗ Khôi"), &log);
    assert_eq!(
        scrubber.scrub("khoi đây, bích chờ cong sau benh vien"),
        "Khách đây, Khách chờ 1 Đường Mẫu"
    );
}

#[test]
fn a_known_name_with_separate_diacritics_is_removed() {
    let profile = cafe();
    let scrubber = Scrubber::new(&profile).knowing(Some("Đo\u{302}\u{303} Kho\u{302}i"), &[]);
    assert_eq!(scrubber.scrub("khôi đây"), "Khách đây");
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn a_phone_is_removed_from_any_text(before in "\\PC{0,40}", after in "\\PC{0,40}") {
        let scrubbed = Scrubber::new(&cafe()).scrub(&format!("{before} và 0901000777 và {after}"));
        prop_assert!(!scrubbed.contains("901000777"), "{scrubbed}");
    }
}
