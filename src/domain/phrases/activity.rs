super::phrases! {
    /// Something in a conversation that is recorded and needs no answer.
    pub enum Activity {
        Followed => ("đã quan tâm OA", "followed the OA"),
        Unfollowed => ("đã bỏ quan tâm OA", "stopped following the OA"),
        OpenedChat => ("đã mở cuộc trò chuyện", "opened the chat"),
        SharedContact => ("đã chia sẻ thông tin liên hệ", "shared contact details"),
        CameFromLink => ("đến từ một liên kết hoặc quảng cáo", "came from a link or an ad"),
        Unsent => ("đã thu hồi một tin nhắn", "unsent a message"),
        Reacted => ("đã thả cảm xúc", "reacted"),
        ReactedWith { emoji: String } => ("đã thả cảm xúc {emoji}", "reacted {emoji}"),
        Unreacted => ("đã gỡ cảm xúc", "took back a reaction"),
        ThreadPassed => ("hội thoại đã được chuyển giao", "the thread was passed on"),
        ThreadTaken => ("một ứng dụng khác đã nhận hội thoại", "another app took the thread"),
        ThreadRequested => ("một ứng dụng khác xin nhận hội thoại", "another app asked for the thread"),
        ClaimWithheld { sentence: String } => (
            "bot không gửi câu này, vì hệ thống không ghi nhận như vậy: “{sentence}”",
            "the bot did not send this, since the records do not show it: “{sentence}”"
        ),
        NoRecentOrder { phone: String } => (
            "bot đã tra trước, không thấy đơn nào của số {phone} trong một ngày qua",
            "look-ahead found no order of the last day for {phone}"
        ),
    }
}

impl Activity {
    /// `emoji` is empty where the platform names none.
    pub fn reaction(emoji: &str) -> Self {
        match emoji.trim_end() {
            "" => Self::Reacted,
            emoji => Self::ReactedWith { emoji: emoji.to_owned() },
        }
    }
}
