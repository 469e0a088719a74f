//! Orders from a real PostgreSQL and a real MariaDB, each private to its test and on a Unix socket.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, process::Command};

use jiff::{Timestamp, tz::TimeZone};
use tempfile::TempDir;

use crate::{
    servers::run,
    support::{
        Process, Signal, World, assert_has,
        order_source::{self, doctor_on_query},
        until,
    },
};

struct Database {
    server: Process,
    /// Command lines, which run in `folder`.
    serve: String,
    client: String,
    stop_with: Signal,
    folder: TempDir,
}

impl Database {
    /// `{}` in a command stands for the folder.
    fn start(create: &str, serve: &str, client: &str, stop_with: Signal) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        // Neither server likes to run as root.
        let is_root = run(folder.path(), &["id", "-u"]).trim() == "0";
        let user = if is_root { "setpriv --reuid=65534 --regid=65534 --clear-groups" } else { "" };
        let [create, serve, client] = [create, serve, client]
            .map(|line| format!("{user} {line}").replace("{}", folder.path().to_str().unwrap()));
        Process::spawn(&mut command(&create, folder.path())).finish().success();
        let server = Process::spawn(&mut command(&serve, folder.path()));
        let mut database = Self { server, serve, client, stop_with, folder };
        database.wait_until_ready();
        database
    }

    fn set_up(&mut self, up: bool) {
        if up {
            self.server = Process::spawn(&mut command(&self.serve, self.folder.path()));
            self.wait_until_ready();
        } else {
            self.server.stop(self.stop_with);
        }
    }

    fn wait_until_ready(&mut self) {
        until("the database to start", || {
            assert!(self.server.is_running(), "{}", self.server.stderr());
            self.client("SELECT 1").output().unwrap().status.success()
        });
    }

    fn client(&self, sql: &str) -> Command {
        let mut client = command(&self.client, self.folder.path());
        client.arg(sql);
        client
    }

    #[track_caller]
    fn run(&self, sql: &str) -> String {
        Process::spawn(&mut self.client(sql)).finish().success().trim().to_owned()
    }

    fn world(&self, url: &str) -> World {
        let url = url.replace("{}", self.folder.path().to_str().unwrap());
        let world = World::new().env("ORDERS_DATABASE_URL", &url);
        world.file("shop.toml", order_source::sql_shop_file())
    }

    /// `refused` are queries, each with the cause that the owner is told.
    fn keeps_the_contract(&mut self, url: &str, refused: &[(&str, &str)]) {
        let world = self.world(url);
        for (query, cause) in refused {
            assert_has(&doctor_on_query(&world, query), cause);
        }
        let world = world.start();
        order_source::answers_under_the_access_rule(&world);
        order_source::finds_an_order_by_its_chat(&world);
        order_source::cannot_check_during_an_outage(&world, |up| self.set_up(up));
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if self.server.is_running() {
            self.set_up(false);
        }
    }
}

fn command(line: &str, folder: &Path) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(folder);
    command
}

fn on_shop_clock(time: Timestamp) -> String {
    TimeZone::get("Asia/Ho_Chi_Minh").unwrap().to_datetime(time).strftime("%F %T").to_string()
}

#[test]
fn postgresql_keeps_the_contract_and_is_never_written_to() {
    let mut database = Database::start(
        "initdb -D data -U shop -A trust -E UTF8 --no-locale --no-sync",
        "postgres -D data -k {} -p 5432 -c listen_addresses= -c fsync=off",
        "psql -X -h {} -p 5432 -U shop -d postgres -Atc",
        Signal::SIGINT,
    );
    let url = "postgres://shop:hushhush@localhost/postgres?host={}";
    database.run(&order_source::sql_tables("timestamptz", |time| time.to_string()));
    database.run("CREATE FUNCTION wipe(text) RETURNS void AS 'DELETE FROM orders' LANGUAGE sql");
    database.keeps_the_contract(
        url,
        &[
            ("DELETE FROM orders WHERE code <> :number", "FAIL"),
            ("SELECT code AS order_id FROM orders WHERE id = :id OR code = :number", "no status"),
            ("SELECT wipe(:number)", "read-only"),
            ("SELECT pg_sleep(30), :number::text", "too long"),
            ("SELECT generate_series(1, :id)", "more than 1000 rows"),
        ],
    );

    database.run("DROP TABLE orders, items");
    database.run(&order_source::sql_tables("timestamp", on_shop_clock));
    order_source::answers_under_the_access_rule(&database.world(url).start());
}

#[test]
fn mariadb_keeps_the_contract_and_is_never_written_to() {
    let mut database = Database::start(
        "mariadb-install-db --no-defaults --datadir={}/data --auth-root-authentication-method=normal",
        "mariadbd --no-defaults --datadir={}/data --socket={}/socket --skip-networking \
         --default-time-zone=+07:00",
        "mariadb --no-defaults --default-character-set=utf8mb4 -S {}/socket -u root test -Ne",
        Signal::SIGTERM,
    );
    let url = "mysql://root@localhost/test?socket={}/socket";
    database.run("ALTER DATABASE test CHARACTER SET utf8mb4");
    database.run(&order_source::sql_tables("timestamp", on_shop_clock));
    database.keeps_the_contract(
        url,
        &[
            ("DELETE FROM orders WHERE code <> :number", "read-only"),
            ("SELECT code AS order_id FROM orders WHERE id = :id OR code = :number", "no status"),
            ("SELECT sum(seq % :id) FROM seq_1_to_99999999999", "too long"),
        ],
    );

    database.run("DROP TABLE orders, items");
    database.run(&order_source::sql_tables("datetime", on_shop_clock));
    order_source::answers_under_the_access_rule(&database.world(url).start());
}
