//! Words, times and amounts as the person at the screen reads them.
//!
//! Arguments are `Borrow`, since a template passes some values by reference and some not.

use std::{borrow::Borrow, sync::Arc};

use actix_web::HttpRequest;
use askama::{Template, filters::Safe};
use jiff::{SignedDuration, Timestamp, civil::Date};

use super::cookies;
use crate::{
    alerts::{fault_words, flag_words},
    channel::rules,
    config::Profile,
    console::assets,
    domain::{
        BookedOrder, Channel, Fault, FlagReason, Language, OrderDetails, Reason, Role, Stage, Usd,
        audit::Event,
    },
    orders::status_words,
    sentences::wanted_words,
    shop::Shop,
};

#[derive(Clone)]
pub struct Viewer {
    pub language: Language,
    pub profile: Arc<Profile>,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<span class="name" title="{{ start }}{{ end }}"><span>{{ start }}</span><span>{{ end }}</span></span>"#
)]
struct ClippedName<'a> {
    start: &'a str,
    end: &'a str,
}

impl Viewer {
    pub fn of(shop: &Shop, request: &HttpRequest) -> Self {
        let profile = shop.profile.load_full();
        let chosen = cookies::LANGUAGE.read(request).and_then(|code| code.parse().ok());
        Self { language: chosen.unwrap_or(profile.language), profile }
    }

    /// Picks the text in the viewer's language.
    pub fn t<T>(&self, vi: T, en: T) -> T {
        self.language.pick(vi, en)
    }

    /// The markup for an icon of `icons.html`.
    pub fn icon(&self, name: &str) -> Safe<String> {
        Safe(format!(r##"<svg class="icon" aria-hidden="true"><use href="#i-{name}"/></svg>"##))
    }

    pub fn asset(&self, name: &str) -> String {
        assets::address(name)
    }

    pub fn date_of(&self, time: impl Borrow<Timestamp>) -> Date {
        self.profile.time_zone.to_datetime(*time.borrow()).date()
    }

    /// `08:12`, on the shop's clock.
    pub fn clock(&self, time: impl Borrow<Timestamp>) -> String {
        self.profile.time_zone.to_datetime(*time.borrow()).strftime("%R").to_string()
    }

    /// `Today`, `Yesterday`, `2 Jan`, or with the year if it is another.
    pub fn day(&self, date: impl Borrow<Date>) -> String {
        let (date, today) = (*date.borrow(), self.profile.today());
        let pattern = match (today - date).get_days() {
            0 => self.t("Hôm nay", "Today"),
            1 => self.t("Hôm qua", "Yesterday"),
            _ if date.year() == today.year() => self.t("%d/%m", "%-d %b"),
            _ => self.t("%d/%m/%Y", "%-d %b %Y"),
        };
        date.strftime(pattern).to_string()
    }

    /// `08:12` for a time today, and otherwise with its day, as in `Yesterday 08:12`.
    pub fn time(&self, time: impl Borrow<Timestamp>) -> String {
        let time = *time.borrow();
        match self.date_of(time) {
            date if date == self.profile.today() => self.clock(time),
            date => format!("{} {}", self.day(date), self.clock(time)),
        }
    }

    /// How long it has been, as a [`duration`](Self::duration).
    pub fn since(&self, time: impl Borrow<Timestamp>) -> String {
        self.duration(Timestamp::now().duration_since(*time.borrow()))
    }

    /// To the minute: `5 min`, `3 h 20 min`, `2 days`.
    pub fn duration(&self, duration: impl Borrow<SignedDuration>) -> String {
        let minutes = duration.borrow().as_mins();
        let (min, h) = self.t(("phút", "giờ"), ("min", "h"));
        match (minutes / 60, minutes % 60) {
            (48.., _) => format!("{} {}", minutes / (24 * 60), self.t("ngày", "days")),
            (hours @ 10.., _) | (hours @ 1.., 0) => format!("{hours} {h}"),
            (hours @ 1.., minutes) => format!("{hours} {h} {minutes} {min}"),
            (0, 1..) => format!("{minutes} {min}"),
            _ => format!("< 1 {min}"),
        }
    }

    /// `420 ms` or `1.3 s`.
    pub fn millis(&self, ms: impl Borrow<u64>) -> String {
        match *ms.borrow() {
            ms @ ..1000 => format!("{ms} ms"),
            ms => format!("{} {}", self.decimal(ms as f64 / 1000.0, 1), self.t("giây", "s")),
        }
    }

    /// A number with its thousands marked. An amount of đồng formats itself, as [`crate::domain::Dong`].
    pub fn number(&self, number: impl Borrow<u64>) -> String {
        match *number.borrow() {
            number @ ..1000 => number.to_string(),
            number => {
                format!("{}{}{:03}", self.number(number / 1000), self.t('.', ','), number % 1000)
            }
        }
    }

    /// An amount of dollars. Small ones get four places, since one answer costs a fraction of a cent.
    pub fn usd(&self, amount: impl Borrow<Usd>) -> String {
        let Usd(amount) = *amount.borrow();
        format!("${}", self.decimal(amount, if amount > 0.0 && amount < 0.1 { 4 } else { 2 }))
    }

    /// A count of stock, which is negative where staff have sold more than there was.
    pub fn stock(&self, count: i64) -> String {
        match count {
            ..0 => self.t(format!("bán quá {}", -count), format!("{} oversold", -count)),
            _ => self.t(format!("còn {count}"), format!("{count} left")),
        }
    }

    pub fn channel(&self, channel: impl Borrow<Channel>) -> &'static str {
        rules(*channel.borrow()).name
    }

    pub fn role(&self, role: impl Borrow<Role>) -> &'static str {
        match role.borrow() {
            Role::Owner => self.t("Chủ shop", "Owner"),
            Role::Staff => self.t("Nhân viên", "Staff"),
        }
    }

    pub fn flag(&self, reason: impl Borrow<FlagReason>) -> &'static str {
        flag_words(*reason.borrow(), self.language)
    }

    /// When an order is wanted, unless that is as soon as possible.
    pub fn wanted(&self, order: &OrderDetails) -> Option<String> {
        wanted_words(order, self.language)
    }

    /// A stage in the words that fit this order.
    pub fn stage_of(&self, order: &BookedOrder, stage: impl Borrow<Stage>) -> String {
        let is_pick_up = order.details.is_pick_up();
        let words = match (*stage.borrow(), self.language) {
            // The customer's words for these do not fit a button.
            (Stage::Ready, Language::Vi) => "chờ khách lấy",
            (Stage::Delivered, Language::Vi) if is_pick_up => "đã lấy",
            (stage, language) => stage.words(is_pick_up, language),
        };
        capitalised(words)
    }

    pub fn payment(&self, order: &BookedOrder) -> String {
        capitalised(order.payment_status().words(self.language))
    }

    pub fn fault(&self, fault: impl Borrow<Fault>) -> &'static str {
        fault_words(*fault.borrow(), self.language)
    }

    pub fn cause(&self, cause: &Reason) -> String {
        cause.words(self.language)
    }

    /// Translates the status of an order or of its payment.
    pub fn status<'a>(&self, status: &'a str) -> &'a str {
        status_words(status, self.language)
    }

    /// A flag with its note.
    pub fn handover(&self, reason: FlagReason, event: &Event) -> String {
        let flag = self.flag(reason);
        event.note(self.language).map_or(flag.to_owned(), |note| format!("{flag}: {note}"))
    }

    /// A name on one line. Short of room it keeps its last word, by which a Vietnamese name is told:
    /// `Nguyễn Th… Nhung`.
    pub fn clipped_name(&self, name: impl AsRef<str>) -> Safe<String> {
        let name = name.as_ref();
        // An emoji after the last word stays with it.
        let words = name.trim_end_matches(|c: char| !c.is_alphanumeric());
        let (start, end) = name.split_at(words.rfind(' ').map_or(0, |space| space + 1));
        Safe(ClippedName { start, end }.to_string())
    }

    /// The initials of a name's first and last word, for an avatar.
    pub fn initials(&self, name: &str) -> String {
        let mut letters =
            name.split_whitespace().filter_map(|word| word.chars().find(|c| c.is_alphabetic()));
        [letters.next(), letters.next_back()]
            .iter()
            .flatten()
            .flat_map(|c| c.to_uppercase())
            .collect()
    }

    fn decimal(&self, number: f64, places: usize) -> String {
        format!("{number:.places$}").replace('.', self.t(",", "."))
    }
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
