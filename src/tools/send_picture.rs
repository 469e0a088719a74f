use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Capabilities, Context, Label, Tool, ToolOutput};
use crate::domain::text::fold_words;

pub struct SendPicture;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// One of the names in <pictures>
    name: String,
}

impl Tool for SendPicture {
    const NAME: &'static str = "send_picture";
    const LABEL: Label = Label { vi: "Gửi ảnh", en: "Send a picture" };
    const DESCRIPTION: &'static str = "Sends one of the shop's pictures with your reply. Call it when the customer asks for \
        what a picture shows, such as the menu or the payment QR code. It does not return the picture's contents.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.has_pictures
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let wanted = fold_words(&input.name);
        let named = context.profile.pictures.iter().find(|(name, _)| fold_words(name) == wanted);
        let (name, picture) = named.ok_or_else(|| {
            ToolOutput::say(
                "There is no such picture. Use a name from <pictures>, or answer in words.",
            )
        })?;
        let url = picture.url(name, context.public_url);
        let url = url.ok_or_else(|| {
            ToolOutput::say("Pictures cannot be sent now. Answer in words, or call staff.")
        })?;
        context.reply_extras().pictures.insert(name.clone(), url);
        Ok(ToolOutput::json(&json!({ "status": "the picture goes with your reply" })))
    }
}
