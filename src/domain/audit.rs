//! What the audit log records. These shapes are stored, so a field is only ever added, with a default.

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{
    Activity, Actor, BookedOrder, Content, CustomerId, Dong, EntryKind, Fault, FlagReason,
    OrderDetails, Reason, Referral, Request, ShopChange, TransferId, Usd, stored,
};
use crate::domain::Language;

/// The lookups that most answers make. Calls of other tools are rare, and get an index of their own.
pub const ROUTINE_TOOLS: [&str; 3] = [GET_ORDER, FIND_ORDER_BY_PHONE, SEARCH_SHOP];
pub const SEARCH_SHOP: &str = "search_shop";
pub const GET_ORDER: &str = "get_order";
pub const FIND_ORDER_BY_PHONE: &str = "find_order_by_phone";

/// An event's place in its conversation's log.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Seq(pub u64);

/// It is serialized for readers of the log, so with English in place of each stored code.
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelCall {
    pub model: String,
    /// It went to `FALLBACK_MODEL`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_fallback: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop_reason: Option<String>,
    #[serde(default, with = "stored::optional", skip_serializing_if = "Option::is_none")]
    pub error: Option<Reason>,
    pub tokens: Tokens,
    pub cost_usd: Usd,
    pub ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
}

impl ModelCall {
    /// The model's name, which says so if it is the fallback.
    pub fn model_words(&self, language: Language) -> String {
        let mark =
            if self.is_fallback { language.pick(" (dự phòng)", " (fallback)") } else { "" };
        format!("{}{mark}", self.model)
    }

    pub fn asked_for_tools(&self) -> bool {
        self.stop_reason.as_deref() == Some("tool_use")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_write: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub cache_read: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
    /// Exactly what the model was shown.
    pub result: String,
    pub is_error: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<ProofKind>,
    /// Made by code before the first model call, not asked for by the model.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub look_ahead: bool,
}

/// What allowed a customer to see an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ProofKind {
    ChatId,
    StaffLink,
    NumberAndPhone,
    PhoneOnly,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StaffAction {
    TakeOver,
    HandBack,
    Resolve,
    Block,
    Unblock,
    Link,
    Unlink,
    Unlock,
    /// Its detail is the reply's seq.
    MarkWrong,
    /// Its detail is the reply's seq.
    Resend,
    /// Its detail is the saved reply's title.
    SaveReply,
    /// Its detail is the saved reply's title.
    RemoveReply,
    /// Sent a message in a trial chat. That turn's calls follow in the shop's log.
    TryBot,
    Teach,
    Unteach,
    Dismiss,
    SaveCase,
    RemoveCase,
    /// The run's calls follow in the shop's log.
    RunCases,
    StopCases,
    ExportCases,
    /// Took one or more comments off staff's list.
    ClearComments,
    RetryComment,
    Note,
    PauseShop,
    ResumeShop,
    SignIn,
    SignOut,
    NotificationsOn,
    NotificationsOff,
    Export,
    ExportOrders,
    UploadOrders,
    RemoveUpload,
    UploadProducts,
    RemoveProductsUpload,
    /// Had the model read a photo or a PDF. Its detail is the file's name.
    ReadFile,
    ConnectZalo,
    /// Its detail is the service's name.
    SetSecret,
    /// Its detail is the service's name.
    RemoveSecret,
    OrderStatus,
    /// Confirmed a summary for the customer.
    ConfirmDraft,
    /// Its detail is the order's number.
    CreateOrder,
    /// Its detail is the order's number.
    EditOrder,
    SoldOut,
    BackInStock,
    AddAccount,
    RemoveAccount,
    ChangeRole,
    Invite,
    MakeResetLink,
    WithdrawLink,
    ChangePassword,
    /// Set a password through a reset link.
    ResetPassword,
    MakeRecoveryCode,
    UseRecoveryCode,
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

fn is_zero(count: &u64) -> bool {
    *count == 0
}
