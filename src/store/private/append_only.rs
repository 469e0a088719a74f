//! The server's append-only files: mending what a power cut leaves, and keeping no stray copy of them.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::FileExt,
    path::Path,
};

pub const FOLDER: &str = "appendonlydir";
const MANIFEST: &str = "appendonly.aof.manifest";
/// Ends the name of a file's copy from before it was mended.
const COPY_SUFFIX: &str = ".before-repair";
/// Starts the name of what a rewrite has written so far.
const REWRITE_PREFIX: &str = "temp-rewriteaof-";
const BLOCK: u64 = 64 * 1024;

/// Clears up after a crash. No server may be running in the folder.
pub fn recover(folder: &Path) -> io::Result<()> {
    remove_files(folder, |name| name.starts_with(REWRITE_PREFIX));
    newest_file(folder).map_or(Ok(()), |name| cut_zero_tail(folder, &name))
}

/// Removes each copy whose original the server has since rewritten, so that erased text stays in neither.
pub fn remove_outdated_copies(folder: &Path) {
    remove_files(folder, |name| {
        name.strip_suffix(COPY_SUFFIX).is_some_and(|name| !folder.join(FOLDER).join(name).exists())
    });
}

/// The file that was being appended to. The manifest's lines read `file NAME seq 1 type i`.
fn newest_file(folder: &Path) -> Option<String> {
    let manifest = fs::read_to_string(folder.join(FOLDER).join(MANIFEST)).ok()?;
    let line = manifest.lines().rfind(|line| line.contains(" type i"))?;
    let name = line.split(' ').nth(1)?;
    folder.join(FOLDER).join(name).exists().then(|| name.to_owned())
}

/// A power cut can leave a file longer than what reached the disk, with zeros for the rest. Every whole command
/// ends in a newline, so the zeros belong to none. Redis itself drops a command that is left cut short.
fn cut_zero_tail(folder: &Path, name: &str) -> io::Result<()> {
    let path = folder.join(FOLDER).join(name);
    let file = File::options().read(true).write(true).open(&path)?;
    let length = file.metadata()?.len();
    let written = length_without_zeros(&file, length)?;
    if written == length {
        return Ok(());
    }
    let copy = folder.join(format!("{name}{COPY_SUFFIX}"));
    fs::copy(&path, &copy)?;
    File::open(&copy)?.sync_all()?;
    file.set_len(written)?;
    tracing::warn!(
        "{} ended in {} zero bytes, as after a power cut, and they were cut off; the file as it was is in {}",
        path.display(),
        length - written,
        copy.display()
    );
    file.sync_all()
}

fn length_without_zeros(file: &File, mut end: u64) -> io::Result<u64> {
    while end > 0 {
        let start = end.saturating_sub(BLOCK);
        let mut block = vec![0; (end - start) as usize];
        file.read_exact_at(&mut block, start)?;
        if let Some(last) = block.iter().rposition(|&byte| byte != 0) {
            return Ok(start + last as u64 + 1);
        }
        end = start;
    }
    Ok(0)
}

fn remove_files(folder: &Path, is_unwanted: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(&is_unwanted)
            && let Err(error) = fs::remove_file(entry.path())
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!("cannot remove {}: {error}", entry.path().display());
        }
    }
}
