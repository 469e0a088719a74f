//! Voice notes through whisper.cpp's server. The fake of Claude answers them.

use std::{fs, process::Command};

use serde_json::json;

use crate::{
    INSTALLED,
    servers::{free_port, run, start_on},
    support::{Process, Response, World, assert_has, platforms::zalo_bot},
    with_file,
};

const PATH: &str = "/v1/audio/transcriptions";
/// What ffmpeg is to record.
const QUESTION: &str = "flite=text='What time do you open tomorrow morning':voice=slt";
const SILENCE: &str = "anullsrc=duration=2";

/// Starts the server as docs/media.md does, but in English, and a bot that uses it.
fn listening() -> (Process, World) {
    let (world, port) = (World::new(), free_port());
    let mut command = Command::new(format!("{INSTALLED}/whisper/bin/whisper-server"));
    command.args(["-m", &format!("{INSTALLED}/whisper-tiny.bin"), "--port", &port.to_string()]);
    command.args(["-l", "en", "--convert", "--inference-path", PATH]).current_dir(world.folder());
    // For speed: one thread, one try, and the first five seconds of a note.
    command.args(["--threads", "1", "--no-fallback", "--audio-ctx", "256"]);
    let server = start_on(port, &mut command);
    (server, world.env("TRANSCRIPTION_URL", &format!("http://127.0.0.1:{port}{PATH}")).start())
}

/// `name`'s extension chooses the format.
fn record(world: &World, source: &str, name: &str) -> Vec<u8> {
    run(world.folder(), &["ffmpeg", "-f", "lavfi", "-i", source, name]);
    fs::read(world.path(name)).unwrap()
}

#[track_caller]
fn assert_question_reached_the_model(world: &World) {
    let question = world.model.last().question();
    assert_has(&question, "[Voice note, as heard]");
    assert_has(&question.to_lowercase(), "tomorrow");
}

#[test]
fn messengers_m4a_is_heard_and_answered() {
    let (_server, world) = listening();
    let customer = world.messenger("7001");

    customer.post(&with_file(&world, &customer, "audio", record(&world, QUESTION, "a.m4a"), ""));

    assert_has(&customer.reply(0), "Heard");
    assert_question_reached_the_model(&world);
}

#[test]
fn zalos_aac_is_converted_heard_and_answered() {
    let (_server, world) = listening();
    let customer = world.zalo_bot("7001");
    let url = world.platforms.host(Response::file(record(&world, QUESTION, "a.aac")));

    customer.post(&zalo_bot::event("7001", "voice", json!({"voice_url": url})));

    assert_has(&customer.reply(0), "Heard");
    assert_question_reached_the_model(&world);
}

#[test]
fn silence_goes_to_staff_and_passes_doctors_check() {
    let (_server, world) = listening();
    let customer = world.messenger("7001");

    customer.post(&with_file(&world, &customer, "audio", record(&world, SILENCE, "a.m4a"), ""));

    assert_has(&customer.reply(0), "passed what you sent to our staff");
    assert_eq!(customer.events("message_in")[0]["attachments"][0]["problem"], "no_speech");
    assert_has(&world.cli(&["doctor"]).stdout, "took a test recording");
}
