//! Staff's order form, with sizes, options, zones and codes.

use serde_json::json;

use super::{just, on_menu_page, order_of, place, summary, tea_shop, with};
use crate::{
    order_life::{
        book,
        staff_form::{NEW, save, save_from},
    },
    support::{assert_has, assert_lacks},
};

#[test]
fn the_form_and_the_bot_give_one_order_one_price() {
    let world = tea_shop().start();
    let items = json!([{"name": "trà sữa", "variant": "L", "options": ["pudding", "trân châu"], "quantity": 3}]);
    let order = with(
        order_of(items),
        json!({"address": "Cu Chi", "zone": "ngoại thành", "promotion": "MAY20"}),
    );
    assert_has(&summary(&world, &world.messenger("7001"), order), "Total: 150.000đ");

    let fields = [
        ("item", "tra sua l"),
        ("quantity", "3"),
        ("options", "tran chau, pudding,"),
        ("address", "Cu Chi"),
        ("zone", "ngoại thành"),
        ("promotion", "may20"),
    ];
    let page = save(&world.staff(), NEW, &fields);

    assert_has(&page, "trà sữa L + trân châu + pudding");
    assert_eq!(book(&world.owner()), ["being made 150000"]);
}

#[test]
fn the_form_lists_the_choices_and_keeps_what_was_typed() {
    let world = tea_shop().start();
    let staff = world.staff();
    for (fields, words) in [
        (&[("item", "trà sữa")][..], "The choices are: M; L."),
        (&[("item", "trà sữa"), ("price", "20k")], "The choices are: M; L."),
        (&[("item", "trà sữa M"), ("options", "thạch")], "The choices are: trân châu; pudding"),
        (
            &[("item", "trà sữa M"), ("address", "Cu Chi")],
            "Choose a delivery zone, or give the fee.",
        ),
        (&[("item", "trà sữa M"), ("promotion", "OLD")], "That promotion is over."),
    ] {
        let page = save(&staff, NEW, fields);
        assert_has(&page, words);
        fields.iter().for_each(|(name, typed)| {
            assert_has(&page, &format!("name=\"{name}\" value=\"{typed}\""))
        });
    }
    assert_eq!(book(&world.owner()), [""; 0]);
}

#[test]
fn staff_may_sell_more_than_the_count_and_an_edit_moves_the_stock() {
    let world = tea_shop().start();
    let staff = world.staff();
    let number = place(&world, &world.messenger("7001"), just("bánh flan", 1));
    let edit = format!("/console/orders/{number}/edit");

    let preview =
        staff.post(&edit, &[("item", "bánh flan"), ("quantity", "5"), ("version", "1")]).body;
    assert_has(&preview, "bánh flan has only 2 left.");
    let saved = save(&staff, &edit, &[("item", "bánh flan"), ("quantity", "5")]);
    assert_has(&saved, "bánh flan has only 2 left.");
    assert_has(&on_menu_page(&staff, "flan", "bánh flan"), "2 oversold");

    save(&staff, &edit, &[("item", "AQ-DM")]);
    assert_has(&on_menu_page(&staff, "flan", "bánh flan"), "3 left");
    assert_lacks(&on_menu_page(&staff, "áo quán", "Đen / M"), "left");
}

#[test]
fn a_line_that_staff_did_not_touch_takes_a_colleagues_edit() {
    let world = tea_shop().start();
    let (lan, minh) = (world.owner(), world.staff());
    let edit = format!(
        "/console/orders/{}/edit",
        place(&world, &world.messenger("7001"), just("bánh flan", 3))
    );
    let flans = |quantity| [("item", "bánh flan"), ("old_price", "15000"), ("quantity", quantity)];
    let opened = lan.page(&edit);
    save(&minh, &edit, &flans("1"));

    let page = save_from(
        &lan,
        &opened,
        &edit,
        &[&flans("3")[..], &[("item", "trà sữa M"), ("quantity", "2")]].concat(),
    );

    let quantities = page.split("name=\"quantity\" value=\"").skip(1).map(|rest| &rest[..1]);
    assert_eq!(quantities.take(2).collect::<Vec<_>>(), ["1", "2"]);
}
