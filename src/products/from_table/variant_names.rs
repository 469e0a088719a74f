//! What the variants of one row are called.

use super::{fields::Field, rows::Entry};
use crate::table::cells;

/// The fields whose values make up a variant's name, in that order, so that moving a column changes no id.
pub const NAMING_FIELDS: [Field; 4] =
    [Field::Variant, Field::Attributes, Field::Colour, Field::Size];

/// A row whose lists make more variants than this is kept as one, with the lists as they are written.
const MAX_VARIANTS_PER_ROW: usize = 200;

/// The values of each variant that `entry` stands for. At least one, which may have no values.
///
/// A size or a colour may be a list, as in `S, M, L`. A WooCommerce variation that leaves a value empty
/// comes in all those of its `parent`.
pub fn values(entry: &Entry, parent: Option<&Entry>) -> Vec<Vec<String>> {
    let lists =
        entry.values.iter().enumerate().map(|(nth, &(field, cell))| match (field, parent) {
            (_, Some(parent)) if cell.is_empty() => list(parent.values[nth].1),
            (Field::Colour | Field::Size, _) => list(cell),
            (Field::Attributes, _) => vec![attribute_values(cell)],
            _ => vec![cells::text(cell)],
        });
    let lists: Vec<_> = lists.filter(|list| list.iter().any(|value| is_a_value(value))).collect();
    let count = lists.iter().map(Vec::len).fold(1, usize::saturating_mul);
    if count > MAX_VARIANTS_PER_ROW {
        return vec![lists.iter().map(|list| list.join(", ")).collect()];
    }
    lists.iter().fold(vec![Vec::new()], |variants, list| {
        let with_each =
            |values| list.iter().map(move |value| [values, std::slice::from_ref(value)].concat());
        variants.iter().map(Vec::as_slice).flat_map(with_each).collect()
    })
}

fn is_a_value(value: &str) -> bool {
    !value.is_empty() && !cells::is_default_variant(value)
}

/// The items of `S, M, L`. `1,5 lít` is one.
fn list(cell: &str) -> Vec<String> {
    let is_decimal = cell.split_once(',').is_some_and(|(whole, rest)| {
        whole.ends_with(char::is_numeric)
            && rest.chars().take_while(char::is_ascii_digit).count() == 1
            && !rest.contains(',')
    });
    let items = cell.split(|c| c == ';' || c == '\n' || c == ',' && !is_decimal);
    items.map(cells::text).filter(|item| !item.is_empty()).collect()
}

/// `Đen / M` of `SIZE:M|MÀU:Đen`. They are sorted by their names, since KiotViet's order varies by row.
fn attribute_values(cell: &str) -> String {
    let is_comma_separated = !cell.contains('|') && cell.split(',').all(|it| it.contains(':'));
    let pairs = cell.split(if is_comma_separated { ',' } else { '|' });
    let mut pairs: Vec<_> = pairs.map(|pair| pair.split_once(':').unwrap_or(("", pair))).collect();
    pairs.sort_by_cached_key(|(name, _)| name.trim().to_lowercase());
    let values = pairs.into_iter().map(|(_, value)| cells::text(value));
    values.filter(|value| !value.is_empty()).collect::<Vec<_>>().join(" / ")
}
