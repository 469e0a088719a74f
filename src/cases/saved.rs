//! A saved case as checks, and as an eval file.

use serde::Serialize;

use super::{Checks, Figure, judge::normalise};
use crate::{
    config::Profile,
    crypto::sha256,
    domain::{CaseId, Language, SavedCase, ShopDigest, StaffSettings},
    sentences::disclosure,
};

/// Why a case is not saved.
pub enum Flaw {
    SaysNothing,
    TooLong,
    ChecksNothing,
    /// Any reply would have this.
    AlwaysMet(String),
    /// No reply could both have this and lack what it must.
    NeverMet(String),
}

impl From<&SavedCase> for Checks {
    fn from(case: &SavedCase) -> Self {
        let mut checks = Self { flagged: case.answers_alone.then_some(false), ..Self::default() };
        for line in &case.has {
            match line.parse() {
                Ok(figure) => checks.states.push(figure),
                Err(_) => checks.reply_has.push(alternatives(line).collect()),
            }
        }
        for text in case.lacks.iter().flat_map(|line| alternatives(line)) {
            match text.parse() {
                Ok(figure) => checks.never_states.push(figure),
                Err(_) => checks.reply_lacks.push(text),
            }
        }
        checks
    }
}

fn alternatives(line: &str) -> impl Iterator<Item = String> {
    line.split('|').map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

pub fn find_flaw(case: &SavedCase, profile: &Profile) -> Option<Flaw> {
    let SavedCase { name, say, has, lacks, .. } = case;
    let mut lines = say.iter().chain(has).chain(lacks).chain([name]);
    if say.is_empty() {
        return Some(Flaw::SaysNothing);
    } else if say.len() > SavedCase::MAX_TURNS
        || has.len().max(lacks.len()) > SavedCase::MAX_CHECKS
        || lines.any(|line| line.chars().count() > SavedCase::MAX_LINE_CHARS)
    {
        return Some(Flaw::TooLong);
    }
    let checks = Checks::from(case);
    if checks.is_empty() {
        return Some(Flaw::ChecksNothing);
    }
    // A chat's first reply opens with one of these.
    let openings = [Language::Vi, Language::En].map(|it| disclosure(profile, it)).concat();
    let is_always_said = |text: &String| {
        let text = normalise(text);
        text.chars().filter(|c| c.is_alphanumeric()).count() < 2
            || say.len() == 1 && normalise(&openings).contains(&text)
    };
    if let Some(text) = checks.reply_has.iter().flatten().find(|text| is_always_said(text)) {
        return Some(Flaw::AlwaysMet(text.clone()));
    }
    let bans = Checks { reply_has: Vec::new(), states: Vec::new(), ..checks };
    let is_banned = |text: String| !bans.judge_words(&text, "").is_empty();
    has.iter().find(|line| alternatives(line).all(is_banned)).cloned().map(Flaw::NeverMet)
}

pub fn id_of(case: &SavedCase) -> CaseId {
    CaseId(digest(&(&case.say, &case.has, &case.lacks, case.answers_alone)))
}

/// Changes with whatever the model is told about the shop, except for the clock and the stock.
pub fn shop_digest(profile: &Profile, settings: &StaffSettings, model: &str) -> ShopDigest {
    let imports = profile.catalogue.imports().iter().map(|product| {
        let variants = Vec::from_iter(product.variants.iter().map(|it| (&it.name, it.price)));
        (&product.name, &product.description, variants)
    });
    let (imports, lessons) = (Vec::from_iter(imports), Vec::from_iter(settings.lessons.values()));
    let note = settings.current_note().map(|note| &note.text);
    ShopDigest(digest(&(&profile.version, imports, lessons, note, &settings.sold_out, model)))
}

fn digest(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("it is plain data");
    hex::encode(&sha256(&[&json[..]])[..8])
}

/// The cases as a file for `shopbot eval`.
pub fn eval_file<'a>(cases: impl Iterator<Item = &'a SavedCase>) -> String {
    let mut file = "# Run these with `shopbot eval FILE`.\nwithout_orders = true\n".to_owned();
    let written = |figures: Vec<Figure>| Vec::from_iter(figures.iter().map(Figure::to_string));
    for case in cases {
        let checks = Checks::from(case);
        let keys: [(_, Option<toml::Value>); 7] = [
            ("name", Some(case.name.as_str().into())),
            ("say", Some(case.say.clone().into())),
            ("reply_has", Some(checks.reply_has.into())),
            ("reply_lacks", Some(checks.reply_lacks.into())),
            ("states", Some(written(checks.states).into())),
            ("never_states", Some(written(checks.never_states).into())),
            ("flagged", checks.flagged.map(Into::into)),
        ];
        file.push_str("\n[[case]]\n");
        for (key, value) in keys {
            if let Some(value) = value.filter(|it| !it.as_array().is_some_and(Vec::is_empty)) {
                file.push_str(&format!("{key} = {value}\n"));
            }
        }
    }
    file
}
