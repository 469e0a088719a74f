//! Customers' photos and voice notes.

mod photos;
mod voice;

use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::support::{Customer, Response, World, between, platforms::messenger};

const PAGE: &str = "/console/conversations/1";
/// From the sentence that says so.
const PASSED_TO_STAFF: &str = "passed what you sent to our staff";

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::new(width, height).write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

/// A Messenger event with these files, which the platform hosts.
pub fn with_files(
    world: &World,
    customer: &Customer,
    kind: &str,
    files: &[Vec<u8>],
    text: &str,
) -> Value {
    let urls = files.iter().map(|file| world.platforms.host(Response::file(&**file)));
    with_urls(customer, kind, urls, text)
}

fn with_urls(
    customer: &Customer,
    kind: &str,
    urls: impl IntoIterator<Item = String>,
    text: &str,
) -> Value {
    let attached = urls.into_iter().map(|url| json!({"type": kind, "payload": {"url": url}}));
    let message = json!({"text": text, "attachments": Vec::from_iter(attached)});
    messenger::batch([messenger::message(&customer.id, message)])
}

/// The address of the first copy on a conversation's page.
#[track_caller]
pub fn copy_on(page: &str) -> String {
    format!("/console/media/{}", between(page, "src=\"/console/media/", "\""))
}

#[track_caller]
fn last_attachment(customer: &Customer) -> Value {
    customer.events("message_in").pop().unwrap()["attachments"][0].clone()
}
