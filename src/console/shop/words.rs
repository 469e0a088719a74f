//! The profile's keys and values in the owner's language, for conflicts, the history and the audit log.

use jiff::civil::Date;
use serde::Deserialize;
use toml::Value;

use super::form::plain_text;
use crate::{
    config::{Attachment, Edit, Price},
    console::Viewer,
    domain::ShopChange,
};

/// A change in words, such as `Delivery fee: 15.000đ → 20.000đ`.
pub fn change_words(viewer: &Viewer, change: &ShopChange) -> String {
    let words = details(change).into_iter().map(|change| {
        let [before, after] = sides(viewer, &change);
        format!("{}: {before} → {after}", label(viewer, &change.path))
    });
    Vec::from_iter(words).join("; ")
}

/// Splits a change of a product into one change for each value that differs. Any other change stays whole.
pub fn details(change: &ShopChange) -> Vec<ShopChange> {
    let Edit { path, before, after } = Edit::undoing(change);
    let (Some(Value::Table(new)), Some(Value::Table(old)), "menu") = (before, after, &*path[0])
    else {
        return vec![change.clone()];
    };
    let inside = |edit: Edit| Edit { path: [&path[..], &edit.path].concat(), ..edit }.recorded();
    let details = Vec::from_iter(Edit::between(&old, &new, usize::MAX).into_iter().map(inside));
    if details.is_empty() { vec![change.clone()] } else { details }
}

/// The value before the change, and after it.
pub fn sides(viewer: &Viewer, change: &ShopChange) -> [String; 2] {
    [&change.before, &change.after].map(|text| {
        let value = text.as_ref().and_then(|text| text.parse().ok());
        value_words(viewer, &change.path, value.as_ref())
    })
}

/// A path of keys in words, such as `Products › trà sữa › Price`.
pub fn label(viewer: &Viewer, path: &[String]) -> String {
    Vec::from_iter((1..=path.len()).map(|end| last_key_words(viewer, &path[..end]))).join(" › ")
}

pub fn value_words(viewer: &Viewer, path: &[String], value: Option<&Value>) -> String {
    let none = || viewer.t("không có", "none").to_owned();
    let joined = |parts: Vec<String>| if parts.is_empty() { none() } else { parts.join(", ") };
    match value {
        None => none(),
        Some(Value::Boolean(true)) => viewer.t("bật", "on").to_owned(),
        Some(Value::Boolean(false)) => viewer.t("tắt", "off").to_owned(),
        Some(Value::Array(items)) => {
            joined(items.iter().map(|item| value_words(viewer, path, Some(item))).collect())
        }
        Some(Value::Table(table)) => {
            let entry = |(key, value): (&String, &Value)| {
                let path = [path, std::slice::from_ref(key)].concat();
                let key = last_key_words(viewer, &path);
                let words = value_words(viewer, &path, Some(value));
                if value.is_table() {
                    format!("{key} ({words})")
                } else {
                    format!("{key}: {words}")
                }
            };
            joined(table.iter().map(entry).collect())
        }
        Some(Value::String(text)) if Attachment::digest_in(text).is_some() => {
            Attachment::name_in(text).to_owned()
        }
        Some(Value::String(text)) if text == "closed" => viewer.t("nghỉ", "closed").to_owned(),
        Some(value) => match Price::deserialize(value.clone()) {
            Ok(price) if is_price(&keys(path)) => price.0.to_string(),
            _ => date_words(viewer, &plain_text(value)),
        },
    }
}

/// A date as the viewer writes it. Any other text stays as it is.
pub fn date_words(viewer: &Viewer, text: &str) -> String {
    let pattern = viewer.t("%d/%m/%Y", "%-d %b %Y");
    Date::strptime("%F", text).map_or(text.to_owned(), |date| date.strftime(pattern).to_string())
}

fn keys(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

fn is_price(path: &[&str]) -> bool {
    matches!(
        path,
        ["delivery_fee" | "free_delivery_from" | "auto_accept_under"]
            | ["menu" | "delivery_zones", _]
            | [_, _, "variants" | "choices", _]
            | [_, _, .., "price" | "amount" | "from_total"]
    )
}

fn last_key_words<'a>(viewer: &Viewer, path: &'a [String]) -> &'a str {
    match keys(path)[..] {
        // The owner chose these names.
        ["menu" | "options" | "pictures" | "delivery_zones" | "promotions", name]
        | [_, _, "variants" | "choices", name] => name,
        [_, _, "name"] => viewer.t("Tên", "Name"),
        [.., key] => key_words(viewer, key),
        [] => "",
    }
}

pub fn key_words<'a>(viewer: &Viewer, key: &'a str) -> &'a str {
    let (vi, en) = match key {
        "name" => ("Tên cửa hàng", "Shop name"),
        "language" => ("Ngôn ngữ", "Language"),
        "time_zone" => ("Múi giờ", "Time zone"),
        "info" => ("Giới thiệu", "About the shop"),
        "tone" => ("Giọng của bot", "The bot's tone"),
        "ordering" => ("Nhận đơn trong chat", "Take orders in the chat"),
        "read_photos" => ("Cho bot xem ảnh của khách", "Let the bot see customers' photos"),
        "phone_lookup" => ("Tra đơn bằng số điện thoại", "Look up orders by phone"),
        "auto_replies" => ("Tin tự động của Trang", "The Page's automatic replies"),
        "automatic_apps" => ("Ứng dụng tự động", "Automatic apps"),
        "after_24_hours" => ("Sau 24 giờ", "After 24 hours"),
        "staff_replies" => ("Nhân viên trả lời trong 7 ngày", "Staff reply for 7 days"),
        "order_status" => ("Báo trạng thái đơn", "Send order status"),
        "late_after_minutes" => ("Số phút tính là trễ", "Minutes until an order is late"),
        "daily_budget_usd" => ("Ngân sách mỗi ngày (USD)", "Daily budget (USD)"),
        "opening_hours" => ("Giờ mở cửa", "Opening hours"),
        "staffed_hours" => ("Giờ có người trực", "Staffed hours"),
        "closed_on" => ("Ngày nghỉ", "Closed dates"),
        "mon" => ("Thứ Hai", "Monday"),
        "tue" => ("Thứ Ba", "Tuesday"),
        "wed" => ("Thứ Tư", "Wednesday"),
        "thu" => ("Thứ Năm", "Thursday"),
        "fri" => ("Thứ Sáu", "Friday"),
        "sat" => ("Thứ Bảy", "Saturday"),
        "sun" => ("Chủ nhật", "Sunday"),
        "delivery_fee" => ("Phí giao hàng", "Delivery fee"),
        "delivery_zones" => ("Khu vực giao hàng", "Delivery zones"),
        "free_delivery_from" => ("Miễn phí giao từ", "Free delivery from"),
        "auto_accept_under" => ("Tự động nhận đơn dưới", "Accept automatically under"),
        "promotions" => ("Khuyến mãi", "Promotions"),
        "percent" => ("Phần trăm giảm", "Percent off"),
        "amount" => ("Số tiền giảm", "Amount off"),
        "from_total" => ("Cho đơn từ", "For orders from"),
        "until" => ("Ngày cuối", "Last day"),
        "once_per_customer" => ("Mỗi khách một lần", "Once for each customer"),
        "payment" => ("Tài khoản nhận tiền", "Payment"),
        "bank" => ("Ngân hàng", "Bank"),
        "account" => ("Số tài khoản", "Account number"),
        "holder" => ("Chủ tài khoản", "Account holder"),
        "menu" => ("Sản phẩm", "Products"),
        "price" => ("Giá", "Price"),
        "stock" => ("Tồn kho", "Stock"),
        "counted_at" => ("Đếm lúc", "Counted at"),
        "id" => ("Mã nội bộ", "Internal id"),
        "variants" => ("Phân loại", "Variants"),
        "also" => ("Tên khác", "Other names"),
        "code" => ("Mã", "Code"),
        "description" => ("Mô tả", "Description"),
        "picture" => ("Ảnh", "Picture"),
        "options" => ("Tùy chọn", "Options"),
        "choices" => ("Lựa chọn", "Choices"),
        "least" => ("Ít nhất", "At least"),
        "most" => ("Nhiều nhất", "At most"),
        "comments" => ("Bình luận", "Comments"),
        "reply" => ("Nhắn riêng", "Reply in private"),
        "hide_phones" => ("Ẩn số điện thoại", "Hide phone numbers"),
        "public_reply" => ("Câu trả lời công khai", "Public reply"),
        "pictures" => ("Hình ảnh", "Pictures"),
        "documents" => ("Tài liệu", "Documents"),
        _ => (key, key),
    };
    viewer.t(vi, en)
}
