//! Promotion codes: one card for each, and a blank one.

use askama::Template;
use jiff::civil::Date;
use toml::{Table, Value};

use super::{
    form::{ShopForm, plain_text, price_value, table_of},
    section::Section,
};
use crate::{
    console::{Frame, PageResult, render},
    shop::Shop,
};

#[derive(Template)]
#[template(path = "console/shop/promotions.html")]
pub struct PromotionsPage {
    page: Frame,
    form: ShopForm,
}

impl Section for PromotionsPage {
    const NAME: &str = "promotions";
    const KEYS: &[&str] = &["promotions"];

    fn fill(form: &mut ShopForm, written: &Table) {
        let promotions = written.get("promotions").and_then(Value::as_table);
        for (row, (code, terms)) in promotions.into_iter().flatten().enumerate() {
            let field = |name| field(name, row);
            form.set(&field("code"), code);
            match terms.get("percent") {
                Some(percent) => form.set(&field("off"), format!("{}%", plain_text(percent))),
                None => form.show_price(&field("off"), terms.get("amount")),
            }
            form.show_price(&field("from_total"), terms.get("from_total"));
            form.show(&field("until"), terms.get("until"));
            form.show(&field("once"), terms.get("once_per_customer"));
        }
        form.set(&field("code", promotions.map_or(0, Table::len)), "");
    }

    fn read(form: &mut ShopForm) -> Table {
        let mut promotions = Table::new();
        for row in 0..form.rows("code") {
            let is_blank = |name| form.text(&field(name, row)).is_none();
            if !is_blank("remove")
                || ["code", "off", "from_total", "until"].into_iter().all(is_blank)
            {
                continue;
            }
            form.require(&field("code", row));
            let (code, terms) = (form.new_key(&field("code", row), &promotions), terms(form, row));
            promotions.extend(code.map(|code| (code, terms.into())));
        }
        table_of([("promotions", Some(promotions.into()))])
    }

    fn render(_: &Shop, page: Frame, form: ShopForm) -> PageResult {
        render(&Self { page, form })
    }
}

impl PromotionsPage {
    fn has_ended(&self, until_field: &str) -> bool {
        let until = self.form.get(until_field).parse::<Date>();
        until.is_ok_and(|until| until < self.page.profile.today())
    }
}

fn field(name: &str, row: usize) -> String {
    format!("{name}.{row}")
}

fn terms(form: &mut ShopForm, row: usize) -> Table {
    table_of([
        reduction(form, &field("off", row)),
        ("from_total", form.price(&field("from_total", row))),
        ("until", form.date(&field("until", row)).map(|date| date.to_string().into())),
        ("once_per_customer", form.is_ticked(field("once", row)).then_some(true.into())),
    ])
}

/// What comes off, with its key: an amount or a percentage.
fn reduction(form: &mut ShopForm, name: &str) -> (&'static str, Option<Value>) {
    form.require(name);
    if form.text(name).is_some_and(|text| price_value(&text).is_some()) {
        return ("amount", form.price(name));
    }
    let percent = |text: &str| {
        let percent: i64 = text.strip_suffix('%')?.trim().parse().ok()?;
        (1..=100).contains(&percent).then(|| percent.into())
    };
    let words = (
        "Hãy ghi từ 1% đến 100%, hoặc số tiền như 20k.",
        "Write 1% to 100%, or an amount such as 20k.",
    );
    ("percent", form.parse(name, percent, words))
}
