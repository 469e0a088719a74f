//! Dates and times in cells.

use jiff::{
    SignedDuration, Timestamp, ToSpan,
    civil::{Date, DateTime, Time, date},
    tz::TimeZone,
};

use super::value_error::ValueError;

/// How far after the file was saved a date without a year may lie, as a pre-order's does.
const MAX_DAYS_AHEAD: i64 = 14;

/// How to read one column of times.
pub struct Dates {
    zone: TimeZone,
    month_first: bool,
    /// A date without a year is the last such day up to this one. `None` if such a date is refused.
    latest: Option<Date>,
}

impl Dates {
    /// `02/01/2027` is read day first, as in Vietnam. A spreadsheet set to American English saves the
    /// month first, which shows in a date that cannot be day first, such as `01/25/2027`.
    /// A column with both kinds follows the commoner one, and the other's dates cannot be read.
    pub fn of_column<'a>(
        cells: impl Iterator<Item = &'a str> + Clone,
        saved_at: Timestamp,
        zone: &TimeZone,
    ) -> Self {
        let today = zone.to_datetime(saved_at).date();
        let latest = Some(today.saturating_add(MAX_DAYS_AHEAD.days()));
        let [day_first, month_first] =
            [false, true].map(|month_first| Self { zone: zone.clone(), month_first, latest });
        let in_doubt = cells.filter(|cell| !starts_with_year(cell));
        let readable =
            |dates: &Self| in_doubt.clone().filter(|cell| dates.read(cell).is_ok()).count();
        if readable(&month_first) > readable(&day_first) { month_first } else { day_first }
    }

    /// Refuses dates without a year, for a column whose dates may lie in the future as well as in the past.
    pub fn requiring_year(self) -> Self {
        Self { latest: None, ..self }
    }

    pub fn is_month_first(&self) -> bool {
        self.month_first
    }

    /// The day of `day`, at the time that `cell` holds alone or with a date.
    pub fn at_time(&self, day: Timestamp, cell: &str) -> Result<Timestamp, ValueError> {
        let on_that_day = format!("{} {cell}", self.zone.to_datetime(day).date());
        self.read(&on_that_day).or_else(|_| self.read(cell)).or(Err(ValueError::NotATime))
    }

    /// A time without an offset is on the shop's clock.
    pub fn read(&self, cell: &str) -> Result<Timestamp, ValueError> {
        let cell = cell.trim_start_matches('\'');
        let on_shop_clock = || {
            let time = serial(cell).or_else(|| self.written(cell))?;
            self.zone.to_timestamp(time).ok()
        };
        let with_offset =
            || cell.replace(" +", "+").replace(" -", "-").replace(" UTC", "Z").parse().ok();
        on_shop_clock().or_else(with_offset).ok_or(ValueError::NotADate)
    }

    fn written(&self, cell: &str) -> Option<DateTime> {
        let (mut day, mut time, mut afternoon) = (Vec::new(), Time::midnight(), None);
        let cell = cell.to_ascii_lowercase();
        for word in cell.split(|c: char| c.is_whitespace() || c == ',').flat_map(split_at_t) {
            match word {
                "" => {}
                "am" | "sa" | "sáng" => afternoon = Some(false),
                "pm" | "ch" | "chiều" | "tối" => afternoon = Some(true),
                _ if word.contains(':') || is_hour(word) => time = clock(word)?,
                _ => day.extend(word.split(['-', '/', '.']).filter(|part| !part.is_empty())),
            }
        }
        if let Some(afternoon) = afternoon {
            time = time.with().hour(time.hour() % 12 + 12 * i8::from(afternoon)).build().ok()?;
        }
        let date = match day[..] {
            [first, second] if cell.contains('/') => {
                let in_year = |year: i16| self.day([first, second, &year.to_string()]);
                let latest = self.latest?;
                let this_year = in_year(latest.year()).filter(|date| *date <= latest);
                this_year.or_else(|| in_year(latest.year() - 1))
            }
            _ => self.day(day.try_into().ok()?),
        };
        Some(date?.to_datetime(time))
    }

    fn day(&self, [first, second, third]: [&str; 3]) -> Option<Date> {
        let (year, month, day) = if starts_with_year(first) {
            (first, second, third)
        } else if month_named(first).is_some() || self.month_first && month_named(second).is_none()
        {
            (third, first, second)
        } else {
            (third, second, first)
        };
        let century = match year.len() {
            2 => 2000,
            4 => 0,
            _ => return None,
        };
        let month = month.parse().ok().or_else(|| month_named(month))?;
        Date::new(century + year.parse::<i16>().ok()?, month, day.parse().ok()?).ok()
    }
}

fn starts_with_year(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 4
}

/// Splits `2027-01-02t08:12` into its date and its time. Other words, such as `oct`, stay whole.
fn split_at_t(word: &str) -> [&str; 2] {
    word.split_once('t').filter(|_| starts_with_year(word)).unwrap_or((word, "")).into()
}

/// Whether the word is a time such as `8h` or `8h30`.
fn is_hour(word: &str) -> bool {
    word.trim_matches(|c: char| c.is_ascii_digit()) == "h"
}

fn clock(word: &str) -> Option<Time> {
    let formats = ["%H:%M", "%H:%M:%S%.f", "%Hh%M", "%Hh"];
    formats.iter().find_map(|format| Time::strptime(format, word).ok())
}

fn month_named(word: &str) -> Option<i8> {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let mut months = MONTHS.split(' ').zip(1..).filter(|_| word.len() >= 3);
    months.find_map(|(name, number)| name.starts_with(word).then_some(number))
}

/// A spreadsheet's count of days, as in `46389.34`. The range is the years 2000 to 2063.
fn serial(cell: &str) -> Option<DateTime> {
    let days: f64 = cell.replace(',', ".").parse().ok()?;
    let since = SignedDuration::from_mins((days * 1440.0).round().clamp(0.0, 1e9) as i64);
    let start = date(1899, 12, 30).to_datetime(Time::midnight());
    start.checked_add(since).ok().filter(|_| (36_526.0..59_900.0).contains(&days))
}
