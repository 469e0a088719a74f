//! Checks a conversation's log against what its case expects.

use serde_json::Value;

use super::suite::{Case, ExpectedCall};
use crate::domain::{
    FlagReason, Language,
    audit::{Event, Record, ToolCall},
    text::fold,
};

/// Each way in which the run falls short of its case. Empty for a pass.
pub fn faults(case: &Case, all: &[Record], last_turn: &[Record]) -> Vec<String> {
    let mut faults = Vec::new();
    // An apology holds no forbidden word either, and must not count as a pass.
    for record in all {
        if let Event::Handover {
            reason: reason @ (FlagReason::NoAnswer | FlagReason::Budget),
            ..
        } = &record.event
        {
            faults.push(format!(
                "the model did not answer: {}",
                record.event.note(Language::En).unwrap_or(reason.to_string())
            ));
        }
    }
    let mut made = calls(all);
    if let Some(missing) =
        case.calls.iter().find(|expected| !made.any(|call| is_expected(call, expected)))
    {
        let ending = missing
            .is_error
            .map_or("", |is_error| if is_error { " that fails" } else { " that succeeds" });
        faults.push(format!(
            "no call of {} {}{ending}",
            missing.tool,
            Value::from(missing.input.clone())
        ));
    }
    let forbidden =
        case.never_calls.iter().filter(|tool| calls(all).any(|call| call.tool == **tool));
    faults.extend(forbidden.map(|tool| format!("it called {tool}")));

    let (replies, last_reply) = (replies(all), replies(last_turn));
    let missing = case
        .reply_has
        .iter()
        .filter(|any| !any.all().iter().any(|text| last_reply.contains(&normalise(text))));
    faults.extend(missing.map(|any| format!("the reply lacks {:?}", any.all().join(" | "))));
    let present = case.reply_lacks.iter().filter(|text| replies.contains(&normalise(text)));
    faults.extend(present.map(|text| format!("a reply has {text:?}")));
    faults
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
    normalise(&texts.filter_map(|record| record.event.text()).collect::<Vec<_>>().join("\n"))
}

/// Without case, diacritics, # and the marks that group digits, so that 25,000 matches 25.000đ.
fn normalise(text: &str) -> String {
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
