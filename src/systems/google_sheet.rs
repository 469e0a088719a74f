//! Reading one tab of a private Google Sheet, through a service account.

use std::time::Duration;

use gcp_auth::{CustomServiceAccount, TokenProvider};
use reqwest::StatusCode;
use secrecy::ExposeSecret;
use serde::{Deserialize, de::DeserializeOwned};
use tokio::time::timeout;

use super::{
    request::{self, escaped},
    settings,
};
use crate::{
    config::{Env, SheetConfig},
    domain::Reason,
};

const SCOPE: &str = "https://www.googleapis.com/auth/spreadsheets.readonly";
const READ_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_MIB: usize = 32;

pub struct SheetReader {
    account: CustomServiceAccount,
    client: reqwest::Client,
    /// The spreadsheet's address in the API.
    url: String,
    tab: Tab,
}

enum Tab {
    First,
    Named(String),
    /// The `gid` of a pasted address. It stays the same when the tab is renamed or moved.
    Id(u64),
}

#[derive(Deserialize)]
struct Spreadsheet {
    sheets: Vec<Sheet>,
}

#[derive(Deserialize)]
struct Sheet {
    properties: SheetProperties,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SheetProperties {
    #[serde(default)]
    sheet_id: u64,
    title: String,
}

#[derive(Deserialize)]
struct ValueRange {
    #[serde(default)]
    values: Vec<Vec<String>>,
}

impl SheetReader {
    /// Reads the key's file, and asks Google nothing yet.
    pub fn new(config: &SheetConfig, env: &Env) -> Result<Self, Reason> {
        let SheetConfig { id, tab, key_file_env, api_base, .. } = config;
        let key_file = settings::secret(env, key_file_env)?;
        let account = CustomServiceAccount::from_file(key_file.expose_secret())
            .map_err(|_| Reason::NotAKeyFile { name: key_file_env.clone() })?;
        let (id, gid) = split_address(id);
        let tab = match (tab, gid) {
            (Some(name), _) => Tab::Named(name.clone()),
            (None, Some(gid)) => Tab::Id(gid.parse().map_err(|_| Reason::GidNotANumber)?),
            (None, None) => Tab::First,
        };
        let api_base = settings::base_url("api_base", api_base)?;
        let url = format!("{api_base}/v4/spreadsheets/{}", escaped(id));
        Ok(Self { account, client: request::client()?, url, tab })
    }

    /// The tab's cells as they are displayed. A row lacks its last cells where they are empty.
    pub async fn rows(&self) -> Result<Vec<Vec<String>>, Reason> {
        let late = |_| Reason::NoAnswerInTime { service: "Google".to_owned() };
        Ok(timeout(READ_TIMEOUT, self.values()).await.map_err(late)??.values)
    }

    async fn values(&self) -> Result<ValueRange, Reason> {
        let quoted = |name: &str| format!("'{}'", name.replace('\'', "''"));
        let range = match &self.tab {
            Tab::First => "A:ZZ".to_owned(),
            Tab::Named(name) => quoted(name),
            Tab::Id(gid) => quoted(&self.name_of_tab(*gid).await?),
        };
        self.get(&format!("/values/{}", escaped(&range))).await
    }

    async fn name_of_tab(&self, gid: u64) -> Result<String, Reason> {
        let Spreadsheet { sheets } = self.get("?fields=sheets.properties(sheetId,title)").await?;
        let tab = sheets.into_iter().find(|sheet| sheet.properties.sheet_id == gid);
        Ok(tab.ok_or(Reason::NoTabOfGid)?.properties.title)
    }

    /// `suffix` follows the spreadsheet's address.
    async fn get<T: DeserializeOwned + Send + 'static>(&self, suffix: &str) -> Result<T, Reason> {
        let token = (self.account.token(&[SCOPE]).await).map_err(|_| Reason::GoogleUnreachable)?;
        let request = self.client.get(format!("{}{suffix}", self.url)).bearer_auth(token.as_str());
        let response = request.send().await.map_err(request::unreached)?;
        if response.status() == StatusCode::BAD_REQUEST {
            return Err(explain_bad_request(&request::error_text(response).await));
        }
        request::json(response, MAX_MIB).await
    }
}

/// The spreadsheet's id and the tab's `gid`, from a pasted address or an id alone.
/// Of two gids the last counts, since the one after `#` follows the open tab.
fn split_address(address: &str) -> (&str, Option<&str>) {
    let address = address.trim();
    let from_id = address.split_once("/d/").map_or(address, |(_, rest)| rest);
    let mut pieces = from_id.split(['/', '?', '#', '&']);
    (pieces.next().unwrap_or(from_id), pieces.rev().find_map(|piece| piece.strip_prefix("gid=")))
}

/// The cause of a 400, in words that repeat nothing of Google's answer.
fn explain_bad_request(body: &str) -> Reason {
    if body.contains("not supported for this document") {
        Reason::SheetIsExcel
    } else if body.contains("Unable to parse range") {
        Reason::NoTabOfName
    } else {
        Reason::SheetBadRequest
    }
}
