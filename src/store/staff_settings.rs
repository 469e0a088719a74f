//! What staff set for the whole shop, the review list, and each day's figures.

use std::collections::HashMap;

use jiff::{Timestamp, civil::Date};
use redis::AsyncCommands;
use serde::{Deserialize, Serialize};

use super::{
    Conversation, LOG_PAGE, Store, StoreError,
    audit::Run,
    entry::Entry,
    script::{
        json_text,
        shared::{
            FIGURE_ANSWERS, FIGURE_CONVERSATIONS, FIGURE_MICRO_USD, FIGURE_NEEDED_STAFF,
            FIGURE_WAIT_MS, KEY_DAY, KEY_REVIEW, KEY_SETTINGS, SETTING_HAS_BOOK, SETTING_PAUSED,
            SETTING_VERSION,
        },
    },
};
use crate::domain::{
    ConversationNo, DayFigures, LessonId, ReviewId, StaffSettings, StaffSettingsChange, Usd,
    audit::{Event, Record, Seq, StaffAction},
};

const LESSON: &str = "lesson:";
pub const REVIEW_PAGE: usize = 20;
const SAVED_REPLY: &str = "reply:";
const SOLD_OUT: &str = "sold_out:";

/// What `shop.lua` takes.
#[derive(Default, Serialize)]
pub(super) struct ShopArgs {
    entry: Option<Entry>,
    set: Vec<(String, String)>,
    remove: Vec<String>,
    reviewed: Option<ReviewId>,
    only_if: Condition,
    /// Spent on the model, out of today's budget.
    usd: f64,
}

#[derive(Default, Serialize)]
#[serde(tag = "condition", content = "value", rename_all = "snake_case")]
enum Condition {
    #[default]
    Always,
    /// The settings still have this version, which is empty before the first edit.
    Version(String),
    /// The item is still on the review list.
    Listed(ReviewId),
}

impl ShopArgs {
    fn of(staff: &str, change: StaffSettingsChange) -> Self {
        let lesson_field = |id: LessonId| format!("{LESSON}{}", id.0);
        let switch = |field, is_on: bool| Self::field(field, is_on.then(|| "1".to_owned()));
        let (action, detail, write) = match change {
            StaffSettingsChange::Teach { id, lesson, replaces, reviewed } => {
                let id = id.unwrap_or(LessonId(Timestamp::now().as_microsecond()));
                let write = Self {
                    set: vec![(lesson_field(id), json_text(&lesson))],
                    remove: replaces.into_iter().map(lesson_field).collect(),
                    reviewed,
                    ..Self::default()
                };
                (StaffAction::Teach, Some(lesson.answer), write)
            }
            StaffSettingsChange::Unteach(id) => {
                (StaffAction::Unteach, None, Self::field(lesson_field(id), None))
            }
            StaffSettingsChange::Dismiss(item) => {
                let (only_if, reviewed) = (Condition::Listed(item.clone()), Some(item));
                (StaffAction::Dismiss, None, Self { only_if, reviewed, ..Self::default() })
            }
            StaffSettingsChange::Note(note) => {
                let stored = note.as_ref().map(json_text);
                (StaffAction::Note, note.map(|note| note.text), Self::field("note".into(), stored))
            }
            StaffSettingsChange::SaveReply { id, reply } => {
                let write = Self::field(format!("{SAVED_REPLY}{id}"), Some(json_text(&reply)));
                (StaffAction::SaveReply, Some(reply.title), write)
            }
            StaffSettingsChange::RemoveReply { id, title } => {
                let write = Self::field(format!("{SAVED_REPLY}{id}"), None);
                (StaffAction::RemoveReply, Some(title), write)
            }
            StaffSettingsChange::SoldOut { switch: id, name, sold_out } => {
                let write = switch(format!("{SOLD_OUT}{id}"), sold_out);
                let action = if sold_out { StaffAction::SoldOut } else { StaffAction::BackInStock };
                (action, Some(name), write)
            }
            StaffSettingsChange::Pause(paused) => {
                let action = if paused { StaffAction::PauseShop } else { StaffAction::ResumeShop };
                (action, None, switch(SETTING_PAUSED.into(), paused))
            }
        };
        Self { entry: Some(Entry::from(&Event::by_staff(staff, action, detail))), ..write }
    }

    /// Sets the field, or with no value removes it.
    fn field(field: String, value: Option<String>) -> Self {
        match value {
            Some(value) => Self { set: vec![(field, value)], ..Self::default() },
            None => Self { remove: vec![field], ..Self::default() },
        }
    }
}

/// A reply that staff marked as wrong, or a question that the bot passed on.
pub struct ReviewItem {
    pub id: ReviewId,
    pub conversation: Conversation,
    /// The reply, or the hand-over.
    pub about: Record,
    /// That event and its neighbours, oldest first.
    pub around: Vec<Record>,
}

#[derive(Serialize)]
pub(super) struct ReviewArgs {
    from: usize,
    count: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReviewPage {
    #[serde(default)]
    items: Vec<StoredReviewItem>,
    total: usize,
}

impl Store {
    pub async fn staff_settings(&self) -> Result<StaffSettings, StoreError> {
        let fields: HashMap<String, String> =
            self.redis.clone().hgetall(self.key(KEY_SETTINGS)).await?;
        let mut staff_settings = StaffSettings::default();
        for (field, value) in fields {
            match (field.as_str(), field.strip_prefix(LESSON)) {
                (SETTING_VERSION, _) => staff_settings.version = Some(value),
                (SETTING_PAUSED, _) => staff_settings.paused = true,
                (SETTING_HAS_BOOK, _) => staff_settings.has_book = true,
                ("note", _) => staff_settings.note = serde_json::from_str(&value)?,
                (_, Some(id)) => {
                    let id = LessonId(id.parse().map_err(|_| StoreError::Unreadable)?);
                    staff_settings.lessons.insert(id, serde_json::from_str(&value)?);
                }
                _ if let Some(id) = field.strip_prefix(SAVED_REPLY) => {
                    let id = id.parse().map_err(|_| StoreError::Unreadable)?;
                    staff_settings.saved_replies.insert(id, serde_json::from_str(&value)?);
                }
                _ => {
                    staff_settings.sold_out.extend(field.strip_prefix(SOLD_OUT).map(str::to_owned))
                }
            }
        }
        Ok(staff_settings)
    }

    pub async fn is_shop_paused(&self) -> Result<bool, StoreError> {
        Ok(self.redis.clone().hexists(self.key(KEY_SETTINGS), SETTING_PAUSED).await?)
    }

    /// Every process works with the change from the next message on. False if an item to dismiss has gone.
    pub async fn change_staff_settings(
        &self,
        staff: &str,
        change: StaffSettingsChange,
    ) -> Result<bool, StoreError> {
        Ok(self.run(&ShopArgs::of(staff, change)).await?.changed())
    }

    /// Makes the change that `decide` chooses for the settings as they are, or gives its reason for none.
    /// If someone else changes them in between, it decides again.
    pub async fn edit_staff_settings<Reason>(
        &self,
        staff: &str,
        decide: impl Fn(&StaffSettings) -> Result<StaffSettingsChange, Reason>,
    ) -> Result<Result<(), Reason>, StoreError> {
        loop {
            let staff_settings = self.staff_settings().await?;
            let change = match decide(&staff_settings) {
                Ok(change) => change,
                Err(reason) => return Ok(Err(reason)),
            };
            let only_if = Condition::Version(staff_settings.version.unwrap_or_default());
            let write = ShopArgs { only_if, ..ShopArgs::of(staff, change) };
            if self.run(&write).await?.changed() {
                return Ok(Ok(()));
            }
        }
    }

    /// Logs an event of the whole shop, such as a sign-in. It outlives erasures, so it must name no customer.
    /// The cost of a model call counts against today's budget.
    pub async fn log(&self, event: &Event) -> Result<(), StoreError> {
        let usd = super::queue::cost(std::slice::from_ref(event));
        let write = ShopArgs { entry: Some(event.into()), usd, ..ShopArgs::default() };
        self.run(&write).await.map(drop)
    }

    /// A page of items, newest first, and how many there are in all.
    pub async fn review_list(&self, from: usize) -> Result<(Vec<ReviewItem>, usize), StoreError> {
        let ReviewPage { items, total } =
            self.run(&ReviewArgs { from, count: REVIEW_PAGE }).await?;
        Ok((items.into_iter().filter_map(StoredReviewItem::read).collect(), total))
    }

    /// An item that is or was on the list, for as long as its conversation's log has it.
    pub async fn review_item(&self, id: &ReviewId) -> Result<Option<ReviewItem>, StoreError> {
        let place =
            id.0.split_once('.').and_then(|(no, seq)| no.parse().ok().zip(seq.parse().ok()));
        let Some((no, seq)): Option<(u64, u64)> = place else { return Ok(None) };
        let Some(conversation) = self.conversation(ConversationNo(no)).await? else {
            return Ok(None);
        };
        let from = Seq(seq.saturating_sub(LOG_PAGE as u64 * 3 / 4)).max(conversation.first);
        if Seq(seq) >= conversation.next {
            return Ok(None);
        }
        let around = self.conversation_log(&conversation.customer, from).await?;
        let about = around.iter().find(|record| record.seq == Seq(seq)).cloned();
        Ok(about.map(|about| ReviewItem { id: id.clone(), conversation, about, around }))
    }

    pub async fn awaits_review(&self, id: &ReviewId) -> Result<bool, StoreError> {
        let score: Option<f64> = self.redis.clone().zscore(self.key(KEY_REVIEW), &id.0).await?;
        Ok(score.is_some())
    }

    pub async fn review_count(&self) -> Result<usize, StoreError> {
        Ok(self.redis.clone().zcard(self.key(KEY_REVIEW)).await?)
    }

    pub async fn day_figures(&self, days: &[Date]) -> Result<Vec<DayFigures>, StoreError> {
        let mut reads = redis::pipe();
        for day in days {
            reads.hgetall(self.key_of(KEY_DAY, day));
        }
        let stored: Vec<HashMap<String, f64>> = reads.query_async(&mut self.redis.clone()).await?;
        let figures = |day: &HashMap<String, f64>| {
            let figure = |name: &str| day.get(name).copied().unwrap_or(0.0);
            DayFigures {
                conversations: figure(FIGURE_CONVERSATIONS) as u64,
                needed_staff: figure(FIGURE_NEEDED_STAFF) as u64,
                answers: figure(FIGURE_ANSWERS) as u64,
                wait_ms: figure(FIGURE_WAIT_MS) as u64,
                cost: Usd(figure(FIGURE_MICRO_USD) / 1e6),
            }
        };
        Ok(stored.iter().map(figures).collect())
    }
}

#[derive(Deserialize)]
struct StoredReviewItem {
    id: ReviewId,
    conversation: Conversation,
    about: Seq,
    around: Run,
}

impl StoredReviewItem {
    fn read(self) -> Option<ReviewItem> {
        let around = self.around.records().ok()?;
        let about = around.iter().find(|record| record.seq == self.about)?.clone();
        Some(ReviewItem { id: self.id, conversation: self.conversation, about, around })
    }
}
