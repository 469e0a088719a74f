//! The owner's pages for the shop's profile: a hub, a form for each [`Section`], and the history.

mod catalogue;
mod form;
mod hub;
mod information;
mod section;
mod words;

use actix_web::web::{self, ServiceConfig};

use self::section::route;
pub use self::words::change_words;

pub fn routes(config: &mut ServiceConfig) {
    catalogue::routes(config);
    config.route("/shop", web::get().to(hub::show)).service(route::<information::Information>());
}
