use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Capabilities, Context, Label, Tool, ToolOutput, unless_blank};
use crate::domain::FlagReason;

const MAX_REASON_CHARS: usize = 300;

pub struct CallStaff;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// One sentence for staff, in the language of the shop's information: what the customer needs
    reason: String,
    /// Your whole reply, which ends your turn. The chat adds when staff are back
    reply: Option<String>,
}

impl Tool for CallStaff {
    const NAME: &'static str = "call_staff";
    const LABEL: Label = Label { vi: "Gọi nhân viên", en: "Call staff" };
    const DESCRIPTION: &'static str = "Asks a person at the shop to look at this chat. Call it for a complaint, a refund, \
        a payment to check, a request for a person, or anything that you cannot answer or do. Give your reply with it, \
        unless you must first see another tool's result. Do not call it again for something that staff have already been called for.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        !shop.is_for_comment
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let note: String = input.reason.trim().chars().take(MAX_REASON_CHARS).collect();
        if note.is_empty() {
            return Err(ToolOutput::say(
                "The reason is empty. Call again and say what the customer needs.",
            ));
        }
        let expect = match context.profile.staff_return_at() {
            Some(time) => format!("from {time}, when staff are back; tell the customer this time"),
            None => "as soon as someone is free".to_owned(),
        };
        context.reply_extras().has_called_staff = true;
        let result = json!({ "status": "staff called", "expect": expect });
        Ok(ToolOutput {
            flag: Some((FlagReason::StaffCalled, Some(note))),
            reply: unless_blank(input.reply),
            ..ToolOutput::json(&result)
        })
    }
}
