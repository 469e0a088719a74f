use std::process::Command;

use jiff::SignedDuration;
use redis::{Connection, FromRedisValue, RedisResult};
use tempfile::TempDir;

use super::{Process, Signal, until};

const AGE: &str = include_str!("age.lua");

/// A Redis on a Unix socket: tests cannot race for a port, and its address outlasts a restart.
pub struct Redis {
    server: Process,
    folder: TempDir,
}

impl Redis {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut redis = Self { server: launch(&folder), folder };
        redis.wait_until_ready();
        redis
    }

    pub fn url(&self) -> String {
        format!("unix://{}/redis.sock", self.folder.path().display())
    }

    pub fn kill(&mut self) {
        self.server.stop(Signal::SIGKILL);
    }

    /// Kills the server if it runs, and starts it again on what it had written.
    pub fn restart(&mut self) {
        self.kill();
        self.server = launch(&self.folder);
        self.wait_until_ready();
    }

    /// Makes all that is stored this much older, as if the time had passed with nothing happening.
    /// It waits until no lease is held, since that would lapse under its holder.
    #[track_caller]
    pub fn age(&self, by: SignedDuration) {
        let by = by.as_millis().to_string();
        until("work to pause", || self.query(&["EVAL", AGE, "0", &by, r#""lease":"#]));
    }

    /// Spares a test the ten seconds that a dead process's leases last.
    pub fn lapse_leases(&self) {
        self.query(&["EVAL", AGE, "0", "10000"])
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

fn launch(folder: &TempDir) -> Process {
    let program = which::which("redis-server").or_else(|_| which::which("valkey-server")).expect(
        "the tests need redis-server or valkey-server; deploy/install-redis.sh installs one",
    );
    Process::spawn(
        Command::new(program)
            .current_dir(folder)
            .args(["--port", "0", "--unixsocket", "redis.sock", "--save", ""])
            .args(["--appendonly", "yes", "--appendfsync", "always"]),
    )
}
