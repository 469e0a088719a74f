//! A Redis server of shopbot's own, on a Unix socket in a folder that only its user can enter.
//!
//! The bot and any commands share one server. Whoever comes first starts it, and it stops after the last.

mod append_only;
mod failure;
mod server;
mod tether;

use std::{
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    time::Duration,
};

use tempfile::TempDir;
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use self::server::Server;

/// The wait before a restart doubles from the first of these to the second while the server keeps ending.
const MIN_RESTART_DELAY: Duration = Duration::from_millis(100);
const MAX_RESTART_DELAY: Duration = Duration::from_secs(15);
/// A server that has run this long is restarted promptly again.
const STABLE_AFTER: Duration = Duration::from_secs(60);
const CLEAN_UP_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum PrivateRedisError {
    #[error(
        "no valkey-server or redis-server is on PATH; install one (7.0 or later), or set REDIS_URL"
    )]
    NotInstalled,
    #[error("another shopbot is using DATA_DIR {0}; stop it, or set REDIS_URL to run several")]
    InUse(PathBuf),
    #[error("DATA_DIR {0} is too long a path for a Unix socket; choose a shorter one")]
    PathTooLong(PathBuf),
    #[error(
        "an earlier Redis is still running in DATA_DIR {0} and does not answer; end it by the pid in redis.pid"
    )]
    Stuck(PathBuf),
    #[error("the disk that holds DATA_DIR {0} is full; free some space on it")]
    DiskFull(PathBuf),
    #[error(
        "the private Redis's files in {0} are damaged. Move that folder elsewhere and run `shopbot restore FILE`. \
         With no recent backup, copy the folder and run `redis-check-aof --fix {0}/appendonly.aof.manifest`, \
         which drops everything after the damage"
    )]
    Damaged(PathBuf),
    #[error("the private Redis ended, and its log says: {0}")]
    Exited(String),
    #[error("cannot use DATA_DIR {0}: {1}")]
    Folder(PathBuf, io::Error),
}

impl PrivateRedisError {
    fn in_folder(folder: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull => Self::DiskFull(folder.to_owned()),
            _ => Self::Folder(folder.to_owned(), error),
        }
    }
}

/// Keeps the folder's server running. Dropping it lets the server stop; [`Self::stop`] also waits for that.
pub struct PrivateRedis {
    url: String,
    stop: DropGuard,
    supervisor: JoinHandle<()>,
}

impl PrivateRedis {
    /// For the bot or a restore. A second owner of the same folder is refused.
    pub async fn own(folder: &Path) -> Result<Self, PrivateRedisError> {
        let lock = try_lock(folder, "shopbot.lock")?
            .ok_or_else(|| PrivateRedisError::InUse(folder.to_owned()))?;
        Self::open(folder, lock).await
    }

    /// For a command, which may run beside the bot and other commands.
    pub async fn visit(folder: &Path) -> Result<Self, PrivateRedisError> {
        Self::open(folder, ()).await
    }

    /// An empty server that keeps nothing.
    pub async fn throwaway() -> Result<Self, PrivateRedisError> {
        let temporary = TempDir::with_prefix("shopbot-")
            .map_err(|error| PrivateRedisError::in_folder(&std::env::temp_dir(), error))?;
        let folder = temporary.path().to_owned();
        Self::open(&folder, temporary).await
    }

    /// Whether a server has ever run in the folder. True also if the folder cannot be read.
    pub fn has_run_in(folder: &Path) -> bool {
        folder.join(append_only::FOLDER).try_exists().unwrap_or(true)
    }

    /// The size of the server's files in the folder.
    pub(super) fn bytes_in(folder: &Path) -> u64 {
        let files = fs::read_dir(folder.join(append_only::FOLDER)).into_iter().flatten().flatten();
        files.filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    }

    pub fn url(&self) -> String {
        self.url.clone()
    }

    pub async fn stop(self) {
        drop(self.stop);
        let _ = self.supervisor.await;
    }

    /// `held` is dropped once this process has left the server.
    async fn open(folder: &Path, held: impl Send + 'static) -> Result<Self, PrivateRedisError> {
        let server = Server::join_or_start(folder).await?;
        let stop = CancellationToken::new();
        let supervision = supervise(server, folder.to_owned(), stop.clone());
        let supervisor = tokio::spawn(async move {
            supervision.await;
            drop(held);
        });
        Ok(Self { url: server::url(folder), stop: stop.drop_guard(), supervisor })
    }
}

/// Starts the server again whenever it ends, until `stop`.
async fn supervise(mut server: Server, folder: PathBuf, stop: CancellationToken) {
    let mut delay = MIN_RESTART_DELAY;
    loop {
        let started = Instant::now();
        if stop.run_until_cancelled(watch(&mut server, &folder)).await.is_none() {
            append_only::remove_outdated_copies(&folder);
            return server.leave(&folder).await;
        }
        if started.elapsed() >= STABLE_AFTER {
            delay = MIN_RESTART_DELAY;
        }
        match stop.run_until_cancelled(restart(&folder, &mut delay)).await {
            Some(restarted) => server = restarted,
            None => return,
        }
    }
}

/// Returns when the server ends.
async fn watch(server: &mut Server, folder: &Path) {
    while timeout(CLEAN_UP_INTERVAL, server.ended()).await.is_err() {
        append_only::remove_outdated_copies(folder);
    }
}

async fn restart(folder: &Path, delay: &mut Duration) -> Server {
    let mut cause = failure::diagnose(folder);
    loop {
        tracing::error!("the private Redis stopped, and starts again in {delay:?}: {cause}");
        sleep(*delay).await;
        *delay = MAX_RESTART_DELAY.min(*delay * 2);
        match Server::join_or_start(folder).await {
            Ok(server) => return server,
            Err(error) => cause = error,
        }
    }
}

fn try_lock(folder: &Path, name: &str) -> Result<Option<File>, PrivateRedisError> {
    let attempt = || {
        fs::create_dir_all(folder)?;
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
        let file = File::create(folder.join(name))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    };
    attempt().map_err(|error| PrivateRedisError::in_folder(folder, error))
}
