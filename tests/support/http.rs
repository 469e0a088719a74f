//! A client for calling the bot, and the server under the fakes.
//!
//! The server works on bare sockets because a fake must be able to block in a request and to hang up on one.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use reqwest::Url;
use serde_json::Value;

use super::{clock, wait::PATIENCE};

pub struct Request {
    pub method: String,
    pub url: Url,
    headers: HashMap<String, String>,
    /// Empty unless `bytes` is text.
    pub body: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Response {
    /// 0 when no response came.
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// In place of `body`, for what is not text.
    pub file: Vec<u8>,
}

pub struct Server {
    address: SocketAddr,
    closed: Arc<AtomicBool>,
}

static CLIENT: LazyLock<ureq::Agent> = LazyLock::new(|| {
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        // A kept connection could lead to a process that a test has since killed.
        .max_idle_connections(0)
        .timeout_global(Some(PATIENCE));
    config.build().into()
});

pub fn get(url: &str) -> Response {
    get_with(url, &[])
}

pub fn get_with(url: &str, headers: &[(&str, &str)]) -> Response {
    let request = headers
        .iter()
        .fold(CLIENT.get(url), |request, (name, value)| request.header(*name, *value));
    Response::read(request.call())
}

/// Posts JSON, unless `headers` names another content type.
pub fn post(url: &str, headers: &[(&str, &str)], body: &(impl AsRef<[u8]> + ?Sized)) -> Response {
    post_within(PATIENCE, url, headers, body)
}

pub fn post_within(
    limit: Duration,
    url: &str,
    headers: &[(&str, &str)],
    body: &(impl AsRef<[u8]> + ?Sized),
) -> Response {
    let mut request = CLIENT.post(url).config().timeout_global(Some(limit)).build();
    if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
        request = request.content_type("application/json");
    }
    for (name, value) in headers {
        request = request.header(*name, *value);
    }
    Response::read(request.send(body.as_ref()))
}

impl Request {
    pub fn header(&self, lowercase_name: &str) -> Option<&str> {
        self.headers.get(lowercase_name).map(String::as_str)
    }

    pub fn bearer(&self) -> Option<&str> {
        self.header("authorization")?.strip_prefix("Bearer ")
    }

    pub fn query(&self, name: &str) -> Option<String> {
        self.url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    pub fn form(&self, name: &str) -> Option<String> {
        let mut url = self.url.clone();
        url.set_query(Some(&self.body));
        url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    }

    /// Null when the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if stream.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let mut slots = [httparse::EMPTY_HEADER; 64];
        let mut parsed = httparse::Request::new(&mut slots);
        parsed.parse(head.as_bytes()).map_err(io::Error::other)?;
        let headers: HashMap<_, String> = (parsed.headers.iter())
            .map(|header| {
                (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into())
            })
            .collect();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        let mut body = vec![0; length];
        stream.read_exact(&mut body)?;
        Ok(Self {
            method: parsed.method.unwrap().to_owned(),
            url: format!("http://127.0.0.1{}", parsed.path.unwrap()).parse().unwrap(),
            headers,
            body: String::from_utf8(body.clone()).unwrap_or_default(),
            bytes: body,
        })
    }
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, body: body.to_string(), ..Self::default() }
    }

    pub fn file(file: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, file: file.into(), ..Self::default() }
    }

    pub fn with_header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn header(&self, lowercase_name: &str) -> Option<&str> {
        self.headers.iter().find(|(name, _)| name == lowercase_name).map(|(_, value)| &**value)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    #[track_caller]
    pub fn assert_ok(&self) {
        assert_eq!(self.status, 200, "{}", self.body);
    }

    fn read(outcome: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Self {
        let mut response = match outcome {
            Ok(response) => response,
            Err(error) => return Self::new(0, error),
        };
        let headers = (response.headers().iter())
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_ref()).into()))
            .collect();
        let (body, file) =
            match String::from_utf8(response.body_mut().read_to_vec().unwrap_or_default()) {
                Ok(text) => (text, Vec::new()),
                Err(not_text) => (String::new(), not_text.into_bytes()),
            };
        Self { status: response.status().as_u16(), headers, body, file }
    }

    fn to_wire(&self) -> Vec<u8> {
        let mut wire = format!("HTTP/1.1 {} \r\ncontent-type: application/json\r\n", self.status);
        for (name, value) in &self.headers {
            wire += &format!("{name}: {value}\r\n");
        }
        wire +=
            &format!("content-length: {}\r\n\r\n{}", self.body.len() + self.file.len(), self.body);
        [wire.as_bytes(), &self.file].concat()
    }
}

impl Server {
    /// Each connection has a thread. Where `handle` gives `None`, the connection is cut.
    pub fn start(handle: impl Fn(Request) -> Option<Response> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let server = Self { address: listener.local_addr().unwrap(), closed: Arc::default() };
        let (closed, handle) = (server.closed.clone(), Arc::new(handle));
        clock::spawn(move || {
            let open = |_: &_| !closed.load(Ordering::SeqCst);
            for stream in listener.incoming().take_while(open).flatten() {
                let handle = handle.clone();
                clock::spawn(move || converse(&stream, &*handle));
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::SeqCst);
        // Wakes the accepting thread, so that it sees the flag.
        drop(TcpStream::connect(self.address));
    }
}

fn converse(
    mut stream: &TcpStream,
    handle: impl Fn(Request) -> Option<Response>,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    while let Some(response) = handle(Request::read(&mut reader)?) {
        stream.write_all(&response.to_wire())?;
    }
    Ok(())
}
