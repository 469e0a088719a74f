//! What starting a real server on loopback takes.

use std::{
    fs,
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::Path,
    process::Command,
    sync::atomic::{AtomicU16, Ordering},
};

use crate::support::{Process, until};

pub const DEPLOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy");

/// A file of `deploy/`, with what differs in a test replaced.
pub fn shipped(name: &str, replacements: &[(&str, &str)]) -> String {
    let text = fs::read_to_string(Path::new(DEPLOY).join(name)).unwrap();
    replacements.iter().fold(text, |text, (old, new)| {
        assert!(text.contains(old), "{name} no longer has {old:?}");
        text.replace(old, new)
    })
}

/// Below the range that the kernel hands out, so that it stays free while its server restarts.
pub fn free_port() -> u16 {
    static TRIED: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + u16::try_from(std::process::id() % 100).unwrap() * 100;
    loop {
        let port = first + TRIED.fetch_add(1, Ordering::Relaxed);
        if TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok() {
            return port;
        }
    }
}

pub fn start_on(port: u16, command: &mut Command) -> Process {
    let mut server = Process::spawn(command);
    until("the server to listen", || {
        assert!(server.is_running(), "the server ended: {:#?}", server.finish());
        TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok()
    });
    server
}

/// Runs a program that must succeed, and returns all that it printed.
#[track_caller]
pub fn run(folder: &Path, words: &[&str]) -> String {
    let output =
        Process::spawn(Command::new(words[0]).args(&words[1..]).current_dir(folder)).finish();
    output.stderr.clone() + &output.success()
}

/// Writes `fullchain.pem` and `privkey.pem`: a certificate for loopback that is its own authority.
pub fn make_certificate(folder: &Path) {
    let command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
        -subj /CN=shopbot-test -addext subjectAltName=IP:127.0.0.1 \
        -addext basicConstraints=critical,CA:FALSE -out fullchain.pem -keyout privkey.pem";
    run(folder, &Vec::from_iter(command.split_whitespace()));
}
