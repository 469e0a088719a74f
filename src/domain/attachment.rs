//! What comes with a message beside its text.

use serde::{Deserialize, Serialize};

use super::{Activity, Language, MediaId, MediaProblem};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub kind: AttachmentKind,
    /// As the platform gave it. It is fetched only if it is on one of the platform's media hosts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The words of a post, product or link that was shared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Our copy of its picture or sound, which outlasts the platform's link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<MediaId>,
    /// What the transcription service heard in a voice note. It may be wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard: Option<String>,
    /// Why it could not be fetched, read or transcribed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<MediaProblem>,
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
        map_link_in(self.url.as_deref().filter(|_| self.kind == AttachmentKind::Location)?)
    }

    /// A like or a sticker, which asks nothing.
    pub fn is_gesture(&self) -> bool {
        matches!(self.kind, AttachmentKind::Sticker | AttachmentKind::Like)
    }

    /// Whether its address may lead to a picture that the model can be shown.
    pub fn may_be_picture(&self) -> bool {
        use AttachmentKind::*;
        matches!(self.kind, Image | Post | Product | Story)
    }

    /// Whether it has a picture or a sound to fetch.
    pub fn has_media(&self) -> bool {
        self.url.is_some() && (self.may_be_picture() || self.kind == AttachmentKind::Audio)
    }

    /// Whether there are words for it: a title, what was heard, or a place on the map.
    pub fn is_described(&self) -> bool {
        self.title.is_some() || self.heard.is_some() || self.map_link().is_some()
    }
}

/// The first link to a pin in a text, such as an order's address.
pub fn map_link_in(text: &str) -> Option<&str> {
    let link = &text[text.find(MAP_LINK)?..];
    let rest =
        link[MAP_LINK.len()..].trim_start_matches(|c| matches!(c, '0'..='9' | '.' | ',' | '-'));
    Some(link[..link.len() - rest.len()].trim_end_matches(['.', ',']))
        .filter(|link| link.len() > MAP_LINK.len())
}

pub fn without_map_link(text: &str) -> String {
    map_link_in(text).map_or(text.to_owned(), |link| text.replace(link, ""))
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
