//! From the rows of one product to that product.

use std::collections::{
    HashMap,
    hash_map::Entry::{Occupied, Vacant},
};

use super::{
    details,
    fields::Field,
    flaw::{Cause, Flaw},
    grouping::{self, Group, Key},
    ids::Draft,
    price,
    report::Report,
    rows::Entry,
    sheet::Sheet,
    stock, variant_names,
};
use crate::{
    catalogue::{Picture, Product, Stock, Variant},
    domain::ProductId,
};

/// The name of a variant that has no values, beside others that have.
const PLAIN_VARIANT: &str = "Thường";

pub struct ProductRows<'s, 'a> {
    sheet: &'s Sheet<'a>,
    group: &'s Group<'a>,
    report: &'s mut Report,
}

impl<'s, 'a> ProductRows<'s, 'a> {
    pub fn new(sheet: &'s Sheet<'a>, group: &'s Group<'a>, report: &'s mut Report) -> Self {
        Self { sheet, group, report }
    }

    /// The product, without ids. Fails if it has over `max_variants`.
    pub fn read(mut self, max_variants: usize) -> Result<Draft, Flaw> {
        let (group, mut variants, mut picture) = (self.group, Vec::new(), None);
        for entry in self.rows() {
            let own = self.picture(entry, Field::Picture);
            picture = picture.or_else(|| own.clone());
            if group.head.as_ref().is_some_and(|head| head.row.line == entry.row.line) {
                continue;
            }
            // In a web shop's export, each row has the next picture of the product's gallery.
            let own = own.filter(|_| !matches!(group.key, Key::Handle(_)));
            let own = self.picture(entry, Field::VariantPicture).or(own);
            variants.extend(self.variants(entry, own.filter(|own| Some(own) != picture.as_ref())));
            if variants.len() > max_variants {
                return Err(Flaw::at(entry.row.line, Cause::TooManyVariants));
            }
        }
        let variants = self.without_duplicates(variants);
        let category =
            self.first(Field::Category).or_else(|| self.rows().find_map(|it| it.heading));
        let product = Product {
            id: ProductId::default(),
            name: details::name(&group.name),
            also: self.first(Field::Also).map(details::names).unwrap_or_default(),
            code: group.head.as_ref().and_then(|head| head.code.clone()),
            category: category.map(|cell| details::category(cell, self.sheet.columns.export)),
            description: self.description(),
            picture,
            variants,
            options: self.first(Field::Options).map(details::names).unwrap_or_default(),
        };
        Ok(Draft { key: group.key.clone(), product })
    }

    fn rows(&self) -> impl Iterator<Item = &'s Entry<'a>> + use<'s, 'a> {
        self.group.head.iter().chain(&self.group.entries)
    }

    /// The field's first cell that says something. Those before it that cannot be read are reported.
    fn first(&mut self, field: Field) -> Option<&'a str> {
        self.rows().find_map(|entry| self.reported(entry, self.sheet.value(entry.row, field)))
    }

    fn reported<T>(&mut self, entry: &Entry, read: Result<Option<T>, Cause>) -> Option<T> {
        read.map_err(|cause| self.report.unread.add(entry.row.line, cause)).ok().flatten()
    }

    /// The description, led by the unit unless the variants' names have it, since a price may be for a kilogram.
    fn description(&mut self) -> Option<String> {
        let text = self.first(Field::Description).unwrap_or_default();
        let Some(unit) = self.first(Field::Unit).filter(|_| !self.group.has_units) else {
            return details::description(text);
        };
        let columns = &self.sheet.columns;
        let header = columns.header.cell(columns.of(Field::Unit)[0]);
        details::description(&format!("{header}: {unit}. {text}"))
    }

    fn picture(&mut self, entry: &Entry<'a>, field: Field) -> Option<Picture> {
        let read = self.sheet.value(entry.row, field).and_then(|cell| {
            cell.map(details::picture)
                .transpose()
                .map_err(|error| self.sheet.bad_value(field, error))
        });
        self.reported(entry, read)
    }

    /// The variants of one row, each with its line.
    fn variants(&mut self, entry: &Entry<'a>, picture: Option<Picture>) -> Vec<(u64, Variant)> {
        let (sheet, row) = (self.sheet, entry.row);
        let head = self.group.head.as_ref();
        let stock = stock::stock(sheet, row, head.map(|head| head.row));
        // A stock that cannot be read must not pass for one without a limit.
        let stock = self.reported(entry, stock.map(Some)).unwrap_or(Stock::Unreadable);
        let unit = sheet.text(row, Field::Unit).filter(|_| self.group.has_units);
        let prices = price::prices(sheet, row, self.report);
        let parent = head.filter(|head| grouping::is_variable(sheet, head));

        let mut variants = Vec::new();
        let combinations = variant_names::values(entry, parent);
        for values in &combinations {
            for (size, price) in &prices {
                let parts = values.iter().map(String::as_str).chain(size.as_deref()).chain(unit);
                let variant = Variant {
                    id: ProductId::default(),
                    name: details::name(&parts.collect::<Vec<_>>().join(" / ")),
                    code: entry.code.clone(),
                    price: *price,
                    stock,
                    counted_at: None,
                    shared_stock: None,
                    picture: picture.clone(),
                };
                variants.push((row.line, variant));
            }
        }
        // The variants of one row share its count. The key for that count stays the same when a size is added,
        // and `ids` puts the product's id before it.
        let sharers = match stock::shares_parents_stock(sheet, row) {
            true => Some(String::new()),
            false if variants.len() > 1 => Some(entry.code.clone().unwrap_or_else(|| {
                let in_all = |value: &&String| combinations.iter().all(|it| it.contains(value));
                combinations[0].iter().filter(in_all).cloned().collect()
            })),
            false => None,
        };
        for (_, variant) in variants.iter_mut().filter(|_| stock != Stock::Uncounted) {
            variant.shared_stock = sharers.clone().map(ProductId);
        }
        variants
    }

    /// Makes one of the variants that have the same name and code, and tells apart those with only the same name.
    fn without_duplicates(&mut self, read: Vec<(u64, Variant)>) -> Vec<Variant> {
        let mut variants = Vec::<Variant>::with_capacity(read.len());
        // By name and code, each variant's place and line. By name, its first line and how many have it.
        let (mut seen, mut namesakes) = (HashMap::new(), HashMap::new());
        let has_names = read.iter().any(|(_, variant)| !variant.name.is_empty());
        for (line, mut variant) in read {
            if has_names && variant.name.is_empty() {
                variant.name = PLAIN_VARIANT.to_owned();
            }
            let name = variant.name.to_lowercase();
            match seen.entry((name.clone(), variant.code.clone())) {
                Occupied(first) => {
                    let (place, first_line) = *first.get();
                    let cause = merge(&mut variants[place], variant, first_line);
                    self.report.duplicates.add(line, cause);
                }
                Vacant(unseen) => {
                    unseen.insert((variants.len(), line));
                    variants.push(variant);
                    let (first_line, count) = namesakes.entry(name).or_insert((line, 0));
                    *count += 1;
                    if *count > 1 {
                        self.report
                            .duplicates
                            .add(line, Cause::SameName { first_line: *first_line });
                    }
                }
            }
        }
        for variant in variants.iter_mut().filter(|it| namesakes[&it.name.to_lowercase()].1 > 1) {
            variant.name = match (&*variant.name, &variant.code) {
                ("", code) => code.as_deref().unwrap_or(PLAIN_VARIANT).to_owned(),
                (name, Some(code)) => format!("{name} ({code})"),
                (_, None) => continue,
            };
        }
        variants
    }
}

/// Makes one variant of two, whichever came first, and says what to tell the owner.
fn merge(kept: &mut Variant, other: Variant, first_line: u64) -> Cause {
    kept.stock = stock::lower(kept.stock, other.stock);
    kept.name = other.name.min(std::mem::take(&mut kept.name));
    if kept.price == other.price {
        return Cause::SameVariant { first_line };
    }
    kept.price = None;
    Cause::TwoPrices { first_line }
}
