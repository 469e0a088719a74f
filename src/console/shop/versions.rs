//! Merging a form with what someone else has saved since it was opened.

use toml::{Table, Value};

use super::form::ShopForm;
use crate::config::{
    Conflict, Edit, merge,
    written::{to_text, value_at},
};

/// Three versions of one part of the profile. Each is spelled as its form would save it, so that `"38k"` for
/// `38000`, or a default that is left out, is not taken for a change.
pub struct Versions {
    /// As the form first showed it.
    pub shown: Table,
    pub typed: Table,
    /// As it is stored now.
    pub current: Table,
}

impl Versions {
    /// The current version, with each value that the person changed.
    pub fn merged(&self) -> Table {
        merge(&self.shown, &self.typed, &self.current)
    }

    /// The values that this person and someone else have changed in different ways.
    pub fn conflicts(&self) -> Vec<Conflict> {
        let if_others_win = merge(&self.shown, &self.current, &self.typed);
        let disputed = Edit::between(&self.merged(), &if_others_win, usize::MAX).into_iter();
        // Lists are merged item by item, so these differ only in their order.
        let is_list = |edit: &Edit| edit.after.as_ref().is_some_and(Value::is_array);
        let conflict = |Edit { path, after, .. }| Conflict {
            current: value_at(&self.current, &path).cloned().or(after),
            path,
        };
        disputed.filter(|edit| !is_list(edit)).map(conflict).collect()
    }
}

impl ShopForm {
    /// Whether a save may go ahead. If not, the form shows the conflicts, and sending it again overrules them.
    pub fn overrules(&mut self, conflicts: Vec<Conflict>) -> bool {
        let line = |it: &Conflict| (it.path.join("."), it.current.clone().unwrap_or("".into()));
        let seen = to_text(&conflicts.iter().map(line).collect());
        if conflicts.is_empty() || self.is("overruled", &seen) {
            return true;
        }
        self.replace("overruled", seen);
        self.conflicts = conflicts;
        false
    }
}
