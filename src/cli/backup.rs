//! `shopbot backup` and `shopbot restore`.

use std::{
    fs::File,
    io::{BufReader, BufWriter},
    path::{Path, PathBuf},
};

use anyhow::Context;
use tempfile::NamedTempFile;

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
}

pub async fn back_up(BackupArgs { file }: BackupArgs) -> anyhow::Result<()> {
    let work = super::with_store(async |store, _| {
        // Readable only by its owner, and put in place whole, so that a failure leaves an earlier backup.
        let folder =
            file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut out = BufWriter::new(NamedTempFile::new_in(folder)?);
        store.back_up(&mut out).await?;
        let written = out.into_inner()?;
        written.as_file().sync_all()?;
        Ok(written.persist(&file)?)
    });
    work.await.with_context(|| format!("cannot back up to {}", file.display()))?;
    println!(
        "Backed up to {}. It holds customers' messages and tokens: keep it private.",
        file.display()
    );
    Ok(())
}

pub async fn restore(RestoreArgs { file, replace }: RestoreArgs) -> anyhow::Result<()> {
    let open = || File::open(&file).map(BufReader::new);
    let work = super::with_store(async |store, _| Ok(store.restore(open, replace).await?));
    work.await.with_context(|| format!("cannot restore {}", file.display()))?;
    println!("Restored {}.", file.display());
    Ok(())
}
