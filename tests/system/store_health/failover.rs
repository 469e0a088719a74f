//! A replica takes over from the primary, behind an address that stays the same.

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener},
    os::unix::net::{UnixListener, UnixStream},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
};

use crate::support::{Channel, Doorway, Signal, World, assert_has, until, wait_for};

/// A running bot whose Redis has a replica.
pub struct Pair {
    pub world: World,
    /// Only its Redis is used.
    pub standby: World,
    pub endpoint: Arc<Mutex<PathBuf>>,
    /// Every `WAIT` passes it on its way to Redis, with its marker.
    pub waits: Arc<Doorway>,
    primary_port: String,
}

impl Pair {
    pub fn of(world: World) -> Self {
        let (standby, waits) = (World::blank(), Arc::<Doorway>::default());
        let endpoint = Arc::new(Mutex::new(socket_of(&world)));
        relay(&world.path("endpoint.sock"), endpoint.clone(), waits.clone());
        // A replica can only follow a TCP port.
        let primary_port = wait_for("a free port", || {
            let port = TcpListener::bind("127.0.0.1:0").ok()?.local_addr().ok()?.port().to_string();
            let listen =
                ["SET", "bind", "127.0.0.1", "port", &port, "repl-diskless-sync-delay", "0"];
            redis::cmd("CONFIG").arg(&listen).exec(&mut world.redis.connect().ok()?).ok()?;
            Some(port)
        });
        let () = standby.redis.query(&["REPLICAOF", "127.0.0.1", &primary_port]);
        until("the replica to follow", || {
            let mut commands = redis::pipe();
            commands.publish("following", "").ignore().cmd("WAIT").arg(1).arg(100);
            commands.query(&mut world.redis.connect().unwrap()) == Ok((1,))
        });
        let () = world.redis.query(&["CONFIG", "RESETSTAT"]);
        let address = format!("unix://{}", world.path("endpoint.sock").display());
        Self {
            world: world.env("REDIS_URL", &address).start(),
            standby,
            endpoint,
            waits,
            primary_port,
        }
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

pub fn socket_of(world: &World) -> PathBuf {
    world.redis.url().replace("unix://", "").into()
}

/// Joins each new connection to the socket that `target` names then, as a provider's endpoint does.
fn relay(socket: &Path, target: Arc<Mutex<PathBuf>>, waits: Arc<Doorway>) {
    let listener = UnixListener::bind(socket).unwrap();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Ok(server) = UnixStream::connect(&*target.lock().unwrap()) else { continue };
            pipe(client.try_clone().unwrap(), server.try_clone().unwrap(), waits.clone());
            pipe(server, client, Arc::default());
        }
    });
}

fn pipe(mut from: UnixStream, mut to: UnixStream, waits: Arc<Doorway>) {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if String::from_utf8_lossy(&buffer[..length]).contains("\r\nWAIT\r\n") {
                waits.pass();
            }
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        drop(to.shutdown(Shutdown::Both));
    });
}

#[test]
fn the_bot_leaves_a_demoted_primary_and_refuses_no_webhook() {
    let pair = Pair::of(World::new());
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
    let mut pair = Pair::of(World::new());
    pair.promote_the_replica();
    pair.world.redis.process().signal(Signal::SIGSTOP);

    let customer = pair.world.messenger("7001");
    assert!(pair.world.platforms.courier().deliver(Channel::Messenger, &customer.text_event("hi")));

    assert_has(&customer.reply(0), "Heard");
}
