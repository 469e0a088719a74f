//! The account that customers transfer to.

use askama::Template;
use toml::{Table, Value};

use super::{
    form::{ShopForm, table_of},
    section::Section,
};
use crate::{
    config::{AccountNumber, Bank},
    console::{Frame, PageResult, render},
    shop::Shop,
};

pub const KEY: &str = "payment";

#[derive(Template)]
#[template(path = "console/shop/payment.html")]
pub struct PaymentPage {
    page: Frame,
    form: ShopForm,
}

impl Section for PaymentPage {
    const NAME: &str = "payment";
    const KEYS: &[&str] = &[KEY];
    // One person's bank with another's number would be a stranger's account.
    const DEPTH: usize = 1;
    const NEEDS_PASSWORD: bool = true;

    fn fill(form: &mut ShopForm, written: &Table) {
        let Some(payment) = written.get(KEY) else { return };
        let bank = payment.get("bank").and_then(Value::as_str).and_then(bank_name);
        form.show("bank", bank.as_ref());
        form.show("account", payment.get("account"));
        form.show("holder", payment.get("holder"));
    }

    fn read(form: &mut ShopForm) -> Table {
        let fields = ["bank", "account", "holder"];
        if form.is_ticked("remove") || fields.iter().all(|name| form.text(name).is_none()) {
            return Table::new();
        }
        fields.iter().for_each(|name| form.require(name));
        let bank = form.parse("bank", bank_name, ("Hãy chọn một ngân hàng.", "Choose a bank."));
        let account = form.parse(
            "account",
            |typed| Some(AccountNumber::try_from(Value::from(typed)).ok()?.as_str().into()),
            (
                "Số tài khoản có 4 đến 19 chữ số hoặc chữ cái.",
                "An account number has 4 to 19 digits or letters.",
            ),
        );
        let holder = form.text("holder").map(Value::from);
        let payment = table_of([("bank", bank), ("account", account), ("holder", holder)]);
        table_of([(KEY, Some(payment.into()))])
    }

    fn render(_: &Shop, page: Frame, form: ShopForm) -> PageResult {
        render(&Self { page, form })
    }
}

fn bank_name(typed: &str) -> Option<Value> {
    Some(Bank::try_from(typed.to_owned()).ok()?.name.into())
}
