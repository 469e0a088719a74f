//! Changing single values of the profile, so that two people's changes of different values both stand.

use toml::{Table, Value};

use super::written::{inline, set_value, value_at};
use crate::domain::ShopChange;

/// A change of one value, which may be a whole table. `None` is a value that is not there.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// Keys as in the shop file, such as `["menu", "trà sữa", "price"]`.
    pub path: Vec<String>,
    /// As its author saw it.
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// A value that is no longer what the author of an edit saw.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub path: Vec<String>,
    pub current: Option<Value>,
}

impl Edit {
    pub fn new(path: &[&str], before: Option<Value>, after: Option<Value>) -> Self {
        Self { path: path.iter().map(|&key| key.to_owned()).collect(), before, after }
    }

    /// An edit for each value that differs. One that lies `depth` keys down is taken whole, table or not.
    pub fn between(before: &Table, after: &Table, depth: usize) -> Vec<Self> {
        let removed = before.keys().filter(|key| !after.contains_key(*key));
        let edits_of = |key: &String| {
            let mut edits = match (before.get(key), after.get(key)) {
                (before, after) if before == after => Vec::new(),
                (Some(Value::Table(before)), Some(Value::Table(after))) if depth > 1 => {
                    Self::between(before, after, depth - 1)
                }
                (before, after) => vec![Self::new(&[], before.cloned(), after.cloned())],
            };
            edits.iter_mut().for_each(|edit| edit.path.insert(0, key.clone()));
            edits
        };
        removed.chain(after.keys()).flat_map(edits_of).collect()
    }

    /// Makes the edits, and gives those that changed something: one that is already made does not.
    /// After a conflict, `table` holds only some of them.
    pub fn apply_all(edits: &[Self], table: &mut Table) -> Result<Vec<Self>, Vec<Conflict>> {
        // As text, since equal tables may list their keys in different orders.
        let text = |value: &Option<Value>| value.as_ref().map(inline);
        let (mut made, mut conflicts) = (Vec::new(), Vec::new());
        for edit in edits.iter().filter(|edit| text(&edit.before) != text(&edit.after)) {
            let current = value_at(table, &edit.path).cloned();
            if text(&current) == text(&edit.after) {
                continue;
            } else if current == edit.before && set_value(table, &edit.path, edit.after.clone()) {
                made.push(edit.clone());
            } else {
                conflicts.push(Conflict { path: edit.path.clone(), current });
            }
        }
        if conflicts.is_empty() { Ok(made) } else { Err(conflicts) }
    }

    /// The edit that takes a recorded change back.
    pub fn undoing(change: &ShopChange) -> Self {
        let value = |text: &Option<String>| text.as_ref()?.parse().ok();
        let (before, after) = (value(&change.after), value(&change.before));
        Self { path: change.path.clone(), before, after }
    }

    pub fn recorded(&self) -> ShopChange {
        let [before, after] = [&self.before, &self.after].map(|value| value.as_ref().map(inline));
        ShopChange { path: self.path.clone(), before, after }
    }
}
