//! Lessons and notes that state a price, a fee or a discount.

use super::{LESSONS, NOTE, given_back, next_prompt};
use crate::support::{World, assert_has, assert_lacks};

#[test]
fn a_lesson_that_states_an_amount_points_to_the_page_that_sets_it_and_no_other_is_stopped() {
    let world = World::running();
    let owner = world.owner();
    let lessons = [
        ("Trà sữa bao nhiêu?", "Dạ 35k ạ", "products"),
        ("Giá?", "Bạc xỉu 29.000đ, cà phê đen 25000", "products"),
        ("Coffee?", "It is 25,000 VND", "products"),
        ("Áo khoác?", "Chỉ 1tr2 thôi ạ", "products"),
        ("Bánh flan?", "Giá 15 một cái", "products"),
        ("Combo?", "Combo 99K Trà Sữa và bánh", "products"),
        ("Ship bao nhiêu?", "15 nghìn nhé", "fees"),
        ("Có giao không?", "Freeship cho đơn từ 200k", "fees"),
        ("Do you deliver?", "Yes, delivery is free", "fees"),
        ("Có ưu đãi gì?", "Sinh viên được 10%", "promotions"),
        ("Thứ ba?", "Mua 1 tặng 1. Miễn phí ship", "fees promotions"),
        ("Mấy giờ mở?", "7h30 - 22:00, từ năm 2000. Nghỉ 30/4 và 2/9", ""),
        ("Hotline?", "Gọi 0901 000 900, 0901.000.500 hoặc 1900 1000", ""),
        ("Ở đâu?", "35K Lê Lợi, 100 Đồng Khởi, và hẻm 256/3k Pasteur", ""),
        ("Size?", "M 500ml, L 1.000 ml. Áo XL cho 65-75kg, 100% cotton", ""),
        ("Giảm ngọt được không?", "Được, có 50% đường hoặc giảm đá 30%", ""),
        ("Giao bao lâu?", "30 phút trong 5km. Gửi xe miễn phí", ""),
        ("Wifi?", "Mật khẩu 88880000", ""),
        ("Nhẫn?", "Vàng 18k, bảo hành 12 tháng, đánh giá 5 sao", ""),
    ];
    for (question, answer, expected) in lessons {
        let phones = ("allowed_phones", "0901000500, 0901000900");
        let response = owner.post(LESSONS, &[("question", question), ("answer", answer), phones]);
        let mut pages = vec!["products", "fees", "promotions"];
        pages.retain(|page| response.body.contains(&format!("href=\"/console/shop/{page}\"")));
        let status = if expected.is_empty() { 303 } else { 409 };
        assert_eq!((response.status, &*pages.join(" ")), (status, expected), "{answer}");
    }
}

#[test]
fn a_note_with_a_discount_is_saved_only_once_staff_insist() {
    let world = World::running();
    let (staff, note) = (world.staff(), ("note", "Hôm nay giảm 20%"));

    assert_has(&given_back(&staff, NOTE, &[note]), "Ask the owner");
    assert_lacks(&next_prompt(&world), "20%");

    staff.submit(NOTE, &[note, ("allows_charges", "true")]);
    assert_has(&next_prompt(&world), "20%");
}
