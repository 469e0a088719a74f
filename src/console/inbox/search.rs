//! Customers from the index at once, then messages by a scan from the newest.

use std::time::Duration;

use askama::Template;
use serde::{Deserialize, Serialize};

use super::PATH;
use crate::{
    console::{Console, Frame, Outcome, render, with_query},
    domain::{audit::Record, text::fold_words},
    store::{AuditFilter, AuditRange, Conversation, Position},
};

const MESSAGES_ON_A_PAGE: usize = 30;
/// The scan stops here and offers to go on, so that a page is quick however long the log is.
const PATIENCE: Duration = Duration::from_millis(25);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    q: String,
    after: Option<Position>,
}

impl Search {
    pub fn is_asked(&self) -> bool {
        !self.q.trim().is_empty()
    }
}

#[derive(Template)]
#[template(path = "console/inbox/search.html")]
struct SearchPage {
    page: Frame,
    search: Search,
    customers: Vec<Conversation>,
    messages: Vec<Record>,
    /// Those that `messages` are from.
    sources: Vec<Conversation>,
    /// Where the scan stopped, if there is more.
    reached: Option<Position>,
}

impl SearchPage {
    fn source_of(&self, message: &Record) -> Option<&Conversation> {
        self.sources.iter().find(|source| Some(&source.customer) == message.customer.as_ref())
    }

    fn further(&self) -> String {
        with_query(PATH, &Search { q: self.search.q.clone(), after: self.reached.clone() })
    }
}

pub async fn results(console: &Console, page: Frame, search: Search) -> Outcome {
    let store = &console.store;
    let customers = match search.after {
        None => store.find_conversations(&search.q).await?,
        Some(_) => Vec::new(),
    };
    let range = AuditRange {
        filter: AuditFilter { words: Some(search.q.clone()), ..AuditFilter::default() },
        newest_first: true,
        after: search.after.clone(),
        ..AuditRange::default()
    };
    let (messages, reached) = match fold_words(&search.q).is_empty() {
        true => Default::default(),
        false => store.search_audit(range, MESSAGES_ON_A_PAGE, PATIENCE).await?,
    };
    let writers: Vec<_> = messages.iter().filter_map(|message| message.customer.clone()).collect();
    let sources = store.conversations_of(&writers).await?;
    render(&SearchPage { page, search, customers, messages, sources, reached })
}
