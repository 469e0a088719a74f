//! `shopbot shop export`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use toml::Table;

use super::data::{Data, Usage};
use crate::{
    config::{
        Env, Settings, read_toml,
        written::{FILE_ONLY_KEYS, to_text},
    },
    sandbox::sample::SHOP_FILE,
    shop::attachment,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the stored profile as DIR/shop.toml, with its pictures and documents in DIR/files
    Export { dir: PathBuf },
}

pub async fn run(Command::Export { dir }: Command) -> anyhow::Result<()> {
    let (data, path) = (Data::locate()?, dir.join(SHOP_FILE));
    ensure!(!path.exists(), "{} exists; name another folder", path.display());
    let sources = sources(&Settings::from_env(&Env::load()?)?.shop_file);
    let work = data.with_store(Usage::Empty, async |store| {
        ensure!(!store.profile_version().await?.is_empty(), "{data} holds no profile yet");
        let profile = data.profile(store).await;
        ensure!(!profile.version.is_empty(), "the stored profile cannot be read");
        for reference in profile.attachments().keys() {
            let bytes = attachment(store, reference).await?;
            write(
                &dir.join(reference),
                &bytes.with_context(|| format!("{reference} is missing"))?,
            )?;
        }
        let mut written = profile.written().clone();
        written.entry("name").or_insert(profile.name.as_str().into());
        written.extend(sources);
        // Last, so that a bot which watches this folder finds the files that it names.
        write(&path, to_text(&written).as_bytes())
    });
    work.await.with_context(|| format!("cannot export to {}", dir.display()))?;
    println!("Wrote {}.", path.display());
    Ok(())
}

/// The tables that only the present shop file has, so that the export can take its place.
fn sources(shop_file: &Path) -> Table {
    let mut table: Table = read_toml(shop_file).unwrap_or_default();
    table.retain(|key, _| FILE_ONLY_KEYS.contains(&key));
    table
}

fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, bytes)?)
}
