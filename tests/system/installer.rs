//! `deploy/install.sh` on a pretend server: a copy whose paths lead into a folder, and whose PATH holds
//! only stubs and tools for text and files. The bot's commands and `caddy adapt` are real.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use crate::{
    servers::shipped,
    support::{Output, Process, World, assert_has, assert_lacks},
};

const TOOLS: &str = "cat chmod cmp dirname grep head md5sum mkdir mv sed sh tail tee tr";
const CADDYFILE: &str = "etc/caddy/Caddyfile";
const SETTINGS: &str = "var/lib/shopbot/.env";

/// Debian 12, whose own Caddy is too old. Each stub also adds its command line to `calls`.
const STUBS: &[(&str, &str)] = &[
    ("apt-cache", "echo 'Version: 2.6.2-5'"),
    (
        "apt-get",
        r#"case "$*" in *" caddy")
            echo ':80' >"$ROOT/etc/caddy/Caddyfile"; : >"$ROOT/has-caddy" ;; esac"#,
    ),
    ("caddy", r#"[ -e "$ROOT/has-caddy" ] && exec "$REAL_CADDY" "$@""#),
    ("curl", r#"[ "$1" != -fsSL ] || : >"$3""#),
    ("dpkg-query", "exit 1"),
    ("id", "echo 0"),
    ("install", r#"if [ "$1" = -d ]; then mkdir -p "$8"; else exec "$REAL_INSTALL" "$@"; fi"#),
    ("redis-server", "echo 'Redis server v=7.0.15'"),
    ("runuser", r#"shift 3; exec "$@""#),
    ("ss", r#"cat "$ROOT/listeners""#),
    ("systemctl", ""),
];

struct Server(World);

impl Server {
    fn new() -> Self {
        let server = Self(World::blank().file("listeners", "").file("calls", ""));
        let world = &server.0;
        let folders = "bin etc/apt/sources.list.d etc/caddy etc/systemd/system tarball/deploy usr/share/keyrings";
        folders.split(' ').for_each(|folder| fs::create_dir_all(world.path(folder)).unwrap());
        for tool in TOOLS.split(' ') {
            symlink(which::which(tool).unwrap(), world.path("bin").join(tool)).unwrap();
        }
        for (name, script) in STUBS {
            let script = format!("#!/bin/sh\necho {name} \"$*\" >>\"$ROOT/calls\"\n{script}\n");
            server.write_program(&format!("bin/{name}"), &script);
        }
        let scripts = "as-service.sh install.sh install-caddy.sh install-redis.sh";
        for name in scripts.split(' ').chain(["Caddyfile", "shopbot.service"]) {
            let text = ["/etc/", "/usr/", "/var/"].iter().fold(shipped(name, &[]), |text, top| {
                text.replace(top, &format!("{}{top}", world.folder().display()))
            });
            server.write_program(&format!("tarball/deploy/{name}"), &text);
        }
        world.write("tarball/.env.example", shipped("../.env.example", &[]));
        server.write_program("tarball/shopbot", "#!/bin/sh\nexec \"$REAL_SHOPBOT\" \"$@\"\n");
        server
    }

    fn write_program(&self, name: &str, text: &str) {
        self.0.write(name, text);
        fs::set_permissions(self.0.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    fn install(&self, args: &[&str]) -> Output {
        let mut command = Command::new("/bin/sh");
        command.arg(self.0.path("tarball/deploy/install.sh")).args(args).env_clear();
        command.env("PATH", self.0.path("bin")).env("REDIS_URL", self.0.redis.url());
        command.envs(["ROOT", "HOME"].map(|name| (name, self.0.folder())));
        command.env("REAL_SHOPBOT", env!("CARGO_BIN_EXE_shopbot"));
        command.env("REAL_CADDY", which::which("caddy").unwrap());
        command.env("REAL_INSTALL", which::which("install").unwrap());
        Process::spawn(&mut command).finish()
    }
}

#[test]
fn a_domain_takes_a_new_server_to_the_owners_link_and_a_second_run_keeps_everything() {
    let mut server = Server::new();

    let printed = server.install(&["Shop.Example"]).success();

    let world = &server.0;
    assert_has(&printed, "https://shop.example/console/join?token=");
    assert_has(&world.read(SETTINGS), "\nPUBLIC_URL=https://shop.example\n");
    assert_eq!(fs::metadata(world.path(SETTINGS)).unwrap().permissions().mode() & 0o777, 0o600);
    assert_has(&world.read(CADDYFILE), "{$SHOPBOT_DOMAIN:shop.example}");
    assert_has(&world.read("etc/apt/sources.list.d/caddy-stable.list"), "signed-by");
    assert_has(&world.read("calls"), "systemctl restart shopbot");
    assert!(!world.path("var/lib/shopbot/shop.toml").exists());

    server.0.set_env("REDIS_URL", &server.0.redis.url());
    let world = &server.0;
    world.add_account("Lan", &[]);
    let edited = [CADDYFILE, SETTINGS].map(|name| (name, world.read(name) + "# mine\n"));
    edited.iter().for_each(|(name, text)| world.write(name, text));
    world.write("listeners", r#"LISTEN 0 4096 *:443 *:* users:(("caddy",pid=7,fd=3))"#);

    let printed = server.install(&["shop.example"]).success();

    assert_has(&printed, "The console is at https://shop.example/console/");
    edited.iter().for_each(|(name, text)| assert_eq!(&world.read(name), text));
}

#[test]
fn another_site_or_a_bad_domain_stops_it_before_anything_is_changed() {
    let server = Server::new();
    let world = &server.0;

    assert_has(&server.install(&["https://shop.example"]).failure(), "is not a domain");
    world.write("listeners", r#"LISTEN 0 511 *:80 *:* users:(("nginx",pid=7,fd=6))"#);
    assert_has(&server.install(&["shop.example"]).failure(), "nginx holds port 80 or 443");
    world.write("listeners", "");
    world.write(CADDYFILE, "blog.example {\n}\n");
    assert_has(&server.install(&["shop.example"]).failure(), "is not shopbot's for shop.example");

    assert_eq!(world.read(CADDYFILE), "blog.example {\n}\n");
    assert!(!world.path("var").exists());
    assert_lacks(&world.read("calls"), "apt-get");
}

#[test]
fn without_a_domain_it_writes_starter_files_and_starts_nothing() {
    let server = Server::new();

    assert_has(&server.install(&[]).success(), "systemctl enable --now shopbot");

    assert!(server.0.path("var/lib/shopbot/shop.toml").exists());
    for unwanted in ["caddy", "systemctl enable", "systemctl restart"] {
        assert_lacks(&server.0.read("calls"), unwanted);
    }
}
