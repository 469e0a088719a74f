//! Having the model read a photo or a PDF into a draft.

use serde_json::json;

use super::{DOCUMENTS, Form, PNG, PRODUCTS};
use crate::{
    catalogue::{on_menu_page, order_of, summary, tea_shop},
    support::{Browser, Reply, Response, assert_has, assert_lacks},
};

const PDF: &[u8] = b"%PDF-1.7 a policy";

fn read(owner: &Browser, list: &str, file: &[u8]) -> Response {
    owner.post_with_named_file(&format!("{list}/read"), &[], "scan", file)
}

fn menu() -> Reply {
    let sizes = json!([{"name": "M", "price": 32000}, {"name": "L", "price": null}]);
    let products = json!([
        {"name": "Bánh Flan", "sizes": [{"name": "", "price": 18000}], "options": []},
        {"name": "Trà vải", "sizes": sizes, "options": ["Thạch"]},
        {"name": "Wifi", "sizes": [], "options": []},
    ]);
    let groups = json!([{"name": "Thạch", "choices": [{"name": "nha đam", "price": 6000}]}]);
    Reply::call("copy_menu", json!({"products": products, "option_groups": groups}))
}

#[test]
fn a_photo_of_a_menu_is_a_draft_until_she_has_corrected_and_saved_it() {
    let world = tea_shop().start();
    let owner = world.owner();
    world.model.queue([menu()]);

    let page = read(&owner, PRODUCTS, PNG).body;
    let request = world.model.last().request;
    assert_eq!(request["messages"][0]["content"][0]["type"], "image");
    assert_eq!(request["tools"][0]["strict"], true);
    assert_eq!(page.matches("Replaces an existing one").count(), 1);
    assert_has(&page, "15.000đ");
    assert_lacks(&owner.page(PRODUCTS), "Trà vải");

    let draft = Form::on(&owner, &page, &format!("{PRODUCTS}/draft"));
    let draft = draft.given_back(draft.post(), "Give a price");
    let unseen =
        [("price.menu.1.1", "39k"), ("name.menu.2", "cà phê đen"), ("price.menu.2.0", "1k")];
    let draft = draft.with(&unseen);
    draft
        .given_back(draft.post(), "See which prices it replaces")
        .with(&[("keep.menu.2", "")])
        .save();

    assert_has(&on_menu_page(&owner, "flan", "bánh flan"), "18.000đ · 3 left");
    let items = json!([
        {"name": "trà vải", "variant": "L", "options": ["nha đam"], "quantity": 1},
        {"name": "cà phê đen", "quantity": 1},
    ]);
    assert_has(&summary(&world, &world.messenger("7001"), order_of(items)), "Total: 70.000đ");
}

#[test]
fn the_draft_of_a_long_menu_is_saved_whole() {
    let world = tea_shop().start();
    let owner = world.owner();
    let sizes = json!([{"name": "M", "price": 32000}, {"name": "L", "price": 39000}]);
    let product = |n| json!({"name": format!("Sinh tố {n}"), "sizes": sizes, "options": []});
    let products = Vec::from_iter((100..250).map(product));
    let menu = json!({"products": products, "option_groups": []});
    world.model.queue([Reply::call("copy_menu", menu)]);

    Form::on(&owner, &read(&owner, PRODUCTS, PNG).body, &format!("{PRODUCTS}/draft")).save();

    assert_has(&owner.page(&format!("{PRODUCTS}?q=sinh")), "1–40 / 150");
}

#[test]
fn a_pdf_becomes_a_draft_of_a_document_and_is_audited_and_paid_from_the_budget() {
    let world = tea_shop().env("DAILY_BUDGET_USD", "0.004").start();
    let owner = world.owner();
    let text = json!({"title": "Bảo hành", "text": "Bảo hành 12 tháng."});
    world.model.queue([Reply::call("copy_document", text)]);

    let draft = Form::on(&owner, &read(&owner, DOCUMENTS, PDF).body, &format!("{DOCUMENTS}/edit"));
    assert_eq!(world.model.last().messages()[0]["content"][0]["type"], "document");
    assert_eq!(draft.get("text"), "Bảo hành 12 tháng.");
    assert_has(&owner.page(DOCUMENTS), "No documents yet");
    assert_has(&draft.with(&[("text", "Bảo hành 24 tháng.")]).save(), "24 tháng");

    let audit = json!(world.audit(&[])).to_string();
    assert!(audit.contains("read_file") && audit.contains("model_call"), "{audit}");
    assert_has(&owner.page("/console/audit"), "had the AI read a file");
    assert_has(&read(&owner, DOCUMENTS, PDF).body, "budget is spent");
    assert_eq!(world.model.calls(), 1);
}

#[test]
fn a_reading_that_is_refused_fails_or_hangs_changes_nothing_and_says_why() {
    let world = tea_shop().start();
    let owner = world.owner();
    let before = owner.page(PRODUCTS);
    let nothing = json!({"products": [], "option_groups": []});
    for (reply, words) in [
        (menu().stopped_by("refusal"), "found nothing"),
        (Reply::call("copy_menu", nothing), "found nothing"),
        (menu().stopped_by("max_tokens"), "did not finish"),
        (Reply::call("copy_menu", json!({"products": 3})), "not usable"),
        (Reply::error(400, "The PDF is password protected"), "could not open"),
        (Reply::error(529, "Overloaded").with_header("retry-after", "90"), "could not be reached"),
    ] {
        world.model.queue([reply]);
        assert_has(&read(&owner, PRODUCTS, PDF).body, words);
    }
    assert_has(&read(&owner, PRODUCTS, b"a,b").body, "not a JPEG");
    assert_has(&read(&owner, PRODUCTS, &[PDF, &vec![0; 10 << 20]].concat()).body, "too large");
    assert_eq!(world.model.calls(), 6);

    // The console answers while the model hangs, and a call that is then cut off is made again.
    let (gate, other_tab) = (world.model.hold(), world.browser());
    other_tab.sign_in("Lan", crate::support::PASSWORD);
    world.model.queue([Reply::Cut, menu()]);
    let reading = std::thread::spawn(move || read(&other_tab, PRODUCTS, PDF).body);
    gate.wait_for(1);
    assert_eq!(owner.page(PRODUCTS), before);
    gate.open();
    assert_has(&reading.join().unwrap(), "Draft of the menu");
}
