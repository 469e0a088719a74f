//! `shopbot backup` and `shopbot restore`.

use std::{
    fs::File,
    io::{self, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};

use super::data::{Data, Usage};
use crate::{
    config::Env,
    store::{BackupContents, BackupFile, Store},
};

#[derive(clap::Args)]
pub struct BackupArgs {
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    file: PathBuf,
    /// Delete what the store holds now
    #[arg(long)]
    replace: bool,
    /// Go ahead on a Redis that cannot tell whether a bot is running; stop every bot first
    #[arg(long)]
    assume_stopped: bool,
}

pub async fn back_up(BackupArgs { file }: BackupArgs) -> anyhow::Result<()> {
    let data = Data::locate()?;
    let work = data.with_store(Usage::SetUp, async |store| {
        let folder =
            file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let old =
            contents(&file)?.context("that file is not a backup, so it was kept; name another")?;
        let stop = super::stop_signal();
        let mut out = BackupFile::create(folder, ".shopbot-partial-", 0)?;
        let written = tokio::select! {
            written = store.back_up(&mut out) => written?,
            () = stop => bail!("it was interrupted; the next one may wait 30 s before it begins"),
        };
        if let Some(loss) = loss(old, written) {
            bail!(
                "that backup holds {loss} and {data} holds none, so it was kept. {}. \
                 To back up all the same, name another file",
                data.likely_cause()
            );
        }
        Ok(out.put_at(&file)?)
    });
    work.await.with_context(|| format!("cannot back up to {}", file.display()))?;
    println!(
        "Backed up {data} to {}. It holds customers' messages and tokens: keep it private.",
        file.display()
    );
    Ok(())
}

pub async fn restore(args: RestoreArgs) -> anyhow::Result<()> {
    let (data, RestoreArgs { file, replace, assume_stopped }) = (Data::of(&Env::load()?)?, args);
    let open = || File::open(&file).map(BufReader::new);
    let work = data.with_store_for_restore(async |store| {
        Ok(store.restore(open, replace, assume_stopped).await?)
    });
    work.await.with_context(|| format!("cannot restore {}", file.display()))?;
    println!("Restored {} into {data}.", file.display());
    Ok(())
}

fn contents(backup: &Path) -> io::Result<Option<BackupContents>> {
    if !backup.is_file() {
        return Ok(Some(BackupContents::default()));
    }
    Store::backup_contents(BufReader::new(File::open(backup)?))
}

/// What would be lost if a backup of the wrong store took the old one's place.
fn loss(old: BackupContents, new: BackupContents) -> Option<&'static str> {
    if old.has_customers && !new.has_customers {
        return Some("customers or orders");
    }
    // A store whose events have all expired has no last one.
    (old.last_event_ms? > new.last_event_ms?).then_some("later events")
}
