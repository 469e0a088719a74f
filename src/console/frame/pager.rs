//! One page of a long list. A template that holds it as `pager` includes `pager.html`.

use std::ops::Range;

use serde::Deserialize;

const ON_A_PAGE: usize = 40;

/// The query of a list that is paged by `?from=`.
#[derive(Deserialize)]
pub struct Offset {
    /// How many entries come before the page.
    #[serde(default)]
    pub from: u32,
}

pub struct Pager {
    pub shown: Range<usize>,
    pub total: usize,
    pub earlier: Option<String>,
    pub later: Option<String>,
}

impl Pager {
    /// The page after the first `from`. `address` gives that of another page from its own `from`.
    pub fn new(total: usize, from: usize, address: impl Fn(usize) -> String) -> Self {
        // The list may have shrunk since the link was made.
        let from = from.min(total.saturating_sub(1) / ON_A_PAGE * ON_A_PAGE);
        let end = total.min(from + ON_A_PAGE);
        Self {
            earlier: (from > 0).then(|| address(from.saturating_sub(ON_A_PAGE))),
            later: (end < total).then(|| address(end)),
            shown: from..end,
            total,
        }
    }

    pub fn of<'a, T>(&self, list: &'a [T]) -> &'a [T] {
        &list[self.shown.clone()]
    }
}
