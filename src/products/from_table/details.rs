//! The cells that describe a product, as bounded plain text.

use super::{flaw::CellError, headers::Export};
use crate::{
    catalogue::{Picture, Product},
    domain::{html, text::shorten},
    table::cells,
};

const MAX_NAME_CHARS: usize = 150;
const MAX_LISTED_NAMES: usize = 20;
const MAX_ADDRESS_BYTES: usize = 2000;

/// The text on one line, cut to the length of a name.
pub fn name(text: &str) -> String {
    shorten(&cells::text(text), MAX_NAME_CHARS)
}

pub fn names(cell: &str) -> Vec<String> {
    let names = cell.split([',', ';', '|', '\n']).map(name);
    names.filter(|name| !name.is_empty()).take(MAX_LISTED_NAMES).collect()
}

/// The category, as in `Áo > Áo thun`. WooCommerce may list several, of which the first is taken.
pub fn category(cell: &str, export: Export) -> String {
    let first = cell.split_once(", ").filter(|_| export == Export::WooCommerce);
    name(&first.map_or(cell, |(first, _)| first).replace(">>", " > ").replace("&amp;", "&"))
}

/// The description without HTML, shortened. `None` if it has no words.
pub fn description(cell: &str) -> Option<String> {
    // WooCommerce writes a line break as a backslash and an n.
    let text = html::plain_text(&cell.replace("\\n", " "));
    let words = text.split_whitespace().take(Product::MAX_DESCRIPTION_CHARS);
    let text = cells::text(&words.collect::<Vec<_>>().join(" "));
    (!text.is_empty()).then(|| shorten(&text, Product::MAX_DESCRIPTION_CHARS))
}

/// The first of the cell's addresses. A path is refused, or a table could have the bot serve any picture on its disk.
pub fn picture(cell: &str) -> Result<Picture, CellError> {
    // An address may itself hold a comma.
    let ends = [",http", ", ", ";http", "; ", "|", "\n", " http"].map(|next| cell.find(next));
    let address =
        cell[..ends.into_iter().flatten().min().unwrap_or(cell.len())].trim_end_matches([',', ' ']);
    let url = reqwest::Url::parse(address).ok().filter(|url| {
        matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_ADDRESS_BYTES
    });
    url.map(|url| Picture::Url(url.into())).ok_or(CellError::NotAnAddress)
}
