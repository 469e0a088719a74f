//! Searching for conversations by who the customer is, and what it means for a text to match a query.

use std::{cmp::Reverse, collections::HashSet};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{ConversationPage, Store, StoreError, conversations::LookUpArgs};
use crate::domain::{Channel, ConversationNo, CustomerId, OrderNumber, Phone, text::fold_words};

const CUSTOMERS_ON_A_PAGE: usize = 30;

/// Words that must all be there, in any order, with or without diacritics.
#[derive(Serialize)]
pub(super) struct Query(Vec<Word>);

#[derive(Serialize)]
struct Word {
    text: String,
    extent: Extent,
}

/// How much a word of the query must match.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Extent {
    /// The start of a word.
    Prefix,
    Word,
    /// A whole term of the index, such as a phone.
    Term,
}

impl Query {
    /// The last word may be unfinished.
    pub fn typed(text: &str) -> Self {
        let folded = fold_words(text);
        let word = |text: &str| Word { text: text.to_owned(), extent: Extent::Word };
        let mut words: Vec<_> = folded.split_whitespace().map(word).collect();
        if let Some(last) = words.last_mut() {
            last.extent = Extent::Prefix;
        }
        Self(words)
    }

    fn exactly(term: impl ToString) -> Self {
        Self(vec![Word { text: term.to_string(), extent: Extent::Term }])
    }

    /// `folded` is from [`fold_words`].
    pub fn matches(&self, folded: &str) -> bool {
        self.0.iter().all(|word| folded.split(' ').any(|other| word.matches(other)))
    }
}

impl Word {
    fn matches(&self, other: &str) -> bool {
        match self.extent {
            Extent::Prefix => other.starts_with(&self.text),
            Extent::Word | Extent::Term => other == self.text,
        }
    }
}

/// Where `search.lua` looks for one bounded batch.
#[derive(Serialize, Deserialize)]
#[serde(tag = "source", rename_all = "snake_case")]
enum Source {
    /// The index's entries for the query's rarest word, which come in no useful order.
    Index { rarest: Option<usize>, after: Option<String> },
    /// The newest conversations. No match that is newer than one of its hits is left out.
    Recent,
}

#[derive(Serialize)]
pub(super) struct SearchArgs<'a> {
    words: &'a Query,
    from: Source,
    channels: &'a [Channel],
    /// A score, as text because Lua would round it.
    before: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Batch {
    #[serde(default)]
    hits: Vec<Hit>,
    next: Option<Source>,
}

#[derive(Deserialize)]
struct Hit {
    no: ConversationNo,
    /// Its score in the list of recent conversations, as text.
    #[serde(deserialize_with = "parsed")]
    score: u64,
}

fn parsed<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}

impl Store {
    /// A page of conversations by words of a name, a phone or an order number, newest first.
    /// The first page starts with conversation `no`, and with the customer whose id the text is.
    pub async fn find_conversations(
        &self,
        text: &str,
        no: Option<ConversationNo>,
        before: Option<u64>,
    ) -> Result<ConversationPage, StoreError> {
        let text = text.trim();
        let queries = [
            text.parse::<Phone>().ok().map(Query::exactly),
            text.parse::<OrderNumber>().ok().map(Query::exactly),
            Some(Query::typed(text)).filter(|query| !query.0.is_empty()),
        ];
        let mut hits = Vec::new();
        for query in queries.iter().flatten() {
            hits.extend(self.newest_hits(query, before).await?);
            keep_newest(&mut hits);
        }
        let next = hits.get(CUSTOMERS_ON_A_PAGE).map(|_| hits[CUSTOMERS_ON_A_PAGE - 1].score);
        let mut numbers: Vec<_> = hits.iter().take(CUSTOMERS_ON_A_PAGE).map(|hit| hit.no).collect();

        let mut customers = Vec::new();
        if before.is_none() {
            let on_any_channel =
                Channel::VARIANTS.iter().filter_map(|&channel| CustomerId::new(channel, text).ok());
            customers.extend(text.parse().into_iter().chain(on_any_channel));
            numbers.splice(..0, no);
        }
        let found =
            self.look_up(LookUpArgs::These { customers: &customers, numbers: &numbers }).await?;
        Ok(ConversationPage { conversations: found, next })
    }

    /// At least the newest page of matches and one more. Other work gets its turn between batches.
    async fn newest_hits(
        &self,
        query: &Query,
        before: Option<u64>,
    ) -> Result<Vec<Hit>, StoreError> {
        let read = async |from: Source| -> Result<Batch, StoreError> {
            let before = before.map(|score| score.to_string());
            self.run(&SearchArgs { words: query, from, channels: Channel::VARIANTS, before }).await
        };
        let Batch { mut hits, mut next } =
            read(Source::Index { rarest: None, after: None }).await?;
        // Common words fill a page from the newest conversations, which spares reading all their entries.
        if next.is_some() {
            let recent = read(Source::Recent).await?.hits;
            if recent.len() > CUSTOMERS_ON_A_PAGE {
                return Ok(recent);
            }
        }
        while let Some(source) = next {
            let batch = read(source).await?;
            hits.extend(batch.hits);
            keep_newest(&mut hits);
            next = batch.next;
        }
        Ok(hits)
    }
}

/// Keeps a page, and one more to show that there is a next.
fn keep_newest(hits: &mut Vec<Hit>) {
    let mut seen = HashSet::new();
    hits.sort_by_key(|hit| Reverse(hit.score));
    hits.retain(|hit| seen.insert(hit.no));
    hits.truncate(CUSTOMERS_ON_A_PAGE + 1);
}
