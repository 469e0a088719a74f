//! What may go out on Messenger and Instagram once Meta's reply window has closed.

use askama::Template;
use toml::Table;

use super::{
    form::{ShopForm, table_of},
    section::Section,
};
use crate::{
    channel::messenger::Messenger,
    console::{Frame, PageResult, render},
    domain::Language,
    sentences::status_template,
    shop::Shop,
};

const KEY: &str = "after_24_hours";
const ORDER_STATUS: &str = "order_status";
const SWITCHES: [&str; 2] = ["staff_replies", ORDER_STATUS];

#[derive(Template)]
#[template(path = "console/shop/after_24_hours.html")]
pub struct After24HoursPage {
    page: Frame,
    form: ShopForm,
}

impl Section for After24HoursPage {
    const NAME: &str = "after-24-hours";
    const KEYS: &[&str] = &[KEY];

    fn fill(form: &mut ShopForm, written: &Table) {
        for switch in SWITCHES {
            form.show(switch, written.get(KEY).and_then(|switches| switches.get(switch)));
        }
    }

    fn read(form: &mut ShopForm) -> Table {
        let switches = SWITCHES.map(|name| (name, form.is_ticked(name).then_some(true.into())));
        table_of([(KEY, Some(table_of(switches).into()))])
    }

    /// Gives the Page its template, which only a call to Meta's API can make.
    async fn prepare(shop: &Shop, page: &Frame, form: &ShopForm) -> Result<(), String> {
        if !form.is_ticked(ORDER_STATUS) {
            return Ok(());
        }
        // Another process may have just stored a new token. If Redis is away, saving fails too.
        let _ = shop.refresh_connections().await;
        let messenger = shop.channels.find::<Messenger>().ok_or(page.t(
            "Hãy kết nối Messenger ở trang Thiết lập trước.",
            "Connect Messenger under Setup first.",
        ))?;
        let templates = [Language::Vi, Language::En].map(status_template);
        messenger.ensure_templates(&templates).await.map_err(|error| {
            let failed = page.t("Mẫu tin chưa dùng được", "The template is not ready");
            format!("{failed}: {}.", page.cause(&error.cause))
        })
    }

    fn render(_: &Shop, page: Frame, form: ShopForm) -> PageResult {
        render(&Self { page, form })
    }
}

impl After24HoursPage {
    /// What a customer would read, in the viewer's language.
    fn example(&self) -> String {
        let template = status_template(self.page.language);
        template.fill(template.examples.iter().map(|&value| value.to_owned()).collect()).0
    }
}
