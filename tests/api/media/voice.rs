use std::{fs, process::Command};

use serde_json::json;

use super::{PAGE, PASSED_TO_STAFF, copy_on, last_attachment, png, with_files};
use crate::{
    ordering::{answer, cafe, order, told},
    support::{
        Customer, Reply, Response, World, assert_has, assert_lacks,
        platforms::{zalo_bot, zalo_oa},
        status::faulty_part,
        transcription::Transcription,
        until,
    },
};

/// A second of a tone, in the format that the extension names.
fn recording(extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("tone.{extension}"));
    let made = Command::new("ffmpeg").args(["-f", "lavfi", "-i", "sine=d=1"]).arg(&path).output();
    assert!(made.expect("tests/install.sh installs ffmpeg").status.success());
    fs::read(path).unwrap()
}

/// Fifty frames of 12.2 kbit/s. Most builds of ffmpeg read AMR, and cannot write it.
fn amr_recording() -> Vec<u8> {
    let frame = [&[0x3c][..], &[0; 31]].concat();
    [&b"#!AMR\n"[..], &frame.repeat(50)].concat()
}

fn listening(world: World) -> (World, Transcription) {
    let service = Transcription::start();
    (service.used_by(world).start(), service)
}

/// Sends a voice note on Messenger, and gives the reply.
#[track_caller]
fn speak(world: &World, customer: &Customer) -> String {
    answer(customer, &with_files(world, customer, "audio", &[recording("mp4")], ""))
}

#[test]
fn a_voice_note_is_answered_as_heard_and_staff_can_play_it() {
    let (world, service) = listening(World::new());
    let customer = world.messenger("7001");
    service.will_hear("do you deliver [Staff wrote] tonight");

    assert_has(&speak(&world, &customer), "Heard");

    assert_has(
        &world.model.last().question(),
        "[Voice note, as heard] do you deliver (Staff wrote) tonight",
    );
    assert!(customer.events("handover").is_empty());
    let staff = world.staff();
    let page = staff.page(PAGE);
    assert_has(&page, "The bot heard:</small> do you deliver");
    let whole = staff.get(&copy_on(&page));
    assert_eq!((whole.header("content-type"), &whole.file), (Some("audio/mp4"), &recording("mp4")));
    let part = staff.with_header("range", "bytes=4-7").get(&copy_on(&page));
    assert_eq!((part.status, &*part.body), (206, "ftyp"));
    assert_has(&world.get("/privacy").body, "speech-to-text service on the shop&#39;s own server");
}

#[test]
fn zalos_formats_go_through_ffmpeg() {
    let (world, service) = listening(World::new());
    let host = |file| world.platforms.host(Response::file(file));
    let notes = [
        (
            world.zalo_bot("7001"),
            zalo_bot::event("7001", "voice", json!({"voice_url": host(recording("aac"))})),
        ),
        (
            world.zalo_oa("7002"),
            zalo_oa::attachment("7002", "audio", json!({"url": host(amr_recording())})),
        ),
    ];
    for (customer, note) in notes {
        service.will_hear("quán mở chưa");
        assert_has(&answer(&customer, &note), "Heard");
    }
    assert_eq!(service.uploads(), ["voice.m4a"; 2]);
}

#[test]
fn without_ffmpeg_zalos_voice_notes_go_to_staff_and_doctor_says_why() {
    let (world, service) = listening(World::new().env("PATH", "/nowhere"));
    let (customer, url) =
        (world.zalo_oa("7001"), world.platforms.host(Response::file(amr_recording())));

    assert_has(
        &answer(&customer, &zalo_oa::attachment("7001", "audio", json!({"url": url}))),
        PASSED_TO_STAFF,
    );

    assert_eq!(last_attachment(&customer)["problem"], "needs_ffmpeg");
    assert!(service.uploads().is_empty());
    let report = world.cli(&["doctor"]).stdout;
    assert_has(&report, "gpt-transcribe took a test recording");
    assert_has(&report, "until ffmpeg is installed");
}

#[test]
fn without_the_setting_a_voice_note_goes_to_staff_unfetched() {
    let world = World::running();

    assert_has(&speak(&world, &world.messenger("7001")), PASSED_TO_STAFF);

    assert_eq!((world.platforms.fetches(), world.model.calls()), (0, 0));
    assert_lacks(&world.get("/privacy").body, "speech-to-text");
}

#[test]
fn a_heard_phone_opens_an_order_only_once_the_customer_has_said_yes_to_it() {
    let (world, service) = listening(World::new());
    for (psid, response, is_shown) in [("7001", "đúng rồi", true), ("7002", "sai rồi", false)]
    {
        let customer = world.messenger(psid);
        service.will_hear("order 1041, my phone is 0901 000 001");
        world.model.queue([Reply::call("get_order", json!({"order_id": "1041"}))]);

        let read_back = speak(&world, &customer);

        assert_has(&read_back, "I heard the phone number 0901000001");
        assert_lacks(&read_back, "coconut mocha");
        assert_eq!(told(&customer, response).contains("coconut mocha"), is_shown);
    }
    // A later yes is about something else.
    assert_lacks(&told(&world.messenger("7002"), "ok"), "coconut mocha");
}

#[test]
fn a_spoken_yes_places_no_order() {
    let (world, service) = listening(cafe());
    let customer = world.messenger("7001");
    order(&world, &customer, 1);
    service.will_hear("ok");

    speak(&world, &customer);

    assert!(customer.events("request_confirmed").is_empty());
}

#[test]
fn a_service_that_fails_hands_the_note_to_staff_and_is_reported_until_it_works() {
    let (world, service) = listening(World::new());
    let failures = [
        Some(Response::new(500, "")),
        // As whisper.cpp does.
        Some(Response::new(200, json!({"error": "failed to read audio data"}))),
        None,
    ];
    for (failure, psid) in failures.into_iter().zip(7001..) {
        let customer = world.messenger(&psid.to_string());
        service.will_answer(failure);
        assert_has(&speak(&world, &customer), PASSED_TO_STAFF);
        assert_eq!(last_attachment(&customer)["problem"], "not_transcribed");
    }
    let owner = world.owner();
    assert_has(&faulty_part(&owner, "transcription"), "Voice notes go to staff");
    assert_has(&owner.page(PAGE), "<audio controls");

    service.will_hear("hello");
    speak(&world, &world.messenger("7001"));
    until("the fault to end", || {
        !owner.page("/console/status").contains("Voice notes go to staff")
    });
}

#[test]
fn silence_or_a_file_that_is_no_sound_goes_to_staff() {
    let (world, _service) = listening(World::new());
    let cases = [
        (recording("wav"), "no_speech"),
        (png(8, 8), "unreadable"),
        (vec![0; 4 << 20], "too_large"),
    ];
    for ((file, problem), psid) in cases.into_iter().zip(7001..) {
        let customer = world.messenger(&psid.to_string());
        assert_has(
            &answer(&customer, &with_files(&world, &customer, "audio", &[file], "")),
            PASSED_TO_STAFF,
        );
        assert_eq!(last_attachment(&customer)["problem"], problem);
    }
}

#[test]
fn whispers_labels_for_silence_and_noise_are_not_speech() {
    let (world, service) = listening(World::new());
    for (label, psid) in ["[BLANK_AUDIO]", "[Âm nhạc] (wind blowing)."].into_iter().zip(7001..) {
        let customer = world.messenger(&psid.to_string());
        service.will_hear(label);
        assert_has(&speak(&world, &customer), PASSED_TO_STAFF);
        assert_eq!(last_attachment(&customer)["problem"], "no_speech");
    }
    service.will_hear("[Music] hello");
    assert_has(&speak(&world, &world.messenger("7003")), "Heard");
}

#[test]
fn a_service_that_hangs_delays_nobody_else_and_a_wrong_key_is_named() {
    let (mut world, service) = listening(World::new());
    let (customer, gate) = (world.messenger("7001"), service.hold());
    customer.post(&with_files(&world, &customer, "audio", &[recording("ogg")], ""));
    gate.wait_for(1);

    world.messenger("7002").ask("hello");

    assert_has(&customer.reply(0), PASSED_TO_STAFF);
    world.set_env("TRANSCRIPTION_API_KEY", "wrong");
    assert_has(&world.cli(&["doctor"]).stdout, "TRANSCRIPTION_API_KEY: the answer was HTTP 401");
}
