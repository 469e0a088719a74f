//! The console's cookies. No script reads them, and other sites' forms do not carry them.

use std::time::Duration;

use actix_web::{
    HttpRequest, HttpResponse,
    cookie::{self, SameSite},
};

const DAY: u64 = 24 * 60 * 60;

pub const SESSION: Cookie = Cookie::new("shopbot_session", 30 * DAY);
/// Marks a browser that has signed in before.
pub const DEVICE: Cookie = Cookie::new("shopbot_device", 365 * DAY);
pub const LANGUAGE: Cookie = Cookie::new("shopbot_language", 365 * DAY);
pub const FLASH: Cookie = Cookie::new("shopbot_flash", 60);
/// The id of this browser's push subscription, which outlasts a session.
pub const PUSH: Cookie = Cookie::new("shopbot_push", 365 * DAY);

pub struct Cookie {
    name: &'static str,
    pub lasts: Duration,
}

impl Cookie {
    const fn new(name: &'static str, seconds: u64) -> Self {
        Self { name, lasts: Duration::from_secs(seconds) }
    }

    pub fn read(&self, request: &HttpRequest) -> Option<String> {
        request.cookie(self.name).map(|cookie| cookie.value().to_owned())
    }

    /// `value` must be plain ASCII.
    pub fn set(&self, response: &mut HttpResponse, value: &str) {
        self.write(response, value, self.lasts);
    }

    /// Starts its lifetime again, if the browser has it.
    pub fn renew(&self, request: &HttpRequest, response: &mut HttpResponse) {
        let is_plain = |value: &String| value.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if let Some(value) = self.read(request).filter(is_plain) {
            self.set(response, &value);
        }
    }

    pub fn clear(&self, response: &mut HttpResponse) {
        self.write(response, "", Duration::ZERO);
    }

    fn write(&self, response: &mut HttpResponse, value: &str, lasts: Duration) {
        let cookie = cookie::Cookie::build(self.name, value)
            .path("/console")
            .http_only(true)
            .same_site(SameSite::Lax)
            .max_age(lasts.try_into().expect("a year fits"));
        response.add_cookie(&cookie.finish()).expect("the value is plain");
    }
}

/// Keeps the response's cookies to HTTPS, unless the console is being tried out on this machine.
pub fn secure(request: &HttpRequest, response: &mut HttpResponse) {
    let connection = request.connection_info();
    if connection.scheme() == "http" && crate::http::is_loopback(connection.host()) {
        return;
    }
    let cookies: Vec<_> = response.cookies().map(cookie::Cookie::into_owned).collect();
    response.headers_mut().remove(actix_web::http::header::SET_COOKIE);
    for mut cookie in cookies {
        cookie.set_secure(true);
        response.add_cookie(&cookie).expect("it was a header before");
    }
}
