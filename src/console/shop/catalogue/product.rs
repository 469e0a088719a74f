//! The form for one product.

use std::collections::HashMap;

use askama::Template;
use toml::Value;

use super::{
    PRODUCTS,
    entry::{Entry, NamedEntry},
    fields::{FieldGroup, is_same_name},
    menu_item::MenuItem,
    photo,
};
use crate::{
    catalogue::Product,
    config::Profile,
    console::{Frame, PageResult, render, shop::form::ShopForm},
    shop::Shop,
};

#[derive(Template)]
#[template(path = "console/shop/catalogue/product.html")]
pub struct ProductForm {
    page: Frame,
    form: ShopForm,
    old: Option<NamedEntry>,
    /// What is left of each counted variant, by its stored name.
    counts: HashMap<String, i64>,
}

impl ProductForm {
    fn left(&self, row: &FieldGroup) -> Option<String> {
        let was = *self.form.all(row.field("was")).first()?;
        self.counts.get(was).map(|&count| self.page.stock(count))
    }

    fn has_option(&self, group: &str) -> bool {
        self.form.all("option").contains(&group)
    }
}

impl Entry for ProductForm {
    const TABLE: &str = "menu";
    const LIST: &str = PRODUCTS;

    fn fill(form: &mut ShopForm, stored: &NamedEntry) {
        let MenuItem { entry, variants } = MenuItem::of(stored);
        form.set("also", entry.also.join(", "));
        form.set("description", entry.description.unwrap_or_default());
        form.set("code", entry.code.unwrap_or_default());
        form.set("picture", entry.picture.map(String::from).unwrap_or_default());
        entry.options.iter().for_each(|group| form.set("option", group));
        for (number, (name, variant)) in variants.iter().enumerate() {
            let row = FieldGroup::default().inner(number);
            form.set(&row.field("label"), name);
            form.set(&row.field("was"), name);
            form.set(&row.field("price"), variant.price.unwrap_or_default().0);
        }
    }

    fn read(
        form: &mut ShopForm,
        name: &str,
        old: Option<&NamedEntry>,
        shop: &Profile,
    ) -> Option<Value> {
        let before = old.map(MenuItem::of).unwrap_or_default();
        let mut item = before.clone();
        item.read_variants(form, &FieldGroup::default());
        let (entry, also) = (&mut item.entry, form.line("also").unwrap_or_default());
        let also = also.split(',').map(str::trim).filter(|name| !name.is_empty());
        entry.also = also.map(str::to_owned).collect();
        // The page lists the groups in the shop's order, which need not be the product's.
        let mut ticked = form.all("option");
        let place = |group: &&str| before.entry.options.iter().position(|old| old == group);
        ticked.sort_by_key(|group| place(group).unwrap_or(usize::MAX));
        entry.options = ticked.into_iter().map(str::to_owned).collect();
        entry.picture = photo::chosen(form);
        entry.description = form.line("description");
        form.limit("description", Product::MAX_DESCRIPTION_CHARS);
        entry.code = form.line("code");
        if entry.code != before.entry.code && has_code(shop, entry.code.as_deref()) {
            form.refuse(
                "code",
                ("Mã này đã có sản phẩm dùng.", "A product already has this code."),
            );
        }
        item.into_value(name, &shop.catalogue)
    }

    fn is_renamed(entry: &NamedEntry, other: &NamedEntry) -> bool {
        MenuItem::of(entry).entry.id == MenuItem::of(other).entry.id
    }

    async fn render(
        shop: &Shop,
        page: Frame,
        form: ShopForm,
        old: Option<NamedEntry>,
    ) -> PageResult {
        let mut variants = old.as_ref().map(MenuItem::of).unwrap_or_default().variants;
        variants.retain(|(_, variant)| variant.stock.is_some());
        let ids = Vec::from_iter(variants.iter().filter_map(|(_, variant)| variant.id.as_ref()));
        let stock = shop.store.stock(&ids).await?;
        let counts = variants.iter().zip(ids);
        let counts = counts.map(|((name, _), id)| (name.clone(), *stock.get(id).unwrap_or(&0)));
        render(&Self { page, form, old, counts: counts.collect() })
    }
}

fn has_code(shop: &Profile, code: Option<&str>) -> bool {
    let mut codes = shop.catalogue.menu().iter().flat_map(|product| {
        product.code.iter().chain(product.variants.iter().flat_map(|variant| &variant.code))
    });
    code.is_some_and(|code| codes.any(|other| is_same_name(other, code)))
}
