//! Photos that staff send from a conversation's page.

use std::io::Cursor;

use image::{ImageEncoder, ImageFormat, RgbImage, RgbaImage, codecs::jpeg::JpegEncoder};
use jiff::SignedDuration;

use crate::support::{Browser, Signal, World, assert_has, assert_lacks, until};

const PAGE: &str = "/console/conversations/1";
const PUBLIC_URL: &str = "http://127.0.0.1:9";

/// 40 by 20 pixels as stored, with EXIF that says to turn it and where it was taken.
pub fn sideways_jpeg() -> Vec<u8> {
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0at my house";
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    RgbImage::new(40, 20).write_with_encoder(encoder).unwrap();
    jpeg
}

fn transparent(width: u32, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::new(width, 8).write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn with_a_customer(world: World) -> (World, Browser) {
    let world = world.env("PUBLIC_URL", PUBLIC_URL).start();
    world.messenger("7001").ask("hello");
    let browser = world.staff();
    (world, browser)
}

/// Sends a photo without words, and gives the path that the platform was told to fetch.
#[track_caller]
fn send(world: &World, browser: &Browser, file: &[u8]) -> String {
    let customer = world.messenger("7001");
    let before = customer.replies().len();
    let fields = [("text", ""), ("nonce", &before.to_string())];
    assert_eq!(browser.post_with_file(PAGE, &fields, file).status, 303);
    let url = customer.reply(before);
    until("the delivery", || world.is_idle());
    url.strip_prefix(PUBLIC_URL).unwrap().to_owned()
}

fn fetch(world: &World, path: &str) -> Vec<u8> {
    ureq::get(world.url(path)).call().unwrap().body_mut().read_to_vec().unwrap()
}

#[test]
fn a_photo_goes_out_once_upright_and_clean_is_backed_up_and_goes_with_erasure() {
    let (world, browser) = with_a_customer(World::new());
    for _double_tap in 0..2 {
        let fields = [("text", "This one?"), ("nonce", "a")];
        assert_eq!(browser.post_with_file(PAGE, &fields, &sideways_jpeg()).status, 303);
    }
    let customer = world.messenger("7001");
    let path = customer.reply(2).replace(PUBLIC_URL, "");
    until("the delivery", || world.is_idle());
    assert_eq!(customer.replies()[1..], ["This one?", &format!("{PUBLIC_URL}{path}")]);
    assert_has(&browser.page(PAGE), &format!(r#"<img src="{path}""#));
    let jpeg = fetch(&world, &path);
    assert_eq!(image::load_from_memory(&jpeg).unwrap().to_rgb8().dimensions(), (20, 40));
    assert_lacks(&String::from_utf8_lossy(&jpeg), "my house");

    for (format, width, shrunk) in [(ImageFormat::Png, 3200, 1600), (ImageFormat::WebP, 8, 8)] {
        let jpeg = fetch(&world, &send(&world, &browser, &transparent(width, format)));
        let photo = image::load_from_memory(&jpeg).unwrap().to_rgb8();
        assert_eq!((photo.width(), photo.get_pixel(0, 0).0), (shrunk, [255; 3]));
    }

    world.cli(&["backup", "all"]).success();
    let restored = World::new().file("all", world.read("all"));
    restored.cli(&["restore", "all"]).success();
    assert_eq!(fetch(&restored.start(), &path), jpeg);

    world.cli(&["forget", "messenger:7001", "--yes"]).success();
    assert_eq!(world.get(&path).status, 404);
    assert_eq!(world.redis.query::<Vec<String>>(&["KEYS", "*photo*"]), [""; 0]);
}

#[test]
fn a_photo_that_cannot_be_sent_says_why_and_keeps_the_words() {
    let (mut world, browser) = with_a_customer(World::new());
    let refused = |browser: &Browser, file: &[u8], why: &str| {
        let response = browser.post_with_file(PAGE, &[("text", "Your cake"), ("nonce", "a")], file);
        assert_eq!(response.status, 422);
        assert_has(&response.body, why);
        assert_has(&response.body, "Your cake</textarea>");
    };
    let mut vast = sideways_jpeg();
    let frame = vast.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    vast[frame + 5..frame + 9].fill(0x30);

    refused(&browser, b"\0\0\0\x18ftypheic and so on", "HEIC photos cannot be read");
    refused(&browser, b"%PDF-1.7", "not a JPEG, PNG or WebP");
    refused(&browser, &transparent(8, ImageFormat::Png)[..40], "damaged");
    refused(&browser, &vast, "too many pixels");
    refused(&browser, &vec![0; 21 << 20], "larger than 20 MiB");
    world.set_env("PUBLIC_URL", "");
    world.restart(Signal::SIGTERM);
    refused(&browser.moved_to(&world.url("")), &sideways_jpeg(), "set PUBLIC_URL");
    assert!(world.messenger("7001").events("staff_reply").is_empty());
}

#[test]
fn old_photos_make_way_for_new_ones_and_expire_with_their_replies() {
    let (mut world, browser) =
        with_a_customer(World::new().env("RETENTION_DAYS", "7").movable_clock());
    let oldest = send(&world, &browser, &sideways_jpeg());
    // Stands for enough photos to reach the cap.
    let key = format!("{{shopbot}}:photo:{}", &oldest["/photos/".len()..oldest.len() - 4]);
    world.redis.query::<u64>(&["SETRANGE", &key, &((64 << 20) - 1).to_string(), "A"]);
    let newer = send(&world, &browser, &sideways_jpeg());
    assert_eq!((world.get(&oldest).status, world.get(&newer).status), (404, 200));
    assert_has(&browser.page(PAGE), "The photo is no longer kept");

    world.advance_clock(SignedDuration::from_hours(5 * 24));
    world.messenger("7001").ask("hello again");
    until("the delivery", || world.is_idle());
    world.advance_clock(SignedDuration::from_hours(3 * 24));
    world.restart(Signal::SIGTERM);
    until("the photo to expire", || world.get(&newer).status == 404);
    assert!(!world.messenger("7001").audit().is_empty());
}
