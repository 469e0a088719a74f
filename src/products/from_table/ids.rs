//! Giving products and variants ids that do not depend on the order of rows.
//!
//! No two share one, since sold-out switches are kept by id for both. The exception is a product that comes
//! in one kind, whose variant has its id.

use std::collections::{HashMap, HashSet};

use super::{details, grouping::Key};
use crate::{catalogue::Product, domain::ProductId};

/// A product whose ids are not set yet.
pub struct Draft {
    pub key: Key,
    pub product: Product,
}

pub fn with_unique_ids(mut drafts: Vec<Draft>) -> Vec<Product> {
    // Codes go first: they are unique, and a name or a handle that equals one gives way to it.
    drafts.iter_mut().for_each(|draft| use_codes(&mut draft.product, &draft.key));
    let ids = drafts.iter().flat_map(|Draft { product, .. }| {
        product.variants.iter().map(|variant| &variant.id).chain([&product.id])
    });
    let mut taken: HashSet<_> = ids.filter(|id| is_set(id)).cloned().collect();

    let mut by_key: Vec<_> = drafts.iter_mut().collect();
    by_key.sort_unstable_by(|a, b| a.key.cmp(&b.key));
    for Draft { key, product } in by_key.iter_mut().filter(|draft| !is_set(&draft.product.id)) {
        let (wanted, distinction) = match key {
            Key::Handle(handle) => (details::name(handle), product.name.clone()),
            Key::Parent(text) | Key::Name(text) => (product.name.clone(), details::name(text)),
        };
        product.id = unique_id(&mut taken, ProductId(wanted), &distinction);
    }
    for Draft { product, .. } in by_key {
        for variant in product.variants.iter_mut().filter(|variant| !is_set(&variant.id)) {
            let owner = variant.code.clone().map_or_else(|| product.id.clone(), ProductId);
            variant.id = match variant.name.as_str() {
                "" => product.id.clone(),
                name => unique_id(&mut taken, owner.of_variant(name), &product.name),
            };
        }
        for shared in product.variants.iter_mut().filter_map(|it| it.shared_stock.as_mut()) {
            *shared = ProductId(format!("{} (shared) {shared}", product.id));
        }
    }
    drafts.into_iter().map(|draft| draft.product).collect()
}

/// Sets the ids that are the source's own codes.
fn use_codes(product: &mut Product, key: &Key) {
    let mut uses = HashMap::<_, usize>::new();
    for code in product.variants.iter().filter_map(|variant| variant.code.clone()) {
        *uses.entry(code).or_default() += 1;
    }
    // A code that all of several variants have is their product's.
    let count = product.variants.len();
    let common = uses.iter().find(|&(_, &uses)| count > 1 && uses == count);
    product.code = product.code.take().or(common.map(|(code, _)| code.clone()));
    for variant in &mut product.variants {
        variant.code.take_if(|code| Some(&*code) == product.code.as_ref());
        if let Some(code) = variant.code.as_ref().filter(|code| uses[*code] == 1) {
            variant.id = ProductId(code.clone());
        }
    }
    match (&product.variants[..], &product.code) {
        ([only], _) if only.name.is_empty() && is_set(&only.id) => product.id = only.id.clone(),
        (_, Some(code)) if !matches!(key, Key::Handle(_)) => product.id = ProductId(code.clone()),
        _ => {}
    }
}

/// Takes `wanted` if it is free, and otherwise adds `distinction` to it.
fn unique_id(taken: &mut HashSet<ProductId>, wanted: ProductId, distinction: &str) -> ProductId {
    let (mut id, mut attempt) = (wanted.clone(), 0);
    while !taken.insert(id.clone()) {
        attempt += 1;
        id = ProductId(match attempt {
            1 => format!("{wanted} ({distinction})"),
            // Only names that were cut to the same text come this far.
            _ => format!("{wanted} ({})", taken.len() + attempt),
        });
    }
    id
}

fn is_set(id: &ProductId) -> bool {
    !id.0.is_empty()
}
