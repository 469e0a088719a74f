//! What Messenger's page in the console says about Instagram.

use super::{ACCOUNT_ID, Instagram};
use crate::{
    channel::{ManualStep, Platform, meta::settings::VERIFY_TOKEN},
    config::{Env, Words},
};

const HOW_TO_LINK: Words = (
    "Để bot trả lời cả trên Instagram, hãy liên kết tài khoản Instagram chuyên nghiệp với Trang. Sau đó tạo mã truy cập Trang có thêm quyền instagram_basic và instagram_manage_messages, rồi dán vào ô ở trên.",
    "To answer on Instagram too, link a professional Instagram account to the Page. Then generate a Page access token that also has instagram_basic and instagram_manage_messages, and paste it above.",
);
const HOW_TO_SUBSCRIBE: Words = (
    "Đã tìm thấy tài khoản Instagram của Trang. Meta chỉ cho cài webhook Instagram bằng tay: trong ứng dụng Meta, mở Webhooks, chọn Instagram, nhập hai giá trị bên dưới, rồi đăng ký messages, messaging_postbacks, messaging_referral và message_reactions; thêm comments và live_comments nếu muốn bot trả lời bình luận. Trong ứng dụng Instagram, bật “Cho phép truy cập tin nhắn”.",
    "The Page's Instagram account was found. Meta lets only you set its webhook: in the Meta app, open Webhooks, choose Instagram, enter the two values below, and subscribe to messages, messaging_postbacks, messaging_referral and message_reactions; for comments, also to comments and live_comments. In the Instagram app, turn on “Allow access to messages”.",
);

/// What the owner must do by hand for Instagram. It is safe to show the verify token, which only passes Meta's
/// handshake and can neither sign nor send.
pub fn manual_step(connected: &Env, url: &str) -> ManualStep {
    let title = Instagram::RULES.name;
    let Some(verify_token) = connected.get(ACCOUNT_ID).and(connected.get(VERIFY_TOKEN)) else {
        return ManualStep { title, help: HOW_TO_LINK, values: Vec::new() };
    };
    let values = vec![
        (("URL gọi lại", "Callback URL"), url.to_owned()),
        (("Mã xác minh", "Verify token"), verify_token.to_owned()),
    ];
    ManualStep { title, help: HOW_TO_SUBSCRIBE, values }
}
