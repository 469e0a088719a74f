//! KiotViet's items, written as the rows of its own export.
//!
//! The table reader then makes the products, so a shop gets the same names and ids from the API as from a file.

use std::{collections::HashMap, iter};

use indexmap::IndexSet;

use super::item::Item;
use crate::{domain::Reason, table::cells};

const HEADER: [&str; 9] = [
    "Mã hàng",
    "Tên hàng",
    "Thuộc tính",
    "ĐVT",
    "Giá bán",
    "Tồn kho",
    "Nhóm hàng(3 Cấp)",
    "Hình ảnh (url1,url2...)",
    "Mô tả",
];

/// A header, and a row for each item on sale.
/// Fails if `branch` is none of the shop's, since everything would then look sold out.
pub fn rows(items: &[Item], branch: Option<&str>) -> Result<Vec<Vec<String>>, Reason> {
    let branch_id = branch.map(|branch| find_branch(items, branch)).transpose()?.flatten();
    let by_id: HashMap<_, _> = items.iter().map(|item| (item.id, item)).collect();
    let find = |id: Option<i64>| by_id.get(&id?).copied();
    let rows = items.iter().filter(|item| item.is_on_sale()).map(|item| {
        let base_unit = find(item.master_unit_id).unwrap_or(item);
        // The reader takes rows with one name for the variants of one product.
        let master = find(base_unit.master_product_id).unwrap_or(base_unit);
        let cells: [_; HEADER.len()] = [
            Some(item.code.clone()),
            Some(master.name.clone()),
            Some(base_unit.attributes()),
            item.unit.clone(),
            Some(format!("{}đ", item.price())),
            item.stock(branch_id).map(|count| count.to_string()),
            item.category_name.clone(),
            item.picture().map(str::to_owned),
            item.description.clone(),
        ];
        cells.map(Option::unwrap_or_default).into()
    });
    Ok(iter::once(HEADER.map(str::to_owned).into()).chain(rows).collect())
}

/// The id of the branch with this name or id. `None` if no item has a stock at any branch.
fn find_branch(items: &[Item], branch: &str) -> Result<Option<i64>, Reason> {
    let inventories = || items.iter().flat_map(Item::inventories);
    let id = inventories().find_map(|inventory| inventory.branch_called(branch));
    if id.is_some() || inventories().next().is_none() {
        return Ok(id);
    }
    let names: IndexSet<_> = inventories().filter_map(|it| it.branch_name.as_deref()).collect();
    Err(Reason::NoSuchBranch { branches: cells::text(&Vec::from_iter(names).join(", ")) })
}
