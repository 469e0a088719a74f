use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A picture of a product, or one of the owner's named ones. Platforms fetch it by its address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Picture {
    Url(String),
    /// An attachment's reference. The bot serves it at `/pictures/<name>`.
    File(PathBuf),
}

impl Picture {
    /// The MIME type of a JPEG or PNG file. `None` for other kinds, which not every channel shows.
    pub fn content_type(file: &Path) -> Option<&'static str> {
        match &*file.extension()?.to_str()?.to_lowercase() {
            "jpg" | "jpeg" => Some("image/jpeg"),
            "png" => Some("image/png"),
            _ => None,
        }
    }

    /// Where a platform can fetch it. `None` for a file while the bot does not know its own address.
    pub fn url(&self, name: &str, public_url: Option<&str>) -> Option<String> {
        match self {
            Self::Url(url) => Some(url.clone()),
            Self::File(_) => {
                let mut url: reqwest::Url = public_url?.parse().ok()?;
                url.path_segments_mut().ok()?.pop_if_empty().extend(["pictures", name]);
                Some(url.into())
            }
        }
    }
}

impl TryFrom<String> for Picture {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.starts_with("https://") || text.starts_with("http://") {
            return Ok(Self::Url(text));
        }
        Self::content_type(text.as_ref())
            .ok_or("a picture is a .jpg or .png file, or an https:// address")?;
        Ok(Self::File(text.into()))
    }
}

impl From<Picture> for String {
    fn from(picture: Picture) -> Self {
        match picture {
            Picture::Url(url) => url,
            Picture::File(file) => file.display().to_string(),
        }
    }
}
