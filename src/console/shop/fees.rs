//! What delivery costs, and which orders need no approval.

use askama::Template;
use toml::{Table, Value};

use super::{
    form::{ShopForm, table_of},
    section::Section,
};
use crate::{
    console::{Frame, PageResult, render},
    shop::Shop,
};

const BLANK_ZONES: usize = 3;

#[derive(Template)]
#[template(path = "console/shop/fees.html")]
pub struct FeesPage {
    page: Frame,
    form: ShopForm,
}

impl Section for FeesPage {
    const NAME: &str = "fees";
    const KEYS: &[&str] =
        &["delivery_fee", "delivery_zones", "free_delivery_from", "auto_accept_under"];

    fn fill(form: &mut ShopForm, written: &Table) {
        let zones = written.get("delivery_zones").and_then(Value::as_table);
        let zones = Vec::from_iter(zones.into_iter().flatten());
        form.set("charge", if zones.is_empty() { "fee" } else { "zones" });
        for row in 0..zones.len() + BLANK_ZONES {
            form.set(&format!("zone.{row}"), zones.get(row).map_or("", |(name, _)| name));
            form.show_price(&format!("fee.{row}"), zones.get(row).map(|&(_, fee)| fee));
        }
        for key in ["delivery_fee", "free_delivery_from", "auto_accept_under"] {
            form.show_price(key, written.get(key));
        }
    }

    fn read(form: &mut ShopForm) -> Table {
        let (fee, zones) = match form.get("charge") {
            "zones" => (None, zones(form)),
            _ => (form.price("delivery_fee"), Table::new()),
        };
        table_of([
            ("delivery_fee", fee),
            ("delivery_zones", Some(zones.into())),
            ("free_delivery_from", form.price("free_delivery_from")),
            ("auto_accept_under", form.price("auto_accept_under")),
        ])
    }

    fn render(_: &Shop, page: Frame, form: ShopForm) -> PageResult {
        render(&Self { page, form })
    }
}

fn zones(form: &mut ShopForm) -> Table {
    let mut zones = Table::new();
    for row in 0..form.rows("zone") {
        let (name_field, fee_field) = (format!("zone.{row}"), format!("fee.{row}"));
        if form.text(&name_field).or(form.text(&fee_field)).is_none() {
            continue;
        }
        form.require(&name_field);
        form.require(&fee_field);
        if let Some((name, fee)) = form.new_key(&name_field, &zones).zip(form.price(&fee_field)) {
            zones.insert(name, fee);
        }
    }
    if zones.is_empty() {
        form.require("zone.0");
    }
    zones
}
