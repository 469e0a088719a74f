use nix::sys::signal::Signal;
use shopbot::{
    catalogue::Product,
    config::Profile,
    products::{
        from_table::{self, Hints},
        upload,
    },
    store::{Store, StoreError, Upload, UploadKind},
};

use crate::{
    products_files::{COST, KIOTVIET, WOOCOMMERCE},
    support::{
        Browser, World, assert_has, assert_lacks, between,
        kiotviet::{KiotViet, product},
        shop, until,
    },
};

const PAGE: &str = "/console/products/upload";
const MENU: &str = "Tên,Giá\nTrà đào,30k\n";

fn previewed(owner: &Browser, page: &str, file: &str) -> String {
    let response = owner.post_file(page, &owner.csrf(), file.as_bytes());
    response.assert_ok();
    response.body
}

fn confirm(owner: &Browser, page: &str, preview: &str) -> String {
    owner.submit(
        &format!("{page}/confirm"),
        &[("id", between(preview, r#"name="id" value=""#, "\""))],
    )
}

fn with_store<T>(world: &World, read: impl AsyncFnOnce(Store) -> T) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let zone = Profile::unnamed().time_zone;
        read(Store::connect(&world.redis.url(), "shopbot", zone).await.unwrap()).await
    })
}

fn in_use(world: &World) -> Option<Upload> {
    with_store(world, async |store| store.upload(UploadKind::Products).await.unwrap())
}

fn load(world: &World, upload: &Upload) -> Result<Vec<Product>, StoreError> {
    let products = with_store(world, async |store| upload::load(&store, upload).await)?;
    Ok(products.iter().map(|product| Product::clone(product)).collect())
}

#[test]
fn an_upload_is_stored_as_previewed_once_it_is_confirmed_and_survives_a_restore() {
    let mut world = World::running();
    let owner = world.owner();

    let preview = previewed(&owner, PAGE, KIOTVIET);
    for words in [
        "Products found: 3",
        "Variants: 5",
        "Inactive rows: 2",
        "150.000đ",
        "Prices left to staff: 1",
    ] {
        assert_has(&preview, words);
    }
    assert!(in_use(&world).is_none());
    assert_has(&confirm(&owner, PAGE, &preview), "In use");
    assert_has(&owner.page("/console/audit"), "uploaded products");

    world.stop_bot(0, Signal::SIGTERM);
    world.cli(&["backup", "copy"]).success();
    world.cli(&["restore", "copy", "--replace"]).success();
    let stored = load(&world, &in_use(&world).unwrap()).unwrap();
    assert_eq!(stored, from_table::parse(KIOTVIET.as_bytes(), &Hints::default()).unwrap().products);
    assert_lacks(&format!("{stored:?}"), COST);
}

#[test]
fn uploads_of_products_and_of_orders_leave_each_other_alone() {
    let world = World::running();
    let (owner, orders_page) = (world.owner(), "/console/upload");
    let (orders, products) =
        (previewed(&owner, orders_page, &shop::orders()), previewed(&owner, PAGE, MENU));

    assert_has(&confirm(&owner, PAGE, &orders), "That preview has expired");
    confirm(&owner, orders_page, &orders);
    confirm(&owner, PAGE, &products);
    let removed = in_use(&world).unwrap();
    owner.submit(&format!("{PAGE}/remove"), &[]);

    assert!(in_use(&world).is_none());
    assert!(matches!(load(&world, &removed), Err(StoreError::Unreadable)));
    assert_has(&owner.page(orders_page), "In use");
    assert_has(&owner.page("/console/audit"), "removed the uploaded products");
}

#[test]
fn an_upload_stands_in_for_the_file_until_that_is_newer() {
    let shop = "name = 'Shop'\n[products]\nfile = 'menu.csv'";
    let world = World::new().file("shop.toml", shop).file("menu.csv", MENU).start();
    let owner = world.owner();

    assert_has(&confirm(&owner, PAGE, &previewed(&owner, PAGE, KIOTVIET)), "In use");
    world.write("menu.csv", MENU);

    until("the file", || owner.page(PAGE).contains("the file on the server is newer"));
}

#[test]
fn a_shop_whose_products_are_in_kiotviet_takes_no_upload() {
    let kiotviet = KiotViet::start();
    kiotviet.shop().products.push(product(1, "SP001", "Áo thun", 150_000, 3));
    let shop = format!("name = 'Shop'\n{}", kiotviet.table("products"));
    let world = kiotviet.with_keys(World::new()).file("shop.toml", shop).start();
    let owner = world.owner();

    let refused = owner.post_file(PAGE, &owner.csrf(), MENU.as_bytes());

    assert_eq!(refused.status, 400);
    assert_has(&refused.body, "takes no upload");
    assert_lacks(&owner.page(PAGE), "type=\"file\"");
}

#[test]
fn refusals_and_remarks_are_in_the_viewers_language_and_escaped() {
    let world = World::running();
    let owner = world.owner();
    owner.get("/console/language?to=vi");

    let refused = owner.post_file(PAGE, &owner.csrf(), "Tên,Giá vốn\nTrà,9k\n".as_bytes());
    let preview = previewed(&owner, PAGE, "Tên,<Giá>\n<script>,35\nTrà,30k\nTrà,32k\n");
    let with_sale = previewed(&owner, PAGE, &WOOCOMMERCE.replace("2027-03", "2127-03"));

    assert_eq!(refused.status, 400);
    assert_has(&refused.body, "dòng 1: không có cột Giá;");
    assert_has(&preview, "dòng 2: cột &#60;Giá&#62;: số này quá nhỏ");
    assert_has(&preview, "dòng 4: trùng với dòng 3 nhưng khác giá");
    assert_lacks(&preview, "<script>");
    assert_has(&with_sale, "khi đó hãy tải lên lại");
}

#[test]
fn an_upload_needs_the_owner_and_the_consoles_form() {
    let world = World::running();
    let (owner, staff) = (world.owner(), world.staff());

    assert_eq!(staff.get(PAGE).status, 403);
    assert_eq!(staff.post_file(PAGE, &staff.csrf(), MENU.as_bytes()).status, 403);
    assert_eq!(staff.post(&format!("{PAGE}/confirm"), &[("id", "1")]).status, 403);
    assert_eq!(staff.post(&format!("{PAGE}/remove"), &[]).status, 403);
    assert_eq!(owner.post_file(PAGE, &staff.csrf(), MENU.as_bytes()).status, 403);
}
