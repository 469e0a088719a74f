//! When the shop is open, and when it is staffed.

use std::{collections::BTreeMap, fmt, str::FromStr};

use jiff::{
    ToSpan,
    civil::{Date, DateTime, Time},
};
use serde::Deserialize;

pub const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// How far ahead the next opening is looked for.
const MAX_DAYS_AHEAD: usize = 370;

/// A daily stretch of time, written `08:00-21:00`. It may run past midnight.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hours {
    pub from: Time,
    to: Time,
}

/// Each weekday's stretches, from Monday on. A day with none is closed.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Week([Vec<Hours>; 7]);

/// A date, with or without quotes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct WrittenDate(pub Date);

/// The weekly hours with the closed dates. A stretch that runs past midnight belongs to the day that it starts on.
#[derive(Clone, Copy)]
pub struct OpeningHours<'a> {
    /// `None` for all day, every day.
    pub week: Option<&'a Week>,
    pub closed_on: &'a [WrittenDate],
}

impl Hours {
    const ALL_DAY: Self = Self { from: Time::midnight(), to: Time::midnight() };

    pub fn contain(self, time: Time) -> bool {
        if self.from < self.to {
            self.from <= time && time < self.to
        } else {
            self.from <= time || time < self.to
        }
    }

    fn on(self, date: Date) -> (DateTime, DateTime) {
        let last_day = if self.from < self.to { date } else { date.saturating_add(1.day()) };
        (date.to_datetime(self.from), last_day.to_datetime(self.to))
    }
}

impl OpeningHours<'_> {
    /// The closing time itself counts as open, so that an order can be wanted for it.
    pub fn is_open_at(self, time: DateTime) -> bool {
        let yesterday = time.date().saturating_sub(1.day());
        self.stretches(yesterday, 2).any(|(from, to)| from <= time && time <= to)
    }

    pub fn next_opening(self, after: DateTime) -> Option<DateTime> {
        self.stretches(after.date(), MAX_DAYS_AHEAD)
            .map(|(from, _)| from)
            .find(|&from| from > after)
    }

    /// For the model: a line for each weekday, and the closed dates from `today` on. Empty if nothing is set.
    pub fn describe(self, today: Date) -> Vec<String> {
        let day = |(name, hours): (&&str, &Vec<Hours>)| match &hours[..] {
            [] => format!("{name}: closed"),
            _ => format!("{name}: {}", join(hours)),
        };
        let mut lines: Vec<_> = match self.week {
            Some(Week(days)) if days.iter().all(|hours| *hours == days[0]) => {
                vec![day((&"every day", &days[0]))]
            }
            Some(Week(days)) => WEEKDAYS.iter().zip(days).map(day).collect(),
            None => Vec::new(),
        };
        let ahead: Vec<_> =
            self.closed_on.iter().map(|date| date.0).filter(|&date| date >= today).collect();
        lines.extend((!ahead.is_empty()).then(|| format!("closed on {}", join(&ahead))));
        lines
    }

    /// The open stretches of `count` days, in order.
    fn stretches(self, first: Date, count: usize) -> impl Iterator<Item = (DateTime, DateTime)> {
        let days = first.series(1.day()).take(count);
        days.filter(move |&date| !self.closed_on.contains(&WrittenDate(date))).flat_map(
            move |date| {
                let weekday = date.weekday().to_monday_zero_offset() as usize;
                let hours = self.week.map_or(&[Hours::ALL_DAY][..], |week| &week.0[weekday]);
                hours.iter().map(move |hours| hours.on(date))
            },
        )
    }
}

fn join(values: &[impl ToString]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Hours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let to = self.to.strftime("%R").to_string().replace("00:00", "24:00");
        write!(f, "{}-{to}", self.from.strftime("%R"))
    }
}

impl FromStr for Hours {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim().replace("24:00", "00:00")).ok();
        let hours = text
            .split_once(['-', '–'])
            .and_then(|(from, to)| Some(Self { from: time(from)?, to: time(to)? }));
        hours.ok_or("write hours as \"08:00-21:00\"")
    }
}

impl TryFrom<String> for Hours {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl TryFrom<toml::Value> for Week {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let toml::Value::Table(table) = value else {
            let hours = stretches_of_a_day(&value)?;
            return Ok(Self(WEEKDAYS.map(|_| hours.clone())));
        };
        let by_name: BTreeMap<_, _> =
            table.iter().map(|(day, it)| (day.to_lowercase(), it)).collect();
        if let Some(day) = by_name.keys().find(|day| !WEEKDAYS.contains(&day.as_str())) {
            return Err(format!("{day:?} is not a weekday; write {}", WEEKDAYS.join(", ")));
        }
        let mut week = Self(Default::default());
        for (hours, day) in week.0.iter_mut().zip(WEEKDAYS) {
            let missing =
                || format!("{day} is missing; give every weekday its hours, or \"closed\"");
            *hours = stretches_of_a_day(by_name.get(day).ok_or_else(missing)?)?;
        }
        Ok(week)
    }
}

fn stretches_of_a_day(value: &toml::Value) -> Result<Vec<Hours>, &'static str> {
    const FORMAT: &str =
        "write a day's hours as \"06:30-22:00\", \"06:30-11:00, 14:00-22:00\" or \"closed\"";
    let text = value.as_str().ok_or(FORMAT)?;
    if text.trim().eq_ignore_ascii_case("closed") {
        return Ok(Vec::new());
    }
    let mut hours: Vec<Hours> =
        text.split(',').map(str::parse).collect::<Result<_, _>>().map_err(|_| FORMAT)?;
    hours.sort_by_key(|hours| hours.from);
    Ok(hours)
}

impl TryFrom<toml::Value> for WrittenDate {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Date::strptime("%F", text.trim()).map(Self).map_err(|_| "write a date as 2027-02-06")
    }
}
