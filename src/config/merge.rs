//! Bringing what changed in the shop file into the stored profile, which the console may have changed too.

use toml::{Table, Value};

use super::written::inline;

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
    if let [Some(imported), Some(file), Some(stored)] = sides.map(|side| as_table(path, side)) {
        return Some(merge_tables(path, &imported, &file, &stored).into());
    }
    if let [Some(imported), Some(file), Some(stored)] = sides.map(as_list) {
        let kept = stored.iter().filter(|item| file.contains(item) || !imported.contains(item));
        let added = file.iter().filter(|item| !imported.contains(item) && !stored.contains(item));
        return Some(Value::Array(kept.chain(added).cloned().collect()));
    }
    file.cloned()
}

/// `None` for a value that only makes sense whole.
fn as_table(path: &[&str], value: Option<&Value>) -> Option<Table> {
    match (path, value) {
        // Half of one account and half of another would be a stranger's.
        (["payment"], _) => None,
        (_, Some(Value::Table(table))) => Some(table.clone()),
        (["menu", _] | ["menu", _, "variants", _], Some(price)) => {
            Some(Table::from_iter([("price".to_owned(), price.clone())]))
        }
        (["menu" | "options" | "pictures" | "delivery_zones" | "promotions"], None) => {
            Some(Table::new())
        }
        _ => None,
    }
}

fn as_list(value: Option<&Value>) -> Option<&[Value]> {
    value.map_or(Some(&[]), |value| value.as_array().map(Vec::as_slice))
}
