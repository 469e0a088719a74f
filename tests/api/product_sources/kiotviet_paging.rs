//! Reading KiotViet's whole list: pages, tokens and failures.

use serde_json::json;

use super::Opened;
use crate::support::{
    Response, SECRET, assert_has,
    kiotviet::{KiotViet, RETAILER, Shop, business_error, product},
    until,
};

/// Products with the codes `1` to `count`.
fn shop_of(count: u64) -> (KiotViet, Opened) {
    let kiotviet = KiotViet::start();
    (1..=count).for_each(|id| add(&mut kiotviet.shop(), id));
    let opened = Opened::new(&(kiotviet.table("products") + "poll_seconds = 3600"));
    (kiotviet, opened)
}

fn add(shop: &mut Shop, id: u64) {
    shop.products.push(product(id, &id.to_string(), &format!("Hàng {id}"), 10_000, 1));
}

fn codes(opened: &mut Opened) -> Vec<u64> {
    opened.products().iter().map(|product| product.id.0.parse().unwrap()).collect()
}

#[test]
fn every_page_is_read_with_one_token() {
    for (count, pages) in [(1, 1), (100, 1), (101, 2), (199, 2), (200, 3)] {
        let (kiotviet, mut opened) = shop_of(count);
        assert!(opened.source.is_due());

        assert_eq!(codes(&mut opened), Vec::from_iter(1..=count));

        assert!(!opened.source.is_due());
        let shop = kiotviet.shop();
        assert_eq!((shop.gets.len(), shop.sign_ins), (pages, 1));
    }
}

#[test]
fn a_long_list_is_read_less_often_than_a_short_one() {
    let [mut long, mut short] = [3000, 1].map(|count| {
        let (kiotviet, _) = shop_of(count);
        let mut opened = Opened::new(&(kiotviet.table("products") + "poll_seconds = 2"));
        assert_eq!(codes(&mut opened).len(), count as usize);
        opened
    });

    until("the short list's turn", || short.source.is_due());

    assert!(!long.source.is_due());
}

#[test]
fn a_removal_during_a_read_skips_no_product_even_if_the_total_stays() {
    let (kiotviet, mut opened) = shop_of(250);
    kiotviet.shop().before_get = Some(|shop, earlier| {
        if earlier == 1 {
            shop.products.remove(0);
            add(shop, 251);
        }
    });

    assert_eq!(codes(&mut opened), Vec::from_iter(2..=251));
}

#[test]
fn pages_that_keep_shifting_or_do_not_add_up_are_no_catalogue() {
    let (kiotviet, mut opened) = shop_of(250);
    kiotviet.shop().before_get = Some(|shop, _| drop(shop.products.remove(0)));
    assert_has(&opened.failure(), "changed while it was being read");

    kiotviet.shop().before_get = None;
    let item = product(1, "A", "Nón", 10_000, 1);
    for (page, cause) in [
        (json!({"total": 0, "data": []}), "no products"),
        (json!({"total": 5, "data": []}), "changed while"),
        (json!({"total": 5, "data": [item]}), "changed while"),
        (json!({"total": 2, "data": [item, item]}), "changed while"),
        (json!({"total": 0, "data": [item]}), "changed while"),
        (json!({"total": 1_000_000, "data": [item]}), "more than 100000"),
    ] {
        kiotviet.shop().instead = Some(Response::new(200, page));
        assert_has(&opened.failure(), cause);
    }
}

#[test]
fn a_read_that_fails_part_way_fails_whole_and_is_tried_again_soon() {
    let (kiotviet, mut opened) = shop_of(150);
    kiotviet.shop().gets_left = Some(1);
    assert_has(&opened.failure(), "[products.kiotviet]: the shop has used up this hour's calls");

    kiotviet.shop().gets_left = None;
    for (answer, cause) in [
        (Response::new(500, SECRET), "HTTP 500"),
        (Response::new(200, json!({"message": SECRET})), "not the JSON expected"),
        (business_error("KvException", SECRET), "KiotViet refused the request (code KvException)"),
    ] {
        let (kiotviet, mut opened) = shop_of(1);
        kiotviet.shop().instead = Some(answer);
        assert_has(&opened.failure(), cause);
    }

    until("another try", || opened.source.is_due());
    assert_eq!(codes(&mut opened).len(), 150);
}

#[test]
fn a_read_that_hangs_ends() {
    let (kiotviet, mut opened) = shop_of(1);
    opened.products();
    let gate = kiotviet.gate();

    assert_has(&opened.failure(), "KiotViet did not answer in time");

    gate.open();
    assert_eq!(codes(&mut opened), [1]);
}

#[test]
fn a_token_is_kept_until_it_is_refused_or_about_to_expire() {
    let (kiotviet, mut opened) = shop_of(1);
    let mut requests_after_a_read = || {
        opened.products();
        let shop = kiotviet.shop();
        (shop.sign_ins, shop.gets.len())
    };
    assert_eq!([requests_after_a_read(), requests_after_a_read()], [(1, 1), (1, 2)]);

    kiotviet.shop().expire_tokens();
    kiotviet.shop().token_seconds = Some(30);

    assert_eq!([requests_after_a_read(), requests_after_a_read()], [(2, 4), (3, 5)]);
}

#[test]
fn a_wrong_retailer_or_secret_is_named_after_one_new_token() {
    let kiotviet = KiotViet::start();
    let failure = |from, to| Opened::new(&kiotviet.table("products").replace(from, to)).failure();

    assert_has(&failure("CLIENT_SECRET", "CLIENT_ID"), "refused the client id or secret");
    assert_has(&failure(RETAILER, "another"), "check retailer");

    assert_eq!(kiotviet.shop().sign_ins, 2);
}
