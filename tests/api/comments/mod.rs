//! Comments on the Page's posts and on Instagram.

mod data;
mod failures;
mod floods;
mod hiding;
mod replies;
mod settings;
mod staff;

use crate::support::{
    Browser, Channel, Marker, World, between, platforms::comments::Comment, until, wait_for,
};

const REPLY: &str = "reply = true";
const HIDE: &str = "hide_phones = true";
const PUBLIC: &str = "public_reply = \"See your inbox!\"";
const PAGE: &str = "/console/comments";
const BOTH: [Channel; 2] = [Channel::Messenger, Channel::Instagram];

/// The usual shop with these lines under `[comments]`, not yet running.
fn shop_with(lines: &[&str]) -> World {
    let world = World::new();
    let file = format!("{}\n[comments]\n{}\n", world.read("shop.toml"), lines.join("\n"));
    world.file("shop.toml", file)
}

/// A comment under the Page's post, with a marker that the fake model repeats.
fn question(author: &str) -> Comment {
    question_on(Channel::Messenger, author)
}

fn question_on(channel: Channel, author: &str) -> Comment {
    Comment::new(channel, author, &format!("how much? {}", Marker::new()))
}

/// Writes the comment, and waits for its private reply.
#[track_caller]
fn ask(world: &World, comment: &Comment) -> String {
    world.platforms.comment([comment]);
    reply_to(world, comment)
}

#[track_caller]
fn reply_to(world: &World, comment: &Comment) -> String {
    wait_for("the private reply", || world.platforms.private_reply(comment)).text
}

/// Waits until no comment has a reply or a hiding left to do.
#[track_caller]
fn until_settled(world: &World) {
    let queues = ["due:messenger", "due:instagram", "hiding"];
    let size =
        |queue| world.redis.query::<u64>(&["ZCARD", &format!("{{shopbot}}:comments:{queue}")]);
    until("the comments' queues to empty", || queues.into_iter().all(|queue| size(queue) == 0));
}

/// The comment's entry in staff's list.
fn entry(staff: &Browser, comment: &Comment) -> Option<String> {
    let (page, id) = (staff.page(PAGE), format!("id=\"comment-{}\"", stored_id(comment)));
    page.contains(&id).then(|| between(&page, &id, "</article>").to_owned())
}

/// Waits for the comment to be listed with these words.
#[track_caller]
fn listed(staff: &Browser, comment: &Comment, words: &str) -> String {
    wait_for(&format!("the comment to be listed with {words:?}"), || {
        entry(staff, comment).filter(|entry| entry.contains(words))
    })
}

fn listed_count(world: &World) -> usize {
    world.redis.query(&["ZCARD", "{shopbot}:comments:listed"])
}

fn stored_id(comment: &Comment) -> String {
    format!("{}:{}", comment.channel, comment.id)
}

/// The console's address of the newest conversation.
#[track_caller]
fn newest_chat(staff: &Browser) -> String {
    const START: &str = "/console/conversations/";
    wait_for("a conversation", || {
        let page = staff.page("/console/conversations");
        page.contains(START).then(|| format!("{START}{}", between(&page, START, "\"")))
    })
}
