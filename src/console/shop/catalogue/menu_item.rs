//! A menu item's variants in a form, and the ids that let its stock, switches and orders outlast a new name.

use std::collections::HashSet;

use jiff::Timestamp;
use toml::Value;

use super::{
    entry::NamedEntry,
    fields::{FieldGroup, is_same_name},
};
use crate::{
    catalogue::Catalogue,
    config::{MenuEntry, PriceOr, VariantEntry},
    console::shop::form::ShopForm,
    domain::ProductId,
};

/// A menu item while it is edited. Its old parts have their ids written out, so that they can take other names.
#[derive(Clone, Default, PartialEq)]
pub struct MenuItem {
    /// The item without its prices and stock, which are in `variants`.
    pub entry: MenuEntry,
    /// Each variant with its name. An item that comes in one kind has a single variant with an empty name.
    pub variants: Vec<(String, VariantEntry)>,
}

impl MenuItem {
    pub fn of(NamedEntry { name, value }: &NamedEntry) -> Self {
        let entry = MenuEntry::of_written(value);
        let (id, mut variants) = (entry.id(name), entry.all_variants());
        for (name, variant) in &mut variants {
            variant.id = Some(variant.id(&id, name));
        }
        let MenuEntry { options, also, code, picture, description, .. } = entry;
        let (id, none) = (Some(id), MenuEntry::default());
        Self {
            entry: MenuEntry { options, also, code, id, picture, description, ..none },
            variants,
        }
    }

    /// Replaces the variants with the form's rows at `place`. A row carries on the variant that its hidden `was`
    /// names, or else one of its own name.
    pub fn read_variants(&mut self, form: &mut ShopForm, place: &FieldGroup) {
        let mut old = std::mem::take(&mut self.variants);
        let rows = place.filled_rows(form);
        if rows.is_empty() {
            form.required_price(&place.inner(0).field("price"));
        }
        for row in &rows {
            let field = row.field("label");
            let name = match rows.len() == 1 && form.text(&field).is_none() {
                true => String::new(),
                false => form.name(&field, self.variants.iter().map(|(name, _)| name)),
            };
            let was = form.all(row.field("was"));
            let is_it = |(old, _): &(String, _)| match was.first() {
                Some(was) => old == was,
                None => is_same_name(old, &name),
            };
            let variant = old.iter().position(is_it).map(|at| old.remove(at).1);
            self.variants.push((name, read_row(form, row, variant.unwrap_or_default())));
        }
    }

    /// The item as the profile holds it under this name.
    pub fn into_value(mut self, name: &str, catalogue: &Catalogue) -> Option<Value> {
        self.settle_ids(name, catalogue);
        let Self { mut entry, mut variants } = self;
        if let Some((_, only)) = variants.pop_if(|(name, _)| name.is_empty()) {
            (entry.price, entry.stock, entry.counted_at) =
                (only.price, only.stock, only.counted_at);
            entry.picture = entry.picture.or(only.picture);
        }
        let written = |(name, it): (String, VariantEntry)| (name, PriceOr::shortest(it.price, it));
        entry.variants = variants.into_iter().map(written).collect();
        Value::try_from(PriceOr::shortest(entry.price, entry)).ok()
    }

    /// Gives each new part an id that is free, and leaves an id written only where the code or name would not give it.
    fn settle_ids(&mut self, name: &str, catalogue: &Catalogue) {
        let kept: HashSet<_> = self.variants.iter().filter_map(|(_, it)| it.id.clone()).collect();
        let mut taken = kept.clone();
        let mut free = |wanted: &ProductId| {
            let numbered = (2..).map(|number| ProductId(format!("{wanted} ({number})")));
            let mut ids = [wanted.clone()].into_iter().chain(numbered);
            ids.find(|id| !catalogue.is_on_menu(id) && taken.insert(id.clone())).expect("no end")
        };
        // Stock and orders follow the variant, so the product's id gives way. It is that of a variant without a name,
        // and never that of one with a name.
        let old = self.entry.id.take();
        let old = match &self.variants[..] {
            [(name, only)] if name.is_empty() => only.id.clone().or(old),
            _ => old.filter(|id| !kept.contains(id)),
        };
        let natural = self.entry.id(name);
        let product = old.unwrap_or_else(|| free(&natural));
        for (name, variant) in self.variants.iter_mut().filter(|(name, _)| !name.is_empty()) {
            let old = variant.id.take();
            let natural = variant.id(&product, name);
            variant.id = Some(old.unwrap_or_else(|| free(&natural))).filter(|id| *id != natural);
        }
        self.entry.id = Some(product).filter(|id| *id != natural);
    }
}

/// Reads a variant's price and stock. An empty stock field leaves the count alone: the form shows what is left
/// only as a placeholder, since each sale changes it.
fn read_row(form: &mut ShopForm, row: &FieldGroup, old: VariantEntry) -> VariantEntry {
    // The form's own time, so that sending it twice counts once.
    let now = form.get("opened_at").parse().unwrap_or_else(|_| Timestamp::now());
    let (stock, counted_at) = match form.count(&row.field("stock")) {
        Some(count) => (Some(count), Some(format!("{now:.3}"))),
        None if form.is_ticked(row.field("stops_counting")) => (None, None),
        None => (old.stock, old.counted_at.clone()),
    };
    VariantEntry { price: form.required_price(&row.field("price")), stock, counted_at, ..old }
}
