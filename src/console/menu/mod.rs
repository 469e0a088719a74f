//! The menu's sold-out switches.

use std::collections::BTreeSet;

use actix_web::web::{self, Form, ServiceConfig};
use askama::Template;
use serde::Deserialize;

use super::{Flash, Frame, PageResult, Problem, Staff, paths::MENU, render};
use crate::{
    domain::{StaffSettings, StaffSettingsChange},
    web::CurrentShop,
};

pub fn routes(config: &mut ServiceConfig) {
    config.service(web::resource("/menu").get(show).post(switch));
}

#[derive(Template)]
#[template(path = "console/menu/page.html")]
struct MenuPage {
    page: Frame,
    sold_out: BTreeSet<String>,
}

async fn show(shop: CurrentShop, page: Frame) -> PageResult {
    render(&MenuPage { page, sold_out: shop.store.staff_settings().await?.sold_out })
}

/// The form sends the wanted state and not a toggle, so two taps at once change it once.
#[derive(Deserialize)]
struct Switch {
    item: String,
    sold_out: bool,
}

async fn switch(shop: CurrentShop, staff: Staff, Form(form): Form<Switch>) -> PageResult {
    let Switch { item, sold_out } = form;
    let place =
        staff.profile.menu.items().position(|listed| listed.name == item).ok_or_else(|| {
            let words =
                staff.t("Món này không có trong thực đơn.", "That item is not on the menu.");
            Problem::BadInput(words.to_owned())
        })?;
    let state =
        if sold_out { staff.t("hết món", "sold out") } else { staff.t("còn bán", "on sale") };
    let decide = |staff_settings: &StaffSettings| match staff_settings.sold_out.contains(&item)
        == sold_out
    {
        false => Ok(StaffSettingsChange::SoldOut { item: item.clone(), sold_out }),
        true => Err(staff.t(format!("{state} từ trước"), format!("already {state}"))),
    };
    let unchanged = shop.store.edit_staff_settings(&staff.name, decide).await?.err();
    let words = format!("{item}: {}", unchanged.as_deref().unwrap_or(state));
    Ok(Flash::done(words).then(&format!("{MENU}#item-{place}")))
}
