//! Start-up and a lookup with each source of orders that needs no server of its own.

use serde_json::json;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, sqlite::SqliteConnectOptions};

use crate::{
    common::{
        load::{self, median_wait},
        measure::{mebibytes, milliseconds, peak_memory, timed},
        orders,
        table::{self, Figures},
    },
    support::{Response, Server, World, order_source::shop_file},
};

const RUNS: usize = 11;

pub fn run() {
    table::by_size("Orders sources", "orders", 10_000, |count| {
        let api = Server::start(|request| {
            let number = request.url.path().strip_prefix("/orders/DH")?;
            let phone = phone(number.parse().ok()?);
            let order =
                json!({"order_id": format!("DH{number}"), "phone": phone, "status": "delivered"});
            Some(Response::new(200, order))
        });
        let sources = [
            ("CSV", file("orders.csv", &orders::csv(count))),
            ("xlsx", file("orders.xlsx", &orders::xlsx(count))),
            ("SQLite", sqlite(count)),
            ("HTTP", http(&api)),
        ];
        sources.into_iter().flat_map(|(name, world)| measure(name, world, count)).collect()
    });
}

/// As [`orders`] gives them out.
fn phone(order: usize) -> String {
    format!("09{:08}", order / 3)
}

fn measure(source: &str, mut world: World, count: usize) -> Figures {
    let (_, start_up) = timed(|| world.start_bot());
    let wait = median_wait(&world, RUNS, "status", |run| {
        let order = (run + 1) * count / (RUNS + 1);
        (load::customer(&world, run), format!("order DH{order:07}, phone {}", phone(order)))
    });
    let memory = peak_memory(world.bots[0].process.id()).unwrap();
    vec![
        (format!("{source}: start, to ready"), milliseconds(start_up)),
        (format!("{source}: an answer"), milliseconds(wait)),
        (format!("{source}: peak memory"), mebibytes(memory)),
    ]
}

fn with_source(tables: &str) -> World {
    load::unlimited().file("shop.toml", shop_file(tables))
}

fn file(name: &str, content: &[u8]) -> World {
    with_source(&format!("[orders]\nfile = '{name}'")).file(name, content)
}

fn http(api: &Server) -> World {
    with_source(&format!(
        "[orders.http]\nbase = '{}'\nby_number = '/orders/{{number}}'
         fields = {{ order_id = 'order_id', phone = 'phone', status = 'status' }}",
        api.url()
    ))
}

fn sqlite(count: usize) -> World {
    let world = with_source(
        "[orders.sql]\nurl_env = 'ORDERS_DATABASE_URL'
         by_number = 'SELECT * FROM orders WHERE order_id = :number'",
    );
    let fill = format!(
        "CREATE TABLE orders (order_id text PRIMARY KEY, phone text, status text);
         WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT {count})
         INSERT INTO orders SELECT printf('DH%07d', i), printf('09%08d', i / 3), 'delivered' FROM n"
    );
    let file = SqliteConnectOptions::new().filename(world.path("shop.db")).create_if_missing(true);
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let mut connection = file.connect().await.unwrap();
        connection.execute(AssertSqlSafe(fill)).await.unwrap();
        connection.close().await.unwrap();
    });
    world.env("ORDERS_DATABASE_URL", "sqlite:shop.db")
}
