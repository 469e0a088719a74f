//! An order system that answers GET requests with JSON.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use futures_util::future::try_join_all;
use indexmap::IndexMap;
use reqwest::{Client, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use super::{
    hit::{Hit, Reader},
    lookups::{Lookups, unused_phone},
    mapping::Mapping,
    markup,
    template::Template,
};
use crate::{
    config::{Auth, Clock, Env, HttpConfig, Preset, Statuses},
    domain::Reason,
    http,
    orders::key::Key,
    systems::{off_thread, request, settings},
};

const MAX_MIB: usize = 4;

pub struct Api {
    client: Client,
    base: String,
    auth: Option<Auth<SecretString>>,
    /// The host took the key in the query after refusing it in the header.
    drops_header: AtomicBool,
    lookups: Lookups<Vec<Template>>,
    mapping: Arc<Mapping>,
    pub times: Clock,
    /// The preset's words for each status.
    pub statuses: Option<Statuses>,
}

enum Answer {
    Orders(Vec<Hit>),
    /// An error for one order's address, with its cause. It may mean "no such order", or a refused key.
    Doubtful(Reason),
}

#[derive(Default, Deserialize)]
struct PresetFile {
    http: HttpConfig,
    statuses: Option<Statuses>,
}

impl Api {
    pub fn new(config: &HttpConfig, env: &Env) -> Result<Self, String> {
        let preset = config.preset.map(PresetFile::of).unwrap_or_default();
        let config = config.clone().or(preset.http);
        let mapping = Arc::new(Mapping::new(&config)?);
        let lookups = Lookups {
            by_number: config.by_number.ok_or("by_number or a preset is needed")?,
            by_phone: config.by_phone,
            by_chat: config.by_chat,
        };
        Ok(Self {
            base: settings::base_url("base", config.base.as_deref().unwrap_or_default())
                .map_err(|cause| cause.to_string())?,
            auth: config
                .auth
                .map(|auth| {
                    auth.read(|name| settings::secret(env, name).map_err(|cause| cause.to_string()))
                })
                .transpose()?,
            lookups: lookups.parse(|paths, known| {
                paths.iter().map(|path| Template::parse(path, known)).collect()
            })?,
            drops_header: AtomicBool::new(false),
            mapping,
            times: config.times.unwrap_or_default(),
            statuses: preset.statuses,
            client: http::client().map_err(http::cause)?,
        })
    }

    /// Requests each of the key's paths. `None` if the key has none.
    ///
    /// Every request is made, and must be answered. Stopping at the first hit would make an order
    /// that exists quicker, and spare it a later request's failure.
    pub async fn hits(&self, key: Key<'_>, reader: &Reader) -> Result<Option<Vec<Hit>>, Reason> {
        let paths = self.paths(key, reader);
        if paths.is_empty() {
            return Ok(None);
        }
        let answers = try_join_all(paths.iter().map(|(path, &one)| self.get(path, one))).await?;
        let (mut hits, mut doubt) = (Vec::new(), None);
        for answer in answers {
            match answer {
                Answer::Orders(found) => hits.extend(found),
                Answer::Doubtful(cause) => doubt = Some(cause),
            }
        }
        // A search that is answered shows that the key is good, so the error meant "no such order".
        let has_searched = paths.values().any(|names_one_order| !names_one_order);
        if let Some(cause) = doubt.filter(|_| !has_searched) {
            let by_phone = self.paths(Key::Phone(&unused_phone()), reader);
            let (search, _) = by_phone.into_iter().find(|(_, one)| !one).ok_or(cause)?;
            self.get(&search, false).await?;
        }
        Ok(Some(hits))
    }

    /// Each distinct path to ask, and whether it names one order.
    fn paths(&self, key: Key, reader: &Reader) -> IndexMap<String, bool> {
        let templates = self.lookups.get(key).into_iter().flatten();
        templates
            .filter_map(|it| Some((it.fill(key, reader.page_id.as_deref())?, it.names_one_order)))
            .collect()
    }

    async fn get(&self, path: &str, names_one_order: bool) -> Result<Answer, Reason> {
        let response = self.send(path).await?;
        let doubtful =
            move |cause| if names_one_order { Ok(Answer::Doubtful(cause)) } else { Err(cause) };
        match response.status().as_u16() {
            // From a search, 404 means a wrong address.
            404 if names_one_order => return Ok(Answer::Orders(Vec::new())),
            status @ (400 | 410 | 422) => return doubtful(Reason::AnswerStatus { status }),
            _ => {}
        }
        let body = request::body(response, MAX_MIB).await?;
        let mapping = self.mapping.clone();
        off_thread(move || {
            let answer = markup::json_within(&body).ok_or(Reason::AnswerNotJson)?;
            if mapping.is_error(&answer) {
                return doubtful(Reason::CheckKey { cause: Reason::AnswerIsError.into() });
            }
            mapping.hits(&answer, names_one_order).map(Answer::Orders)
        })
        .await
    }

    /// After a 401, tries the key in the query where `auth` allows that, and keeps to what worked.
    async fn send(&self, path: &str) -> Result<Response, Reason> {
        let in_query = self.drops_header.load(Ordering::Relaxed);
        let response = self.send_once(path, in_query).await?;
        let has_two_ways = matches!(self.auth, Some(Auth::Basic { or_query: Some(_), .. }));
        if !has_two_ways || response.status() != StatusCode::UNAUTHORIZED {
            return Ok(response);
        }
        let response = self.send_once(path, !in_query).await?;
        if response.status().is_success() {
            self.drops_header.store(!in_query, Ordering::Relaxed);
        }
        Ok(response)
    }

    async fn send_once(&self, path: &str, in_query: bool) -> Result<Response, Reason> {
        let request = self.client.get(format!("{}{path}", self.base));
        let request = match &self.auth {
            None => request,
            Some(Auth::Bearer { env }) => request.bearer_auth(env.expose_secret()),
            Some(Auth::Basic { user_env, password_env, or_query }) => {
                let (user, password) = (user_env.expose_secret(), password_env.expose_secret());
                match or_query {
                    Some([first, second]) if in_query => {
                        request.query(&[(first, user), (second, password)])
                    }
                    _ => request.basic_auth(user, Some(password)),
                }
            }
            Some(Auth::Header { name, env }) => request.header(name, env.expose_secret()),
            Some(Auth::Query { name, env }) => request.query(&[(name, env.expose_secret())]),
        };
        request.header("accept", "application/json").send().await.map_err(request::unreached)
    }
}

impl PresetFile {
    fn of(preset: Preset) -> Self {
        let text = match preset {
            Preset::Pancake => include_str!("presets/pancake.toml"),
            Preset::Woocommerce => include_str!("presets/woocommerce.toml"),
        };
        toml::from_str(text).expect("each preset is tested")
    }
}
