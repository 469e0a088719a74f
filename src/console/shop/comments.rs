//! What the bot does about comments.

use askama::Template;
use toml::{Table, Value};

use super::{
    form::{ShopForm, table_of},
    section::Section,
};
use crate::{
    config::CommentsConfig,
    console::{Frame, PageResult, render},
    shop::Shop,
};

const KEY: &str = "comments";

#[derive(Template)]
#[template(path = "console/shop/comments.html")]
pub struct CommentsPage {
    page: Frame,
    form: ShopForm,
    /// Whether a channel with comments is connected.
    is_connected: bool,
}

impl Section for CommentsPage {
    const NAME: &str = "comments";
    const KEYS: &[&str] = &[KEY];

    fn fill(form: &mut ShopForm, written: &Table) {
        let Some(comments) = written.get(KEY) else { return };
        for name in ["reply", "hide_phones", "public_reply"] {
            form.show(name, comments.get(name));
        }
    }

    fn read(form: &mut ShopForm) -> Table {
        let most = CommentsConfig::MAX_PUBLIC_REPLY_CHARS;
        let line = form.parse(
            "public_reply",
            |line| (line.chars().count() <= most).then(|| Value::from(line)),
            (&format!("Tối đa {most} ký tự."), &format!("Write {most} characters at most.")),
        );
        let comments = table_of([
            ("reply", Some(form.is_ticked("reply").into())),
            ("hide_phones", Some(form.is_ticked("hide_phones").into())),
            ("public_reply", line),
        ]);
        table_of([(KEY, Some(comments.into()))])
    }

    fn render(shop: &Shop, page: Frame, form: ShopForm) -> PageResult {
        let is_connected = shop.channels.all().iter().any(|(_, it)| it.comments().is_some());
        render(&Self { page, form, is_connected })
    }
}
