//! The messages that a page's messages reply to.

use std::collections::HashMap;

use crate::{
    console::Viewer,
    domain::{
        Content, CustomerId, Quoted,
        audit::{Event, Record, Seq},
    },
    store::{Store, StoreError},
};

/// How many quoted messages from before the page are read, each with a call to Redis.
const MAX_READS: usize = 10;

pub struct Quotes(HashMap<Seq, Record>);

impl Quotes {
    pub async fn load(
        store: &Store,
        customer: &CustomerId,
        records: &[Record],
    ) -> Result<Self, StoreError> {
        let (mut found, mut reads) = (HashMap::new(), 0);
        let quoted = records.iter().rev().filter_map(|record| record.event.content()?.quoted);
        for Quoted { seq, .. } in quoted {
            if found.contains_key(&seq) {
                continue;
            }
            let record = match records.iter().find(|record| record.seq == seq) {
                None if reads < MAX_READS => {
                    reads += 1;
                    store.event(customer, seq).await?
                }
                on_page => on_page.cloned(),
            };
            found.extend(record.map(|record| (seq, record)));
        }
        Ok(Self(found))
    }

    /// The message that this one quotes, in a line. `None` if it is unknown, unsent or expired.
    pub fn words(&self, content: &Content, page: &Viewer) -> Option<(Seq, String)> {
        let quoted = content.quoted?;
        let record = self.0.get(&quoted.seq)?;
        if let (Event::Reply { pictures, .. }, Some(index)) = (&record.event, quoted.picture) {
            let subject = page.profile.picture_subject(pictures.get(index)?);
            return Some((quoted.seq, format!("Bot: [{}] {subject}", page.t("Ảnh", "Photo"))));
        }
        Some((quoted.seq, page.preview(record))).filter(|(_, words)| !words.is_empty())
    }
}
