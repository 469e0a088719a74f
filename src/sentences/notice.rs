//! The bot's fixed sentences. One that promises a person comes with the flag that calls one.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::{
    config::Profile,
    domain::{FlagReason, Language, Phone},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    // Version 0.1 stored these, and like an apology they were never held back.
    #[serde(
        alias = "confirmed",
        alias = "confirmed_before",
        alias = "withdrawn",
        alias = "noted",
        alias = "lapsed"
    )]
    Apology,
    Attachment,
    Sticker,
    Budget,
    /// The shop has no Claude key.
    NoModel,
    Flood,
    TooLong,
    /// The model called staff and made a summary in one turn. A summary ends the turn, so code says that staff
    /// were called.
    StaffCalled,
    /// The model asked for a second summary beside the first.
    OneAtATime,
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
            Self::StaffCalled => {
                ("Mình đã báo nhân viên để hỗ trợ bạn.", "I've asked our staff to help you.")
            }
            Self::OneAtATime => (
                "Mình làm từng việc một nhé. Xong việc dưới đây, bạn nhắn lại việc còn lại giúp mình.",
                "Let's take one thing at a time. After the one below, please tell me the other again.",
            ),
            Self::Budget => (
                "Hôm nay mình tạm ngừng trả lời tự động. Nhân viên sẽ đọc tin nhắn và trả lời bạn.",
                "I can't answer any more messages today. Our staff will read yours and reply.",
            ),
            Self::NoModel => (
                "Mình đã chuyển tin nhắn của bạn cho nhân viên. Nhân viên sẽ đọc và trả lời bạn nhé.",
                "I've passed your message to our staff, who will read it and reply.",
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
        let text = language.pick(vi, en).to_owned();
        let promises_a_person = self.flag().is_some() || self == Self::StaffCalled;
        if promises_a_person { with_staffs_return(text, profile, language) } else { text }
    }

    /// The flag to raise with it. `StaffCalled` has been raised by the tool.
    pub fn flag(self) -> Option<FlagReason> {
        match self {
            Self::Apology | Self::NoModel => Some(FlagReason::NoAnswer),
            Self::Attachment => Some(FlagReason::Attachment),
            Self::Sticker | Self::StaffCalled | Self::OneAtATime => None,
            Self::Budget => Some(FlagReason::Budget),
            Self::Flood => Some(FlagReason::Flood),
            Self::TooLong => Some(FlagReason::TooLong),
        }
    }

    /// How long after it is said the same notice is held back.
    pub fn quiet_for(self) -> SignedDuration {
        match self {
            Self::Apology | Self::StaffCalled | Self::OneAtATime => SignedDuration::ZERO,
            Self::Attachment | Self::TooLong => SignedDuration::from_mins(10),
            Self::Flood => SignedDuration::from_hours(1),
            Self::Sticker | Self::Budget | Self::NoModel => SignedDuration::from_hours(12),
        }
    }
}

/// Adds when staff are back, if they are away now.
pub fn with_staffs_return(text: String, profile: &Profile, language: Language) -> String {
    let stop = if text.ends_with(char::is_alphanumeric) { "." } else { "" };
    let back = |time| {
        language.pick(
            format!("{text}{stop} Nhân viên làm việc lại từ {time}."),
            format!("{text}{stop} They are back at {time}."),
        )
    };
    profile.staff_return_at().map(back).unwrap_or(text)
}

/// Opens a conversation's first reply, and the first after staff, as Meta's policy and Vietnam's AI law ask.
pub fn disclosure(profile: &Profile, language: Language) -> String {
    let name = &profile.name;
    language.pick(
        format!("Mình là trợ lý AI của {name}.\n\n"),
        format!("I'm {name}'s AI assistant.\n\n"),
    )
}

pub fn phone_read_back(phone: &Phone, language: Language) -> String {
    language.pick(
        format!("Mình nghe được số điện thoại {phone}. Nếu đúng, bạn nhắn “đúng” nhé; nếu sai, bạn gõ lại số giúp mình."),
        format!("I heard the phone number {phone}. Reply “yes” if that is right, or else please type it."),
    )
}

pub fn lock_lifted(language: Language) -> String {
    let text = language.pick(
        "Nhân viên đã kiểm tra xong. Bạn gửi lại mã đơn và số điện thoại đặt hàng để mình tra nhé.",
        "Our staff have checked. Please send your order's number and phone again, and I'll look it up.",
    );
    text.to_owned()
}
