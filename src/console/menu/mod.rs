//! The products, a page at a time, with their stock and their sold-out switches.

use actix_web::web::{self, Form, Query, ServiceConfig};
use askama::Template;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{
    Flash, Frame, PageResult, Problem, Staff, frame::Pager, paths::MENU, render, with_query,
};
use crate::{
    catalogue::{Catalogue, Offer, Product},
    domain::{StaffSettings, StaffSettingsChange, text::fold_words},
    ordering::{Availability, option_switch},
    web::CurrentShop,
};

const MAX_SUGGESTIONS: usize = 40;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(web::resource("/menu").get(show).post(switch))
        .route("/menu/suggestions", web::get().to(suggestions));
}

/// Which products a page shows.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct View {
    #[serde(skip_serializing_if = "String::is_empty")]
    q: String,
    /// Only products with a switch that is off.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    off: bool,
    /// How many products come before the page.
    #[serde(skip_serializing_if = "is_zero")]
    from: usize,
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl View {
    fn address(&self) -> String {
        with_query(MENU, self)
    }

    fn starting_at(&self, from: usize) -> String {
        Self { from, ..self.clone() }.address()
    }
}

#[derive(Template)]
#[template(path = "console/menu/page.html")]
struct MenuPage<'a> {
    page: &'a Frame,
    view: View,
    products: &'a [&'a Product],
    pager: Pager,
    options: Vec<&'a str>,
    settings: &'a StaffSettings,
    stock: Availability<'a>,
}

impl MenuPage<'_> {
    fn is_off(&self, switch: &str) -> bool {
        self.settings.sold_out.contains(switch)
    }

    /// A variant's price, stock and code, in one line.
    fn facts(&self, offer: Offer) -> String {
        let page = self.page;
        let price = offer.variant.price.map(|price| price.to_string());
        let price =
            price.unwrap_or_else(|| page.t("Nhân viên báo giá", "Priced by staff").to_owned());
        let count =
            self.stock.count(offer).filter(|&count| count != 0).map(|count| page.stock(count));
        let code = offer.variant.code.clone().or(offer
            .product
            .whole_code()
            .filter(|_| offer.variant.name.is_empty())
            .map(str::to_owned));
        [Some(price), count, code].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// Whether a variant is out of stock by its count or its source, whatever its switch says.
    fn has_none(&self, offer: Offer) -> bool {
        self.stock.count(offer).map_or(offer.variant.stock.is_sold_out(), |count| count <= 0)
    }

    fn sold_out_among(&self, product: &Product) -> usize {
        product.offers().filter(|&offer| self.stock.left(offer) == Some(0)).count()
    }
}

async fn show(shop: CurrentShop, page: Frame, Query(mut view): Query<View>) -> PageResult {
    let (catalogue, settings) = (&page.profile.catalogue, shop.store.staff_settings().await?);
    let is_shown = |switch: &str| !view.off || settings.sold_out.contains(switch);
    let mut found = catalogue.filter(&view.q);
    found.retain(|product| product.ids().any(|id| is_shown(&id.0)));
    let words = fold_words(&view.q);
    let options = catalogue
        .options
        .labels()
        .filter(|label| is_shown(&option_switch(label)) && fold_words(label).contains(&words));
    let mut options: Vec<_> = options.collect();

    let pager = Pager::new(found.len(), view.from, |from| view.starting_at(from));
    view.from = pager.shown.start;
    if view.from > 0 {
        options.clear();
    }
    let products = pager.of(&found);
    let offers: Vec<_> = products.iter().flat_map(|product| product.offers()).collect();
    let stock = Availability::of(offers, catalogue, &settings, &shop.store).await?;
    render(&MenuPage { page: &page, view, products, pager, options, settings: &settings, stock })
}

/// For the order form: what staff may mean by the words that they have typed, and each one's price.
async fn suggestions(staff: Staff, view: Query<View>) -> web::Json<IndexMap<String, String>> {
    let offers = staff.profile.catalogue.filter(&view.q).into_iter().flat_map(Product::offers);
    web::Json(
        offers.take(MAX_SUGGESTIONS).map(|offer| (offer.name(), offer.price_and_code())).collect(),
    )
}

/// The form sends the wanted state and not a toggle, so two taps at once change it once.
#[derive(Deserialize)]
struct Switch {
    /// The switch's id.
    item: String,
    sold_out: bool,
}

async fn switch(
    shop: CurrentShop,
    staff: Staff,
    view: Query<View>,
    Form(form): Form<Switch>,
) -> PageResult {
    let Switch { item, sold_out } = form;
    let name = name_of(&item, &staff.profile.catalogue).ok_or_else(|| {
        let words = staff.t("Món này không có trong thực đơn.", "That item is not on the menu.");
        Problem::BadInput(words.to_owned())
    })?;
    let state =
        if sold_out { staff.t("hết món", "sold out") } else { staff.t("còn bán", "on sale") };
    let decide = |settings: &StaffSettings| match settings.sold_out.contains(&item) == sold_out {
        false => {
            Ok(StaffSettingsChange::SoldOut { switch: item.clone(), name: name.clone(), sold_out })
        }
        true => Err(staff.t(format!("{state} từ trước"), format!("already {state}"))),
    };
    let unchanged = shop.store.edit_staff_settings(&staff.name, decide).await?.err();
    let words = format!("{name}: {}", unchanged.as_deref().unwrap_or(state));
    Ok(Flash::done(words).then(&format!("{}#{}", view.address(), anchor(&item))))
}

/// The name of the product, variant or option that has this switch.
fn name_of(switch: &str, catalogue: &Catalogue) -> Option<String> {
    match catalogue.by_id(switch) {
        Some((product, offer)) => Some(offer.map_or(product.name.clone(), |offer| offer.name())),
        None => catalogue
            .options
            .labels()
            .find(|label| option_switch(label) == switch)
            .map(str::to_owned),
    }
}

/// The id of a switch's row. It stays with its product when the list changes under a refresh.
fn anchor(switch: &str) -> String {
    format!("item-{}", hex::encode(switch))
}
