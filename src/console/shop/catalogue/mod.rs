//! The owner's pages for what the shop sells and tells: products, options, pictures and documents.
//!
//! Each has a list, and a form for one [`Entry`](entry::Entry) of it. `reading` has the model fill such forms from a
//! photo or a PDF.

mod document;
mod documents;
mod draft;
mod entry;
mod fields;
mod menu_item;
mod options;
mod photo;
mod pictures;
mod product;
mod products;
mod reading;
mod rebase;

use actix_web::web::{self, ServiceConfig};

use crate::{
    console::{redirect, with_query},
    model::{DocumentTranscript, MenuTranscript},
};

const PRODUCTS: &str = "/console/shop/products";
const OPTIONS: &str = "/console/shop/options";
const PICTURES: &str = "/console/shop/pictures";
const DOCUMENTS: &str = "/console/shop/documents";

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/shop/products", web::get().to(products::list))
        .service(entry::route::<product::ProductForm>())
        .service(reading::route::<MenuTranscript>())
        // A refused draft is shown again at this address, so the language switch may GET it.
        .service(
            web::resource("/shop/products/draft")
                .get(async || redirect(PRODUCTS))
                .post(draft::save),
        )
        .route("/shop/options", web::get().to(options::list))
        .service(entry::route::<options::GroupForm>())
        .route("/shop/pictures", web::get().to(pictures::list))
        .route("/shop/pictures/file", web::get().to(photo::serve))
        .service(entry::route::<pictures::PictureForm>())
        .route("/shop/documents", web::get().to(documents::list))
        .service(web::resource("/shop/documents/edit").get(document::show).post(document::save))
        .service(reading::route::<DocumentTranscript>());
}

/// The form for the entry of `list` that has this name.
fn edit_address(list: &str, name: &str) -> String {
    with_query(&format!("{list}/edit"), &[("name", name)])
}

/// A resource's path, which is relative to the console's.
fn resource(list: &str, page: &str) -> actix_web::Resource {
    web::resource(format!("{}/{page}", list.trim_start_matches("/console")))
}
