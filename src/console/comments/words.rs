//! Why a comment is listed, in staff's language.

use crate::{console::Viewer, domain::LeftBecause};

pub fn left(viewer: &Viewer, because: &LeftBecause) -> &'static str {
    let (vi, en) = match because {
        LeftBecause::Picture => ("Chỉ có ảnh", "Only a picture"),
        LeftBecause::TurnedOff => ("Đã tắt trả lời bình luận", "Replies were turned off"),
        LeftBecause::ShopPaused => ("Bot đang tạm dừng", "The bot was paused"),
        LeftBecause::WithStaff => {
            ("Nhân viên đang tiếp khách này", "Staff have this customer's chat")
        }
        LeftBecause::InChat => {
            ("Khách đang nhắn tin với bot", "The customer is chatting with the bot")
        }
        LeftBecause::Repeat => {
            ("Hôm nay đã nhắn cho người này", "This person has had a reply today")
        }
        LeftBecause::RateLimit => {
            ("Quá nhiều bình luận trong một giờ", "Too many comments in an hour")
        }
        LeftBecause::Budget => ("Hết ngân sách cho bình luận", "The budget for comments is spent"),
        LeftBecause::Restricted => ("Meta đã hạn chế Trang", "Meta has restricted the Page"),
        LeftBecause::WaitedTooLong => ("Chờ quá lâu", "It waited too long"),
        LeftBecause::NoAnswer => ("Bot không trả lời được", "The bot could not answer"),
        LeftBecause::Undelivered => ("Không gửi được tin nhắn", "The reply was not delivered"),
    };
    viewer.t(vi, en)
}
