//! The Shop page, which leads to the others.

use askama::Template;

use crate::console::{Frame, PageResult, render};

#[derive(Template)]
#[template(path = "console/shop/hub.html")]
struct HubPage {
    page: Frame,
}

/// A link's page under `/console/shop`, its icon, and its title and summary in Vietnamese and English.
type Link = (&'static str, &'static str, [&'static str; 2], [&'static str; 2]);

#[rustfmt::skip]
const GROUPS: [&[Link]; 3] = [
    &[
        ("information", "info", ["Thông tin", "Information"], ["Tên, giới thiệu, giọng của bot", "Name, description, the bot's tone"]),
        ("hours", "clock", ["Giờ mở cửa", "Hours and holidays"], ["Giờ nhận đơn, giờ trực, ngày nghỉ", "Opening hours, staffed hours, closed dates"]),
        ("products", "cup", ["Sản phẩm", "Products"], ["Giá, cỡ, món thêm, tồn kho", "Prices, variants, options, stock"]),
        ("pictures", "photo", ["Hình ảnh", "Pictures"], ["Ảnh bot gửi được cho khách", "What the bot can show customers"]),
        ("documents", "file", ["Tài liệu", "Documents"], ["Chính sách đổi trả, bảng cỡ", "Return policies, size charts"]),
    ],
    &[
        ("fees", "truck", ["Phí giao hàng", "Fees"], ["Phí, khu vực, tự động nhận đơn", "Delivery, zones, automatic acceptance"]),
        ("promotions", "tag", ["Khuyến mãi", "Promotions"], ["Mã giảm giá", "Discount codes"]),
        ("payment", "card", ["Tài khoản nhận tiền", "Payment"], ["Nơi khách chuyển khoản", "The account that customers transfer to"]),
        ("comments", "comment", ["Bình luận", "Comments"], ["Nhắn riêng, ẩn số điện thoại", "Private replies, hiding phone numbers"]),
        ("after-24-hours", "send", ["Sau 24 giờ", "After 24 hours"], ["Nhắn muộn trên Messenger và Instagram", "Late messages on Messenger and Instagram"]),
        ("budget", "chart", ["Ngân sách mỗi ngày", "Daily budget"], ["Mức chi tối đa cho AI", "The most that the model may cost"]),
    ],
    &[("history", "undo", ["Lịch sử thay đổi", "History"], ["Ai đã sửa gì, và hoàn tác", "Who changed what, with undo"])],
];

pub async fn show(page: Frame) -> PageResult {
    page.require_owner()?;
    render(&HubPage { page })
}
