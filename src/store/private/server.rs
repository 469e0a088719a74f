//! Starting the folder's server, or joining the one that runs.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use tokio::{
    io::AsyncReadExt,
    net::UnixStream,
    process::Command,
    time::{Instant, sleep, timeout},
};

use super::{
    PrivateRedisError, append_only,
    failure::{self, LOG},
    tether::{self, Tether},
    try_lock,
};

const SOCKET: &str = "redis.sock";
const MAX_SOCKET_PATH: usize = 103;

const POLL: Duration = Duration::from_millis(5);
/// Long enough for a server that another process started to load its data.
const JOIN_TIMEOUT: Duration = Duration::from_secs(60);
/// A server that was told to stop no longer answers after this long.
const STOP_TIMEOUT: Duration = Duration::from_secs(2);

/// This process's hold on a running server.
pub struct Server {
    /// `None` for a server that has no tether, such as that of an older shopbot.
    tether: Option<Tether>,
    /// Carries nothing. It closes when the server ends.
    connection: UnixStream,
}

impl Server {
    pub async fn join_or_start(folder: &Path) -> Result<Self, PrivateRedisError> {
        if socket(folder).as_os_str().len() > MAX_SOCKET_PATH {
            return Err(PrivateRedisError::PathTooLong(folder.to_owned()));
        }
        let deadline = Instant::now() + JOIN_TIMEOUT;
        let mut untethered_since = None;
        while Instant::now() < deadline {
            // The server holds this lock as its standard output: Redis itself would share its files with another.
            if let Some(lock) = try_lock(folder, "redis.lock")? {
                return Self::start(folder, lock).await;
            }
            let (tether, connection) = (Tether::hold(folder), connect(folder).await);
            // Tried again, in case the last holder let go just before the first try.
            let is_tethered = tether.is_some() && Tether::hold(folder).is_some();
            match connection {
                Some(connection) if is_tethered => return Ok(Self { tether, connection }),
                Some(connection) => {
                    if untethered_since.get_or_insert_with(Instant::now).elapsed() > STOP_TIMEOUT {
                        return Ok(Self { tether: None, connection });
                    }
                }
                None => untethered_since = None,
            }
            sleep(POLL).await;
        }
        Err(PrivateRedisError::Stuck(folder.to_owned()))
    }

    pub async fn ended(&mut self) {
        let _ = self.connection.read_u8().await;
    }

    /// Lets go of the server, and waits for it to stop unless another process holds it.
    pub async fn leave(mut self, folder: &Path) {
        self.tether = None;
        while Tether::is_released(folder) && timeout(50 * POLL, self.ended()).await.is_err() {}
    }

    async fn start(folder: &Path, lock: File) -> Result<Self, PrivateRedisError> {
        let program = which::which("valkey-server").or_else(|_| which::which("redis-server"));
        let program = program.map_err(|_| PrivateRedisError::NotInstalled)?;
        let in_folder = |error: io::Error| PrivateRedisError::in_folder(folder, error);
        append_only::recover(folder).map_err(in_folder)?;
        let log = File::create(folder.join(LOG)).map_err(in_folder)?;
        let (tether, reader) = Tether::create(folder).map_err(in_folder)?;
        let mut process = Command::new("/bin/sh")
            .args(["-c", tether::SCRIPT, tether::PIPE])
            .arg(program)
            .args(["--port", "0", "--unixsocket", SOCKET, "--unixsocketperm", "700", "--save", ""])
            .args(["--maxmemory-policy", "noeviction", "--logfile", LOG, "--pidfile", "redis.pid"])
            .args(["--appendonly", "yes", "--appendfsync", "always"])
            .current_dir(folder)
            .env_clear()
            .stdin(reader)
            .stdout(lock)
            .stderr(log)
            // Its own group, so that Ctrl-C reaches the bot alone and Redis is stopped last.
            .process_group(0)
            .spawn()
            .map_err(in_folder)?;
        while process.try_wait().map_err(in_folder)?.is_none() {
            if let Some(connection) = connect(folder).await {
                return Ok(Self { tether: Some(tether), connection });
            }
            sleep(POLL).await;
        }
        Err(failure::diagnose(folder))
    }
}

/// `None` until the server has loaded its data and answers.
async fn connect(folder: &Path) -> Option<UnixStream> {
    let connection = UnixStream::connect(socket(folder)).await.ok()?;
    let client = redis::Client::open(url(folder)).ok()?;
    let mut redis = client.get_multiplexed_async_connection().await.ok()?;
    redis::cmd("PING").exec_async(&mut redis).await.ok()?;
    Some(connection)
}

fn socket(folder: &Path) -> PathBuf {
    let socket = folder.join(SOCKET);
    std::path::absolute(&socket).unwrap_or(socket)
}

pub fn url(folder: &Path) -> String {
    let socket = reqwest::Url::from_file_path(socket(folder));
    format!("unix://{}", socket.as_ref().map_or("", reqwest::Url::path))
}
