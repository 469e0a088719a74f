//! Request bodies that are large, or that never end.

use std::{
    io::{self, Read, Write},
    net::TcpStream,
};

use super::MIB;
use crate::support::{
    Browser, Channel, PASSWORD, World, assert_has, assert_lacks, platforms::messenger, post, shop,
    wait_for,
};

/// Sends all of a body but its last byte. The bot may hang up before that.
fn stall(address: &str, path: &str, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(address.trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST {path} HTTP/1.1\r\nhost: bot\r\ncontent-length: {length}\r\n\
         content-type: application/x-www-form-urlencoded\r\n\r\n"
    );
    drop(stream.write_all(&[head.as_bytes(), &vec![b' '; length - 1]].concat()));
    stream
}

/// Waits until the bot answers or hangs up.
#[track_caller]
fn dismissal(stream: &mut TcpStream) -> String {
    stream.set_nonblocking(true).unwrap();
    wait_for("a stalled sender to be dismissed", || {
        let mut start = [0; 12];
        match stream.read(&mut start) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => None,
            _ => Some(String::from_utf8_lossy(&start).into_owned()),
        }
    })
}

#[test]
fn stalled_bodies_hold_little_memory_for_a_short_time_and_keep_no_honest_sender_out() {
    let world = World::new();
    world.add_account("Lan", &["--role", "owner"]);
    let (mut bot, address) = world.serve_through(&["prlimit", "--data=201326592", "--core=0"]);
    let owner = Browser::at(&address);
    owner.sign_in("Lan", PASSWORD);
    let mut upload = SlowUpload::begin(&address, &owner);

    let mut stalled: Vec<_> =
        (0..100).map(|_| stall(&address, "/webhooks/messenger", 4 * MIB)).collect();
    let mut sign_in = stall(&address, "/console/sign-in", 1000);

    world.messenger("7001").ask("hello");
    let mut large = messenger::batch([messenger::text("7002", "hello")]);
    large["padding"] = " ".repeat(4 * MIB - 1000).into();
    world.platforms.post(Channel::Messenger, &large).assert_ok();
    assert_has(&world.messenger("7002").reply(0), "Heard");
    assert_eq!(dismissal(&mut sign_in), "HTTP/1.1 408");
    stalled.iter_mut().for_each(|stream| drop(dismissal(stream)));
    assert_eq!(upload.finish(), "HTTP/1.1 200");
    assert!(bot.is_running());
}

/// An owner's upload whose second half comes later.
struct SlowUpload {
    stream: TcpStream,
    rest: String,
}

impl SlowUpload {
    fn begin(address: &str, owner: &Browser) -> Self {
        let part = "--edge\r\nContent-Disposition: form-data; name=";
        let start = format!("{part}csrf\r\n\r\n{}\r\n", owner.csrf());
        let orders = shop::orders();
        let rest = format!("{part}file; filename=a\r\n\r\n{orders}\r\n--edge--\r\n");
        let mut stream = TcpStream::connect(address.trim_start_matches("http://")).unwrap();
        write!(
            stream,
            "POST /console/upload HTTP/1.1\r\nhost: bot\r\ncookie: shopbot_session={}\r\n\
             content-type: multipart/form-data; boundary=edge\r\ncontent-length: {}\r\n\r\n{start}",
            owner.cookie("shopbot_session").unwrap(),
            start.len() + rest.len()
        )
        .unwrap();
        Self { stream, rest }
    }

    fn finish(&mut self) -> String {
        self.stream.write_all(self.rest.as_bytes()).unwrap();
        dismissal(&mut self.stream)
    }
}

#[test]
fn a_large_unsigned_body_is_refused_unread_and_a_large_signed_one_is_answered() {
    let world = World::running();
    for channel in Channel::ALL {
        let mut event = channel.text_event("7001", "hello");
        event["padding"] = " ".repeat(MIB).into();
        post(&world.url(&channel.webhook_path()), &[], &event.to_string());
        world.platforms.post(channel, &event).assert_ok();
        assert_has(&world.customer(channel, "7001").reply(0), "Heard");
    }
    // Only a parse could have told that the unsigned ones were events for this shop.
    assert_lacks(&world.log(), "bad signature");
}
