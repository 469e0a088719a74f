//! Uploading pictures and documents.

use super::{DOCUMENTS, Form, PNG, PRODUCTS};
use crate::{
    catalogue::tea_shop,
    support::{assert_has, assert_lacks, between, until},
};

#[test]
fn a_bad_picture_loses_nothing_typed_and_a_bad_price_loses_no_picture() {
    let world = tea_shop().start();
    let owner = world.owner();
    let form = Form::open(&owner, PRODUCTS, None).with(&[("name", "chè"), ("price.0", "rẻ")]);

    let form = form.given_back(form.post_file("chè.jpg", b"not a photo"), "not a JPEG");
    let form = form.given_back(form.post_file("chè.png", PNG), "Write an amount");
    form.with(&[("price.0", "20k")]).save();
    let named = Form::open(&owner, "/console/shop/pictures", None).with(&[("name", "menu")]);
    assert_eq!(named.post_file("IMG_1.png", PNG).status, 303);

    for name in ["product:ch%C3%A8", "menu"] {
        let served = world.get(&format!("/pictures/{name}"));
        assert_eq!(served.header("content-type"), Some("image/jpeg"), "{name}");
    }
    until("the fault", || owner.page("/console/status").contains("server has no PUBLIC_URL"));
}

#[test]
fn the_bot_finds_a_document_from_when_it_is_typed_or_uploaded_until_it_is_removed() {
    let world = tea_shop().start();
    let owner = world.owner();
    let form = Form::open(&owner, DOCUMENTS, None)
        .with(&[("name", "Đổi trả"), ("text", "# Đổi trả\nĐổi trả trong 7 ngày.")]);
    let form = form.given_back(form.post_file("old.docx", b"damaged"), "not a whole docx");
    let page = form.save();
    assert_has(between(&page, "id=\"passages\"", "</section>"), "trong 7 ngày");
    assert_has(&world.messenger("7001").ask("đổi trả thế nào?"), "7 ngày");

    let form = Form::on(&owner, &page, &form.action);
    let replaced = form.post_file("new.md", "# Đổi trả\nĐổi trả trong 30 ngày.".as_bytes());
    form.given_back(form.post(), "Someone has changed or removed");
    assert_has(&world.messenger("7002").ask("đổi trả thế nào?"), "30 ngày");

    let page = owner.page(replaced.header("location").unwrap());
    Form::on(&owner, &page, &form.action).with(&[("do", "remove")]).save();
    assert_lacks(&world.messenger("7003").ask("đổi trả thế nào?"), "ngày");
}
