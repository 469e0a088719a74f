use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Capabilities, Context, Label, Tool, ToolOutput, unless_blank};
use crate::{
    catalogue::{Picture, spelling},
    config::Profile,
};

pub struct SendPicture;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// One of the names in <pictures>, or the name or code of a product that has a picture
    name: String,
    /// Your whole reply, which ends your turn. Give it unless you must first see another tool's result
    reply: Option<String>,
}

impl Tool for SendPicture {
    const NAME: &'static str = "send_picture";
    const LABEL: Label = Label { vi: "Gửi ảnh", en: "Send a picture" };
    const DESCRIPTION: &'static str = "Sends one of the shop's pictures with your reply. Call it when the customer asks for \
        what a picture shows, such as the menu or a product. It does not return the picture's contents.";
    type Input = Input;

    fn is_offered(shop: Capabilities) -> bool {
        shop.has_pictures
    }

    async fn run(input: Input, context: &Context<'_>) -> Result<ToolOutput, ToolOutput> {
        let (name, picture) = find(&input.name, context.profile).ok_or_else(|| {
            ToolOutput::say("There is no such picture. Use a name from <pictures> or a product's code, or answer in words.")
        })?;
        let url = picture.url(&name, context.public_url);
        let url = url.ok_or_else(|| {
            ToolOutput::say("Pictures cannot be sent now. Answer in words, or call staff.")
        })?;
        context.reply_extras().pictures.insert(name, url);
        let result = json!({ "status": "the picture goes with your reply" });
        Ok(ToolOutput { reply: unless_blank(input.reply), ..ToolOutput::json(&result) })
    }
}

fn find<'a>(asked: &str, profile: &'a Profile) -> Option<(String, &'a Picture)> {
    if let [(name, picture), ..] =
        spelling::called(profile.pictures.iter(), asked, |(name, _)| [*name])[..]
    {
        return Some((name.clone(), picture));
    }
    let (product, offer) = profile.catalogue.product_called(asked).ok()?;
    profile.product_picture(offer.map_or(&product.id, |offer| &offer.variant.id))
}
