//! Option groups, such as toppings: their list, and the form for one.

use askama::Template;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Value;

use super::{
    OPTIONS, edit_address,
    entry::{Entry, NamedEntry, entries},
    fields::FieldGroup,
};
use crate::{
    catalogue::OptionGroup,
    config::{Edit, OptionsEntry, Price, Profile},
    console::{Frame, PageResult, render, shop::form::ShopForm},
    shop::Shop,
};

#[derive(Template)]
#[template(path = "console/shop/catalogue/options.html")]
struct OptionsPage {
    page: Frame,
}

pub async fn list(page: Frame) -> PageResult {
    page.require_owner()?;
    render(&OptionsPage { page })
}

fn choice_words(group: &OptionGroup) -> String {
    let choices = group.choices.iter().map(|choice| match choice.price.0 {
        0 => choice.name.clone(),
        _ => format!("{} {}", choice.name, choice.price),
    });
    Vec::from_iter(choices).join(" · ")
}

#[derive(Template)]
#[template(path = "console/shop/catalogue/group.html")]
pub struct GroupForm {
    page: Frame,
    form: ShopForm,
    old: Option<NamedEntry>,
}

impl Entry for GroupForm {
    const TABLE: &str = "options";
    const LIST: &str = OPTIONS;

    fn fill(form: &mut ShopForm, stored: &NamedEntry) {
        form.show("least", stored.value.get("least"));
        form.show("most", stored.value.get("most"));
        for (number, (name, price)) in group_of(stored).choices.iter().enumerate() {
            let row = FieldGroup::default().inner(number);
            form.set(&row.field("label"), name);
            form.set(&row.field("price"), price.0);
        }
    }

    fn read(form: &mut ShopForm, _: &str, _: Option<&NamedEntry>, _: &Profile) -> Option<Value> {
        let choices = read_choices(form, &FieldGroup::default());
        let [least, most] = ["least", "most"].map(|field| form.count(field).map(|it| it as usize));
        let least = least.unwrap_or(0);
        if most.is_some_and(|most| most < least.max(1)) {
            let vi = format!("Phải từ {} trở lên.", least.max(1));
            form.refuse("most", (&vi, &format!("This must be {} or more.", least.max(1))));
        }
        Value::try_from(OptionsEntry { choices, least, most }).ok()
    }

    async fn render(_: &Shop, page: Frame, form: ShopForm, old: Option<NamedEntry>) -> PageResult {
        render(&Self { page, form, old })
    }

    /// Renames or removes the group in each product that lists it.
    fn follow(profile: &Profile, old: &str, new: Option<&str>) -> Vec<Edit> {
        let edit = |(product, item): (&String, &Value)| {
            let before = item.get("options")?;
            let names = before.as_array()?.iter().filter_map(Value::as_str);
            let after =
                Vec::from_iter(names.filter_map(|it| if it == old { new } else { Some(it) }));
            let after = Some(after).filter(|names| !names.is_empty()).map(Value::from);
            Some(Edit::new(&["menu", product, "options"], Some(before.clone()), after))
        };
        entries(profile, "menu").filter_map(edit).filter(|it| it.before != it.after).collect()
    }
}

pub fn group_of(stored: &NamedEntry) -> OptionsEntry {
    OptionsEntry::deserialize(stored.value.clone()).unwrap_or_default()
}

/// Reads the choices and their prices from the form's rows at `place`.
pub fn read_choices(form: &mut ShopForm, place: &FieldGroup) -> IndexMap<String, Price> {
    let (rows, mut choices) = (place.filled_rows(form), IndexMap::new());
    if rows.is_empty() {
        form.require(&place.inner(0).field("label"));
    }
    for row in rows {
        let field = row.field("label");
        let name = form.name(&field, choices.keys());
        if name.contains(',') || name.contains(" + ") {
            form.refuse(
                &field,
                (
                    "Tên không được có dấu phẩy hay dấu +.",
                    "A choice cannot have a comma or a plus.",
                ),
            );
        }
        choices.insert(name, form.required_price(&row.field("price")).unwrap_or_default());
    }
    choices
}
