//! What the model may ask for. A tool is one file that implements [`Tool`], and one line in [`TOOLS`].

mod call_staff;
mod denied;
mod find_order_by_phone;
mod get_order;
mod ordering;
mod request_order;
mod request_order_change;
mod send_picture;

use std::sync::{LazyLock, Mutex, MutexGuard};

use futures_util::{FutureExt, future::BoxFuture};
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

pub use self::{call_staff::CallStaff, find_order_by_phone::FindOrderByPhone, get_order::GetOrder};
use crate::{
    access::Access,
    config::Profile,
    domain::{FlagReason, Phone, Request, StaffSettings, audit::ProofKind},
    model::ToolSpec,
};

static TOOLS: LazyLock<[Registered; 6]> = LazyLock::new(|| {
    [
        register::<GetOrder>(),
        register::<FindOrderByPhone>(),
        register::<CallStaff>(),
        register::<request_order::RequestOrder>(),
        register::<request_order_change::RequestOrderChange>(),
        register::<send_picture::SendPicture>(),
    ]
});

pub trait Tool {
    const NAME: &'static str;
    /// Says when to call it, and what it does not return.
    const DESCRIPTION: &'static str;
    /// Its doc comments describe the fields to the model. It must deny unknown fields.
    type Input: DeserializeOwned + JsonSchema + Send;

    fn is_offered(_shop: &Profile) -> bool {
        true
    }

    fn run(
        input: Self::Input,
        context: &Context,
    ) -> impl Future<Output = Result<ToolOutput, ToolOutput>> + Send;
}

/// All that a tool can reach.
pub struct Context<'a> {
    pub profile: &'a Profile,
    pub staff_settings: &'a StaffSettings,
    pub access: Access<'a>,
    pub public_url: Option<&'a str>,
    pub in_group: bool,
    pub undecided_requests: usize,
    pub enclosed: Mutex<ReplyExtras>,
}

/// What goes with the reply. It is stored only with it, so a turn that runs twice makes it once.
#[derive(Default)]
pub struct ReplyExtras {
    /// A later one replaces it.
    pub request: Option<Request>,
    /// Addresses by name.
    pub pictures: IndexMap<String, String>,
}

impl Context<'_> {
    pub fn reply_extras(&self) -> MutexGuard<'_, ReplyExtras> {
        self.enclosed.lock().expect("no holder panics")
    }
}

/// A result, or for a failure a sentence that tells the model what to do next.
#[derive(Default)]
pub struct ToolOutput {
    pub text: String,
    pub proof: Option<ProofKind>,
    /// Puts the conversation in front of staff, with a note for them. It is stored with the call's audit record.
    pub flag: Option<(FlagReason, Option<String>)>,
    /// A look-ahead that was not made after all, and is left out of its round.
    pub is_deferred: bool,
}

impl ToolOutput {
    pub fn json(result: &impl Serialize) -> Self {
        Self::say(serde_json::to_string(result).expect("a result is plain data"))
    }

    pub fn say(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

pub fn offered(profile: &Profile) -> Vec<&'static ToolSpec> {
    TOOLS.iter().filter(|tool| (tool.is_offered)(profile)).map(|tool| &tool.spec).collect()
}

pub fn exists(name: &str) -> bool {
    TOOLS.iter().any(|tool| tool.spec.name == name)
}

pub async fn call(
    name: &str,
    input: &Value,
    context: &Context<'_>,
) -> Result<ToolOutput, ToolOutput> {
    match TOOLS.iter().find(|tool| tool.spec.name == name && (tool.is_offered)(context.profile)) {
        Some(tool) => (tool.run)(input, context).await,
        None => Err(ToolOutput::say(
            "There is no such tool. Use one that is listed, or answer without one.",
        )),
    }
}

fn read_phone(typed: &str) -> Result<Phone, ToolOutput> {
    typed.parse().map_err(|_| {
        ToolOutput::say("That is not a phone number. Ask the customer to type it again in full.")
    })
}

struct Registered {
    spec: ToolSpec,
    is_offered: fn(&Profile) -> bool,
    run: for<'a> fn(&'a Value, &'a Context<'a>) -> BoxFuture<'a, Result<ToolOutput, ToolOutput>>,
}

fn register<T: Tool>() -> Registered {
    Registered {
        spec: ToolSpec {
            name: T::NAME,
            description: T::DESCRIPTION,
            input_schema: schema::<T::Input>(),
            strict: true,
        },
        is_offered: T::is_offered,
        run: |input, context| {
            async move {
                let invalid = |error| {
                    ToolOutput::say(format!("Invalid input: {error}. Correct it and call again."))
                };
                T::run(T::Input::deserialize(input).map_err(invalid)?, context).await
            }
            .boxed()
        },
    }
}

/// The input's schema, without the keywords that a strict tool may not have.
fn schema<T: JsonSchema>() -> Value {
    let strict = RecursiveTransform(|schema: &mut Schema| {
        for keyword in ["$schema", "title", "format", "minimum", "maximum", "default"] {
            schema.remove(keyword);
        }
    });
    let settings = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(strict);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}
