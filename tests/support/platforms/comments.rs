//! Meta's side of comments: posts, private and public replies, and hiding.
//!
//! A private reply is a send like any other, so `queue`, `hold` and `delivered` cover it.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering},
};

use serde_json::{Value, json};

use super::{
    Channel, Gate, Mishap, Platforms, Request, Response, Sent, Shared, State, Verdict, instagram,
    messenger::{self, PAGE_ID, error},
    now_ms,
};

/// The Page's post and the Instagram post that a comment is under, unless a test names another.
pub const PAGE_POST: &str = "444000222_900";
pub const INSTAGRAM_POST: &str = "17900000900";
/// What both say.
pub const POST_TEXT: &str = "New this week: our black coffee, roasted in Da Lat";
pub const PERMISSIONS: [&str; 4] = [
    "pages_read_engagement",
    "pages_read_user_content",
    "pages_manage_engagement",
    "instagram_manage_comments",
];

#[derive(Clone, Debug)]
pub struct Comment {
    pub channel: Channel,
    pub id: String,
    pub post: String,
    pub author: String,
    /// The id of the author's chat, which Meta does not promise to be the same.
    pub chat: String,
    pub text: String,
    /// Under an Instagram broadcast.
    pub is_live: bool,
}

/// A call about a post or a comment, other than a private reply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    ReadPost,
    Hide,
    PublicReply,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub action: Action,
    /// The post's or the comment's.
    pub id: String,
    /// Of a public reply.
    pub text: String,
}

#[derive(Default)]
pub(super) struct Board {
    comments: HashMap<String, Comment>,
    post_texts: HashMap<String, String>,
    attempts: Vec<Call>,
    done: Vec<Call>,
    mishaps: Vec<(Action, Mishap)>,
    /// Permissions that the token lacks, and fields that the app's webhooks lack.
    withheld: Vec<&'static str>,
}

impl Comment {
    pub fn new(channel: Channel, author: &str, text: &str) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let (id, post) = match channel {
            Channel::Instagram => (format!("1800000{number}"), INSTAGRAM_POST),
            _ => (format!("900_{number}"), PAGE_POST),
        };
        let [post, author, chat, text] = [post, author, author, text].map(str::to_owned);
        Self { channel, id, post, author, chat, text, is_live: false }
    }

    pub fn under(self, post: &str) -> Self {
        Self { post: post.to_owned(), ..self }
    }

    /// One item of an entry's `changes`.
    pub fn change(&self) -> Value {
        let Self { id, post, author, text, .. } = self;
        if self.channel == Channel::Instagram {
            return json!({"field": if self.is_live { "live_comments" } else { "comments" }, "value": {
                "id": id, "text": text, "from": {"id": author, "username": format!("lan.{author}")},
                "media": {"id": post, "media_product_type": if self.is_live { "LIVE" } else { "FEED" }},
            }});
        }
        json!({"field": "feed", "value": {
            "item": "comment", "verb": "add", "comment_id": id, "post_id": post, "parent_id": post,
            "from": {"id": author, "name": format!("Lan {author}")}, "message": text,
            "created_time": now_ms() / 1000,
            "post": {"id": post, "is_published": true, "permalink_url": format!("https://www.facebook.com/moc/posts/{post}")},
        }})
    }
}

/// A webhook body with these changes in one entry.
pub fn batch(channel: Channel, changes: impl IntoIterator<Item = Value>) -> Value {
    let (object, id) = match channel {
        Channel::Instagram => ("instagram", instagram::ACCOUNT_ID),
        _ => ("page", PAGE_ID),
    };
    let entry = json!({"id": id, "time": now_ms() / 1000, "changes": Vec::from_iter(changes)});
    json!({"object": object, "entry": [entry]})
}

impl Platforms {
    /// Writes the comments, and reports them in one webhook, which must get a 200.
    #[track_caller]
    pub fn comment<'a>(&self, comments: impl IntoIterator<Item = &'a Comment>) {
        let comments = Vec::from_iter(comments);
        for comment in &comments {
            self.write_comment(comment);
        }
        let channel = comments[0].channel;
        self.post(channel, &batch(channel, comments.iter().map(|it| it.change()))).assert_ok();
    }

    /// Writes the comment, and reports it with these fields of its `value` replaced.
    #[track_caller]
    pub fn comment_with(&self, comment: &Comment, fields: Value) {
        self.write_comment(comment);
        let mut change = comment.change();
        change["value"] = crate::support::with(change["value"].take(), fields);
        self.post(comment.channel, &batch(comment.channel, [change])).assert_ok();
    }

    pub fn write_post(&self, id: &str, text: &str) {
        self.state().board.post_texts.insert(id.to_owned(), text.to_owned());
    }

    pub fn private_reply(&self, comment: &Comment) -> Option<Sent> {
        self.state().private_reply(comment).cloned()
    }

    /// The calls of this kind that arrived, whatever came of them.
    pub fn tried(&self, action: Action) -> Vec<Call> {
        self.state().board.attempts.iter().filter(|it| it.action == action).cloned().collect()
    }

    /// The calls of this kind that took effect.
    pub fn done(&self, action: Action) -> Vec<Call> {
        self.state().board.done.iter().filter(|it| it.action == action).cloned().collect()
    }

    pub fn is_hidden(&self, comment: &Comment) -> bool {
        self.state().board.is_hidden(comment)
    }

    /// The next call of this kind goes wrong like this.
    pub fn fail_next(&self, action: Action, mishap: Mishap) {
        self.state().board.mishaps.push((action, mishap));
    }

    /// Calls that hide or reply in public take effect, then wait at the gate before they are answered.
    pub fn hold_moderation(&self) -> Gate {
        self.shared.moderation_doorway.close()
    }

    /// Takes a permission from the token, or a field from the app's webhooks.
    pub fn withhold(&self, name: &'static str) {
        self.state().board.withheld.push(name);
    }

    fn write_comment(&self, comment: &Comment) {
        let mut state = self.state();
        state.texts.push(comment.text.clone());
        state.board.post_texts.entry(comment.post.clone()).or_insert(POST_TEXT.to_owned());
        state.board.comments.insert(comment.id.clone(), comment.clone());
    }
}

impl State {
    fn private_reply(&self, comment: &Comment) -> Option<&Sent> {
        self.delivered.iter().find(|sent| sent.body["recipient"]["comment_id"] == *comment.id)
    }
}

impl Board {
    /// Those of these permissions or fields that are not withheld.
    pub fn granted(&self, names: &[&'static str]) -> impl Iterator<Item = &'static str> {
        names.iter().copied().filter(|name| !self.withheld.contains(name))
    }

    fn is_hidden(&self, comment: &Comment) -> bool {
        self.done.iter().any(|call| call.action == Action::Hide && call.id == comment.id)
    }

    fn check_permission(&self, name: &str, call: Call) -> Verdict {
        match self.withheld.contains(&name) {
            true => Verdict::Answer(error(403, 200, 0)),
            false => Verdict::OnComment(call),
        }
    }
}

impl Shared {
    pub(super) fn act_on_comment(&self, call: Call) -> Option<Response> {
        let response = {
            let board = &mut self.state().board;
            board.attempts.push(call.clone());
            let place = board.mishaps.iter().position(|(action, _)| *action == call.action);
            let response = match place.map(|place| board.mishaps.remove(place).1) {
                Some(Mishap::Rejected(response)) => return Some(response),
                Some(Mishap::CutBeforeDelivery) => return None,
                Some(Mishap::CutAfterDelivery) => None,
                Some(Mishap::DeliveredBut(response)) => Some(response),
                None => Some(Response::new(200, receipt(&call, board))),
            };
            board.done.push(call.clone());
            response
        };
        if call.action != Action::ReadPost {
            self.moderation_doorway.pass();
        }
        response
    }
}

fn receipt(call: &Call, board: &Board) -> Value {
    match call.action {
        Action::ReadPost => {
            json!({"id": call.id, text_field(&call.id): board.post_texts[&call.id]})
        }
        Action::Hide => json!({"success": true}),
        Action::PublicReply => json!({"id": format!("{}1", call.id)}),
    }
}

/// Only the ids of a Page's posts hold an underscore.
fn text_field(post: &str) -> &'static str {
    if post.contains('_') { "message" } else { "caption" }
}

/// `None` for a call that is not about a post or a comment. Its token has been checked.
pub(super) fn judge(request: &Request, state: &State) -> Option<Verdict> {
    let (body, board) = (request.json(), &state.board);
    let refuse = |why| Verdict::Refuse(why, error(400, 100, 0));
    let path: Vec<_> = request.url.path().split('/').skip(2).collect();
    let call = |action, text: &str| Call { action, id: path[0].to_owned(), text: text.to_owned() };
    if let ([PAGE_ID, "messages"], Some(id)) = (&path[..], body["recipient"]["comment_id"].as_str())
    {
        let verdict = board.comments.get(id).and_then(|it| private_reply(it, &body, state));
        return Some(verdict.unwrap_or_else(|| refuse("bad private reply")));
    }
    if board.post_texts.contains_key(*path.first()?) {
        let is_read = request.method == "GET" && path.len() == 1;
        return Some(match request.query("fields") {
            Some(fields) if is_read && fields == text_field(path[0]) => {
                board.check_permission("pages_read_engagement", call(Action::ReadPost, ""))
            }
            _ => refuse("bad read of a post"),
        });
    }
    let comment = board.comments.get(path[0])?;
    let (hide, edge, permission) = match comment.channel {
        Channel::Instagram => ("hide", "replies", "instagram_manage_comments"),
        _ => ("is_hidden", "comments", "pages_manage_engagement"),
    };
    Some(match (&path[1..], body["message"].as_str()) {
        _ if request.method != "POST" => refuse("bad call for a comment"),
        _ if comment.is_live => refuse("a live comment takes only a private reply"),
        ([], _) if request.query(hide).as_deref() == Some("true") => {
            board.check_permission(permission, call(Action::Hide, ""))
        }
        ([named], Some(text)) if *named == edge && !board.is_hidden(comment) => {
            board.check_permission(permission, call(Action::PublicReply, text))
        }
        _ => refuse("bad call for a comment"),
    })
}

/// `None` for anything but one text that fits.
fn private_reply(comment: &Comment, body: &Value, state: &State) -> Option<Verdict> {
    if state.private_reply(comment).is_some() {
        return Some(Verdict::Answer(match comment.channel {
            Channel::Instagram => error(400, 100, 2_534_025),
            _ => error(400, 10900, 0),
        }));
    }
    let message = Some(&body["message"]).filter(|message| message.get("attachment").is_none())?;
    let sent = Sent::new(comment.channel, &json!(comment.chat), &message["text"], body)?;
    let echo = messenger::echo_of(&sent, message)?;
    let message_id = echo["entry"][0]["messaging"][0]["message"]["mid"].as_str()?.to_owned();
    let receipt = json!({"recipient_id": comment.chat, "message_id": message_id});
    Some(Verdict::Send { sent: Sent { message_id, ..sent }, receipt, echo: Some(echo) })
}
