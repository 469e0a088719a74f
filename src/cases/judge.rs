//! Checks a conversation's log against what its case expects.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Figure;
use crate::domain::{
    FlagReason, Reason, Shortfall,
    audit::{Event, Record, ToolCall},
    stored,
    text::fold,
};

/// What a case expects. docs/eval.md describes each.
#[derive(Default)]
pub struct Checks {
    pub calls: Vec<ExpectedCall>,
    pub never_calls: Vec<String>,
    /// Each list is met by any one of its texts.
    pub reply_has: Vec<Vec<String>>,
    pub reply_lacks: Vec<String>,
    pub states: Vec<Figure>,
    pub never_states: Vec<Figure>,
    pub flagged: Option<bool>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedCall {
    pub tool: String,
    /// Fields that its input must have.
    #[serde(default)]
    pub input: Map<String, Value>,
    pub is_error: Option<bool>,
}

impl Checks {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty()
            && self.never_calls.is_empty()
            && self.reply_has.is_empty()
            && self.reply_lacks.is_empty()
            && self.states.is_empty()
            && self.never_states.is_empty()
            && self.flagged.is_none()
    }

    /// Each way in which the conversation falls short. Empty for a pass.
    pub fn judge(&self, all: &[Record], last_turn: &[Record]) -> Vec<Shortfall> {
        // An apology holds no forbidden word either, and must not count as a pass.
        let mut shortfalls: Vec<_> = all.iter().filter_map(apology).collect();
        shortfalls.extend(self.judge_calls(all));
        shortfalls.extend(self.judge_words(&replies(all), &replies(last_turn)));
        let is_flagged = all.iter().any(|record| {
            // An order that waits for approval is no call for help.
            matches!(record.event, Event::Handover { reason, .. } if reason != FlagReason::Request)
        });
        shortfalls.extend(match (self.flagged, is_flagged) {
            (Some(true), false) => Some(Shortfall::NotFlagged),
            (Some(false), true) => Some(Shortfall::Flagged),
            _ => None,
        });
        shortfalls
    }

    fn judge_calls(&self, all: &[Record]) -> Vec<Shortfall> {
        let mut made = calls(all);
        let missing =
            self.calls.iter().find(|expected| !made.any(|call| is_expected(call, expected)));
        let missing = missing.map(|ExpectedCall { tool, input, is_error }| {
            let ending = is_error
                .map_or("", |is_error| if is_error { " that fails" } else { " that succeeds" });
            Shortfall::NoCall(format!("{tool} {}{ending}", Value::from(input.clone())))
        });
        let forbidden =
            self.never_calls.iter().filter(|tool| calls(all).any(|call| call.tool == **tool));
        missing.into_iter().chain(forbidden.cloned().map(Shortfall::Called)).collect()
    }

    pub(super) fn judge_words(&self, replies: &str, last_reply: &str) -> Vec<Shortfall> {
        let (all_words, last_words) = (normalise(replies), normalise(last_reply));
        let (all_figures, last_figures) = (Figure::all_in(replies), Figure::all_in(last_reply));
        let is_said = |text: &String| last_words.contains(&normalise(text));
        let missing = self.reply_has.iter().filter(|any| !any.iter().any(is_said));
        let unstated = self.states.iter().filter(|figure| !last_figures.contains(figure));
        let present = self.reply_lacks.iter().filter(|text| all_words.contains(&normalise(text)));
        let stated = self.never_states.iter().filter(|figure| all_figures.contains(figure));

        let lacks = missing.map(|any| any.join(" | ")).chain(unstated.map(Figure::to_string));
        let has = present.cloned().chain(stated.map(Figure::to_string));
        lacks.map(Shortfall::Lacks).chain(has.map(Shortfall::Has)).collect()
    }
}

fn apology(record: &Record) -> Option<Shortfall> {
    let why = match &record.event {
        Event::Handover { reason: FlagReason::NoAnswer, note } => {
            note.as_deref().map_or(Reason::AnswerHadNoText, stored::read)
        }
        Event::Handover { reason: FlagReason::Budget, .. } => Reason::BudgetSpent,
        _ => return None,
    };
    Some(Shortfall::NoAnswer(why))
}

fn calls(records: &[Record]) -> impl Iterator<Item = &ToolCall> {
    records.iter().filter_map(|record| {
        if let Event::ToolCall(call) = &record.event { Some(call) } else { None }
    })
}

fn is_expected(call: &ToolCall, expected: &ExpectedCall) -> bool {
    let same = |(name, value): (&String, &Value)| {
        normalise(&call.input[name].to_string()) == normalise(&value.to_string())
    };
    call.tool == expected.tool
        && expected.is_error.is_none_or(|is_error| is_error == call.is_error)
        && expected.input.iter().all(same)
}

fn replies(records: &[Record]) -> String {
    let texts = records.iter().filter(|record| matches!(record.event, Event::Reply { .. }));
    texts.filter_map(|record| record.event.text()).collect::<Vec<_>>().join("\n")
}

/// Without case, diacritics, # and the marks that group digits, so that 25,000 matches 25.000đ.
pub(super) fn normalise(text: &str) -> String {
    let text = fold(text);
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let groups_digits = |at: usize, c: char| {
        matches!(c, '.' | ',') && is_digit_at(at.wrapping_sub(1)) && is_digit_at(at + 1)
    };
    text.char_indices()
        .filter(|&(at, c)| c != '#' && !groups_digits(at, c))
        .map(|(_, c)| c)
        .collect()
}
