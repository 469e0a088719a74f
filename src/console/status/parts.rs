//! Each part of the set-up, with its fault if it has one. Nothing outside is called to find out.

use crate::{
    console::{Console, Viewer},
    domain::{Channel, Fault},
    store::{FaultReport, StoreError},
};

pub struct Group {
    pub title: &'static str,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub name: &'static str,
    /// `None` if it is not set up.
    pub summary: Option<String>,
    pub fault: Fault,
    pub report: Option<FaultReport>,
}

pub async fn examine(console: &Console, viewer: &Viewer) -> Result<[Group; 3], StoreError> {
    let (store, settings, today) = (&console.store, &console.settings, [viewer.shop.today()]);
    let (faults, zalo_tokens, figures) =
        tokio::try_join!(store.faults(), store.zalo_tokens(), store.day_figures(&today))?;
    let part =
        |name, fault, summary| Part { name, summary, fault, report: faults.get(&fault).cloned() };
    let say = |vi: &str, en: &str| Some(viewer.t(vi, en).to_owned());

    let channel = |channel, summary| part(viewer.channel(channel), Fault::from(channel), summary);
    let set_up = &settings.channels;
    let page = set_up
        .messenger
        .as_ref()
        .map(|page| format!("{} {}", viewer.t("Trang", "Page"), page.page_id));
    let oa = set_up
        .zalo_oa
        .as_ref()
        .filter(|_| zalo_tokens.is_some())
        .map(|oa| format!("OA {}", oa.oa_id));
    let mut channels = vec![
        channel(Channel::Messenger, page),
        channel(Channel::ZaloOa, oa),
        channel(Channel::ZaloBot, set_up.zalo_bot.as_ref().and(say("Đã cài đặt", "Set up"))),
    ];
    if faults.contains_key(&Fault::Signature) {
        channels.push(part(viewer.t("Tin nhắn đến", "Incoming messages"), Fault::Signature, None));
    }

    let (spent, budget) = (viewer.usd(figures[0].cost), viewer.usd(settings.daily_budget));
    let spending = viewer.t(
        format!("Hôm nay đã dùng {spent} trên {budget}"),
        format!("{spent} of {budget} spent today"),
    );
    let orders = console.orders.count().map(|count| {
        format!("{}: {}", viewer.t("Số đơn đã đọc", "Orders read"), viewer.number(count as u64))
    });
    let orders =
        orders.or_else(|| console.shop.load().orders.as_ref().and(say("Đã cài đặt", "Set up")));
    let answering = vec![
        part("Claude", Fault::Model, Some(settings.model.name.clone())),
        part(viewer.t("Ngân sách AI", "AI budget"), Fault::Budget, Some(spending)),
        part(viewer.t("Đơn hàng", "Orders"), Fault::Orders, orders),
        part(
            viewer.t("Thông tin cửa hàng", "Shop file"),
            Fault::ShopFile,
            Some(viewer.shop.name.clone()),
        ),
    ];

    let chat = settings.alerts.chat.as_ref().and(say("Gửi qua Zalo Bot", "Sent by the Zalo Bot"));
    let url = settings.alerts.url.as_ref().and(say("Gửi tới ALERT_URL", "Posted to ALERT_URL"));
    let alerts = vec![
        part(viewer.t("Tin nhắn Zalo", "Zalo chat"), Fault::AlertChat, chat),
        part("Webhook", Fault::AlertUrl, url),
    ];
    Ok([
        Group { title: viewer.t("Kênh", "Channels"), parts: channels },
        Group { title: viewer.t("Trả lời", "Answering"), parts: answering },
        Group { title: viewer.t("Cảnh báo cho nhân viên", "Alerts to staff"), parts: alerts },
    ])
}

/// What a fault means for customers, and what to do.
pub fn advice(viewer: &Viewer, fault: &Fault) -> &'static str {
    let (vi, en) = match fault {
        Fault::Messenger => (
            "Facebook từ chối quyền gửi tin của Trang, thường vì mã truy cập đã hết hiệu lực. Hãy trả lời khách trong hộp thư của Trang cho đến khi sửa xong.",
            "Facebook refuses the Page's access, most often because its token has lapsed. Answer customers in the Page's own inbox until it is mended.",
        ),
        Fault::ZaloOa => (
            "Zalo từ chối quyền gửi tin của OA. Chủ cửa hàng hãy kết nối lại; nếu vẫn lỗi, kiểm tra gói dịch vụ của OA.",
            "Zalo refuses the OA's access. The owner should connect it again and, if that does not help, check the OA's plan.",
        ),
        Fault::ZaloBot => (
            "Zalo từ chối bot này. Hãy kiểm tra mã và hạn mức trong Zalo Bot Creator.",
            "Zalo refuses this bot. Check its token and quota in Zalo Bot Creator.",
        ),
        Fault::Signature => (
            "Một khoá bí mật trong cài đặt bị sai, hoặc có người gửi tin giả. Nếu khách vẫn được trả lời thì không mất gì.",
            "A secret in the settings is wrong, or someone is sending fakes. If customers still get answers, nothing is lost.",
        ),
        Fault::Model => (
            "Khách nhận lời xin lỗi và được chuyển cho nhân viên. Nếu kéo dài, hãy kiểm tra khoá API và số dư ở Anthropic.",
            "Customers get an apology and are passed to staff. If it lasts, check the API key and the credit at Anthropic.",
        ),
        Fault::Budget => (
            "Khách được chuyển cho nhân viên đến nửa đêm, trừ khi tăng DAILY_BUDGET_USD.",
            "Customers are passed to staff until midnight, unless DAILY_BUDGET_USD is raised.",
        ),
        Fault::Orders => (
            "Bot dùng bản đọc được gần nhất nếu có; nếu không, khách được báo là chưa tra được đơn. Hãy sửa chỗ nêu bên dưới.",
            "The bot goes on with the last good orders if it has any, and otherwise says that it cannot check. Mend what is named below.",
        ),
        Fault::ShopFile => (
            "Bot vẫn dùng bản đọc được gần nhất, có thể đã cũ. Hãy sửa chỗ nêu bên dưới rồi lưu lại tệp.",
            "The bot goes on with the last good version, which may be out of date. Mend what is named below and save the file.",
        ),
        Fault::AlertChat | Fault::AlertUrl => (
            "Cảnh báo sẽ được gửi lại. Trong lúc đó, hãy để ý trang Cần xử lý.",
            "Alerts are being tried again. Meanwhile, keep an eye on Needs attention.",
        ),
    };
    viewer.t(vi, en)
}
