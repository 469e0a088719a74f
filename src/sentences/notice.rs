//! The bot's fixed sentences. One that promises a person comes with the flag that calls one.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::{
    config::Profile,
    domain::{FlagReason, Language},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Apology,
    Attachment,
    Sticker,
    Budget,
    Flood,
    TooLong,
    Confirmed,
    ConfirmedBefore,
    Withdrawn,
    /// For an "ok" that may answer news of another order rather than the open request.
    Noted,
    /// A button of a request that has expired or was replaced.
    Lapsed,
}

impl Notice {
    pub fn text(self, profile: &Profile, language: Language) -> String {
        let (vi, en) = match self {
            Self::Apology => (
                "Xin lỗi bạn, mình chưa trả lời được tin này. Mình đã báo nhân viên để hỗ trợ bạn.",
                "Sorry, I can't answer that just now. I've asked our staff to help you.",
            ),
            Self::Attachment => (
                "Mình đã chuyển nội dung bạn vừa gửi cho nhân viên xem và trả lời bạn nhé.",
                "I've passed what you sent to our staff, who will look at it and reply.",
            ),
            Self::Sticker => {
                ("Dạ, bạn cần gì cứ nhắn cho mình nhé!", "Just write if there's anything you need!")
            }
            Self::Confirmed => (
                "Cảm ơn bạn! Mình đã gửi yêu cầu cho nhân viên duyệt và sẽ báo bạn ngay khi có kết quả.",
                "Thank you! I've sent your request to our staff, and will tell you as soon as they decide.",
            ),
            Self::ConfirmedBefore => (
                "Yêu cầu này đã được gửi rồi. Nếu muốn đổi hay hủy, bạn nhắn cho mình nhé.",
                "That request has already been sent. Write to me if you want to change or cancel it.",
            ),
            Self::Withdrawn => {
                ("Dạ, mình đã bỏ yêu cầu đó.", "All right, I've dropped that request.")
            }
            Self::Noted => ("Dạ.", "Noted."),
            Self::Lapsed => (
                "Yêu cầu đó không còn hiệu lực. Bạn nhắn lại điều bạn cần giúp mình nhé.",
                "That request is no longer open. Please tell me again what you would like.",
            ),
            Self::Budget => (
                "Hôm nay mình tạm ngừng trả lời tự động. Nhân viên sẽ đọc tin nhắn và trả lời bạn.",
                "I can't answer any more messages today. Our staff will read yours and reply.",
            ),
            Self::Flood => (
                "Tin nhắn nhiều quá nên mình chưa trả lời hết được. Nhân viên sẽ đọc và trả lời bạn.",
                "That's more messages than I can answer for now. Our staff will read them and reply.",
            ),
            Self::TooLong => (
                "Tin nhắn dài quá nên mình đã chuyển cho nhân viên đọc. Bạn cũng có thể gửi lại ngắn hơn nhé.",
                "That message is too long for me, so I've passed it to our staff. You can also send a shorter one.",
            ),
        };
        match profile.staff_return_at().filter(|_| self.flag().is_some()) {
            Some(time) => language.pick(
                format!("{vi} Nhân viên làm việc lại từ {time}."),
                format!("{en} They are back at {time}."),
            ),
            None => language.pick(vi, en).to_owned(),
        }
    }

    pub fn flag(self) -> Option<FlagReason> {
        match self {
            Self::Apology => Some(FlagReason::NoAnswer),
            Self::Attachment => Some(FlagReason::Attachment),
            Self::Confirmed => Some(FlagReason::Request),
            Self::Sticker
            | Self::ConfirmedBefore
            | Self::Withdrawn
            | Self::Noted
            | Self::Lapsed => None,
            Self::Budget => Some(FlagReason::Budget),
            Self::Flood => Some(FlagReason::Flood),
            Self::TooLong => Some(FlagReason::TooLong),
        }
    }

    /// How long it is not said again.
    pub fn quiet_for(self) -> SignedDuration {
        match self {
            Self::Apology | Self::Confirmed | Self::Withdrawn | Self::Noted | Self::Lapsed => {
                SignedDuration::ZERO
            }
            Self::Attachment | Self::TooLong | Self::ConfirmedBefore => {
                SignedDuration::from_mins(10)
            }
            Self::Flood => SignedDuration::from_hours(1),
            Self::Sticker | Self::Budget => SignedDuration::from_hours(12),
        }
    }
}

/// Opens a conversation's first reply, and the first after staff, as Meta's policy and Vietnam's AI law ask.
pub fn disclosure(profile: &Profile, language: Language) -> String {
    let name = &profile.name;
    language.pick(
        format!("Mình là trợ lý AI của {name}.\n\n"),
        format!("I'm {name}'s AI assistant.\n\n"),
    )
}

pub fn lock_lifted(language: Language) -> String {
    let text = language.pick(
        "Nhân viên đã kiểm tra xong. Bạn gửi lại mã đơn và số điện thoại đặt hàng để mình tra nhé.",
        "Our staff have checked. Please send your order's number and phone again, and I'll look it up.",
    );
    text.to_owned()
}
