//! The services that the owner can connect in the console.

use std::fmt;

use strum::VariantArray;

use super::{API_KEY, CASSO_SECRET, Field, SEPAY_SECRET, SecretForm, WORKSPACE_ID};
use crate::{
    channel,
    domain::{Channel, Fault},
};

#[derive(Clone, Copy)]
pub struct Service {
    /// Ends the address of its page, and that of its webhook.
    pub id: &'static str,
    pub name: &'static str,
    pub form: &'static SecretForm,
}

impl Service {
    pub const CLAUDE: Self = Self { id: "claude", name: "Claude", form: &CLAUDE };
    pub const BANKS: [Self; 2] = [
        Self { id: "sepay", name: "SePay", form: &SEPAY },
        Self { id: "casso", name: "Casso", form: &CASSO },
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        let hosts = Channel::VARIANTS.iter().copied().filter(|&it| channel::host(it) == it);
        [Self::CLAUDE].into_iter().chain(hosts.filter_map(Self::of_channel)).chain(Self::BANKS)
    }

    pub fn with_id(id: &str) -> Option<Self> {
        Self::all().find(|service| service.id == id)
    }

    /// The service that connects a channel. `None` if only the environment does.
    pub fn of_channel(channel: Channel) -> Option<Self> {
        let channel = channel::host(channel);
        let (name, form) = (channel::rules(channel).name, channel::setup(channel)?.form());
        Some(Self { id: channel.into(), name, form })
    }

    pub fn channel(self) -> Option<Channel> {
        self.id.parse().ok()
    }

    /// The fault that stands while its key or token is refused.
    pub fn fault(self) -> Option<Fault> {
        if self == Self::CLAUDE { Some(Fault::Model) } else { self.channel().map(Fault::from) }
    }
}

impl PartialEq for Service {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}

const CLAUDE: SecretForm = SecretForm {
    variables: &[API_KEY, WORKSPACE_ID],
    fields: &[
        Field::secret(API_KEY, ("Khóa API", "API key")),
        Field {
            variable: WORKSPACE_ID,
            label: ("Mã workspace", "Workspace ID"),
            is_secret: false,
            is_optional: true,
        },
    ],
    help: (
        "Claude là AI viết câu trả lời cho khách. Đăng nhập platform.claude.com, nạp tiền ở mục Billing, rồi tạo khóa ở mục API keys. Khóa bắt đầu bằng sk-ant- và chỉ hiện một lần, nên hãy sao chép ngay.",
        "Claude is the AI that writes the answers. Sign in at platform.claude.com, add credit under Billing, then create a key under API keys. It starts with sk-ant- and is shown only once, so copy it at once.",
    ),
    site: Some("platform.claude.com"),
};

const SEPAY: SecretForm = SecretForm {
    variables: &[SEPAY_SECRET],
    fields: &[Field::secret(SEPAY_SECRET, ("Khóa bí mật của webhook", "The webhook's secret key"))],
    help: (
        "Trong SePay, thêm một webhook cho tiền vào với địa chỉ bên dưới, và chọn kiểu chứng thực HMAC-SHA256. Dán khóa bí mật của webhook đó vào đây.",
        "In SePay, add a webhook for incoming money with the address below, and choose HMAC-SHA256 as its authentication. Paste that webhook's secret key here.",
    ),
    site: Some("my.sepay.vn"),
};

const CASSO: SecretForm = SecretForm {
    variables: &[CASSO_SECRET],
    fields: &[Field::secret(CASSO_SECRET, ("Key bảo mật của webhook", "The webhook's secret key"))],
    help: (
        "Trong Casso, thêm tích hợp Webhook V2 với địa chỉ bên dưới. Dán key bảo mật vào đây và lưu, rồi mới bấm Gọi thử ở Casso.",
        "In Casso, add a Webhook V2 integration with the address below. Paste its secret key here and save, before you make Casso's test call.",
    ),
    site: Some("casso.vn"),
};
