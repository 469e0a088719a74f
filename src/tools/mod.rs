//! What the model may ask for. A tool is one file that implements [`Tool`], and one line in `toolbox.rs`.

mod call_staff;
mod capabilities;
mod denied;
mod find_order_by_phone;
mod get_order;
mod ordering;
mod request_order;
mod request_order_change;
mod search_shop;
mod send_payment_details;
mod send_picture;
mod toolbox;

use std::sync::{Mutex, MutexGuard};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    access::Access,
    catalogue::Offer,
    config::Profile,
    domain::{
        BookedOrder, ChatOrders, CustomerId, FlagReason, OrderFacts, Phone, Request, StaffSettings,
        audit::ProofKind,
    },
    model::ToolUse,
    ordering::{Availability, pricing::Pricing},
    store::{Store, StoreError},
};

pub use self::{
    call_staff::CallStaff,
    capabilities::Capabilities,
    find_order_by_phone::FindOrderByPhone,
    get_order::GetOrder,
    request_order::RequestOrder,
    request_order_change::RequestOrderChange,
    search_shop::SearchShop,
    send_picture::SendPicture,
    toolbox::{call, exists, label, offered},
};

pub trait Tool {
    /// What the model calls it. The audit log stores it too.
    const NAME: &'static str;
    const LABEL: Label;
    /// Says when to call it, and what it does not return.
    const DESCRIPTION: &'static str;
    /// Whether the API holds the model to the input's schema. The input is checked here either way.
    const IS_STRICT: bool = true;
    /// Its doc comments describe the fields to the model. It must deny unknown fields.
    type Input: DeserializeOwned + JsonSchema + Send;

    /// Whether this shop has the tool. Otherwise the model neither sees it nor can call it.
    fn is_offered(_shop: Capabilities) -> bool {
        true
    }

    /// A turn can run twice, so this must change nothing itself. An error tells the model what to do next.
    fn run(
        input: Self::Input,
        context: &Context,
    ) -> impl Future<Output = Result<ToolOutput, ToolOutput>> + Send;
}

/// What staff see in place of a tool's name.
#[derive(Clone, Copy)]
pub struct Label {
    pub vi: &'static str,
    pub en: &'static str,
}

/// A call that code chose, not the model.
pub struct PlannedCall {
    name: &'static str,
    input: Value,
}

impl PlannedCall {
    fn of<T: Tool<Input: Serialize>>(input: &T::Input) -> Self {
        Self { name: T::NAME, input: serde_json::to_value(input).expect("an input is plain data") }
    }

    /// `number` must be unique in the turn.
    pub fn into_tool_use(self, number: usize) -> ToolUse {
        ToolUse::synthetic(number, self.name, self.input)
    }
}

/// All that a tool can reach.
pub struct Context<'a> {
    pub profile: &'a Profile,
    pub capabilities: Capabilities,
    pub staff_settings: &'a StaffSettings,
    pub access: Access<'a>,
    /// For stock and promotions. An order is shown only through `access`.
    pub store: &'a Store,
    pub customer: &'a CustomerId,
    pub public_url: Option<&'a str>,
    pub in_group: bool,
    pub chat: &'a ChatOrders,
    pub extras: Mutex<ReplyExtras>,
}

/// What tools add to the reply. It is stored together with the reply, so a turn that runs twice adds it once.
#[derive(Default)]
pub struct ReplyExtras {
    /// The order or change to confirm. It ends the turn.
    pub request: Option<Request>,
    /// The customer no longer wants the chat's draft. That ends the turn too.
    pub drops_draft: bool,
    /// The orders whose payment details to send. That ends the turn too.
    pub orders_to_pay: Vec<BookedOrder>,
    /// Each picture's URL, by its name.
    pub pictures: IndexMap<String, String>,
    /// The orders that the turn's lookups have shown, which the reply may speak of.
    pub looked_up: Vec<OrderFacts>,
    pub has_called_staff: bool,
    /// Another order or change was refused in the round that ended the turn, unseen by the model.
    pub has_left_one_out: bool,
    /// The API refused the turn's photos, so the answer was written without them.
    pub has_unseen_photos: bool,
}

impl ReplyExtras {
    /// Whether code has the last word, so that the model is not called again.
    pub fn ends_turn(&self) -> bool {
        self.request.is_some() || self.drops_draft || !self.orders_to_pay.is_empty()
    }
}

impl Context<'_> {
    pub fn pricing(&self) -> Pricing<'_> {
        Pricing::for_customer(self.profile)
    }

    pub async fn availability(
        &self,
        offers: Vec<Offer<'_>>,
    ) -> Result<Availability<'_>, StoreError> {
        Availability::of(offers, &self.profile.catalogue, self.staff_settings, self.store).await
    }

    pub fn reply_extras(&self) -> MutexGuard<'_, ReplyExtras> {
        self.extras.lock().expect("no holder panics")
    }
}

/// A result, or for a failure a sentence that tells the model what to do next.
#[derive(Default)]
pub struct ToolOutput {
    pub text: String,
    pub proof: Option<ProofKind>,
    /// Puts the conversation in front of staff, with a note for them. It is stored with the call's audit record.
    pub flag: Option<(FlagReason, Option<String>)>,
    /// The look-ahead left this lookup to the model, so the call is dropped from its round.
    pub is_deferred: bool,
    /// The model's reply, if it wrote that into the call. It saves the model call that would follow.
    pub reply: Option<String>,
}

impl ToolOutput {
    pub fn json(result: &impl Serialize) -> Self {
        Self::say(serde_json::to_string(result).expect("a result is plain data"))
    }

    pub fn say(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl From<StoreError> for ToolOutput {
    fn from(error: StoreError) -> Self {
        tracing::warn!("a tool could not read from Redis: {error}");
        Self::say(
            "That cannot be checked just now. Ask the customer to try again shortly, or call staff.",
        )
    }
}

fn unless_blank(reply: Option<String>) -> Option<String> {
    reply.filter(|reply| !reply.trim().is_empty())
}

fn read_phone(typed: &str) -> Result<Phone, ToolOutput> {
    typed.parse().map_err(|_| {
        ToolOutput::say("That is not a phone number. Ask the customer to type it again in full.")
    })
}
