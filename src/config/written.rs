//! The profile as a TOML table, in the shop file's shape: finding a value in it, and writing it as text.
//!
//! The `toml` crate writes plain values before tables, which would reorder a menu. This keeps the order.

use toml::{Table, Value};

/// The tables that stay in the shop file alone, so that the console never chooses what the server connects to.
pub const FILE_ONLY_KEYS: [&str; 2] = ["orders", "products"];

pub fn value_at<'a>(table: &'a Table, path: &[impl AsRef<str>]) -> Option<&'a Value> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(table.get(first.as_ref())?, |value, key| value.get(key.as_ref()))
}

/// Sets or removes a value, and makes any missing table above it. False if one of those is not a table.
pub fn set_value(table: &mut Table, path: &[String], value: Option<Value>) -> bool {
    match (path, value) {
        ([], _) => return false,
        ([key], Some(value)) => drop(table.insert(key.clone(), value)),
        ([key], None) => table.retain(|other, _| other != key),
        ([key, ..], None) if !table.contains_key(key) => {}
        ([key, rest @ ..], value) => {
            let inner = table.entry(key).or_insert_with(|| Table::new().into());
            return inner.as_table_mut().is_some_and(|inner| set_value(inner, rest, value));
        }
    }
    true
}

/// Turns every date into text, so that one day is equal to itself with or without quotes.
pub(super) fn quote_dates(value: &mut Value) {
    match value {
        Value::Datetime(date) => *value = date.to_string().into(),
        Value::Array(items) => items.iter_mut().for_each(quote_dates),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| quote_dates(value)),
        _ => {}
    }
}

/// A whole shop file.
pub fn to_text(table: &Table) -> String {
    let line = |(name, value): (&String, &Value)| format!("{} = {}\n", key(name), inline(value));
    let mut text: String = table.iter().filter(|(_, value)| !value.is_table()).map(line).collect();
    for (name, section) in table.iter().filter_map(|(name, it)| Some((name, it.as_table()?))) {
        text += &format!("\n[{}]\n", key(name));
        text.extend(section.iter().map(line));
    }
    text
}

/// One value, which `str::parse` reads back.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Table(table) => {
            let pairs = table.iter().map(|(name, it)| format!("{} = {}", key(name), inline(it)));
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        // Its `Display` would give the table that stands for a date inside the crate.
        Value::Datetime(date) => date.to_string(),
        plain => plain.to_string(),
    }
}

fn key(name: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if !name.is_empty() && name.bytes().all(is_bare) {
        return name.to_owned();
    }
    let escaped = name.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04X}", letter as u32),
        _ => letter.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
