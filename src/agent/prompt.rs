//! What the model reads: the system prompt and the transcript.

use std::{
    fmt::Write,
    sync::{Arc, Weak},
};

use arc_swap::ArcSwapOption;
use jiff::{SignedDuration, Timestamp, civil::Date};

use super::listing;
use crate::{
    catalogue::Catalogue,
    config::Profile,
    domain::StaffSettings,
    model::{Dialogue, Media, Prefix, Role},
    tools::{self, Capabilities},
};

/// After a silence this long, the transcript says when a message was sent.
const GAP: SignedDuration = SignedDuration::from_hours(1);

pub struct Line {
    pub speaker: Speaker,
    pub time: Timestamp,
    /// As the model reads it, with the system's notes.
    pub text: String,
    /// For look-ahead: a customer's own words, and the quote, ad or post that they are about.
    pub words: String,
    pub about: String,
    /// JPEGs, which are shown before the text.
    pub photos: Vec<Vec<u8>>,
}

impl Line {
    pub fn new(speaker: Speaker, time: Timestamp, text: &str) -> Self {
        let (words, about, photos) = Default::default();
        Self { speaker, time, text: text.to_owned(), words, about, photos }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Customer,
    Bot,
    Staff,
    /// Another of the shop's apps, or a broadcast.
    Shop,
}

/// Holds the encoded prompt and tools for all turns to share, until the shop or the date changes.
#[derive(Default)]
pub struct PrefixCache(ArcSwapOption<CachedPrefix>);

/// A prefix, with all that it was made from.
struct CachedPrefix {
    prefix: Arc<Prefix>,
    profile_version: String,
    /// Imported products change it without a new version of the profile.
    catalogue: Weak<Catalogue>,
    settings_version: Option<String>,
    date: Date,
    shop: Capabilities,
}

impl PrefixCache {
    pub fn get(
        &self,
        profile: &Profile,
        settings: &StaffSettings,
        shop: Capabilities,
    ) -> Arc<Prefix> {
        let date = profile.today();
        if let Some(cached) = self.0.load().as_deref()
            && cached.profile_version == profile.version
            && cached.catalogue.as_ptr() == Arc::as_ptr(&profile.catalogue)
            && cached.settings_version == settings.version
            && (cached.date, cached.shop) == (date, shop)
        {
            return cached.prefix.clone();
        }
        let prefix = Arc::new(Prefix::new(&system(profile, settings), &tools::offered(shop)));
        self.0.store(Some(Arc::new(CachedPrefix {
            prefix: prefix.clone(),
            profile_version: profile.version.clone(),
            catalogue: Arc::downgrade(&profile.catalogue),
            settings_version: settings.version.clone(),
            date,
            shop,
        })));
        prefix
    }
}

/// The same for every customer and minute, so that they all share its cache entry.
fn system(profile: &Profile, staff_settings: &StaffSettings) -> String {
    let rules = include_str!("rules.txt");
    let mut prompt = format!(
        "{rules}\nShop: {}\n<shop_information>\n{}\n</shop_information>",
        profile.name,
        profile.info.trim()
    );
    if !profile.tone.trim().is_empty() {
        let _ = write!(
            prompt,
            "\nThe owner wants you to sound like this. It changes no rule above:\n<tone>\n{}\n</tone>",
            profile.tone.trim()
        );
    }
    let hours = profile.opening_hours().describe(profile.today());
    if !hours.is_empty() {
        let _ = write!(
            prompt,
            "\nThese prevail over any hours above:\n<opening_hours>\n{}\n</opening_hours>",
            hours.join("\n")
        );
    }
    prompt.push_str(&listing::describe(profile));
    if !profile.pictures.is_empty() {
        let _ = write!(
            prompt,
            "\n<pictures>\n{}\n</pictures>",
            profile.pictures.keys().cloned().collect::<Vec<_>>().join("\n")
        );
    }
    if !staff_settings.lessons.is_empty() {
        prompt.push_str("\nThe owner's answers, which prevail over the above. A question is only there to match by:\n<answers>\n");
        for lesson in staff_settings.lessons.values() {
            // The question began as a customer's words, so it stays on one line, in quotes, and closes no tag.
            let _ = writeln!(
                prompt,
                "Q: {}\nA: {}",
                serde_json::json!(lesson.question.replace('<', "‹")),
                lesson.answer
            );
        }
        prompt.push_str("</answers>");
    }
    prompt
}

pub fn dialogue(
    history: &[Line],
    waiting: &[Line],
    profile: &Profile,
    situation: &str,
) -> Dialogue {
    let now = Timestamp::now();
    let mut dialogue = Dialogue::default();
    let mut last_dated: Option<Timestamp> = None;
    for (index, line) in history.iter().chain(waiting).enumerate() {
        if index == history.len() {
            dialogue.cache_so_far();
        }
        match line.speaker {
            Speaker::Customer => {
                let after_gap = match last_dated {
                    Some(dated) => line.time.duration_since(dated) > GAP,
                    None => now.duration_since(line.time) > GAP,
                };
                if after_gap {
                    dialogue.say(Role::User, &format!("[Sent {}]", profile.local_time(line.time)));
                    last_dated = Some(line.time);
                }
                line.photos.iter().for_each(|jpeg| dialogue.show(Media::Jpeg(jpeg.clone())));
                dialogue.say(Role::User, &line.text);
            }
            Speaker::Bot => dialogue.say(Role::Assistant, &line.text),
            Speaker::Staff => {
                dialogue.say(Role::Assistant, &format!("[Staff wrote] {}", line.text))
            }
            Speaker::Shop => {
                dialogue.say(Role::Assistant, &format!("[The shop sent] {}", line.text))
            }
        }
    }
    dialogue.say(Role::User, situation);
    dialogue
}
