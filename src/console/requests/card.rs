//! A request or a draft as staff are shown it, with what they should know before they decide.

use futures_util::future::try_join_all;

use crate::{
    console::{Viewer, paths},
    domain::{
        BookedOrder, Change, ConversationNo, Dong, Item, OrderChange, OrderDetails, Refusal,
        Request, StaffSettings, audit::Seq,
    },
    ordering::{
        self, Availability, Shortage, Waiting, changes, pricing::Pricing, promotions::would_repeat,
    },
    sentences,
    shop::Shop,
    store::{Conversation, Store, StoreError},
};

pub struct Card {
    pub no: ConversationNo,
    pub seq: Seq,
    pub request: Request,
    /// The customer has not confirmed it.
    pub is_draft: bool,
    /// The order of the book that it placed or would change.
    order: Option<BookedOrder>,
    /// The status of the order that a change concerns.
    pub status: Option<String>,
    /// That order as the change would leave it.
    pub result: Option<OrderDetails>,
    pub warnings: Vec<String>,
}

/// A card for each waiting request, and if `with_drafts` is set, for each draft that the customer has been shown.
pub async fn cards(
    shop: &Shop,
    page: &Viewer,
    conversations: &[Conversation],
    with_drafts: bool,
) -> Result<Vec<Card>, StoreError> {
    let mut wanted = Vec::new();
    for c in conversations {
        wanted.extend(c.requests().map(|request| (c, request, false)));
        let draft = with_drafts.then(|| c.draft()).flatten();
        let draft = draft.filter(|it| {
            it.shown_at.is_some() && !matches!(it.request, Request::Withdrawal { .. })
        });
        wanted.extend(draft.map(|draft| (c, (draft.seq, draft.request), true)));
    }
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let settings = &shop.store.staff_settings().await?;
    let cards = try_join_all(wanted.into_iter().map(async |(c, request, is_draft)| {
        let waiting = Waiting::load(c, request, &shop.store, &shop.orders, page.language).await?;
        Card::load(c, waiting, is_draft, settings, &shop.store, page).await
    }))
    .await?;
    // A draft that can no longer be confirmed leaves staff nothing to do.
    let is_dead = |card: &Card| card.is_draft && card.order.is_some() && card.result.is_none();
    Ok(cards.into_iter().filter(|card| !is_dead(card)).collect())
}

/// What staff should know before they make `items`: what the shop is short of, and toppings that are only in a note.
pub fn item_warnings(items: &[Item], shortages: Vec<Shortage>, page: &Viewer) -> Vec<String> {
    let short = shortages.into_iter().map(|Shortage { name, left }| match left {
        0 => page.t(format!("Món {name} hiện đã hết."), format!("{name} is sold out now.")),
        _ => page.t(format!("Món {name} chỉ còn {left}."), format!("{name} has only {left} left.")),
    });
    let unpaid = page.profile.catalogue.unpaid_in_notes(items).into_iter().map(|name| {
        page.t(
            format!("Ghi chú có nhắc tới {name}, nhưng chưa tính tiền món đó."),
            format!("A note mentions {name}, which is not charged."),
        )
    });
    short.chain(unpaid).collect()
}

impl Card {
    async fn load(
        c: &Conversation,
        waiting: Waiting,
        is_draft: bool,
        settings: &StaffSettings,
        store: &Store,
        page: &Viewer,
    ) -> Result<Self, StoreError> {
        let Waiting { seq, request, order, status } = waiting;
        let (mut result, mut obstacle) = (None, None);
        match (&request, &order) {
            (Request::Change(asked), Some(order)) => {
                match changes::apply(asked, order, &c.customer, Pricing::for_staff(&page.profile)) {
                    Ok(after) => result = Some(after.details),
                    Err(refusal) => obstacle = Some(refusal_words(&refusal, page)),
                }
            }
            (Request::Change(_), None) => {
                obstacle = Some(page.t(
                    "Đơn này nằm trong hệ thống riêng của cửa hàng. Nếu duyệt, hãy tự sửa đơn ở đó.",
                    "This order is in the shop's own system. If you approve, make the change there yourself.",
                ))
            }
            _ => {}
        }
        let (items, had) = match result.as_ref().zip(order.as_ref()) {
            Some((after, order)) => (&after.items[..], &order.details.items[..]),
            None => (request.items(), &[][..]),
        };
        let stock = Availability::of_items(items, &page.profile.catalogue, settings, store).await?;
        let is_placed = matches!((&request, &order), (Request::Order(_), Some(_)));
        let shortages =
            if is_placed { stock.shortages_of_placed(items) } else { stock.shortages(items, had) };
        let mut warnings = item_warnings(&Item::missing_from(items, had), shortages, page);
        if !is_placed
            && would_repeat(&request, order.as_ref(), &c.customer, &page.profile, store).await?
        {
            let words = page.t(
                "Mã khuyến mãi này chỉ dùng một lần, và khách đã dùng cho đơn khác.",
                "This promotion code is for one order a customer, and they have used it on another.",
            );
            warnings.push(words.to_owned());
        }
        if let Some(paid) = order.as_ref().map(BookedOrder::paid).filter(|&paid| paid > Dong(0)) {
            warnings.push(page.t(
                format!("Khách đã trả {paid} cho đơn này."),
                format!("{paid} has been paid for this order."),
            ));
        }
        warnings.extend(obstacle.map(str::to_owned));
        Ok(Self { no: c.no, seq, request, is_draft, order, status, result, warnings })
    }

    pub fn title(&self, page: &Viewer) -> String {
        let title = ordering::title(&self.request, page.language);
        match (self.new_order(), &self.order) {
            (Some(_), Some(order)) => format!("{title} {}", order.number),
            _ => title,
        }
    }

    pub fn new_order(&self) -> Option<&OrderDetails> {
        if let Request::Order(order) = &self.request { Some(order) } else { None }
    }

    pub fn asked(&self) -> Option<&OrderChange> {
        if let Request::Change(asked) = &self.request { Some(asked) } else { None }
    }

    /// What a change alters, unless it only lists items to add.
    pub fn differences(&self, page: &Viewer) -> Vec<String> {
        match self.asked().map(|asked| (asked.revision(), &asked.change)) {
            Some((Some((was, revised)), _)) => sentences::differences(was, revised, page.language),
            Some((_, Change::Other(words))) => vec![words.clone()],
            _ => Vec::new(),
        }
    }

    pub fn result_heading(&self, page: &Viewer) -> &'static str {
        match self.asked().is_some_and(|asked| asked.change == Change::Cancel) {
            true => page.t("Đơn sẽ bị hủy", "The order to cancel"),
            false => page.t("Đơn sau khi đổi", "The order after the change"),
        }
    }

    pub fn revision(&self) -> String {
        self.order.as_ref().map(|order| order.revision.to_string()).unwrap_or_default()
    }

    pub fn address(&self) -> String {
        format!("{}/requests/{}", paths::conversation(self.no), self.seq.0)
    }

    pub fn edit_address(&self, back: &str) -> Option<String> {
        match &self.order {
            Some(order) => Some(paths::edit_order(&order.number, back)),
            None => self.new_order().filter(|_| self.is_draft).map(|_| paths::new_order(self.no)),
        }
    }
}

/// Why a change cannot be approved.
pub(super) fn refusal_words(refusal: &Refusal, page: &Viewer) -> &'static str {
    match refusal {
        Refusal::OrderChanged => page.t(
            "Đơn đã được sửa khác đi sau khi khách yêu cầu, nên không duyệt được. Hãy sửa đơn đúng như khách yêu cầu rồi duyệt, hoặc từ chối.",
            "The order was edited after the customer asked, so this cannot be approved. Edit it to what they asked for and then approve, or decline.",
        ),
        _ => page.t(
            "Đơn đã rời quán hoặc đã kết thúc nên không đổi được nữa. Hãy từ chối yêu cầu này.",
            "That order has left the shop or is finished, and cannot be changed. Decline the request.",
        ),
    }
}
