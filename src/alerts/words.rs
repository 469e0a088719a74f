//! Flags and faults in staff's words, for alerts and the console.

use crate::{
    channel::rules,
    domain::{Fault, FlagReason, Language, audit::ProofKind},
};

pub fn flag_words(reason: FlagReason, language: Language) -> &'static str {
    let (vi, en) = match reason {
        FlagReason::StaffCalled => ("Cần nhân viên", "Needs a person"),
        FlagReason::Promised => ("Bot đã hứa có người hỗ trợ", "The bot promised a person"),
        FlagReason::Attachment => ("Gửi ảnh hoặc tệp", "Sent a photo or file"),
        FlagReason::NoAnswer => ("Bot không trả lời được", "The bot could not answer"),
        FlagReason::Delayed => ("Trả lời bị chậm", "A reply is held up"),
        FlagReason::Undelivered => ("Không gửi được trả lời", "A reply was not delivered"),
        FlagReason::Unanswered => ("Chưa ai trả lời", "Nobody has answered"),
        FlagReason::Standby => ("Đang chờ ở ứng dụng khác", "Waiting in another app"),
        FlagReason::Guessing => ("Tra đơn sai nhiều lần", "Too many wrong lookups"),
        FlagReason::Budget => ("Hết ngân sách hôm nay", "Today's budget is spent"),
        FlagReason::Flood => ("Nhắn quá nhiều", "Too many messages"),
        FlagReason::Request => ("Yêu cầu chờ duyệt", "A request to approve"),
        FlagReason::Refund => ("Cần hoàn tiền", "A refund is due"),
        FlagReason::Late => ("Đơn bị trễ", "A late order"),
        FlagReason::NotKept => {
            ("Nhắn quá nhiều, tin mới không được lưu", "Too many messages: new ones are not kept")
        }
        FlagReason::TooLong => ("Tin nhắn quá dài", "A very long message"),
    };
    language.pick(vi, en)
}

pub fn fault_words(fault: Fault, language: Language) -> &'static str {
    let (vi, en) = match fault {
        Fault::Channel(channel) => rules(channel).fault_title,
        Fault::Signature => {
            ("Có tin đến sai chữ ký và bị bỏ", "Messages with a bad signature are being dropped")
        }
        Fault::PageWarning => {
            ("Meta cảnh cáo Trang vi phạm chính sách", "Meta has warned the Page about a policy")
        }
        Fault::PageBlocked => {
            ("Meta đã chặn Trang nhắn tin", "Meta has blocked the Page from messaging")
        }
        Fault::Comments => ("Không trả lời được bình luận", "Comments are not being answered"),
        Fault::CommentModeration => (
            "Không ẩn hoặc trả lời công khai được bình luận",
            "Comments cannot be hidden or answered in public",
        ),
        Fault::Pictures => ("Có ảnh không gửi được", "A picture cannot be sent"),
        Fault::Storage => ("Không lưu được tin nhắn", "Messages cannot be stored"),
        Fault::Disk => ("Ổ đĩa sắp đầy", "The disk is nearly full"),
        Fault::Memory => ("Bộ nhớ sắp đầy", "Memory is nearly full"),
        Fault::Backup => ("Sao lưu hằng đêm bị lỗi", "The nightly backup failed"),
        Fault::Replica => ("Redis không còn bản sao dự phòng", "Redis has no working replica"),
        Fault::Model => ("Mô hình AI không trả lời", "The AI model is not answering"),
        Fault::FallbackModel => {
            ("Mô hình dự phòng không trả lời", "The fallback model is not answering")
        }
        Fault::Transcription => {
            ("Không chuyển được tin nhắn thoại thành chữ", "Voice notes are not being transcribed")
        }
        Fault::Budget => ("Đã hết ngân sách AI hôm nay", "Today's AI budget is spent"),
        Fault::Orders => ("Không đọc được đơn hàng", "Orders cannot be read"),
        Fault::Products => ("Không đọc được sản phẩm", "Products cannot be read"),
        Fault::ShopFile => ("Tệp thông tin cửa hàng bị lỗi", "The shop file has an error"),
        Fault::AlertChat => {
            ("Không gửi được cảnh báo qua Zalo", "Alerts are not reaching the Zalo chat")
        }
        Fault::AlertPush => (
            "Không gửi được thông báo tới thiết bị nào",
            "Notifications are not reaching any device",
        ),
        Fault::AlertTelegram => {
            ("Không gửi được cảnh báo qua Telegram", "Alerts are not reaching Telegram")
        }
        Fault::AlertUrl => {
            ("Không gửi được cảnh báo tới webhook", "Alerts are not reaching the webhook")
        }
    };
    language.pick(vi, en)
}

pub fn proof_words(proof: ProofKind, language: Language) -> &'static str {
    let (vi, en) = match proof {
        ProofKind::ChatId => {
            ("Đơn được đặt từ hội thoại này", "The order was placed from this chat")
        }
        ProofKind::StaffLink => {
            ("Nhân viên đã gắn với khách này", "Staff linked it to this customer")
        }
        ProofKind::NumberAndPhone => {
            ("Khách đã gõ mã đơn và số điện thoại", "The customer typed its number and phone")
        }
        ProofKind::PhoneOnly => ("Khách chỉ gõ số điện thoại", "The customer typed only its phone"),
    };
    language.pick(vi, en)
}
