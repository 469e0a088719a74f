//! A private Google Sheet, polled through a service account.

use std::{sync::Arc, time::Duration};

use gcp_auth::{CustomServiceAccount, TokenProvider};
use jiff::Timestamp;
use reqwest::{Response, StatusCode};
use secrecy::ExposeSecret;
use serde::{Deserialize, de::DeserializeOwned};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    error::OrdersError,
    from_table::{self, OrderSnapshot},
    outside::{self, LastOutcome, escaped},
};
use crate::{
    config::{Env, Profile, SheetConfig},
    domain::Reason,
    http,
};

const SCOPE: &str = "https://www.googleapis.com/auth/spreadsheets.readonly";
/// Google allows an account 60 reads a minute.
const MIN_POLL_SECONDS: u64 = 2;
const READ_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_MIB: usize = 32;
const MAX_ERROR_BYTES: usize = 16 << 10;

pub struct GoogleSheet {
    /// `None` until the first poll ends. An error only while no poll has ever been good.
    rows: watch::Receiver<Option<Result<Arc<OrderSnapshot>, Reason>>>,
    pub last_outcome: Arc<LastOutcome>,
    _polling: AbortOnDropHandle<()>,
}

struct Poller {
    account: CustomServiceAccount,
    client: reqwest::Client,
    /// The spreadsheet's address in the API.
    url: String,
    tab: Tab,
    profile: Arc<Profile>,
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

impl GoogleSheet {
    /// Polls until it is dropped.
    pub fn start(config: &SheetConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        if config.poll_seconds < MIN_POLL_SECONDS {
            return Err(format!("poll_seconds must be at least {MIN_POLL_SECONDS}"));
        }
        let (poller, pause) = (Poller::new(config, profile, env)?, config.poll_seconds);
        let ((publish, rows), last_outcome) =
            (watch::channel(None), Arc::new(LastOutcome::default()));
        let of_polling = last_outcome.clone();
        let polling = tokio::spawn(async move {
            loop {
                let late = |_| Err(Reason::NoAnswerInTime { service: "Google".to_owned() });
                let read = timeout(READ_TIMEOUT, poller.read()).await.unwrap_or_else(late);
                let read = read.map(Arc::new).map_err(in_sheet);
                of_polling.set(read.clone().map(drop));
                if read.is_ok() || !matches!(*publish.borrow(), Some(Ok(_))) {
                    publish.send_replace(Some(read));
                }
                sleep(Duration::from_secs(pause)).await;
            }
        });
        Ok(Self { rows, last_outcome, _polling: AbortOnDropHandle::new(polling) })
    }

    /// The last good rows.
    pub fn snapshot(&self) -> Option<Arc<OrderSnapshot>> {
        self.rows.borrow().clone()?.ok()
    }

    /// The last good rows, once the first poll has ended.
    pub async fn polled(&self) -> Result<Arc<OrderSnapshot>, OrdersError> {
        let first =
            self.rows.clone().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        first
            .unwrap_or_else(|| Err(in_sheet(Reason::SheetNotReadYet)))
            .map_err(OrdersError::Unavailable)
    }

    /// As `polled`, for a customer who is waiting.
    pub async fn polled_soon(&self) -> Result<Arc<OrderSnapshot>, OrdersError> {
        let late = |_| OrdersError::Unavailable(in_sheet(Reason::SheetNotReadYet));
        timeout(outside::LOOKUP_TIMEOUT, self.polled()).await.map_err(late)?
    }
}

fn in_sheet(cause: Reason) -> Reason {
    Reason::InSheet { cause: cause.into() }
}

impl Poller {
    fn new(config: &SheetConfig, profile: &Profile, env: &Env) -> Result<Self, String> {
        let SheetConfig { id, tab, key_file_env, api_base, .. } = config;
        let key_file = outside::secret(env, key_file_env)?;
        let account = CustomServiceAccount::from_file(key_file.expose_secret()).map_err(|_| {
            format!("{key_file_env} must be the path of a service account's JSON key")
        })?;
        let (id, gid) = split_address(id);
        let tab = match (tab, gid) {
            (Some(name), _) => Tab::Named(name.clone()),
            (None, Some(gid)) => Tab::Id(gid.parse().map_err(
                |_| "the gid in the sheet's address must be a number; paste the address again",
            )?),
            (None, None) => Tab::First,
        };
        let url = format!("{api_base}/v4/spreadsheets/{}", escaped(id));
        let client = http::client().map_err(http::cause)?;
        Ok(Self { account, client, url, tab, profile: Arc::new(profile.clone()) })
    }

    async fn read(&self) -> Result<OrderSnapshot, Reason> {
        let quoted = |name: &str| format!("'{}'", name.replace('\'', "''"));
        let range = match &self.tab {
            Tab::First => "A:ZZ".to_owned(),
            Tab::Named(name) => quoted(name),
            Tab::Id(gid) => quoted(&self.name_of_tab(*gid).await?),
        };
        let asked_at = Timestamp::now();
        let ValueRange { values } = self.get(&format!("/values/{}", escaped(&range))).await?;
        let profile = self.profile.clone();
        tokio::task::spawn_blocking(move || from_table::from_rows(&values, asked_at, &profile))
            .await
            .map_err(|_| Reason::ReadingInterrupted)?
    }

    async fn name_of_tab(&self, gid: u64) -> Result<String, Reason> {
        let Spreadsheet { sheets } = self.get("?fields=sheets.properties(sheetId,title)").await?;
        let tab = sheets.into_iter().find(|sheet| sheet.properties.sheet_id == gid);
        Ok(tab.ok_or(Reason::NoTabOfGid)?.properties.title)
    }

    /// `suffix` follows the spreadsheet's address.
    async fn get<T: DeserializeOwned>(&self, suffix: &str) -> Result<T, Reason> {
        let token = (self.account.token(&[SCOPE]).await).map_err(|_| Reason::GoogleUnreachable)?;
        let request = self.client.get(format!("{}{suffix}", self.url)).bearer_auth(token.as_str());
        let response = request.send().await.map_err(outside::unreached)?;
        if response.status() == StatusCode::BAD_REQUEST {
            return Err(explain_bad_request(response).await);
        }
        outside::json(response, MAX_MIB).await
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
async fn explain_bad_request(mut response: Response) -> Reason {
    let mut body = Vec::new();
    while body.len() < MAX_ERROR_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    let body = String::from_utf8_lossy(&body);
    if body.contains("not supported for this document") {
        Reason::SheetIsExcel
    } else if body.contains("Unable to parse range") {
        Reason::NoTabOfName
    } else {
        Reason::SheetBadRequest
    }
}
