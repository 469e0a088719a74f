//! The bot's requests to Claude, compiled against the types of Anthropic's own TypeScript SDK.

use std::{collections::BTreeSet, fs, io::Cursor, path::Path, process::Command};

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::support::{Process, Reply, Response, World, assert_has, platforms::messenger};

/// Where install.sh puts the SDK and the compiler.
const SDK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/anthropic-sdk");

/// The SDK's list of tools also takes Anthropic's built-in ones, whose fields would then pass on ours.
const REQUEST_TYPE: &str = "\
import type { MessageCreateParamsNonStreaming, Tool } from '@anthropic-ai/sdk/resources/messages';
type Request = Omit<MessageCreateParamsNonStreaming, 'tools'> & { tools?: Tool[] };";

#[test]
fn every_kind_of_request_fits_the_sdks_types_and_a_wrong_one_does_not() {
    let requests = capture_requests();
    // Each is a captured request with one field set: its name, an object in it, the field and the value.
    let mistakes = [
        ("probe", "", "max_token", json!(1)),
        ("probe", "", "max_tokens", json!("4096")),
        ("probe", "/output_config", "effort", json!("least")),
        ("probe", "/system/0/cache_control", "ttl", json!("2h")),
        ("probe", "/tools/0", "max_uses", json!(1)),
        ("look_ahead", "/messages/1/content/0", "tool_use_id", json!("a")),
        ("look_ahead", "/messages/2/content/0", "is_error", json!("no")),
        ("tool_round", "/messages/1/content/0", "signature", json!(null)),
        ("last_call", "/tool_choice", "name", json!("get_order")),
        ("photo", "/messages/0/content/0/source", "media_type", json!("image/heic")),
        ("pdf", "/messages/0/content/0/source", "filename", json!("scan.pdf")),
    ];
    let mut files =
        Vec::from_iter(requests.iter().map(|(name, it)| (name.to_string(), it.clone())));
    let mut wrong = BTreeSet::new();
    for (name, object, field, value) in mistakes {
        let mut request = requests.iter().find(|(it, _)| *it == name).unwrap().1.clone();
        request.pointer_mut(object).unwrap_or_else(|| panic!("no {object} in {name}"))[field] =
            value;
        let name = format!("{name}_with_wrong_{field}");
        wrong.insert(name.clone());
        files.push((name, request));
    }

    let errors = compile(&files);

    let refused = errors.lines().filter_map(|line| Some(line.split_once(".ts(")?.0.to_owned()));
    assert_eq!(BTreeSet::from_iter(refused), wrong, "{errors}");
}

/// Has a running bot make each kind of request.
fn capture_requests() -> Vec<(&'static str, Value)> {
    let world = World::new().env("MAX_TURNS", "3").start();
    let mut requests = Vec::new();
    let mut keep = |name, signs: &[&str]| {
        let turn = world.model.take_turns().pop().unwrap_or_else(|| panic!("no call for {name}"));
        signs.iter().for_each(|sign| assert_has(&turn.request.to_string(), sign));
        requests.push((name, turn.request));
    };

    world.cli(&["doctor"]);
    keep("probe", &[r#""is_error":true"#]);

    world.messenger("7001").ask("order 1041, phone 0901000001");
    keep("look_ahead", &[r#""type":"tool_use""#, "coconut mocha"]);

    let call = || Reply::call("get_order", json!({"order_id": "1041"}));
    world.model.queue([call()]);
    world.messenger("7002").ask("hello");
    keep("tool_round", &[r#""type":"thinking""#, r#""type":"tool_result""#]);

    world.model.queue([call(), call()]);
    world.messenger("7003").ask("hello");
    keep("last_call", &[r#""tool_choice":{"type":"none"}"#]);

    let mut photo = Cursor::new(Vec::new());
    RgbImage::new(40, 20).write_to(&mut photo, ImageFormat::Png).unwrap();
    let url = world.platforms.host(Response::file(photo.into_inner()));
    let message =
        json!({"text": "this?", "attachments": [{"type": "image", "payload": {"url": url}}]});
    let customer = world.messenger("7004");
    customer.post(&messenger::batch([messenger::message(&customer.id, message)]));
    customer.reply(0);
    keep("photo", &[r#""type":"image""#]);

    world.owner().post_with_named_file(
        "/console/shop/products/read",
        &[],
        "scan",
        b"%PDF-1.7 a menu",
    );
    keep("pdf", &[r#""type":"document""#]);
    requests
}

/// Gives the compiler's errors. Each request is an object literal, in which TypeScript refuses unknown fields.
fn compile(requests: &[(String, Value)]) -> String {
    let folder = tempfile::tempdir_in(SDK).expect("tests/system/install.sh installs the SDK");
    let mut tsc = Command::new(Path::new(SDK).join("node_modules/.bin/tsc"));
    tsc.current_dir(&folder).args("--noEmit --strict --skipLibCheck --pretty false".split(' '));
    for (name, request) in requests {
        let file = format!("{name}.ts");
        let source = format!("{REQUEST_TYPE}\nexport const request: Request = {request:#};\n");
        fs::write(folder.path().join(&file), source).unwrap();
        tsc.arg(file);
    }
    let output = Process::spawn(&mut tsc).finish();
    output.stdout + &output.stderr
}
