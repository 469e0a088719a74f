//! The list of products, own and imported.

use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use super::{PRODUCTS, edit_address};
use crate::{
    catalogue::Product,
    console::{Frame, PageResult, frame::Pager, render, with_query},
    ordering::Availability,
    web::CurrentShop,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct View {
    q: String,
    /// How many products come before the page.
    from: usize,
}

#[derive(Template)]
#[template(path = "console/shop/catalogue/products.html")]
struct ProductsPage<'a> {
    page: &'a Frame,
    view: &'a View,
    products: &'a [&'a Product],
    pager: &'a Pager,
    stock: Availability<'a>,
}

impl ProductsPage<'_> {
    /// A product's prices, variants, stock and code, in one line.
    fn facts(&self, product: &Product) -> String {
        let variants = product.variants.len();
        let counts = product.offers().filter_map(|offer| self.stock.count(offer));
        // Variants that share one count would add up to more than there is.
        let is_shared = product.variants.iter().any(|variant| variant.shared_stock.is_some());
        let left = counts.reduce(|sum, count| sum + count).filter(|_| !is_shared);
        let facts = [
            Some(product.price_range()).filter(|prices| !prices.is_empty()),
            (variants > 1).then(|| format!("{variants} {}", self.page.t("loại", "variants"))),
            left.map(|count| self.page.stock(count)),
            product.whole_code().map(str::to_owned),
        ];
        Vec::from_iter(facts.into_iter().flatten()).join(" · ")
    }

    fn is_sold_out(&self, product: &Product) -> bool {
        product.offers().all(|offer| self.stock.left(offer) == Some(0))
    }
}

pub async fn list(shop: CurrentShop, page: Frame, Query(view): Query<View>) -> PageResult {
    page.require_owner()?;
    let (catalogue, settings) = (&page.profile.catalogue, shop.store.staff_settings().await?);
    let found = catalogue.filter(&view.q);
    let address =
        |from: usize| with_query(PRODUCTS, &[("q", &view.q), ("from", &from.to_string())]);
    let pager = Pager::new(found.len(), view.from, address);
    let products = pager.of(&found);
    let offers = Vec::from_iter(products.iter().flat_map(|product| product.offers()));
    let stock = Availability::of(offers, catalogue, &settings, &shop.store).await?;
    render(&ProductsPage { page: &page, view: &view, products, pager: &pager, stock })
}
