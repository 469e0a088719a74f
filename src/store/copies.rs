//! The copies of customers' photos and voice notes. `lua/lib/files.lua` stores and drops them.

use serde::{Deserialize, Serialize};

use super::{
    Lease, Next, Store, StoreError,
    entry::{Entry, Logged},
    photos::FileArgs,
    script::shared::{KEY_COPIES, KEY_COPY},
};
use crate::domain::{
    Content, ConversationNo, CustomerId, MediaCopy, MediaId, Mentions,
    audit::{Event, Seq},
};

/// A message whose photos and voice notes are to be fetched.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fetching {
    message: Logged,
    /// How many tries there have been, this one included. Each earlier one ended in a crash.
    pub tries: u32,
}

#[derive(Serialize)]
pub(super) struct KeepCopyArgs<'a> {
    customer: &'a CustomerId,
    seq: Seq,
    copy: FileArgs,
}

#[derive(Serialize)]
pub(super) struct FetchedArgs {
    seq: Seq,
    entry: Option<Entry>,
    awaits_question: bool,
}

impl Fetching {
    pub fn seq(&self) -> Seq {
        self.message.seq
    }

    pub fn content(&self) -> Option<Content> {
        let Event::MessageIn(content) = self.message.record()?.event else { return None };
        Some(content)
    }
}

impl Store {
    /// Stores a copy for the message `seq`. A full Redis refuses it.
    pub async fn keep_copy(
        &self,
        lease: &Lease,
        seq: Seq,
        copy: &MediaCopy,
    ) -> Result<(), StoreError> {
        let copy = FileArgs::new(&copy.id, &copy.bytes);
        self.write(KeepCopyArgs { customer: &lease.customer, seq, copy }).await.map(drop)
    }

    /// Ends the fetch for the message `seq`, which `content` replaces in the log.
    pub async fn fetched(
        &self,
        lease: &Lease,
        seq: Seq,
        content: Option<&Content>,
    ) -> Result<Next, StoreError> {
        let entry =
            content.map(|content| Entry::message(content, &Mentions::in_text(&content.words())));
        let awaits_question = content.is_some_and(Content::awaits_question);
        self.write(lease.numbered(FetchedArgs { seq, entry, awaits_question }))
            .await
            .map(Next::from)
    }

    /// The file, unless it has been unsent or erased, has expired or has made way for newer ones.
    pub async fn copy(&self, id: &MediaId) -> Result<Option<Vec<u8>>, StoreError> {
        self.pooled_file(KEY_COPY, id).await
    }

    /// The copies of a conversation that are still kept.
    pub async fn copies_of(&self, no: ConversationNo) -> Result<Vec<MediaId>, StoreError> {
        Ok(self.pooled_files_of(KEY_COPIES, no).await?.into_iter().map(MediaId::from).collect())
    }
}
