//! The stand-in's comments: a customer writes one under a post, and the bot reads the post and replies in private.

use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Mutex, MutexGuard, PoisonError},
};

use actix_web::{HttpResponse, web};
use jiff::Timestamp;
use serde_json::json;

use super::messenger::{Bubble, Messenger, PAGE_ID, Sender, Text};
use crate::domain::CustomerId;

/// Each comment has a post of its own, and both have the same number.
#[derive(Default)]
pub struct Comments(Mutex<HashMap<String, Written>>);

#[derive(Clone)]
struct Written {
    author: String,
    post: String,
}

impl Comments {
    pub fn author_of(&self, comment_id: &str) -> Option<String> {
        self.written().get(comment_id).map(|written| written.author.clone())
    }

    fn written(&self) -> MutexGuard<'_, HashMap<String, Written>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Messenger {
    /// Delivers a customer's comment under a new post to the webhook of the bot at `bot`.
    pub async fn deliver_comment(
        &self,
        bot: SocketAddr,
        customer: &CustomerId,
        post: &Text,
        text: &Text,
    ) -> anyhow::Result<()> {
        let (id, author) = (fastrand::u64(..).to_string(), customer.platform_id());
        let written = Written { author: author.to_owned(), post: post.as_str().to_owned() };
        self.add(
            author,
            Bubble {
                post: Some(written.post.clone()),
                ..Bubble::new(Sender::Customer, text.as_str())
            },
        );
        self.comments.written().insert(id.clone(), written);
        let change = json!({"field": "feed", "value": {
            "item": "comment",
            "verb": "add",
            "comment_id": id,
            "post_id": format!("{PAGE_ID}_{id}"),
            "from": {"id": author},
            "message": text.as_str(),
            "created_time": Timestamp::now().as_second(),
        }});
        self.post_entry(bot, json!({"id": PAGE_ID, "changes": [change]})).await
    }
}

pub fn routes(config: &mut web::ServiceConfig) {
    config.route(&format!("/{{version}}/{PAGE_ID}_{{number}}"), web::get().to(read_post));
}

async fn read_post(
    messenger: web::Data<Messenger>,
    path: web::Path<(String, String)>,
) -> HttpResponse {
    match messenger.comments.written().get(&path.1) {
        Some(written) => HttpResponse::Ok().json(json!({"message": written.post})),
        None => HttpResponse::NotFound().finish(),
    }
}
