//! Messages through llama.cpp's server.

use std::{io::Cursor, process::Command, time::Duration};

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::{
    INSTALLED,
    servers::{free_port, start_on},
    support::{Customer, Process, Reply, World, assert_has, assert_lacks, get, until, within},
    with_file,
};

const MODEL: &str = "smollm2-135m";
const QUESTION: &str = "Where is order 1041? My phone is 0901000001";
/// Only the lookup of that order holds this.
const ORDERED: &str = "coconut mocha";
/// One slow core takes minutes to read a prompt.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(600);
const WITH_TOOLS: [&str; 2] =
    ["--chat-template-file", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/models/with_tools.jinja")];

struct Llama {
    url: String,
    _process: Process,
}

impl Llama {
    /// Starts the server as docs/models.md does. Later options replace earlier ones.
    fn start(options: &[&str]) -> Self {
        let port = free_port();
        let mut command = Command::new(format!("{INSTALLED}/llama/bin/llama-server"));
        command.args(["-m", &format!("{INSTALLED}/{MODEL}.gguf"), "--port", &port.to_string()]);
        command.args(["--host", "127.0.0.1", "--ctx-size", "8192", "--parallel", "1"]);
        // For speed: one thread, and an answer that ends with its first sentence.
        command.args(["--threads", "1", "--temp", "0", "--reverse-prompt", "."]).args(options);
        command.env("MKL_NUM_THREADS", "1").env("LLAMA_SERVER_SLOTS_DEBUG", "1");
        let (_process, url) = (start_on(port, &mut command), format!("http://127.0.0.1:{port}"));
        until("the model to load", || get(&format!("{url}/health")).status == 200);
        Self { url, _process }
    }

    fn as_only_model(&self) -> World {
        let world = World::new().env("MODEL", MODEL).env("ANTHROPIC_BASE_URL", &self.url);
        world.env("ANTHROPIC_API_KEY", "").env("MODEL_TIMEOUT_SECONDS", "300")
    }

    /// What the model last read, after the chat template.
    fn prompt(&self) -> String {
        let slots: Value = serde_json::from_str(&get(&format!("{}/slots", self.url)).body).unwrap();
        slots[0]["prompt"].as_str().expect("the server has read no prompt").to_owned()
    }

    /// Waits for a reply that this server wrote, and gives the audit line of its call.
    #[track_caller]
    fn answered(&self, customer: &Customer) -> Value {
        let reply = within(ANSWER_TIMEOUT, || customer.replies().into_iter().next());
        let (reply, call) =
            (reply.expect("no reply"), customer.events("model_call").pop().unwrap());
        println!("{reply}\n{call}");
        assert_eq!((&call["model"], &call["stop_reason"]), (&json!(MODEL), &json!("end_turn")));
        assert!(call["tokens"]["output"].as_u64() > Some(0) && call["cost_usd"] == 0.0, "{call}");
        call
    }
}

#[test]
fn the_look_ahead_reaches_a_model_whose_template_has_no_tools() {
    let llama = Llama::start(&[]);
    let world = llama.as_only_model().start();
    let customer = world.messenger("7001");

    customer.send(QUESTION);

    llama.answered(&customer);
    let prompt = llama.prompt();
    for part in ["We deliver within 5 km", QUESTION, r#"get_order {"order_id":"1041"}"#, ORDERED] {
        assert_has(&prompt, part);
    }
    assert!(customer.events("handover").is_empty());
}

#[test]
fn as_the_fallback_it_gets_the_tools_and_the_look_ahead_while_the_first_is_down() {
    let llama = Llama::start(&WITH_TOOLS);
    let world = World::new().env("FALLBACK_MODEL", MODEL).env("FALLBACK_BASE_URL", &llama.url);
    let world = world.env("MODEL_TIMEOUT_SECONDS", "300").start();
    world.model.script(|_| Reply::error(529, "Overloaded"));
    let customer = world.messenger("7001");

    customer.send(QUESTION);

    assert_eq!(llama.answered(&customer)["is_fallback"], true);
    let prompt = llama.prompt();
    assert_has(&prompt, r#""name": "call_staff""#);
    assert_has(&prompt, ORDERED);
    assert!(customer.events("handover").is_empty());
}

#[test]
fn a_turns_last_call_offers_no_tools() {
    let llama = Llama::start(&WITH_TOOLS);
    let world = llama.as_only_model().env("MAX_TURNS", "1").start();
    let customer = world.messenger("7001");

    customer.send(QUESTION);

    llama.answered(&customer);
    assert_has(&llama.prompt(), ORDERED);
    assert_lacks(&llama.prompt(), r#""name": "call_staff""#);
}

#[test]
fn a_photo_that_the_model_cannot_see_goes_to_staff_and_its_question_is_answered() {
    let llama = Llama::start(&[]);
    let world = llama.as_only_model().start();
    let (customer, mut photo) = (world.messenger("7001"), Cursor::new(Vec::new()));
    RgbImage::new(40, 20).write_to(&mut photo, ImageFormat::Png).unwrap();

    customer.post(&with_file(&world, &customer, "image", photo.into_inner(), "Do you sell this?"));

    llama.answered(&customer);
    assert_has(&llama.prompt(), "Do you sell this?");
    customer.audited(json!({"event": "handover"}));
}

#[test]
fn doctor_says_when_the_context_is_too_small() {
    let llama = Llama::start(&["--ctx-size", "256"]);

    let report = llama.as_only_model().cli(&["doctor"]).stdout;

    assert_has(&report, "does not fit the model's context");
}
