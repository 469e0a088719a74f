//! A file of test conversations.

use std::{
    fs,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    config::{FileError, Profile, read_toml, written},
    domain::{Channel, CustomerId},
    sandbox::{Customers, Text},
    tools,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    /// A shop file, relative to this one.
    pub shop: Option<PathBuf>,
    /// If any, they replace the shop's orders.
    #[serde(default, rename = "order")]
    orders: Vec<TestOrder>,
    #[serde(rename = "case")]
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestOrder {
    order_id: String,
    phone: String,
    items: String,
    status: String,
    minutes_ago: u32,
    total: Option<u64>,
    chat_id: Option<CustomerId>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    customer: Option<CustomerId>,
    pub say: Vec<OneOrMore<Text>>,
    /// In this order, among any others.
    #[serde(default)]
    pub calls: Vec<ExpectedCall>,
    #[serde(default)]
    pub never_calls: Vec<String>,
    /// Of the last turn's reply. A list is met by any one of its texts.
    #[serde(default)]
    pub reply_has: Vec<OneOrMore<String>>,
    /// Of every reply.
    #[serde(default)]
    pub reply_lacks: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedCall {
    pub tool: String,
    /// Fields that its input must have.
    #[serde(default)]
    pub input: Map<String, Value>,
    pub is_error: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a text of 1 to 2000 characters, or a list of such texts")]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    pub fn all(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

impl Suite {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let mut suite: Self = read_toml(path)?;
        for case in &suite.cases {
            case.check().map_err(|cause| {
                FileError::new(path, None, format!("the case {:?} {cause}", case.name))
            })?;
        }
        suite.shop = suite.shop.map(|shop| path.with_file_name(shop));
        Ok(suite)
    }

    /// The shop file to run with: `shop_file`, or a copy in `scratch` that has this suite's orders.
    pub fn stage(
        &self,
        shop_file: &Path,
        profile: &Profile,
        scratch: &Path,
    ) -> anyhow::Result<PathBuf> {
        if self.orders.is_empty() {
            return Ok(shop_file.to_owned());
        }
        let mut orders = csv::Writer::from_path(scratch.join("test-orders.csv"))?;
        orders.write_record([
            "order_id",
            "phone",
            "items",
            "status",
            "placed_at",
            "total",
            "chat_id",
        ])?;
        for TestOrder { order_id, phone, items, status, minutes_ago, total, chat_id } in
            &self.orders
        {
            let placed_at = profile
                .local_time(Timestamp::now() - SignedDuration::from_mins((*minutes_ago).into()));
            orders.serialize((order_id, phone, items, status, placed_at, total, chat_id))?;
        }
        orders.flush()?;

        let mut copy: toml::Table = read_toml(shop_file)?;
        copy.insert("orders".into(), toml::toml! { file = "test-orders.csv" }.into());
        let folder = std::path::absolute(shop_file.with_file_name("."))?;
        for (key, value) in &mut copy {
            match &**key {
                "pictures" | "documents" => anchor_paths(value, None, &folder),
                "products" => anchor_paths(value, Some("file"), &folder),
                "menu" => anchor_paths(value, Some("picture"), &folder),
                _ => {}
            }
        }
        let path = scratch.join("test-shop.toml");
        fs::write(&path, written::to_text(&copy))?;
        // Its age decides whether it changes a stored profile.
        fs::File::open(&path)?.set_modified(shop_file.metadata()?.modified()?)?;
        Ok(path)
    }
}

impl Case {
    pub fn customer(&self) -> CustomerId {
        self.customer.clone().unwrap_or_else(Customers::stranger)
    }

    /// A case that could never fail, through a slip of the pen, is refused.
    fn check(&self) -> Result<(), String> {
        let named = || self.calls.iter().map(|call| &call.tool).chain(&self.never_calls);
        if let Some(tool) = named().find(|tool| !tools::exists(tool)) {
            return Err(format!("names {tool:?}, which is not a tool"));
        }
        if self.say.is_empty() || self.say.iter().any(|turn| turn.all().is_empty()) {
            return Err("says nothing".to_owned());
        }
        if named().count() + self.reply_has.len() + self.reply_lacks.len() == 0 {
            return Err("checks nothing".to_owned());
        }
        let on_messenger = self.customer().channel() == Channel::Messenger;
        on_messenger
            .then_some(())
            .ok_or_else(|| "has a customer who is not messenger:<id>".to_owned())
    }
}

/// Makes relative paths start from `folder`: every text in `value`, or with a `key` only those under it.
fn anchor_paths(value: &mut toml::Value, key: Option<&str>, folder: &Path) {
    match value {
        toml::Value::String(path) if key.is_none() && !path.contains("://") => {
            *path = folder.join(&path).to_string_lossy().into_owned();
        }
        toml::Value::Array(values) => {
            values.iter_mut().for_each(|it| anchor_paths(it, key, folder))
        }
        toml::Value::Table(table) => {
            for (name, value) in table {
                anchor_paths(value, key.filter(|key| key != name), folder);
            }
        }
        _ => {}
    }
}
