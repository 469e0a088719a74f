use jiff::civil::Time;
use serde::Deserialize;

/// A daily stretch of time, written `08:00-21:00`. It may run past midnight.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Hours {
    pub from: Time,
    to: Time,
}

impl Hours {
    pub fn contain(self, time: Time) -> bool {
        if self.from < self.to {
            self.from <= time && time < self.to
        } else {
            self.from <= time || time < self.to
        }
    }
}

impl TryFrom<String> for Hours {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim().replace("24:00", "00:00")).ok();
        let hours = text
            .split_once(['-', '–'])
            .and_then(|(from, to)| Some(Self { from: time(from)?, to: time(to)? }));
        hours.ok_or("write hours as \"08:00-21:00\"")
    }
}
