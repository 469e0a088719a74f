//! Comments on a Page's posts and on Instagram's. The two differ only in the values of a [`CommentApi`]
//! and in their webhooks' shapes.

mod calls;
mod examine;
mod receive;

pub use self::{calls::CommentError, receive::comment_events};
use super::Graph;
use crate::domain::Channel;

/// The comments of one account.
pub struct Comments<'a> {
    pub graph: &'a Graph,
    pub api: &'static CommentApi,
}

pub struct CommentApi {
    channel: Channel,
    /// The most private replies that are begun in any hour.
    pub replies_per_hour: u32,
    /// The webhook's `object`, and its fields that carry comments.
    object: &'static str,
    fields: &'static [&'static str],
    /// Those of the fields that the Page is subscribed to, beside the app.
    page_fields: &'static [&'static str],
    /// The field of a post that holds its words.
    post_text: &'static str,
    /// The comment's edge that takes a public reply.
    replies_edge: &'static str,
    /// The parameter that hides a comment.
    hide_parameter: &'static str,
    /// The token's permissions for getting and reading comments, and for hiding them or replying in public.
    to_read: &'static [&'static str],
    to_moderate: &'static [&'static str],
}

impl CommentApi {
    pub const PAGE: Self = Self {
        channel: Channel::Messenger,
        // Meta publishes no limit for a Page, and its spam rules forbid very frequent activity.
        replies_per_hour: 600,
        object: "page",
        fields: &[Self::PAGE_FEED],
        page_fields: &[Self::PAGE_FEED],
        post_text: "message",
        replies_edge: "comments",
        hide_parameter: "is_hidden",
        to_read: &["pages_manage_metadata", "pages_read_engagement", "pages_read_user_content"],
        to_moderate: &["pages_manage_engagement"],
    };

    pub const INSTAGRAM: Self = Self {
        channel: Channel::Instagram,
        // Meta allows 750. The rest is room for sends that are tried again.
        replies_per_hour: 700,
        object: "instagram",
        fields: &["comments", "live_comments"],
        page_fields: &[],
        post_text: "caption",
        replies_edge: "replies",
        hide_parameter: "hide",
        to_read: &["instagram_manage_comments"],
        to_moderate: &[],
    };

    /// The Page's webhook field for all that happens on its posts.
    pub const PAGE_FEED: &str = "feed";
}
