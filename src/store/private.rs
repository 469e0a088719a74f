//! A Redis server of shopbot's own, on a Unix socket in a folder that only its user can enter.

use std::{
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use tempfile::TempDir;
use tokio::{
    process::{Child, ChildStdin, Command},
    task::JoinHandle,
    time::{Instant, sleep},
};
use tokio_util::sync::{CancellationToken, DropGuard};

const SOCKET: &str = "redis.sock";
const LOG: &str = "redis.log";
/// Runs the server, and stops it when its standard input closes, as it does however shopbot ends.
const TETHER: &str =
    r#"exec 3<&0; (read -r _ <&3; kill $$) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-"#;

const POLL: Duration = Duration::from_millis(5);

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
        "an earlier Redis is still running in DATA_DIR {0} and does not stop; end it by the pid in redis.pid"
    )]
    Stuck(PathBuf),
    #[error("the private Redis did not start: {0}")]
    Exited(String),
    #[error("cannot use DATA_DIR {0}: {1}")]
    Folder(PathBuf, io::Error),
}

/// Dropping it stops the server too; [`Self::stop`] also waits for that.
pub struct PrivateRedis {
    url: String,
    stop: DropGuard,
    supervisor: JoinHandle<()>,
}

/// Who starts the server, and so what it is for.
enum Role {
    /// The bot, which holds the folder's lock and restarts the server.
    Owner {
        _lock: File,
    },
    /// A command that found none running. It gives way to the bot.
    Visitor,
    Throwaway {
        _folder: TempDir,
    },
}

struct Server {
    process: Child,
    tether: Option<ChildStdin>,
}

impl PrivateRedis {
    /// The bot's own server. A second bot on the same folder is refused.
    pub async fn own(folder: &Path) -> Result<Self, PrivateRedisError> {
        let lock = try_lock(folder, "shopbot.lock")?
            .ok_or_else(|| PrivateRedisError::InUse(folder.to_owned()))?;
        Self::start(folder, Role::Owner { _lock: lock }).await
    }

    /// The URL of the folder's server, and a server started for the purpose if none is running.
    pub async fn visit(folder: &Path) -> Result<(String, Option<Self>), PrivateRedisError> {
        if try_lock(folder, "redis.lock")?.is_none() && command(folder, "PING").await {
            return Ok((url(folder), None));
        }
        Ok((url(folder), Some(Self::start(folder, Role::Visitor).await?)))
    }

    /// An empty server that keeps nothing.
    pub async fn throwaway() -> Result<Self, PrivateRedisError> {
        let temporary = TempDir::with_prefix("shopbot-");
        let temporary =
            temporary.map_err(|error| PrivateRedisError::Folder(std::env::temp_dir(), error))?;
        let folder = temporary.path().to_owned();
        Self::start(&folder, Role::Throwaway { _folder: temporary }).await
    }

    pub fn url(&self) -> String {
        self.url.clone()
    }

    pub async fn stop(self) {
        drop(self.stop);
        let _ = self.supervisor.await;
    }

    async fn start(folder: &Path, role: Role) -> Result<Self, PrivateRedisError> {
        if std::path::absolute(folder.join(SOCKET))
            .is_ok_and(|socket| socket.as_os_str().len() > 103)
        {
            return Err(PrivateRedisError::PathTooLong(folder.to_owned()));
        }
        let server = Server::start(folder, &role).await?;
        let stop = CancellationToken::new();
        let supervisor = tokio::spawn(supervise(server, folder.to_owned(), role, stop.clone()));
        Ok(Self { url: url(folder), stop: stop.drop_guard(), supervisor })
    }
}

async fn supervise(mut server: Server, folder: PathBuf, role: Role, stop: CancellationToken) {
    while stop.run_until_cancelled(server.process.wait()).await.is_some() {
        server.tether = None;
        if !matches!(role, Role::Owner { .. }) {
            return;
        }
        tracing::error!("the private Redis stopped; starting it again");
        match Server::start(&folder, &role).await {
            Ok(restarted) => server = restarted,
            Err(error) => {
                tracing::error!("{error}");
                sleep(Duration::from_secs(2)).await;
            }
        }
    }
    server.tether = None;
    let _ = server.process.wait().await;
}

impl Server {
    async fn start(folder: &Path, role: &Role) -> Result<Self, PrivateRedisError> {
        let program = which::which("valkey-server").or_else(|_| which::which("redis-server"));
        let program = program.map_err(|_| PrivateRedisError::NotInstalled)?;
        let in_folder = |error| PrivateRedisError::Folder(folder.to_owned(), error);
        // The server holds this lock as its standard output: Redis itself would share its files with another.
        let lock = take_over(folder, role).await?;
        let log = File::create(folder.join(LOG)).map_err(in_folder)?;
        let mut process = Command::new("/bin/sh")
            .args(["-c", TETHER, "sh"])
            .arg(program)
            .args(["--port", "0", "--unixsocket", SOCKET, "--unixsocketperm", "700", "--save", ""])
            .args(["--maxmemory-policy", "noeviction", "--logfile", LOG, "--pidfile", "redis.pid"])
            .args(["--appendonly", "yes", "--appendfsync", "always"])
            .current_dir(folder)
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(lock)
            .stderr(log)
            // Its own group, so that Ctrl-C reaches the bot alone and Redis is stopped last.
            .process_group(0)
            .spawn()
            .map_err(in_folder)?;
        let tether = process.stdin.take();
        while !command(folder, "PING").await {
            if process.try_wait().map_err(in_folder)?.is_some() {
                let log = fs::read_to_string(folder.join(LOG)).unwrap_or_default();
                return Err(PrivateRedisError::Exited(
                    log.lines().last().unwrap_or("it gave no reason").to_owned(),
                ));
            }
            sleep(POLL).await;
        }
        Ok(Self { process, tether })
    }
}

/// Waits until no earlier server runs in the folder. The bot asks one to stop.
async fn take_over(folder: &Path, role: &Role) -> Result<File, PrivateRedisError> {
    let deadline = Instant::now() + Duration::from_secs(30);
    while Instant::now() < deadline {
        if let Some(lock) = try_lock(folder, "redis.lock")? {
            return Ok(lock);
        }
        if matches!(role, Role::Owner { .. }) {
            command(folder, "SHUTDOWN").await;
        }
        sleep(10 * POLL).await;
    }
    Err(PrivateRedisError::Stuck(folder.to_owned()))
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
    attempt().map_err(|error| PrivateRedisError::Folder(folder.to_owned(), error))
}

/// Whether the folder's server carried the command out.
async fn command(folder: &Path, name: &str) -> bool {
    let attempt = async {
        let mut connection =
            redis::Client::open(url(folder))?.get_multiplexed_async_connection().await?;
        redis::cmd(name).exec_async(&mut connection).await
    };
    attempt.await.is_ok()
}

fn url(folder: &Path) -> String {
    let socket = std::path::absolute(folder.join(SOCKET))
        .ok()
        .and_then(|path| reqwest::Url::from_file_path(path).ok());
    format!("unix://{}", socket.as_ref().map_or("", reqwest::Url::path))
}
