//! What Status says beside a fault.

use crate::{
    channel::rules,
    config::Service,
    console::{Viewer, paths},
    domain::Fault,
};

/// What a fault means for customers, and what to do.
pub fn advice(viewer: &Viewer, fault: &Fault) -> &'static str {
    let (vi, en) = match fault {
        Fault::Channel(channel) => rules(*channel).fault_advice,
        Fault::Signature => (
            "Một khóa bí mật trong cài đặt bị sai, hoặc có người gửi tin giả. Nếu khách vẫn được trả lời thì không mất gì.",
            "A secret in the settings is wrong, or someone is sending fakes. If customers still get answers, nothing is lost.",
        ),
        Fault::PageWarning => (
            "Meta có thể chặn Trang nếu không khắc phục. Hãy xem Hộp thư hỗ trợ của Trang.",
            "Meta may block the Page unless this is put right. See the Page's Support Inbox.",
        ),
        Fault::PageBlocked => (
            "Khách trên Messenger không nhận được trả lời. Hãy khiếu nại trong Hộp thư hỗ trợ của Trang.",
            "Messenger customers get no replies. Appeal in the Page's Support Inbox.",
        ),
        Fault::Comments => (
            "Bình luận chưa được trả lời sẽ hiện ở trang Bình luận. Hãy kiểm tra quyền của mã truy cập Trang. Nếu Meta đã hạn chế Trang, hãy xem Hộp thư hỗ trợ của Trang trước khi bấm nút bên dưới, vì nút đó cho bot chạy lại.",
            "Comments that get no reply are listed under Comments. Check the Page token's permissions. If Meta has restricted the Page, see its Support Inbox before you press the button below, which starts the bot again.",
        ),
        Fault::CommentModeration => (
            "Số điện thoại của khách có thể vẫn đang công khai; hãy xem trang Bình luận. Thường do mã truy cập Trang thiếu quyền pages_manage_engagement hoặc instagram_manage_comments.",
            "Customers' phones may still be public; see the Comments page. Most often the Page's token lacks pages_manage_engagement or instagram_manage_comments.",
        ),
        Fault::Pictures => (
            "Nếu ảnh quá lớn, hãy lưu lại dưới 1 MB. Nếu thiếu PUBLIC_URL, hãy nhờ người cài máy chủ.",
            "Save a picture that is too large again at under 1 MB. For a missing PUBLIC_URL, ask whoever runs the server.",
        ),
        Fault::Storage => (
            "Tin nhắn mới bị từ chối, và tin từ Zalo có thể bị mất. Hãy báo ngay cho người quản lý máy chủ.",
            "New messages are refused, and Zalo's may be lost. Tell whoever runs the server at once.",
        ),
        Fault::Disk => (
            "Khi ổ đĩa đầy, bot không nhận được tin nhắn. Hãy xóa bớt tệp hoặc tăng dung lượng.",
            "Once it is full, the bot takes no messages. Delete files, or make the disk larger.",
        ),
        Fault::Memory => (
            "Khi bộ nhớ đầy, bot không nhận được tin nhắn. Hãy tăng bộ nhớ hoặc giảm RETENTION_DAYS.",
            "Once it is full, the bot takes no messages. Add memory, or lower RETENTION_DAYS.",
        ),
        Fault::Replica => (
            "Bot vẫn trả lời, nhưng nếu máy Redis chính hỏng lúc này thì tin nhắn và đơn mới có thể bị mất. Hãy báo người quản lý máy chủ. Lỗi tự hết khi có lại bản sao; chỉ bấm nút bên dưới nếu đã chủ ý bỏ bản sao.",
            "The bot still answers, but if the Redis primary fails now, new messages and orders can be lost. Tell whoever runs the server. This ends when a replica is back; press the button below only if the replicas were removed on purpose.",
        ),
        Fault::Backup => (
            "Bot vẫn trả lời, và thử sao lưu lại mỗi nửa giờ. Các bản cũ vẫn bị xóa sau 7 ngày, nên hãy báo người quản lý máy chủ.",
            "The bot still answers, and tries again every half hour. Earlier backups are still deleted after 7 days, so tell whoever runs the server.",
        ),
        Fault::Model => (
            "Nếu không có mô hình dự phòng trả lời thay, khách nhận lời xin lỗi và được chuyển cho nhân viên. Nếu kéo dài, hãy kiểm tra khóa API và số dư.",
            "Unless a fallback model answers, customers get an apology and are passed to staff. If it lasts, check the API key and its credit.",
        ),
        Fault::FallbackModel => (
            "Khi mô hình chính gặp sự cố, sẽ không có mô hình nào trả lời thay. Hãy báo người quản lý máy chủ.",
            "While the first model fails, none answers in its place. Tell whoever runs the server.",
        ),
        Fault::Transcription => (
            "Tin nhắn thoại được chuyển cho nhân viên. Nếu kéo dài, hãy báo người quản lý máy chủ.",
            "Voice notes go to staff. If it lasts, tell whoever runs the server.",
        ),
        Fault::Budget => (
            "Khách được chuyển cho nhân viên đến nửa đêm, trừ khi tăng ngân sách mỗi ngày ở trang Cửa hàng.",
            "Customers are passed to staff until midnight, unless the daily budget is raised under Shop.",
        ),
        Fault::Orders => (
            "Bot dùng bản đọc được gần nhất nếu có; nếu không, khách được báo là chưa tra được đơn. Hãy sửa chỗ nêu bên dưới.",
            "The bot goes on with the last good orders if it has any, and otherwise says that it cannot check. Mend what is named below.",
        ),
        Fault::Products => (
            "Bot dùng giá và tồn kho đọc được gần nhất nếu có; nếu không, khách hỏi sản phẩm được chuyển cho nhân viên. Hãy sửa chỗ nêu bên dưới.",
            "The bot goes on with the last prices and stock that it read, if any, and otherwise leaves products to staff. Mend what is named below.",
        ),
        Fault::ShopFile => (
            "Bot vẫn dùng bản đọc được gần nhất, có thể đã cũ. Hãy sửa chỗ nêu bên dưới rồi lưu lại tệp.",
            "The bot goes on with the last good version, which may be out of date. Mend what is named below and save the file.",
        ),
        Fault::AlertChat | Fault::AlertPush | Fault::AlertTelegram | Fault::AlertUrl => (
            "Cảnh báo sẽ được gửi lại. Trong lúc đó, hãy để ý trang Cần xử lý.",
            "Alerts are being tried again. Meanwhile, keep an eye on Needs attention.",
        ),
    };
    viewer.t(vi, en)
}

/// The page where the key or token behind a fault is set.
pub fn setup_page(fault: &Fault) -> Option<String> {
    match fault {
        // It may be any channel's secret, or a bank's.
        Fault::Signature => Some(paths::SETUP.to_owned()),
        Fault::Channel(channel) => Service::of_channel(*channel).map(paths::service),
        _ => Service::all().find(|service| service.fault() == Some(*fault)).map(paths::service),
    }
}

/// The words on a fault's button. One that the bot watches all the time has none.
pub fn button(viewer: &Viewer, fault: &Fault) -> Option<&'static str> {
    match fault {
        Fault::Channel(_)
        | Fault::Model
        | Fault::FallbackModel
        | Fault::Transcription
        | Fault::Orders
        | Fault::AlertChat
        | Fault::AlertPush
        | Fault::AlertTelegram
        | Fault::AlertUrl => Some(viewer.t("Kiểm tra lại", "Check again")),
        Fault::Signature
        | Fault::PageWarning
        | Fault::PageBlocked
        | Fault::Replica
        | Fault::Comments
        | Fault::CommentModeration => Some(viewer.t("Đã xử lý xong", "Mark as dealt with")),
        Fault::Budget
        | Fault::Products
        | Fault::ShopFile
        | Fault::Pictures
        | Fault::Storage
        | Fault::Disk
        | Fault::Memory
        | Fault::Backup => None,
    }
}
