//! When the shop is open, when it is staffed, and its holidays.

use std::collections::BTreeSet;

use askama::Template;
use jiff::{ToSpan, civil::Date};
use toml::{Table, Value};

use super::{
    form::{ShopForm, table_of},
    section::Section,
    words::{date_words, key_words},
};
use crate::{
    config::{Hours, WEEKDAYS},
    console::{Frame, PageResult, render},
    shop::Shop,
};

const CLOSED: &str = "closed";
/// The most closed days that one save adds. More is likely a slip in the month or the year.
const MAX_CLOSED_DAYS: usize = 62;

#[derive(Template)]
#[template(path = "console/shop/hours.html")]
pub struct HoursPage {
    page: Frame,
    form: ShopForm,
}

impl Section for HoursPage {
    const NAME: &str = "hours";
    const KEYS: &[&str] = &["opening_hours", "staffed_hours", "closed_on"];
    // A week needs all of its days.
    const DEPTH: usize = 1;

    fn fill(form: &mut ShopForm, written: &Table) {
        match written.get("opening_hours") {
            None => form.set("open", "always"),
            Some(Value::Table(days)) => {
                form.set("open", "weekly");
                for (day, hours) in days {
                    form.show(&day.to_lowercase(), Some(hours).filter(|it| !is_closed(it)));
                }
            }
            Some(hours) if is_closed(hours) => form.set("open", "weekly"),
            Some(hours) => {
                form.set("open", "daily");
                // Also as a start for hours by weekday.
                WEEKDAYS.iter().chain(&["daily"]).for_each(|day| form.show(day, Some(hours)));
            }
        }
        form.show("staffed_hours", written.get("staffed_hours"));
        for date in written.get("closed_on").and_then(Value::as_array).into_iter().flatten() {
            form.show("closed_on", Some(date));
        }
    }

    fn read(form: &mut ShopForm) -> Table {
        let opening_hours = match form.get("open") {
            "daily" => {
                form.require("daily");
                day_hours(form, "daily")
            }
            "weekly" => {
                let day =
                    |day: &str| (day.to_owned(), day_hours(form, day).unwrap_or(CLOSED.into()));
                Some(Table::from_iter(WEEKDAYS.map(day)).into())
            }
            _ => None,
        };
        let words =
            ("Hãy ghi một khoảng giờ, như 08:00-21:00.", "Write one stretch, such as 08:00-21:00.");
        let staffed_hours = form.parse("staffed_hours", time_range, words).map(Value::from);
        let dates = Vec::from_iter(closed_dates(form).iter().map(Date::to_string));
        table_of([
            ("opening_hours", opening_hours),
            ("staffed_hours", staffed_hours),
            ("closed_on", (!dates.is_empty()).then(|| dates.into())),
        ])
    }

    fn render(_: &Shop, page: Frame, form: ShopForm) -> PageResult {
        render(&Self { page, form })
    }
}

fn is_closed(hours: &Value) -> bool {
    hours.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case(CLOSED))
}

fn day_hours(form: &mut ShopForm, name: &str) -> Option<Value> {
    let read = |text: &str| text.split(',').map(time_range).collect::<Option<Vec<_>>>();
    let words = (
        "Hãy ghi như 06:30-22:00, hoặc 06:30-11:00, 14:00-22:00.",
        "Write it as 06:30-22:00, or 06:30-11:00, 14:00-22:00.",
    );
    Some(form.parse(name, read, words)?.join(", ").into())
}

/// Reads a range of hours and gives it as the profile writes it. It also reads `6h30-22h` and `7-22`.
fn time_range(typed: &str) -> Option<String> {
    let time = |typed: &str| {
        let (hour, minute) = typed.trim().split_once([':', 'h', 'H', 'g']).unwrap_or((typed, ""));
        format!("{}:{}", hour.trim(), if minute.is_empty() { "00" } else { minute })
    };
    let (from, to) = typed.split_once(['-', '–'])?;
    Some(format!("{}-{}", time(from), time(to)).parse::<Hours>().ok()?.to_string())
}

/// The closed dates that are still ticked, and the newly added ones.
fn closed_dates(form: &mut ShopForm) -> BTreeSet<Date> {
    let kept = form.all("closed_on").into_iter().filter_map(|date| date.trim().parse().ok());
    let mut dates = BTreeSet::from_iter(kept);
    let (first, last) = (form.date("closed_from"), form.date("closed_to"));
    let Some((first, last)) = first.or(last).zip(last.or(first)) else { return dates };
    let added = first.series(1.day()).take_while(|&date| date <= last).take(MAX_CLOSED_DAYS + 1);
    match Vec::from_iter(added) {
        added if (1..=MAX_CLOSED_DAYS).contains(&added.len()) => dates.extend(added),
        _ => form.refuse(
            "closed_to",
            (
                "Ngày cuối phải sau ngày đầu, không quá hai tháng.",
                "The last day must follow the first, within two months.",
            ),
        ),
    }
    dates
}
