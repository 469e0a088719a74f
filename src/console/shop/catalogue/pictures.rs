//! The pictures that the bot sends by name, such as a menu or a map: their list, and the form for one.

use askama::Template;
use toml::Value;

use super::{
    PICTURES, edit_address,
    entry::{Entry, NamedEntry, entries},
    photo,
};
use crate::{
    config::Profile,
    console::{Frame, PageResult, render, shop::form::ShopForm},
    shop::Shop,
};

#[derive(Template)]
#[template(path = "console/shop/catalogue/pictures.html")]
struct PicturesPage {
    page: Frame,
    /// Each one's name and address.
    pictures: Vec<(String, String)>,
}

pub async fn list(page: Frame) -> PageResult {
    page.require_owner()?;
    let pictures = entries(&page.profile, PictureForm::TABLE)
        .filter_map(|(name, picture)| Some((name.clone(), photo::address(picture.as_str()?))))
        .collect();
    render(&PicturesPage { page, pictures })
}

#[derive(Template)]
#[template(path = "console/shop/catalogue/picture.html")]
pub struct PictureForm {
    page: Frame,
    form: ShopForm,
    old: Option<NamedEntry>,
}

impl Entry for PictureForm {
    const TABLE: &str = "pictures";
    const LIST: &str = PICTURES;

    fn fill(form: &mut ShopForm, stored: &NamedEntry) {
        form.show("picture", Some(&stored.value));
    }

    fn read(form: &mut ShopForm, _: &str, _: Option<&NamedEntry>, _: &Profile) -> Option<Value> {
        let picture = photo::chosen(form);
        if picture.is_none() {
            form.refuse("file", ("Hãy chọn một ảnh.", "Choose a picture."));
        }
        picture.map(|picture| String::from(picture).into())
    }

    async fn render(_: &Shop, page: Frame, form: ShopForm, old: Option<NamedEntry>) -> PageResult {
        render(&Self { page, form, old })
    }
}
