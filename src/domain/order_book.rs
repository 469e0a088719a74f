//! An order of the built-in order book.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    ConversationNo, CustomerId, Dong, Item, Language, Ledger, OrderDetails, OrderNumber, PayBy,
    PaymentStatus, Stage, audit::Seq,
};

/// Starts the number of every order in the book.
pub const BOOK_PREFIX: &str = "SB";

#[derive(Clone, Debug, PartialEq)]
pub struct BookedOrder {
    pub number: OrderNumber,
    /// To the microsecond, so it can mark the end of a page.
    pub placed_at: Timestamp,
    pub stage: Stage,
    /// Rises whenever `details` change.
    pub revision: u32,
    pub details: OrderDetails,
    /// The chat that it belongs to. `None` if staff entered it without one, and after erasure.
    pub chat: Option<CustomerId>,
    /// The request that stands for it in Needs attention until staff decide it.
    pub request: Option<RequestId>,
    pub seller: Seller,
    pub ledger: Ledger,
    /// It has lost its personal details, and takes no new ones.
    pub is_anonymised: bool,
    /// A request to cancel it was waiting when the customer who asked was erased.
    pub is_cancel_asked: bool,
}

/// Who took an order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Seller {
    /// It comes from a summary of the bot's, whoever confirmed that.
    #[default]
    Bot,
    Staff,
}

/// A `request_made` event of one conversation, written `12.7`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RequestId(String);

impl RequestId {
    pub fn new(conversation: ConversationNo, request: Seq) -> Self {
        Self(format!("{conversation}.{}", request.0))
    }

    /// The request's place in this conversation's log. `None` if it is another's.
    pub fn seq_in(&self, conversation: ConversationNo) -> Option<Seq> {
        self.0.strip_prefix(&format!("{conversation}."))?.parse().ok().map(Seq)
    }
}

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl BookedOrder {
    /// An order that the bot has just taken, and that staff have yet to accept.
    pub fn placed(number: OrderNumber, details: OrderDetails, chat: Option<CustomerId>) -> Self {
        Self {
            number,
            placed_at: Timestamp::now(),
            stage: Stage::Placed,
            revision: 1,
            details,
            chat,
            request: None,
            seller: Seller::Bot,
            ledger: Ledger::default(),
            is_anonymised: false,
            is_cancel_asked: false,
        }
    }

    pub fn total(&self) -> Dong {
        self.details.total()
    }

    /// Its stage, as customers, staff and the model are told it.
    pub fn stage_words(&self, language: Language) -> &'static str {
        self.stage.words(self.details.is_pick_up(), language)
    }

    pub fn was_accepted(&self) -> bool {
        !matches!(self.stage, Stage::Placed | Stage::Declined)
    }

    /// Whether erasing its customer declines it: it was never accepted, and staff have no money to deal with.
    pub fn ends_on_erasure(&self) -> bool {
        self.stage == Stage::Placed && self.paid() == Dong(0)
    }

    /// Its total, or nothing once it is declined or cancelled.
    pub fn amount_due(&self) -> Dong {
        if self.stage.is_called_off() { Dong(0) } else { self.total() }
    }

    pub fn paid(&self) -> Dong {
        self.ledger.paid()
    }

    pub fn left_to_pay(&self) -> Dong {
        self.amount_due() - self.paid()
    }

    /// What the shop owes the customer.
    pub fn left_over(&self) -> Dong {
        self.paid() - self.amount_due()
    }

    /// What a refund gives back: the money that is left over, or if there is none, all that was paid.
    pub fn refundable(&self) -> Dong {
        if self.left_over() > Dong(0) { self.left_over() } else { self.paid() }
    }

    pub fn payment_status(&self) -> PaymentStatus {
        match (self.paid(), self.amount_due()) {
            (Dong(0), _) if self.ledger.refunded() > Dong(0) => PaymentStatus::Refunded,
            (Dong(0), _) => PaymentStatus::Unpaid,
            (paid, due) if paid < due => PaymentStatus::PartPaid,
            (paid, due) if paid > due => PaymentStatus::RefundDue,
            _ => PaymentStatus::Paid,
        }
    }

    /// Whether it has been delivered or picked up, and its transfer has not come in full. A refund in full settles it.
    pub fn is_overdue(&self) -> bool {
        self.stage == Stage::Delivered
            && self.awaits_transfer()
            && self.payment_status() != PaymentStatus::Refunded
    }

    pub fn awaits_transfer(&self) -> bool {
        self.details.pay_by == Some(PayBy::Transfer) && self.left_to_pay() > Dong(0)
    }

    /// Its next revision. It is being made again if it was ready and gains an item, or if it was ready or out and
    /// changes between pick-up and delivery: only staff can say that it has left or is at the counter.
    pub fn with_details(&self, details: OrderDetails) -> Self {
        let has_more = !Item::missing_from(&details.items, &self.details.items).is_empty();
        let changes_way = details.is_pick_up() != self.details.is_pick_up();
        let needs_work = match self.stage {
            Stage::Ready => changes_way || has_more,
            Stage::OutForDelivery => changes_way,
            _ => false,
        };
        let stage = if needs_work { Stage::BeingMade } else { self.stage };
        Self { details, revision: self.revision + 1, ..self.clone() }.at_stage(stage)
    }

    /// The same order, to be paid that way. That is its next revision, unless it was so already.
    pub fn with_pay_by(&self, pay_by: Option<PayBy>) -> Self {
        match pay_by == self.details.pay_by {
            true => self.clone(),
            false => self.with_details(OrderDetails { pay_by, ..self.details.clone() }),
        }
    }

    /// A pick-up order is never out for delivery, and one to deliver is never ready for pick-up.
    pub fn at_stage(&self, stage: Stage) -> Self {
        let stage = match stage {
            Stage::Ready | Stage::OutForDelivery => Stage::after_making(self.details.is_pick_up()),
            other => other,
        };
        Self { stage, ..self.clone() }
    }

    /// Which of its chat's waiting requests stands for it.
    pub fn request_among(
        &self,
        conversation: ConversationNo,
        waiting: impl IntoIterator<Item = Seq>,
    ) -> Option<Seq> {
        waiting.into_iter().find(|&seq| self.request == Some(RequestId::new(conversation, seq)))
    }
}
