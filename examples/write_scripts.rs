//! Writes each Lua script, as Redis gets it, into the folder that is named. `make lint` checks them there.

use std::{env, fs, path::PathBuf};

use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).context("usage: write_scripts FOLDER")?);
    fs::create_dir_all(&folder)?;
    for (name, source) in shopbot::store::assembled_scripts() {
        fs::write(folder.join(name).with_extension("lua"), source)?;
    }
    Ok(())
}
