//! One page of a long list. A template that holds it as `pager` includes `pager.html`.

use std::ops::Range;

use serde::Deserialize;

const PAGE_SIZE: usize = 40;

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
    /// The page that skips the first `from` entries. `address` gives the link to the page at another offset.
    pub fn new(total: usize, from: usize, address: impl Fn(usize) -> String) -> Self {
        // The list may have shrunk since the link was made.
        let from = from.min(total.saturating_sub(1) / PAGE_SIZE * PAGE_SIZE);
        let end = total.min(from + PAGE_SIZE);
        Self {
            earlier: (from > 0).then(|| address(from.saturating_sub(PAGE_SIZE))),
            later: (end < total).then(|| address(end)),
            shown: from..end,
            total,
        }
    }

    pub fn of<'a, T>(&self, list: &'a [T]) -> &'a [T] {
        &list[self.shown.clone()]
    }
}
