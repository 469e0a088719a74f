//! nginx or Caddy on a shipped file, of which only addresses, paths and the certificate differ.

use std::{fs, path::Path, process::Command};

use reqwest::{Certificate, Client, Method};
use tempfile::TempDir;

use crate::{
    servers::{free_port, make_certificate, shipped, start_on},
    support::{Process, Response, Signal},
};

#[derive(Clone, Copy)]
pub enum Kind {
    Nginx,
    Caddy,
}

pub struct Proxy {
    server: Process,
    port: u16,
    folder: TempDir,
}

impl Proxy {
    /// `upstream` is a host and port.
    pub fn start(kind: Kind, upstream: &str) -> Self {
        let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
        make_certificate(folder.path());
        let mut command = match kind {
            Kind::Nginx => nginx(folder.path(), port, upstream),
            Kind::Caddy => caddy(folder.path(), port, upstream),
        };
        Self { server: start_on(port, &mut command), port, folder }
    }

    pub fn get(&self, path: &str) -> Response {
        self.request(Method::GET, path, &[], "")
    }

    pub fn post(&self, path: &str, headers: &[(&str, &str)], body: &str) -> Response {
        self.request(Method::POST, path, headers, body)
    }

    /// Stops the proxy, and returns its access and error logs.
    pub fn into_logs(mut self) -> String {
        let output = self.server.stop(Signal::SIGTERM);
        let files = fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path());
        let logs = files.filter(|path| path.extension().is_some_and(|ending| ending == "log"));
        let logs: String = logs.map(|path| fs::read_to_string(path).unwrap()).collect();
        logs + &output.stdout + &output.stderr
    }

    /// One attempt, over TLS.
    fn request(
        &self,
        method: Method,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Response {
        let pem = fs::read(self.folder.path().join("fullchain.pem")).unwrap();
        let client = Client::builder()
            .no_proxy()
            .retry(reqwest::retry::never())
            .timeout(std::time::Duration::from_secs(45))
            .tls_certs_only([Certificate::from_pem(&pem).unwrap()]);
        let url = format!("https://127.0.0.1:{}{path}", self.port);
        let mut request = client.build().unwrap().request(method, url).body(body.to_owned());
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let exchange = async {
            let response = request.send().await?;
            let status = response.status().as_u16();
            reqwest::Result::Ok(Response::new(status, response.text().await.unwrap_or_default()))
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(exchange).unwrap_or_else(|error| Response::new(0, format!("{error:?}")))
    }
}

fn nginx(folder: &Path, port: u16, upstream: &str) -> Command {
    let here = folder.to_str().unwrap();
    let site = shipped(
        "nginx.conf",
        &[
            ("127.0.0.1:8080", upstream),
            ("listen 80;", &format!("listen 127.0.0.1:{};", free_port())),
            ("listen 443", &format!("listen 127.0.0.1:{port}")),
            ("listen [::]", "# listen [::]"),
            ("/etc/letsencrypt/live/bot.example.com", here),
            ("/var/log/nginx", here),
        ],
    );
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    // One process, so that it stays the user who owns the folder.
    let main = "daemon off; master_process off; pid nginx.pid; error_log main.log; events {}";
    let config = format!("{main} http {{ access_log default.log; {temporary}\n{site} }}");
    fs::write(folder.join("nginx.conf"), config).unwrap();
    let mut command = Command::new("nginx");
    command.args(["-p", here, "-c", "nginx.conf", "-e", "stderr"]);
    command
}

fn caddy(folder: &Path, port: u16, upstream: &str) -> Command {
    let offline = "admin off\nauto_https off\nskip_install_trust\ndefault_bind 127.0.0.1";
    let config = shipped(
        "Caddyfile",
        &[
            ("\n{\n", &format!("\n{{\n{offline}\n")),
            ("example.com} {\n", "example.com} {\ntls fullchain.pem privkey.pem\n"),
        ],
    );
    fs::write(folder.join("Caddyfile"), config).unwrap();
    let mut command = Command::new("caddy");
    command
        .args(["run", "--config", "Caddyfile"])
        .current_dir(folder)
        .envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder)))
        .env("SHOPBOT_DOMAIN", format!("https://127.0.0.1:{port}"))
        .env("SHOPBOT_UPSTREAM", upstream);
    command
}
