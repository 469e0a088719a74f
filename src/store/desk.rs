//! What staff set for the whole shop, the review list, and each day's figures.

use std::collections::HashMap;

use jiff::{Timestamp, civil::Date};
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Conversation, Store, StoreError,
    audit::Run,
    entry::Entry,
    script::{Changed, Lua, script},
};
use crate::domain::{
    DayNote, Desk, Lesson, LessonId, Usd,
    audit::{Event, Record, Seq, StaffAction},
};

static SHOP: Lua = script!("shop", flags "allow-oom", uses "conversation");
static REVIEW: Lua = script!("review", flags "allow-oom", uses "conversation", "summary");

const LESSON: &str = "lesson:";
pub const REVIEW_PAGE: usize = 20;
const SOLD_OUT: &str = "sold_out:";

pub enum DeskChange {
    /// Adds a lesson, or replaces the one with this id, and takes the item that led to it off the review list.
    Teach {
        id: Option<LessonId>,
        lesson: Lesson,
        reviewed: Option<ReviewId>,
    },
    Unteach(LessonId),
    /// Takes an item off the review list without a lesson.
    Dismiss(ReviewId),
    Note(Option<DayNote>),
    /// While the bot is paused, every message goes to staff.
    Pause(bool),
    /// By its name on the menu.
    SoldOut {
        item: String,
        sold_out: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReviewId(pub String);

/// A reply that staff marked as wrong, or a question that the bot passed on.
pub struct ReviewItem {
    pub id: ReviewId,
    pub conversation: Conversation,
    /// The reply, or the hand-over.
    pub about: Record,
    /// What the customer had asked.
    pub question: String,
    /// What the bot said.
    pub reply: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DayFigures {
    pub conversations: u64,
    /// Those that were flagged or that staff wrote in.
    pub needed_staff: u64,
    pub answers: u64,
    /// Summed over the answers.
    pub wait_ms: u64,
    pub cost: Usd,
}

impl DayFigures {
    /// From 0 to 1.
    pub fn share_without_staff(&self) -> Option<f64> {
        let alone = self.conversations.saturating_sub(self.needed_staff);
        (self.conversations > 0).then(|| alone as f64 / self.conversations as f64)
    }

    pub fn average_wait_ms(&self) -> Option<f64> {
        (self.answers > 0).then(|| self.wait_ms as f64 / self.answers as f64)
    }
}

impl Store {
    pub async fn desk(&self) -> Result<Desk, StoreError> {
        let fields: HashMap<String, String> = self.redis.clone().hgetall(self.key("desk")).await?;
        let mut desk = Desk::default();
        for (field, value) in fields {
            match (field.as_str(), field.strip_prefix(LESSON)) {
                ("version", _) => desk.version = Some(value),
                ("paused", _) => desk.paused = true,
                ("has_approvals", _) => desk.has_approvals = true,
                ("note", _) => desk.note = serde_json::from_str(&value)?,
                (_, Some(id)) => {
                    let id = LessonId(id.parse().map_err(|_| StoreError::Unreadable)?);
                    desk.lessons.insert(id, serde_json::from_str(&value)?);
                }
                _ => desk.sold_out.extend(field.strip_prefix(SOLD_OUT).map(str::to_owned)),
            }
        }
        Ok(desk)
    }

    pub async fn is_shop_paused(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().hexists(self.key("desk"), "paused").await?)
    }

    /// Every process works with the change from the next message on. False if a lesson finds no room.
    pub async fn change_desk(&self, staff: &str, change: DeskChange) -> Result<bool, StoreError> {
        let lesson_field = |id: LessonId| format!("{LESSON}{}", id.0);
        let (action, detail, mut args) = match change {
            DeskChange::Teach { id, lesson, reviewed } => {
                let field = lesson_field(id.unwrap_or(LessonId(Timestamp::now().as_microsecond())));
                let args = json!({
                    "field": field, "value": json!(lesson).to_string(), "reviewed": reviewed,
                    "most_lessons": Desk::MOST_LESSONS,
                });
                (StaffAction::Teach, Some(lesson.answer), args)
            }
            DeskChange::Unteach(id) => {
                (StaffAction::Unteach, None, json!({ "field": lesson_field(id) }))
            }
            DeskChange::Dismiss(item) => (StaffAction::Dismiss, None, json!({ "reviewed": item })),
            DeskChange::Note(note) => {
                let args = json!({ "field": "note", "value": note.as_ref().map(|note| json!(note).to_string()) });
                (StaffAction::Note, note.map(|note| note.text), args)
            }
            DeskChange::SoldOut { item, sold_out } => {
                let args = json!({ "field": format!("{SOLD_OUT}{item}"), "value": sold_out.then_some("1") });
                (
                    if sold_out { StaffAction::SoldOut } else { StaffAction::BackInStock },
                    Some(item),
                    args,
                )
            }
            DeskChange::Pause(true) => {
                (StaffAction::PauseShop, None, json!({ "field": "paused", "value": "1" }))
            }
            DeskChange::Pause(false) => {
                (StaffAction::ResumeShop, None, json!({ "field": "paused" }))
            }
        };
        args["entry"] = json!(Entry::from(&Event::by_staff(staff, action, detail)));
        Ok(self.run::<Changed>(&SHOP, &args).await?.changed)
    }

    /// Logs an event of the whole shop, such as a sign-in. It outlives erasures, so it must name no customer.
    pub async fn log(&self, event: &Event) -> Result<(), StoreError> {
        self.run::<Changed>(&SHOP, &json!({ "entry": Entry::from(event) })).await.map(drop)
    }

    /// A page of items, newest first, and how many there are in all.
    pub async fn review_list(&self, from: usize) -> Result<(Vec<ReviewItem>, usize), StoreError> {
        #[derive(Deserialize)]
        struct Page {
            #[serde(default)]
            items: Vec<Pointer>,
            total: usize,
        }
        let Page { items, total } =
            self.run(&REVIEW, &json!({ "from": from, "count": REVIEW_PAGE })).await?;
        Ok((items.into_iter().filter_map(Pointer::follow).collect(), total))
    }

    pub async fn review_count(&self) -> Result<usize, StoreError> {
        Ok(self.redis.clone().zcard(self.key("review")).await?)
    }

    pub async fn day_figures(&self, days: &[Date]) -> Result<Vec<DayFigures>, StoreError> {
        let mut reads = redis::pipe();
        for day in days {
            reads.hgetall(self.key(&format!("day:{day}")));
        }
        let stored: Vec<HashMap<String, f64>> = reads.query_async(&mut self.redis.clone()).await?;
        let figures = |day: &HashMap<String, f64>| {
            let figure = |name: &str| day.get(name).copied().unwrap_or(0.0);
            DayFigures {
                conversations: figure("conversations") as u64,
                needed_staff: figure("needed_staff") as u64,
                answers: figure("answers") as u64,
                wait_ms: figure("wait_ms") as u64,
                cost: Usd(figure("micro_usd") / 1e6),
            }
        };
        Ok(stored.iter().map(figures).collect())
    }
}

#[derive(Deserialize)]
struct Pointer {
    id: ReviewId,
    conversation: Conversation,
    about: Seq,
    around: Run,
}

impl Pointer {
    fn follow(self) -> Option<ReviewItem> {
        let records = self.around.records().ok()?;
        let (before, from) =
            records.split_at(records.iter().position(|record| record.seq == self.about)?);
        let is_reply = |record: &&Record| {
            matches!(record.event, Event::Reply { .. } | Event::StaffReply { .. })
        };
        let unanswered = before.iter().rev().take_while(|record| !is_reply(record));
        let mut asked: Vec<_> = unanswered
            .filter_map(|record| {
                if let Event::MessageIn(content) = &record.event {
                    Some(content.describe())
                } else {
                    None
                }
            })
            .collect();
        asked.reverse();
        let reply = from.iter().find_map(|record| {
            if let Event::Reply { text, .. } = &record.event { Some(text.clone()) } else { None }
        });
        Some(ReviewItem {
            id: self.id,
            conversation: self.conversation,
            about: from[0].clone(),
            question: asked.join("\n"),
            reply,
        })
    }
}
