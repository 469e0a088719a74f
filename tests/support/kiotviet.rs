//! A fake of KiotViet's retail API, written from its published format.
//!
//! ```ignore
//! let kiotviet = KiotViet::start();
//! kiotviet.shop().products.push(kiotviet::product(1, "SP001", "Áo thun", 150_000, 3));
//! let world = kiotviet.with_keys(World::new()).file("shop.toml", kiotviet.table("products"));
//! kiotviet.shop().set_on_hand("SP001", 0);
//! ```

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::{Gate, Request, Response, SECRET, Server, World, gate::Doorway};

pub const RETAILER: &str = "tiemlan";
/// The variables that [`KiotViet::table`] names, with the values that the fake accepts.
pub const KEYS: [(&str, &str); 2] =
    [("KIOTVIET_CLIENT_ID", "client-hushhush"), ("KIOTVIET_CLIENT_SECRET", "secret-hushhush")];
/// Every inventory holds this cost price.
pub const COST: u64 = 77_777;

const PAGING: [&str; 4] = ["pageSize", "currentItem", "orderBy", "orderDirection"];

pub struct KiotViet {
    server: Server,
    shop: Arc<Mutex<Shop>>,
    doorway: Arc<Doorway>,
}

/// What the fake holds, and how it behaves.
#[derive(Default)]
pub struct Shop {
    pub products: Vec<Value>,
    pub customers: Vec<Value>,
    pub orders: Vec<Value>,
    pub invoices: Vec<Value>,
    /// The answer to every GET while it is set.
    pub instead: Option<Response>,
    /// How many more GETs are allowed before the rate limit. `None` for any number.
    pub gets_left: Option<usize>,
    pub ordering_is_off: bool,
    /// Lists of customers, orders and invoices then hold everybody's.
    pub ignores_filters: bool,
    /// `None` for a day.
    pub token_seconds: Option<u64>,
    /// Runs before each GET is answered, with the number of those before it.
    pub before_get: Option<fn(&mut Shop, usize)>,
    /// The path and query of each GET.
    pub gets: Vec<String>,
    pub sign_ins: usize,
    /// The tokens of this many sign-ins have expired.
    expired: usize,
}

/// A product without variants, stocked at the main branch.
pub fn product(id: u64, code: &str, name: &str, price: u64, on_hand: i64) -> Value {
    json!({
        "id": id, "code": code, "name": name, "fullName": name, "type": 2, "categoryName": "Hàng mới",
        "allowsSale": true, "isActive": true, "hasVariants": false, "basePrice": price as f64,
        "inventories": [inventory(1, "Chi nhánh trung tâm", on_hand as f64, 0.0)],
    })
}

pub fn inventory(branch_id: u64, branch_name: &str, on_hand: f64, reserved: f64) -> Value {
    json!({
        "branchId": branch_id, "branchName": branch_name, "cost": COST, "onHand": on_hand, "reserved": reserved,
    })
}

/// One of KiotViet's own errors.
pub fn business_error(code: &str, message: &str) -> Response {
    Response::new(420, json!({"responseStatus": {"errorCode": code, "message": message}}))
}

impl KiotViet {
    pub fn start() -> Self {
        let (shop, doorway) = (Arc::<Mutex<Shop>>::default(), Arc::<Doorway>::default());
        let (state, door) = (shop.clone(), doorway.clone());
        let server = Server::start(move |request| {
            door.pass();
            let mut shop = state.lock().unwrap();
            Some(match (&*request.method, request.url.path()) {
                ("POST", "/id/connect/token") => shop.sign_in(&request),
                ("GET", path) if path.starts_with("/api/") => shop.get(&request),
                _ => Response::new(404, ""),
            })
        });
        Self { server, shop, doorway }
    }

    /// No request is answered while this is held.
    pub fn shop(&self) -> MutexGuard<'_, Shop> {
        self.shop.lock().unwrap()
    }

    /// Makes requests hang.
    pub fn gate(&self) -> Gate {
        self.doorway.close()
    }

    /// The shop file's table for `orders` or `products`. More keys may follow it.
    pub fn table(&self, of: &str) -> String {
        let ([(id, _), (secret, _)], url) = (KEYS, self.server.url());
        format!(
            "[{of}.kiotviet]\nretailer = '{RETAILER}'\nclient_id_env = '{id}'\n\
             client_secret_env = '{secret}'\napi_base = '{url}/api'\ntoken_base = '{url}/id'\n"
        )
    }

    pub fn with_keys(&self, world: World) -> World {
        KEYS.iter().fold(world, |world, (name, value)| world.env(name, value))
    }
}

impl Shop {
    /// At the product's first branch.
    pub fn set_on_hand(&mut self, code: &str, on_hand: i64) {
        let product = self.products.iter_mut().find(|product| product["code"] == code).unwrap();
        product["inventories"][0]["onHand"] = json!(on_hand as f64);
    }

    pub fn expire_tokens(&mut self) {
        self.expired = self.sign_ins;
    }

    fn sign_in(&mut self, request: &Request) -> Response {
        let error = |error| Response::new(400, json!({"error": error}));
        let has = |name, value| request.form(name).as_deref() == Some(value);
        if request.header("content-type") != Some("application/x-www-form-urlencoded")
            || !has("grant_type", "client_credentials")
            || !has("scopes", "PublicApi.Access")
        {
            return error("invalid_request");
        }
        if !has("client_id", KEYS[0].1) || !has("client_secret", KEYS[1].1) {
            return error("invalid_client");
        }
        self.sign_ins += 1;
        let (token, seconds) = (token(self.sign_ins), self.token_seconds.unwrap_or(86_400));
        let grant = json!({"access_token": token, "expires_in": seconds, "token_type": "Bearer"});
        Response::new(200, grant)
    }

    fn get(&mut self, request: &Request) -> Response {
        if let Some(act) = self.before_get {
            act(self, self.gets.len());
        }
        let path = request.url.path().trim_start_matches("/api/");
        self.gets.push(format!("/{path}?{}", request.url.query().unwrap_or_default()));
        let mut valid = (self.expired + 1..=self.sign_ins).map(token);
        if !valid.any(|token| request.bearer() == Some(&token))
            || request.header("retailer") != Some(RETAILER)
        {
            return Response::new(401, "");
        }
        match &mut self.gets_left {
            Some(0) => return Response::new(429, ""),
            Some(left) => *left -= 1,
            None => {}
        }
        self.instead.clone().unwrap_or_else(|| self.answer(path, request))
    }

    fn answer(&self, path: &str, request: &Request) -> Response {
        match path.split('/').collect::<Vec<_>>()[..] {
            ["orders", ..] if self.ordering_is_off => business_error(
                "KvValidateOrderException",
                "Thiết lập “Cho phép đặt hàng” đang không được bật.",
            ),
            ["products"] => self.list(&self.products, request, &PRODUCTS),
            ["customers"] => self.list(&self.customers, request, &CUSTOMERS),
            ["orders"] => self.list(&self.orders, request, &ORDERS),
            ["invoices"] => self.list(&self.invoices, request, &INVOICES),
            ["customers", id] => one(&self.customers, "id", id, "Customer"),
            ["orders", "code", code] => one(&self.orders, "code", code, "Order"),
            ["invoices", "code", code] => one(&self.invoices, "code", code, "Invoice"),
            _ => Response::new(404, ""),
        }
    }

    fn list(&self, records: &[Value], request: &Request, list: &List) -> Response {
        let number = |name, default| request.query(name).map_or(default, |it| it.parse().unwrap());
        let (size, offset) = (number("pageSize", 20), number("currentItem", 0));
        let known = [&PAGING, list.filters, list.ignored, &[list.include.0]].concat();
        if size > 100 || request.url.query_pairs().any(|(name, _)| !known.contains(&&*name)) {
            return business_error("KvValidateException", "Tham số không hợp lệ");
        }
        let mut found: Vec<_> = records.iter().collect();
        for &filter in list.filters {
            let Some(wanted) = request.query(filter) else { continue };
            found.retain(|record| match filter {
                "isActive" => text(&record[filter]) == wanted,
                _ if self.ignores_filters => true,
                "contactNumber" => text(&record[filter]).contains(&wanted),
                _ => wanted.split(',').any(|id| text(&record[filter.trim_end_matches('s')]) == id),
            });
        }
        let order_by = request.query("orderBy").unwrap_or_else(|| "name".to_owned());
        found.sort_by_cached_key(|record| (record[&order_by].as_u64(), record[&order_by].as_str()));
        if request.query("orderDirection").as_deref() == Some("Desc") {
            found.reverse();
        }
        let page = found.iter().skip(offset).take(size).map(|&record| {
            let (mut record, (switch, field)) = (record.clone(), list.include);
            if request.query(switch).as_deref() != Some("true") {
                record.as_object_mut().unwrap().remove(field);
            }
            record
        });
        let data = Value::from_iter(page);
        Response::new(200, json!({"total": found.len(), "pageSize": size, "data": data}))
    }
}

/// The parameters of a list, beside those for paging. Any other is refused.
struct List {
    filters: &'static [&'static str],
    /// A switch, and the field that is left out without it.
    include: (&'static str, &'static str),
    ignored: &'static [&'static str],
}

const PRODUCTS: List = List {
    filters: &["isActive"],
    include: ("includeInventory", "inventories"),
    ignored: &["includeSoftDeletedAttribute"],
};
const CUSTOMERS: List = List {
    filters: &["contactNumber"],
    include: ("includeCustomerSocial", "psidFacebook"),
    ignored: &[],
};
const ORDERS: List = List {
    filters: &["customerIds"],
    include: ("includeOrderDelivery", "orderDelivery"),
    ignored: &[],
};
const INVOICES: List = List {
    filters: &["customerIds", "orderId"],
    include: ("includeInvoiceDelivery", "invoiceDelivery"),
    ignored: &[],
};

fn one(records: &[Value], field: &str, wanted: &str, kind: &str) -> Response {
    let wanted = percent_encoding::percent_decode_str(wanted).decode_utf8_lossy();
    match records.iter().find(|record| text(&record[field]).eq_ignore_ascii_case(&wanted)) {
        Some(record) => Response::new(200, record),
        None => business_error(
            &format!("KvValidate{kind}Exception"),
            "Dữ liệu này không còn tồn tại trên hệ thống. Vui lòng kiểm tra lại",
        ),
    }
}

fn token(sign_in: usize) -> String {
    format!("token-{sign_in}-{SECRET}")
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
