//! A primary, two replicas and three Sentinels on loopback, configured as docs/failover.md says.

use std::{collections::HashMap, fs, process::Command};

use redis::{FromRedisValue, RedisResult};
use tempfile::TempDir;

use crate::{
    servers::{free_port, make_certificate, start_on},
    support::{Process, Signal, World, between, until, wait_for},
};

const GUIDE: &str = include_str!("../../../docs/failover.md");
pub const REDIS_PASSWORD: &str = "redis@hushhush";
pub const SENTINEL_PASSWORD: &str = "sentinel-hushhush";

pub struct Cluster {
    /// The first begins as the primary.
    pub servers: Vec<Node>,
    pub sentinels: Vec<Node>,
    folder: TempDir,
    has_tls: bool,
}

pub struct Node {
    pub process: Process,
    /// What the bot and the other nodes use.
    pub port: u16,
    /// The test's own way in, which needs no TLS.
    url: String,
}

impl Cluster {
    pub fn start() -> Self {
        Self::start_with(false, SENTINEL_PASSWORD)
    }

    /// Returns once every Sentinel knows the whole cluster, so that it can fail over.
    pub fn start_with(has_tls: bool, sentinel_password: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        if has_tls {
            make_certificate(folder.path());
        }
        let mut cluster = Self { servers: Vec::new(), sentinels: Vec::new(), folder, has_tls };
        let server = documented("redis.conf") + "repl-diskless-sync-delay 0\n";
        cluster.servers.push(cluster.launch(&server, REDIS_PASSWORD, &[]));
        let primary = format!("127.0.0.1 {}", cluster.servers[0].port);
        for _ in 0..2 {
            let replica = format!("{server}replicaof {primary}\n");
            cluster.servers.push(cluster.launch(&replica, REDIS_PASSWORD, &[]));
        }
        until("both replicas to follow", || {
            let info: String = cluster.servers[0].query(&["INFO", "replication"]).unwrap();
            info.matches("state=online").count() == 2
        });
        let sentinel = documented("sentinel.conf")
            .replace("127.0.0.1 6379", &primary)
            .replace("SENTINEL_PASSWORD", &format!("\"{sentinel_password}\""));
        for _ in 0..3 {
            cluster.sentinels.push(cluster.launch(&sentinel, sentinel_password, &["--sentinel"]));
        }
        until("the Sentinels to meet", || {
            cluster.sentinels.iter().all(|sentinel| {
                let state = sentinel.query(&["SENTINEL", "MASTER", "shop"]);
                let state: HashMap<String, String> = state.unwrap();
                state["num-slaves"] == "2" && state["num-other-sentinels"] == "2"
            })
        });
        cluster
    }

    /// `rest` follows the hosts.
    pub fn url(&self, rest: &str) -> String {
        let hosts =
            Vec::from_iter(self.sentinels.iter().map(|it| format!("127.0.0.1:{}", it.port)));
        let scheme = if self.has_tls { "rediss" } else { "redis" };
        format!("{scheme}+sentinel://:{}@{}{rest}", encoded(REDIS_PASSWORD), hosts.join(","))
    }

    /// The usual shop on this cluster, not yet running.
    pub fn shop(&self) -> World {
        let url = self.url(&format!("/shop?sentinel_password={SENTINEL_PASSWORD}"));
        let world = World::new().env("REDIS_URL", &url);
        let certificate = self.folder.path().join("fullchain.pem");
        if self.has_tls { world.env("SSL_CERT_FILE", certificate.to_str().unwrap()) } else { world }
    }

    /// Waits for one of the replicas to take over.
    pub fn new_primary(&self) -> &Node {
        wait_for("a replica to take over", || {
            self.servers[1..].iter().find(|server| {
                let info = server.query::<String>(&["INFO", "replication"]);
                info.is_ok_and(|info| info.contains("role:master"))
            })
        })
    }

    fn launch(&self, config: &str, password: &str, args: &[&str]) -> Node {
        let (port, top) = (free_port(), self.folder.path().display());
        let folder = self.folder.path().join(port.to_string());
        // A later line overrides an earlier one.
        let mut config = format!("{config}port {port}\nunixsocket {}/sock\n", folder.display());
        if self.has_tls {
            config += &format!(
                "port 0\ntls-port {port}\ntls-replication yes\ntls-auth-clients no\n\
                 tls-cert-file {top}/fullchain.pem\ntls-ca-cert-file {top}/fullchain.pem\n\
                 tls-key-file {top}/privkey.pem\n"
            );
        }
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("node.conf"), config).unwrap();
        let program = which::which("redis-server").or_else(|_| which::which("valkey-server"));
        let mut command = Command::new(program.unwrap());
        let process = start_on(port, command.current_dir(&folder).arg("./node.conf").args(args));
        let login = if password.is_empty() {
            String::new()
        } else {
            format!("?pass={}", encoded(password))
        };
        let node = Node { process, port, url: format!("unix://{}/sock{login}", folder.display()) };
        until("the node to answer", || node.query::<String>(&["INFO"]).is_ok());
        node
    }
}

impl Node {
    pub fn connect(&self) -> RedisResult<redis::Connection> {
        redis::Client::open(&*self.url)?.get_connection()
    }

    pub fn query<T: FromRedisValue>(&self, words: &[&str]) -> RedisResult<T> {
        redis::cmd(words[0]).arg(&words[1..]).query(&mut self.connect()?)
    }
}

impl Drop for Node {
    /// A primary that is asked to stop waits for its replicas.
    fn drop(&mut self) {
        self.process.signal(Signal::SIGKILL);
    }
}

fn documented(file: &str) -> String {
    between(GUIDE, &format!("# {file}\n"), "```")
        .replace("10.0.0.1", "127.0.0.1")
        .replace("REDIS_PASSWORD", REDIS_PASSWORD)
}

fn encoded(password: &str) -> String {
    password.replace('@', "%40")
}
