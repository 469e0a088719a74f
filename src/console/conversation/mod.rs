//! One conversation: its page, and what staff do there.

mod actions;
mod compose;
mod copies;
mod erase;
mod quotes;
pub(super) mod thread;
mod words;

use actix_web::web::{self, Path, Query, ServiceConfig};
use askama::Template;
use serde::Deserialize;

use self::{
    quotes::Quotes,
    thread::{Item, Kind, Side, Step},
};
use super::{
    Frame, PageResult, Problem,
    paths::conversation as address,
    render,
    requests::{self, Card},
};
use crate::{
    channel::Window,
    config::Profile,
    crypto::random_token,
    domain::{
        Attachment, BookedOrder, ConversationNo, FlagReason, MediaId, PhotoId, SavedReplies,
        audit::{Event, Seq},
    },
    shop::Shop,
    store::{self, Conversation, ConversationFilter, LOG_PAGE},
    web::CurrentShop,
};

/// Fewer than one read of the log gives. The extra records hold the delivery outcomes of the page's last replies.
const EVENTS_PER_PAGE: u64 = LOG_PAGE as u64 - 50;

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(web::resource("/conversations/{no}").get(show).post(compose::reply))
        .service(web::resource("/conversations/{no}/erase").get(erase::confirm).post(erase::erase))
        .route("/media/{id}", web::get().to(copies::serve))
        .route("/conversations/{no}/note", web::post().to(compose::note))
        .route("/conversations/{no}/{action}", web::post().to(actions::act));
}

/// The conversation's page, scrolled to one of its messages.
pub fn link_to_event(no: ConversationNo, Seq(seq): Seq) -> String {
    format!("{}?before={}#e{seq}", address(no), seq + EVENTS_PER_PAGE / 4)
}

#[derive(Template)]
#[template(path = "console/conversation/page.html")]
struct ConversationPage {
    page: Frame,
    c: Conversation,
    items: Vec<Item>,
    cards: Vec<Card>,
    open_orders: Vec<BookedOrder>,
    /// The photos from staff that are still kept.
    photos: Vec<PhotoId>,
    /// The copies of the customer's photos and voice notes that are still kept.
    copies: Vec<MediaId>,
    quotes: Quotes,
    saved_replies: SavedReplies,
    /// The list that a wide screen shows beside the chat.
    recent: Option<store::ConversationPage>,
    /// The stretch of the log that is shown.
    start: Seq,
    end: Seq,
    draft: Draft,
    nonce: String,
}

/// What the reply box holds, and why if it was refused.
#[derive(Default)]
struct Draft {
    text: String,
    refusal: Option<String>,
}

/// What the address asks for.
#[derive(Default, Deserialize)]
struct View {
    before: Option<Seq>,
    /// Where an open page starts, so that a refresh takes nothing from its top.
    from: Option<Seq>,
    /// The saved reply to fill the box with.
    saved: Option<i64>,
    /// The screen has no room for the list, so a refresh need not bring it.
    #[serde(default)]
    narrow: bool,
}

impl ConversationPage {
    async fn load(
        shop: &Shop,
        page: Frame,
        c: Conversation,
        view: View,
        mut draft: Draft,
    ) -> Result<Self, Problem> {
        let end = view.before.unwrap_or(c.next).min(c.next).max(c.first);
        let kept = view.from.filter(|from| *from <= end && end.0 - from.0 <= LOG_PAGE as u64);
        let mut start = kept.unwrap_or(Seq(end.0.saturating_sub(EVENTS_PER_PAGE))).max(c.first);
        let mut records = shop.store.conversation_log(&c.customer, start).await?;
        // A page starts just after a reply, so that no reply is parted from its reasons.
        let mut early = records.iter().take(EVENTS_PER_PAGE as usize / 2);
        if kept.is_none()
            && start > c.first
            && let Some(at) = early.position(|record| matches!(record.event, Event::Reply { .. }))
        {
            start = Seq(records[at].seq.0 + 1);
            records.drain(..=at);
        }
        let quotes = Quotes::load(&shop.store, &c.customer, &records).await?;
        let items = thread::items(records, end, &page, shop.settings.public_url.as_deref());
        let cards = requests::cards(shop, &page, std::slice::from_ref(&c), true).await?;
        let open_orders = shop.store.open_orders_of(&c.customer).await?;
        let photos = shop.store.photos_of(c.no).await?;
        let copies = shop.store.copies_of(c.no).await?;
        let saved_replies = match page.is_refresh {
            true => SavedReplies::new(),
            false => shop.store.staff_settings().await?.saved_replies,
        };
        if let Some(saved) = view.saved.and_then(|id| saved_replies.get(&id)) {
            draft.text.clone_from(&saved.text);
        }
        let recent = match view.narrow {
            true => None,
            false => Some(shop.store.conversations(&ConversationFilter::default()).await?),
        };
        let nonce = random_token();
        Ok(Self {
            page,
            c,
            items,
            cards,
            open_orders,
            photos,
            copies,
            quotes,
            saved_replies,
            recent,
            start,
            end,
            draft,
            nonce,
        })
    }

    /// The id of an attachment that staff sent from the console.
    fn own_photo(&self, side: &Side, attachment: &Attachment) -> Option<PhotoId> {
        PhotoId::in_url(attachment.url.as_ref().filter(|_| *side == Side::Staff)?)
    }

    /// Where our copy of a customer's attachment is, while it is kept.
    fn copy_address(&self, attachment: &Attachment) -> Option<String> {
        attachment.copy.as_ref().filter(|id| self.copies.contains(id)).map(copies::address)
    }

    /// Where a message is: further up this page, or on an earlier one.
    fn link_to(&self, seq: &Seq) -> String {
        if *seq >= self.start { format!("#e{}", seq.0) } else { link_to_event(self.c.no, *seq) }
    }

    fn address(&self) -> String {
        address(self.c.no)
    }

    fn is_latest(&self) -> bool {
        self.end == self.c.next
    }

    /// Whether Resolve would clear a flag. Only a decision clears a request's flag.
    fn can_resolve(&self) -> bool {
        self.c.flags().any(|reason| reason != FlagReason::Request)
    }

    fn later(&self) -> String {
        let last = self.items.last().map_or(self.end, |item| item.seq);
        format!("{}?before={}#e{}", self.address(), self.end.0 + EVENTS_PER_PAGE / 2, last.0)
    }

    /// Whether this reply is still in the outbox. The lack of a delivery record does not tell, since a reply
    /// from the platform's own inbox never gets one.
    fn is_sending(&self, item: &Item) -> bool {
        let is_ours =
            |item: &&Item| matches!(item.kind, Kind::Message { side: Side::Bot | Side::Staff, .. });
        let mut unsent = self.items.iter().rev().filter(is_ours).take(self.c.unsent);
        self.is_latest() && unsent.any(|other| other.seq == item.seq)
    }

    fn window(&self) -> Window {
        window_of(&self.c, &self.page.profile)
    }
}

async fn show(
    shop: CurrentShop,
    page: Frame,
    no: Path<ConversationNo>,
    Query(view): Query<View>,
) -> PageResult {
    let conversation = find(&shop, *no).await?;
    // A screen that was left open is no sign that anyone has looked.
    if conversation.flagged_since.is_some() && !page.is_refresh {
        shop.store.note_opened(*no).await?;
    }
    render(&ConversationPage::load(&shop, page, conversation, view, Draft::default()).await?)
}

fn window_of(conversation: &Conversation, profile: &Profile) -> Window {
    Window::of(conversation.customer.channel(), conversation.last_heard, profile)
}

async fn find(shop: &Shop, no: ConversationNo) -> Result<Conversation, Problem> {
    shop.store.conversation(no).await?.ok_or(Problem::NotFound)
}
