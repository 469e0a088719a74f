//! A file of test conversations.

use std::{
    fs,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::Case;
use crate::{
    config::{FileError, Profile, read_toml, written},
    domain::CustomerId,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    /// A shop file, relative to this one.
    pub shop: Option<PathBuf>,
    /// If any, they replace the shop's orders.
    #[serde(default, rename = "order")]
    orders: Vec<TestOrder>,
    /// The shop's own orders are left out, even if this file has none.
    #[serde(default)]
    without_orders: bool,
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

impl Suite {
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let mut suite: Self = read_toml(path)?;
        for case in &suite.cases {
            case.validate().map_err(|cause| {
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
        if self.orders.is_empty() && !self.without_orders {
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
