//! The bot and its commands on a Redis that Sentinels watch.

mod cluster;
mod under_load;

use self::cluster::{Cluster, REDIS_PASSWORD, SENTINEL_PASSWORD};
use crate::support::{Channel, Marker, SECRET, Signal, World, assert_has, assert_lacks, until};

/// Delivers a message until it is taken, as Meta does, and waits for its answer.
#[track_caller]
fn ask_until_taken(world: &World, text: &str) -> Marker {
    let (customer, marker) = (world.messenger("7001"), Marker::new());
    let event = customer.text_event(&format!("{text} {marker}"));
    assert!(world.platforms.courier().deliver(Channel::Messenger, &event));
    customer.answer_to(&marker);
    marker
}

#[test]
fn every_command_works_over_tls_and_follows_a_frozen_primarys_successor() {
    let mut cluster = Cluster::start_with(true, SENTINEL_PASSWORD);
    let url = cluster.url(&format!("/shop/3?sentinel_password={SENTINEL_PASSWORD}"));
    let mut world = cluster.shop().env("REDIS_URL", &url).start();
    let before = ask_until_taken(&world, "hello");
    assert_has(&world.cli(&["doctor"]).success(), "2 following the primary");
    assert_has(&cluster.servers[0].query::<String>(&["INFO", "keyspace"]).unwrap(), "db3:");

    cluster.servers[0].process.signal(Signal::SIGSTOP);
    let after = ask_until_taken(&world, "hello again");

    world.cli(&["backup", "copy"]).success();
    until("the bot to show itself on the new primary", || {
        let channels =
            cluster.new_primary().query::<Vec<String>>(&["PUBSUB", "CHANNELS", "*bots*"]);
        channels.is_ok_and(|channels| !channels.is_empty())
    });
    assert_has(&world.cli(&["restore", "--replace", "copy"]).failure(), "a bot is running");
    world.stop_bot(0, Signal::SIGKILL);
    world.cli(&["restore", "--replace", "copy"]).success();
    let audit = world.cli(&["audit"]).success();
    assert!(before.is_in(&audit) && after.is_in(&audit), "{audit}");
}

#[test]
fn the_bot_leaves_a_primary_that_only_it_can_still_reach() {
    let cluster = Cluster::start_with(false, "");
    let world = cluster.shop().env("REDIS_URL", &cluster.url("/shop")).start();
    ask_until_taken(&world, "hello");

    // Connections that are open outlast a change of password, so only those that are closed stay out.
    let mut primary = cluster.servers[0].connect().unwrap();
    let mut run =
        |words: &[&str]| redis::cmd(words[0]).arg(&words[1..]).query(&mut primary).unwrap();
    let _: redis::Value = run(&["CONFIG", "SET", "requirepass", "another"]);
    run(&["CLIENT", "KILL", "TYPE", "replica"]);
    let clients: String = redis::from_redis_value(run(&["CLIENT", "LIST"])).unwrap();
    for client in clients.lines().filter(|client| client.contains("name=sentinel-")) {
        let id = client.split(' ').find_map(|field| field.strip_prefix("id=")).unwrap();
        run(&["CLIENT", "KILL", "ID", id]);
    }
    let successor = cluster.new_primary();
    until("the bot to move", || {
        successor.query::<String>(&["CLIENT", "LIST"]).is_ok_and(|it| it.contains("cmd=evalsha"))
    });

    let marker = ask_until_taken(&world, "hello again");
    assert!(marker.is_in(&world.cli(&["audit"]).success()));
}

#[test]
fn one_sentinel_is_enough_and_a_wrong_name_or_password_is_explained() {
    let mut cluster = Cluster::start_with(false, REDIS_PASSWORD);
    for (rest, complaint) in [
        ("/cafe", "No such master"),
        ("/shop?sentinel_password=wrong-hushhush", "no Sentinel gave the address of \"shop\""),
        ("", "redis+sentinel://host:port"),
        ("/shop/first", "redis+sentinel://host:port"),
        ("/shop?sentinel_pasword=hushhush", "redis+sentinel://host:port"),
    ] {
        let message = cluster.shop().env("REDIS_URL", &cluster.url(rest)).cli(&["serve"]).failure();
        assert_has(&message, "REDIS_URL");
        assert_has(&message, complaint);
        assert_lacks(&message, SECRET);
    }

    cluster.sentinels[0].process.signal(Signal::SIGSTOP);
    cluster.sentinels[1].process.stop(Signal::SIGKILL);
    let world = cluster.shop().env("REDIS_URL", &cluster.url("/shop")).start();
    world.messenger("7001").ask("hello");

    cluster.sentinels[2].process.stop(Signal::SIGKILL);
    world.messenger("7001").ask("hello again");
}
