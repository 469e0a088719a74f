//! An order system that answers GET requests with JSON.

use futures_util::future::try_join_all;
use indexmap::IndexMap;
use reqwest::{Client, RequestBuilder, StatusCode, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::Value;

use super::{
    Lookups,
    hit::{Hit, Reader, json_text},
    template::Template,
};
use crate::{
    config::{Auth, Clock, Env, HttpConfig, OneOrMore, OrderField, Preset, Statuses},
    http,
    orders::{outside, source::Key},
};

const LARGEST_MIB: usize = 4;

pub struct Api {
    client: Client,
    base: String,
    auth: Option<Auth<SecretString>>,
    lookups: Lookups<Vec<Template>>,
    orders_at: String,
    items_at: Option<String>,
    fields: IndexMap<OrderField, OneOrMore>,
    pub times: Clock,
    /// A preset's.
    pub statuses: Option<Statuses>,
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
        let needed = [OrderField::OrderId, OrderField::Status];
        if let Some(field) = needed.iter().find(|&field| !config.fields.contains_key(field)) {
            return Err(format!("fields needs {field}"));
        }
        let lookups = Lookups {
            by_number: config.by_number.ok_or("by_number or a preset is needed")?,
            by_phone: config.by_phone,
            by_chat: config.by_chat,
        };
        Ok(Self {
            base: base(config.base.as_deref().unwrap_or_default())?,
            auth: config
                .auth
                .map(|auth| auth.read(|name| outside::secret(env, name)))
                .transpose()?,
            lookups: lookups.parse(|paths, known| {
                paths.iter().map(|path| Template::parse(path, known)).collect()
            })?,
            orders_at: config.orders_at.unwrap_or_default(),
            items_at: config.items_at,
            fields: config.fields,
            times: config.times.unwrap_or_default(),
            statuses: preset.statuses,
            client: http::client().map_err(http::cause)?,
        })
    }

    /// `None` if there was nothing to ask.
    pub async fn hits(&self, key: Key<'_>, reader: &Reader) -> Result<Option<Vec<Hit>>, String> {
        let templates = self.lookups.get(key).into_iter().flatten();
        let paths: IndexMap<_, _> = templates
            .filter_map(|it| Some((it.fill(key, reader.page_id.as_deref())?, it.names_one_order)))
            .collect();
        if paths.is_empty() {
            return Ok(None);
        }
        let requests: Vec<_> = paths.iter().map(|(path, &one)| self.get(path, one)).collect();
        if !matches!(key, Key::Number(_)) {
            // The newest order may be under any of the spellings.
            return Ok(Some(try_join_all(requests).await?.into_iter().flatten().collect()));
        }
        let mut outcome = Ok(Vec::new());
        for request in requests {
            match request.await {
                Ok(hits) if hits.iter().any(|hit| reader.is_exact(hit, key)) => {
                    return Ok(Some(hits));
                }
                other => outcome = outcome.and(other),
            }
        }
        outcome.map(Some)
    }

    async fn get(&self, path: &str, names_one_order: bool) -> Result<Vec<Hit>, String> {
        let request = self.client.get(format!("{}{path}", self.base));
        let request = self.authenticated(request).header("accept", "application/json");
        let response = request.send().await.map_err(outside::unreached)?;
        // From a search, 404 means a wrong address.
        if names_one_order && response.status() == StatusCode::NOT_FOUND {
            return Ok(Vec::new());
        }
        let answer: Value = outside::json(response, LARGEST_MIB).await?;
        match at(&answer, &self.orders_at) {
            Some(Value::Array(orders)) => orders.iter().map(|order| self.hit(order)).collect(),
            Some(order @ Value::Object(_)) => Ok(vec![self.hit(order)?]),
            Some(Value::Null) if names_one_order => Ok(Vec::new()),
            _ => Err("the answer has no orders where orders_at points".to_owned()),
        }
    }

    fn authenticated(&self, request: RequestBuilder) -> RequestBuilder {
        match &self.auth {
            None => request,
            Some(Auth::Bearer { env }) => request.bearer_auth(env.expose_secret()),
            Some(Auth::Basic { user_env, password_env }) => {
                request.basic_auth(user_env.expose_secret(), Some(password_env.expose_secret()))
            }
            Some(Auth::Header { name, env }) => request.header(name, env.expose_secret()),
            Some(Auth::Query { name, env }) => request.query(&[(name, env.expose_secret())]),
        }
    }

    fn hit(&self, order: &Value) -> Result<Hit, String> {
        let texts = |within, field| {
            let paths = self.fields.get(&field).into_iter().flat_map(OneOrMore::iter);
            paths.filter_map(move |path| at(within, path)).map(json_text)
        };
        // An error that came with status 200 must not pass for an order that does not match.
        if texts(order, OrderField::OrderId).next().is_none() {
            return Err("the answer has no order_id".to_owned());
        }
        let mut hit = Hit::default();
        for &field in self.fields.keys() {
            // JSON leaves out what is empty, so a missing value is no missing field.
            hit.cells.extend(texts(order, field).chain([String::new()]).map(|text| (field, text)));
        }
        let lines = self.items_at.as_ref().and_then(|path| at(order, path)?.as_array());
        for line in lines.into_iter().flatten() {
            let first =
                |field| texts(line, field).find(|text| !text.is_empty()).unwrap_or_default();
            let name = line.as_str().map_or_else(|| first(OrderField::Item), Into::into);
            hit.add_item(&name, &first(OrderField::Quantity));
        }
        Ok(hit)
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

fn base(text: &str) -> Result<String, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("base must be an http:// or https:// URL")?;
    if url.query().or(url.fragment()).or(url.password()).is_some() || !url.username().is_empty() {
        return Err("base must hold no query, user or password; name secrets in auth".to_owned());
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

/// Follows a path such as `billing.phone` or `parcels.0.carrier`.
fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split_terminator('.').try_fold(value, |value, step| match value {
        Value::Array(list) => list.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    })
}
