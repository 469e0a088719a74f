use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

use serde_json::Value;
use tempfile::TempDir;

use super::{
    Channel, Customer, Marker, Output, Process, Response, SECRET, Signal, assert_lacks,
    clock::Clock,
    get,
    model::{self, Model},
    platforms::{self, Platforms},
    redis::Redis,
    shop, until,
};

/// One test's folder, Redis, fakes and bot processes.
///
/// Dropping it fails the test if a fake refused a request, or if the bot logged something private.
pub struct World {
    /// Every `serve` process so far, in the order they started.
    pub bots: Vec<Bot>,
    pub model: Model,
    pub platforms: Platforms,
    pub redis: Redis,
    env: BTreeMap<String, String>,
    folder: TempDir,
    /// Last, so that it outlasts the processes that read it.
    clock: Option<Clock>,
}

pub struct Bot {
    pub process: Process,
    pub url: String,
}

impl World {
    /// An empty folder, and no settings but those that keep everything on loopback.
    pub fn blank() -> Self {
        let (model, platforms) = (Model::start(), Platforms::start());
        let mut env = BTreeMap::from([
            ("BIND".to_owned(), "127.0.0.1:0".to_owned()),
            ("ANTHROPIC_BASE_URL".to_owned(), model.url()),
            // An https:// address in a webhook, such as a photo's, then leads no further than the fake.
            ("HTTPS_PROXY".to_owned(), platforms.url()),
        ]);
        env.extend(platforms::BASE_URLS.map(|name| (name.to_owned(), platforms.url())));
        let folder = tempfile::tempdir().unwrap();
        Self { bots: Vec::new(), model, platforms, redis: Redis::start(), env, folder, clock: None }
    }

    /// The [`shop`] with every channel set up, and no bot running yet.
    pub fn new() -> Self {
        let mut world = Self::blank().file("shop.toml", shop::FILE).orders(&shop::orders());
        world.set_env("REDIS_URL", &world.redis.url());
        world.set_env("ANTHROPIC_API_KEY", model::API_KEY);
        for (name, value) in platforms::SETTINGS {
            world.set_env(name, value);
        }
        world
    }

    pub fn running() -> Self {
        Self::new().start()
    }

    /// A running bot that takes conversations in turn, so that it can be [drained](Self::drain).
    pub fn one_at_a_time() -> Self {
        Self::new().env("MAX_CONCURRENT_ANSWERS", "1").start()
    }

    /// Puts Redis and every command on a clock that the test can [advance](Self::advance_clock).
    /// A thread can have one such world at a time.
    #[track_caller]
    pub fn movable_clock(mut self) -> Self {
        assert!(self.bots.is_empty(), "ask for a movable clock before a bot starts");
        let clock = self.clock.insert(Clock::new());
        self.env.extend(clock.env());
        self.redis.restart_with(clock.env());
        self
    }

    #[track_caller]
    pub(super) fn clock(&self) -> &Clock {
        self.clock.as_ref().expect("this world needs `.movable_clock()`")
    }

    /// Waits until all that is due has had its turn, by queueing a bystander's question behind it.
    /// That costs one model call.
    #[track_caller]
    pub fn drain(&self) {
        assert_eq!(self.env["MAX_CONCURRENT_ANSWERS"], "1");
        self.messenger("7999").ask("hello");
    }

    /// An empty value unsets.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.set_env(name, value);
        self
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn orders(self, csv: &str) -> Self {
        self.file("orders.csv", csv)
    }

    /// Adds a top-level line, such as `phone_lookup = false`, to the shop file.
    pub fn shop_setting(self, line: &str) -> Self {
        let text = format!("{line}\n{}", self.read("shop.toml"));
        self.file("shop.toml", text)
    }

    /// Starts one more `serve` process.
    #[track_caller]
    pub fn start(mut self) -> Self {
        self.start_bot();
        self
    }

    /// For the processes that start from now on. An empty value unsets.
    pub fn set_env(&mut self, name: &str, value: &str) {
        match value {
            "" => self.env.remove(name),
            _ => self.env.insert(name.to_owned(), value.to_owned()),
        };
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Returns its index in `bots`. Webhooks go to the running processes in turn.
    #[track_caller]
    pub fn start_bot(&mut self) -> usize {
        let mut process = self.spawn(&["serve"]);
        let url = process.url_after("listening on ");
        self.bots.push(Bot { process, url: url.clone() });
        until("the bot to be ready", || get(&format!("{url}/readyz")).status == 200);
        self.platforms.subscribe(&url);
        self.bots.len() - 1
    }

    /// Waits for the process to end.
    #[track_caller]
    pub fn stop_bot(&mut self, index: usize, signal: Signal) -> Output {
        if signal == Signal::SIGKILL {
            self.let_the_first_refresh_end();
        }
        self.platforms.unsubscribe(&self.bots[index].url);
        self.bots[index].process.stop(signal)
    }

    /// Stops the process where it is, and sends it no more webhooks.
    pub fn freeze_bot(&mut self, index: usize) {
        self.let_the_first_refresh_end();
        self.platforms.unsubscribe(&self.bots[index].url);
        self.bots[index].process.signal(Signal::SIGSTOP);
    }

    pub fn thaw_bot(&mut self, index: usize) {
        self.bots[index].process.signal(Signal::SIGCONT);
        self.platforms.subscribe(&self.bots[index].url);
    }

    /// Whether no conversation has anything left to answer or send.
    pub fn is_idle(&self) -> bool {
        self.redis.query::<u64>(&["ZCARD", "{shopbot}:due"]) == 0
    }

    /// Stops every running process, then starts as many.
    #[track_caller]
    pub fn restart(&mut self, signal: Signal) {
        let running: Vec<_> =
            (0..self.bots.len()).filter(|&index| self.bots[index].process.is_running()).collect();
        for &index in &running {
            self.stop_bot(index, signal);
        }
        for _ in running {
            self.start_bot();
        }
    }

    /// `shopbot` in this folder, with these settings and nothing of the caller's but PATH.
    /// `SHOPBOT_BINARY` names another build to run.
    pub fn command(&self, args: &[&str]) -> Command {
        let chosen = std::env::var_os("SHOPBOT_BINARY").map(|path| fs::canonicalize(path).unwrap());
        let mut command = Command::new(chosen.unwrap_or(env!("CARGO_BIN_EXE_shopbot").into()));
        command.args(args).current_dir(self.folder()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default()).envs(&self.env);
        command
    }

    pub fn spawn(&self, args: &[&str]) -> Process {
        Process::spawn(&mut self.command(args))
    }

    /// Runs a command to its end.
    #[track_caller]
    pub fn cli(&self, args: &[&str]) -> Output {
        self.spawn(args).finish()
    }

    /// The lines of `shopbot audit --format jsonl`, given these further arguments.
    #[track_caller]
    pub fn audit(&self, args: &[&str]) -> Vec<Value> {
        let printed = self.cli(&[&["audit", "--format", "jsonl"], args].concat()).success();
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asks the newest process.
    pub fn get(&self, path: &str) -> Response {
        get(&self.url(path))
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.bots.last().expect("no bot was started").url)
    }

    /// All that the `serve` processes have printed.
    pub fn log(&self) -> String {
        self.bots.iter().map(|bot| bot.process.stdout() + &bot.process.stderr()).collect()
    }

    pub fn customer(&self, channel: Channel, id: &str) -> Customer<'_> {
        Customer::new(self, channel, id)
    }

    pub fn messenger(&self, psid: &str) -> Customer<'_> {
        self.customer(Channel::Messenger, psid)
    }

    pub fn instagram(&self, id: &str) -> Customer<'_> {
        self.customer(Channel::Instagram, id)
    }

    pub fn zalo_oa(&self, user_id: &str) -> Customer<'_> {
        self.customer(Channel::ZaloOa, user_id)
    }

    pub fn zalo_bot(&self, chat_id: &str) -> Customer<'_> {
        self.customer(Channel::ZaloBot, chat_id)
    }

    /// Zalo's token is spent at start-up, and a process that is cut off in that moment loses the new one.
    fn let_the_first_refresh_end(&self) {
        if self.env.contains_key("ZALO_OA_REFRESH_TOKEN") {
            until("the first Zalo refresh", || self.log().contains("Zalo"));
        }
    }

    fn refusals(&self) -> Vec<String> {
        [self.model.take_refusals(), self.platforms.take_refusals()].concat()
    }

    fn explain_failure(&self) {
        eprintln!("--- refused by the fakes\n{:#?}", self.refusals());
        eprintln!("--- process log\n{}", self.log());
        eprintln!("--- sent to customers");
        for sent in self.platforms.delivered() {
            eprintln!("{}:{} {:?}", sent.channel, sent.to, sent.text);
        }
        if !self.bots.is_empty()
            && let Ok(audit) = self.command(&["audit", "--format", "jsonl"]).output()
        {
            eprintln!("--- audit log\n{}", String::from_utf8_lossy(&audit.stdout));
        }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if thread::panicking() {
            self.explain_failure();
        }
        // A bot with a private Redis needs the time to stop it.
        let signal =
            if self.env.contains_key("REDIS_URL") { Signal::SIGKILL } else { Signal::SIGTERM };
        for bot in &mut self.bots {
            self.platforms.unsubscribe(&bot.url);
            bot.process.signal(signal);
        }
        if thread::panicking() {
            return;
        }
        for bot in &mut self.bots {
            bot.process.finish();
        }
        assert_eq!(self.refusals(), [""; 0], "a fake refused a request");
        let log = self.log();
        for unwanted in [SECRET, shop::PHONE_STEM, Marker::STEM] {
            assert_lacks(&log, unwanted);
        }
        // Shorter texts, such as "ok", could be in the log by chance.
        for text in self.platforms.texts().iter().filter(|text| text.len() >= 12) {
            assert_lacks(&log, text);
        }
    }
}
