//! Searching conversations: customers are found in an index, and messages by scanning the log from the newest.

use std::time::Duration;

use askama::Template;
use serde::{Deserialize, Serialize};

use super::MAX_QUERY_CHARS;
use crate::{
    console::{Frame, PageResult, Problem, paths::CONVERSATIONS, render, with_query},
    domain::{ConversationNo, audit::Record, text::fold_words},
    shop::Shop,
    store::{AuditFilter, AuditRange, Conversation, ConversationPage, Position},
};

const MESSAGES_PER_PAGE: usize = 30;
/// The scan stops here and offers to go on, so that a page is quick however long the log is.
const SCAN_TIMEOUT: Duration = Duration::from_millis(25);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    q: String,
    /// Where the last page of messages ended.
    after: Option<Position>,
    /// Where the last page of customers ended.
    before: Option<u64>,
}

impl Search {
    pub fn is_asked(&self) -> bool {
        !self.q.trim().is_empty()
    }

    /// The 13 of "Khách 13" or "Customer 13", which is what a customer with no name is called.
    fn conversation_no(&self) -> Option<ConversationNo> {
        let words = fold_words(&self.q);
        let number = words.strip_prefix("khach").or(words.strip_prefix("customer"))?;
        number.trim().parse().ok().map(ConversationNo)
    }

    fn restarted(&self) -> Self {
        Self { q: self.q.clone(), ..Self::default() }
    }
}

#[derive(Template)]
#[template(path = "console/inbox/search.html")]
struct SearchPage {
    page: Frame,
    search: Search,
    customers: Vec<Conversation>,
    more_customers: Option<String>,
    messages: Vec<Record>,
    /// The conversations that `messages` are from.
    sources: Vec<Conversation>,
    /// Where the scan stopped, if there is more.
    reached: Option<Position>,
}

impl SearchPage {
    fn source_of(&self, message: &Record) -> Option<&Conversation> {
        self.sources.iter().find(|source| Some(&source.customer) == message.customer.as_ref())
    }

    fn further(&self) -> String {
        with_query(
            CONVERSATIONS,
            &Search { after: self.reached.clone(), ..self.search.restarted() },
        )
    }
}

pub async fn results(shop: &Shop, page: Frame, search: Search) -> PageResult {
    if search.q.chars().count() > MAX_QUERY_CHARS {
        return Err(Problem::BadInput(page.t(
            format!("Chỉ tìm được tối đa {MAX_QUERY_CHARS} ký tự."),
            format!("A search may have at most {MAX_QUERY_CHARS} characters."),
        )));
    }
    let store = &shop.store;
    let ConversationPage { conversations: customers, next } = match search.after {
        None => {
            store.find_conversations(&search.q, search.conversation_no(), search.before).await?
        }
        Some(_) => ConversationPage { conversations: Vec::new(), next: None },
    };
    let more_customers = next
        .map(|at| with_query(CONVERSATIONS, &Search { before: Some(at), ..search.restarted() }));
    let range = AuditRange {
        filter: AuditFilter { words: Some(search.q.clone()), ..AuditFilter::default() },
        newest_first: true,
        after: search.after.clone(),
        ..AuditRange::default()
    };
    let (messages, reached) = match search.before.is_some() || fold_words(&search.q).is_empty() {
        true => Default::default(),
        false => store.search_audit(range, MESSAGES_PER_PAGE, SCAN_TIMEOUT).await?,
    };
    let writers: Vec<_> = messages.iter().filter_map(|message| message.customer.clone()).collect();
    let sources = store.conversations_of(&writers).await?;
    render(&SearchPage { page, search, customers, more_customers, messages, sources, reached })
}
