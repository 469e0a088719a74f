//! A replica takes over from the primary, behind an address that stays the same.

use std::{
    io,
    net::{Shutdown, TcpListener},
    os::unix::net::{UnixListener, UnixStream},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
};

use crate::support::{Channel, Signal, World, assert_has, until, wait_for};

/// A running bot whose Redis has a replica.
struct Pair {
    world: World,
    /// Only its Redis is used.
    standby: World,
    endpoint: Arc<Mutex<PathBuf>>,
    primary_port: String,
}

impl Pair {
    fn start() -> Self {
        let (world, standby) = (World::new(), World::blank());
        let endpoint = Arc::new(Mutex::new(socket_of(&world)));
        relay(&world.path("endpoint.sock"), endpoint.clone());
        // A replica can only follow a TCP port.
        let primary_port = wait_for("a free port", || {
            let port = TcpListener::bind("127.0.0.1:0").ok()?.local_addr().ok()?.port().to_string();
            let listen =
                ["SET", "bind", "127.0.0.1", "port", &port, "repl-diskless-sync-delay", "0"];
            redis::cmd("CONFIG").arg(&listen).exec(&mut world.redis.connect().ok()?).ok()?;
            Some(port)
        });
        let () = standby.redis.query(&["REPLICAOF", "127.0.0.1", &primary_port]);
        let address = format!("unix://{}", world.path("endpoint.sock").display());
        Self { world: world.env("REDIS_URL", &address).start(), standby, endpoint, primary_port }
    }

    /// Connections that are open stay with the old primary.
    fn promote_the_replica(&self) {
        let () = self.world.redis.query(&["SET", "caught-up", "1"]);
        until("the replica to catch up", || {
            let replica = self.standby.redis.connect();
            replica
                .and_then(|mut it| redis::cmd("EXISTS").arg("caught-up").query(&mut it))
                .unwrap_or(false)
        });
        let () = self.standby.redis.query(&["REPLICAOF", "NO", "ONE"]);
        *self.endpoint.lock().unwrap() = socket_of(&self.standby);
    }
}

fn socket_of(world: &World) -> PathBuf {
    world.redis.url().replace("unix://", "").into()
}

/// Joins each new connection to the socket that `target` names then, as a provider's endpoint does.
fn relay(socket: &Path, target: Arc<Mutex<PathBuf>>) {
    let listener = UnixListener::bind(socket).unwrap();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Ok(server) = UnixStream::connect(&*target.lock().unwrap()) else { continue };
            pipe(client.try_clone().unwrap(), server.try_clone().unwrap());
            pipe(server, client);
        }
    });
}

fn pipe(mut from: UnixStream, mut to: UnixStream) {
    thread::spawn(move || {
        drop(io::copy(&mut from, &mut to));
        drop(to.shutdown(Shutdown::Both));
    });
}

#[test]
fn the_bot_leaves_a_demoted_primary_and_refuses_no_webhook() {
    let pair = Pair::start();
    let (world, customer) = (&pair.world, pair.world.messenger("7001"));
    customer.ask("remember the lychee");
    until("the reply to be recorded", || world.is_idle());
    let gate = world.model.hold();
    let under_way = world.messenger("7002").say("hello");
    gate.wait_for(1);

    pair.promote_the_replica();
    // Following any address makes it a replica.
    let () = world.redis.query(&["REPLICAOF", "127.0.0.1", &pair.primary_port]);
    let next = customer.say("hello again");
    gate.open();

    customer.answer_to(&next);
    world.messenger("7002").answer_to(&under_way);
    assert_eq!(world.model.turns().iter().filter(|turn| turn.shows("lychee")).count(), 2);
    assert_eq!(world.model.calls(), 3);
    world.get("/readyz").assert_ok();
}

#[test]
fn the_bot_leaves_a_primary_that_has_stopped_answering() {
    let mut pair = Pair::start();
    pair.promote_the_replica();
    pair.world.redis.process().signal(Signal::SIGSTOP);

    let customer = pair.world.messenger("7001");
    assert!(pair.world.platforms.courier().deliver(Channel::Messenger, &customer.text_event("hi")));

    assert_has(&customer.reply(0), "Heard");
}
