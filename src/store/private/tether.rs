//! A named pipe that keeps the server running.
//!
//! Each process that uses the server holds the pipe open for writing, and a shell beside the server reads it.
//! The read ends when the last of those processes has gone, however it went, and the shell then stops the server.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
    process::Command,
};

use rustix::fs::{Mode, OFlags};

pub const PIPE: &str = "redis.tether";

/// Runs its arguments as the server. Its standard input is the pipe, and `$0` the pipe's name.
pub const SCRIPT: &str = r#"
exec 3<&0 </dev/null
"$@" 3<&- & server=$!
(read -r _ <&3; exec 3<&-; kill $server) >/dev/null 2>&1 & reader=$!
exec 3<&-
wait $server
kill $reader 2>/dev/null
rm -f "$0"
"#;

pub struct Tether {
    _writer: File,
}

impl Tether {
    /// Makes a new pipe, and also gives the end that [`SCRIPT`] reads.
    pub fn create(folder: &Path) -> io::Result<(Self, File)> {
        // rustix cannot make one on macOS.
        let made = Command::new("/bin/sh")
            .args(["-c", r#"rm -f "$0" && mkfifo -m 600 "$0""#, PIPE])
            .current_dir(folder)
            .env_clear()
            .output()?;
        if !made.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&made.stderr).trim()));
        }
        let reader = open(folder, OFlags::RDONLY)?;
        rustix::fs::fcntl_setfl(&reader, OFlags::empty())?;
        Ok((Self { _writer: open(folder, OFlags::WRONLY)? }, reader))
    }

    /// `None` if no shell reads the pipe, as when the server has been told to stop.
    pub fn hold(folder: &Path) -> Option<Self> {
        open(folder, OFlags::WRONLY).ok().map(|writer| Self { _writer: writer })
    }

    /// Whether the pipe is there and no process holds it, so that the server is about to stop.
    pub fn is_released(folder: &Path) -> bool {
        matches!(open(folder, OFlags::RDONLY).and_then(|mut pipe| pipe.read(&mut [0])), Ok(0))
    }
}

/// Opens one end without waiting for the other.
fn open(folder: &Path, end: OFlags) -> io::Result<File> {
    let flags = end | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(folder.join(PIPE), flags, Mode::empty())?.into())
}
