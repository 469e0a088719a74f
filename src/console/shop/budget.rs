//! The most that the model may cost in a day.

use askama::Template;
use toml::{Table, Value};

use super::{
    form::{ShopForm, table_of},
    section::Section,
};
use crate::{
    console::{Frame, PageResult, render},
    domain::Usd,
    shop::Shop,
};

const KEY: &str = "daily_budget_usd";
/// The highest budget accepted. A larger number is likely an amount in đồng.
const MAX_USD: f64 = 1000.0;

#[derive(Template)]
#[template(path = "console/shop/budget.html")]
pub struct BudgetPage {
    page: Frame,
    form: ShopForm,
    in_force: Usd,
    is_set_on_server: bool,
}

impl Section for BudgetPage {
    const NAME: &str = "budget";
    const KEYS: &[&str] = &[KEY];

    fn fill(form: &mut ShopForm, written: &Table) {
        form.show(KEY, written.get(KEY));
    }

    fn read(form: &mut ShopForm) -> Table {
        let words = (
            "Hãy ghi số đô la từ 0 đến 1000, như 5 hoặc 0,50.",
            "Write a number of dollars from 0 to 1000, such as 5 or 0.50.",
        );
        table_of([(KEY, form.parse(KEY, dollars, words))])
    }

    fn render(shop: &Shop, page: Frame, form: ShopForm) -> PageResult {
        let is_set_on_server = shop.settings.daily_budget.is_some();
        render(&Self { page, form, in_force: shop.daily_budget(), is_set_on_server })
    }
}

fn dollars(typed: &str) -> Option<Value> {
    let text = typed.trim_matches(['$', ' ']).replace(',', ".");
    // `50.000` has a thousands mark.
    let has_cents_at_most = text.split_once('.').is_none_or(|(_, cents)| cents.len() <= 2);
    let usd = text.parse().ok().filter(|usd| has_cents_at_most && (0.0..=MAX_USD).contains(usd))?;
    Some(text.parse().map_or(Value::Float(usd), Value::Integer))
}
