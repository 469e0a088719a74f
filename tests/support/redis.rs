use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use redis::{Connection, FromRedisValue, RedisResult};
use tempfile::TempDir;

use super::{Process, Signal, until, wait::PATIENCE};

/// A Redis on a Unix socket: tests cannot race for a port, and its address outlasts a restart.
pub struct Redis {
    server: Process,
    folder: TempDir,
    env: Vec<(String, String)>,
}

impl Redis {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut redis = Self { server: launch(&folder, &[]), folder, env: Vec::new() };
        redis.wait_until_ready();
        redis
    }

    pub fn url(&self) -> String {
        format!("unix://{}/redis.sock", self.folder.path().display())
    }

    /// Stops this server, and sends the test's queries to the one at `socket`, such as a bot's private Redis.
    pub fn give_way_to(&mut self, socket: &Path) {
        self.kill();
        let own = self.folder.path().join("redis.sock");
        fs::remove_file(&own).unwrap();
        symlink(socket, own).unwrap();
    }

    pub fn kill(&mut self) {
        self.server.stop(Signal::SIGKILL);
    }

    /// Kills the server if it runs, and starts it again on what it had written.
    pub fn restart(&mut self) {
        self.kill();
        self.server = launch(&self.folder, &self.env);
        self.wait_until_ready();
    }

    /// Restarts the server with this added to its environment.
    pub fn restart_with(&mut self, env: Vec<(String, String)>) {
        self.env = env;
        self.restart();
    }

    /// Waits until no conversation is leased, and holds writes up during `action` so that it stays so.
    #[track_caller]
    pub fn while_no_lease_is_held(&self, action: impl FnOnce()) {
        let pause_ms = PATIENCE.as_millis().to_string();
        until("work to pause", || {
            self.query::<()>(&["CLIENT", "PAUSE", &pause_ms, "WRITE"]);
            let is_leased = self.has_a_lease();
            if is_leased {
                self.query::<()>(&["CLIENT", "UNPAUSE"]);
            }
            !is_leased
        });
        action();
        self.query::<()>(&["CLIENT", "UNPAUSE"]);
    }

    fn has_a_lease(&self) -> bool {
        let keys: Vec<String> = self.query(&["KEYS", "*"]);
        // MGET gives nil for a key of another type, and needs at least one key.
        let words: Vec<_> =
            ["MGET", ""].into_iter().chain(keys.iter().map(String::as_str)).collect();
        let values: Vec<Option<Vec<u8>>> = self.query(&words);
        values.iter().flatten().any(|value| String::from_utf8_lossy(value).contains(r#""lease":"#))
    }

    /// The text of every key, for showing that something is gone.
    pub fn dump(&self) -> String {
        let values = |key: String| match &*self.query::<String>(&["TYPE", &key]) {
            "string" => vec![self.query(&["GET", &key])],
            "list" => self.query(&["LRANGE", &key, "0", "-1"]),
            "hash" => self.query(&["HGETALL", &key]),
            "zset" => self.query(&["ZRANGE", &key, "0", "-1"]),
            _ => Vec::<String>::new(),
        };
        Vec::from_iter(self.query::<Vec<String>>(&["KEYS", "*"]).into_iter().flat_map(values))
            .join("\n")
    }

    pub fn process(&mut self) -> &mut Process {
        &mut self.server
    }

    pub fn connect(&self) -> RedisResult<Connection> {
        redis::Client::open(self.url())?.get_connection()
    }

    #[track_caller]
    pub fn query<T: FromRedisValue>(&self, words: &[&str]) -> T {
        self.try_query(words).unwrap()
    }

    fn try_query<T: FromRedisValue>(&self, words: &[&str]) -> RedisResult<T> {
        redis::cmd(words[0]).arg(&words[1..]).query(&mut self.connect()?)
    }

    fn wait_until_ready(&mut self) {
        until("Redis to start", || {
            assert!(self.server.is_running(), "Redis ended: {:?}", self.server.finish());
            // Unlike PING on some versions, this is refused until the data is loaded.
            self.try_query::<u64>(&["DBSIZE"]).is_ok()
        });
    }
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.server.signal(Signal::SIGKILL);
    }
}

fn launch(folder: &TempDir, env: &[(String, String)]) -> Process {
    let program = which::which("redis-server").or_else(|_| which::which("valkey-server")).expect(
        "the tests need redis-server or valkey-server; deploy/install-redis.sh installs one",
    );
    Process::spawn(
        Command::new(program)
            .current_dir(folder)
            .envs(env.iter().cloned())
            .args(["--port", "0", "--unixsocket", "redis.sock", "--save", ""])
            .args(["--appendonly", "yes", "--appendfsync", "always"]),
    )
}
