//! Merging an edit of an entry with what someone else has saved since its form was opened.

use toml::Table;

use super::entry::{Entry, NamedEntry, entries};
use crate::{
    config::{Conflict, Edit, Profile, merge},
    console::shop::form::ShopForm,
};

/// Takes the entry as the form showed it and as it was edited, and gives the stored entry and the merged one.
/// `None` if both changed the same value. The form then shows the stored values, and sending it again
/// overrules them.
pub fn rebase<E: Entry>(
    form: &mut ShopForm,
    sides: [Option<NamedEntry>; 2],
    profile: &Profile,
) -> Option<[Option<NamedEntry>; 2]> {
    let [Some(shown), Some(edited)] = &sides else { return Some(sides) };
    let Some(current) = stored::<E>(shown, profile).filter(|it| it != shown) else {
        return Some(sides);
    };
    let [base, mine, other] = [shown, edited, &current].map(|side| {
        let table = Table::from_iter([(current.name.clone(), side.value.clone())]);
        Table::from_iter([(E::TABLE.to_owned(), table.into())])
    });
    let merged = merge(&base, &mine, &other);
    let is_renamed_twice =
        ![&shown.name, &current.name].contains(&&edited.name) && current.name != shown.name;
    let clashes = is_renamed_twice || merged != merge(&base, &other, &mine);
    if clashes && !form.is("overruled", current.to_text()) {
        form.replace("overruled", current.to_text());
        let changes = Edit::between(&base, &other, usize::MAX).into_iter();
        let changes = changes.map(|it| Conflict { path: it.path, current: it.after });
        // The name is the entry's key, and so is not among its changed values.
        let new_name = is_renamed_twice.then(|| Conflict {
            path: [E::TABLE, &shown.name, "name"].map(str::to_owned).into(),
            current: Some(current.name.clone().into()),
        });
        form.conflicts = new_name.into_iter().chain(changes).collect();
        return None;
    }
    let value = merged.get(E::TABLE)?.get(&current.name)?.clone();
    let name = if edited.name == shown.name { &current.name } else { &edited.name }.clone();
    Some([Some(current), Some(NamedEntry { name, value })])
}

/// The entry as it is now, under its name or a new one.
fn stored<E: Entry>(shown: &NamedEntry, profile: &Profile) -> Option<NamedEntry> {
    let named = |(name, value): (&String, &toml::Value)| NamedEntry {
        name: name.clone(),
        value: value.clone(),
    };
    let all = || entries(profile, E::TABLE);
    let namesake = all().find(|(name, _)| **name == shown.name).map(named);
    namesake.or_else(|| all().map(named).find(|other| E::is_renamed(shown, other)))
}
