//! `shopbot init`: a starter shop file, orders file and `.env`.

use std::{
    env::set_current_dir,
    fs::{self, OpenOptions},
    io::{self, ErrorKind, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::data::Data;
use crate::{config::Env, domain::text::for_terminal, sandbox::sample};

const ENV_EXAMPLE: &str = include_str!("../../.env.example");
/// File modes, before the umask.
const ORDINARY: u32 = 0o666;
const OWNER_ONLY: u32 = 0o600;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write to. Files that are already there are kept
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub async fn run(Args { dir }: Args) -> anyhow::Result<()> {
    let shown =
        |path: &Path| for_terminal(&path.strip_prefix(".").unwrap_or(path).to_string_lossy());
    fs::create_dir_all(&dir).with_context(|| format!("cannot make the folder {}", shown(&dir)))?;
    set_current_dir(&dir).with_context(|| format!("cannot open the folder {}", shown(&dir)))?;
    let is_set_up = has_stored_profile().await;
    let profile = sample::files().map(|(name, text)| (name, text, ORDINARY));
    let env = (".env", ENV_EXAMPLE.to_owned(), OWNER_ONLY);
    for (name, text, mode) in profile.into_iter().filter(|_| !is_set_up).chain([env]) {
        let path = dir.join(name);
        match write_new(Path::new(name), &text, mode) {
            Ok(()) => println!("Wrote {}", shown(&path)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                println!("Kept  {}, which was already there", shown(&path));
            }
            Err(error) => return Err(error).context(format!("cannot write {}", shown(&path))),
        }
    }
    if is_set_up {
        println!("This shop is already set up, so no sample was written. Edit it in the console.");
        return Ok(());
    }
    let place = if dir == Path::new(".") { String::new() } else { format!(", in {}", shown(&dir)) };
    println!(
        "
Next{place}:
  1. Describe your shop in shop.toml, and replace the sample rows of orders.csv.
  2. Try it, with no key or account:  shopbot chat
  3. Start the bot:  shopbot serve
  4. Add your Claude key and Messenger or Zalo at /console/setup, or put them in .env."
    );
    Ok(())
}

/// Whether Redis holds a profile, which a sample shop file would be imported over.
async fn has_stored_profile() -> bool {
    let Some(data) = Env::load().ok().and_then(|env| Data::of(&env).ok()) else { return false };
    let version = data.peek(async |store| store.profile_version().await.map(Some)).await;
    version.is_some_and(|version| !version.is_empty())
}

fn write_new(path: &Path, text: &str, mode: u32) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?;
    // A second run would keep half a file as the owner's own.
    file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
