//! A member of staff at the console, with a browser's cookies and none of its JavaScript.

use std::{cell::RefCell, collections::BTreeMap};

use super::{Response, World, http::get_with, post};

pub const PASSWORD: &str = "hushhush password";

/// It asks for English, and follows no redirect unless told to.
#[derive(Clone)]
pub struct Browser {
    url: String,
    cookies: RefCell<BTreeMap<String, String>>,
    headers: Vec<(&'static str, String)>,
}

impl World {
    /// Makes an account with [`PASSWORD`], and gives what the command printed.
    #[track_caller]
    pub fn add_account(&self, name: &str, more_args: &[&str]) -> String {
        let mut command =
            self.spawn(&[&["staff", "add", name, "--password-stdin"], more_args].concat());
        command.type_in(&format!("{PASSWORD}\n"));
        command.finish().success()
    }

    pub fn browser(&self) -> Browser {
        Browser::at(&self.url(""))
    }

    /// Lan, signed in.
    #[track_caller]
    pub fn owner(&self) -> Browser {
        self.signed_in("Lan", "owner")
    }

    /// Minh, who is not an owner, signed in.
    #[track_caller]
    pub fn staff(&self) -> Browser {
        self.signed_in("Minh", "staff")
    }

    #[track_caller]
    fn signed_in(&self, name: &str, role: &str) -> Browser {
        self.add_account(name, &["--role", role]);
        let browser = self.browser();
        assert_eq!(browser.sign_in(name, PASSWORD).status, 303);
        browser
    }
}

impl Browser {
    pub fn at(url: &str) -> Self {
        let cookies = BTreeMap::from([("shopbot_language".to_owned(), "en".to_owned())]);
        Self { url: url.to_owned(), cookies: cookies.into(), headers: Vec::new() }
    }

    /// The same session at another process.
    pub fn moved_to(self, url: &str) -> Self {
        Self { url: url.to_owned(), ..self }
    }

    /// Sent with every request.
    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    pub fn sign_in(&self, name: &str, password: &str) -> Response {
        self.post_bare("/console/sign-in", &[("name", name), ("password", password)])
    }

    pub fn get(&self, path: &str) -> Response {
        self.send(|headers| get_with(&format!("{}{path}", self.url), headers))
    }

    /// The HTML of a page that must open.
    #[track_caller]
    pub fn page(&self, path: &str) -> String {
        let response = self.get(path);
        response.assert_ok();
        response.body
    }

    /// Posts a form with the session's CSRF token.
    #[track_caller]
    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Response {
        self.post_bare(path, &[fields, &[("csrf", &self.csrf())]].concat())
    }

    /// Posts a form that must redirect, and gives the page that it leads to.
    #[track_caller]
    pub fn submit(&self, path: &str, fields: &[(&str, &str)]) -> String {
        let response = self.post(path, fields);
        assert_eq!(response.status, 303, "{}", response.body);
        self.page(response.header("location").unwrap())
    }

    /// Submits the form that posts to `path` on a page drawn earlier, with its hidden fields and these.
    #[track_caller]
    pub fn submit_from(&self, page: &str, path: &str, fields: &[(&str, &str)]) -> String {
        let form = between(page, &format!(r#"method="post" action="{path}""#), "</form>");
        let hidden = form
            .split(r#"type="hidden" name=""#)
            .skip(1)
            .map(|input| (input.split('"').next().unwrap(), between(input, r#"value=""#, "\"")));
        let hidden: Vec<_> = hidden.filter(|(name, _)| *name != "csrf").collect();
        self.submit(path, &[&hidden, fields].concat())
    }

    /// Whether Needs attention lists the conversation whose page this is.
    #[track_caller]
    pub fn needs_attention(&self, conversation: &str) -> bool {
        self.page("/console/").contains(&format!("href=\"{conversation}\""))
    }

    pub fn post_bare(&self, path: &str, fields: &[(&str, &str)]) -> Response {
        let (url, body) = (format!("{}{path}", self.url), serde_urlencoded::to_string(fields));
        let form = [("content-type", "application/x-www-form-urlencoded")];
        self.send(|headers| post(&url, &[headers, &form].concat(), &body.unwrap()))
    }

    pub fn post_file(&self, path: &str, csrf: &str, file: &[u8]) -> Response {
        self.post_multipart(path, &[("csrf", csrf)], file)
    }

    /// Posts a form with a file, and with the session's CSRF token.
    pub fn post_with_file(&self, path: &str, fields: &[(&str, &str)], file: &[u8]) -> Response {
        self.post_multipart(path, &[fields, &[("csrf", &self.csrf())]].concat(), file)
    }

    fn post_multipart(&self, path: &str, fields: &[(&str, &str)], file: &[u8]) -> Response {
        let part = "--edge\r\nContent-Disposition: form-data; name=";
        let fields = fields.iter().map(|(name, value)| format!("{part}{name}\r\n\r\n{value}\r\n"));
        let start: String =
            fields.chain([format!("{part}file; filename=\"đơn hàng\"\r\n\r\n")]).collect();
        let body = [start.as_bytes(), file, b"\r\n--edge--\r\n"].concat();
        let form = [("content-type", "multipart/form-data; boundary=edge")];
        self.send(|headers| post(&format!("{}{path}", self.url), &[headers, &form].concat(), &body))
    }

    #[track_caller]
    pub fn csrf(&self) -> String {
        between(&self.page("/console/more"), r#"name="csrf" value=""#, "\"").to_owned()
    }

    /// Posts a form whose file's name matters, with the session's CSRF token.
    pub fn post_with_named_file(
        &self,
        path: &str,
        fields: &[(&str, &str)],
        name: &str,
        file: &[u8],
    ) -> Response {
        let (part, csrf) = ("--edge\r\nContent-Disposition: form-data; name=", self.csrf());
        let fields = fields.iter().copied().chain([("csrf", csrf.as_str())]);
        let fields = fields.map(|(name, value)| format!("{part}\"{name}\"\r\n\r\n{value}\r\n"));
        let start: String =
            fields.chain([format!("{part}file; filename=\"{name}\"\r\n\r\n")]).collect();
        let body = [start.as_bytes(), file, b"\r\n--edge--\r\n"].concat();
        let form = [("content-type", "multipart/form-data; boundary=edge")];
        self.send(|headers| post(&format!("{}{path}", self.url), &[headers, &form].concat(), &body))
    }

    pub fn cookie(&self, name: &str) -> Option<String> {
        self.cookies.borrow().get(name).cloned()
    }

    fn send(&self, request: impl FnOnce(&[(&str, &str)]) -> Response) -> Response {
        let mut cookies = self.cookies.borrow_mut();
        let jar: String = cookies.iter().map(|(name, value)| format!("{name}={value}; ")).collect();
        let headers = self.headers.iter().map(|(name, value)| (*name, value.as_str()));
        let response = request(&headers.chain([("cookie", jar.as_str())]).collect::<Vec<_>>());
        for (_, line) in response.headers.iter().filter(|(name, _)| name == "set-cookie") {
            match line.split(';').next().unwrap().split_once('=').unwrap() {
                (name, "") => cookies.remove(name),
                (name, value) => cookies.insert(name.to_owned(), value.to_owned()),
            };
        }
        response
    }
}

/// What follows the first `start`, up to `end`.
#[track_caller]
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let Some((_, rest)) = text.split_once(start) else { panic!("no {start:?} in:\n{text}") };
    rest.split(end).next().unwrap()
}
