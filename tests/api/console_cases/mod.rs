//! The owner's test cases: made from corrections, and run from the console.

mod running;
mod saving;

use crate::support::{Browser, Reply, Response, World, between, wait_for};

const CASES: &str = "/console/review/cases";
const EDIT: &str = "/console/review/cases/edit";
const RUN: &str = "/console/review/cases/run";
const DOWNLOAD: &str = "/console/review/cases/download";

/// The first customer says each text and gets its reply. Staff mark the last as wrong, and this gives its id on Review.
#[track_caller]
fn marked_wrong(world: &World, owner: &Browser, chat: &[(&str, &str)]) -> String {
    let customer = world.messenger("7101");
    for (text, reply) in chat {
        world.model.queue([Reply::text(reply)]);
        crate::ordering::told(&customer, text);
    }
    let seq = customer.events("reply").last().unwrap()["seq"].to_string();
    // The shop's own log, which has her sign-in, is number 1.
    owner.submit("/console/conversations/2/mark_wrong", &[("reply", &seq)]);
    between(&owner.page("/console/review"), r#"name="reviewed" value=""#, "\"").to_owned()
}

/// The one tap.
fn correct(owner: &Browser, item: &str, question: &str, answer: &str) -> Response {
    let fields = [("reviewed", item), ("question", question), ("answer", answer)];
    let ticks = [("with_case", "true"), ("allows_charges", "true")];
    owner.post("/console/review/lessons", &[&fields[..], &ticks].concat())
}

fn write_case(owner: &Browser, say: &str, has: &str, lacks: &str) -> Response {
    owner.post(EDIT, &[("name", ""), ("say", say), ("has", has), ("lacks", lacks)])
}

/// The cases of the downloaded file.
#[track_caller]
fn saved(owner: &Browser) -> Vec<serde_json::Value> {
    let file: serde_json::Value = toml::from_str(&owner.page(DOWNLOAD)).unwrap();
    file["case"].as_array().cloned().unwrap_or_default()
}

#[track_caller]
fn after_the_run(owner: &Browser) -> String {
    wait_for("the run's end", || Some(owner.page(CASES)).filter(|page| page.contains("Run of")))
}

#[track_caller]
fn run(owner: &Browser) -> String {
    owner.submit(RUN, &[]);
    after_the_run(owner)
}
