//! What the demo's console starts with: an account, and a few conversations that the bot really has.

use std::time::Duration;

use anyhow::Context;
use tokio::time::{sleep, timeout};

use crate::{
    console::Password,
    crypto::random_token,
    domain::{Account, Actor, CustomerId, Role, audit::Seq},
    sandbox::{Customers, photo::SamplePhoto},
};

pub const ACCOUNT: &str = "demo";

/// Each sample customer's id, name and messages. One who is asked to confirm does so.
const CHATS: [(&str, &str, &[&str]); 5] = [
    ("5001", "Trần Thu Hà", &["Quán mấy giờ mở cửa vậy?", "cafe sua bao nhieu"]),
    (
        "5002",
        "Lê Quốc Bảo",
        &["Phí ship bao nhiêu shop?", "Shop giao nhầm món rồi, mình gọi cà phê muối mà"],
    ),
    ("5003", "Phạm Ngọc Mai", &["Đơn #1042 tới đâu rồi shop?", "0901 000 002"]),
    ("5004", "Emma Clarke", &["Do you deliver?", "Where is order 1042? My phone is 0901000002"]),
    (
        "5006",
        "Đỗ Hoàng Yến",
        &["Cho mình 2 cà phê muối ít ngọt và 1 bánh mì trứng, 12 Nguyễn Huệ, 0901000006"],
    ),
];

impl Customers {
    /// Makes the demo's owner account and returns its password, which is new each time.
    pub async fn open_console(&self) -> anyhow::Result<String> {
        let password = random_token()[..12].to_owned();
        let password_hash = Password::new(&password).hash()?;
        let account = Account::new(ACCOUNT.parse()?, Role::Owner, password_hash);
        self.store.put_account(&account, Actor::Demo).await?;
        // The sample shop has nothing to set up.
        self.store.hide_setup().await?;
        Ok(password)
    }

    pub(super) async fn have_sample_chats(&self) -> anyhow::Result<()> {
        for (psid, name, messages) in CHATS {
            let customer = Self::with_psid(psid);
            for message in messages {
                self.say(&customer, &message.parse()?).await?;
                self.wait_for_answer(&customer).await?;
            }
            let last = self.thread(&customer).bubbles.pop();
            if let Some(confirm) = last.as_ref().and_then(|bubble| bubble.buttons.first()) {
                self.tap(&customer, &confirm.title.parse()?, &confirm.payload).await?;
                self.wait_for_answer(&customer).await?;
            }
            self.store.set_name(&customer, name).await?;
        }
        self.send_sample_photo().await
    }

    async fn send_sample_photo(&self) -> anyhow::Result<()> {
        let customer = Self::with_psid("5005");
        self.show(&customer, SamplePhoto::Spilled, &"Ly của mình bị đổ hết rồi shop".parse()?)
            .await?;
        self.wait_for_answer(&customer).await?;
        Ok(self.store.set_name(&customer, "Võ Minh Khoa").await?)
    }

    async fn wait_for_answer(&self, customer: &CustomerId) -> anyhow::Result<()> {
        let delivered = async {
            loop {
                let log = self.store.conversation_log(customer, Seq(0)).await?;
                if log.last().is_some_and(|last| last.event.name() == "delivery") {
                    return Ok(());
                }
                sleep(Duration::from_millis(2)).await;
            }
        };
        timeout(Duration::from_secs(30), delivered).await.context("a sample chat got no answer")?
    }
}
