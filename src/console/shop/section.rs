//! Showing and saving a form for some keys of the profile. Only the values that the owner changed are saved.

use actix_web::{
    Resource,
    web::{self, Form},
};
use toml::Table;

use super::form::ShopForm;
use crate::{
    config::{
        Edit,
        written::{set_value, to_text, value_at},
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
    /// How many levels of keys are compared to find edits and conflicts. With 2, two people can edit different
    /// entries of one table; with 1, the table is a single value.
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
    let own = page.profile.written().iter().filter(|(key, _)| S::KEYS.contains(&key.as_str()));
    let shown = Table::from_iter(own.map(|(key, value)| (key.clone(), value.clone())));
    let form = filled::<S>(&shown);
    S::render(&shop, page, form)
}

async fn save<S: Section>(
    shop: CurrentShop,
    page: Frame,
    Form(fields): Form<Vec<(String, String)>>,
) -> PageResult {
    page.require_owner()?;
    let mut form = ShopForm::typed(fields);
    let mut shown: Table = form.get("shown").parse().map_err(|_| Problem::StaleForm)?;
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
    if !form.has_mistakes() && form.refusal.is_none() {
        match shop.edit_profile(&page.name, &edits::<S>(&shown, &typed)).await? {
            Ok(()) => {
                return Ok(Flash::saved(&page).then(&format!("{}/{}", paths::SHOP, S::NAME)));
            }
            Err(NotSaved::Conflict(conflicts)) => {
                // She is shown these now, so saving again replaces them.
                for conflict in &conflicts {
                    set_value(&mut shown, &conflict.path, conflict.current.clone());
                }
                form.conflicts = conflicts;
            }
            Err(reason) => form.refusal = Some(reason.words(page.language)),
        }
    }
    form.shown = to_text(&shown);
    let status = form.status();
    Ok(with_status(S::render(&shop, page, form)?, status))
}

fn filled<S: Section>(shown: &Table) -> ShopForm {
    let mut form = ShopForm::default();
    S::fill(&mut form, shown);
    form.shown = to_text(shown);
    form
}

/// The edits that the owner made. It compares with the untouched form, so that a default, or `"35k"` for
/// `35000`, is not taken for a change.
fn edits<S: Section>(shown: &Table, typed: &Table) -> Vec<Edit> {
    let untouched = S::read(&mut filled::<S>(shown));
    let as_shown = |edit: Edit| Edit { before: value_at(shown, &edit.path).cloned(), ..edit };
    let edits = Edit::between(&untouched, typed, S::DEPTH).into_iter().map(as_shown);
    edits.filter(|edit| S::KEYS.contains(&edit.path[0].as_str())).collect()
}
