//! What Meta takes after its 24 hours: replies that are tagged as a person's, and utility templates.

use serde_json::{Value, json};

use super::{Channel, Platforms, Request, Response, State, Verdict, messenger::error, now_ms};

const DAY_MS: i64 = 24 * 3_600_000;

/// What Meta has granted the app. At first that is nothing.
#[derive(Default)]
pub struct Grants {
    pub human_agent: bool,
    pub utility_messaging: bool,
    /// Each as it was created.
    pub templates: Vec<Value>,
    /// The status of every template, if it is not `APPROVED`.
    pub review: Option<&'static str>,
}

impl Platforms {
    /// Reads or changes them.
    pub fn grants<T>(&self, with: impl FnOnce(&mut Grants) -> T) -> T {
        with(&mut self.state().grants)
    }
}

/// The verdict on a send that Meta does not take at this time or with this `messaging_type`.
pub(super) fn refusal(body: &Value, state: &State) -> Option<Verdict> {
    let to = body["recipient"]["id"].as_str()?;
    let age = state.last_wrote.get(to).map_or(0, |wrote| now_ms() - wrote);
    let (is_late, grants) = (age > DAY_MS, &state.grants);
    let refuse = |why| Some(Verdict::Refuse(why, error(400, 10, 2_018_278)));
    match (body["messaging_type"].as_str(), body["tag"].as_str()) {
        (Some("RESPONSE" | "UPDATE"), None) if is_late => refuse("outside the window"),
        (Some("RESPONSE" | "UPDATE"), None) => None,
        _ if !is_late => refuse("not an ordinary reply, though the window is open"),
        (Some("MESSAGE_TAG"), Some("HUMAN_AGENT")) if age > 7 * DAY_MS => refuse("after 7 days"),
        (Some("MESSAGE_TAG"), Some("HUMAN_AGENT")) => {
            (!grants.human_agent).then(|| Verdict::Answer(error(403, 10, 0)))
        }
        (Some("UTILITY"), None) if state.meta_channel(to) == Channel::Messenger => {
            let is_allowed = grants.utility_messaging && grants.review.is_none();
            let text = filled_template(&body["message"], grants);
            (!is_allowed || text.is_none()).then(|| Verdict::Answer(error(400, 100, 0)))
        }
        _ => refuse("unknown messaging_type or tag"),
    }
}

/// What the customer reads. `None` unless the Page has the template and the values fill it exactly.
pub(super) fn filled_template(message: &Value, grants: &Grants) -> Option<Value> {
    let asked = message.get("template").filter(|_| message.get("text").is_none())?;
    let template = grants
        .templates
        .iter()
        .find(|it| it["name"] == asked["name"] && it["language"] == asked["language"]["code"])?;
    let body = Some(&asked["components"][0]).filter(|it| it["type"] == "body")?;
    let values = body["parameters"].as_array()?.iter();
    let values = values.map(|it| it["text"].as_str().filter(|_| it["type"] == "text"));
    fill(template, values.collect::<Option<_>>()?).map(Value::from)
}

/// A call to the Page's `message_templates`.
pub(super) fn judge_templates(request: &Request, grants: &mut Grants) -> Verdict {
    if !grants.utility_messaging {
        return Verdict::Answer(error(403, 200, 0));
    }
    let status = grants.review.unwrap_or("APPROVED");
    if request.method == "GET" {
        let listed =
            |it: &Value| json!({"name": it["name"], "language": it["language"], "status": status});
        let listed = Vec::from_iter(grants.templates.iter().map(listed));
        return Verdict::Answer(Response::new(200, json!({"data": listed})));
    }
    let new = request.json();
    let is_same = |it: &Value| it["name"] == new["name"] && it["language"] == new["language"];
    let examples = new["components"][0]["example"]["body_text"][0].as_array();
    let examples = examples.and_then(|values| values.iter().map(Value::as_str).collect());
    let is_whole = new["category"] == "UTILITY"
        && new["components"][0]["type"] == "BODY"
        && examples.and_then(|values| fill(&new, values)).is_some();
    if !is_whole || grants.templates.iter().any(is_same) {
        return Verdict::Refuse("bad or repeated template", error(400, 100, 0));
    }
    grants.templates.push(new);
    Verdict::Answer(Response::new(200, json!({"id": "1", "status": status, "category": "UTILITY"})))
}

fn fill(template: &Value, values: Vec<&str>) -> Option<String> {
    let mut text = template["components"][0]["text"].as_str()?.to_owned();
    for (value, number) in values.into_iter().zip(1..) {
        let (before, after) = text.split_once(&format!("{{{{{number}}}}}"))?;
        text = format!("{before}{value}{after}");
    }
    (!text.contains("{{")).then_some(text)
}
