//! From KiotViet's flat list to products with variants.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::item::Item;
use crate::{
    catalogue::{Product, Variant},
    domain::{ProductId, Reason, text},
    systems::markup,
};

/// Fails if `branch` is none of the shop's, since everything would then look sold out.
pub fn products(items: &[Item], branch: Option<&str>) -> Result<Vec<Product>, Reason> {
    let branch_id = branch.map(|branch| find_branch(items, branch)).transpose()?.flatten();
    let by_id: HashMap<_, _> = items.iter().map(|item| (item.id, item)).collect();
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for item in items.iter().filter(|item| item.is_on_sale()) {
        let base_unit = item.master_unit_id.and_then(|id| by_id.get(&id).copied()).unwrap_or(item);
        let master = (base_unit.master_product_id.or(item.master_product_id))
            .or(item.master_unit_id)
            .unwrap_or(item.id);
        groups.entry(master).or_default().push(Member { item, base_unit });
    }
    Ok(groups.values().map(|members| product(members, branch_id)).collect())
}

/// One variant of a product.
struct Member<'a> {
    item: &'a Item,
    /// The item itself, unless it is a larger unit of another.
    base_unit: &'a Item,
}

/// `None` if no item has a stock at any branch.
fn find_branch(items: &[Item], branch: &str) -> Result<Option<i64>, Reason> {
    let inventories = || items.iter().flat_map(Item::inventories);
    let id = inventories().find_map(|inventory| inventory.branch_called(branch));
    if id.is_some() || inventories().next().is_none() {
        return Ok(id);
    }
    let names: IndexSet<_> = inventories().filter_map(|it| it.branch_name.as_deref()).collect();
    Err(Reason::NoSuchBranch { branches: one_line(&Vec::from_iter(names).join(", ")) })
}

fn product(members: &[Member], branch_id: Option<i64>) -> Product {
    let items = || members.iter().map(|member| member.item);
    let variants: Vec<_> = (items().zip(variant_names(members)))
        .map(|(item, name)| Variant {
            id: ProductId(one_line(&item.code)),
            name,
            code: Some(one_line(&item.code)),
            price: item.price(),
            stock: item.stock(branch_id),
            picture: item.picture(),
        })
        .collect();
    let name = one_line(&members[0].item.name);
    let description =
        items().find_map(|item| filled(&markup::plain_text(item.description.as_ref()?)));
    Product {
        id: ProductId(name.clone()),
        name,
        category: items().find_map(|item| filled(item.category_name.as_ref()?)),
        description: description.map(|it| text::shorten(&it, Product::MAX_DESCRIPTION_CHARS)),
        picture: items().find_map(Item::picture),
        variants,
        ..Product::default()
    }
}

fn variant_names(members: &[Member]) -> Vec<String> {
    members
        .iter()
        .map(|it| {
            (it.base_unit.attributes().iter().map(|a| (&a.name, &a.value)).count(), &it.item.unit)
                .0
                .to_string()
        })
        .collect()
}

fn filled(text: &str) -> Option<String> {
    Some(one_line(text)).filter(|text| !text.is_empty())
}

fn one_line(words: &str) -> String {
    text::clean(words).split_whitespace().collect::<Vec<_>>().join(" ")
}
