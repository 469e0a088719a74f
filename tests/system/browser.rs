//! Headless Chromium, driven as a person would use it.

use std::{fs, os::unix::fs::MetadataExt, path::Path, process::Command, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use fantoccini::{
    Client, ClientBuilder, Locator,
    actions::{InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction},
    elements::Element,
};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use crate::{
    servers::{free_port, start_on},
    support::{Process, post, until, wait_for},
};

pub const PHONE: u32 = 375;
pub const DESKTOP: u32 = 1280;

/// Without these, Chromium calls its maker's servers.
const QUIET: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --disable-dev-shm-usage";

/// Names the boxes whose content is wider than they are.
const OVERFLOWING: &str = "[...document.querySelectorAll(
        'html, .card, .scroller, .chat > header, .customer, .ticket, .ticket :is(li, dd, button), .tiles dd')]
    .filter((box) => box.checkVisibility() && box.scrollWidth > box.clientWidth)
    .map((box) => `${box.localName}.${box.className}: ${box.innerText.slice(0, 40)}`)";

pub type Point = (f64, f64);

pub struct Chromium {
    client: Client,
    runtime: Runtime,
    driver_url: String,
    _driver: Process,
    /// The profile and the downloads.
    folder: TempDir,
}

impl Chromium {
    pub fn start(width: u32) -> Self {
        let program = |name| which::which(name).expect("tests/system/install.sh installs Chromium");
        let (port, folder) = (free_port(), tempfile::tempdir().unwrap());
        let driver =
            start_on(port, Command::new(program("chromedriver")).arg(format!("--port={port}")));
        let mut args: Vec<_> = QUIET.split_whitespace().map(str::to_owned).collect();
        args.push(format!("--user-data-dir={}/profile", folder.path().display()));
        // Chromium refuses to start its sandbox as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            args.push("--no-sandbox".to_owned());
        }
        let options = json!({
            "binary": program("chromium"),
            "args": args,
            "prefs": {"download.default_directory": folder.path()},
            "mobileEmulation": {"deviceMetrics": {"width": width, "height": 800, "mobile": false, "touch": false}},
        });
        let capabilities = [("goog:chromeOptions".to_owned(), options)].into_iter().collect();
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let driver_url = format!("http://127.0.0.1:{port}");
        let client =
            runtime.block_on(builder.capabilities(capabilities).connect(&driver_url)).unwrap();
        Self { client, runtime, driver_url, _driver: driver, folder }
    }

    pub fn open(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    /// Opens a new tab for `work`, then returns to this one, which has stayed loaded.
    pub fn in_another_tab(&self, work: impl FnOnce()) {
        let first = self.runtime.block_on(self.client.window()).unwrap();
        let second = self.runtime.block_on(self.client.new_window(true)).unwrap().handle;
        self.runtime.block_on(self.client.switch_to_window(second)).unwrap();
        work();
        self.runtime.block_on(self.client.switch_to_window(first)).unwrap();
    }

    /// Clicks the first link, button or summary in view that says this.
    #[track_caller]
    pub fn press(&self, words: &str) {
        let path = format!(
            "//*[self::a or self::button or self::summary][contains(normalize-space(.), \"{words}\")]"
        );
        self.act_on(Locator::XPath(&path), async |element| element.click().await.is_ok());
    }

    /// Clicks the button that says `words` in the smallest part of the page that also says `context`.
    #[track_caller]
    pub fn press_beside(&self, context: &str, words: &str) {
        let button = format!("button[contains(., \"{words}\")]");
        let part = format!("*[contains(., \"{context}\") and .//{button}]");
        let path = format!("//{part}[not(.//{part})]//{button}");
        self.act_on(Locator::XPath(&path), async |element| element.click().await.is_ok());
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act_on(Locator::Css(selector), async |element| element.click().await.is_ok());
    }

    /// Replaces what the first such field in view holds, and leaves the cursor there.
    #[track_caller]
    pub fn fill(&self, name: &str, text: &str) {
        self.fill_at(&format!("[name={name}]"), text);
    }

    /// Replaces what the field that this selector finds holds, and leaves the cursor there.
    #[track_caller]
    pub fn fill_at(&self, selector: &str, text: &str) {
        self.act_on(Locator::Css(selector), async |field| {
            field.clear().await.is_ok() && field.send_keys(text).await.is_ok()
        });
    }

    #[track_caller]
    pub fn choose(&self, name: &str, value: &str) {
        self.act_on(Locator::Css(&format!("select[name={name}]")), async |field| {
            field.select_by_value(value).await.is_ok()
        });
    }

    /// Presses a key wherever the focus is.
    pub fn key(&self, key: impl Into<char>) {
        let value = key.into();
        let keys = KeyActions::new("keyboard".to_owned())
            .then(KeyAction::Down { value })
            .then(KeyAction::Up { value });
        self.runtime.block_on(self.client.perform_actions(keys)).unwrap();
    }

    /// The middle of the first such element, once a tap there would reach it.
    #[track_caller]
    pub fn aim_at(&self, selector: &str) -> Point {
        let script = format!(
            "(() => {{
                const control = document.querySelector({selector:?});
                control.scrollIntoView({{ block: 'nearest' }});
                const {{ x, y, width, height }} = control.getBoundingClientRect();
                const middle = [x + width / 2, y + height / 2];
                return control.contains(document.elementFromPoint(...middle)) && middle;
            }})()"
        );
        wait_for(selector, || serde_json::from_value(self.evaluate(&script)).ok())
    }

    /// Taps a place twice, whatever is there by the second time.
    pub fn double_tap(&self, (x, y): Point, gap: Duration) {
        let (down, up) = (
            || PointerAction::Down { button: MOUSE_BUTTON_LEFT },
            || PointerAction::Up { button: MOUSE_BUTTON_LEFT },
        );
        let start = PointerAction::MoveTo { duration: None, x, y };
        let steps = [start, down(), up(), PointerAction::Pause { duration: gap }, down(), up()];
        let taps = steps.into_iter().fold(MouseActions::new("finger".into()), MouseActions::then);
        self.runtime.block_on(self.client.perform_actions(taps)).unwrap();
    }

    pub fn back(&self) {
        self.runtime.block_on(self.client.back()).unwrap();
    }

    /// Null while the page is changing.
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!("return {expression}");
        self.runtime.block_on(self.client.execute(&script, Vec::new())).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.evaluate("document.body.innerText").as_str().unwrap_or("").to_owned()
    }

    #[track_caller]
    pub fn sees(&self, words: &str) {
        until(&format!("{words:?} on the page"), || self.text().contains(words));
    }

    /// Waits for the first such element to say all of these.
    #[track_caller]
    pub fn sees_in(&self, selector: &str, parts: &[&str]) {
        let script = format!("document.querySelector({selector:?}).innerText");
        until(&format!("{parts:?} in {selector}"), || {
            let text = self.evaluate(&script);
            text.as_str().is_some_and(|text| parts.iter().all(|part| text.contains(part)))
        });
    }

    /// The parts of the page that scroll sideways or are cut off.
    #[track_caller]
    pub fn overflowing(&self) -> Vec<String> {
        serde_json::from_value(self.evaluate(OVERFLOWING)).unwrap()
    }

    /// Lays the page out as for a printer, in a window as wide as the paper.
    pub fn emulate_print(&self, width: u32) {
        self.devtools("Emulation.setEmulatedMedia", json!({"media": "print"}));
        self.devtools("Emulation.setScrollbarsHidden", json!({"hidden": true}));
        let window =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", window);
    }

    /// Prints to a PDF on the paper that the page asks for. Gives each sheet's width in millimetres.
    pub fn printed_widths(&self) -> Vec<f64> {
        let printed = self.devtools("Page.printToPDF", json!({"preferCSSPageSize": true}));
        let pdf = BASE64_STANDARD.decode(printed["data"].as_str().unwrap()).unwrap();
        let width = |sheet: &str| {
            let points: f64 = sheet.split(' ').next().unwrap().parse().unwrap();
            (points / 72.0 * 25.4).round()
        };
        String::from_utf8_lossy(&pdf).split("/MediaBox [0 0 ").skip(1).map(width).collect()
    }

    /// Waits for a download to finish, and reads it.
    #[track_caller]
    pub fn downloaded(&self, extension: &str) -> String {
        wait_for("a download", || {
            let mut files = fs::read_dir(&self.folder).unwrap().map(|file| file.unwrap().path());
            let is_it = |path: &Path| path.extension().is_some_and(|found| found == extension);
            fs::read_to_string(files.find(|path| is_it(path))?).ok().filter(|text| !text.is_empty())
        })
    }

    #[track_caller]
    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        let session = self.runtime.block_on(self.client.session_id()).unwrap().unwrap();
        let url = format!("{}/session/{session}/goog/cdp/execute", self.driver_url);
        let response = post(&url, &[], &json!({"cmd": command, "params": parameters}).to_string());
        response.assert_ok();
        response.json()["value"].take()
    }

    #[track_caller]
    fn act_on(&self, locator: Locator, act: impl AsyncFn(&Element) -> bool) {
        until(&format!("{locator:?} to be usable"), || {
            self.runtime.block_on(async {
                for element in self.client.find_all(locator).await.unwrap_or_default() {
                    if element.is_displayed().await.unwrap_or(false) {
                        // The driver itself does not scroll to what lies behind the phone's tab bar.
                        let scroll = "arguments[0].scrollIntoView({ block: 'nearest' })";
                        let scrolled = self.client.execute(scroll, vec![json!(element)]).await;
                        return scrolled.is_ok() && act(&element).await;
                    }
                }
                false
            })
        });
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the page\n{}", self.text());
        }
        // Ending the driver alone would leave Chromium running.
        drop(self.runtime.block_on(self.client.clone().close()));
    }
}
