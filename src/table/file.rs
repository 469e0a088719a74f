//! A spreadsheet file, of whichever kind its first bytes show.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use jiff::Timestamp;
use tokio::{sync::Mutex, task::spawn_blocking};

use super::{
    delimited,
    flaw::{FileCause, Flaw},
    grid::Table,
    schema::Schema,
    xlsx,
};

const MAX_FILE_MIB: u64 = 128;

pub fn parse(bytes: &[u8], schema: &impl Schema) -> Result<Table, Flaw> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => xlsx::read(bytes, schema),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Err(Flaw::whole(FileCause::OldWorkbook)),
        _ => delimited::read(bytes, schema),
    }
}

/// Runs `read` on a thread of its own, one upload at a time, so that a form sent twice does not double the memory.
pub async fn read_in_turn<T, E>(
    read: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, E>
where
    T: Send + 'static,
    E: From<Flaw> + Send + 'static,
{
    static READING: Mutex<()> = Mutex::const_new(());
    let turn = READING.lock().await;
    let read = spawn_blocking(move || {
        let _turn = turn;
        read()
    });
    read.await.unwrap_or_else(|_| Err(Flaw::whole(FileCause::Interrupted).into()))
}

/// The file's bytes, and when it was saved. Fails if it is too large.
/// `records` names what its rows hold, in the plural, for that error.
pub fn contents(path: &Path, records: &str) -> io::Result<(Vec<u8>, Timestamp)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > MAX_FILE_MIB << 20 {
        return Err(io::Error::other(format!(
            "the file is larger than {MAX_FILE_MIB} MiB; move old {records} out of it"
        )));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(MAX_FILE_MIB << 20).read_to_end(&mut bytes)?;
    Ok((bytes, metadata.modified()?.try_into().map_err(io::Error::other)?))
}
