//! What `orders check` and `products check` share.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::Arc,
};

use super::data::Data;
use crate::{
    config::{Env, Profile, Settings},
    domain::text::for_terminal,
    shop::load_profile,
    table::{ColumnReport, Remarks},
};

/// The shop's profile. A file that is named on the command line can be checked without a shop file.
pub async fn profile(env: &Env, names_a_file: bool) -> anyhow::Result<Profile> {
    let settings = Settings::from_env(env)?;
    let (has_file, load) = (settings.expects_shop_file(), || Profile::load(&settings.shop_file));
    let of_file = if has_file { load()? } else { Profile::unnamed() };
    let of_file = Arc::new(of_file);
    let stored = Data::of(env)?.peek(async |store| load_profile(store, &of_file).await).await;
    match stored {
        Some(profile) => Ok(profile),
        None if has_file || names_a_file => Ok(Arc::unwrap_or_clone(of_file)),
        None => Ok(load()?),
    }
}

pub fn columns<F: Copy + Display + PartialEq>(columns: &ColumnReport<F>) -> Vec<String> {
    let mut lines = vec![match &columns.sheet {
        Some(sheet) => format!("Columns of the sheet {sheet}:"),
        None => "Columns:".to_owned(),
    }];
    lines.extend(columns.used().map(|(header, field)| format!("  {field:<16}{header}")));
    if !columns.ignored().is_empty() {
        lines.push(format!("Not kept: {}", columns.ignored().join(", ")));
    }
    lines
}

pub fn remarks(title: &str, remarks: &Remarks<impl Display>) -> Vec<String> {
    let mut lines = vec![format!("{title}: {}", remarks.count)];
    lines.extend(remarks.first.iter().map(|remark| format!("  {remark}")));
    if remarks.unlisted() > 0 {
        lines.push(format!("  and {} more", remarks.unlisted()));
    }
    lines
}

pub fn on_one_line(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" | ")
}

/// Prints `lines`, which quote a file, so that a terminal obeys nothing in them.
pub fn print(lines: &[String]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{}", for_terminal(line)))?)
}
