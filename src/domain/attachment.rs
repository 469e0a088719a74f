//! What comes with a message beside its text.

use serde::{Deserialize, Serialize};

use super::{Activity, Language};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub kind: AttachmentKind,
    /// As the platform gave it. It is fetched only if it is on one of the platform's media hosts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The words of a post, product or link that was shared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum AttachmentKind {
    Like,
    Sticker,
    Image,
    Audio,
    Video,
    File,
    /// Its address is a map link, if the platform gave coordinates.
    Location,
    Link,
    /// A post or reel that was shared. Its address is its picture or its page.
    Post,
    /// A product of the Page's shop. Its address is its picture.
    Product,
    /// The shop's story, which the message replies to.
    Story,
    /// The customer's own story, which mentions the shop. Meta forbids keeping a copy.
    StoryMention,
    #[default]
    Other,
}

/// The ad or link that a customer came from. Anyone can type a `ref`, so it proves nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Referral {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ad_title: Option<String>,
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

const MAP_LINK: &str = "https://www.google.com/maps?q=";

impl Attachment {
    pub fn new(kind: AttachmentKind, url: Option<String>) -> Self {
        Self { kind, url, ..Self::default() }
    }

    /// A pin, as a link that opens a map. `None` for coordinates that are not on Earth.
    pub fn pin(latitude: f64, longitude: f64) -> Option<Self> {
        let link = format!("{MAP_LINK}{latitude:.6},{longitude:.6}");
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0)
            .then(|| Self::new(AttachmentKind::Location, Some(link)))
    }

    /// The link of a pin that [`Self::pin`] made.
    pub fn map_link(&self) -> Option<&str> {
        let is_pin =
            |url: &&str| self.kind == AttachmentKind::Location && url.starts_with(MAP_LINK);
        self.url.as_deref().filter(is_pin)
    }
}

impl Referral {
    pub fn words(&self, language: Language) -> String {
        let source = match &self.ad_title {
            Some(title) => language
                .pick(format!("đến từ quảng cáo “{title}”"), format!("came from the ad “{title}”")),
            None => Activity::CameFromLink.words(language),
        };
        self.reference
            .iter()
            .fold(source, |source, reference| format!("{source} (ref: {reference})"))
    }
}
