//! What the audit log records. These shapes are stored, so a field is only ever added, with a default.

mod calls;
mod staff_action;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

pub use self::{
    calls::{
        FIND_ORDER_BY_PHONE, GET_ORDER, ModelCall, ProofKind, ROUTINE_TOOLS, SEARCH_SHOP, Tokens,
        ToolCall,
    },
    staff_action::StaffAction,
};
use super::{
    Activity, Actor, BookedOrder, Content, CustomerId, Dong, EntryKind, Fault, FlagReason,
    Language, OrderDetails, Reason, Referral, Request, ShopChange, TransferId, stored,
};

/// An event's place in its conversation's log.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Seq(pub u64);

/// An event with its time and its place in a log. It is serialized for readers of the log, with English in
/// place of each stored code.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Record {
    pub time: Timestamp,
    /// `None` for an event of the whole shop.
    #[serde(serialize_with = "customer_or_shop")]
    pub customer: Option<CustomerId>,
    pub seq: Seq,
    #[serde(flatten, serialize_with = "in_english")]
    pub event: Event,
}

#[derive(
    Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames,
)]
#[serde(tag = "event", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    MessageIn(Content),
    /// A customer's message in a thread that another app owns.
    Standby(Content),
    /// A customer's public comment. Its one attachment is the post.
    Comment(Content),
    Activity {
        #[serde(with = "stored")]
        what: Activity,
    },
    /// The customer opened the chat from an ad or a link.
    Referral(Referral),
    ModelCall(ModelCall),
    ToolCall(ToolCall),
    /// What the bot queued for the customer.
    Reply {
        text: String,
        /// The names of the shop's pictures that go with it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pictures: Vec<String>,
    },
    /// The customer is being asked to confirm this.
    RequestMade {
        request: Request,
    },
    RequestConfirmed {
        request: Seq,
        /// The order that the yes placed or changed, unless staff have to decide first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        order_id: Option<String>,
    },
    RequestWithdrawn {
        request: Seq,
    },
    RequestApproved {
        request: Seq,
        #[serde(with = "stored")]
        staff: Actor,
        order_id: String,
        /// A new order as it was accepted, which may differ from the request.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        order: Option<Box<OrderDetails>>,
    },
    RequestDeclined {
        request: Seq,
        staff: String,
    },
    /// An answer that was thrown away, because the customer or staff wrote meanwhile.
    DraftDiscarded,
    Delivery {
        /// The reply that this concerns.
        reply: Seq,
        outcome: DeliveryOutcome,
        #[serde(default, with = "stored::optional", skip_serializing_if = "Option::is_none")]
        cause: Option<Reason>,
        /// It failed, and staff may send it again.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        can_resend: bool,
    },
    Handover {
        reason: FlagReason,
        /// Read it with [`Event::note`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    StaffReply {
        /// `None` for a reply from the platform's own inbox.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        staff: Option<String>,
        #[serde(flatten)]
        content: Content,
    },
    /// For other staff. It is never sent, and is no part of the transcript.
    StaffNote {
        staff: String,
        text: String,
    },
    StaffAction {
        #[serde(with = "stored")]
        staff: Actor,
        action: StaffAction,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    /// Something that the Page or OA sent that was neither the bot nor known to be staff.
    Echo(Content),
    /// Money came in, by a bank's transfer or on staff's word.
    Payment {
        amount: Dong,
        /// `None` for a transfer that named no order.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        order_id: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        transfer: Option<TransferId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        staff: Option<String>,
    },
    Refund {
        amount: Dong,
        order_id: String,
        staff: String,
    },
    /// Staff undid a payment or a refund that was recorded by mistake.
    Correction {
        undoes: EntryKind,
        amount: Dong,
        order_id: String,
        /// It is listed for staff again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        transfer: Option<TransferId>,
        staff: String,
    },
    /// Staff took a transfer off their list, without giving it an order.
    TransferPutAside {
        amount: Dong,
        transfer: TransferId,
        staff: String,
    },
    /// Customers now pay into another account.
    BankAccountChanged {
        account: String,
    },
    /// The shop's profile was changed, in the console or by its file.
    ShopEdited {
        #[serde(with = "stored")]
        by: Actor,
        changes: Vec<ShopChange>,
    },
    /// One customer was erased. It does not say who.
    Erased {
        #[serde(with = "stored")]
        by: Actor,
    },
    Fault {
        fault: Fault,
        #[serde(with = "stored")]
        cause: Reason,
    },
    Recovered {
        fault: Fault,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DeliveryOutcome {
    Delivered,
    /// A send failed and will be tried again.
    Retrying,
    Failed,
    /// One of its pictures was given up on. The rest of the reply still goes out.
    PictureFailed,
    /// Its request for a transfer was left out, since that amount was no longer due. The rest still goes out.
    NotDue,
    /// Staff replied first.
    Cancelled,
    /// It waited so long that it is written afresh.
    Stale,
}

impl Event {
    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn by_staff(staff: &str, action: StaffAction, detail: Option<String>) -> Self {
        Self::StaffAction { staff: Actor::Text(staff.to_owned()), action, detail }
    }

    pub fn order_approved(request: Seq, staff: Actor, order: &BookedOrder) -> Self {
        let (order_id, order) =
            (order.number.to_string(), Some(order.details.for_own_chat().into()));
        Self::RequestApproved { request, staff, order_id, order }
    }

    /// Whether it may have changed an order's stage, total or money.
    pub fn changes_order(&self) -> bool {
        match self {
            Self::StaffAction { action, .. } => {
                matches!(action, StaffAction::OrderStatus | StaffAction::EditOrder)
            }
            Self::RequestApproved { .. }
            | Self::Payment { .. }
            | Self::Refund { .. }
            | Self::Correction { .. } => true,
            _ => false,
        }
    }

    pub fn tool(&self) -> Option<&str> {
        if let Self::ToolCall(call) = self { Some(&call.tool) } else { None }
    }

    /// A message that the bot did not write.
    pub fn content(&self) -> Option<&Content> {
        match self {
            Self::MessageIn(content)
            | Self::Standby(content)
            | Self::Comment(content)
            | Self::Echo(content)
            | Self::StaffReply { content, .. } => Some(content),
            _ => None,
        }
    }

    /// What a person wrote, or the bot replied.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Reply { text, .. } => Some(text),
            _ => self.content().map(|content| content.text.as_str()),
        }
    }

    pub fn flag(reason: FlagReason) -> Self {
        Self::Handover { reason, note: None }
    }

    /// What a hand-over says beside its flag. For an apology that is a stored [`Reason`], and otherwise
    /// the model's own words.
    pub fn note(&self, language: Language) -> Option<String> {
        match self {
            Self::Handover {
                reason: FlagReason::NoAnswer | FlagReason::Attachment,
                note: Some(note),
            } => Some(stored::read::<Reason>(note).words(language)),
            Self::Handover { note, .. } => note.clone(),
            _ => None,
        }
    }

    pub fn is_error(&self) -> bool {
        match self {
            Self::ToolCall(call) => call.is_error,
            Self::ModelCall(call) => call.error.is_some(),
            Self::Delivery { outcome, .. } => {
                use DeliveryOutcome::*;
                matches!(outcome, Retrying | Failed | PictureFailed)
            }
            Self::Fault { .. } => true,
            _ => false,
        }
    }
}

fn in_english<S: Serializer>(event: &Event, serializer: S) -> Result<S::Ok, S::Error> {
    let mut worded = event.clone();
    match &mut worded {
        Event::Activity { what } => *what = Activity::Text(what.to_string()),
        Event::StaffAction { staff: actor, .. }
        | Event::RequestApproved { staff: actor, .. }
        | Event::ShopEdited { by: actor, .. }
        | Event::Erased { by: actor } => *actor = Actor::Text(actor.to_string()),
        Event::Fault { cause, .. }
        | Event::Delivery { cause: Some(cause), .. }
        | Event::ModelCall(ModelCall { error: Some(cause), .. }) => {
            *cause = Reason::Text(cause.to_string())
        }
        Event::Handover { note, .. } => *note = event.note(Language::En),
        _ => {}
    }
    worded.serialize(serializer)
}

fn customer_or_shop<S: Serializer>(
    customer: &Option<CustomerId>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match customer {
        Some(customer) => serializer.collect_str(customer),
        None => serializer.serialize_str("shop"),
    }
}
