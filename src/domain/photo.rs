//! A photo that staff send to a customer.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Attachment, AttachmentKind};

pub struct SentPhoto {
    pub id: PhotoId,
    /// Where the platform fetches it.
    pub url: String,
    pub jpeg: Vec<u8>,
}

impl SentPhoto {
    pub fn attachment(&self) -> Attachment {
        Attachment::new(AttachmentKind::Image, Some(self.url.clone()))
    }
}

/// A random token. Whoever knows it can fetch the photo.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhotoId(pub String);

impl PhotoId {
    /// Its address on the bot's own host.
    pub fn path(&self) -> String {
        format!("/photos/{self}.jpg")
    }

    /// The id at the end of an address made with [`Self::path`], whatever `PUBLIC_URL` was then.
    pub fn in_url(url: &str) -> Option<Self> {
        Some(Self(url.rsplit_once("/photos/")?.1.strip_suffix(".jpg")?.to_owned()))
    }
}

impl fmt::Display for PhotoId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
