//! The shop's profile: what a shop file holds, checked and typed.

use std::{
    mem::take,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use indexmap::IndexMap;
use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::TimeZone,
};
use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Table;

use super::{
    After24Hours, AttachmentSummaries, BankAccount, CommentsConfig, FileError, OrdersConfig,
    ProductsConfig, ShopFile, SourceConfig,
    hours::{Hours, OpeningHours, Week, WrittenDate},
    menu::{self, Menu, OptionsEntry},
    price::Price,
    promotion::PromotionConfig,
    written::inline,
};
use crate::{
    catalogue::{Catalogue, Picture},
    domain::{Dong, Language, Phone, ProductId, Usd, phones_in, text::fold_words},
};

/// These would pass for a menu item or a zone if they were written below its table.
const NUMBER_SETTINGS: [&str; 4] =
    ["delivery_fee", "free_delivery_from", "auto_accept_under", "late_after_minutes"];
/// Starts the name of a product's picture, before its id.
const PRODUCT_PICTURE: &str = "product:";
/// Stands in until the owner names the shop.
const PLACEHOLDER_NAME: &str = "Cửa hàng";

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
    /// How the bot should sound, in the owner's words.
    #[serde(default)]
    pub tone: String,
    /// DAILY_BUDGET_USD prevails over it.
    pub daily_budget_usd: Option<Usd>,
    /// Whether a phone alone shows the status of its latest order.
    #[serde(default = "yes")]
    pub phone_lookup: bool,
    /// Whether customers' photos are fetched, kept and shown to the model.
    #[serde(default = "yes")]
    pub read_photos: bool,
    /// What the Page's inbox sends by itself, and so is not a person taking over.
    #[serde(default)]
    auto_replies: Vec<String>,
    /// The Meta apps that write for the Page with no person behind them.
    #[serde(default)]
    automatic_apps: Vec<AppId>,
    #[serde(default)]
    pub after_24_hours: After24Hours,
    /// When someone reads the console. `None` for always.
    staffed_hours: Option<Hours>,
    /// `None` if the shop is always open.
    opening_hours: Option<Week>,
    #[serde(default)]
    closed_on: Vec<WrittenDate>,
    /// As written. `from_written` moves these two into `catalogue`.
    #[serde(default)]
    menu: Menu,
    #[serde(default)]
    options: IndexMap<String, OptionsEntry>,
    #[serde(default)]
    documents: Vec<String>,
    /// A running shop adds its imported products.
    #[serde(skip)]
    pub catalogue: Arc<Catalogue>,
    /// Whether customers may order from the menu in the chat.
    #[serde(default = "yes")]
    ordering: bool,
    delivery_fee: Option<Price>,
    /// Each zone's fee, in place of `delivery_fee`.
    #[serde(default)]
    pub delivery_zones: IndexMap<String, Price>,
    free_delivery_from: Option<Price>,
    #[serde(default)]
    pub promotions: IndexMap<String, PromotionConfig>,
    /// An order with a smaller total needs no approval.
    pub auto_accept_under: Option<Price>,
    pub payment: Option<BankAccount>,
    #[serde(default)]
    pub comments: CommentsConfig,
    pub late_after_minutes: Option<u32>,
    #[serde(default)]
    pub pictures: IndexMap<String, Picture>,
    pub orders: Option<OrdersConfig>,
    pub products: Option<ProductsConfig>,
    /// The folder that the file's relative paths start from.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The version of the stored profile that this was made from. Empty if there is none.
    #[serde(skip)]
    pub version: String,
    #[serde(skip)]
    written: Arc<Table>,
    #[serde(skip)]
    attachments: Arc<AttachmentSummaries>,
    #[serde(skip)]
    phones: OnceLock<Vec<Phone>>,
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
    /// Reads a shop file, without the console's edits or imported products.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Ok(Arc::unwrap_or_clone(ShopFile::read(path)?.profile))
    }

    /// Checks a profile whole, or says what is wrong with it. `earlier` gives the sources of orders and products, and
    /// its index if the products and documents are the same. It must not hold imported products.
    pub fn from_written(
        written: Table,
        attachments: AttachmentSummaries,
        earlier: &Self,
    ) -> Result<Self, String> {
        let mut named = written.clone();
        named.entry("name").or_insert(PLACEHOLDER_NAME.into());
        let mut profile = Self::deserialize(named).map_err(|error| error.message().to_owned())?;
        let (options, menu) = (take(&mut profile.options), take(&mut profile.menu));
        let is_same =
            |key: &&str| written.get(*key).map(inline) == earlier.written.get(*key).map(inline);
        profile.catalogue = if ["menu", "options", "documents"].iter().all(is_same) {
            earlier.catalogue.clone()
        } else {
            let groups = menu::option_groups(options)?;
            let products = menu::products(menu, &groups)?;
            let read =
                profile.documents.iter().filter_map(|it| attachments.get(it)?.passages.as_deref());
            Arc::new(Catalogue::new(products, groups, read.flatten().cloned().collect()))
        };
        profile.check()?;
        Ok(Self {
            orders: earlier.orders.clone(),
            products: earlier.products.clone(),
            folder: earlier.folder.clone(),
            written: Arc::new(written),
            attachments: Arc::new(attachments),
            ..profile
        })
    }

    fn check(&self) -> Result<(), String> {
        self.comments.check()?;
        let items = self.catalogue.menu().iter().map(|product| &product.name);
        let mut names = items.chain(self.delivery_zones.keys());
        Err(if self.name.trim().is_empty() {
            "name is empty".to_owned()
        } else if self.delivery_fee.is_some() && !self.delivery_zones.is_empty() {
            "[delivery_zones] takes the place of delivery_fee; remove one of them".to_owned()
        } else if self.daily_budget_usd.is_some_and(|usd| !usd.0.is_finite() || usd.0 < 0.0) {
            "daily_budget_usd must be a number of dollars, such as 5 or 0.50".to_owned()
        } else if let Some(key) = names.find(|key| NUMBER_SETTINGS.contains(&key.as_str())) {
            format!("{key} is under a [table], where it is no setting; move it above the first one")
        } else {
            return Ok(());
        })
    }

    /// In the shop file's shape, without `[orders]` and `[products]`. An [`Edit`](super::Edit) changes this.
    pub fn written(&self) -> &Table {
        &self.written
    }

    /// False until the owner has named a shop that began without a shop file.
    pub fn is_named(&self) -> bool {
        self.written.contains_key("name")
    }

    pub fn attachments(&self) -> &AttachmentSummaries {
        &self.attachments
    }

    /// The size of a picture's file in bytes. `None` for a picture at a web address.
    pub fn picture_size(&self, picture: &Picture) -> Option<u64> {
        let Picture::File(file) = picture else { return None };
        Some(self.attachments.get(file.to_str()?)?.bytes)
    }

    /// The pictures that the shop file names, each under the name that [`Self::picture`] finds it by.
    pub fn own_pictures(&self) -> impl Iterator<Item = (String, &Picture)> {
        let named = self.pictures.iter().map(|(name, picture)| (name.clone(), picture));
        let of_menu = self.catalogue.menu().iter().flat_map(|product| product.ids());
        named.chain(of_menu.filter_map(|id| self.product_picture(id)))
    }

    /// The name of a picture that cannot be sent, because it is a file and the bot has no public address.
    pub fn picture_without_url(&self, public_url: Option<&str>) -> Option<String> {
        let unserved = self.own_pictures().find(|(name, it)| it.url(name, public_url).is_none());
        unserved.map(|(name, _)| name)
    }

    /// A product's or variant's picture, with the name that it is logged and served under.
    pub fn product_picture(&self, id: &ProductId) -> Option<(String, &Picture)> {
        let name = format!("{PRODUCT_PICTURE}{id}");
        self.picture(&name).map(|picture| (name, picture))
    }

    /// One of `pictures`, or a product's.
    pub fn picture(&self, name: &str) -> Option<&Picture> {
        self.pictures.get(name).or_else(|| {
            let (product, offer) = self.catalogue.by_id(name.strip_prefix(PRODUCT_PICTURE)?)?;
            offer.and_then(|offer| offer.variant.picture.as_ref()).or(product.main_picture())
        })
    }

    /// What a picture shows: the product's or variant's name, or else its own.
    pub fn picture_subject(&self, name: &str) -> String {
        match name.strip_prefix(PRODUCT_PICTURE).and_then(|id| self.catalogue.by_id(id)) {
            Some((_, Some(offer))) => offer.name(),
            Some((product, None)) => product.name.clone(),
            None => name.to_owned(),
        }
    }

    /// A shop with every default.
    pub fn unnamed() -> Self {
        Self::deserialize(toml::toml! { name = PLACEHOLDER_NAME })
            .expect("only the name is required")
    }

    /// Whether orders may be uploaded. An upload must not hide a source that keeps itself up to date.
    pub fn accepts_uploads(&self) -> bool {
        self.orders.as_ref().is_none_or(|orders| matches!(orders.source, SourceConfig::File(_)))
    }

    pub fn accepts_product_uploads(&self) -> bool {
        self.products.as_ref().is_none_or(ProductsConfig::accepts_uploads)
    }

    /// Whether the shop file lists this app, or this text, as one that the Page sends by itself.
    pub fn is_automatic(&self, app: Option<&str>, text: &str) -> bool {
        let words = fold_words(text);
        app.is_some_and(|app| self.automatic_apps.iter().any(|listed| listed.is(app)))
            || !text.trim().is_empty()
                && self.auto_replies.iter().any(|listed| fold_words(listed) == words)
    }

    /// The phone numbers in the shop's name and information, which the bot tells anyone.
    pub fn phones(&self) -> &[Phone] {
        self.phones.get_or_init(|| {
            [&self.name, &self.info].into_iter().flat_map(|text| phones_in(text)).collect()
        })
    }

    pub fn takes_orders(&self) -> bool {
        self.ordering && self.catalogue.has_products()
    }

    /// The fee to deliver goods of this value. `None` if the shop file names none, or none for this zone.
    pub fn delivery_fee_for(&self, goods: Dong, zone: Option<&str>) -> Option<Dong> {
        if self.free_delivery_from.is_some_and(|from| goods >= from.0) {
            return Some(Dong(0));
        }
        zone.and_then(|zone| self.delivery_zones.get(zone).copied())
            .or(self.delivery_fee)
            .map(|fee| fee.0)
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
