//! The list of tools. The agent, the console and `eval` all find a tool here.

use std::sync::LazyLock;

use futures_util::{FutureExt, future::BoxFuture};
use serde::Deserialize;
use serde_json::Value;

use super::{Capabilities, Context, Label, Tool, ToolOutput};
use crate::model::ToolSpec;

/// In the order that the model is told of them.
static TOOLBOX: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    vec![
        Entry::of::<super::get_order::GetOrder>(),
        Entry::of::<super::find_order_by_phone::FindOrderByPhone>(),
        Entry::of::<super::call_staff::CallStaff>(),
        Entry::of::<super::request_order::RequestOrder>(),
        Entry::of::<super::request_order_change::RequestOrderChange>(),
        Entry::of::<super::search_shop::SearchShop>(),
        Entry::of::<super::send_picture::SendPicture>(),
        Entry::of::<super::send_payment_details::SendPaymentDetails>(),
    ]
});

/// The tools that this shop has.
pub fn offered(shop: Capabilities) -> Vec<&'static ToolSpec> {
    TOOLBOX.iter().filter(|tool| (tool.is_offered)(shop)).map(|tool| &tool.spec).collect()
}

pub fn exists(name: &str) -> bool {
    find(name).is_some()
}

/// `None` if there is no such tool. The audit log also holds names that the model made up.
pub fn label(name: &str) -> Option<Label> {
    find(name).map(|tool| tool.label)
}

/// Runs a tool, if the shop has it and the input fits.
pub async fn call(
    name: &str,
    input: &Value,
    context: &Context<'_>,
) -> Result<ToolOutput, ToolOutput> {
    match find(name).filter(|tool| (tool.is_offered)(context.capabilities)) {
        Some(tool) => (tool.run)(input, context).await,
        None => Err(ToolOutput::say(
            "There is no such tool. Use one that is listed, or answer without one.",
        )),
    }
}

fn find(name: &str) -> Option<&'static Entry> {
    TOOLBOX.iter().find(|tool| tool.spec.name == name)
}

/// A [`Tool`] without its type, so that all tools fit in one list.
struct Entry {
    spec: ToolSpec,
    label: Label,
    is_offered: fn(Capabilities) -> bool,
    run: for<'a> fn(&'a Value, &'a Context<'a>) -> BoxFuture<'a, Result<ToolOutput, ToolOutput>>,
}

impl Entry {
    fn of<T: Tool>() -> Self {
        Self {
            spec: ToolSpec::new::<T::Input>(T::NAME, T::DESCRIPTION, T::IS_STRICT),
            label: T::LABEL,
            is_offered: T::is_offered,
            run: |input, context| {
                async move {
                    let invalid = |error| {
                        ToolOutput::say(format!(
                            "Invalid input: {error}. Correct it and call again."
                        ))
                    };
                    T::run(T::Input::deserialize(input).map_err(invalid)?, context).await
                }
                .boxed()
            },
        }
    }
}
