//! Several processes, and several shops, on one Redis.

use std::process::Command;

use tempfile::TempDir;

use crate::{
    servers::{free_port, make_certificate, start_on},
    support::{Marker, Process, SECRET, Signal, World, assert_has, assert_lacks},
};

/// Takes nothing but TLS, and wants a password.
struct TlsRedis {
    _server: Process,
    port: u16,
    folder: TempDir,
}

impl TlsRedis {
    fn start() -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        make_certificate(folder.path());
        let program = which::which("redis-server").or_else(|_| which::which("valkey-server"));
        let mut command = Command::new(program.unwrap());
        command
            .current_dir(&folder)
            .args(["--bind", "127.0.0.1", "--port", "0", "--tls-port", &port.to_string()])
            .args(["--tls-cert-file", "fullchain.pem", "--tls-key-file", "privkey.pem"])
            .args(["--tls-auth-clients", "no", "--requirepass", SECRET])
            .args(["--save", "", "--appendonly", "yes", "--appendfsync", "always"]);
        Self { _server: start_on(port, &mut command), port, folder }
    }

    fn shop(&self) -> World {
        World::new()
            .env("REDIS_URL", &format!("rediss://:{SECRET}@127.0.0.1:{}", self.port))
            .env("SSL_CERT_FILE", self.folder.path().join("fullchain.pem").to_str().unwrap())
    }
}

#[test]
fn three_processes_on_rediss_answer_each_message_once_and_in_order() {
    let redis = TlsRedis::start();
    let world = redis.shop().start().start().start();
    let customers = Vec::from_iter((7100..7110).map(|psid| world.messenger(&psid.to_string())));
    let mut asked = vec![Vec::new(); customers.len()];

    for _ in 0..6 {
        for (customer, markers) in customers.iter().zip(&mut asked) {
            markers.push(customer.say("hello"));
        }
    }

    for (customer, markers) in customers.iter().zip(&asked) {
        customer.answer_to(markers.last().unwrap());
        assert_eq!(&Marker::all_in(&customer.replies().join("\n")), markers);
    }
}

#[test]
fn another_process_finishes_the_answer_of_one_that_was_killed() {
    let redis = TlsRedis::start();
    let mut world = redis.shop().start();
    let gate = world.model.hold();
    let marker = world.messenger("7001").say("hello");
    gate.wait_for(1);

    world.start_bot();
    world.stop_bot(0, Signal::SIGKILL);
    gate.open();

    world.messenger("7001").answer_to(&marker);
    assert_eq!(world.messenger("7001").replies().len(), 1);
}

#[test]
fn a_redis_whose_certificate_is_not_trusted_is_refused() {
    let redis = TlsRedis::start();

    let message = redis.shop().env("SSL_CERT_FILE", "").cli(&["serve"]).failure();

    assert_has(&message, "REDIS_URL");
    assert_has(&message, "certificate");
    assert_lacks(&message, SECRET);
}

#[test]
fn two_shops_on_one_redis_see_nothing_of_each_other() {
    let redis = TlsRedis::start();
    let [cafe, bakery] =
        ["cafe", "bakery"].map(|name| redis.shop().env("REDIS_PREFIX", name).start());

    // The same customer and event id: neither shop may take it for the other's duplicate.
    let shared = Marker::new();
    let event = cafe.messenger("7001").text_event(&format!("hello {shared}"));
    for shop in [&cafe, &bakery] {
        shop.messenger("7001").post(&event);
        shop.messenger("7001").answer_to(&shared);
    }
    let at_cafe = cafe.messenger("7001").say("order 1041, phone 0901000001");
    assert_has(&cafe.messenger("7001").answer_to(&at_cafe), "coconut mocha");
    let at_bakery = bakery.messenger("7001").say("order 1041");
    assert_lacks(&bakery.messenger("7001").answer_to(&at_bakery), "coconut mocha");

    for (shop, own, other) in [(&cafe, &at_cafe, &at_bakery), (&bakery, &at_bakery, &at_cafe)] {
        let audit = shop.cli(&["audit"]).success();
        assert!(own.is_in(&audit) && !other.is_in(&audit), "{audit}");
        assert!(!shop.model.saw(&other.to_string()));
        assert_eq!(shop.messenger("7001").replies().len(), 2);
    }
}

#[test]
fn a_restore_over_rediss_is_refused_until_the_bot_is_gone() {
    let redis = TlsRedis::start();
    let mut world = redis.shop().start();
    world.messenger("7001").ask("hello");
    world.cli(&["backup", "copy"]).success();

    assert_has(&world.cli(&["restore", "--replace", "copy"]).failure(), "a bot is running");

    world.stop_bot(0, Signal::SIGKILL);
    world.cli(&["restore", "--replace", "copy"]).success();
}
