use std::fs;

use jiff::Timestamp;
use serde_json::json;
use shopbot::{
    config::Profile,
    domain::{Dong, Order},
    orders::Orders,
};
use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

use crate::support::{World, assert_has, assert_lacks, shop, until};

const HEADER: &str = shop::COLUMNS;
const FIRST: &str =
    "1041,0901000001,cà phê sữa; bánh mì,đang pha,2027-01-02 08:12,54000,messenger:2002";
const SECOND: &str = "1042,0901000002,bạc xỉu,đang giao,2027-01-02 09:00,32000,messenger:2003";

/// A shop whose orders file was last saved at noon on 2027-01-02.
struct Folder {
    shop: Profile,
    folder: TempDir,
}

impl Folder {
    fn with(orders: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shop.toml");
        fs::write(&path, shop::FILE).unwrap();
        let this = Self { shop: Profile::load(&path).unwrap(), folder };
        this.save(orders);
        let file = fs::File::open(this.folder.path().join("orders.csv")).unwrap();
        file.set_modified(time("2027-01-02 12:00").try_into().unwrap()).unwrap();
        this
    }

    fn save(&self, orders: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join("orders.csv"), orders).unwrap();
    }

    fn open(&self) -> Orders {
        Orders::open(&self.shop, &Default::default()).unwrap()
    }

    /// A change is read on the second look, once it has settled.
    async fn reload(&self, orders: &Orders) -> Result<(), String> {
        assert!(orders.refresh(&self.shop).await.is_none());
        orders.refresh(&self.shop).await.unwrap().map_err(|error| error.to_string())
    }
}

fn clean() -> String {
    format!("{HEADER}\n{FIRST}\n{SECOND}\n")
}

fn time(on_shop_clock: &str) -> Timestamp {
    format!("{on_shop_clock}+07:00").parse().unwrap()
}

async fn order(orders: &Orders, number: &str) -> Option<Order> {
    orders.by_number(&number.parse().unwrap()).await.unwrap()
}

#[tokio::test]
async fn a_file_as_spreadsheets_save_it_reads_like_a_clean_one() {
    let expected = Order {
        number: "1041".parse().unwrap(),
        label: "1041".into(),
        phones: vec!["0901000001".parse().unwrap()],
        items: vec!["cà phê sữa".into(), "bánh mì".into()],
        status: "đang pha".into(),
        placed_at: Some(time("2027-01-02 08:12")),
        total: Some(Dong(54_000).into()),
        payment: Default::default(),
        chat: "messenger:2002".parse().ok(),
        courier: None,
        tracking_code: None,
        eta: None,
        as_of: Some(time("2027-01-02 12:00")),
        in_book: None,
        changes: Vec::new(),
    };
    let clean = clean();
    let quoted = clean.replace("cà phê sữa; bánh mì", "\"cà phê sữa; bánh mì\"");
    let mut texts = vec![
        clean.clone(),
        clean.trim_end().to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.nfd().collect(),
        format!("sep=;\n{}", quoted.replace(',', ";")),
        clean.replace(',', "\t"),
        clean.replace(',', " , "),
        format!("Đơn hàng, tháng 1\n\n{}\nTổng,,,,,86000,\n", clean.replace('\n', "\n,,,,,,\n")),
        format!("{clean}{HEADER}\n{FIRST}\n"),
    ];
    let rewritten: [(&str, &[&str]); 6] = [
        ("order_id", &["Order ID", "OrderId"]),
        ("1041", &["1041.0", "'1041"]),
        ("0901000001", &["901000001", "+84 901 000 001", "'0901000001", "901000001.0"]),
        ("cà phê sữa; bánh mì", &["\"cà phê sữa\nbánh mì\""]),
        ("54000", &["54.000", "\"54,000.00\"", "54 000 ₫", "54.000đ", "54k", "54000.0"]),
        (
            "2027-01-02 08:12",
            &[
                "02/01/2027 8:12",
                "2/1/27 8:12 AM",
                "2-Jan-2027 08:12",
                "2027-01-02T08:12:00",
                "2027-01-02T01:12:00Z",
                "46389.341667",
            ],
        ),
    ];
    for (cell, spellings) in rewritten {
        texts.extend(spellings.iter().map(|spelling| clean.replace(cell, spelling)));
    }
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    // This code page writes most tone marks as characters of their own.
    let composed = clean
        .replace('ữ', "ư\u{303}")
        .replace('ì', "i\u{300}")
        .replace('ạ', "a\u{323}")
        .replace('ỉ', "i\u{309}");
    let windows_1258 = encoding_rs::WINDOWS_1258.encode(&composed).0.into_owned();

    for bytes in texts.into_iter().map(String::into_bytes).chain([utf16, windows_1258]) {
        let found = order(&Folder::with(&bytes).open(), "1041").await;
        assert_eq!(found.as_ref(), Some(&expected), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_wrong_file_is_one_error_that_names_the_line_and_quotes_no_cell() {
    let third = |row: &str| format!("{HEADER}\r\n{FIRST}\r\n\r\n{row}\r\n");
    let changed = |cell, to| third(&SECOND.replace(cell, to));
    for (text, expected) in [
        (String::new(), "orders.csv: the file is empty"),
        ("PK\u{3}\u{4}\0\0".into(), "orders.csv: this is not a whole xlsx workbook"),
        ("%PDF\0".into(), "orders.csv: this is not a CSV or xlsx file"),
        (clean().replace("status", "state"), "line 1: no column is named status"),
        (clean().replace("total", "phone"), "line 1: two columns are named phone"),
        (changed("1042", "#1041"), "line 4: column order_id: line 2 has the same number"),
        (changed("bạc xỉu", "bạc xỉu, trà"), "line 4: this row has more cells"),
        (changed("bạc xỉu", "\"bạc xỉu"), "line 4: a quote"),
        (changed(",", ";"), "line 4: the cells are not separated"),
    ] {
        let error = Orders::open(&Folder::with(&text).shop, &Default::default())
            .err()
            .expect(expected)
            .to_string();
        assert_has(&error, expected);
        assert_lacks(&error, shop::PHONE_STEM);
    }
}

#[tokio::test]
async fn the_latest_order_is_the_newest_and_the_later_row_wins_a_tie() {
    let orders = Folder::with(format!(
        "{HEADER}
1,0901000001,tea,new,2027-01-02 09:00,,zalo-oa:5
2,0901000009 / 0901000001,tea,new,2027-01-02 09:00,,
3,0901000001,tea,new,2027-01-01 09:00,,zalo-oa:5
4,,tea,new,2027-01-02 10:00
"
    ))
    .open();

    let by_phone = orders.latest_by_phone(&"0901000001".parse().unwrap()).await.unwrap();
    let by_chat = orders.latest_by_chat(&"zalo-oa:5".parse().unwrap()).await.unwrap();

    assert_eq!([by_phone.unwrap().label, by_chat.unwrap().label], ["2", "1"]);
    assert_eq!(order(&orders, "4").await.unwrap().phones, []);
    assert_eq!(order(&orders, "5").await, None);
}

#[tokio::test]
async fn a_file_cut_anywhere_in_a_row_leaves_the_last_good_orders_in_use() {
    let text = clean();
    let folder = Folder::with(&text);
    let orders = folder.open();
    let good = order(&orders, "1042").await;
    let ends_a_row = |cut: usize| text.as_bytes()[cut.saturating_sub(1)..=cut].contains(&b'\n');

    for cut in (0..text.len()).filter(|&cut| !ends_a_row(cut)) {
        folder.save(&text.as_bytes()[..cut]);
        assert!(folder.reload(&orders).await.is_err(), "cut at byte {cut}");
        assert_eq!(order(&orders, "1042").await, good);
    }
}

#[tokio::test]
async fn a_program_that_never_ends_the_last_line_can_still_clear_its_last_cell() {
    let folder = Folder::with(clean().trim_end());
    let orders = folder.open();

    folder.save(clean().replace("messenger:2003\n", ""));

    folder.reload(&orders).await.unwrap();
    assert_eq!(order(&orders, "1042").await.unwrap().chat, None);
}

#[tokio::test]
async fn a_missing_file_is_reported_once_and_read_when_it_is_back() {
    let folder = Folder::with(clean());
    let orders = folder.open();

    fs::remove_file(folder.folder.path().join("orders.csv")).unwrap();
    assert_has(&folder.reload(&orders).await.unwrap_err(), "orders.csv: No such file");
    assert!(orders.refresh(&folder.shop).await.is_none());
    assert!(order(&orders, "1042").await.is_some());

    folder.save(format!("{HEADER}\n{FIRST}\n"));
    folder.reload(&orders).await.unwrap();
    assert_eq!(order(&orders, "1042").await, None);
}

#[tokio::test]
async fn the_orders_follow_the_shop_file_to_another_file_or_to_none() {
    let orders = Folder::with(clean()).open();
    let mut other = Folder::with(format!("{HEADER}\n{SECOND}\n"));

    orders.refresh(&other.shop).await.unwrap().unwrap();
    assert_eq!(order(&orders, "1041").await, None);
    assert!(order(&orders, "1042").await.is_some());

    other.shop.orders = None;
    orders.refresh(&other.shop).await.unwrap().unwrap();
}

#[test]
fn a_wrong_orders_file_stops_the_start() {
    let world = World::new().orders(&clean().replace("1042", "1041"));

    assert_has(&world.cli(&["serve"]).failure(), "orders.csv, line 3: column order_id");
}

#[test]
fn a_running_bot_follows_the_file_and_reports_a_broken_one() {
    let world = World::running();
    let customer = world.messenger("7001");
    let question = "order 1041, phone 0901000001";
    let audited = |event: &str| {
        let wanted = [json!(event), json!("orders")];
        world.audit(&[]).iter().any(|line| [&line["event"], &line["fault"]] == wanted.each_ref())
    };

    world.write("orders.csv", format!("{HEADER}\n1041,0901000001,cocon"));
    until("the fault", || audited("fault"));
    until("the log line", || world.log().contains("orders.csv, line 2"));
    assert_has(&customer.ask(question), "being made");

    world.write("orders.csv", shop::orders().replace("being made", "ready to collect"));
    until("the recovery", || audited("recovered"));
    assert_has(&customer.ask(question), "ready to collect");
}

#[test]
fn the_shop_file_and_env_are_read_as_editors_save_them() {
    let shop =
        "name\u{a0}= 'Quán'\nlanguage = 'VI'\ntime_zone = 'UTC'\n[orders]\nfile = 'orders.csv'\n";
    for line_end in ["\r\n", "\r"] {
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', line_end));
        let world = World::blank()
            .file(".env", saved("# Settings\n \t\u{a0}\nSHOP_FILE=mine.toml \n"))
            .file("mine.toml", saved(shop))
            .orders(&clean().replace("2027-01-02 08:12", "2027-01-02T01:12:00Z"));

        assert_has(&world.cli(&["orders", "check"]).success(), "đang pha | 2027-01-02 01:12");
    }
}
