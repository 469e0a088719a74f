//! What one header means. Headers are compared as [`header_key`]s.

use std::{collections::HashMap, sync::LazyLock};

use strum::VariantArray;

use super::fields::Field;
use crate::{
    domain::text::{fold_words, has_any_phrase},
    table::cells::header_key,
};

/// A field, and how likely the header is to hold it. 0 is the likeliest.
pub type Meaning = (Field, usize);

/// Where a table comes from, since some headers and cells mean different things in each.
#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    KiotViet,
    Haravan,
    WooCommerce,
    /// Shopify's or Sapo's, or one that the owner typed.
    Other,
}

impl Export {
    pub fn of(keys: &[String]) -> Self {
        let has = |any: &[&str]| keys.iter().any(|key| any.contains(&key.as_str()));
        if has(&["nhomhang3cap", "mahhlienquan", "madvtcoban", "dangkinhdoanh", "loaithucdon"]) {
            Self::KiotViet
        } else if has(&["mabienthe"]) && has(&["url"]) {
            Self::Haravan
        } else if has(&["regularprice", "giabanthuong", "giathongthuong"]) && has(&["type", "loai"])
        {
            Self::WooCommerce
        } else {
            Self::Other
        }
    }

    pub fn meaning(self, key: &str) -> Option<Meaning> {
        let field = match (self, key) {
            (Self::KiotViet, "loaihang") | (Self::WooCommerce, "type" | "loai") => Field::Kind,
            (Self::Haravan, "url") => Field::Handle,
            (Self::Haravan, "mabienthe") | (Self::WooCommerce, "id") => Field::RowId,
            // Haravan's own number for the product, which no customer knows.
            (Self::Haravan, "masanpham") => return None,
            (Self::WooCommerce, "goc" | "cha") => Field::Parent,
            (Self::WooCommerce, "kho") => Field::Stock,
            _ => return usual(key).or_else(|| one_of_a_series(key)),
        };
        Some((field, 0))
    }
}

/// Whether the column holds what the shop pays, which no customer may learn.
pub fn is_cost(header: &str) -> bool {
    let phrases = ["von", "gia nhap", "gia mua", "cost", "purchase price", "loi nhuan"];
    has_any_phrase(&fold_words(header), &phrases) || header_key(header).contains("giavon")
}

/// Whether the column holds the price before a discount, which is shown struck out.
pub fn is_former_price(header: &str) -> bool {
    has_any_phrase(&fold_words(header), &["so sanh", "compare at"])
}

/// The size that a price column is for, as it is written: `L` of `Giá size L (đ)`.
pub fn size_in(header: &str) -> Option<String> {
    const FILLERS: [&str; 9] = ["gia", "ban", "don", "price", "size", "co", "vnd", "d", "dong"];
    let words = header.split(|c: char| c.is_whitespace() || "()[]_-:/*".contains(c));
    let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(&&*fold_words(word)));
    let size = words.collect::<Vec<_>>().join(" ");
    (!size.is_empty()).then_some(size)
}

/// Whether `header` is a size, with or without the word for a price. `Giá sỉ` and `Giá cũ` are not.
pub fn names_a_size(header: &str) -> bool {
    const SIZES: [&str; 18] = [
        "xs", "s", "m", "l", "xl", "xxl", "2xl", "3xl", "nho", "vua", "lon", "nong", "da", "small",
        "medium", "large", "hot", "iced",
    ];
    let Some(size) = size_in(header).map(|size| header_key(&size)) else { return false };
    let size =
        ["ly", "coc", "to", "phan"].iter().find_map(|it| size.strip_prefix(it)).unwrap_or(&size);
    let measure = size.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = measure.is_empty() && header_key(header).contains("size");
    SIZES.contains(&size)
        || measure != size && (is_numbered || ["ml", "l", "g", "kg", "cm", "oz"].contains(&measure))
}

fn usual(key: &str) -> Option<Meaning> {
    static USUAL: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
        let meanings = Field::VARIANTS.iter().flat_map(|&field| {
            let headers = field.headers().map(header_key);
            let keys = [header_key(&field.to_string())].into_iter().chain(headers);
            keys.zip(1..).map(move |(key, rank)| (key, (field, rank)))
        });
        meanings.collect()
    });
    USUAL.get(key).copied()
}

/// The headers of which an export has one for each option, or for each branch of the shop.
fn one_of_a_series(key: &str) -> Option<Meaning> {
    let unnumbered = key.replace(|c: char| c.is_ascii_digit(), "");
    if ["giatrithuoctinh", "optionvalue", "attributevalues"].contains(&unnumbered.as_str()) {
        return Some((Field::Variant, 0));
    }
    let is_no_count = ["giatri", "canhbao", "dinhmuc", "songay", "quanly", "toithieu", "toida"]
        .iter()
        .any(|words| key.contains(words));
    let is_branch_stock =
        (key.ends_with("tonkhobandau") || key.ends_with("tonkho")) && !is_no_count;
    is_branch_stock.then_some((Field::Stock, usize::MAX))
}
