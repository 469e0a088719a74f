//! A clock that a test can move: the system's time plus an offset.
//!
//! The bot and Redis run under libfaketime, which reads the offset from a file whenever they ask the time.
//! Monotonic time is left alone, so their timeouts and intervals still take as long as they say.
//! The test and its fakes get the same time from [`now`].

use std::{
    cell::RefCell,
    env::consts::ARCH,
    fs,
    path::PathBuf,
    process::Command,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use jiff::{SignedDuration, Timestamp};
use tempfile::TempDir;

use super::World;

/// How long a lease lasts that its holder does not renew.
const LEASE: SignedDuration = SignedDuration::from_secs(10);

thread_local! {
    /// How far this thread's test has moved its clock. Tests run side by side, each on its own thread.
    static OFFSET: RefCell<Arc<Mutex<SignedDuration>>> = RefCell::default();
}

/// The time on this test's clock.
pub fn now() -> Timestamp {
    Timestamp::now() + *offset().lock().unwrap()
}

/// Starts a thread that shares this test's clock. Any other new thread has the system's.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let shared = offset();
    thread::spawn(move || {
        OFFSET.set(shared);
        work()
    })
}

fn offset() -> Arc<Mutex<SignedDuration>> {
    OFFSET.with_borrow(Arc::clone)
}

impl World {
    /// Moves the clock of the bots, Redis and the fakes by whole seconds, or back if `by` is negative.
    /// It waits until no lease is held, since that would lapse under its holder.
    #[track_caller]
    pub fn advance_clock(&self, by: SignedDuration) {
        let clock = self.clock();
        self.redis.while_no_lease_is_held(|| clock.advance(by));
    }

    /// Spares a test the time that a dead process's leases last.
    #[track_caller]
    pub fn lapse_leases(&self) {
        self.clock().advance(LEASE);
    }
}

/// Dropping this puts the test back on the system's time.
pub struct Clock {
    library: PathBuf,
    folder: TempDir,
    offset: Arc<Mutex<SignedDuration>>,
}

impl Clock {
    #[track_caller]
    pub fn new() -> Self {
        let (library, folder) = (find_libfaketime(), tempfile::tempdir().unwrap());
        let clock = Self { library, folder, offset: offset() };
        clock.advance(SignedDuration::ZERO);
        clock
    }

    /// The environment that puts a program on this clock.
    pub fn env(&self) -> Vec<(String, String)> {
        [
            // With libc ahead of it, Debian's Redis does not use jemalloc, which deadlocks with libfaketime.
            ("LD_PRELOAD", format!("{} libc.so.6", self.library.display())),
            ("FAKETIME_TIMESTAMP_FILE", self.offset_file().display().to_string()),
            ("FAKETIME_NO_CACHE", "1".into()),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1".into()),
            ("NO_FAKE_STAT", "1".into()),
        ]
        .map(|(name, value)| (name.to_owned(), value))
        .into()
    }

    #[track_caller]
    fn advance(&self, by: SignedDuration) {
        assert_eq!(by.subsec_nanos(), 0, "the clock moves by whole seconds");
        let mut offset = self.offset.lock().unwrap();
        *offset += by;
        // Renamed into place, so that no program reads half of it.
        let draft = self.folder.path().join("draft");
        fs::write(&draft, format!("{:+}\n", offset.as_secs())).unwrap();
        fs::rename(draft, self.offset_file()).unwrap();
    }

    fn offset_file(&self) -> PathBuf {
        self.folder.path().join("offset")
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        *self.offset.lock().unwrap() = SignedDuration::ZERO;
    }
}

/// The shared memory that libfaketime makes for this process, and leaves behind if it is killed.
pub fn leftovers(command: &Command, pid: u32) -> Vec<String> {
    if !command.get_envs().any(|(name, _)| name == "FAKETIME_TIMESTAMP_FILE") {
        return Vec::new();
    }
    vec![format!("/dev/shm/faketime_shm_{pid}"), format!("/dev/shm/sem.faketime_sem_{pid}")]
}

/// The build for programs with threads. `tests/install.sh` looks in the same folders.
#[track_caller]
fn find_libfaketime() -> PathBuf {
    [&format!("/usr/lib/{ARCH}-linux-gnu"), "/usr/lib64", "/usr/lib", "/usr/local/lib"]
        .into_iter()
        .map(|folder| PathBuf::from(folder).join("faketime/libfaketimeMT.so.1"))
        .find(|library| library.exists())
        .expect(
            "tests that move the clock need Linux and libfaketime; tests/install.sh installs it",
        )
}
