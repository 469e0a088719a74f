//! A private Google Sheet, polled through a service account.

use std::{sync::Arc, time::Duration};

use gcp_auth::{CustomServiceAccount, TokenProvider};
use jiff::Timestamp;
use secrecy::ExposeSecret;
use serde::Deserialize;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{
    OrdersError,
    outside::{self, News, escaped},
    table::{self, Book},
};
use crate::{
    config::{Env, SheetConfig, Shop},
    http,
};

const SCOPE: &str = "https://www.googleapis.com/auth/spreadsheets.readonly";
/// Google allows an account 60 reads a minute.
const SHORTEST_POLL_SECONDS: u64 = 2;
const TIME_TO_READ: Duration = Duration::from_secs(30);
const LARGEST_MIB: usize = 32;

pub struct GoogleSheet {
    /// `None` until the first poll ends. An error only while no poll has ever been good.
    rows: watch::Receiver<Option<Result<Arc<Book>, String>>>,
    pub news: Arc<News>,
    _polling: AbortOnDropHandle<()>,
}

struct Poller {
    account: CustomServiceAccount,
    client: reqwest::Client,
    url: String,
    shop: Arc<Shop>,
}

#[derive(Deserialize)]
struct ValueRange {
    #[serde(default)]
    values: Vec<Vec<String>>,
}

impl GoogleSheet {
    /// Polls until it is dropped.
    pub fn start(config: &SheetConfig, shop: &Shop, env: &Env) -> Result<Self, String> {
        if config.poll_seconds < SHORTEST_POLL_SECONDS {
            return Err(format!("poll_seconds must be at least {SHORTEST_POLL_SECONDS}"));
        }
        let (poller, pause) = (Poller::new(config, shop, env)?, config.poll_seconds);
        let ((publish, rows), news) = (watch::channel(None), Arc::new(News::default()));
        let told = news.clone();
        let polling = tokio::spawn(async move {
            loop {
                let late = |_| Err("Google did not answer in time".to_owned());
                let read = timeout(TIME_TO_READ, poller.read()).await.unwrap_or_else(late);
                let read = read.map(Arc::new).map_err(|cause| format!("[orders.sheet] {cause}"));
                told.tell(read.clone().map(drop));
                if read.is_ok() || !matches!(*publish.borrow(), Some(Ok(_))) {
                    publish.send_replace(Some(read));
                }
                sleep(Duration::from_secs(pause)).await;
            }
        });
        Ok(Self { rows, news, _polling: AbortOnDropHandle::new(polling) })
    }

    /// The last good rows.
    pub fn book(&self) -> Option<Arc<Book>> {
        self.rows.borrow().clone()?.ok()
    }

    /// The last good rows, once the first poll has ended.
    pub async fn polled(&self) -> Result<Arc<Book>, OrdersError> {
        let first =
            self.rows.clone().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        first.unwrap_or_else(|| Err(NOT_READ.to_owned())).map_err(OrdersError::Unavailable)
    }

    /// As `polled`, for a customer who is waiting.
    pub async fn polled_soon(&self) -> Result<Arc<Book>, OrdersError> {
        let late = |_| OrdersError::Unavailable(NOT_READ.to_owned());
        timeout(outside::PATIENCE, self.polled()).await.map_err(late)?
    }
}

const NOT_READ: &str = "[orders.sheet] the sheet has not been read yet";

impl Poller {
    fn new(config: &SheetConfig, shop: &Shop, env: &Env) -> Result<Self, String> {
        let SheetConfig { id, tab, key_file_env, api_base, .. } = config;
        let key_file = outside::secret(env, key_file_env)?;
        let account = CustomServiceAccount::from_file(key_file.expose_secret()).map_err(|_| {
            format!("{key_file_env} must be the path of a service account's JSON key")
        })?;
        // People paste the sheet's whole address.
        let id = id.split_once("/d/").and_then(|(_, rest)| rest.split('/').next()).unwrap_or(id);
        let range = match tab {
            Some(tab) => format!("'{}'", tab.replace('\'', "''")),
            None => "A:ZZ".to_owned(),
        };
        let url = format!("{api_base}/v4/spreadsheets/{}/values/{}", escaped(id), escaped(&range));
        let client = http::client().map_err(http::cause)?;
        Ok(Self { account, client, url, shop: Arc::new(shop.clone()) })
    }

    async fn read(&self) -> Result<Book, String> {
        let token = (self.account.token(&[SCOPE]).await)
            .map_err(|_| "Google cannot be reached, or refused the service account's key")?;
        let asked_at = Timestamp::now();
        let request = self.client.get(&self.url).bearer_auth(token.as_str());
        let response = request.send().await.map_err(outside::unreached)?;
        let ValueRange { values } = outside::json(response, LARGEST_MIB).await?;
        let shop = self.shop.clone();
        tokio::task::spawn_blocking(move || table::from_rows(&values, asked_at, &shop))
            .await
            .map_err(|_| "reading was interrupted")?
    }
}
