//! The owner's pages for products, options, pictures and documents.

mod files;
mod products;
mod reading;
mod two_owners;

use crate::support::{Browser, Response, between};

const PRODUCTS: &str = "/console/shop/products";
const OPTIONS: &str = "/console/shop/options";
const DOCUMENTS: &str = "/console/shop/documents";
const PNG: &[u8] = include_bytes!("../../../../src/sandbox/sample/menu.png");

/// A page's form, with the fields that a browser would send.
struct Form<'a> {
    browser: &'a Browser,
    action: String,
    fields: Vec<(String, String)>,
}

impl<'a> Form<'a> {
    /// For the entry of `list` with this name, or with none for a new one.
    #[track_caller]
    fn open(browser: &'a Browser, list: &str, name: Option<&str>) -> Self {
        let query = serde_urlencoded::to_string([("name", name)]).unwrap();
        let address = format!("{list}/edit?{query}");
        Self::on(browser, &browser.page(&address), &address)
    }

    #[track_caller]
    fn on(browser: &'a Browser, page: &str, action: &str) -> Self {
        let text = |html: &str| html_escape::decode_html_entities(html).into_owned();
        let field = |tag: &str| {
            let (attributes, content) = tag.split_once('>')?;
            let attribute = |name| attributes.split_once(name)?.1.split('"').next();
            let value = match attribute(" type=\"") {
                _ if tag.starts_with("textarea") => content,
                _ if !tag.starts_with("input") => return None,
                Some("file") => return None,
                Some("checkbox") if !attributes.contains(" checked") => return None,
                _ => attribute(" value=\"").unwrap_or("on"),
            };
            Some((text(attribute(" name=\"")?), text(value))).filter(|(name, _)| name != "csrf")
        };
        let fields = between(page, "<main", "</main>").split('<').filter_map(field).collect();
        Self { browser, action: action.to_owned(), fields }
    }

    fn with(mut self, changes: &[(&str, &str)]) -> Self {
        self.fields.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
        self.fields.extend(changes.iter().map(|&(name, value)| (name.into(), value.into())));
        self
    }

    fn get(&self, name: &str) -> &str {
        self.fields.iter().find(|(field, _)| field == name).map_or("", |(_, value)| value)
    }

    fn pairs(&self) -> Vec<(&str, &str)> {
        self.fields.iter().map(|(name, value)| (&**name, &**value)).collect()
    }

    /// Gives the page that it leads to.
    #[track_caller]
    fn save(&self) -> String {
        self.browser.submit(&self.action, &self.pairs())
    }

    fn post(&self) -> Response {
        self.browser.post(&self.action, &self.pairs())
    }

    fn post_file(&self, name: &str, file: &[u8]) -> Response {
        self.browser.post_with_named_file(&self.action, &self.pairs(), name, file)
    }

    /// The form as it came back, with these words.
    #[track_caller]
    fn given_back(&self, response: Response, words: &str) -> Self {
        assert!(matches!(response.status, 400 | 409), "{}: {}", response.status, response.body);
        crate::support::assert_has(&response.body, words);
        Self::on(self.browser, &response.body, &self.action)
    }
}
