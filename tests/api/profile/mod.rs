//! The stored profile: the owner's Shop pages, the shop file as a way to edit it, and the commands that read it.

mod commands;
mod pages;
mod shop_file;

use serde_json::Value;

use crate::support::{Browser, Response, World, between};

/// A Shop page's form, as a browser would send it.
pub struct OpenForm<'a> {
    browser: &'a Browser,
    path: String,
    fields: Vec<(String, String)>,
}

impl<'a> OpenForm<'a> {
    #[track_caller]
    pub fn at(browser: &'a Browser, name: &str) -> Self {
        Self::on(browser, name, &browser.page(&format!("/console/shop/{name}")))
    }

    fn on(browser: &'a Browser, name: &str, page: &str) -> Self {
        let form = between(between(page, "<main", "</main>"), "<form", "</form>");
        let decoded = |text| html_escape::decode_html_entities(text).into_owned();
        let (mut fields, mut select) = (Vec::new(), "");
        for (tag, text) in form.split('<').filter_map(|element| element.split_once('>')) {
            let attribute =
                |name: &str| tag.split_once(&format!(" {name}=\""))?.1.split('"').next();
            let (name, value) = (attribute("name").unwrap_or(select), attribute("value"));
            let is_choice = matches!(attribute("type"), Some("checkbox" | "radio"));
            match tag.split(' ').next().unwrap() {
                "select" => select = name,
                "textarea" => fields.push((name.to_owned(), decoded(text))),
                "option" if !tag.contains(" selected") => {}
                "input" if is_choice && !tag.contains(" checked") => {}
                "input" | "option" => {
                    fields.push((name.to_owned(), decoded(value.unwrap_or("on"))))
                }
                _ => {}
            }
        }
        Self { browser, path: format!("/console/shop/{name}"), fields }
    }

    pub fn send(&self, typed: &[(&str, &str)]) -> Response {
        let kept = self.fields.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let kept = kept.filter(|(name, _)| typed.iter().all(|(other, _)| other != name));
        let fields = kept.chain(typed.iter().copied());
        let fields = Vec::from_iter(fields.map(|(name, text)| (name, text.replace('\n', "\r\n"))));
        let fields = Vec::from_iter(fields.iter().map(|(name, text)| (*name, text.as_str())));
        self.browser.post_bare(&self.path, &fields)
    }

    #[track_caller]
    fn save(&self, typed: &[(&str, &str)]) {
        let response = self.send(typed);
        assert_eq!(response.status, 303, "{}", response.body);
    }
}

#[track_caller]
pub fn save(owner: &Browser, page: &str, typed: &[(&str, &str)]) {
    OpenForm::at(owner, page).save(typed);
}

/// The ids of the revisions that the history offers to undo, newest first.
fn undoable(owner: &Browser) -> Vec<String> {
    let page = owner.page("/console/shop/history");
    let ids = page.split(r#"name="id" value=""#).skip(1);
    ids.map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

/// Gives the history page that follows.
#[track_caller]
fn undo(owner: &Browser, id: &str, password: &str) -> String {
    owner.submit("/console/shop/history/undo", &[("id", id), ("password", password)])
}

fn edits(world: &World) -> Vec<Value> {
    world.audit(&[]).into_iter().filter(|line| line["event"] == "shop_edited").collect()
}

/// Asserts what the model is shown with the next message.
#[track_caller]
fn assert_prompt(world: &World, has: &[&str], lacks: &[&str]) {
    world.messenger("7001").ask("hello");
    let turn = world.model.last();
    has.iter().for_each(|text| assert!(turn.shows(text), "the prompt lacks {text:?}"));
    lacks.iter().for_each(|text| assert!(!turn.shows(text), "the prompt has {text:?}"));
}
