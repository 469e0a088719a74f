//! The latest edits of the profile, and undoing one.

use actix_web::web::{Form, Query};
use askama::Template;
use serde::Deserialize;

use super::{payment, words};
use crate::{
    console::{Flash, Frame, PageResult, Staff, access::confirm_password, frame::Offset, render},
    domain::{Revision, ShopChange, text::shorten},
    shop::NotSaved,
    web::CurrentShop,
};

const HISTORY: &str = "/console/shop/history";
const PAGE_SIZE: usize = 20;
/// How many changes of one revision are shown. The audit log's export has them all, whole.
const MAX_CHANGES_SHOWN: usize = 12;
const MAX_VALUE_CHARS: usize = 400;
/// Keeps the list of conflicts in a refusal short, since that travels in a cookie.
const MAX_LABEL_CHARS: usize = 100;

#[derive(Template)]
#[template(path = "console/shop/history.html")]
struct HistoryPage {
    page: Frame,
    history: Vec<Revision>,
    from: usize,
}

#[derive(Deserialize)]
pub struct Undo {
    id: String,
    #[serde(default)]
    password: String,
}

pub async fn show(shop: CurrentShop, page: Frame, offset: Query<Offset>) -> PageResult {
    page.require_owner()?;
    let history = shop.store.profile_history().await?;
    render(&HistoryPage { page, history, from: offset.from as usize })
}

pub async fn undo(shop: CurrentShop, staff: Staff, Form(form): Form<Undo>) -> PageResult {
    staff.require_owner()?;
    let history = shop.store.profile_history().await?;
    let Some(revision) = history.iter().find(|revision| revision.id == form.id) else {
        let words =
            staff.t("Thay đổi đó đã quá cũ để hoàn tác.", "That change is too old to undo.");
        return Ok(Flash::refused(words).then(HISTORY));
    };
    let undone = Flash::done(staff.t("Đã hoàn tác.", "Undone."));
    if revision.is_undone_in(&history) {
        return Ok(undone.then(HISTORY));
    }
    let refused =
        |why: String| Flash::refused(format!("{} {why}", staff.t("Chưa hoàn tác.", "Not undone.")));
    if needs_password(revision)
        && let Err(why) = confirm_password(&shop, &staff, &form.password).await?
    {
        return Ok(refused(why).then(HISTORY));
    }
    let flash = match shop.undo_revision(&staff.name, revision).await? {
        Ok(()) => undone,
        Err(NotSaved::Conflict(conflicts)) => {
            let labels = Vec::from_iter(conflicts.iter().map(|it| words::label(&staff, &it.path)));
            let since = staff.t("Sau đó đã có thay đổi khác ở", "There has been a later change to");
            refused(format!("{since}: {}.", shorten(&labels.join(", "), MAX_LABEL_CHARS)))
        }
        Err(reason) => refused(reason.words(staff.language)),
    };
    Ok(flash.then(HISTORY))
}

impl HistoryPage {
    /// The value before and after. Of two long texts, the start that they share is left out.
    fn sides(&self, change: &ShopChange) -> [String; 2] {
        const CONTEXT_CHARS: usize = 40;
        let sides = words::sides(&self.page, change);
        let shared = sides[0].chars().zip(sides[1].chars()).take_while(|(a, b)| a == b).count();
        let is_long = sides.iter().any(|text| text.chars().count() > MAX_VALUE_CHARS);
        let skipped = if is_long { shared.saturating_sub(CONTEXT_CHARS) } else { 0 };
        sides.map(|text| {
            let rest = (skipped > 0).then_some('…').into_iter().chain(text.chars().skip(skipped));
            shorten(&String::from_iter(rest), MAX_VALUE_CHARS)
        })
    }
}

fn details(revision: &Revision) -> Vec<ShopChange> {
    revision.changes.iter().flat_map(words::details).collect()
}

fn needs_password(revision: &Revision) -> bool {
    revision.changes.iter().any(|change| change.path.first().is_some_and(|key| key == payment::KEY))
}
