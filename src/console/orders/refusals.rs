//! Why the order form cannot be saved, in staff's words.

use crate::{
    console::Viewer,
    domain::{Refusal, list_choices},
    ordering::pricing::{MAX_ITEMS, MAX_TEXT_CHARS},
};

pub fn refusal_words(refusal: &Refusal, page: &Viewer) -> String {
    let fixed = |vi: &str, en: &str| page.t(vi, en).to_owned();
    let with_choices = |sentence: String, choices: &[String]| match choices {
        [] => sentence,
        _ => format!(
            "{sentence} {}: {}.",
            page.t("Có thể chọn", "The choices are"),
            list_choices(choices)
        ),
    };
    match refusal {
        Refusal::NotOnMenu { asked, similar } => with_choices(
            page.t(
                format!("“{asked}” không có trong thực đơn. Hãy chọn món khác, hoặc ghi đơn giá."),
                format!("“{asked}” is not on the menu. Choose another item, or give its price."),
            ),
            similar,
        ),
        Refusal::SeveralOnMenu { asked, choices } => with_choices(
            page.t(
                format!("“{asked}” trùng với nhiều món. Hãy ghi đủ dấu, hoặc ghi mã."),
                format!(
                    "“{asked}” fits several items. Write it with its diacritics, or give its code."
                ),
            ),
            choices,
        ),
        Refusal::ProductsUnread => fixed(
            "Chưa đọc được danh sách sản phẩm. Hãy ghi đơn giá cho từng món.",
            "The products have not been read yet. Give each item's price.",
        ),
        Refusal::VariantNeeded { product, choices } => with_choices(
            page.t(
                format!("Hãy ghi size hoặc loại sau tên “{product}”."),
                format!("Write the size or variant after “{product}”."),
            ),
            choices,
        ),
        Refusal::UnknownOption { product, asked, choices } => with_choices(
            page.t(
                format!("“{product}” không có tùy chọn “{asked}”."),
                format!("“{product}” has no option “{asked}”."),
            ),
            choices,
        ),
        Refusal::OptionCount { product, least, most, choices } => with_choices(
            page.t(
                format!("“{product}” cần từ {least} đến {most} tùy chọn trong nhóm này."),
                format!("“{product}” takes {least} to {most} options of this group."),
            ),
            choices,
        ),
        Refusal::NoPrice { name } => page.t(
            format!("“{name}” chưa có giá. Hãy ghi đơn giá."),
            format!("“{name}” has no price. Give one."),
        ),
        Refusal::ZoneNeeded { choices } => with_choices(
            fixed(
                "Hãy chọn khu vực giao, hoặc ghi phí giao.",
                "Choose a delivery zone, or give the fee.",
            ),
            choices,
        ),
        Refusal::UnknownPromotion => {
            fixed("Không có mã khuyến mãi này.", "There is no such promotion code.")
        }
        Refusal::PromotionOver => fixed("Mã khuyến mãi này đã hết hạn.", "That promotion is over."),
        Refusal::PromotionFrom { total } => page.t(
            format!("Mã khuyến mãi này chỉ áp dụng cho tiền hàng từ {total}."),
            format!("That promotion is for goods of {total} or more."),
        ),
        Refusal::Quantity { most } => page.t(
            format!("Số lượng là số từ 1 đến {most}."),
            format!("A quantity is a number from 1 to {most}."),
        ),
        Refusal::TextTooLong => page.t(
            format!("Mỗi ô dài tối đa {MAX_TEXT_CHARS} ký tự."),
            format!("A field has at most {MAX_TEXT_CHARS} characters."),
        ),
        _ => page.t(
            format!("Đơn cần có từ 1 đến {MAX_ITEMS} dòng."),
            format!("An order has 1 to {MAX_ITEMS} lines."),
        ),
    }
}
