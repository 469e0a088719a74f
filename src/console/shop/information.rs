//! The shop's name, what the bot may tell anyone, and how it behaves.

use askama::Template;
use jiff::tz::TimeZone;
use toml::{Table, Value};

use super::{
    form::{ShopForm, table_of},
    section::Section,
};
use crate::{
    config::Profile,
    console::{Frame, PageResult, render, review::StatedCharges},
    domain::Language,
    shop::Shop,
};

#[derive(Template)]
#[template(path = "console/shop/information.html")]
pub struct InformationPage {
    page: Frame,
    form: ShopForm,
}

impl InformationPage {
    /// The pages that really set the amounts which her text states.
    fn charge_pages(&self) -> Vec<(&'static str, &'static str)> {
        StatedCharges::find(self.form.get("info"), "", true).pages(&self.page)
    }
}

impl Section for InformationPage {
    const NAME: &str = "information";
    const KEYS: &[&str] = &[
        "name",
        "language",
        "time_zone",
        "info",
        "tone",
        "ordering",
        "phone_lookup",
        "read_photos",
    ];

    fn fill(form: &mut ShopForm, written: &Table) {
        let Profile { language, time_zone, .. } = Profile::unnamed();
        let defaults = table_of([
            ("language", Some(language.to_string().into())),
            ("time_zone", time_zone.iana_name().map(Value::from)),
            ("ordering", Some(true.into())),
            ("phone_lookup", Some(true.into())),
            ("read_photos", Some(true.into())),
        ]);
        for &key in Self::KEYS {
            form.show(key, written.get(key).or(defaults.get(key)));
        }
    }

    fn read(form: &mut ShopForm) -> Table {
        form.require("name");
        let language = form.parse(
            "language",
            |code| code.parse::<Language>().ok().map(|it| it.to_string()),
            ("Hãy chọn một ngôn ngữ.", "Choose a language."),
        );
        let time_zone = form.parse(
            "time_zone",
            |name| TimeZone::get(name).ok()?.iana_name().map(Value::from),
            (
                "Hãy ghi múi giờ như Asia/Ho_Chi_Minh.",
                "Write a time zone such as Asia/Ho_Chi_Minh.",
            ),
        );
        table_of([
            ("name", form.text("name").map(Value::from)),
            ("language", language.map(Value::from)),
            ("time_zone", time_zone),
            ("info", form.text("info").map(Value::from)),
            ("tone", form.text("tone").map(Value::from)),
            ("ordering", Some(form.is_ticked("ordering").into())),
            ("phone_lookup", Some(form.is_ticked("phone_lookup").into())),
            ("read_photos", Some(form.is_ticked("read_photos").into())),
        ])
    }

    fn render(_: &Shop, page: Frame, form: ShopForm) -> PageResult {
        render(&Self { page, form })
    }
}
