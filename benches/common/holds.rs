//! How long the bot's one thread, or Redis, is kept from everyone else.

use std::{
    sync::mpsc::{self, RecvTimeoutError::Timeout},
    thread::{self, JoinHandle},
    time::Duration,
};

use redis::Value;

use super::{
    measure::{milliseconds, timed},
    table::{Figures, figures},
};
use crate::support::World;

const PROBE_INTERVAL: Duration = Duration::from_millis(2);

/// Asks for `/healthz` over and over, which needs only the thread, and has Redis log its slow commands.
pub struct Holds {
    stop: mpsc::Sender<()>,
    probe: JoinHandle<Duration>,
}

impl Holds {
    pub fn watch(world: &World) -> Self {
        log_slow_commands(world);
        let (url, (stop, stopped)) = (world.url("/healthz"), mpsc::channel());
        let client: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let probe = thread::spawn(move || {
            let mut longest = Duration::ZERO;
            while stopped.recv_timeout(PROBE_INTERVAL) == Err(Timeout) {
                let ask = || client.get(&url).call().unwrap().into_body().read_to_vec().unwrap();
                longest = longest.max(timed(ask).1);
            }
            longest
        });
        Self { stop, probe }
    }

    pub fn figures(self, world: &World) -> Figures {
        drop(self.stop);
        figures([
            ("The longest hold of the thread", milliseconds(self.probe.join().unwrap())),
            ("The longest hold of Redis", slowest_command(world)),
        ])
    }
}

pub fn log_slow_commands(world: &World) {
    let settings = ["slowlog-log-slower-than", "1000", "slowlog-max-len", "100000"];
    world.redis.query::<()>(&[&["CONFIG", "SET"], &settings[..]].concat());
    world.redis.query::<()>(&["SLOWLOG", "RESET"]);
}

pub fn slowest_command(world: &World) -> String {
    let entries: Vec<Vec<Value>> = world.redis.query(&["SLOWLOG", "GET", "-1"]);
    let micros = entries.iter().map(|entry| redis::from_redis_value_ref(&entry[2]).unwrap()).max();
    micros.map_or("under 1 ms".into(), |micros| milliseconds(Duration::from_micros(micros)))
}
