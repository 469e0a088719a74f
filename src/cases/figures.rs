//! Amounts, times and percentages, read by their value so that 20k is 20.000đ and 9 giờ tối is 21:00.

use std::{fmt, ops::Range, str::FromStr, sync::LazyLock};

use regex_lite::{Captures, Regex};
use serde::Deserialize;

use crate::domain::{Dong, text::clean};

/// Reads text in lower case. Diacritics stay, since they tell "tối" (evening) from "tới" (until).
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)
        (?P<percent>\d{1,3})\x20?%
        | (?P<hour>\d{1,2})
          (?: :(?P<minute>\d\d) | (?:h|g|\x20?giờ\x20?|\x20gio\x20?)(?P<after_h>\d\d|rưỡi)? | (?P<bare>\x20?[ap]m) )
          (?:\x20?(?P<half>sáng|trưa|chiều|tối|đêm|[ap]\.?m\b))?
        | (?P<scaled>\d{1,4}(?:[.,]\d{1,2})?)\x20?(?P<scale>k|nghìn|ngàn|nghin|ngan|triệu|trieu|tr)(?P<tenths>\d)?
        | (?P<grouped>\d{1,3}(?:[.,]\d{3}){1,3}|[1-9]\d{0,6}000|[1-9]\d{1,6}500)(?:\x20?(?:đồng|dong|vnđ|vnd|đ|₫|d))?";
    Regex::new(pattern).expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Figure {
    Amount(Dong),
    Time { hour: u8, minute: u8 },
    Percent(u16),
}

impl Figure {
    /// The figures in a text, each once, in the order that they appear.
    pub fn all_in(text: &str) -> Vec<Self> {
        let mut all = Vec::new();
        for (_, figure) in Self::find(&clean(text).to_lowercase()) {
            if !all.contains(&figure) {
                all.push(figure);
            }
        }
        all
    }

    pub fn is_like(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    fn find(text: &str) -> impl Iterator<Item = (Range<usize>, Self)> {
        FIGURE.captures_iter(text).filter_map(|found| {
            let whole = found.get(0)?;
            let span = whole.start()..whole.start() + whole.as_str().trim_end().len();
            // "5 km" and "SB1000" hold no figure, while "7h-21h" holds two.
            let is_whole = !text[..span.start].ends_with(char::is_alphanumeric)
                && !text[span.end..].starts_with(char::is_alphanumeric);
            Some((span, Self::read(&found).filter(|_| is_whole)?))
        })
    }

    fn read(found: &Captures) -> Option<Self> {
        let part = |name| found.name(name).map(|it| it.as_str().trim());
        if let Some(percent) = part("percent") {
            return percent.parse().ok().map(Self::Percent);
        }
        if let Some(hour) = part("hour") {
            let minute = match part("minute").or(part("after_h")) {
                Some("rưỡi") => 30,
                minute => minute.unwrap_or("0").parse().ok()?,
            };
            let hour = match (hour.parse().ok()?, part("half").or(part("bare"))) {
                (hour @ 1..=11, Some("chiều" | "tối" | "pm" | "p.m"))
                | (hour @ 1..=2, Some("trưa"))
                | (hour @ 7..=11, Some("đêm")) => hour + 12,
                (12, Some("tối" | "đêm" | "am" | "a.m")) | (24, _) => 0,
                (hour, _) => hour,
            };
            return (hour < 24 && minute < 60).then_some(Self::Time { hour, minute });
        }
        if let Some(number) = part("scaled") {
            let scale = if part("scale")?.starts_with("tr") { 1e6 } else { 1e3 };
            let tenths: f64 = part("tenths").unwrap_or("0").parse().ok()?;
            let number = number.replace(',', ".").parse::<f64>().ok()? + tenths / 10.0;
            return Some(Self::Amount(Dong((number * scale).round() as _)));
        }
        part("grouped")?.replace(['.', ','], "").parse().ok().map(|it| Self::Amount(Dong(it)))
    }
}

/// Takes a text that is one figure and nothing else.
impl FromStr for Figure {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = clean(text.trim()).to_lowercase();
        let whole = Self::find(&text).next().filter(|(span, _)| span.len() == text.len());
        whole.map(|(_, figure)| figure).ok_or(
            "write an amount, a time or a percentage, such as \"25.000đ\", \"21:30\" or \"10%\"",
        )
    }
}

impl TryFrom<String> for Figure {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Amount(amount) => amount.fmt(f),
            Self::Time { hour, minute } => write!(f, "{hour}:{minute:02}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
