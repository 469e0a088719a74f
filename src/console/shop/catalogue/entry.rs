//! Adding, editing, renaming and removing one named entry of a table of the profile, such as a product of `[menu]`.

use actix_web::{
    HttpResponse, Resource,
    web::{Form, Query, ReqData},
};
use jiff::Timestamp;
use serde::Deserialize;
use toml::{Table, Value};

use super::{fields::NAME_IN_USE, photo, rebase::rebase, resource};
use crate::{
    config::{Conflict, Edit, Profile, written::inline},
    console::{
        Flash, Frame, PageResult, Problem, access::SentFile, frame::with_status,
        shop::form::ShopForm,
    },
    shop::{NotSaved, Shop},
    web::CurrentShop,
};

/// The form for one entry. It has the field `name`, and keeps any uploaded picture in `picture`.
pub trait Entry: 'static {
    /// The table's key in the profile.
    const TABLE: &str;
    /// The address of its list.
    const LIST: &str;

    fn fill(form: &mut ShopForm, stored: &NamedEntry);

    /// The value that the form makes of `old` under this name. Any mistakes are noted in the form.
    fn read(
        form: &mut ShopForm,
        name: &str,
        old: Option<&NamedEntry>,
        profile: &Profile,
    ) -> Option<Value>;

    async fn render(
        shop: &Shop,
        page: Frame,
        form: ShopForm,
        old: Option<NamedEntry>,
    ) -> PageResult;

    /// Whether `other` is `entry` under a new name.
    fn is_renamed(_entry: &NamedEntry, _other: &NamedEntry) -> bool {
        false
    }

    /// What else must change when an entry gets a new name, or with `None` is removed.
    fn follow(_profile: &Profile, _old: &str, _new: Option<&str>) -> Vec<Edit> {
        Vec::new()
    }
}

#[derive(Clone, PartialEq)]
pub struct NamedEntry {
    pub name: String,
    pub value: Value,
}

impl NamedEntry {
    /// The entry as TOML, for the form's hidden field `shown`.
    fn to_text(&self) -> String {
        inline(&Table::from_iter([(self.name.clone(), self.value.clone())]).into())
    }

    /// The entry as the form first showed it. `None` in the form for a new entry.
    fn shown_in(form: &ShopForm) -> Option<Self> {
        let Ok(Value::Table(shown)) = form.get("shown").parse() else { return None };
        shown.into_iter().next().map(|(name, value)| Self { name, value })
    }
}

/// The entries of one of the profile's tables.
pub fn entries<'a>(
    profile: &'a Profile,
    table: &str,
) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    profile.written().get(table).and_then(Value::as_table).into_iter().flatten()
}

pub fn route<E: Entry>() -> Resource {
    resource(E::LIST, "edit").get(show::<E>).post(save::<E>)
}

#[derive(Deserialize)]
struct EntryQuery {
    name: Option<String>,
}

async fn show<E: Entry>(
    shop: CurrentShop,
    page: Frame,
    Query(query): Query<EntryQuery>,
) -> PageResult {
    page.require_owner()?;
    let mut form = ShopForm::default();
    form.set("opened_at", Timestamp::now());
    let Some(name) = query.name else { return E::render(&shop, page, form, None).await };
    let value = page.profile.written().get(E::TABLE).and_then(|table| table.get(&name));
    let stored = NamedEntry { value: value.ok_or(Problem::NotFound)?.clone(), name };
    form.set("name", &stored.name);
    form.shown = stored.to_text();
    E::fill(&mut form, &stored);
    E::render(&shop, page, form, Some(stored)).await
}

async fn save<E: Entry>(
    shop: CurrentShop,
    page: Frame,
    file: ReqData<SentFile>,
    Form(fields): Form<Vec<(String, String)>>,
) -> PageResult {
    page.require_owner()?;
    let mut form = ShopForm::typed(fields);
    let mut old = NamedEntry::shown_in(&form);
    photo::take(&shop, &mut form, &file).await?;
    let is_removal = form.get("do") == "remove";
    if form.get("do") != "more" {
        let new = if is_removal { None } else { read::<E>(&mut form, old.as_ref(), &page.profile) };
        if (is_removal || !form.has_mistakes())
            && let Some([before, after]) = rebase::<E>(&mut form, [old.clone(), new], &page.profile)
        {
            let edits = edits::<E>(before.as_ref(), after.as_ref(), &page.profile);
            match shop.edit_profile(&page.name, &edits).await? {
                Ok(()) => return Ok(done(&page, is_removal, E::LIST)),
                Err(NotSaved::Conflict(conflicts)) if conflicts[0].path[0] == E::TABLE => {
                    old = note_conflict(&mut form, old, &conflicts[0])
                }
                Err(reason) => form.refusal = Some(reason.words(page.language)),
            }
        }
    }
    form.shown = old.as_ref().map(NamedEntry::to_text).unwrap_or_default();
    let status = form.status();
    E::render(&shop, page, form, old).await.map(|response| with_status(response, status))
}

fn read<E: Entry>(
    form: &mut ShopForm,
    old: Option<&NamedEntry>,
    profile: &Profile,
) -> Option<NamedEntry> {
    let name = match old {
        // A name from the shop file stays valid, whatever this form would say of it.
        Some(old) if form.get("name") == old.name => old.name.clone(),
        _ => {
            let names = entries(profile, E::TABLE).map(|(name, _)| name);
            form.name("name", names.filter(|&name| old.is_none_or(|old| old.name != *name)))
        }
    };
    Some(NamedEntry { value: E::read(form, &name, old, profile)?, name })
}

fn edits<E: Entry>(
    old: Option<&NamedEntry>,
    new: Option<&NamedEntry>,
    profile: &Profile,
) -> Vec<Edit> {
    let edit = |name: &str, before: Option<&NamedEntry>, after: Option<&NamedEntry>| {
        let [before, after] = [before, after].map(|it| it.map(|named| named.value.clone()));
        Edit::new(&[E::TABLE, name], before, after)
    };
    if let Some((same, _)) = old.zip(new).filter(|(old, new)| old.name == new.name) {
        return vec![edit(&same.name, old, new)];
    }
    let mut edits = Vec::from_iter(old.map(|it| edit(&it.name, old, None)));
    edits.extend(new.map(|it| edit(&it.name, None, new)));
    if let Some(old) = old {
        edits.extend(E::follow(profile, &old.name, new.map(|it| &*it.name)));
    }
    edits
}

/// Shows a conflict in the form, and gives the entry that the next save is compared with: the one that the form
/// was filled from, or none if that has been removed.
fn note_conflict(
    form: &mut ShopForm,
    old: Option<NamedEntry>,
    conflict: &Conflict,
) -> Option<NamedEntry> {
    match old {
        Some(old) if conflict.path[1] == old.name => {
            form.conflicts = vec![conflict.clone()];
            conflict.current.is_some().then_some(old)
        }
        _ => {
            form.refuse("name", NAME_IN_USE);
            old
        }
    }
}

pub fn done(page: &Frame, is_removal: bool, next: &str) -> HttpResponse {
    let removed = page.t("Đã xóa. Có thể hoàn tác trong Lịch sử.", "Removed. History can undo it.");
    let flash = if is_removal { Flash::done(removed) } else { Flash::saved(page) };
    flash.then(next)
}
