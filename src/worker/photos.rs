//! Which photos a turn shows the model. A later turn shows one only if the customer quotes it, or the model was down.

use std::{collections::HashMap, sync::LazyLock};

use indexmap::IndexSet;

use super::memory::{Memory, is_too_long};
use crate::{
    domain::{
        Attachment, AttachmentKind, BookedOrder, ChatOrders, Content, MediaId,
        audit::Record,
        text::{fold_words, has_any_phrase},
    },
    store::{Store, StoreError},
};

/// The most photos that a turn shows the model, since each costs about 1,000 tokens. Staff are shown the rest.
const MAX_PHOTOS: usize = 4;
/// Folded. A photo that comes with one of these is taken for a bank's receipt.
#[rustfmt::skip]
const ABOUT_A_TRANSFER: [&str; 18] = [
    "ck", "chuyen khoan", "chuyen tien", "chuyen roi", "da chuyen", "vua chuyen", "thanh toan roi", "da thanh toan",
    "bill", "bien lai", "bank roi", "coc roi", "da coc", "transfer", "transferred", "paid", "payment", "receipt",
];

/// Folded. With one of these, the customer only asks whether they can pay by transfer.
#[rustfmt::skip]
const ASKS_PERMISSION: [&str; 10] = [
    "duoc khong", "duoc ko", "duoc k", "dc khong", "dc ko", "dc k", "can i", "could i", "do you take", "do you accept",
];

#[derive(Default)]
pub struct Photos {
    /// By the id of their copy.
    jpegs: HashMap<MediaId, Vec<u8>>,
    /// A photo was kept from the model, since it may be a bank's receipt.
    pub has_receipt: bool,
}

impl Photos {
    /// Loads the photos to show: those of the waiting messages, and then those of `earlier` ones.
    pub async fn choose(
        store: &Store,
        waiting: &[Record],
        earlier: &[Record],
        chat: &ChatOrders,
        memory: &Memory,
    ) -> Result<Self, StoreError> {
        let messages =
            || waiting.iter().chain(earlier).filter_map(|record| memory.readable(record));
        // Worked out at most once, since it folds every message.
        let expects_receipt = LazyLock::new(|| {
            chat.open.iter().any(BookedOrder::awaits_transfer) || messages().any(speaks_of_transfer)
        });
        let may_be_receipt =
            |attachment: &Attachment| attachment.kind == AttachmentKind::Image && *expects_receipt;
        let attachments = messages().flat_map(|content| &content.attachments);
        let (receipts, pictures): (Vec<_>, Vec<_>) = attachments
            .filter(|it| it.copy.is_some() && it.may_be_picture())
            .partition(|it| may_be_receipt(it));
        let ids: IndexSet<_> = pictures.iter().filter_map(|it| it.copy.clone()).collect();
        let mut jpegs = HashMap::new();
        for id in ids.into_iter().take(MAX_PHOTOS) {
            jpegs.extend(store.copy(&id).await?.map(|jpeg| (id, jpeg)));
        }
        Ok(Self { jpegs, has_receipt: !receipts.is_empty() })
    }

    /// Takes the attachment's JPEG out, so that a photo is shown once however many messages quote it.
    pub fn take(&mut self, attachment: &Attachment) -> Option<Vec<u8>> {
        self.jpegs.remove(attachment.copy.as_ref()?)
    }

    /// Whether the message gives the model something to answer.
    pub fn make_readable(&self, content: &Content) -> bool {
        !is_too_long(content)
            && (content.has_words()
                || content.attachments.iter().any(|it| self.is_shown_to_model(it)))
    }

    /// Whether the message holds something that only a person can look at.
    /// A reply to a story is answered by its words, even if the story cannot be seen.
    pub fn leave_to_staff(&self, content: &Content) -> bool {
        let is_unseen = |it: &Attachment| {
            !it.is_gesture() && it.kind != AttachmentKind::Story && !self.is_shown_to_model(it)
        };
        content.attachments.iter().any(is_unseen)
    }

    fn is_shown_to_model(&self, attachment: &Attachment) -> bool {
        attachment.is_described()
            || attachment.copy.as_ref().is_some_and(|id| self.jpegs.contains_key(id))
    }
}

fn speaks_of_transfer(content: &Content) -> bool {
    let words = fold_words(&content.words());
    has_any_phrase(&words, &ABOUT_A_TRANSFER) && !has_any_phrase(&words, &ASKS_PERMISSION)
}
