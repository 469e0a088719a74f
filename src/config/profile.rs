//! The shop file.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use indexmap::IndexMap;
use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};
use serde::{Deserialize, Deserializer, de::Error as _};

use super::{
    BankAccount, FileError, Menu, OrdersConfig, SourceConfig,
    hours::{ClosedDate, Hours, OpeningHours, Week},
    read_toml,
};
use crate::{
    catalogue::Picture,
    domain::{Dong, Language, OrderNumber, Phone, phones_in, text::fold_words},
};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub name: String,
    #[serde(default)]
    pub language: Language,
    #[serde(default = "vietnam", deserialize_with = "time_zone")]
    pub time_zone: TimeZone,
    #[serde(default)]
    pub info: String,
    /// Whether a phone alone shows the status of its latest order.
    #[serde(default = "yes")]
    pub phone_lookup: bool,
    /// What the Page's inbox sends by itself, and so is not a person taking over.
    #[serde(default)]
    auto_replies: Vec<String>,
    /// The Meta apps that write for the Page with no person behind them.
    #[serde(default)]
    automatic_apps: Vec<AppId>,
    /// When someone reads the console. `None` for always.
    staffed_hours: Option<Hours>,
    /// `None` for always.
    opening_hours: Option<Week>,
    #[serde(default)]
    closed_on: Vec<ClosedDate>,
    #[serde(default)]
    pub menu: Menu,
    /// Whether customers may order from the menu in the chat.
    #[serde(default = "yes")]
    ordering: bool,
    delivery_fee: Option<Dong>,
    free_delivery_from: Option<Dong>,
    /// An order with a smaller total needs no approval.
    pub auto_accept_under: Option<Dong>,
    pub payment: Option<BankAccount>,
    pub late_after_minutes: Option<u32>,
    #[serde(default)]
    pub pictures: IndexMap<String, Picture>,
    pub orders: Option<OrdersConfig>,
    pub products: Option<super::ProductsConfig>,
    /// The folder that the file's relative paths start from.
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    phones: OnceLock<Vec<Phone>>,
    #[serde(skip)]
    product_codes: OnceLock<HashSet<OrderNumber>>,
}

/// A Meta app's id, with or without quotes.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "an app's id, such as \"1234\"")]
enum AppId {
    Text(String),
    Number(u64),
}

impl AppId {
    fn is(&self, app: &str) -> bool {
        match self {
            Self::Text(id) => id.trim() == app,
            Self::Number(id) => app.parse() == Ok(*id),
        }
    }
}

impl Profile {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        if !path.exists() {
            return Err(FileError::new(
                path,
                None,
                "no such file; `shopbot init` writes one, or set SHOP_FILE",
            ));
        }
        let mut profile: Self = read_toml(path)?;
        if profile.name.trim().is_empty() {
            return Err(FileError::new(path, None, "name is empty"));
        }
        profile.folder = path.parent().unwrap_or(Path::new("")).to_owned();
        for (name, picture) in &profile.pictures {
            if matches!(picture, Picture::File(file) if !profile.folder.join(file).is_file()) {
                return Err(FileError::new(
                    path,
                    None,
                    format!("the file of the picture {name:?} does not exist"),
                ));
            }
        }
        Ok(profile)
    }

    /// A shop with every default.
    pub fn unnamed() -> Self {
        toml::from_str("name = ''").expect("only the name is required")
    }

    /// An upload must not hide a source that is kept up to date by itself.
    pub fn accepts_uploads(&self) -> bool {
        self.orders.as_ref().is_none_or(|orders| matches!(orders.source, SourceConfig::File(_)))
    }

    /// Whether the shop file lists this app, or this text, as one that the Page sends by itself.
    pub fn is_automatic(&self, app: Option<&str>, text: &str) -> bool {
        let words = fold_words(text);
        app.is_some_and(|app| self.automatic_apps.iter().any(|listed| listed.is(app)))
            || !text.trim().is_empty()
                && self.auto_replies.iter().any(|listed| fold_words(listed) == words)
    }

    /// The shop's own, which the bot tells anyone.
    pub fn phones(&self) -> &[Phone] {
        self.phones.get_or_init(|| {
            [&self.name, &self.info].into_iter().flat_map(|text| phones_in(text)).collect()
        })
    }

    /// Whether a word of a name on the menu is this code.
    pub fn has_product(&self, code: &OrderNumber) -> bool {
        let codes = self.product_codes.get_or_init(|| {
            let names = self
                .menu
                .items()
                .flat_map(|item| item.also.iter().map(String::as_str).chain([item.name]));
            let words = names.flat_map(|name| name.split([' ', ',', ':', '(', ')', '[', ']']));
            words.filter_map(|word| word.parse().ok()).collect()
        });
        codes.contains(code)
    }

    pub fn takes_orders(&self) -> bool {
        self.ordering && !self.menu.is_empty()
    }

    /// `None` if the shop file names no fee.
    pub fn delivery_fee_for(&self, items: Dong) -> Option<Dong> {
        if self.free_delivery_from.is_some_and(|from| items >= from) {
            Some(Dong(0))
        } else {
            self.delivery_fee
        }
    }

    /// When staff are next in, as `08:00`. `None` while they are in.
    pub fn staff_return_at(&self) -> Option<String> {
        let now = self.now().time();
        self.staffed_hours
            .filter(|hours| !hours.contain(now))
            .map(|hours| hours.from.strftime("%R").to_string())
    }

    pub fn opening_hours(&self) -> OpeningHours<'_> {
        OpeningHours { week: self.opening_hours.as_ref(), closed_on: &self.closed_on }
    }

    /// On the shop's clock.
    pub fn now(&self) -> DateTime {
        self.time_zone.to_datetime(Timestamp::now())
    }

    pub fn today(&self) -> Date {
        self.now().date()
    }

    /// When a day starts and ends on the shop's clock.
    pub fn span_of(&self, day: Date) -> Option<(Timestamp, Timestamp)> {
        let start_of = |day: Date| self.time_zone.to_timestamp(day.into()).ok();
        start_of(day).zip(start_of(day.tomorrow().ok()?))
    }

    pub fn next_midnight(&self) -> Timestamp {
        self.span_of(self.today()).expect("today is in range").1
    }

    /// A time on the shop's clock, as `2027-01-02 08:12`.
    pub fn local_time(&self, time: Timestamp) -> String {
        self.time_zone.to_datetime(time).strftime("%F %R").to_string()
    }
}

fn yes() -> bool {
    true
}

fn vietnam() -> TimeZone {
    TimeZone::get("Asia/Ho_Chi_Minh").expect("the time zone database is bundled")
}

fn time_zone<'de, D: Deserializer<'de>>(deserializer: D) -> Result<TimeZone, D::Error> {
    let name = String::deserialize(deserializer)?;
    TimeZone::get(&name).map_err(|_| {
        D::Error::custom(format!(
            "unknown time zone {name:?}; write one such as \"Asia/Ho_Chi_Minh\""
        ))
    })
}
