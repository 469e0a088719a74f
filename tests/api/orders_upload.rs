use jiff::Timestamp;
use nix::sys::signal::Signal;
use shopbot::{
    config::Profile,
    domain::{Dong, Order},
    orders::{Candidate, Orders},
    store::{Store, Upload, UploadKind},
};

use crate::{
    orders_exports::{KIOTVIET, SHOPEE, workbook},
    support::{Browser, World, assert_has, assert_lacks, between, shop, until},
};

const PAGE: &str = "/console/upload";
const QUESTION: &str = "order 1041, phone 0901000001";
const WITH_PAYMENT: &str =
    "order_id,other_id,phone,status,total,currency,payment,paid,cod,tracking_code
A7,B7,0901000001,new,39.00,USD,deposit,9.00,30.00,X1
";

fn previewed(owner: &Browser, file: impl AsRef<[u8]>) -> String {
    let response = owner.post_file(PAGE, &owner.csrf(), file.as_ref());
    response.assert_ok();
    response.body
}

fn confirm(owner: &Browser, preview: &str) -> String {
    owner.submit(
        "/console/upload/confirm",
        &[("id", between(preview, r#"name="id" value=""#, "\""))],
    )
}

fn with_status(status: &str) -> String {
    shop::orders().replace("being made", status)
}

#[test]
fn a_shop_with_no_orders_answers_from_an_upload_in_every_process_and_after_a_restore() {
    let mut world = World::new().file("shop.toml", "name = 'Shop'").start();
    let owner = world.owner();
    let other = world.start_bot();
    let question = "order DH000017, phone 0901000002";

    let preview = previewed(&owner, workbook(KIOTVIET, &["Hoá đơn"]));
    assert_has(&preview, "Orders found: 3");
    assert_has(&preview, "2 × Cà phê sữa; 1 × Bánh mì");
    assert_has(&confirm(&owner, &preview), "In use");

    world.stop_bot(0, Signal::SIGTERM);
    let mut customers = 7000..;
    let mut answers = |world: &World| {
        let customer = world.messenger(&customers.next().unwrap().to_string());
        customer.ask(question).contains("Đang giao hàng")
    };
    until("the other process", || answers(&world));

    world.cli(&["backup", "copy"]).success();
    let copy = world.read("copy");
    assert_has(&copy, "upload_orders");
    ["Khách Một", "Đường Mẫu", "gọi trước"].iter().for_each(|cell| assert_lacks(&copy, cell));
    world.stop_bot(other, Signal::SIGTERM);
    world.cli(&["restore", "copy", "--replace"]).success();
    world.start_bot();
    assert!(answers(&world));
}

#[test]
fn the_newer_of_upload_and_file_is_used_and_an_upload_can_be_removed() {
    let world = World::running();
    let (owner, customer) = (world.owner(), world.messenger("7001"));

    let preview = previewed(&owner, with_status("ready to collect"));
    assert_has(&customer.ask(QUESTION), "being made");
    confirm(&owner, &preview);
    assert_has(&customer.ask(QUESTION), "ready to collect");

    world.write("orders.csv", with_status("on the way"));
    until("the file", || owner.page(PAGE).contains("the file on the server is newer"));
    assert_has(&customer.ask(QUESTION), "on the way");

    assert_has(&confirm(&owner, &previewed(&owner, with_status("delivered"))), "In use");
    owner.submit("/console/upload/remove", &[]);
    assert_has(&customer.ask(QUESTION), "on the way");
    assert_has(&owner.page("/console/audit"), "removed the uploaded orders");
}

#[test]
fn the_preview_shows_payment_and_tracking_and_explains_masked_phones() {
    let world = World::running();
    let owner = world.owner();

    assert_has(&previewed(&owner, SHOPEE), "A masked phone proves nothing");
    let preview = previewed(&owner, WITH_PAYMENT);

    assert_has(
        &preview,
        "Tracking code: X1 · Payment: deposit · Paid: 9.00 USD · To collect: 30.00 USD",
    );
    assert_lacks(&preview, "masked");
}

fn owner_in_vietnamese(world: &World) -> Browser {
    let owner = world.owner();
    owner.get("/console/language?to=vi");
    owner
}

#[test]
fn a_refusal_is_in_the_viewers_language() {
    let world = World::running();
    let owner = owner_in_vietnamese(&world);
    let same_number = "Số HĐ,Mã DH,SĐT,Tình trạng\nx,1,0901000001,Mới\nx,1,0901000002,Mới\n";
    let cases: [(Vec<u8>, _); 4] = [
        (same_number.into(), "dòng 3: cột Mã DH: dòng 2 có cùng mã đơn nhưng khác SĐT"),
        ("Mã đơn,Món\n1,Trà\n".into(), "dòng 1: không có cột Điện thoại, Trạng thái;"),
        ("Mã đơn,SĐT,Trạng thái\n1,,\"Mới\n".into(), "dòng 2: có dấu ngoặc kép"),
        (workbook(KIOTVIET, &["Một", "Hai"]), "đều có đơn hàng; hãy gộp vào một trang"),
    ];
    for (file, words) in cases {
        let refused = owner.post_file(PAGE, &owner.csrf(), &file);
        assert_eq!(refused.status, 400);
        assert_has(&refused.body, words);
        assert_lacks(&refused.body, "order_id");
    }
}

#[test]
fn remarks_are_in_the_viewers_language_and_name_the_files_own_headers() {
    let world = World::running();
    let without_numbers = ",0901000003,Mới,Trà,,\n".repeat(52);
    let file = format!(
        "Mã DH,SĐT,Tình trạng,Món,Size,<Tổng cộng>\n1,0901000001,Mới,Áo; Quần,M,#REF!\n{without_numbers}"
    );

    let english = previewed(&world.owner(), &file);
    let vietnamese = previewed(&owner_in_vietnamese(&world), &file);

    assert_has(&english, "line 2: column Size: expected one variant for each item");
    assert_has(&english, "and 2 more");
    assert_has(&vietnamese, "dòng 2: cột Size: cần một phân loại cho mỗi mặt hàng");
    assert_has(&vietnamese, "dòng 2: cột &#60;Tổng cộng&#62;: ô đang báo lỗi công thức");
    assert_has(&vietnamese, "dòng 3: cột Mã DH: đơn không có mã");
    assert_has(&vietnamese, "và 2 mục khác");
}

/// What a process that has just started finds under `number` in the upload that `lines` make up.
async fn found_in_stored(lines: Vec<String>, number: &str) -> Order {
    let world = World::new();
    let shop = Profile::unnamed();
    let store = Store::connect(&world.redis.url(), "shop", shop.time_zone.clone()).await.unwrap();
    let (count, at) = (lines.len(), Timestamp::now());
    let upload = Upload { id: "1".into(), file_name: "orders.csv".into(), count, at };
    store.stage_upload(UploadKind::Orders, &upload, lines.into_iter()).await.unwrap();
    assert!(store.confirm_upload(UploadKind::Orders, "owner", "1").await.unwrap());
    let orders = Orders::open(&shop, &Default::default()).unwrap();
    orders.follow_upload(&store, &shop).await.unwrap();
    orders.by_number(&number.parse().unwrap()).await.unwrap().unwrap()
}

#[tokio::test]
async fn an_upload_that_an_earlier_release_stored_still_opens() {
    let lines = [
        r#"["2027-01-02T01:12:00Z",70000,"HD41\u001e0901000001\u001f0901000002\u001e2 × Trà\u001fBánh\u001eĐang giao\u001emessenger:2002\u001eGHN\u001emai\u001eDH17"]"#,
        r#"[null,null,"HD42\u001e\u001e\u001eMới\u001e\u001e\u001e\u001e"]"#,
    ]
    .map(String::from);

    let full = found_in_stored(lines.to_vec(), "DH17").await;
    let bare = found_in_stored(lines.to_vec(), "HD42").await;

    assert_eq!((full.label.as_str(), full.status.as_str()), ("DH17", "Đang giao"));
    assert_eq!((full.phones.len(), full.total), (2, Some(Dong(70_000).into())));
    assert_eq!(full.items, ["2 × Trà", "Bánh"]);
    assert_eq!(full.placed_at, "2027-01-02T01:12:00Z".parse().ok());
    assert_eq!(full.chat, "messenger:2002".parse().ok());
    assert_eq!([full.courier, full.eta], ["GHN", "mai"].map(|it| Some(it.to_owned())));
    assert_eq!((full.payment, full.tracking_code), Default::default());
    assert_eq!((bare.status.as_str(), bare.total), ("Mới", None));
}

#[tokio::test]
async fn a_stored_upload_keeps_currency_payment_and_tracking() {
    let read = Candidate::read(WITH_PAYMENT, Timestamp::now(), &Profile::unnamed()).await.unwrap();

    let found = found_in_stored(read.lines().collect(), "B7").await;

    let amounts = [found.total, found.payment.paid, found.payment.cod];
    assert_eq!(amounts.map(|it| it.unwrap().to_string()), ["39.00 USD", "9.00 USD", "30.00 USD"]);
    assert_eq!([found.payment.status.unwrap(), found.tracking_code.unwrap()], ["deposit", "X1"]);
}

#[test]
fn only_the_latest_preview_is_kept_and_it_expires() {
    let world = World::running();
    let owner = world.owner();

    let first = previewed(&owner, with_status("first"));
    previewed(&owner, with_status("second"));

    assert_has(&confirm(&owner, &first), "That preview has expired");
    world.cli(&["backup", "copy"]).success();
    let copy = world.read("copy");
    let kept: Vec<_> = copy.lines().filter(|line| line.contains(r#""key":"upload"#)).collect();
    assert_eq!(kept.len(), 2);
    kept.iter().for_each(|line| assert_has(line, "expires_at"));
}

#[test]
fn an_upload_needs_the_owner_the_consoles_form_and_a_sound_file() {
    let world = World::running();
    let (owner, staff, file) = (world.owner(), world.staff(), shop::orders());

    assert_eq!(staff.get(PAGE).status, 403);
    assert_eq!(staff.post_file(PAGE, &staff.csrf(), file.as_bytes()).status, 403);
    assert_eq!(staff.post("/console/upload/confirm", &[("id", "1")]).status, 403);
    assert_eq!(staff.post("/console/upload/remove", &[]).status, 403);
    assert_eq!(owner.post_file(PAGE, &staff.csrf(), file.as_bytes()).status, 403);

    let refused = owner.post_file(PAGE, &owner.csrf(), file.replace("1042", "1041").as_bytes());
    assert_eq!(refused.status, 400);
    assert_has(&refused.body, "line 3: column order_id: line 2 has the same number");
    assert_lacks(&previewed(&owner, format!("{}\n", shop::COLUMNS)), "Use these orders");
    assert_lacks(&previewed(&owner, with_status("<script>")), "<script>");
}

#[test]
fn a_shop_whose_orders_are_in_a_database_takes_no_upload() {
    let mut world = World::new();
    world.set_env("ORDERS_DB", &format!("sqlite:{}", world.path("orders.db").display()));
    let sql = "[orders.sql]\nurl_env = 'ORDERS_DB'\nby_number = 'select :number'\nby_phone = 'select :phone'";
    let world = world.file("shop.toml", format!("name = 'Shop'\n{sql}")).start();
    let owner = world.owner();

    let refused = owner.post_file(PAGE, &owner.csrf(), shop::orders().as_bytes());

    assert_eq!(refused.status, 400);
    assert_has(&refused.body, "takes no upload");
    assert_lacks(&owner.page("/console/status"), PAGE);
}
