//! Where an API's JSON holds its orders, and each of their fields.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::hit::{Hit, json_text};
use crate::{
    config::{HttpConfig, OneOrMore, OrderField},
    domain::{Reason, html, text::fold},
};

/// These are looked for in each of an order's lines.
const LINE_FIELDS: [OrderField; 3] = [OrderField::Item, OrderField::Variant, OrderField::Quantity];

pub struct Mapping {
    orders_at: String,
    items_at: Option<String>,
    fields: IndexMap<OrderField, Vec<Rule>>,
    error_when: Conditions,
    html: bool,
}

/// One way to a field's text. A bare path in the shop file is a rule with nothing else.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rule {
    /// A path, or a sum of paths such as `price - discount`.
    path: Option<String>,
    /// Fixed words, in place of `path`.
    text: Option<String>,
    /// The path of a list. The rest of the rule is then applied to each of its entries.
    each: Option<String>,
    /// The path of a name to put in front, as in `Size: M`.
    label: Option<String>,
    /// All of these must hold.
    when: Conditions,
    /// None of these may hold.
    unless: Conditions,
}

/// Paths, each with the values that it is compared with.
type Conditions = IndexMap<String, OneOrMore>;

impl Mapping {
    pub fn new(config: &HttpConfig) -> Result<Self, String> {
        let needed = [OrderField::OrderId, OrderField::Status];
        if let Some(field) = needed.iter().find(|&field| !config.fields.contains_key(field)) {
            return Err(format!("fields needs {field}"));
        }
        let fields = config.fields.iter().map(|(&field, setting)| {
            let list = setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice);
            let rules = list.iter().map(Rule::parse).collect::<Result<_, _>>();
            Ok((field, rules.map_err(|cause| format!("fields.{field}: {cause}"))?))
        });
        Ok(Self {
            orders_at: config.orders_at.clone().unwrap_or_default(),
            items_at: config.items_at.clone(),
            fields: fields.collect::<Result<_, String>>()?,
            error_when: config.error_when.clone().unwrap_or_default(),
            html: config.html.unwrap_or_default(),
        })
    }

    pub fn is_error(&self, answer: &Value) -> bool {
        !self.error_when.is_empty() && self.error_when.iter().all(|it| holds(answer, it))
    }

    pub fn hits(&self, answer: &Value, names_one_order: bool) -> Result<Vec<Hit>, Reason> {
        let orders = match at(answer, &self.orders_at) {
            Some(Value::Array(orders)) => orders,
            Some(order @ Value::Object(_)) => std::slice::from_ref(order),
            Some(Value::Null) if names_one_order => &[],
            _ => return Err(Reason::AnswerLacksOrders),
        };
        // An error that came with status 200 must not pass for an order that does not match.
        let has_id = |order| !self.texts(order, OrderField::OrderId).is_empty();
        if !orders.is_empty() && !orders.iter().any(has_id) {
            return Err(Reason::AnswerLacksField { field: OrderField::OrderId.to_string() });
        }
        // With a blank hit, a field that the lookup lacks is noticed although nothing was found.
        Ok(orders.iter().chain([&Value::Null]).map(|order| self.hit(order)).collect())
    }

    fn hit(&self, order: &Value) -> Hit {
        let mut hit = self.cells(order, self.fields.keys());
        let lines = self.items_at.as_ref().and_then(|path| at(order, path)?.as_array());
        for line in lines.into_iter().flatten() {
            let line = match line.as_str() {
                Some(name) => Hit::new([(OrderField::Item, self.plain(name.to_owned()))]),
                None => self.cells(line, LINE_FIELDS.iter()),
            };
            hit.add_item(line.item());
        }
        hit
    }

    fn cells<'a>(&self, within: &Value, fields: impl Iterator<Item = &'a OrderField>) -> Hit {
        Hit::new(fields.flat_map(|&field| {
            // JSON leaves out what is empty, so a missing value is no missing field.
            let texts = self.texts(within, field).into_iter().chain([String::new()]);
            texts.map(move |text| (field, self.plain(text)))
        }))
    }

    fn texts(&self, within: &Value, field: OrderField) -> Vec<String> {
        self.fields.get(&field).into_iter().flatten().flat_map(|rule| rule.texts(within)).collect()
    }

    fn plain(&self, text: String) -> String {
        if self.html { html::plain_text(&text) } else { text }
    }
}

impl Rule {
    fn parse(setting: &toml::Value) -> Result<Self, String> {
        let rule: Self = match setting {
            toml::Value::String(path) => Self { path: Some(path.clone()), ..Self::default() },
            toml::Value::Table(table) => {
                table.clone().try_into().map_err(|error| error.message().to_owned())?
            }
            _ => return Err("expected a path, a rule, or a list of them".to_owned()),
        };
        if rule.path.is_some() == rule.text.is_some() {
            return Err("a rule needs either path or text".to_owned());
        }
        Ok(rule)
    }

    fn texts(&self, within: &Value) -> Vec<String> {
        let entries = match self.each.as_ref().map(|path| at(within, path)) {
            None => vec![within],
            Some(Some(Value::Array(list))) => list.iter().collect(),
            // PHP writes a list with gaps as an object.
            Some(Some(Value::Object(list))) => list.values().collect(),
            Some(_) => Vec::new(),
        };
        entries.into_iter().filter_map(|entry| self.text_of(entry)).collect()
    }

    fn text_of(&self, entry: &Value) -> Option<String> {
        let holds = |condition| holds(entry, condition);
        if !self.when.iter().all(holds) || self.unless.iter().any(holds) {
            return None;
        }
        let Some(path) = &self.path else { return self.text.clone() };
        let text = at(entry, path).map(json_text).or_else(|| sum(entry, path))?;
        Some(match self.label.as_ref().and_then(|path| at(entry, path)) {
            Some(label) if !text.is_empty() => format!("{}: {text}", json_text(label)),
            _ => text,
        })
    }
}

/// Whether the text at `path` is one of `values`. A closing `*` stands for one character or more.
fn holds(within: &Value, (path, values): (&String, &OneOrMore)) -> bool {
    let text = fold(&at(within, path).map(json_text).unwrap_or_default());
    values.iter().map(|value| fold(value)).any(|value| match value.strip_suffix('*') {
        Some(start) => text.len() > start.len() && text.starts_with(start),
        None => text == value,
    })
}

/// Works out `price - discount + shipping`. A term that is missing counts as 0.
/// `None` if the first term of a difference or every term is missing, or if one is no number.
fn sum(within: &Value, terms: &str) -> Option<String> {
    let mut total = None;
    for term in terms.replace(" - ", " + -").split(" + ") {
        let (sign, path) = term.strip_prefix('-').map_or((1.0, term), |path| (-1.0, path));
        let text = at(within, path.trim()).map(json_text).unwrap_or_default();
        if !text.is_empty() {
            *total.get_or_insert(0.0) += sign * text.parse::<f64>().ok()?;
        } else if total.is_none() && terms.contains(" - ") {
            return None;
        }
    }
    // Rounding takes off what binary fractions add to 0.1 + 0.2.
    total.map(|total: f64| ((total * 100.0).round() / 100.0).to_string())
}

/// Follows a path such as `billing.phone` or `parcels.0.carrier`.
fn at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    path.split_terminator('.').try_fold(value, |value, step| match value {
        Value::Array(list) => list.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    })
}
