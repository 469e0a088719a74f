//! Audit records as the demo's page shows them beside the chat.

use serde_json::{Value, json};

use crate::domain::{
    Language,
    audit::{Event, Record},
};

/// The record as JSON, with its stored code put into words. The page's script prints these fields as they are.
pub fn in_words(record: &Record, language: Language) -> Value {
    let (field, words) = match &record.event {
        Event::ModelCall(call) => ("error", call.error.as_ref().map(|error| error.words(language))),
        Event::Handover { .. } => ("note", record.event.note(language)),
        Event::Delivery { cause, .. } => ("cause", cause.as_ref().map(|it| it.words(language))),
        Event::RequestApproved { staff, .. } | Event::StaffAction { staff, .. } => {
            ("staff", Some(staff.words(language)))
        }
        _ => return json!(record),
    };
    let mut json = json!(record);
    if let Some(words) = words {
        json[field] = words.into();
    }
    json
}
