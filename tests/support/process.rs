use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::Duration,
};

use nix::{sys::signal, unistd::Pid};
use shopbot::logging::PANIC_MESSAGE;

use super::{Signal, assert_lacks, clock, wait::within, wait_for};

/// A running program whose output is collected. Dropping this ends it, and fails the test if it panicked.
pub struct Process {
    child: Child,
    stdout: Capture,
    stderr: Capture,
    /// Files to remove once it has ended.
    leftovers: Vec<String>,
}

#[derive(Debug)]
pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

struct Capture {
    text: Arc<Mutex<String>>,
    reader: JoinHandle<()>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap_or_else(|error| panic!("{piped:?}: {error}"));
        let stdout = Capture::of(child.stdout.take().unwrap());
        let stderr = Capture::of(child.stderr.take().unwrap());
        let leftovers = clock::leftovers(command, child.id());
        Self { child, stdout, stderr, leftovers }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn stdout(&self) -> String {
        self.stdout.text()
    }

    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    pub fn type_in(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Waits for the first loopback address that the program prints, such as `http://127.0.0.1:4321`.
    #[track_caller]
    pub fn url_after(&mut self, words: &str) -> String {
        const HOST: &str = "http://127.0.0.1:";
        wait_for("the program to print its address", || {
            let printed = self.stdout() + &self.stderr();
            let Some((_, rest)) = printed.split_once(&format!("{words}{HOST}")) else {
                assert!(self.is_running(), "the program ended: {:?}", self.finish());
                return None;
            };
            let port: String = rest.chars().take_while(char::is_ascii_digit).collect();
            Some(format!("{HOST}{port}"))
        })
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn signal(&mut self, signal: Signal) {
        // Once a child has been waited for, its id may be another process's.
        if self.is_running() {
            signal::kill(Pid::from_raw(self.id().cast_signed()), signal).unwrap();
        }
    }

    /// Closes the program's input and waits for it to end.
    #[track_caller]
    pub fn finish(&mut self) -> Output {
        drop(self.child.stdin.take());
        let status = wait_for("the program to end", || self.child.try_wait().unwrap());
        self.wait_for_output();
        Output { status, stdout: self.stdout(), stderr: self.stderr() }
    }

    #[track_caller]
    pub fn stop(&mut self, signal: Signal) -> Output {
        self.signal(signal);
        self.finish()
    }

    /// Bounded, since a child of the program may keep the pipes open.
    fn wait_for_output(&self) {
        within(Duration::from_secs(5), || {
            (self.stdout.reader.is_finished() && self.stderr.reader.is_finished()).then_some(())
        });
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asked first, so that it can stop a private Redis of its own.
        self.signal(Signal::SIGTERM);
        self.signal(Signal::SIGCONT);
        within(Duration::from_secs(5), || self.child.try_wait().unwrap());
        self.signal(Signal::SIGKILL);
        drop(self.child.wait());
        self.leftovers.iter().for_each(|file| drop(fs::remove_file(file)));
        if !thread::panicking() {
            self.wait_for_output();
            // Rust's own words are printed until the log has started.
            for sign in [PANIC_MESSAGE, "panicked"] {
                assert_lacks(&self.stderr(), sign);
            }
        }
    }
}

impl Output {
    /// What a command that must succeed printed.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.status.success(), "{self:#?}");
        self.stdout
    }

    /// The message of a command that must fail, and not by panicking.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(matches!(self.status.code(), Some(1 | 2)), "{self:#?}");
        self.stderr
    }
}

impl Capture {
    fn of(pipe: impl Read + Send + 'static) -> Self {
        let text = Arc::<Mutex<String>>::default();
        let sink = text.clone();
        let reader = thread::spawn(move || {
            let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
            while pipe.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                sink.lock().unwrap().push_str(&String::from_utf8_lossy(&line));
                line.clear();
            }
        });
        Self { text, reader }
    }

    fn text(&self) -> String {
        self.text.lock().unwrap().clone()
    }
}
