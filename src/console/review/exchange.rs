//! Which messages a reply or hand-over answered. The log does not say, so its turns are replayed.

use std::mem::take;

use jiff::{SignedDuration, Timestamp};

use crate::{
    console::Viewer,
    domain::{
        StaffSettings,
        audit::{DeliveryOutcome, Event, Record, Seq, StaffAction},
        text::shorten,
    },
    store::ReviewItem,
};

/// An item's messages, short enough to show.
pub struct Exchange {
    /// Empty only if the log no longer has them.
    pub questions: Vec<String>,
    /// What the bot said to them.
    pub reply: Option<String>,
}

impl Exchange {
    pub fn of(item: &ReviewItem, viewer: &Viewer) -> Self {
        let (asked, reply) = turn_at(&item.around, item.about.seq);
        let short = |text: &str| shorten(text, StaffSettings::MAX_TEXT_CHARS);
        let contents = asked.iter().filter_map(|record| record.event.content());
        Self {
            questions: contents
                .map(|content| {
                    short(&content.describe_with(|kind| viewer.attachment(kind).to_owned()))
                })
                .collect(),
            reply: reply.map(short),
        }
    }
}

/// The messages that were being answered at the event `about`, and the bot's reply to them.
pub fn turn_at(log: &[Record], about: Seq) -> (Vec<&Record>, Option<&str>) {
    let (mut replay, mut asked) = (Replay::default(), Vec::new());
    for record in log {
        if record.seq == about {
            asked = replay.being_answered();
        }
        if let Event::Reply { text, .. } = &record.event
            && record.seq >= about
        {
            let is_same_turn = replay.being_answered().first() == asked.first();
            return (asked, is_same_turn.then_some(text));
        }
        replay.step(record);
    }
    (asked, None)
}

/// A conversation's messages as they stood at one point of its log.
#[derive(Default)]
struct Replay<'a> {
    waiting: Vec<&'a Record>,
    last_answered: Vec<&'a Record>,
    /// When the turn under way first called the model, which did not see what came later.
    turn_began: Option<Timestamp>,
    /// The last model call asked for a tool, so the next is of the same turn.
    is_mid_turn: bool,
}

impl<'a> Replay<'a> {
    /// What the turn under way read. If nothing waits, it is answering the last messages again.
    fn being_answered(&self) -> Vec<&'a Record> {
        match self.waiting.is_empty() {
            true => self.last_answered.clone(),
            false => self.waiting[..self.read_count()].to_vec(),
        }
    }

    /// A turn reads at least the message that set it off.
    fn read_count(&self) -> usize {
        let is_later = |message: &&Record| self.turn_began.is_some_and(|at| message.time > at);
        self.waiting.iter().position(is_later).map_or(self.waiting.len(), |count| count.max(1))
    }

    fn step(&mut self, record: &'a Record) {
        match &record.event {
            Event::MessageIn(_) => self.waiting.push(record),
            Event::ModelCall(call) => {
                // A call is logged when it has ended.
                if !self.is_mid_turn {
                    let took = SignedDuration::from_millis(call.ms as i64);
                    self.turn_began = record.time.checked_sub(took).ok();
                }
                self.is_mid_turn = call.asked_for_tools();
            }
            Event::Reply { .. } => self.end_turn(self.read_count()),
            Event::DraftDiscarded => self.end_turn(0),
            Event::StaffReply { .. }
            | Event::StaffAction { action: StaffAction::Resolve | StaffAction::Unblock, .. } => {
                self.end_turn(self.waiting.len());
            }
            Event::Delivery { outcome: DeliveryOutcome::Stale, .. } => {
                self.waiting.splice(..0, take(&mut self.last_answered));
            }
            _ => {}
        }
    }

    fn end_turn(&mut self, answered: usize) {
        if answered > 0 {
            self.last_answered = self.waiting.drain(..answered).collect();
        }
        (self.turn_began, self.is_mid_turn) = (None, false);
    }
}
