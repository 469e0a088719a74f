//! Showing and saving a form for some keys of the profile. Only the values that the owner changed are saved.

use actix_web::{
    Resource,
    web::{self, Form},
};
use toml::Table;

use super::{form::ShopForm, versions::Versions};
use crate::{
    config::{
        Edit, Profile,
        written::{to_text, value_at},
    },
    console::{
        Flash, Frame, PageResult, Problem, access::confirm_password, frame::with_status, paths,
    },
    shop::{NotSaved, Shop},
    web::CurrentShop,
};

/// One page under `/console/shop`.
pub trait Section: 'static {
    const NAME: &str;
    /// The keys of the profile that it edits.
    const KEYS: &[&str];
    /// How many levels of keys a save is split into, for History and undo. With 2, each entry of a table is a
    /// change of its own; with 1, the table is a single change.
    const DEPTH: usize = 2;
    /// Whether a save needs her password again, in the field `password`.
    const NEEDS_PASSWORD: bool = false;

    fn fill(form: &mut ShopForm, written: &Table);

    /// The values of `KEYS` that the form holds. Any mistakes are noted in it.
    fn read(form: &mut ShopForm) -> Table;

    /// Readies what a form without mistakes needs outside the profile. Fails with words for the owner.
    async fn prepare(_shop: &Shop, _page: &Frame, _form: &ShopForm) -> Result<(), String> {
        Ok(())
    }

    fn render(shop: &Shop, page: Frame, form: ShopForm) -> PageResult;
}

pub fn route<S: Section>() -> Resource {
    web::resource(format!("/shop/{}", S::NAME)).get(show::<S>).post(save::<S>)
}

async fn show<S: Section>(shop: CurrentShop, page: Frame) -> PageResult {
    page.require_owner()?;
    let form = filled::<S>(&own_values::<S>(&page.profile));
    S::render(&shop, page, form)
}

async fn save<S: Section>(
    shop: CurrentShop,
    page: Frame,
    Form(fields): Form<Vec<(String, String)>>,
) -> PageResult {
    page.require_owner()?;
    let mut form = ShopForm::typed(fields);
    let shown: Table = form.get("shown").parse().map_err(|_| Problem::StaleForm)?;
    let typed = S::read(&mut form);
    if S::NEEDS_PASSWORD
        && !form.has_mistakes()
        && let Err(why) = confirm_password(&shop, &page, form.get("password")).await?
    {
        form.refuse("password", (&why, &why));
    }
    if !form.has_mistakes() {
        form.refusal = S::prepare(&shop, &page, &form).await.err();
    }
    if !form.has_mistakes()
        && form.refusal.is_none()
        && let Some(edits) = edits::<S>(&mut form, &shown, typed, &page.profile)
    {
        match shop.edit_profile(&page.name, &edits).await? {
            Ok(()) => {
                return Ok(Flash::saved(&page).then(&format!("{}/{}", paths::SHOP, S::NAME)));
            }
            Err(NotSaved::Conflict(conflicts)) => form.conflicts = conflicts,
            Err(reason) => form.refusal = Some(reason.words(page.language)),
        }
    }
    form.shown = to_text(&shown);
    let status = form.status();
    Ok(with_status(S::render(&shop, page, form)?, status))
}

fn own_values<S: Section>(profile: &Profile) -> Table {
    let own = profile.written().iter().filter(|(key, _)| S::KEYS.contains(&key.as_str()));
    own.map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn filled<S: Section>(shown: &Table) -> ShopForm {
    let mut form = ShopForm::default();
    S::fill(&mut form, shown);
    form.shown = to_text(shown);
    form
}

/// The edits that bring what the owner changed into the stored profile. `None` after a conflict, which is
/// noted in the form.
fn edits<S: Section>(
    form: &mut ShopForm,
    shown: &Table,
    typed: Table,
    profile: &Profile,
) -> Option<Vec<Edit>> {
    let stored = own_values::<S>(profile);
    let [shown, current] = [shown, &stored].map(|values| S::read(&mut filled::<S>(values)));
    let versions = Versions { shown, typed, current };
    let as_stored = |edit: Edit| Edit { before: value_at(&stored, &edit.path).cloned(), ..edit };
    let edits = Edit::between(&versions.current, &versions.merged(), S::DEPTH);
    let edits = edits.into_iter().filter(|edit| S::KEYS.contains(&edit.path[0].as_str()));
    form.overrules(versions.conflicts()).then(|| edits.map(as_stored).collect())
}
