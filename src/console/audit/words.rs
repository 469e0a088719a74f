//! An audit event in one row of staff's language.

use crate::{
    console::{Viewer, shop},
    domain::{
        audit::{Event, StaffAction},
        text::shorten,
    },
    ordering, tools,
};

/// Longer text is cut. The conversation's page and the export show it whole.
const MAX_DETAIL_CHARS: usize = 240;

/// The label of a kind of [`Event`], from its stored name.
pub fn kind<'a>(viewer: &Viewer, name: &'a str) -> &'a str {
    let (vi, en) = match name {
        "message_in" => ("Khách nhắn", "Customer wrote"),
        "standby" => ("Tin ở ứng dụng khác", "In another app"),
        "comment" => ("Khách bình luận", "Customer commented"),
        "activity" => ("Hoạt động", "Activity"),
        "referral" => ("Đến từ quảng cáo, liên kết", "Came from an ad or link"),
        "model_call" => ("Gọi AI", "Model call"),
        "tool_call" => ("Dùng công cụ", "Tool call"),
        "reply" => ("Bot trả lời", "Bot replied"),
        "draft_discarded" => ("Bỏ bản nháp", "Draft dropped"),
        "delivery" => ("Gửi tin", "Delivery"),
        "handover" => ("Báo nhân viên", "Flagged"),
        "staff_reply" => ("Nhân viên trả lời", "Staff replied"),
        "staff_note" => ("Ghi chú nội bộ", "Private note"),
        "staff_action" => ("Thao tác", "Staff action"),
        "request_made" => ("Yêu cầu mới", "Request made"),
        "request_confirmed" => ("Khách xác nhận", "Request confirmed"),
        "request_withdrawn" => ("Khách bỏ yêu cầu", "Request dropped"),
        "request_approved" => ("Duyệt yêu cầu", "Request approved"),
        "request_declined" => ("Từ chối yêu cầu", "Request declined"),
        "payment" => ("Nhận tiền", "Payment"),
        "refund" => ("Hoàn tiền", "Refund"),
        "correction" => ("Sửa khoản ghi nhầm", "Correction"),
        "transfer_put_aside" => ("Bỏ qua chuyển khoản", "Transfer put aside"),
        "bank_account_changed" => ("Đổi tài khoản nhận tiền", "Bank account changed"),
        "shop_edited" => ("Sửa cửa hàng", "Shop edited"),
        "echo" => ("Tin tự động", "Automatic message"),
        "erased" => ("Xóa khách", "Customer erased"),
        "fault" => ("Sự cố", "Fault"),
        "recovered" => ("Hết sự cố", "Fault over"),
        _ => (name, name),
    };
    viewer.t(vi, en)
}

/// The CSS class that colours an event's tag.
pub fn tone(event: &Event) -> &'static str {
    match event {
        _ if event.is_error() => "bad",
        Event::Handover { .. } => "warn",
        Event::Reply { .. } | Event::StaffReply { .. } | Event::Recovered { .. } => "good",
        _ => "",
    }
}

/// What happened, and the technical detail if there is any.
pub fn describe(viewer: &Viewer, event: &Event) -> (String, Option<String>) {
    let with = |head: &str, tail: Option<&String>| {
        tail.map_or(head.to_owned(), |tail| format!("{head}: {tail}"))
    };
    let (plain, technical) = match event {
        Event::MessageIn(content)
        | Event::Standby(content)
        | Event::Comment(content)
        | Event::Echo(content) => (viewer.content(content), None),
        Event::Activity { what } => (what.words(viewer.language), None),
        Event::Referral(referral) => (referral.words(viewer.language), None),
        Event::ModelCall(call) => {
            let (time, cost) = (viewer.millis(call.ms), viewer.usd(call.cost_usd));
            (
                format!("{} · {time} · {cost}", call.model_words(viewer.language)),
                call.error.as_ref().map(|error| viewer.cause(error)),
            )
        }
        Event::ToolCall(call) => {
            (tool(viewer, &call.tool).to_owned(), Some(format!("{} → {}", call.input, call.result)))
        }
        Event::Reply { text, .. } => (text.clone(), None),
        Event::RequestMade { request } => (ordering::describe(request, viewer.language), None),
        Event::RequestConfirmed { order_id, .. } => (order_id.clone().unwrap_or_default(), None),
        Event::RequestWithdrawn { .. } => (String::new(), None),
        Event::RequestApproved { staff, order_id, .. } => {
            (with(&staff.words(viewer.language), Some(order_id)), None)
        }
        Event::RequestDeclined { staff, .. } => (staff.clone(), None),
        Event::DraftDiscarded => (
            viewer
                .t("Khách hoặc nhân viên vừa nhắn thêm", "The customer or staff wrote meanwhile")
                .to_owned(),
            None,
        ),
        Event::Delivery { outcome, cause, .. } => (
            viewer.delivery_words(outcome).to_owned(),
            cause.as_ref().map(|cause| viewer.cause(cause)),
        ),
        Event::Handover { reason, .. } => (viewer.handover(*reason, event), None),
        Event::StaffReply { staff, content } => {
            let who = staff.as_deref().unwrap_or(viewer.t("Từ hộp thư", "From the inbox"));
            (with(who, Some(&viewer.content(content))), None)
        }
        Event::StaffNote { staff, text } => (with(staff, Some(text)), None),
        Event::StaffAction { staff, action, detail } => {
            let detail = detail
                .as_ref()
                .filter(|_| !matches!(action, StaffAction::MarkWrong | StaffAction::Resend));
            let detail = detail.map(|detail| viewer.action_detail(*action, detail));
            let staff = staff.words(viewer.language);
            (with(&format!("{staff} {}", action_label(viewer, *action)), detail.as_ref()), None)
        }
        Event::Payment { .. }
        | Event::Refund { .. }
        | Event::Correction { .. }
        | Event::TransferPutAside { .. } => (viewer.money_event(event).unwrap_or_default(), None),
        Event::BankAccountChanged { account } => (account.clone(), None),
        Event::ShopEdited { by, changes } => {
            let changes = Vec::from_iter(changes.iter().map(|it| shop::change_words(viewer, it)));
            (with(&by.words(viewer.language), Some(&changes.join("; "))), None)
        }
        Event::Erased { by } => {
            (format!("{} {}", viewer.t("Bởi", "By"), by.words(viewer.language)), None)
        }
        Event::Fault { fault, cause } => {
            (viewer.fault(fault).to_owned(), Some(viewer.cause(cause)))
        }
        Event::Recovered { fault } => {
            (format!("{}: {}", viewer.t("Đã khắc phục", "Mended"), viewer.fault(fault)), None)
        }
    };
    (shorten(&plain, MAX_DETAIL_CHARS), technical.map(|text| shorten(&text, MAX_DETAIL_CHARS)))
}

/// A tool's label, or the name itself if there is no such tool.
pub fn tool<'a>(viewer: &Viewer, name: &'a str) -> &'a str {
    tools::label(name).map_or(name, |label| viewer.t(label.vi, label.en))
}

fn action_label(viewer: &Viewer, action: StaffAction) -> &'static str {
    let (vi, en) = match action {
        StaffAction::OrderStatus => ("đã đổi trạng thái đơn", "set an order's status"),
        StaffAction::SoldOut => ("đã báo hết món", "marked as sold out"),
        StaffAction::BackInStock => ("đã mở bán lại", "put back on sale"),
        StaffAction::TakeOver
        | StaffAction::HandBack
        | StaffAction::Resolve
        | StaffAction::Block
        | StaffAction::Unblock
        | StaffAction::Link
        | StaffAction::Unlink
        | StaffAction::ConfirmDraft
        | StaffAction::CreateOrder
        | StaffAction::EditOrder
        | StaffAction::Unlock => return viewer.action_label(action).unwrap_or_default(),
        StaffAction::MarkWrong => ("đã đánh dấu một câu trả lời sai", "marked a reply as wrong"),
        StaffAction::Resend => ("đã gửi lại một câu trả lời", "sent a reply again"),
        StaffAction::SaveReply => ("đã lưu câu trả lời mẫu", "saved a reply"),
        StaffAction::RemoveReply => ("đã xóa câu trả lời mẫu", "removed a saved reply"),
        StaffAction::TryBot => ("đã thử bot", "tried the bot"),
        StaffAction::SaveCase => ("đã lưu một câu kiểm tra", "saved a test"),
        StaffAction::RemoveCase => ("đã xóa một câu kiểm tra", "removed a test"),
        StaffAction::RunCases => ("đã chạy kiểm tra", "ran the tests"),
        StaffAction::StopCases => ("đã dừng kiểm tra", "stopped the tests"),
        StaffAction::ExportCases => ("đã tải các câu kiểm tra", "downloaded the tests"),
        StaffAction::Teach => ("đã dạy bot", "taught the bot"),
        StaffAction::Unteach => ("đã xóa một bài học", "removed a lesson"),
        StaffAction::Dismiss => ("đã bỏ qua một mục cần xem", "dismissed a review item"),
        StaffAction::ClearComments => ("đã xử lý xong bình luận", "marked comments as done"),
        StaffAction::RetryComment => {
            ("đã cho bot thử lại một bình luận", "had the bot try a comment again")
        }
        StaffAction::Note => ("đã đổi ghi chú hôm nay", "changed today's note"),
        StaffAction::PauseShop => ("đã tạm dừng bot", "paused the bot"),
        StaffAction::ResumeShop => ("đã bật lại bot", "resumed the bot"),
        StaffAction::SignIn => ("đã đăng nhập", "signed in"),
        StaffAction::SignOut => ("đã đăng xuất", "signed out"),
        StaffAction::NotificationsOn => ("đã bật thông báo", "turned notifications on"),
        StaffAction::NotificationsOff => ("đã tắt thông báo", "turned notifications off"),
        StaffAction::Export => ("đã xuất nhật ký", "exported the audit log"),
        StaffAction::ExportOrders => ("đã xuất đơn hàng", "exported the orders"),
        StaffAction::UploadOrders => ("đã tải đơn hàng lên", "uploaded orders"),
        StaffAction::ReadFile => ("đã nhờ AI đọc tệp", "had the AI read a file"),
        StaffAction::UploadProducts => ("đã tải sản phẩm lên", "uploaded products"),
        StaffAction::RemoveProductsUpload => {
            ("đã gỡ sản phẩm tải lên", "removed the uploaded products")
        }
        StaffAction::RemoveUpload => ("đã gỡ đơn hàng tải lên", "removed the uploaded orders"),
        StaffAction::ConnectZalo => ("đã kết nối Zalo OA", "connected Zalo OA"),
        StaffAction::SetSecret => ("đã đặt khóa kết nối", "set a key or token"),
        StaffAction::RemoveSecret => ("đã xóa khóa kết nối", "removed a key or token"),
        StaffAction::AddAccount => ("đã thêm tài khoản", "added an account"),
        StaffAction::RemoveAccount => ("đã xóa tài khoản", "removed an account"),
        StaffAction::ChangeRole => ("đã đổi vai trò", "changed a role"),
        StaffAction::Invite => ("đã tạo link mời", "made an invitation"),
        StaffAction::MakeResetLink => {
            ("đã tạo link đặt lại mật khẩu", "made a password reset link")
        }
        StaffAction::WithdrawLink => ("đã thu hồi link", "withdrew a link"),
        StaffAction::ChangePassword => ("đã đổi mật khẩu", "changed their password"),
        StaffAction::ResetPassword => ("đã đặt lại mật khẩu bằng link", "set a password by a link"),
        StaffAction::MakeRecoveryCode => ("đã tạo mã khôi phục mới", "made a new recovery code"),
        StaffAction::UseRecoveryCode => ("đã dùng mã khôi phục", "used their recovery code"),
    };
    viewer.t(vi, en)
}
