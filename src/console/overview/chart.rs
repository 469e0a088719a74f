//! The geometry of a bar chart. Widths are percentages, so that a narrow screen does not shrink its text.

use askama::Template;

/// The plot's height in pixels.
const HEIGHT: f64 = 140.0;
const STEPS: u8 = 2;
const MAX_DATES: usize = 5;

#[derive(Template)]
#[template(path = "console/overview/chart.html")]
pub struct Chart {
    title: &'static str,
    bars: Vec<Bar>,
    grid: Vec<Rule>,
    limit: Option<Rule>,
}

pub struct Series<'a> {
    pub title: &'static str,
    /// Oldest first. A day without a value has no bar.
    pub days: Vec<(String, Option<f64>)>,
    pub show: &'a dyn Fn(f64) -> String,
    /// The axis reaches at least this far.
    pub least_top: f64,
    /// A dashed line, and its name.
    pub limit: Option<(f64, &'static str)>,
}

struct Bar {
    left: f64,
    width: f64,
    top: f64,
    height: f64,
    day: String,
    value: String,
    is_dated: bool,
    is_over: bool,
}

struct Rule {
    top: f64,
    label: String,
}

impl Chart {
    pub fn of(Series { title, days, show, least_top, limit }: Series) -> Self {
        let values = days.iter().filter_map(|(_, value)| *value).chain(limit.map(|(at, _)| at));
        let step = round_up(values.fold(least_top, f64::max) / f64::from(STEPS));
        let top_of = |value: f64| (HEIGHT * (1.0 - value / (step * f64::from(STEPS)))).round();
        let (count, slot) = (days.len(), 100.0 / days.len() as f64);
        let bar = |(index, (day, value)): (usize, (String, Option<f64>))| {
            // However small, a day with something differs from a day with nothing.
            let top = value
                .filter(|&value| value > 0.0)
                .map_or(HEIGHT, |value| top_of(value).min(HEIGHT - 2.0));
            Bar {
                left: slot * (index as f64 + 0.15),
                width: slot * 0.7,
                top,
                height: HEIGHT - top,
                day,
                value: value.map_or("–".to_owned(), show),
                is_dated: (count - 1 - index).is_multiple_of(count.div_ceil(MAX_DATES)),
                is_over: value.zip(limit).is_some_and(|(value, (limit, _))| value >= limit),
            }
        };
        let levels = (0..=STEPS).map(|index| step * f64::from(index));
        Self {
            title,
            bars: days.into_iter().enumerate().map(bar).collect(),
            grid: levels
                .map(|at| Rule {
                    top: top_of(at),
                    label: if at == 0.0 { "0".to_owned() } else { show(at) },
                })
                .collect(),
            limit: limit
                .map(|(at, name)| Rule { top: top_of(at), label: format!("{name} {}", show(at)) }),
        }
    }
}

/// Rounds up to one significant digit: 23 becomes 30, and 0.42 becomes 0.5.
fn round_up(value: f64) -> f64 {
    let unit = 10_f64.powf(value.log10().floor());
    (value / unit).ceil() * unit
}
