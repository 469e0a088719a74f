//! The comments in a webhook's body.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::CommentApi;
use crate::{
    channel::{
        incoming::sent_at,
        meta::Batch,
        wire::{FirstItems, Party, Scalar, or_default},
    },
    domain::{Channel, Comment, CommentEvent, CommentId, CustomerId, Substance, text::shorten},
};

/// The most that Facebook lets a person write.
const MAX_TEXT_CHARS: usize = 8000;
const MAX_NAME_CHARS: usize = 80;
const MAX_LINK_BYTES: usize = 1000;
const MAX_TAGS: usize = 50;
const FACEBOOK: &str = "https://www.facebook.com/";
const INSTAGRAM: &str = "https://www.instagram.com/";

/// What a body says of other people's comments on `account`'s posts, in the body's order.
/// It does not check the signature.
pub fn comment_events(api: &CommentApi, account: &str, body: &[u8]) -> Vec<CommentEvent> {
    let entries = Batch::if_containing("comment", body).raw_entries(api.object);
    let entries = entries.into_iter().filter_map(parse::<Entry>);
    entries.filter(|entry| &*entry.id == account).flat_map(|entry| entry.events(api)).collect()
}

/// Each change is parsed separately, so that a malformed one does not lose the others.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    id: Scalar,
    time: Scalar,
    #[serde(borrow, deserialize_with = "or_default")]
    changes: Vec<&'a RawValue>,
    /// Instagram may put one change on the entry itself.
    field: Scalar,
    #[serde(deserialize_with = "or_default")]
    value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Change {
    field: Scalar,
    value: Value,
}

/// The fields of a Page's change and of Instagram's, together.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Value {
    item: Scalar,
    verb: Scalar,
    id: Scalar,
    comment_id: Scalar,
    post_id: Scalar,
    #[serde(deserialize_with = "or_default")]
    post: Post,
    #[serde(deserialize_with = "or_default")]
    media: Party,
    #[serde(deserialize_with = "or_default")]
    from: Author,
    message: Scalar,
    text: Scalar,
    #[serde(deserialize_with = "or_default")]
    message_tags: FirstItems<Author, MAX_TAGS>,
    photo: Scalar,
    video: Scalar,
    created_time: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Post {
    permalink_url: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Author {
    id: Scalar,
    name: Scalar,
    username: Scalar,
}

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

impl Entry<'_> {
    fn events(self, api: &CommentApi) -> Vec<CommentEvent> {
        let (own, time) = (Change { field: self.field, value: self.value }, sent_at(&self.time));
        let changes = self.changes.into_iter().filter_map(parse::<Change>).chain([own]);
        changes
            .filter(|change| api.fields.contains(&&*change.field))
            // The shop's own comments come too, and answering them would never end.
            .filter(|change| *change.value.from.id != *self.id)
            .filter_map(|change| change.into_event(api.channel, time))
            .collect()
    }
}

impl Change {
    fn into_event(self, channel: Channel, entry_time: Timestamp) -> Option<CommentEvent> {
        // Instagram reports only new comments.
        if &*self.field != CommentApi::PAGE_FEED {
            return self.into_comment(channel, entry_time).map(CommentEvent::Added);
        }
        match (&*self.value.item, &*self.value.verb) {
            ("comment", "add") => self.into_comment(channel, entry_time).map(CommentEvent::Added),
            ("comment", "edited") => {
                self.into_comment(channel, entry_time).map(CommentEvent::Edited)
            }
            ("comment", "remove") => self.value.comment_id(channel).map(CommentEvent::Removed),
            _ => None,
        }
    }

    fn into_comment(self, channel: Channel, entry_time: Timestamp) -> Option<Comment> {
        let value = &self.value;
        let text = shorten(either(&value.message, &value.text), MAX_TEXT_CHARS);
        let name = either(&value.from.name, &value.from.username).trim();
        let tagged: Vec<_> = value.message_tags.0.iter().map(|tag| &*tag.name).collect();
        let has_picture = !either(&value.photo, &value.video).is_empty();
        let has_time = !value.created_time.is_empty();
        Some(Comment {
            id: value.comment_id(channel)?,
            post: either(&value.post_id, &value.media.id).parse().ok()?,
            author: CustomerId::new(channel, &value.from.id).ok(),
            name: (!name.is_empty()).then(|| shorten(name, MAX_NAME_CHARS)),
            substance: Substance::of(&text, &tagged, has_picture),
            text,
            sent_at: if has_time { sent_at(&value.created_time) } else { entry_time },
            link: value.link(),
            is_fleeting: &*self.field == "live_comments",
        })
    }
}

impl Value {
    fn comment_id(&self, channel: Channel) -> Option<CommentId> {
        Some(CommentId { channel, id: either(&self.comment_id, &self.id).parse().ok()? })
    }

    /// The post on Facebook. Instagram names no address for a post, so there it is the commenter's profile.
    /// Staff will click it, so it is always on the platform's own site.
    fn link(&self) -> Option<String> {
        let (permalink, username) = (&*self.post.permalink_url, &*self.from.username);
        let is_plain = |name: &str| {
            !name.is_empty()
                && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"._".contains(&b))
        };
        let link = if permalink.starts_with(FACEBOOK) {
            permalink.to_owned()
        } else if is_plain(&self.post_id) {
            format!("{FACEBOOK}{}", &*self.post_id)
        } else if is_plain(username) {
            format!("{INSTAGRAM}{username}/")
        } else {
            return None;
        };
        (link.len() <= MAX_LINK_BYTES).then_some(link)
    }
}

/// The first of a field's two spellings that is there.
fn either<'a>(first: &'a str, second: &'a str) -> &'a str {
    if first.is_empty() { second } else { first }
}
