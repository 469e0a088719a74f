//! Which rows make up which product, and which of them are for sale.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{
    fields::Field,
    flaw::Cause,
    report::Report,
    rows::Entry,
    sheet::Sheet,
    stock::{self, Availability},
    variant_names::NAMING_FIELDS,
};
use crate::table::cells;

/// A unit points at its base unit, and that at the first variant. More steps than this are a loop.
const MAX_PARENTS: usize = 4;

/// What the rows of one product have in common.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Handle(String),
    /// The code of a parent row that is not itself for sale, or that is not in the table.
    Parent(String),
    /// In lower case, and with its diacritics: `bò` is not `bơ`.
    Name(String),
}

/// One product's rows.
pub struct Group<'a> {
    pub key: Key,
    pub name: String,
    /// A row that describes the product as a whole, and is not itself for sale.
    pub head: Option<Entry<'a>>,
    /// The rows that are for sale. At least one.
    pub entries: Vec<Entry<'a>>,
    /// Whether its rows differ in their unit, which is then a part of each variant's name.
    pub has_units: bool,
}

/// Groups the rows by product, in the table's order. A code that two products have is taken from both.
pub fn groups<'a>(
    sheet: &Sheet<'a>,
    entries: Vec<Entry<'a>>,
    report: &mut Report,
) -> Vec<Group<'a>> {
    let keys = keys(sheet, &entries);
    let mut by_key = IndexMap::<_, Vec<_>>::new();
    for (key, entry) in keys.into_iter().zip(entries) {
        by_key.entry(key).or_insert_with(|| Vec::with_capacity(1)).push(entry);
    }
    let groups = by_key.into_iter().filter_map(|(key, entries)| group(sheet, key, entries, report));
    let mut groups: Vec<_> = groups.collect();
    drop_contested_codes(&mut groups, report);
    groups
}

fn keys<'a>(sheet: &Sheet<'a>, entries: &[Entry<'a>]) -> Vec<Key> {
    let mut by_code = HashMap::<String, &Entry>::new();
    if sheet.columns.has(Field::Parent) || sheet.columns.has(Field::BaseCode) {
        for entry in entries {
            let row_id = sheet.text(entry.row, Field::RowId).map(cells::digits_as_typed);
            let row_id = row_id.map(|id| format!("id:{id}"));
            for code in entry.code.clone().into_iter().chain(row_id) {
                // Which of two rows with one code is the parent must not depend on their order.
                let known = by_code.entry(code).or_insert(entry);
                *known = std::cmp::min_by(*known, entry, |a, b| a.row.cells().cmp(b.row.cells()));
            }
        }
    }
    let key = |mut entry| {
        for _ in 0..MAX_PARENTS {
            let Some(code) = parent_code(sheet, entry) else { break };
            match by_code.get(&code) {
                Some(parent) => entry = parent,
                None => return Key::Parent(code),
            }
        }
        match (sheet.text(entry.row, Field::Handle), &entry.code) {
            (Some(handle), _) => Key::Handle(cells::text(handle)),
            (None, Some(code)) if is_variable(sheet, entry) => Key::Parent(code.clone()),
            _ => Key::Name(cells::text(entry.name).to_lowercase()),
        }
    };
    entries.iter().map(key).collect()
}

fn parent_code<'a>(sheet: &Sheet<'a>, entry: &Entry<'a>) -> Option<String> {
    let cells = [Field::BaseCode, Field::Parent].map(|field| sheet.text(entry.row, field));
    let mut codes = cells.into_iter().flatten().filter_map(|cell| cells::code(cell).ok());
    codes.find(|code| Some(code) != entry.code.as_ref())
}

/// `None` if none of `entries` is for sale.
fn group<'a>(
    sheet: &Sheet<'a>,
    key: Key,
    mut entries: Vec<Entry<'a>>,
    report: &mut Report,
) -> Option<Group<'a>> {
    let named = entries.iter().filter(|entry| !entry.name.is_empty());
    // A variant's own name may have its values added. The least of the others does not depend on the rows' order.
    let Some(lead) = named.min_by_key(|entry| (parent_code(sheet, entry).is_some(), entry.name))
    else {
        entries.iter().for_each(|entry| report.skipped.add(entry.row.line, Cause::NoName));
        return None;
    };
    let name = cells::text(lead.name);
    let units = entries.iter().filter_map(|entry| sheet.text(entry.row, Field::Unit));
    let has_units = units.map(str::to_lowercase).collect::<HashSet<_>>().len() > 1;
    let row_count = entries.len();
    let head = entries.iter().position(|entry| row_count > 1 && is_head(sheet, entry));
    let head = head.map(|at| entries.remove(at));

    let mut availability = |entry: &Entry<'a>| {
        let read = stock::availability(sheet, entry.row);
        read.map_err(|cause| report.unread.add(entry.row.line, cause)).ok().flatten()
    };
    let is_head_hidden = head.as_ref().and_then(&mut availability) == Some(Availability::Inactive);
    let stated: Vec<_> = entries.iter().map(availability).collect();
    // A web shop states it once, on the product's first row.
    let is_hidden = matches!(key, Key::Handle(_)) && stated.contains(&Some(Availability::Inactive));
    let is_for_sale = |stated: Option<_>| {
        !is_head_hidden && stated.map_or(!is_hidden, |it| it != Availability::Inactive)
    };
    let mut for_sale = stated.into_iter().map(is_for_sale);
    let before = entries.len();
    entries.retain(|_| for_sale.next().unwrap_or_default());
    report.inactive += if entries.is_empty() { row_count } else { before - entries.len() };
    (!entries.is_empty()).then_some(Group { key, name, head, entries, has_units })
}

fn is_head<'a>(sheet: &Sheet<'a>, entry: &Entry<'a>) -> bool {
    let of_a_variant =
        [Field::Price, Field::SizePrice, Field::Unit].into_iter().chain(NAMING_FIELDS);
    is_variable(sheet, entry) || !of_a_variant.into_iter().any(|field| sheet.has(entry.row, field))
}

/// Whether it is WooCommerce's parent of variations.
pub fn is_variable<'a>(sheet: &Sheet<'a>, entry: &Entry<'a>) -> bool {
    sheet.text(entry.row, Field::Kind).is_some_and(|kind| kind.starts_with("variable"))
}

/// Takes a code from all products that have it, if several do. They keep their names and prices.
fn drop_contested_codes(groups: &mut [Group], report: &mut Report) {
    let (mut first_use, mut contested) = (HashMap::new(), HashSet::new());
    for (place, group) in groups.iter().enumerate() {
        for entry in group.head.iter().chain(&group.entries) {
            let Some(code) = &entry.code else { continue };
            let (first_place, first_line) =
                *first_use.entry(code).or_insert((place, entry.row.line));
            if first_place != place {
                report.duplicates.add(entry.row.line, Cause::SameCode { first_line });
                contested.insert(code.clone());
            }
        }
    }
    for entry in groups.iter_mut().flat_map(|group| group.head.iter_mut().chain(&mut group.entries))
    {
        entry.code.take_if(|code| contested.contains(code));
    }
}
