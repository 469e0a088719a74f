//! The attachments in Meta's webhook.

use serde::Deserialize;

use crate::{
    channel::{
        incoming::{attachment, label, pin},
        wire::{FirstItems, Scalar, or_default},
    },
    domain::{Attachment, AttachmentKind},
};

/// The ids of the thumbs-up sticker, in its three sizes.
const LIKE_STICKERS: [&str; 3] = ["369239263222822", "369239343222814", "369239383222810"];
/// As many as Meta shows in one message.
const MAX_PRODUCTS: usize = 10;

/// Older events have `url` and `title` beside the payload, and newer ones in it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Attached {
    r#type: Scalar,
    url: Scalar,
    title: Scalar,
    #[serde(deserialize_with = "or_default")]
    payload: Payload,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    url: Scalar,
    title: Scalar,
    sticker_id: Scalar,
    #[serde(deserialize_with = "or_default")]
    coordinates: Coordinates,
    #[serde(deserialize_with = "or_default")]
    product: Products,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Coordinates {
    lat: Scalar,
    long: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Products {
    elements: FirstItems<Product, MAX_PRODUCTS>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Product {
    title: Scalar,
    /// The shop's own code for it.
    retailer_id: Scalar,
    image_url: Scalar,
}

impl Attached {
    /// Beside a text, a link is only the preview of an address in it.
    pub fn is_link(&self) -> bool {
        self.kind() == AttachmentKind::Link
    }

    /// One attachment, or one for each product that was shared.
    pub fn into_attachments(self) -> Vec<Attachment> {
        let kind = self.kind();
        let Payload { url, title, coordinates, product, .. } = self.payload;
        if !product.elements.0.is_empty() {
            return product.elements.0.into_iter().map(Product::into_attachment).collect();
        }
        let as_given = || Attachment {
            title: label(&title).or_else(|| label(&self.title)),
            ..attachment(kind, url.filled().or(self.url.filled()))
        };
        vec![pin(&coordinates.lat, &coordinates.long).unwrap_or_else(as_given)]
    }

    fn kind(&self) -> AttachmentKind {
        let sticker = &*self.payload.sticker_id;
        match &*self.r#type {
            _ if LIKE_STICKERS.contains(&sticker) => AttachmentKind::Like,
            // Stickers used to come as images.
            _ if !sticker.is_empty() => AttachmentKind::Sticker,
            "sticker" => AttachmentKind::Sticker,
            "image" => AttachmentKind::Image,
            "audio" => AttachmentKind::Audio,
            "video" => AttachmentKind::Video,
            "file" => AttachmentKind::File,
            "location" => AttachmentKind::Location,
            "fallback" => AttachmentKind::Link,
            "post" | "ig_post" | "share" | "reel" | "ig_reel" => AttachmentKind::Post,
            "story_mention" => AttachmentKind::StoryMention,
            _ => AttachmentKind::Other,
        }
    }
}

impl Product {
    /// Keeps the product's name, code and picture. Its price at Meta is left out, since prices come from the
    /// shop's catalogue alone.
    fn into_attachment(self) -> Attachment {
        let title = match (label(&self.title), label(&self.retailer_id)) {
            (Some(name), Some(code)) => label(&format!("{name} ({code})")),
            (name, code) => name.or(code),
        };
        Attachment { title, ..attachment(AttachmentKind::Product, self.image_url.filled()) }
    }
}
