//! Bringing what changed in the shop file into the stored profile, which the console may have changed too.

use std::collections::HashMap;

use toml::{Table, Value};

use super::{MenuEntry, written::inline};

/// A promotion has one of these keys, so they are merged as one value.
const REDUCTIONS: [&str; 2] = ["percent", "amount"];

/// `stored`, with each single value in which `file` differs from the file that was `imported` before it.
pub fn merge(imported: &Table, file: &Table, stored: &Table) -> Table {
    merge_tables(&[], imported, file, stored)
}

fn merge_tables(path: &[&str], imported: &Table, file: &Table, stored: &Table) -> Table {
    let keys = stored.keys().chain(file.keys().filter(|key| !stored.contains_key(*key)));
    let merged = |key: &String| {
        let path = [path, &[key]].concat();
        Some((key.clone(), merge_value(&path, [imported, file, stored].map(|it| it.get(key)))?))
    };
    keys.filter_map(merged).collect()
}

fn merge_value(path: &[&str], sides: [Option<&Value>; 3]) -> Option<Value> {
    let [imported, file, stored] = sides;
    // As text, so that a menu takes the file's order for as long as the console has not changed it.
    if stored.map(inline) == imported.map(inline) {
        return file.cloned();
    } else if file == imported {
        return stored.cloned();
    }
    if let (["menu", _], Some(_), None) = (path, imported, stored) {
        // A new price in the file does not put back on sale what the console removed.
        return None;
    }
    if let [Some(imported), Some(file), Some(stored)] = sides.map(|side| as_table(path, side)) {
        let [imported, file] = match path {
            ["menu"] => with_stored_names([imported, file], &stored),
            _ => [imported, file],
        };
        let mut merged = merge_tables(path, &imported, &file, &stored);
        if matches!(path, ["promotions", _])
            && REDUCTIONS.iter().all(|key| merged.contains_key(*key))
        {
            merged.retain(|key, _| !REDUCTIONS.contains(&key) || file.contains_key(key));
        }
        let is_bare_price = is_priced(path) && merged.keys().eq(["price"]);
        return Some(if is_bare_price { merged["price"].clone() } else { merged.into() });
    }
    if let [Some(imported), Some(file), Some(stored)] = sides.map(as_list) {
        let kept = stored.iter().filter(|item| file.contains(item) || !imported.contains(item));
        let added = file.iter().filter(|item| !imported.contains(item) && !stored.contains(item));
        return Some(Value::Array(kept.chain(added).cloned().collect()));
    }
    file.cloned()
}

/// The file's menus, with each item under the name that the console gave it: one of the same id, or in another case.
fn with_stored_names(menus: [Table; 2], stored: &Table) -> [Table; 2] {
    let id = |name: &str, entry: &Value| MenuEntry::of_written(entry).id(name).0;
    let own = stored.iter().filter(|(name, _)| !menus.iter().any(|it| it.contains_key(*name)));
    let names: HashMap<_, _> =
        own.flat_map(|(name, it)| [(name.to_lowercase(), name), (id(name, it), name)]).collect();
    let renamed = |(name, entry): (String, Value)| {
        let own = || names.get(&id(&name, &entry)).or(names.get(&name.to_lowercase()));
        let own = if stored.contains_key(&name) { None } else { own() };
        (own.map_or(name, |&own| own.clone()), entry)
    };
    menus.map(|menu| menu.into_iter().map(renamed).collect())
}

/// `None` for a value that only makes sense whole.
fn as_table(path: &[&str], value: Option<&Value>) -> Option<Table> {
    match (path, value) {
        // Half of one account and half of another would be a stranger's.
        (["payment"], _) => None,
        (_, Some(Value::Table(table))) => Some(table.clone()),
        (_, Some(price)) if is_priced(path) => {
            Some(Table::from_iter([("price".to_owned(), price.clone())]))
        }
        (["menu" | "options" | "pictures" | "delivery_zones" | "promotions"], None) => {
            Some(Table::new())
        }
        _ => None,
    }
}

/// Whether a bare price there stands for a table that has only that.
fn is_priced(path: &[&str]) -> bool {
    matches!(path, ["menu", _] | ["menu", _, "variants", _])
}

fn as_list(value: Option<&Value>) -> Option<&[Value]> {
    value.map_or(Some(&[]), |value| value.as_array().map(Vec::as_slice))
}
