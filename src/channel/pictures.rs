//! The shop's pictures that a platform would refuse for their size.

use std::borrow::Cow;

use super::rules;
use crate::{
    catalogue::Picture,
    config::Profile,
    domain::{Channel, Part, Reason},
};

/// The part as the channel takes it: a picture that is too large becomes a link to it.
pub fn within_limits<'a>(
    part: &'a Part,
    channel: Channel,
    profile: &Profile,
    public_url: Option<&str>,
) -> Cow<'a, Part> {
    let is_oversized = |url: &&String| {
        oversized(profile, channel)
            .any(|(name, picture, _)| picture.url(&name, public_url).as_ref() == Some(*url))
    };
    match part.picture.as_ref().filter(is_oversized) {
        Some(url) => Cow::Owned(Part { text: url.clone(), picture: None, ..part.clone() }),
        None => Cow::Borrowed(part),
    }
}

/// Names the pictures that go out as links on any of the channels, or not at all, for the owner.
pub fn picture_problem(
    profile: &Profile,
    channels: &[Channel],
    public_url: Option<&str>,
) -> Option<Reason> {
    if let Some(name) = profile.picture_without_url(public_url).filter(|_| !channels.is_empty()) {
        return Some(Reason::PictureHasNoAddress { name: format!("{name:?}") });
    }
    let causes = channels.iter().flat_map(|&channel| {
        oversized(profile, channel).map(move |(name, _, max_bytes)| Reason::PictureTooLarge {
            name: format!("{name:?}"),
            max_mb: max_bytes / 1_000_000,
            channel,
        })
    });
    causes.reduce(|first, second| Reason::Both { first: first.into(), second: second.into() })
}

/// The pictures that are too large for the channel, each with its name and the channel's limit.
fn oversized(profile: &Profile, channel: Channel) -> impl Iterator<Item = (String, &Picture, u64)> {
    profile.own_pictures().filter_map(move |(name, picture)| {
        let max_bytes = rules(channel).max_picture_bytes?;
        (profile.picture_size(picture)? > max_bytes).then_some((name, picture, max_bytes))
    })
}
