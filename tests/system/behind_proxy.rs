//! Each test runs once behind nginx and once behind Caddy.

use std::{
    io::Read,
    net::TcpListener,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use actix_web::{App, HttpRequest, HttpServer, web};

use crate::{
    proxy::{Kind, Proxy},
    servers::free_port,
    support::{
        Marker, Response, SECRET, Signal, World, assert_has, assert_lacks,
        platforms::{messenger, zalo_bot},
        until, wait_for,
    },
};

const MIB: usize = 1 << 20;

macro_rules! behind_each_proxy {
    ($($test:ident),* $(,)?) => {
        mod nginx { $(#[test] fn $test() { super::$test(super::Kind::Nginx) })* }
        mod caddy { $(#[test] fn $test() { super::$test(super::Kind::Caddy) })* }
    };
}

behind_each_proxy![
    a_graceful_restart_fails_no_webhook,
    a_killed_bot_fails_no_webhook,
    a_webhook_that_the_bot_read_before_it_died_is_sent_again_whole,
    a_body_may_have_4_mib_and_no_more,
    a_bot_that_stays_away_ends_in_a_502_and_no_secret_is_logged,
    the_console_takes_64_mib_and_is_told_the_real_client,
    metrics_are_not_exposed,
];

fn a_graceful_restart_fails_no_webhook(kind: Kind) {
    webhooks_flow_through_restarts(kind, Signal::SIGTERM);
}

fn a_killed_bot_fails_no_webhook(kind: Kind) {
    webhooks_flow_through_restarts(kind, Signal::SIGKILL);
}

/// On the private Redis, as the systemd unit runs it, so that Redis restarts too.
fn webhooks_flow_through_restarts(kind: Kind, signal: Signal) {
    let (world, proxy) = shop_behind(kind);
    let mut world = world.env("REDIS_URL", "").start();
    let acknowledged = AtomicUsize::new(0);
    let flow = || {
        let before = acknowledged.load(Ordering::SeqCst);
        until("webhooks to flow", || acknowledged.load(Ordering::SeqCst) > before + 20);
    };
    let sent: Vec<_> = thread::scope(|scope| {
        let (proxy, acknowledged) = (&proxy, &acknowledged);
        // Dropped when the restarts are over, or by a panic.
        let restarting = std::sync::Arc::new(());
        let senders = [(); 4].map(|()| {
            let restarting = std::sync::Arc::downgrade(&restarting);
            scope.spawn(move || {
                let mut sent = Vec::new();
                while restarting.strong_count() > 0 {
                    let marker = Marker::new();
                    let psid = (700_000 + fresh_number()).to_string();
                    post_signed(proxy, &event(&psid, &marker)).assert_ok();
                    acknowledged.fetch_add(1, Ordering::SeqCst);
                    sent.push((psid, marker));
                }
                sent
            })
        });
        for _ in 0..3 {
            flow();
            world.restart(signal);
        }
        flow();
        drop(restarting);
        senders.into_iter().flat_map(|sender| sender.join().unwrap()).collect()
    });

    for (psid, marker) in &sent {
        world.messenger(psid).answer_to(marker);
    }
    let audit = world.audit(&[]);
    assert_eq!(audit.iter().filter(|line| line["event"] == "message_in").count(), sent.len());
}

fn a_webhook_that_the_bot_read_before_it_died_is_sent_again_whole(kind: Kind) {
    let (mut world, proxy, address) = shop_and_address_behind(kind);
    let marker = Marker::new();
    let body = padded(&event("7001", &marker), 4 * MIB);
    let dying_bot = TcpListener::bind(address).unwrap();

    thread::scope(|scope| {
        let webhook = scope.spawn(|| post_signed(&proxy, &body));
        dying_bot.set_nonblocking(true).unwrap();
        let (mut connection, _) = wait_for("the webhook", || dying_bot.accept().ok());
        connection.read_exact(&mut vec![0; body.len()]).unwrap();
        drop((dying_bot, connection));
        world.start_bot();
        webhook.join().unwrap().assert_ok();
    });

    world.messenger("7001").answer_to(&marker);
}

fn a_body_may_have_4_mib_and_no_more(kind: Kind) {
    let (world, proxy) = shop_behind(kind);
    let marker = Marker::new();
    let body = event("7001", &marker);

    // Before the bot runs: the proxy itself refuses it, and does not hold it for a retry.
    assert_eq!(post_signed(&proxy, &padded(&body, 4 * MIB + 1)).status, 413);
    let world = world.start();
    assert_eq!(proxy.post("/webhooks/messenger", &[], &body).status, 403);
    post_signed(&proxy, &padded(&body, 4 * MIB)).assert_ok();

    world.messenger("7001").answer_to(&marker);
}

fn a_bot_that_stays_away_ends_in_a_502_and_no_secret_is_logged(kind: Kind) {
    let (world, proxy) = shop_behind(kind);
    let mut world = world.start();
    let handshake = format!(
        "/webhooks/messenger?hub.mode=subscribe&hub.challenge=4242&hub.verify_token={}",
        messenger::VERIFY_TOKEN
    );
    assert_eq!(proxy.get(&handshake).body, "4242");
    assert_eq!(proxy.get(&format!("/console/join?token={SECRET}")).status, 410);
    let secret = [("x-bot-api-secret-token", zalo_bot::SECRET)];
    proxy.post("/webhooks/zalo-bot", &secret, &zalo_bot::text("z1", "hi").to_string()).assert_ok();

    world.stop_bot(0, Signal::SIGTERM);
    assert_eq!(proxy.get(&handshake).status, 502);

    let logs = proxy.into_logs();
    assert_has(&logs, "/webhooks/messenger");
    assert_has(&logs, "/webhooks/zalo-bot");
    assert_lacks(&logs, SECRET);
    assert_lacks(&logs, "hub.challenge");
}

fn the_console_takes_64_mib_and_is_told_the_real_client(kind: Kind) {
    let proxy = Proxy::start(kind, &start_mirror());
    let claimed = [("x-forwarded-for", "203.0.113.9")];

    let response = proxy.post("/console/orders", &claimed, &" ".repeat(64 * MIB));

    assert_eq!(response.body, format!("{} bytes from 127.0.0.1", 64 * MIB));
}

fn metrics_are_not_exposed(kind: Kind) {
    let proxy = Proxy::start(kind, &start_mirror());

    proxy.get("/privacy").assert_ok();
    assert_eq!(proxy.get("/metrics").status, 404);
}

fn shop_behind(kind: Kind) -> (World, Proxy) {
    let (world, proxy, _) = shop_and_address_behind(kind);
    (world, proxy)
}

/// No bot runs yet.
fn shop_and_address_behind(kind: Kind) -> (World, Proxy, String) {
    let address = format!("127.0.0.1:{}", free_port());
    (World::new().env("BIND", &address), Proxy::start(kind, &address), address)
}

/// Starts a server that tells, on any path, what reached it. Returns its address.
fn start_mirror() -> String {
    async fn tell(request: HttpRequest, body: web::Bytes) -> String {
        let client = request.headers().get("x-forwarded-for").unwrap();
        format!("{} bytes from {}", body.len(), client.to_str().unwrap())
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(|| {
        let app = || {
            App::new().app_data(web::PayloadConfig::new(65 * MIB)).default_service(web::to(tell))
        };
        let server = HttpServer::new(app).workers(1).disable_signals().listen(listener).unwrap();
        actix_web::rt::System::new().block_on(async { server.run().await })
    });
    address
}

fn fresh_number() -> usize {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    MADE.fetch_add(1, Ordering::Relaxed)
}

fn event(psid: &str, marker: &Marker) -> String {
    messenger::batch([messenger::text(psid, &format!("xin chào {marker}"))]).to_string()
}

fn padded(json: &str, length: usize) -> String {
    " ".repeat(length - json.len()) + json
}

fn post_signed(proxy: &Proxy, body: &str) -> Response {
    let signature = format!("sha256={}", messenger::hmac_hex(messenger::APP_SECRET, body));
    proxy.post("/webhooks/messenger", &[("x-hub-signature-256", &signature)], body)
}
