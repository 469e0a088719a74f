//! The filter as its form holds it, where an empty field means any.

use jiff::{SignedDuration, Timestamp, civil::DateTime};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use crate::{
    console::{Problem, Viewer},
    domain::audit::Event,
    store::{AuditFilter, AuditRange, Position},
};

const MAX_TOOL_NAME_CHARS: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// The first and last minute to show, in the shop's time zone.
    pub from: String,
    pub to: String,
    pub event: String,
    pub tool: String,
    pub errors: bool,
    pub after: Option<Position>,
}

impl Filter {
    /// Every record that the filter selects, oldest first and without paging.
    pub fn range(&self, viewer: &Viewer) -> Result<AuditRange, Problem> {
        let bad = |vi: &str, en: &str| Problem::BadInput(viewer.t(vi, en).to_owned());
        let time = |text: &String, plus: SignedDuration| -> Option<Timestamp> {
            let local = text.parse::<DateTime>().ok()?.checked_add(plus).ok()?;
            viewer.profile.time_zone.to_timestamp(local).ok()
        };
        let bound = |text: &String, plus| {
            let unreadable = || {
                bad("Hãy ghi thời gian như 2027-01-02T08:00.", "Write a time as 2027-01-02T08:00.")
            };
            non_empty(text).map(|text| time(&text, plus).ok_or_else(unreadable)).transpose()
        };
        let (event, tool) = (non_empty(&self.event), non_empty(&self.tool));
        if event.as_deref().is_some_and(|event| !Event::VARIANTS.contains(&event))
            || self.tool.len() > MAX_TOOL_NAME_CHARS
        {
            return Err(bad(
                "Không có sự kiện hoặc công cụ này.",
                "There is no such event or tool.",
            ));
        }
        Ok(AuditRange {
            since: bound(&self.from, SignedDuration::ZERO)?,
            before: bound(&self.to, SignedDuration::from_mins(1))?,
            filter: AuditFilter { event, tool, errors_only: self.errors, words: None },
            ..AuditRange::default()
        })
    }

    /// The filter as text, for the audit record of an export. `None` if it lets everything through.
    pub fn describe(&self) -> Option<String> {
        let fields =
            [("from", &self.from), ("to", &self.to), ("event", &self.event), ("tool", &self.tool)];
        let set =
            fields.iter().filter_map(|(name, value)| Some(format!("{name}={}", non_empty(value)?)));
        non_empty(
            &set.chain(self.errors.then(|| "errors".to_owned())).collect::<Vec<_>>().join(" "),
        )
    }
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}
