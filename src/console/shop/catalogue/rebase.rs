//! Merging an edit of an entry with what someone else has saved since its form was opened.

use toml::{Table, Value};

use super::entry::{Entry, NamedEntry, entries};
use crate::{
    config::{Conflict, Profile, written::inline},
    console::shop::{form::ShopForm, versions::Versions},
};

/// Takes the entry as the form showed it and as it was edited, and gives the stored entry and the merged one.
/// `None` after a conflict, which is noted in the form.
pub fn rebase<E: Entry>(
    form: &mut ShopForm,
    sides: [Option<NamedEntry>; 2],
    profile: &Profile,
) -> Option<[Option<NamedEntry>; 2]> {
    let [Some(shown), edited] = &sides else { return Some(sides) };
    // If it has been removed, saving reports that.
    let current = stored::<E>(shown, profile).unwrap_or_else(|| shown.clone());
    let [plain_shown, plain_current] = [shown, &current].map(|entry| plain::<E>(entry, profile));
    let conflict = |keys: &[&str], current: Value| Conflict {
        path: [E::TABLE].iter().chain(keys).map(|&key| key.to_owned()).collect(),
        current: Some(current),
    };
    let Some(edited) = edited else {
        let has_changed = current.name != shown.name || plain_current != plain_shown;
        let change = has_changed.then(|| conflict(&[&current.name], plain_current));
        return form.overrules(Vec::from_iter(change)).then_some([Some(current), None]);
    };

    let in_profile = |value: &Value| {
        let table = Table::from_iter([(current.name.clone(), value.clone())]);
        Table::from_iter([(E::TABLE.to_owned(), table.into())])
    };
    let versions = Versions {
        shown: in_profile(&plain_shown),
        typed: in_profile(&edited.value),
        current: in_profile(&plain_current),
    };
    // The name is the entry's key, and so is not among its values.
    let is_renamed_twice =
        ![&shown.name, &current.name].contains(&&edited.name) && current.name != shown.name;
    let new_name =
        is_renamed_twice.then(|| conflict(&[&shown.name, "name"], current.name.clone().into()));
    if !form.overrules(new_name.into_iter().chain(versions.conflicts()).collect()) {
        return None;
    }
    let name = if edited.name == shown.name { &current.name } else { &edited.name };
    let value = versions.merged().get(E::TABLE)?.get(&current.name)?.clone();
    let [respelled, merged] = [with_spelling(&value, &plain_current, &current.value), value]
        .map(|value| NamedEntry { name: name.clone(), value });
    // They differ if the form has tidied a name that is a key, which would then be there twice.
    let means_the_same = plain::<E>(&respelled, profile) == plain::<E>(&merged, profile);
    Some([Some(current), Some(if means_the_same { respelled } else { merged })])
}

/// The entry's value as its form would give it, if nothing were typed.
fn plain<E: Entry>(entry: &NamedEntry, profile: &Profile) -> Value {
    let mut form = ShopForm::default();
    E::fill(&mut form, entry);
    E::read(&mut form, &entry.name, Some(entry), profile).unwrap_or_else(|| entry.value.clone())
}

/// `new`, with each part that is still as in `plain` written as `stored` has it. `plain` is how the form
/// gives `stored`.
fn with_spelling(new: &Value, plain: &Value, stored: &Value) -> Value {
    // As text, since the order of variants counts.
    if inline(new) == inline(plain) {
        return stored.clone();
    }
    let [Value::Table(new), Value::Table(plain), Value::Table(stored)] = [new, plain, stored]
    else {
        return new.clone();
    };
    let spelled = new.iter().filter_map(|(key, value)| match (plain.get(key), stored.get(key)) {
        (Some(plain), Some(stored)) => Some((key.clone(), with_spelling(value, plain, stored))),
        // Implied by the rest, as a variant's price is by its product's.
        (Some(plain), None) if plain == value => None,
        _ => Some((key.clone(), value.clone())),
    });
    let unshown =
        stored.iter().filter(|(key, _)| !plain.contains_key(*key) && !new.contains_key(*key));
    Table::from_iter(unshown.map(|(key, value)| (key.clone(), value.clone())).chain(spelled)).into()
}

/// The entry as it is now, under its name or a new one.
fn stored<E: Entry>(shown: &NamedEntry, profile: &Profile) -> Option<NamedEntry> {
    let named =
        |(name, value): (&String, &Value)| NamedEntry { name: name.clone(), value: value.clone() };
    let all = || entries(profile, E::TABLE);
    let namesake = all().find(|(name, _)| **name == shown.name).map(named);
    namesake.or_else(|| all().map(named).find(|other| E::is_renamed(shown, other)))
}
